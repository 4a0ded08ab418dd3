#include "ecs/stream/detail/QueueCodec.h"

#include "ecs/stream/detail/RecordedParts.h"
#include "ecs/stream/detail/SlotSet.h"
#include "ecs/world/detail/Footprint.h"

namespace orrery::detail {
namespace {

bool comesBackWhole(const Schema& schema, TypeId type, const Box* value)
{
    return !value || (value->type() == schema[type].type && canBeRebuilt(*value->type()));
}

bool comesBackWhole(const Schema& schema, const CommandGroup& group)
{
    return std::ranges::all_of(group.commands, [&](const Command& command) {
        return !command.function && !command.unregistered && comesBackWhole(schema, command.type, command.value.get());
    });
}

bool comesBackWhole(const Schema& schema, const std::vector<Event>& log)
{
    return std::ranges::all_of(
        log, [&](const Event& event) { return comesBackWhole(schema, event.type, event.value.get()); });
}

bool comesBackWhole(const Schema& schema, const PersistentState& query)
{
    return std::ranges::all_of(query.tracked, [&](const TrackedType& tracked) {
        return (tracked.removed.empty() && tracked.takenSince.empty()) || canBeRebuilt(*schema[tracked.type].type);
    });
}

} // namespace

template <class Entry>
void QueueEncoder::write(const SharedList<Entry>& list, const SharedList<Entry>& old)
{
    out(list.size());
    for (const std::shared_ptr<const Entry>& one : list) {
        if (const auto known = std::ranges::find(old, one); known != old.end()) {
            out(known - old.begin());
        } else if (kept && !comesBackWhole(schema, *one)) {
            out(old.size() + 1 + kept->add(one, footprintOf(*one)));
        } else {
            out(old.size());
            entry(*one);
        }
    }
}

void QueueEncoder::box(TypeId type, const Box* value)
{
    out(value != nullptr);
    if (!value || !schema[type].type->copyable)
        return;
    if (!sameShape(*value->type(), *schema[type].type))
        throw Error("a queued " + schema[type].name + " is not of the world's type of that name");
    out.value(*value->type(), value->ref().data);
}

void QueueEncoder::entry(const CommandGroup& group)
{
    out(group.origin, group.commands.size());
    for (const Command& command : group.commands) {
        out(command.action, command.entity, command.type);
        box(command.type, command.value.get());
    }
}

void QueueEncoder::entry(const std::vector<Event>& log)
{
    out(log.front().type, log.size());
    for (const Event& event : log) {
        out(event.entity, event.order);
        box(event.type, event.value.get());
    }
}

void QueueEncoder::entry(const PersistentState& query)
{
    out(query.name, query.query, query.problem, query.tracked.size());
    for (const TrackedType& tracked : query.tracked) {
        out(tracked.type);
        writeSlots(out, tracked.holders);
        out(tracked.added, tracked.removed.size(), tracked.takenSince.size());
        const auto writeOne = [&](const Departure& departure) {
            out(departure.entity);
            box(tracked.type, departure.lastValue.get());
        };
        std::ranges::for_each(tracked.removed, writeOne);
        for (const auto& [index, departure] : tracked.takenSince)
            writeOne(departure);
    }
    if (kept) {
        const auto code =
            std::make_shared<const PersistentState>(PersistentState{{}, {}, {}, {}, query.select, query.queried});
        out(kept->add(code, footprintOf(*code)));
    }
}

template <class Entry>
SharedList<Entry> QueueDecoder::read(const SharedList<Entry>& old)
{
    SharedList<Entry> list;
    std::vector<bool> isTaken(old.size());
    for (std::size_t left = in.length(); left != 0; --left) {
        const auto which = static_cast<std::size_t>(in.below(old.size() + 1 + (kept ? kept->size() : 0)));
        if (which < old.size()) {
            requireSound(!isTaken[which], "queues");
            isTaken[which] = true;
            list.push_back(old[which]);
        } else if (kept && which > old.size()) {
            list.push_back(kept->get<Entry>(which - old.size() - 1));
        } else {
            const auto fresh = std::make_shared<Entry>();
            entry(*fresh);
            list.push_back(fresh);
        }
    }
    return list;
}

std::shared_ptr<Box> QueueDecoder::box(TypeId type)
{
    if (!in.read<bool>())
        return nullptr;
    in.allowance().spend(sizeof(Box) + schema[type].type->size);
    auto value = std::make_shared<Box>(schema[type].type);
    readValue(in, *value->type(), value->data());
    return value;
}

void QueueDecoder::entry(CommandGroup& group)
{
    in(group.origin);
    group.commands.resize(in.length());
    for (Command& command : group.commands) {
        in.choice(command.action, Command::Action::Run);
        in(command.entity, command.type);
        command.value = box(command.type);
        requireSound((command.action == Command::Action::Add) == (command.value != nullptr), "commands");
    }
}

void QueueDecoder::entry(std::vector<Event>& log)
{
    const auto type = in.read<TypeId>();
    log.resize(in.length());
    requireSound(!log.empty(), "events");
    for (Event& event : log) {
        in(event.entity, event.order);
        event.type = type;
        event.value = box(type);
        requireSound(event.value != nullptr, "events");
    }
}

void QueueDecoder::entry(PersistentState& query)
{
    in(query.name, query.query, query.problem);
    query.tracked.resize(in.length(sizeof(TrackedType)));
    requireSound(!query.tracked.empty(), "persistent queries");
    for (TrackedType& tracked : query.tracked) {
        in(tracked.type);
        tracked.holders = readRows(in);
        in(tracked.added);
        const std::size_t removed = in.length();
        const std::size_t taken = in.length();
        for (std::size_t i = 0; i < removed + taken; ++i) {
            Departure departure{in.read<Entity>(), nullptr};
            departure.lastValue = box(tracked.type);
            if (i < removed)
                tracked.removed.push_back(departure);
            else
                tracked.takenSince.emplace(departure.entity.index, departure);
        }
    }
    if (kept) {
        const auto code = kept->get<PersistentState>(in.read<std::size_t>());
        query.select = code->select;
        query.queried = code->queried;
    }
}

template void QueueEncoder::write(const SharedList<CommandGroup>&, const SharedList<CommandGroup>&);
template void QueueEncoder::write(const SharedList<std::vector<Event>>&, const SharedList<std::vector<Event>>&);
template void QueueEncoder::write(const SharedList<PersistentState>&, const SharedList<PersistentState>&);
template SharedList<CommandGroup> QueueDecoder::read(const SharedList<CommandGroup>&);
template SharedList<std::vector<Event>> QueueDecoder::read(const SharedList<std::vector<Event>>&);
template SharedList<PersistentState> QueueDecoder::read(const SharedList<PersistentState>&);

std::shared_ptr<const Credits> readCredits(InArchive& in)
{
    auto read = in.read<Credits>();
    requireSound(std::ranges::all_of(read.entries, [&](const Credit& one) { return one.origin < read.origins.size(); }),
                 "credits");
    return std::make_shared<const Credits>(std::move(read));
}

} // namespace orrery::detail
