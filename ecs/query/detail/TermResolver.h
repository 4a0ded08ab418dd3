#pragma once

#include "ecs/query/TextQuery.h"
#include "ecs/query/detail/Step.h"
#include "ecs/world/EngineRules.h"

namespace orrery::detail {

/// Looks up the names in a query's terms, and applies the rules of the world's engine. Throws QueryError.
class TermResolver {
public:
    TermResolver(const WorldView& world, QueryUse use);

    /// Takes the top-level terms in order.
    Step resolve(const TermSyntax& term) { return resolve(term, Place::Required); }

    /// Call with all of them. An engine treats the term that first finds a query's entities apart from the rest.
    void noteOpening(std::span<Step> terms);

    /// The skips that no term has named, among those whose tag the world has.
    [[nodiscard]] std::vector<std::pair<TypeId, EngineRules::Skip>> skips() const;

    /// Whether the engine would give no entity, because no term is about one.
    [[nodiscard]] bool lacksSubject() const { return m_rules.typesAreEntities && m_count != 0 && !m_mentionsMatch; }

    /// How a plain term would find the type on an entity. It is no term of the query, but its types are consulted.
    Lookup lookupFor(TypeId type);

    /// At least one, which may stand for one that is missing.
    std::vector<Entity> entitiesNamed(const EntitySyntax& entity);

    std::vector<std::string> variables{"this"};
    std::vector<Fetch> fetches; ///< Without `search`.
    std::vector<TypeId> consulted;
    decltype(TextQuery::named) entityNames;
    std::optional<std::pair<std::size_t, bool>> cascade; ///< The term's number, and whether it descends.

private:
    enum class Place : std::uint8_t { Required, Optional, Excluded };

    /// A type or a relationship, which the schema may lack if nothing holds it.
    struct NamedType {
        std::string name;
        std::optional<TypeId> type = {};
    };

    Step resolve(const TermSyntax& term, Place place);
    Step resolveAfter(std::vector<TermSyntax> lookups, const TermSyntax& term, Place place);
    Step resolvePlain(const TermSyntax& term, Place place);
    void resolveComparison(const TermSyntax& term, Step& step);
    void resolveTyped(const TermSyntax& term, Place place, Step& step);
    void resolveSource(const TermSyntax& term, const NamedType& named, Step& step);
    void resolveReach(const TermSyntax& term, const NamedType& named, Place place, Step& step) const;
    void noteUse(const TermSyntax& term, const NamedType& named, Place place, const Step& step);
    void link(const TermSyntax& term, const Step& step);

    [[nodiscard]] std::optional<FieldRef> memberNamed(const TermSyntax& term) const;
    [[nodiscard]] NamedType typeNamed(const std::string& name, bool isPair, std::size_t offset) const;
    [[nodiscard]] std::vector<TypeId> typesFor(const TermSyntax& term, const NamedType& named) const;
    StepEnd endFor(const EntitySyntax& entity, Step& step);

    const WorldView& m_world;
    QueryUse m_use;
    EngineRules m_rules;
    std::optional<TypeId> m_switches;                      // The type that means SwitchedOff.
    EngineRules::Names m_named;                            // Skips that a term has named.
    std::set<std::pair<std::size_t, std::size_t>> m_links; // From a variable to another, by a pair.
    std::size_t m_count = 0;
    bool m_mentionsMatch = false;
    bool m_skips = true;
};

} // namespace orrery::detail
