#pragma once

#include "ecs/WorldView.h"
#include "ecs/query/PersistentState.h"
#include "ecs/schedule/Queues.h"
#include "ecs/schedule/SystemInfo.h"
#include "ecs/storage/Tables.h"

namespace orrery {
namespace detail {

struct FrozenWorld {
    FrozenTables tables;
    std::shared_ptr<const WorldInfo> info;
    ScheduleState schedule;
    Queues queues;
    std::vector<std::shared_ptr<const PersistentState>> persistent;
};

} // namespace detail

/// A whole world at one moment. It never changes, so any thread may read it, and it outlives its registry.
class Snapshot final : public WorldView {
public:
    explicit Snapshot(detail::FrozenWorld world) : m_world(std::move(world)) {}

    [[nodiscard]] const ScheduleState& schedule() const { return m_world.schedule; }
    [[nodiscard]] const std::vector<CommandGroup>& queuedCommands() const { return m_world.queues.commands; }

    /// Of every type, in the order they were raised.
    [[nodiscard]] std::vector<Event> events() const { return m_world.queues.eventsOf(schema().withRole(Role::Event)); }

    [[nodiscard]] std::span<const std::shared_ptr<const PersistentState>> persistentQueries() const
    {
        return m_world.persistent;
    }

    /// Queued commands, and entities that wait for the destroy flush.
    [[nodiscard]] std::size_t queuedChangeCount() const;

    /// True when both snapshots share the type's values, which proves that they are the same.
    [[nodiscard]] bool sharesColumn(const Snapshot& other, TypeId type) const;

    /// True when nothing at all was changed between the two captures.
    [[nodiscard]] bool sharesEverything(const Snapshot& other) const;

    [[nodiscard]] const Schema& schema() const override { return m_world.tables.types->schema; }
    [[nodiscard]] const WorldInfo& info() const override { return *m_world.info; }
    [[nodiscard]] PageIndex pageCount() const override;
    [[nodiscard]] const PageMask* presence(TypeId type, PageIndex page) const override;
    [[nodiscard]] const void* valueAt(TypeId type, EntityIndex index) const override;
    [[nodiscard]] std::size_t count(TypeId type) const override;

private:
    friend class Registry;

    [[nodiscard]] const detail::FrozenColumn& column(TypeId type) const;

    detail::FrozenWorld m_world;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace orrery
