#pragma once

#include "ecs/world/detail/StoredState.h"

#include <unordered_map>

namespace orrery::detail {

/// Notes who is behind each change while queues are applied.
class CreditLog {
public:
    void credit(const std::string& origin, Entity entity, TypeId type);

    /// Credits every difference.
    void creditAll(const std::string& origin, const FrozenView& before, const FrozenView& after);

    /// Credits the entity and its descendants to whoever queued its destruction.
    void creditDestroy(const Registry& registry, Entity entity);

    /// Null when nothing was credited. The ledger is then empty.
    std::shared_ptr<const Credits> take();

private:
    std::uint32_t numberOf(const std::string& origin);

    Credits m_credits;
    std::unordered_map<EntityIndex, std::string> m_doomedBy;
};

} // namespace orrery::detail
