#include "inspector/lessons/making/ProposalList.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/query/FieldRef.h"
#include "ecs/query/TextQuery.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/lessons/making/CheckWords.h"
#include "inspector/lessons/making/Review.h"

#include <cmath>

namespace orrery {

Value joinedRule(Value rule, const Value& more)
{
    mergeMissing(rule, more);
    return rule;
}

LessonCheck probeOf(Value rule, const Value& shape)
{
    return parseLessonCheck(joinedRule(std::move(rule), CheckRule{{"is", shape}, {"hint", "-"}}));
}

Value expectingAbout(const Value& found, double origin)
{
    const double number = found.toDouble().value_or(0);
    if (!found.isNumber() || found.isInteger() || number == origin || !std::isfinite(number) || !std::isfinite(origin))
        return CheckRule{{"is", found}};
    const double slack = std::max({std::abs(number - origin) / 100, std::abs(number) / 1e5, 1e-4});
    const double scale = std::pow(10.0, -std::floor(std::log10(slack)));
    return CheckRule{{"atLeast", std::round((number - slack) * scale) / scale},
                     {"atMost", std::round((number + slack) * scale) / scale}};
}

bool ProposalList::add(const Value& rule, const Value& expectation, bool isChosen)
{
    constexpr std::size_t mostProposals = 60;
    DraftCheck check{JsonText(toJson(joinedRule(rule, expectation))).parse()};
    if (m_checks.size() >= mostProposals || std::ranges::count(m_checks, check.rule, &DraftCheck::rule) != 0)
        return false;
    check.hint = CheckWords::hintFor(check.rule);
    CheckVerdict verdict;
    try {
        verdict = judgeCheck(check, solution.before, solution.after, startJson, catalog, stop);
    } catch (const PathError&) {
        return false; // It has a name that no query can spell.
    }
    if (!verdict.holdsAfter)
        return false;
    check.isChosen = isChosen && verdict.lasts;
    if (verdict.failsBefore && !m_firstThatFails)
        m_firstThatFails = m_checks.size();
    const bool tellsApart = m_checks.emplace_back(std::move(check)).isChosen && verdict.failsBefore;
    m_tellsApart = m_tellsApart || tellsApart;
    return tellsApart;
}

bool ProposalList::addCounts(const Snapshot& world, const Snapshot& other, const Value& circumstances, bool isChosen)
{
    bool tellsApart = false;
    // By the query itself, which counts subtypes too, and passes over an engine's prefabs and definitions.
    const auto addCount = [&](const std::string& query) {
        const std::size_t count = selectRows(world, compileQuery(world, query).filter).count();
        tellsApart |= add(joinedRule(CheckRule{{"query", query}}, circumstances), CheckRule{{"is", count}}, isChosen);
    };
    const bool differInNumber = world.count(intrinsic::alive) != other.count(intrinsic::alive);
    for (const TypeId type : world.schema().withRole(Role::Component)) {
        const std::optional<TypeId> counterpart = other.schema().find(world.schema()[type].name);
        // A student's new entities may well lack the default components, or have them.
        const bool isIncidental = differInNumber && world.schema()[type].origin == Origin::BuiltIn;
        if (isIncidental || world.count(type) == (counterpart ? other.count(*counterpart) : 0))
            continue;
        try {
            addCount(FieldRef{type, {}}.text(world.schema()));
        } catch (const QueryError&) {
            continue; // No query can spell its name.
        }
    }
    if (differInNumber)
        addCount("");
    return tellsApart;
}

std::vector<DraftCheck> ProposalList::take()
{
    if (!m_tellsApart && m_firstThatFails)
        m_checks[*m_firstThatFails].isChosen = true;
    return std::move(m_checks);
}

} // namespace orrery
