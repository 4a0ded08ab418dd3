#pragma once

#include "ecs/query/detail/Step.h"
#include "ecs/world/RelationIndex.h"

#include <map>

namespace orrery::detail {

/// Finds entities for a query's variables, by backtracking. It remembers what it learns of its world, so one Search
/// serves all the rows of a selection.
class Search {
public:
    /// Hears of a solution while the variables have their entities, and returns true to stop there.
    using Found = std::function<bool()>;

    /// Keeps the parts of an explanation to the same entities: those of the longest beginning of these steps that has a
    /// solution, if that takes in the step being explained.
    struct Guide {
        std::vector<const Step*> steps;
        std::size_t explained = 0;
    };

    Search(const WorldView& world, const Steps& steps)
        : m_world(world), m_steps(steps), m_values(steps.variables.size())
    {
    }

    /// Whether the steps, in this order, have a solution for the entity that `found` stops at.
    bool solve(std::span<const Step* const> steps, EntityIndex index, const Found& found);
    bool solve(const Guide& guide, std::span<const Step* const> steps, EntityIndex index, const Found& found);

    /// Null while it has none.
    [[nodiscard]] Entity valueOf(std::size_t variable) const;

    /// The entities that an end stands for just now. Empty for any.
    [[nodiscard]] Lookup::Wanted entitiesAt(const StepEnd& end) const;

    /// What a term leads to in the solution.
    [[nodiscard]] std::optional<Held> heldBy(const Step& step) const;

    /// For asking about an entity where no variable matters but `$this`.
    void turnTo(EntityIndex index) { m_values[matchVariable] = m_world.entityAt(index); }

    [[nodiscard]] const Step& term(std::size_t number) const { return *m_steps.terms[number]; }
    [[nodiscard]] const WorldView& world() const { return m_world; }

private:
    bool solveAll(std::span<const Step* const> steps, const Found& found);
    bool solveOne(const Step& step, const Found& found);
    bool solveOperands(std::span<const Step> operands, const Found& found);
    bool solveComparison(const Step& step, const Found& found);
    bool solveSource(const Step& step, const Found& found);
    bool solveTarget(const Step& step, Entity source, const Found& found);
    bool hasSolution(const Step& step);
    bool with(std::size_t variable, Entity entity, const Found& found);
    bool withRestUnset(const Step& step, const Found& found);
    [[nodiscard]] bool reflects(const Step& step, Entity entity) const;
    [[nodiscard]] Lookup::Memory* memoryFor(const Step& step) const;
    const RelationIndex& pairsOf(const Step& step);

    const WorldView& m_world;
    const Steps& m_steps;
    std::vector<Entity> m_values;
    mutable std::map<const Step*, Lookup::Memory> m_memories;
    std::map<const Step*, RelationIndex> m_pairs;
};

/// Orders the steps that have variables, so that each finds as many of them known as can be.
std::vector<const Step*> inSearchOrder(std::span<const Step> steps);

/// Those of the steps that have any of the variables, or share one with such a step, in their order.
std::vector<const Step*> linkedTo(std::span<const Step* const> steps, std::set<std::size_t> variables);

} // namespace orrery::detail
