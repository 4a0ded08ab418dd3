#pragma once

#include "ecs/query/detail/Search.h"

namespace orrery::detail {

/// Works expressions out for the entities that a search has for its variables just now. It says what they mean;
/// WordEvaluator is only a quicker way. Throws NoAnswer.
class Evaluator {
public:
    explicit Evaluator(const Search& search, std::span<const Value> slots = {})
        : m_search(&search), m_world(&search.world()), m_slots(slots)
    {
    }

    /// Empty where it is not there. An enum is its number.
    [[nodiscard]] std::optional<Value> value(const Expression& expression) const;
    /// As a table shows it, with an enum as its name.
    [[nodiscard]] std::optional<Value> shown(const Expression& expression) const;
    [[nodiscard]] bool holds(const Expression& condition) const;

    /// Where a field's component lies.
    [[nodiscard]] std::optional<Held> holderOf(const Expression& field) const;
    /// The entity that a field of another entity is asked of. It may be dead.
    [[nodiscard]] Entity referredBy(const Expression& field) const;

    /// How many frames an expression looks back.
    [[nodiscard]] std::uint64_t framesOf(const Expression& looker) const;
    /// The same, at the end of the frame so many before its own. Throws MissingHistory.
    [[nodiscard]] Evaluator earlier(const Expression& looker, std::uint64_t frames) const;
    /// Throws MissingHistory unless every frame is there that it could look at.
    void requireHistory(const Expression& expression) const;

    [[nodiscard]] const WorldView& world() const { return *m_world; }
    [[nodiscard]] const MomentPtr& moment() const { return m_moment; } ///< Null in the present.
    /// False in a past that the match was not alive in, if the expression depends on the match.
    [[nodiscard]] bool isThere(const Expression& expression) const;

private:
    [[nodiscard]] Ref place(const Expression& expression) const;
    [[nodiscard]] std::optional<Value> calculated(const Expression& expression) const;
    [[nodiscard]] std::optional<Value> measured(const Expression& expression) const;
    [[nodiscard]] std::optional<std::vector<double>> numbersIn(const Expression& vector) const;
    [[nodiscard]] std::optional<Value> sizeOf(const Expression& list) const;
    [[nodiscard]] bool compares(const Expression& comparison) const;
    [[nodiscard]] bool hasChanged(const Expression& expression) const;
    [[nodiscard]] bool hasEverHeld(const Expression& expression) const;

    const Search* m_search;
    const WorldView* m_world;
    MomentPtr m_moment;
    std::span<const Value> m_slots;
};

/// The error for seconds that cannot be counted in frames.
MissingHistory withoutFrameTime(std::size_t offset);

/// The error for an integer that has left the range of both `i64` and `u64`. `whose` may be empty.
NoAnswer overflowOf(const Expression& expression, const std::string& whose);

} // namespace orrery::detail
