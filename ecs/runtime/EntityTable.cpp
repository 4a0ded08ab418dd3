#include "ecs/runtime/EntityTable.h"

#include "ecs/base/Error.h"
#include "ecs/reflect/detail/Numbers.h"

#include <algorithm>

namespace orrery {
namespace {

[[noreturn]] void throwFull()
{
    throw Error("Cannot create an entity: a world holds at most " + std::to_string(maxEntityIndex) + '.');
}

} // namespace

Entity EntityTable::findFree()
{
    const PageIndex first = pageOf(m_firstMaybeFree);
    for (PageIndex word = first / wordBits; word < m_fullPages.size(); ++word) {
        const std::uint64_t passed = word == first / wordBits ? PageMask::bit(first) - 1 : 0;
        for (std::uint64_t open = ~(m_fullPages[word] | passed); open != 0; open &= open - 1) {
            const PageIndex page = (word * wordBits) + static_cast<PageIndex>(std::countr_zero(open));
            if (const std::optional<Entity> entity = findFreeOn(page))
                return *entity;
            m_fullPages[word] |= PageMask::bit(page);
        }
    }
    throwFull();
}

std::optional<Entity> EntityTable::findFreeOn(PageIndex page) const
{
    const PageMask* mask = m_alive.presence(page);
    for (EntityIndex index = std::max(m_firstMaybeFree, page * pageSize); pageOf(index) == page;) {
        const int taken = mask ? std::countr_one(mask->words[slotOf(index) / wordBits] >> (index % wordBits)) : 0;
        if (taken == 0 && at(index).generation != lastGeneration)
            return at(index);
        index += static_cast<EntityIndex>(std::max(taken, 1));
    }
    return std::nullopt;
}

void EntityTable::createMany(std::span<Entity> entities)
{
    if (entities.size() > maxEntityIndex - count())
        throwFull();
    while (!entities.empty()) {
        const Entity first = findFree();
        const EntityIndex base = first.index - (first.index % wordBits);
        const std::uint32_t word = slotOf(base) / wordBits;
        detail::Column::Page& page = m_alive.ensurePage(pageOf(base));
        const PageMask* used = m_generations.presence(pageOf(base));
        const bool isFresh = !used || used->words[word] == 0;
        std::uint64_t taken = 0;
        std::size_t made = 0;
        std::uint64_t free = ~page.mask.words[word] & ~(PageMask::bit(first.index) - 1);
        for (; free != 0 && made < entities.size(); free &= free - 1) {
            const EntityIndex index = base + static_cast<EntityIndex>(std::countr_zero(free));
            if (const Entity entity = isFresh ? Entity{index} : at(index); entity.generation != lastGeneration) {
                entities[made++] = entity;
                taken |= free & ~(free - 1);
            }
        }
        m_alive.markInserted(page, word, taken);
        m_firstMaybeFree = entities[made - 1].index + 1;
        entities = entities.subspan(made);
    }
}

detail::Neighbours EntityTable::neighboursAt(std::span<const Entity> entities) const
{
    const EntityIndex first = entities.front().index;
    std::uint64_t bits = 0;
    std::uint32_t anyGeneration = 0;
    std::size_t count = 0;
    for (; count < entities.size() && (entities[count].index ^ first) < wordBits; ++count) {
        bits |= PageMask::bit(entities[count].index);
        anyGeneration |= entities[count].generation;
    }
    detail::Neighbours found{entities.first(count), pageOf(first), slotOf(first) / wordBits, bits};
    const PageMask* alive = m_alive.presence(found.page);
    if (!alive || (bits & ~alive->words[found.word]) != 0)
        return found;
    const PageMask* used = m_generations.presence(found.page);
    if (!used || (used->words[found.word] & bits) == 0)
        found.areAlive = anyGeneration == 0;
    else
        found.areAlive =
            std::ranges::all_of(found.entities, [this](Entity entity) { return at(entity.index) == entity; });
    return found;
}

void EntityTable::release(const detail::Neighbours& entities)
{
    m_alive.erasePlain(*m_alive.pageAt(entities.page), entities.word, entities.bits);
    detail::Column::Page& generations = m_generations.ensurePage(entities.page);
    std::byte* const array = generations.array;
    for (const Entity entity : entities.entities)
        detail::storeNumber(array + (slotOf(entity.index) * sizeof entity.generation), entity.generation + 1);
    m_generations.markInserted(generations, entities.word, entities.bits);
    const EntityIndex base = (entities.page * pageSize) + (entities.word * wordBits);
    noteFree(base + static_cast<EntityIndex>(std::countr_zero(entities.bits)));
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
