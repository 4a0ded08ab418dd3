#pragma once

#include "inspector/import/Importer.h"

#include <deque>

namespace bevy {

/// Guesses a scene's types as the importer does, and adds what Rust has: enums whose variants carry values, as
/// "ecs/reflect/Variants.h" lays them out, and vectors that are written as tuples.
///
/// The importer sees each variant as a bare word, and what it carries as a value of a type of its own that is never
/// declared. So all that a guess rests on lies with the importer.
class SceneTypes {
public:
    struct Rules {
        std::function<bool(const orrery::Shape&, std::string_view name)> isReference;
        bool referencesHaveAShape = false; ///< In 0.9 and 0.10 they are `(generation: 0, index: 2)`.
        bool tuplesAreLists = false;       ///< As in JSON.
    };

    explicit SceneTypes(orrery::Importer& importer) : m_importer(importer) {}

    void observe(orrery::Role role, std::string_view type, const orrery::Node& value);

    /// The paths of the components and resources seen.
    [[nodiscard]] std::vector<std::string> paths() const;

    void declareAll(const Rules& rules);

    /// The value as the declared type lays it out. It lasts until the next call.
    const orrery::Node& laidOut(const orrery::Importer::Usage& usage, const orrery::Node& value);

private:
    struct Place;

    void copyWithBareVariants(const orrery::Node& value, std::size_t level);
    void copyParts(const orrery::Node& value, std::size_t level, bool isVariant);
    static orrery::TypeGuess plainGuess(orrery::Shape& shape, const Place& place);
    orrery::TypePtr refined(const orrery::TypePtr& type, orrery::Shape* shape, const Place& place);
    orrery::TypePtr refinedStruct(const orrery::TypePtr& type, orrery::Shape* shape, const Place& place);
    orrery::TypePtr refinedEnum(const orrery::TypePtr& type, const Place& place);

    orrery::Importer& m_importer;
    orrery::Role m_role = orrery::Role::Component;
    std::string m_path;               // Leads to the part being observed.
    std::deque<orrery::Tree> m_trees; // One for each variant that lies around that part.
    std::map<orrery::TypeId, orrery::TypePtr> m_refined;
    orrery::Tree m_laidOut;
};

} // namespace bevy
