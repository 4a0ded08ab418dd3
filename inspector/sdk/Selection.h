#pragma once

#include "ecs/base/Entity.h"

#include <memory>
#include <set>
#include <vector>

namespace orrery {

/// Selected entities, in order and quick to look up. It never changes, so any thread may read it.
class Selection {
public:
    /// Of an entity that is given twice, the later place counts.
    explicit Selection(std::vector<Entity> entities = {});

    [[nodiscard]] const std::vector<Entity>& entities() const { return m_entities; }
    [[nodiscard]] bool contains(Entity entity) const;

    /// Too many to be shown one by one.
    [[nodiscard]] bool isLarge() const { return m_entities.size() > mostShownSingly; }

private:
    static constexpr std::size_t mostShownSingly = 1000;

    bool insert(Entity entity);

    std::vector<Entity> m_entities;
    std::vector<std::uint32_t> m_generationsPlusOne; // By index; only of a large selection.
    std::set<Entity> m_others;
};

using SelectionPtr = std::shared_ptr<const Selection>;

} // namespace orrery
