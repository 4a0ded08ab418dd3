#include "ecs/history/Series.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/Input.h"

#include <algorithm>

namespace orrery {
namespace {

/// What decides which entity a name or an id stands for.
constexpr std::array namingTypes{intrinsic::alive, intrinsic::generation, intrinsic::name, intrinsic::parent,
                                 intrinsic::sourceId};

/// `and|A` stands for the components that an entity has.
bool spellsOutTypes(const TermSyntax& term)
{
    return !term.prefix.empty() || std::ranges::any_of(term.operands, spellsOutTypes);
}

Timeline::Scan scanFor(const Timeline& timeline, const QueryInTime& query, const SeriesScan& how)
{
    const std::uint64_t first = timeline.front()->frame();
    const std::size_t begin = how.firstFrame <= first ? 0 : timeline.indexAtFrame(how.firstFrame - 1) + 1;
    const std::size_t end = how.lastFrame < first ? 0 : timeline.indexAtFrame(how.lastFrame) + 1;
    return {query.interest(), begin, end, Direction::Forwards, how.stop, how.progress};
}

void requireMeaningIn(const Timeline& timeline, const QueryInTime& query, const SeriesScan& how)
{
    if (how.standsAlone || how.firstFrame <= timeline.front()->frame())
        query.requireMeaning();
}

} // namespace

std::string Unanswered::text() const
{
    const std::string first = std::to_string(firstFrame);
    return "No answer for " +
           (firstFrame == lastFrame ? "frame " + first : "frames " + first + " to " + std::to_string(lastFrame)) +
           ": " + cause;
}

Interest::Types typesToAnswer(const QuerySyntax& query, const RecordedMoment& facts)
try {
    if (std::ranges::any_of(query.terms, spellsOutTypes))
        return std::nullopt;
    const TextQuery checked = checkQuery(facts, query, QueryUse::Search);
    std::vector<TypeId> types = checked.involved;
    types.insert(types.end(), {intrinsic::alive, intrinsic::generation, intrinsic::definition});
    // Whoever shows entities needs their names.
    if (!checked.named.empty() || facts.info().provenance.queries.typesAreEntities ||
        (checked.listsEntities && !checked.columns.empty()) ||
        std::ranges::any_of(checked.columns, [](const QueryColumn& column) { return !column.type->isNumber(); }))
        types.insert(types.end(), namingTypes.begin(), namingTypes.end());
    return types;
} catch (const QueryError&) {
    return std::nullopt;
}

QueryInTime::QueryInTime(std::string_view text, Definitions definitions, Timeline timeline)
    : m_syntax(parseQuery(text)), m_reach(m_syntax.reach()), m_definitions(definitions),
      m_past(std::make_shared<Past>(std::move(timeline), 0))
{
}

Interest QueryInTime::interest() const
{
    return {Interest::Sign::Any,
            [syntax = m_syntax](const RecordedMoment& facts) { return typesToAnswer(syntax, facts); }};
}

void QueryInTime::moveTo(const MomentPtr& earlier, const MomentPtr& moment)
{
    if (!m_reach.empty())
        m_past->follow(earlier, moment, m_reach);
    m_moment = moment;
}

bool QueryInTime::isStale() const
{
    if (!m_compiledAt || &m_compiledAt->schema() != &m_moment->schema() ||
        m_compiledAt->sharedInfo() != m_moment->sharedInfo())
        return true;
    if (std::ranges::any_of(m_syntax.terms, spellsOutTypes))
        return true;
    const auto isShared = [this](TypeId type) { return m_moment->sharesColumn(*m_compiledAt, type); };
    return (!m_query || !m_query->named.empty()) && !std::ranges::all_of(namingTypes, isShared);
}

void QueryInTime::compile()
{
    m_compiledAt = m_moment;
    Asking asking(QueryUse::Search);
    asking.past = m_past;
    try {
        m_query = compileQuery(*m_moment, m_syntax, asking);
    } catch (const QueryError& error) {
        m_query.reset();
        m_nonsense = error;
        return;
    }
    m_hadMeaning = true;
    for (const auto& [name, failure] : m_query->named) {
        if (!m_named.try_emplace(name, failure).second && !failure)
            m_named[name].reset();
    }
}

template <class Ask>
auto QueryInTime::answer(const Ask& ask) -> std::optional<decltype(ask())>
{
    if (isStale())
        compile();
    std::string cause = m_query || !m_nonsense ? "" : m_nonsense->what();
    try {
        if (m_query) {
            std::optional result = ask();
            m_wasAnswered = true;
            return result;
        }
    } catch (const MissingHistory& error) {
        cause = error.what();
    } catch (const NoAnswer& error) {
        throw NoAnswer(error.offset(), error.what() + (" in frame " + std::to_string(m_moment->frame())));
    }
    if (std::exchange(m_wasAnswered, false))
        m_unanswered.push_back({m_moment->frame(), 0, std::move(cause)});
    m_unanswered.back().lastFrame = m_moment->frame();
    return std::nullopt;
}

std::optional<RowSet> QueryInTime::matches(const std::stop_token& stop)
{
    return answer([&] { return selectRows(*m_moment, m_query.value().filter, m_definitions, stop); });
}

std::optional<QueryTable> QueryInTime::table(const std::stop_token& stop)
{
    return answer([&] {
        const TextQuery& query = m_query.value();
        return query.tabulate(*m_moment, selectRows(*m_moment, query.filter, m_definitions, stop), stop);
    });
}

void QueryInTime::requireMeaning() const
{
    if (!m_hadMeaning && m_nonsense)
        throw QueryError(*m_nonsense);
    for (const auto& [name, failure] : m_named) {
        if (failure)
            throw QueryError(*failure);
    }
}

std::vector<Unanswered> scanSeries(const Timeline& timeline, std::string_view text, const SeriesScan& how,
                                   const std::function<void(const MomentPtr&, const QueryTable&)>& visit)
{
    QueryInTime query(text, how.definitions, timeline);
    if (query.syntax().columns.empty())
        throw QueryError(text.size(), R"(a series needs "select" and its columns, as in: select count())");
    MomentPtr last;
    const auto finishFrame = [&] {
        if (const std::optional<QueryTable> table = last ? query.table(how.stop) : std::nullopt)
            visit(last, *table);
    };
    timeline.scan(scanFor(timeline, query, how), [&](const MomentPtr& earlier, const MomentPtr& moment) {
        if (last && (last->frame() != moment->frame() || isInputMoment(*moment)))
            finishFrame();
        query.moveTo(earlier, moment);
        last = isInputMoment(*moment) ? nullptr : moment;
        return true;
    });
    finishFrame();
    requireMeaningIn(timeline, query, how);
    return query.unanswered();
}

MatchesInTime scanMatches(const Timeline& timeline, std::string_view text, const SeriesScan& how)
{
    QueryInTime query(text, how.definitions, timeline);
    const bool looksBack = !query.syntax().reach().empty();
    std::vector<MatchingStretch> stretches;
    std::optional<bool> hasMatches;
    timeline.scan(scanFor(timeline, query, how), [&](const MomentPtr& earlier, const MomentPtr& moment) {
        query.moveTo(earlier, moment);
        const bool hadMatches = hasMatches == true;
        if (!hasMatches || earlier->sharedTables() != moment->sharedTables() ||
            (looksBack && earlier->frame() != moment->frame())) {
            const std::optional<RowSet> rows = query.matches(how.stop);
            hasMatches = rows ? std::optional(rows->count() != 0) : std::nullopt;
        }
        if (hasMatches != true)
            return true;
        if (!hadMatches)
            stretches.push_back({moment->position, 0, moment->frame(), 0});
        stretches.back().lastPosition = moment->position;
        stretches.back().lastFrame = moment->frame();
        return true;
    });
    requireMeaningIn(timeline, query, how);
    return {std::move(stretches), query.unanswered()};
}

} // namespace orrery
