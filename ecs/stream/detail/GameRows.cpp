#include "ecs/stream/detail/GameRows.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"

namespace orrery::detail {

Entity readId(InArchive& in)
{
    const auto index = in.bytes().fixed<std::uint32_t>();
    if (index > maxEntityIndex)
        throw Error("an id has the slot " + std::to_string(index) + ", but slots end at " +
                    std::to_string(maxEntityIndex));
    return {index, in.bytes().fixed<std::uint32_t>()};
}

const TypeInfo& GameRows::readType(InArchive& in, TypeId& type) const
{
    in(type);
    const TypeInfo& info = m_tables.types->schema[type];
    if (info.role == Role::Event || type == intrinsic::generation)
        throw Error(info.name + " has no rows");
    return info;
}

void GameRows::readRows(InArchive& in)
{
    TypeId type{};
    const TypeInfo& info = readType(in, type);
    for (std::size_t row = 1; !in.atEnd(); ++row) {
        try {
            readRow(in, type);
        } catch (const Error& error) {
            throw Error("row " + std::to_string(row) + " does not fit " + info.name + ", which is " +
                        excerpt(typeText(*info.type)) + ": " + error.what());
        }
    }
}

void GameRows::readRow(InArchive& in, TypeId type)
{
    const TypeInfo& info = m_tables.types->schema[type];
    const Entity entity = readId(in);
    if (info.role == Role::Resource ? !entity.isNull() : entity.index == 0)
        throw Error(info.role == Role::Resource ? "a resource's row has the id 0" : "slots begin at 1");
    if (!entity.isNull() && !isAlive(entity))
        spawn(entity, in.allowance());
    in.allowance().use(128 + info.type->size);
    Box value(info.type);
    in.value(*info.type, value.data());
    set(type, entity.index, std::move(value));
}

void GameRows::readRemovals(InArchive& in)
{
    TypeId type{};
    const TypeInfo& info = readType(in, type);
    while (!in.atEnd()) {
        const Entity entity = readId(in);
        if (type == intrinsic::alive && isAlive(entity))
            destroy(entity.index, in.allowance());
        else if (info.role == Role::Resource || isAlive(entity))
            m_changes[type][entity.index].reset();
    }
}

void GameRows::readDestroyed(InArchive& in)
{
    while (!in.atEnd()) {
        if (const Entity entity = readId(in); isAlive(entity))
            destroy(entity.index, in.allowance());
    }
}

bool GameRows::has(TypeId type, EntityIndex index) const
{
    if (const auto rows = m_changes.find(type); rows != m_changes.end()) {
        if (const auto row = rows->second.find(index); row != rows->second.end())
            return row->second.has_value();
    }
    const FrozenPage* page = m_tables.columns[indexOf(type)]->page(pageOf(index));
    return page && page->mask().test(slotOf(index));
}

std::uint32_t GameRows::generationAt(EntityIndex index) const
{
    const void* value = m_tables.columns[indexOf(intrinsic::generation)]->find(index);
    if (const auto rows = m_changes.find(intrinsic::generation); rows != m_changes.end()) {
        if (const auto row = rows->second.find(index); row != rows->second.end()) {
            const std::optional<Box>& changed = row->second;
            value = changed ? changed->ref().data : nullptr;
        }
    }
    return value ? *static_cast<const std::uint32_t*>(value) : 0;
}

bool GameRows::isAlive(Entity entity) const
{
    return has(intrinsic::alive, entity.index) && generationAt(entity.index) == entity.generation;
}

void GameRows::set(TypeId type, EntityIndex index, Box value)
{
    m_changes[type][index].emplace(std::move(value));
}

void GameRows::setGeneration(EntityIndex index, std::uint32_t generation)
{
    if (generation == 0)
        m_changes[intrinsic::generation][index].reset();
    else
        set(intrinsic::generation, index, Box::copyOf(primitiveType(Kind::U32), &generation));
}

void GameRows::spawn(Entity entity, Allowance& allowance)
{
    if (has(intrinsic::alive, entity.index))
        destroy(entity.index, allowance);
    if (generationAt(entity.index) != entity.generation)
        setGeneration(entity.index, entity.generation);
    set(intrinsic::alive, entity.index, Box(m_tables.types->schema[intrinsic::alive].type));
}

void GameRows::destroy(EntityIndex index, Allowance& allowance)
{
    allowance.use(m_tables.columns.size() * 16);
    for (std::size_t i = 0; i < m_tables.columns.size(); ++i) {
        if (const auto type = static_cast<TypeId>(i); type != intrinsic::generation && has(type, index))
            m_changes[type][index].reset();
    }
    // A world that runs on from here must not give the same id out again.
    setGeneration(index, generationAt(index) + 1);
}

void GameRows::apply(Allowance& allowance)
{
    for (const auto& [type, rows] : std::exchange(m_changes, {})) {
        std::vector<EntityIndex> removed;
        std::vector<EntityIndex> written;
        for (const auto& [index, value] : rows)
            (value ? written : removed).push_back(index);
        const TypePtr& layout = m_tables.types->schema[type].type;
        ColumnPtr& column = m_tables.columns[indexOf(type)];
        const ColumnEdit edit(layout, *column, RowSet::of(std::move(removed)), RowSet::of(std::move(written)),
                              allowance);
        auto target = edit.rows.begin();
        for (const auto& [index, value] : rows) {
            if (value && layout->size != 0)
                assignValues(*layout, *target++, value->ref().data, 1);
        }
        column = edit.column;
    }
}

} // namespace orrery::detail
