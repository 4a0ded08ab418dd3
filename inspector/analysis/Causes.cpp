#include "inspector/analysis/Causes.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/analysis/LastChanges.h"
#include "inspector/analysis/LikelyInputs.h"
#include "inspector/analysis/ScriptOutputs.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

using Basis = CausedValue::Basis;
using ScriptOutput = ScriptOutputs::Output;

/// Null where the path leads nowhere.
Value partOfTree(const Value& tree, std::span<const std::string> path)
{
    return Ref{primitiveType(Kind::Any).get(), &tree}.at(path).read();
}

/// What a write made of the field, or of a part of it, and what that was before. Empty if it lies elsewhere.
std::optional<std::pair<Value, Value>> effectOn(const FieldRef& field, const ScriptAccess& write, const Schema& schema)
{
    const auto [inField, inWrite] = std::ranges::mismatch(field.path, write.path);
    if (!schema.isA(write.type, field.type) || (inField != field.path.end() && inWrite != write.path.end()))
        return std::nullopt;
    const std::span rest(inField, field.path.end());
    return std::pair(partOfTree(write.value, rest), partOfTree(write.old, rest));
}

/// Which of the system's spawns the entity was, at the moment that applied them. Indices are given out rising.
std::size_t spawnNumber(const RecordedMoment& earlier, const RecordedMoment& moment, Entity entity,
                        const std::string& system)
{
    std::set<Entity> before;
    for (const auto& credit : moment.credits ? moment.credits->entries : std::vector<detail::Credit>()) {
        if (credit.entity < entity && credit.type == intrinsic::alive && credit.cascadeFrom.isNull() &&
            moment.credits->origins[credit.origin] == system && !earlier.isAlive(credit.entity))
            before.insert(credit.entity);
    }
    return before.size();
}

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

class CauseFinder {
public:
    CauseFinder(const Catalog& catalog, const Timeline& timeline, const CauseSearch& search)
        : m_catalog(catalog), m_timeline(timeline), m_search(search), m_changes(timeline, search.stop),
          m_scripts(timeline, catalog.host(search.stop).makeSystem, search.stop)
    {
    }

    std::vector<CausedValue> find(std::size_t index, const Subject& subject)
    {
        const MomentPtr moment = m_timeline[index];
        Wanted asked{.input = {subject, false, subject.in(*moment).read()}, .asOf = moment->position};
        asked.change = m_changes.find(std::array{LastChanges::Question{subject, false, asked.asOf}}).front();
        asked.isMissing = !subject.in(*moment);
        place(asked, std::nullopt, 0);
        while (!m_open.empty() && m_values.size() < m_search.most && !m_scripts.isSpent())
            followCheapest();
        markExact();
        return nearestFirst(std::move(m_values));
    }

private:
    /// An input whose own last change may still have to be found.
    struct Wanted {
        LikelyInput input;
        std::uint64_t asOf = 0;
        int line = 0;
        bool isMissing = false;
        std::optional<Revision> change = {};
        std::vector<ScriptOutput> writes = {}; ///< Where it was written earlier in the run that read it.
        std::size_t eventInRun = 0;
        std::string except = {}; ///< As in a question to LastChanges.
    };

    /// A field, whether it is about presence, the change's position, the place in its run, the event, and whether
    /// it is an outlier, which is followed even though it is a repeat.
    using Key = std::tuple<Entity, TypeId, FieldPath, bool, std::uint64_t,
                           std::optional<std::pair<std::size_t, std::size_t>>, std::optional<std::size_t>, bool>;

    /// What the search keeps of each value beside the result.
    struct Trail {
        std::optional<std::size_t> reader;
        std::vector<ScriptOutput> writes;
        std::optional<std::size_t> eventInRun;
        std::size_t cost = 0; ///< Its depth, and more for each unlikely link on the way.
    };

    /// Takes many at once, so that one pass through the timeline serves all their inputs.
    void followCheapest()
    {
        std::vector<std::pair<std::size_t, std::vector<Wanted>>> followed;
        std::vector<LastChanges::Question> questions;
        const std::size_t cost = m_open.begin()->first;
        for (std::size_t expected = m_values.size();
             !m_open.empty() && m_open.begin()->first == cost && expected < m_search.most && !m_scripts.isSpent();) {
            throwIfStopped(m_search.stop);
            const std::size_t which = m_open.extract(m_open.begin()).mapped();
            const std::vector<Wanted>& inputs = followed.emplace_back(which, inputsOf(which)).second;
            for (const Wanted& wanted : inputs) {
                if (!wanted.change)
                    questions.push_back({wanted.input.subject, wanted.input.isPresence, wanted.asOf, wanted.except});
            }
            expected += std::min(inputs.size(), 2 * mostOfAKind);
        }
        const std::vector<Revision> changes = m_changes.find(questions);
        auto change = changes.begin();
        for (auto& [reader, inputs] : followed) {
            for (Wanted& wanted : inputs)
                wanted.change = wanted.change ? wanted.change : *change++;
            link(reader, m_values[reader].basis == Basis::Repeat ? landingsOf(inputs.front()) : std::move(inputs));
        }
    }

    /// Where a jump over repeated steps leads: to one that stands out, and to before them all.
    [[nodiscard]] std::vector<Wanted> landingsOf(Wanted jump) const
    {
        const Subject& subject = jump.input.subject;
        std::vector<Wanted> landings;
        if (const LastChanges::Passed passed = m_changes.passedFor({subject, false, jump.asOf, jump.except});
            passed.hasOutlier()) {
            Wanted& outlier = landings.emplace_back(jump);
            outlier.input = {subject, false, passed.largest.after.value_or(Value()), Clue::Outlier};
            outlier.change = passed.largest;
        }
        jump.input.value = subject.in(*m_timeline.at(jump.change.value_or(Revision()).position)).read();
        landings.push_back(std::move(jump));
        return landings;
    }

    void link(std::size_t reader, std::vector<Wanted> inputs)
    {
        const std::size_t all = inputs.size();
        const bool isInferred = m_values[reader].basis == Basis::Inferred;
        if (isInferred)
            keepLikeliest(inputs, m_values[reader].subject);
        m_values[reader].leftOut += all - inputs.size();
        std::size_t cost = m_trails[reader].cost + 1;
        for (const Wanted& wanted : inputs) {
            const bool isItself = !m_search.followsRepeats && wanted.input.subject == m_values[reader].subject;
            cost += isInferred && wanted.input.clue > Clue::SameAsChange ? 1 : 0;
            const std::size_t value = place(wanted, reader, isItself ? m_trails[reader].cost : cost);
            if (std::ranges::count(m_values[reader].inputs, value, &CausedValue::Input::value) == 0)
                m_values[reader].inputs.push_back({value, wanted.input.clue, wanted.line});
        }
    }

    /// Those that have not changed have room of their own, since a wrong value may have been so for long.
    static void keepLikeliest(std::vector<Wanted>& inputs, const Subject& result)
    {
        std::ranges::stable_sort(inputs, {}, [&result](const Wanted& one) {
            const LikelyInput& input = one.input;
            const bool isMatch = input.clue <= Clue::SameAsChange;
            const bool isNews = input.clue == Clue::ChangedJustBefore && !input.isRestless && input.subject != result;
            return std::tuple(!isMatch, !isNews, input.distance, ~(one.change ? one.change->position : 0));
        });
        // Of other entities, one value of each type comes first, so that a crowd leaves room for the rest.
        std::set<TypeId> shown;
        std::vector<Wanted> alike;
        std::erase_if(inputs, [&](const Wanted& one) {
            const LikelyInput& input = one.input;
            const bool isAlike =
                input.distance > 2 && input.clue > Clue::SameAsChange && !shown.insert(input.subject.field.type).second;
            if (isAlike)
                alike.push_back(one);
            return isAlike;
        });
        std::ranges::move(alike, std::back_inserter(inputs));
        std::array<std::size_t, 2> counts{};
        std::erase_if(inputs, [&counts](const Wanted& one) {
            return ++counts.at(one.input.clue == Clue::Readable ? 1 : 0) > mostOfAKind;
        });
    }

    /// The value's position in the list, to which it is added if it is new.
    std::size_t place(const Wanted& wanted, std::optional<std::size_t> reader, std::size_t cost)
    {
        const auto& [entity, field] = wanted.input.subject;
        CausedValue value{wanted.input.subject, wanted.input.isPresence, wanted.change.value_or(Revision())};
        const auto written = wanted.writes.empty() ? std::nullopt : std::optional(wanted.writes.back().order());
        const auto [entry, isNew] =
            m_places.try_emplace({entity, field.type, field.path, value.isPresence, value.change.position, written,
                                  wanted.input.event, wanted.input.clue == Clue::Outlier},
                                 m_values.size());
        if (!isNew)
            return entry->second;
        value.change.after = wanted.isMissing ? std::nullopt : std::optional(wanted.input.value);
        if (value.isPresence && value.change.author.kind != Author::Kind::Start)
            value.change.before = Value(wanted.input.value != Value(true));
        value.isExact = false;
        if (value.change.author.kind != Author::Kind::System)
            value.basis = Basis::NoSystem;
        else if (!m_search.followsRepeats && wanted.input.clue != Clue::Outlier && repeats(value, reader))
            value.basis = Basis::Repeat;
        // One jump is enough, or two systems that take turns would lead on for ever.
        if (value.basis == Basis::NotFollowed || (value.basis == Basis::Repeat && wanted.except.empty() &&
                                                  value.change.before && !value.isPresence && !wanted.input.event))
            m_open.emplace(value.basis == Basis::Repeat ? 0 : cost, m_values.size()); // A jump adds only one.
        m_values.push_back(std::move(value));
        m_trails.push_back(
            {reader, wanted.writes, wanted.input.event ? std::optional(wanted.eventInRun) : std::nullopt, cost});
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

    std::vector<Wanted> inputsOf(std::size_t which)
    {
        CausedValue& value = m_values[which];
        const Author& author = value.change.author;
        if (value.basis == Basis::Repeat) {
            Wanted first{{value.subject, false, {}, Clue::BeforeRepeats}, value.change.position};
            first.except = author.system;
            return {first};
        }
        const std::size_t index = m_timeline.indexAt(value.change.position);
        const std::size_t run = author.queued ? runBefore(m_timeline, index, author.system).value_or(index) : index;
        const MomentPtr before = m_timeline[run - 1];
        const MomentPtr after = m_timeline[run];
        // A once system has gone by the moment after it.
        const SystemInfo* listed = (after->system(author.system) ? after : before)->system(author.system);
        const SystemInfo system = listed ? *listed : SystemInfo{.name = author.system, .access = {{}, {}, {}, true}};
        std::vector<ScriptOutput> writes = m_trails[which].writes;
        if (const SystemKind* kind = m_catalog.scriptKindOf(system); kind && after->cause.system == system.name) {
            writes = writes.empty() ? outputsBehind(which, run) : writes;
            if (!writes.empty()) {
                value.basis = Basis::Replayed;
                value.line = writes.back().access().line;
                const QString body = toQt(ScriptDefinition::of(system.definition, kind->key).body);
                value.code = body.section('\n', value.line - 1, value.line - 1).trimmed().toStdString();
                return readsBehind(writes, run, system, value.leftOut);
            }
        }
        value.basis = Basis::Inferred;
        std::vector<Wanted> inputs;
        for (LikelyInput& input : likelyInputs(m_timeline, run, system, value)) {
            inputs.push_back({std::move(input), before->position});
            findRaise(inputs.back(), run);
        }
        return inputs;
    }

    /// What the script did that made the change. Empty if the replay does not show it.
    std::vector<ScriptOutput> outputsBehind(std::size_t which, std::size_t run)
    {
        const CausedValue& value = m_values[which];
        if (value.change.author.queued)
            return commandBehind(value, run);
        std::vector<ScriptOutput> outputs = outputsTo(run, {value.subject.entity, std::nullopt});
        if (const std::optional<std::size_t> event = m_trails[which].eventInRun) {
            std::erase_if(outputs, [&](const ScriptOutput& one) {
                return one.access().kind != ScriptAccess::Kind::Raise ||
                       one.access().type != value.subject.field.type || one.event != *event;
            });
            return outputs;
        }
        return lastWrites(outputs, value.subject.field, m_timeline[run]->schema());
    }

    std::vector<ScriptOutput> outputsTo(std::size_t run, const ScriptOutputs::Target& target)
    {
        return m_scripts.find(run, target).value_or(std::vector<ScriptOutput>());
    }

    /// The last write that changed the field. For one with parts, the last for each of them.
    static std::vector<ScriptOutput> lastWrites(std::span<const ScriptOutput> outputs, const FieldRef& field,
                                                const Schema& schema)
    {
        std::vector<ScriptOutput> found;
        std::set<FieldPath> parts;
        for (const ScriptOutput& output : std::views::reverse(outputs)) {
            const ScriptAccess& write = output.access();
            const auto effect = write.kind == ScriptAccess::Kind::Write ? effectOn(field, write, schema) : std::nullopt;
            if (!effect || effect->first == effect->second || !parts.insert(write.path).second)
                continue;
            found.push_back(output);
            if (write.path.size() <= field.path.size())
                break;
        }
        std::ranges::reverse(found);
        return found;
    }

    std::vector<ScriptOutput> commandBehind(const CausedValue& value, std::size_t run)
    {
        using Action = ScriptAccess::Kind;
        const std::size_t index = m_timeline.indexAt(value.change.position);
        const MomentPtr earlier = m_timeline[index - 1];
        const MomentPtr moment = m_timeline[index];
        const auto& [entity, field] = value.subject;
        const Author& author = value.change.author;
        const bool isSpawn = !entity.isNull() && !earlier->isAlive(entity);
        ScriptOutputs::Target target(author.cascadeFrom.isNull() ? entity : author.cascadeFrom, std::nullopt);
        if (isSpawn)
            target = {Entity(), spawnNumber(*earlier, *moment, entity, author.system)};
        Action action = value.subject.in(*moment) ? Action::Add : Action::Remove;
        action = moment->isAlive(entity) ? action : Action::Destroy;
        const std::vector<ScriptOutput> outputs = outputsTo(run, target);
        for (const ScriptOutput& output : std::views::reverse(outputs)) {
            const ScriptAccess& command = output.access();
            // What has no command of its own came with the class.
            if (command.kind == Action::Spawn ||
                (command.kind == action &&
                 (action == Action::Destroy || moment->schema().isA(command.type, field.type))))
                return {output};
        }
        return {};
    }

    std::vector<Wanted> readsBehind(std::span<const ScriptOutput> writes, std::size_t run, const SystemInfo& system,
                                    std::size_t& leftOut)
    {
        const MomentPtr before = m_timeline[run - 1];
        std::vector<Wanted> inputs;
        for (const ScriptOutput& write : writes) {
            const std::vector<ScriptAccess>& accesses = write.row->accesses;
            const std::vector<std::size_t> positions = write.row->inputsOf(write.position);
            std::set<std::tuple<Entity, TypeId, std::size_t>> read;
            for (const std::size_t position : positions) {
                if (const ScriptAccess& access = accesses[position]; access.kind == ScriptAccess::Kind::Read)
                    read.emplace(access.entity, access.type, access.event);
            }
            for (const std::size_t position : positions) {
                // That it has a component goes without saying where a field of it is read.
                const ScriptAccess& access = accesses[position];
                if (access.kind == ScriptAccess::Kind::Test &&
                    read.contains({access.entity, access.type, access.event}))
                    continue;
                if (inputs.size() >= m_search.most) {
                    ++leftOut;
                    continue;
                }
                for (Wanted& wanted : partsRead(access, *before)) {
                    findRaise(wanted, run);
                    if (!wanted.change && access.kind == ScriptAccess::Kind::Read && access.line != 0 &&
                        system.access.allows(before->schema(), access.type, Use::Write))
                        findWriteInRun(wanted, run, {write.rowNumber, position});
                    inputs.push_back(std::move(wanted));
                }
            }
        }
        return inputs;
    }

    /// A struct that is read whole counts as its fields, since each has a change of its own.
    static std::vector<Wanted> partsRead(const ScriptAccess& access, const RecordedMoment& before)
    {
        const TypeInfo& info = before.schema()[access.type];
        const bool isPresence = access.kind == ScriptAccess::Kind::Test;
        const Type* type = typeAt(*info.type, access.path);
        const bool hasFields = !isPresence && type && type->kind == Kind::Struct && !type->isTag();
        std::vector<Wanted> parts;
        for (const FieldPath& part : hasFields ? leafPaths(*type) : std::vector<FieldPath>(1)) {
            Wanted wanted{{{access.entity, {access.type, access.path}}, isPresence, partOfTree(access.value, part)},
                          before.position,
                          access.line};
            FieldPath& path = wanted.input.subject.field.path;
            path.insert(path.end(), part.begin(), part.end());
            wanted.input.clue = access.line == 0 ? Clue::Condition : Clue::Read;
            if (info.role == Role::Event)
                wanted.input.event = access.event;
            else if (access.line == 0) // The query chose its rows before any ran.
                wanted.input.value = wanted.input.subject.in(before).read();
            parts.push_back(std::move(wanted));
        }
        return parts;
    }

    [[nodiscard]] Revision changeAt(std::size_t index, const Subject& subject) const
    {
        const MomentPtr moment = m_timeline[index];
        const MomentPtr earlier = m_timeline[std::max<std::size_t>(index, 1) - 1];
        Revision change{moment->position, moment->frame(), earlier->frame(), {Author::Kind::Start}, {}, {}};
        if (index != 0)
            change.author = moment->authorOf(*earlier, subject.entity, subject.field.type);
        return change;
    }

    void findWriteInRun(Wanted& wanted, std::size_t run, std::pair<std::size_t, std::size_t> readAt)
    {
        const auto& [entity, field] = wanted.input.subject;
        const MomentPtr moment = m_timeline[run];
        std::vector<ScriptOutput> outputs = outputsTo(run, {entity, std::nullopt});
        std::erase_if(outputs, [readAt](const ScriptOutput& one) { return one.order() > readAt; });
        // A script can still read a struct that it has replaced, and then sees an older write.
        while (!(wanted.writes = lastWrites(outputs, field, moment->schema())).empty()) {
            const ScriptOutput last = wanted.writes.back();
            const auto [value, old] =
                effectOn(field, last.access(), moment->schema()).value_or(std::pair<Value, Value>());
            const bool isOfPart = last.access().path.size() > field.path.size();
            if (isOfPart || value == wanted.input.value) {
                Revision change = changeAt(run, wanted.input.subject);
                change.before = isOfPart ? std::nullopt : std::optional(old);
                wanted.change = std::move(change);
                return;
            }
            std::erase_if(outputs, [&last](const ScriptOutput& one) { return one.order() >= last.order(); });
        }
    }

    /// For an event that was there for the run at that index.
    void findRaise(Wanted& wanted, std::size_t run) const
    {
        if (!wanted.input.event)
            return;
        const std::size_t number = *wanted.input.event;
        const auto countAt = [&, frame = m_timeline[run]->frame()](std::size_t index) {
            const MomentPtr moment = m_timeline[index];
            for (const auto& log : moment->state.queues.events) {
                if (moment->frame() == frame && log->front().type == wanted.input.subject.field.type)
                    return log->size();
            }
            return std::size_t{0};
        };
        while (run != 0 && countAt(run - 1) > number)
            --run;
        wanted.eventInRun = number - (run == 0 ? 0 : countAt(run - 1));
        wanted.change = changeAt(run, wanted.input.subject);
    }

    static constexpr std::size_t mostOfAKind = 12;

    const Catalog& m_catalog;
    const Timeline& m_timeline;
    const CauseSearch& m_search;
    LastChanges m_changes;
    ScriptOutputs m_scripts;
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
