#pragma once

#include "ecs/query/detail/TermResolver.h"

namespace orrery::detail {

/// Finds what the words of an operand stand for: a field of a match, of a resource or of another entity.
/// Throws QueryError.
class PlaceResolver {
public:
    /// The resolver has had all of the query's terms, and hears of the types and entities that operands name.
    PlaceResolver(const WorldView& world, TermResolver& terms, const Steps& steps)
        : m_world(world), m_terms(terms), m_steps(steps)
    {
    }

    Expression resolve(const OperandSyntax& operand, bool needsTerm);

    [[nodiscard]] const WorldView& world() const { return m_world; }
    [[nodiscard]] const std::vector<Fetch>& fetches() const { return m_terms.fetches; }

    /// A dead id is worth asking about too: it finds dangling references.
    Entity entityNamed(const std::string& text, std::size_t offset);
    /// Whether the words begin with the name of a component.
    [[nodiscard]] bool beginsWithComponent(std::span<const std::string> words) const;
    /// The resource whose name the words begin with, and the rest of them.
    [[nodiscard]] std::optional<FieldRef> resourceIn(std::span<const std::string> words) const;
    /// Notes that it reads the world's `Time.dt`. Throws MissingHistory if there is none.
    void readsTime(std::size_t offset);

private:
    using Direct = std::function<Expression(const OperandSyntax&)>;

    /// A built-in resource that an engine's world knows of, but never has.
    [[nodiscard]] bool isOnlyOrrerys(TypeId resource) const;
    [[nodiscard]] OperandSyntax withPairsSpelled(OperandSyntax operand, bool mayBePairData) const;
    Expression withReferences(const OperandSyntax& operand, const Direct& direct);
    Expression ofMatch(const OperandSyntax& operand, bool needsTerm);
    Expression ofNamedEntity(const OperandSyntax& operand);
    Expression ofVariable(const OperandSyntax& operand);
    Expression through(const Expression& entity, const OperandSyntax& rest);
    [[nodiscard]] Expression placeOf(Expression::Source source, QueryField field) const;

    const WorldView& m_world;
    TermResolver& m_terms;
    const Steps& m_steps;
};

} // namespace orrery::detail
