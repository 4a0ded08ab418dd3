#include "ecs/stream/detail/GameRows.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"

namespace orrery::detail {

namespace {

EntityIndex checkedSlot(std::uint64_t slot)
{
    if (slot > maxEntityIndex)
        throw Error("an id has the slot " + std::to_string(slot) + ", but slots end at " +
                    std::to_string(maxEntityIndex));
    return static_cast<EntityIndex>(slot);
}

} // namespace

Entity readId(InArchive& in)
{
    return {checkedSlot(in.bytes().fixed<std::uint32_t>()), in.bytes().fixed<std::uint32_t>()};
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
    in.allowance().use(info.type->size);
    const bool isFlat = liesFlat(*info.type);
    for (std::size_t row = 1; !in.atEnd(); ++row) {
        try {
            readRow(in, readId(in), type, info, isFlat);
        } catch (const Error& error) {
            throw Error("row " + std::to_string(row) + " does not fit " + info.name + ", which is " +
                        excerpt(typeText(*info.type)) + ": " + error.what());
        }
    }
}

void GameRows::readColumns(InArchive& in)
{
    TypeId type{};
    const TypeInfo& info = readType(in, type);
    const std::uint64_t idSize = in.below(9, "size");
    const std::uint64_t indexBits = in.below(33, "count of bits");
    const std::uint64_t indexMask = (std::uint64_t{1} << indexBits) - 1;
    const std::uint64_t versionMask = (std::uint64_t{1} << in.below(33, "count of bits")) - 1;
    const std::uint64_t flags = in.below(4, "set of flags");
    const bool countsFromZero = (flags & 1U) != 0;
    const bool isConsecutive = (flags & 2U) != 0;
    const std::size_t count = in.length(0);
    const std::string_view ids = in.bytes().take((isConsecutive ? 1 : count) * idSize);
    in.allowance().use(info.type->size);
    const bool isFlat = liesFlat(*info.type);
    for (std::size_t row = 0; row < count; ++row) {
        std::uint64_t id = 0;
        ids.copy(reinterpret_cast<char*>(&id), idSize, isConsecutive ? 0 : row * idSize);
        id += isConsecutive ? row : 0;
        const std::uint64_t slot = (id & indexMask) + (countsFromZero ? 1 : 0);
        if ((id & indexMask) == (countsFromZero ? indexMask : 0)) {
            in.allowance().use(128 + info.type->size);
            in.value(*info.type, Box(info.type).data());
        } else {
            readRow(in, {checkedSlot(slot), static_cast<std::uint32_t>((id >> indexBits) & versionMask)}, type, info,
                    isFlat);
        }
    }
}

void GameRows::readRow(InArchive& in, Entity entity, TypeId type, const TypeInfo& info, bool isFlat)
{
    if (info.role == Role::Resource ? !entity.isNull() : entity.index == 0)
        throw Error(info.role == Role::Resource ? "a resource's row has the id 0" : "slots begin at 1");
    if (!entity.isNull() && !isAlive(entity))
        spawn(entity, in.allowance());
    in.allowance().use(128 + info.type->size);
    if (isFlat) {
        set(type, entity.index, in.bytes().take(info.type->size), in.allowance());
        return;
    }
    Box value(info.type);
    in.value(*info.type, value.data());
    set(type, entity.index, std::move(value), in.allowance());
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
            mark(type, entity.index, std::nullopt, in.allowance());
    }
}

void GameRows::readDestroyed(InArchive& in)
{
    while (!in.atEnd()) {
        if (const Entity entity = readId(in); isAlive(entity))
            destroy(entity.index, in.allowance());
    }
}

const GameRows::Page* GameRows::changedPage(TypeId type, EntityIndex index) const
{
    const Page* page = indexOf(type) < m_changes.size() ? m_changes[indexOf(type)].find(index) : nullptr;
    return page && (page->written.test(slotOf(index)) || page->removed.test(slotOf(index))) ? page : nullptr;
}

bool GameRows::has(TypeId type, EntityIndex index) const
{
    if (const Page* changed = changedPage(type, index))
        return changed->written.test(slotOf(index));
    const FrozenPage* page = m_tables.columns[indexOf(type)]->page(pageOf(index));
    return page && page->mask().test(slotOf(index));
}

std::uint32_t GameRows::generationAt(EntityIndex index) const
{
    std::uint32_t generation = 0;
    const Page* changed = changedPage(intrinsic::generation, index);
    const void* value = changed ? nullptr : m_tables.columns[indexOf(intrinsic::generation)]->find(index);
    if (changed && changed->written.test(slotOf(index)))
        value = &m_changes[indexOf(intrinsic::generation)].bytes[changed->positions[slotOf(index)] * sizeof generation];
    if (value)
        std::memcpy(&generation, value, sizeof generation);
    return generation;
}

bool GameRows::isAlive(Entity entity) const
{
    return has(intrinsic::alive, entity.index) && generationAt(entity.index) == entity.generation;
}

GameRows::Page& GameRows::pageFor(TypeId type, EntityIndex index, Allowance& allowance)
{
    Changes& changes = m_changes[indexOf(type)];
    if (pageOf(index) >= changes.pages.size()) {
        allowance.spend((pageOf(index) + 1 - changes.pages.size()) * sizeof(void*));
        changes.pages.resize(pageOf(index) + 1);
    }
    Page*& page = changes.pages[pageOf(index)];
    if (page)
        return *page;
    if (m_pagesInUse == m_pages.size()) {
        allowance.spend(sizeof(Page));
        m_pages.emplace_back();
    }
    page = &m_pages[m_pagesInUse++];
    page->written = page->removed = {};
    if (changes.touched.empty())
        m_touched.push_back(type);
    changes.touched.push_back(pageOf(index));
    return *page;
}

void GameRows::mark(TypeId type, EntityIndex index, std::optional<std::size_t> position, Allowance& allowance)
{
    m_changes.resize(std::max(m_changes.size(), indexOf(type) + 1));
    Page& page = pageFor(type, index, allowance);
    (position ? page.written : page.removed).set(slotOf(index));
    (position ? page.removed : page.written).reset(slotOf(index));
    page.positions[slotOf(index)] = static_cast<std::uint32_t>(position.value_or(0));
}

void GameRows::set(TypeId type, EntityIndex index, std::string_view bytes, Allowance& allowance)
{
    const bool isFirst = indexOf(type) >= m_changes.size() || bytes.empty();
    mark(type, index, isFirst ? 0 : m_changes[indexOf(type)].bytes.size() / bytes.size(), allowance);
    std::vector<char>& all = m_changes[indexOf(type)].bytes;
    all.insert(all.end(), bytes.begin(), bytes.end());
}

void GameRows::set(TypeId type, EntityIndex index, Box value, Allowance& allowance)
{
    if (value.type()->trivial) {
        set(type, index, {static_cast<const char*>(value.data()), value.type()->size}, allowance);
        return;
    }
    mark(type, index, indexOf(type) < m_changes.size() ? m_changes[indexOf(type)].boxes.size() : 0, allowance);
    m_changes[indexOf(type)].boxes.push_back(std::move(value));
}

void GameRows::setGeneration(EntityIndex index, std::uint32_t generation, Allowance& allowance)
{
    const auto bytes = std::bit_cast<std::array<char, sizeof generation>>(generation);
    if (generation == 0)
        mark(intrinsic::generation, index, std::nullopt, allowance);
    else
        set(intrinsic::generation, index, {bytes.data(), bytes.size()}, allowance);
}

void GameRows::spawn(Entity entity, Allowance& allowance)
{
    if (has(intrinsic::alive, entity.index))
        destroy(entity.index, allowance);
    if (generationAt(entity.index) != entity.generation)
        setGeneration(entity.index, entity.generation, allowance);
    mark(intrinsic::alive, entity.index, 0, allowance);
}

void GameRows::destroy(EntityIndex index, Allowance& allowance)
{
    allowance.use(m_tables.columns.size() * 16);
    for (std::size_t i = 0; i < m_tables.columns.size(); ++i) {
        if (const auto type = static_cast<TypeId>(i); type != intrinsic::generation && has(type, index))
            mark(type, index, std::nullopt, allowance);
    }
    // A world that runs on from here must not give the same id out again.
    setGeneration(index, generationAt(index) + 1, allowance);
}

bool GameRows::applyTo(TypeId type, Allowance& allowance)
{
    Changes& changes = m_changes[indexOf(type)];
    const TypePtr& layout = m_tables.types->schema[type].type;
    ColumnPtr& column = m_tables.columns[indexOf(type)];
    RowSet removed;
    RowSet written;
    std::vector<const void*> values;
    std::ranges::sort(changes.touched);
    for (const PageIndex index : changes.touched) {
        Page& page = *changes.pages[index];
        const FrozenPage* old = column->page(index);
        PageMask differing;
        page.written.forEachSlot([&](std::uint32_t slot) {
            const void* value = layout->size == 0 ? nullptr : changes.valueAt(*layout, page.positions[slot]);
            if (old && old->mask().test(slot) && (!value || identicalValues(*layout, old->find(slot), value)))
                return;
            differing.set(slot);
            values.push_back(value);
        });
        page.removed.intersect(old ? old->mask() : PageMask());
        removed.append(index, page.removed);
        written.append(index, differing);
    }
    if (removed.count() + written.count() == 0)
        return false;
    const ColumnEdit edit(layout, *column, removed, written, allowance);
    for (std::size_t i = 0; i < edit.rows.size(); ++i) {
        if (layout->trivial)
            std::memcpy(edit.rows[i], values[i], layout->size);
        else
            assignValues(*layout, edit.rows[i], values[i], 1);
    }
    column = edit.column;
    return true;
}

bool GameRows::apply(Allowance& allowance)
{
    bool hasChanged = false;
    for (const TypeId type : m_touched)
        hasChanged = applyTo(type, allowance) || hasChanged;
    discard();
    return hasChanged;
}

void GameRows::discard()
{
    for (const TypeId type : std::exchange(m_touched, {})) {
        Changes& changes = m_changes[indexOf(type)];
        for (const PageIndex page : changes.touched)
            changes.pages[page] = nullptr;
        changes.touched.clear();
        changes.bytes.clear();
        changes.boxes.clear();
    }
    m_pagesInUse = 0;
}

} // namespace orrery::detail
