#pragma once

#include "ecs/query/TextQuery.h"
#include "ecs/query/detail/Search.h"

namespace orrery::detail {

/// Turns steps into filters. Masks decide as much as they can, and a search does the rest.
class PartMaker {
public:
    PartMaker(const Schema& schema, std::shared_ptr<const Steps> steps);

    /// A step with variables passes if it has a solution together with those before it. So the last has them all.
    [[nodiscard]] QueryPart topLevel(const Step& step) const;

    /// The fetch, able to find a value that is not the match's own.
    [[nodiscard]] Fetch withSearch(Fetch fetch) const;

private:
    using StepList = std::vector<const Step*>;
    using Owner = std::shared_ptr<const void>; ///< Keeps alive a step that is not among the query's.

    /// Where a part stands in the query.
    struct Setting {
        StepList before;
        Search::Guide guide;
        bool isOperand = false;

        /// Only a top-level part selects, and the guide would change nothing there but its speed.
        [[nodiscard]] Search::Guide guideForFilter() const { return isOperand ? guide : Search::Guide(); }
    };

    [[nodiscard]] QueryPart termPart(const Step& step, const Setting& setting) const;
    [[nodiscard]] QueryPart conditionPart(const Step& whole, const ExpressionPtr& condition,
                                          const Setting& setting) const;
    [[nodiscard]] Filter termFilter(const Step& step) const;
    [[nodiscard]] Filter conditionFilter(const std::shared_ptr<const Step>& step) const;
    void addHolders(const Expression& expression, Filter& among) const;
    [[nodiscard]] Filter searching(StepList list, Search::Guide guide = {}, Owner owner = {}) const;
    void describe(QueryPart& part, const Step& step, Setting setting, Owner owner = {}) const;

    const Schema& m_schema;
    std::shared_ptr<const Steps> m_steps;
    StepList m_order;
};

} // namespace orrery::detail
