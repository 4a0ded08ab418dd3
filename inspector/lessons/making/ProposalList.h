#pragma once

#include "inspector/lessons/Checks.h"
#include "inspector/lessons/making/Solution.h"

namespace orrery {

/// An entry of checks.json, or a part of one.
using CheckRule = Value::Object;

Value joinedRule(Value rule, const Value& more);

/// A check that is only there to measure. With a list as `shape`, it measures lists where it can.
LessonCheck probeOf(Value rule, const Value& shape = 0);

/// Expects the value, or for a float, one that is within a hundredth of the way that it came from `origin`.
Value expectingAbout(const Value& found, double origin);

/// Gathers the checks for one solution, and tests each.
class ProposalList {
public:
    ProposalList(const Solution& solved, const std::string& start, const Catalog& plugins, std::stop_token token)
        : solution(solved), startJson(start), catalog(plugins), stop(std::move(token))
    {
    }

    /// Drops one that does not hold after the task. True if it is chosen, and fails before.
    bool add(const Value& rule, const Value& expectation, bool isChosen = true);

    /// Likewise for the number of entities, and of the holders of each component, where those differ.
    bool addCounts(const Snapshot& world, const Snapshot& other, const Value& circumstances, bool isChosen);

    [[nodiscard]] bool isEmpty() const { return m_checks.empty(); }

    /// If any of them fails before the task, a chosen one does.
    std::vector<DraftCheck> take();

    const Solution& solution;
    const std::string& startJson;
    const Catalog& catalog;
    const std::stop_token stop;

private:
    std::vector<DraftCheck> m_checks;
    bool m_tellsApart = false;
    std::optional<std::size_t> m_firstThatFails;
};

} // namespace orrery
