#pragma once

#include "ecs/serial/Reading.h"
#include "ecs/world/Provenance.h"
#include "inspector/import/TypeGuess.h"

namespace orrery {

/// Builds a world from another engine's file, in two passes. The first creates the entities and shows each value to
/// `observe`. The types are then declared, and the second pass stores the values.
class Importer {
public:
    /// One type, as the file uses it.
    struct Usage {
        Shape shape;
        std::size_t holders = 0;
        TypeId type = {}; ///< Once it is declared.
        TypePtr declared; ///< As in TypeGuess.
    };

    Importer(Reading& reading, const std::string& format, const NumberStyle& style);

    /// Entities are numbered from 1 in the order of these calls.
    Entity create(std::size_t offset);
    void setSourceId(Entity entity, std::string_view id);

    [[nodiscard]] Provenance& provenance() const;

    /// Keeps what only the plugin understands, of the world or of an entity.
    void keep(std::string_view key, Value value) const { provenance().pluginData[key] = std::move(value); }
    void keep(Entity entity, Value object);

    Usage& usage(std::string_view name, Role role = Role::Component);
    void observe(Usage& usage, const Node& value);

    /// In order of name, so that the order of the file's keys does not matter. A reader that asks for these
    /// declares all its types before it stores a value.
    std::vector<std::pair<std::string, Usage*>> usages(Role role);

    void declare(const std::string& name, Role role, Usage& usage, const TypeGuess& ownGuess,
                 Meaning meaning = Meaning::None);

    /// A null entity stands for the resources. Throws PathError if it already has a value of the type.
    /// The offset is for `WorldHost::onPlace`.
    void store(Entity entity, const Usage& usage, const Node& value, std::optional<std::size_t> offset = {});

private:
    [[nodiscard]] TypeGuess withSharedPairData(const std::string& name, const Usage& usage, const TypeGuess& own) const;

    Reading& m_reading;
    NumberStyle m_style;
    EntityIndex m_count = 0;
    bool m_hasListedUsages = false;
    TextMap<Usage> m_components;
    TextMap<Usage> m_resources;
    std::set<TypeId> m_storedResources; // Declaring one may already give it a value.
};

} // namespace orrery
