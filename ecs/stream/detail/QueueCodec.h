#pragma once

#include "ecs/stream/detail/Kept.h"
#include "ecs/world/detail/StoredState.h"

/// Queued commands, events and persistent queries. Each list names the entries that it shares with the list before it.
namespace orrery::detail {

template <class Entry>
using SharedList = std::vector<std::shared_ptr<const Entry>>;

struct QueueEncoder {
    OutArchive& out;
    const Schema& schema;
    Kept* kept = nullptr;

    template <class Entry>
    void write(const SharedList<Entry>& list, const SharedList<Entry>& old);

private:
    void box(TypeId type, const Box* value);
    void entry(const CommandGroup& group);
    void entry(const std::vector<Event>& log);
    void entry(const PersistentState& query);
};

struct QueueDecoder {
    InArchive& in;
    const Schema& schema;
    // The two versions differ in these.
    void (*readValue)(InArchive&, const Type&, void*) = nullptr;
    RowSet (*readRows)(InArchive&) = nullptr;
    const Kept* kept = nullptr;

    template <class Entry>
    SharedList<Entry> read(const SharedList<Entry>& old);

private:
    std::shared_ptr<Box> box(TypeId type);
    void entry(CommandGroup& group);
    void entry(std::vector<Event>& log);
    void entry(PersistentState& query);
};

std::shared_ptr<const Credits> readCredits(InArchive& in);

} // namespace orrery::detail
