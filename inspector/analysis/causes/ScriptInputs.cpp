#include "inspector/analysis/causes/ScriptInputs.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/analysis/causes/LikelyInputs.h"
#include "inspector/analysis/causes/MatchChanges.h"

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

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

/// The last write that changed the field. For one with parts, the last for each of them.
std::vector<ScriptOutput> lastWrites(std::span<const ScriptOutput> outputs, const FieldRef& field, const Schema& schema)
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

/// A struct that is read whole counts as its fields, since each has a change of its own.
std::vector<OpenInput> partsRead(const ScriptAccess& access, const RecordedMoment& before)
{
    const TypeInfo& info = before.schema()[access.type];
    const bool isPresence = access.kind == ScriptAccess::Kind::Test;
    const Type* type = typeAt(*info.type, access.path);
    const bool hasFields = !isPresence && type && type->kind == Kind::Struct && !type->isTag();
    std::vector<OpenInput> parts;
    for (const FieldPath& part : hasFields ? leafPaths(*type) : std::vector<FieldPath>(1)) {
        OpenInput input{
            {access.entity, {access.type, access.path}},     isPresence,      partOfTree(access.value, part),
            access.line == 0 ? Clue::Condition : Clue::Read, before.position, access.line};
        FieldPath& path = input.subject.field.path;
        path.insert(path.end(), part.begin(), part.end());
        if (info.role == Role::Event)
            input.event = access.event;
        else if (access.line == 0) // The query chose its rows before any ran.
            input.value = input.subject.in(before).read();
        parts.push_back(std::move(input));
    }
    return parts;
}

/// The positions of a write's inputs, without those that only repeat another.
std::vector<std::size_t> distinctInputs(const ScriptOutput& write)
{
    using Holder = std::tuple<Entity, TypeId, std::size_t>;
    const std::vector<ScriptAccess>& accesses = write.row->accesses;
    const std::vector<std::size_t> positions = write.row->inputsOf(write.position);
    std::set<Holder> read;
    for (const std::size_t position : positions) {
        if (const ScriptAccess& access = accesses[position]; access.kind == ScriptAccess::Kind::Read)
            read.emplace(access.entity, access.type, access.event);
    }
    std::map<Holder, std::set<FieldPath>> seen; // Since it was last written.
    std::vector<std::size_t> distinct;
    for (std::size_t position = 0; position < write.position; ++position) {
        const ScriptAccess& access = accesses[position];
        const Holder holder(access.entity, access.type, access.event);
        if (access.kind == ScriptAccess::Kind::Write)
            seen.erase(holder);
        // That it has a component goes without saying where a field of it is read.
        if (!std::ranges::binary_search(positions, position) ||
            (access.kind == ScriptAccess::Kind::Test && read.contains(holder)))
            continue;
        const bool isQuery = access.kind == ScriptAccess::Kind::Query;
        if (seen[holder].insert(isQuery ? FieldPath{*access.value.as<std::string>()} : access.path).second)
            distinct.push_back(position);
    }
    return distinct;
}

} // namespace

std::vector<ScriptOutput> ScriptInputs::outputsBehind(const CausedValue& value, std::optional<std::size_t> event,
                                                      std::size_t run)
{
    if (value.change.author.queued)
        return commandBehind(value, run);
    std::vector<ScriptOutput> outputs = m_outputs.find(run, {value.subject.entity, std::nullopt});
    if (!event)
        return lastWrites(outputs, value.subject.field, m_timeline[run]->schema());
    std::erase_if(outputs, [&](const ScriptOutput& one) {
        return one.access().kind != ScriptAccess::Kind::Raise || one.access().type != value.subject.field.type ||
               one.event != event;
    });
    return outputs;
}

std::vector<ScriptOutput> ScriptInputs::commandBehind(const CausedValue& value, std::size_t run)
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
    const std::vector<ScriptOutput> outputs = m_outputs.find(run, target);
    if (!moment->isAlive(entity)) {
        const auto first =
            std::ranges::find(outputs, Action::Destroy, [](const ScriptOutput& one) { return one.access().kind; });
        return first == outputs.end() ? std::vector<ScriptOutput>() : std::vector{*first};
    }
    // Of the last commands that all give the same, the first made the change.
    const auto effectOf = [&value](const ScriptAccess& command) {
        const bool adds = command.kind == Action::Add;
        return std::pair(adds, value.isPresence ? Value() : partOfTree(command.value, value.subject.field.path));
    };
    std::vector<ScriptOutput> found;
    for (const ScriptOutput& output : std::views::reverse(outputs)) {
        const ScriptAccess& command = output.access();
        if (command.kind == Action::Spawn && found.empty())
            return {output}; // What has no command of its own came with the class.
        if ((command.kind != Action::Add && command.kind != Action::Remove) ||
            !moment->schema().isA(command.type, field.type))
            continue;
        if (!found.empty() && effectOf(found.front().access()) != effectOf(command))
            break;
        found = {output};
    }
    return found;
}

std::vector<OpenInput> ScriptInputs::readsBehind(std::span<const ScriptOutput> writes, std::size_t run,
                                                 const SystemInfo& system, std::size_t& leftOut)
{
    constexpr std::size_t mostInputs = 20'000;
    const MomentPtr before = m_timeline[run - 1];
    const MomentPtr lastRun = m_timeline[lookBackFrom(m_timeline, run, system.name)];
    std::vector<OpenInput> inputs;
    const auto addMatches = [&](const std::string& query, Entity only, int line) {
        for (OpenInput& input : matchChanges(*lastRun, *before, query, only)) {
            input.line = line;
            inputs.push_back(std::move(input));
        }
    };
    for (const ScriptOutput& write : writes) {
        for (const std::size_t position : distinctInputs(write)) {
            const ScriptAccess& access = write.row->accesses[position];
            if (inputs.size() >= mostInputs || (isSpent() && inputs.size() >= m_most)) {
                ++leftOut;
            } else if (access.kind == ScriptAccess::Kind::Query) {
                addMatches(*access.value.as<std::string>(), {}, access.line);
            } else {
                addParts(inputs, access, run, system, {write.rowNumber, position});
            }
        }
        if (!system.queries.empty())
            addMatches(system.queries.front().text, write.row->row, 0);
    }
    return inputs;
}

void ScriptInputs::addParts(std::vector<OpenInput>& inputs, const ScriptAccess& access, std::size_t run,
                            const SystemInfo& system, std::pair<std::size_t, std::size_t> readAt)
{
    const MomentPtr before = m_timeline[run - 1];
    for (OpenInput& input : partsRead(access, *before)) {
        input.findRaise(m_timeline, run);
        if (!input.change && access.kind == ScriptAccess::Kind::Read && access.line != 0 &&
            system.access.allows(before->schema(), access.type, Use::Write))
            findWriteInRun(input, run, readAt);
        inputs.push_back(std::move(input));
    }
}

void ScriptInputs::findWriteInRun(OpenInput& input, std::size_t run, std::pair<std::size_t, std::size_t> readAt)
{
    const auto& [entity, field] = input.subject;
    const MomentPtr moment = m_timeline[run];
    std::vector<ScriptOutput> outputs = m_outputs.find(run, {entity, std::nullopt});
    std::erase_if(outputs, [readAt](const ScriptOutput& one) { return one.order() > readAt; });
    // A script can still read a struct that it has replaced, and then sees an older write.
    while (!(input.writes = lastWrites(outputs, field, moment->schema())).empty()) {
        const ScriptOutput last = input.writes.back();
        const auto [value, old] = effectOn(field, last.access(), moment->schema()).value_or(std::pair<Value, Value>());
        const bool isOfPart = last.access().path.size() > field.path.size();
        if (isOfPart || value == input.value) {
            input.setChange(m_timeline, run);
            if (input.change && !isOfPart)
                input.change->before = old;
            return;
        }
        std::erase_if(outputs, [&last](const ScriptOutput& one) { return one.order() >= last.order(); });
    }
}

} // namespace orrery
