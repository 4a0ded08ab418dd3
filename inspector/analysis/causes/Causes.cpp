#include "inspector/analysis/causes/Causes.h"

#include "inspector/analysis/causes/LastChanges.h"
#include "inspector/analysis/causes/LikelyInputs.h"
#include "inspector/analysis/causes/ScriptInputs.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

using Basis = CausedValue::Basis;

/// Sets their depths too.
std::vector<CausedValue> nearestFirst(std::vector<CausedValue> values)
{
    std::vector<CausedValue> sorted;
    sorted.reserve(values.size());
    sorted.push_back(std::move(values.front()));
    std::map<std::size_t, std::size_t> places;
    for (std::size_t reader = 0; reader < sorted.size(); ++reader) {
        for (CausedValue::Input& input : sorted[reader].inputs) {
            const auto [place, isNew] = places.try_emplace(input.value, sorted.size());
            if (isNew)
                sorted.emplace_back(std::move(values[input.value])).depth = sorted[reader].depth + 1;
            input.value = place->second;
        }
    }
    return sorted;
}

void keepNewestAndLargest(std::vector<OpenInput>& inputs, std::size_t count)
{
    std::ranges::stable_sort(inputs, std::greater(), [](const OpenInput& input) {
        const double size = std::abs(input.value.value_or(Value()).toDouble().value_or(0));
        return std::pair(input.change ? input.change->position : 0, std::isnan(size) ? HUGE_VAL : size);
    });
    inputs.resize(count);
}

/// The statement that made the write, on one line.
std::string codeOf(const ScriptInputs::Output& write, const std::string& body)
{
    const ScriptAccess& made = write.access();
    int last = made.line;
    for (const ScriptAccess& access : write.row->accesses)
        last = access.step == made.step ? std::max(last, access.line) : last;
    static const QRegularExpression lineEnd("\r\n|\r|\n");
    return toQt(body).section(lineEnd, made.line - 1, last - 1).simplified().toStdString();
}

class CauseFinder {
public:
    CauseFinder(const Catalog& catalog, const Timeline& timeline, const CauseSearch& search)
        : m_catalog(catalog), m_timeline(timeline), m_search(search), m_changes(timeline, search.stop),
          m_scripts(timeline, catalog.host(search.stop).makeSystem, search)
    {
    }

    std::vector<CausedValue> find(std::size_t index, const Subject& subject)
    {
        const MomentPtr moment = m_timeline[index];
        OpenInput asked{.subject = subject, .asOf = moment->position};
        asked.change = m_changes.find(std::array{LastChanges::Question{subject, false, asked.asOf}}).front();
        if (const Ref value = subject.in(*moment))
            asked.value = value.read();
        place(asked, std::nullopt, 0);
        while (!m_open.empty() && m_values.size() < m_search.most && !m_scripts.isSpent())
            followCheapest();
        markExact();
        return nearestFirst(std::move(m_values));
    }

private:
    /// A field, whether it is about presence, the change's position, the place in its run, the event, and whether
    /// it is an outlier, which is followed even though it is a repeat.
    using Key = std::tuple<Entity, TypeId, FieldPath, bool, std::uint64_t,
                           std::optional<std::pair<std::size_t, std::size_t>>, std::optional<std::size_t>, bool>;

    /// What the search keeps of each value beside the result.
    struct Trail {
        std::optional<std::size_t> reader;
        std::vector<ScriptInputs::Output> writes;
        std::optional<std::size_t> eventInRun;
        std::size_t cost = 0; ///< Of the links on the way. The less likely one is, the more it costs.
    };

    /// Takes many at once, so that one pass through the timeline serves all their inputs.
    void followCheapest()
    {
        std::vector<std::pair<std::size_t, std::vector<OpenInput>>> followed;
        std::vector<LastChanges::Question> questions;
        const std::size_t cost = m_open.begin()->first;
        for (std::size_t expected = m_values.size();
             !m_open.empty() && m_open.begin()->first == cost && expected < m_search.most && !m_scripts.isSpent();) {
            throwIfStopped(m_search.stop);
            const std::size_t which = m_open.extract(m_open.begin()).mapped();
            const std::vector<OpenInput>& inputs = followed.emplace_back(which, inputsOf(which)).second;
            for (const OpenInput& input : inputs) {
                if (!input.change)
                    questions.push_back({input.subject, input.isPresence, input.asOf, input.except});
            }
            expected += std::min(inputs.size(), mostLikelyInputs);
        }
        const std::vector<Revision> changes = m_changes.find(questions);
        auto change = changes.begin();
        for (auto& [reader, inputs] : followed) {
            for (OpenInput& input : inputs)
                input.change = input.change ? input.change : *change++;
            link(reader, m_values[reader].basis == Basis::Repeat ? landingsOf(inputs.front()) : std::move(inputs));
        }
    }

    /// Where a jump over repeated steps leads: to one that stands out, and to before them all.
    [[nodiscard]] std::vector<OpenInput> landingsOf(OpenInput jump) const
    {
        const Subject& subject = jump.subject;
        std::vector<OpenInput> landings;
        if (const LastChanges::Passed passed = m_changes.passedFor({subject, false, jump.asOf, jump.except});
            passed.hasOutlier()) {
            OpenInput& outlier = landings.emplace_back(jump);
            outlier.value = passed.largest.after;
            outlier.clue = Clue::Outlier;
            outlier.change = passed.largest;
        }
        jump.value = subject.in(*m_timeline.at(jump.change.value_or(Revision()).position)).read();
        landings.push_back(std::move(jump));
        return landings;
    }

    void link(std::size_t reader, std::vector<OpenInput> inputs)
    {
        const std::size_t all = inputs.size();
        const bool isInferred = m_values[reader].basis == Basis::Inferred;
        if (isInferred)
            keepLikeliest(inputs);
        else if (all > m_search.most)
            keepNewestAndLargest(inputs, m_search.most);
        m_values[reader].leftOut += all - inputs.size();
        std::size_t cost = m_trails[reader].cost + (isInferred ? 0 : 1);
        for (const OpenInput& input : inputs) {
            const bool isItself = !m_search.followsRepeats && input.subject == m_values[reader].subject;
            cost += isInferred && input.clue > Clue::SameAsChange ? 2 : 0;
            const std::size_t value = place(input, reader, isItself ? m_trails[reader].cost : cost);
            if (std::ranges::count(m_values[reader].inputs, value, &CausedValue::Input::value) == 0)
                m_values[reader].inputs.push_back({value, input.clue, input.line});
        }
    }

    /// The value's position in the list, to which it is added if it is new.
    std::size_t place(const OpenInput& input, std::optional<std::size_t> reader, std::size_t cost)
    {
        const auto& [entity, field] = input.subject;
        CausedValue value{input.subject, input.isPresence, input.change.value_or(Revision())};
        const auto written = input.writes.empty() ? std::nullopt : std::optional(input.writes.back().order());
        const auto [entry, isNew] =
            m_places.try_emplace({entity, field.type, field.path, value.isPresence, value.change.position, written,
                                  input.event, input.clue == Clue::Outlier},
                                 m_values.size());
        if (!isNew)
            return entry->second;
        value.change.after = input.value;
        if (value.isPresence && value.change.author.kind != Author::Kind::Start)
            value.change.before = Value(input.value != Value(true));
        value.isExact = false;
        if (value.change.author.kind != Author::Kind::System)
            value.basis = Basis::NoSystem;
        else if (!m_search.followsRepeats && input.clue != Clue::Outlier && repeats(value, reader))
            value.basis = Basis::Repeat;
        // One jump is enough, or two systems that take turns would lead on for ever.
        if (value.basis == Basis::NotFollowed || (value.basis == Basis::Repeat && input.except.empty() &&
                                                  value.change.before && !value.isPresence && !input.event))
            m_open.emplace(value.basis == Basis::Repeat ? 0 : cost, m_values.size()); // A jump adds only one.
        m_values.push_back(std::move(value));
        m_trails.push_back({reader, input.writes, input.event ? std::optional(input.eventInRun) : std::nullopt, cost});
        return entry->second;
    }

    [[nodiscard]] bool repeats(const CausedValue& value, std::optional<std::size_t> reader) const
    {
        for (; reader; reader = m_trails[*reader].reader) {
            const CausedValue& later = m_values[*reader];
            if (later.subject == value.subject && later.change.author.system == value.change.author.system &&
                later.change.position != value.change.position)
                return true;
        }
        return false;
    }

    void markExact()
    {
        for (std::vector<std::size_t> open{0}; !open.empty();) {
            CausedValue& value = m_values[open.back()];
            open.pop_back();
            if (!std::exchange(value.isExact, true) && value.basis == Basis::Replayed)
                std::ranges::transform(value.inputs, std::back_inserter(open), &CausedValue::Input::value);
        }
    }

    std::vector<OpenInput> inputsOf(std::size_t which)
    {
        CausedValue& value = m_values[which];
        const Author& author = value.change.author;
        if (value.basis == Basis::Repeat) {
            return {{.subject = value.subject,
                     .clue = Clue::BeforeRepeats,
                     .asOf = value.change.position,
                     .except = author.system}};
        }
        const std::size_t index = m_timeline.indexAt(value.change.position);
        const std::size_t run = author.queued ? runBefore(m_timeline, index, author.system).value_or(index) : index;
        const MomentPtr before = m_timeline[run - 1];
        const MomentPtr after = m_timeline[run];
        const SystemInfo* listed = after->systemSince(*before, author.system);
        const SystemInfo system = listed ? *listed : SystemInfo{.name = author.system, .access = {{}, {}, {}, true}};
        std::vector<ScriptInputs::Output> writes = m_trails[which].writes;
        if (const SystemKind* kind = m_catalog.scriptKindOf(system); kind && after->cause.system == system.name) {
            writes = writes.empty() ? m_scripts.outputsBehind(value, m_trails[which].eventInRun, run) : writes;
            if (!writes.empty()) {
                value.basis = Basis::Replayed;
                value.line = writes.back().access().line;
                value.code = codeOf(writes.back(), ScriptDefinition::of(system.definition, kind->key).body);
                return m_scripts.readsBehind(writes, run, system, value.leftOut);
            }
        }
        value.basis = Basis::Inferred;
        return likelyInputs(m_timeline, run, system, value);
    }

    const Catalog& m_catalog;
    const Timeline& m_timeline;
    const CauseSearch& m_search;
    LastChanges m_changes;
    ScriptInputs m_scripts;
    std::vector<CausedValue> m_values;
    std::vector<Trail> m_trails; // One for each value.
    std::map<Key, std::size_t> m_places;
    std::multimap<std::size_t, std::size_t> m_open; // Those still to follow, by their cost.
};

} // namespace

std::vector<CausedValue> findCauses(const Catalog& catalog, const Timeline& timeline, std::size_t index,
                                    const Subject& subject, const CauseSearch& search)
{
    return CauseFinder(catalog, timeline, search).find(index, subject);
}

} // namespace orrery
