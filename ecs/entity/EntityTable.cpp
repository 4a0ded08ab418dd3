#include "ecs/entity/EntityTable.h"

#include "ecs/Error.h"

#include <algorithm>

namespace orrery {

Entity EntityTable::findFree() const
{
    EntityIndex index = m_firstMaybeFree;

    while (m_alive.has(index) || at(index).generation == lastGeneration) {
        const PageMask* mask = m_alive.presence(pageOf(index));
        const int taken = mask ? std::countr_one(mask->words[slotOf(index) / wordBits] >> (index % wordBits)) : 0;
        index += static_cast<EntityIndex>(std::max(taken, 1));
    }
    if (index > maxEntityIndex)
        throw Error("Cannot create an entity: a world holds at most " + std::to_string(maxEntityIndex) + '.');

    return at(index);
}

void EntityTable::createAt(Entity entity)
{
    if (entity.index == 0 || entity.index > maxEntityIndex || entity.generation == lastGeneration)
        throw Error("Cannot create entity " + toText(entity) + ": that is not a valid id.");
    if (m_alive.has(entity.index))
        throw Error("Cannot create entity " + toText(entity) + ": entity " + toText(at(entity.index)) +
                    " has its index.");
    if (entity.generation < at(entity.index).generation)
        throw Error("Cannot create entity " + toText(entity) + ": it was destroyed, and ids are never reused.");
    setGeneration(entity.index, entity.generation);
    m_alive.insertTag(entity.index);
}

void EntityTable::retire(Entity entity)
{
    if (!m_alive.has(entity.index) && at(entity.index).generation <= entity.generation)
        setGeneration(entity.index, std::min(entity.generation, lastGeneration - 1) + 1);
}

} // namespace orrery
