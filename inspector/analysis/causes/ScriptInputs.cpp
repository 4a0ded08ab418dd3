#include "inspector/analysis/causes/ScriptInputs.h"

#include "ecs/world/BuiltIns.h"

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
    Action action = value.subject.in(*moment) ? Action::Add : Action::Remove;
    action = moment->isAlive(entity) ? action : Action::Destroy;
    const std::vector<ScriptOutput> outputs = m_outputs.find(run, target);
    for (const ScriptOutput& output : std::views::reverse(outputs)) {
        const ScriptAccess& command = output.access();
        // What has no command of its own came with the class.
        if (command.kind == Action::Spawn ||
            (command.kind == action && (action == Action::Destroy || moment->schema().isA(command.type, field.type))))
            return {output};
    }
    return {};
}

std::vector<OpenInput> ScriptInputs::readsBehind(std::span<const ScriptOutput> writes, std::size_t run,
                                                 const SystemInfo& system, std::size_t& leftOut)
{
    const MomentPtr before = m_timeline[run - 1];
    std::vector<OpenInput> inputs;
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
            if (access.kind == ScriptAccess::Kind::Test && read.contains({access.entity, access.type, access.event}))
                continue;
            if (inputs.size() >= m_most) {
                ++leftOut;
                continue;
            }
            for (OpenInput& input : partsRead(access, *before)) {
                input.findRaise(m_timeline, run);
                if (!input.change && access.kind == ScriptAccess::Kind::Read && access.line != 0 &&
                    system.access.allows(before->schema(), access.type, Use::Write))
                    findWriteInRun(input, run, {write.rowNumber, position});
                inputs.push_back(std::move(input));
            }
        }
    }
    return inputs;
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
