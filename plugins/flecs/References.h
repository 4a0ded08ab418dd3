#pragma once

#include "inspector/import/Shape.h"
#include "plugins/flecs/EntityPaths.h"

namespace flecs {

/// Decides where the references in a dump lead, and which of those that lead nowhere are no fault. Whatever is not in
/// the dump is kept as text.
class References {
public:
    /// How far the texts of a field, by themselves, show that it holds references.
    enum class Evidence : std::uint8_t {
        None,
        Names, ///< Each is the name of an entity without a parent, which plain text may be too.
        Paths, ///< Some can hardly be anything else.
    };

    References(orrery::Reading& reading, const EntityPaths& paths, bool isFlecs3)
        : m_reading(reading), m_paths(paths), m_isFlecs3(isFlecs3)
    {
    }

    /// The scope of a type that the dump does not define is a module.
    void noteType(std::string_view path);

    [[nodiscard]] Evidence evidenceIn(const orrery::Shape& shape) const;
    [[nodiscard]] bool leadsToEntity(std::string_view path) const
    {
        return !path.starts_with('#') && m_paths.find(path);
    }

    orrery::Entity inValue(std::string_view text);
    orrery::Entity toParent(std::string_view path);

    /// How the references to what a dump leaves out begin: those to modules, and to what is in them.
    [[nodiscard]] std::vector<std::string> outsidePrefixes() const;

private:
    [[nodiscard]] bool isLikelyId(std::string_view text) const;
    [[nodiscard]] bool isInModule(std::string_view path) const;
    void noteScopeOf(std::string_view path);

    orrery::Reading& m_reading;
    const EntityPaths& m_paths;
    bool m_isFlecs3;
    std::set<std::string, std::less<>> m_modules; // Scopes that are not in the dump.
    std::set<std::string, std::less<>> m_unresolved;
};

} // namespace flecs
