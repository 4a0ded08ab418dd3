#pragma once

#include "ecs/reflect/Box.h"
#include "ecs/stream/detail/ColumnEdit.h"
#include "ecs/world/detail/FrozenTables.h"

#include <deque>

namespace orrery::detail {

/// Reads the 64 bits of an id. Throws for a slot that no entity can have.
Entity readId(InArchive& in);

/// Gathers the Rows, Columns, Remove and Destroy messages of one moment, so that each page is copied once.
class GameRows {
public:
    explicit GameRows(FrozenTables& tables) : m_tables(tables) {}

    void readRows(InArchive& in);
    void readColumns(InArchive& in);
    void readRemovals(InArchive& in);
    void readDestroyed(InArchive& in);

    [[nodiscard]] bool isEmpty() const { return m_touched.empty(); }
    /// False if the rows said only what was known.
    bool apply(Allowance& allowance);
    void discard();

private:
    struct Page {
        PageMask written;
        PageMask removed;
        std::array<std::uint32_t, pageSize> positions; ///< Of the values of the slots that are written.
    };

    struct Changes {
        std::vector<Page*> pages;
        std::vector<PageIndex> touched;
        std::vector<char> bytes; ///< The values, if their type is copied as bytes.
        std::vector<Box> boxes;

        [[nodiscard]] const Page* find(EntityIndex index) const
        {
            return pageOf(index) < pages.size() ? pages[pageOf(index)] : nullptr;
        }
        [[nodiscard]] const void* valueAt(const Type& type, std::uint32_t position) const
        {
            return type.trivial ? &bytes[position * type.size] : boxes[position].ref().data;
        }
    };

    [[nodiscard]] const TypeInfo& readType(InArchive& in, TypeId& type) const;
    void readRow(InArchive& in, Entity entity, TypeId type, const TypeInfo& info, bool isFlat);
    [[nodiscard]] const Page* changedPage(TypeId type, EntityIndex index) const;
    Page& pageFor(TypeId type, EntityIndex index, Allowance& allowance);
    bool applyTo(TypeId type, Allowance& allowance);
    [[nodiscard]] bool has(TypeId type, EntityIndex index) const;
    [[nodiscard]] std::uint32_t generationAt(EntityIndex index) const;
    [[nodiscard]] bool isAlive(Entity entity) const;
    void set(TypeId type, EntityIndex index, std::string_view bytes, Allowance& allowance);
    void set(TypeId type, EntityIndex index, Box value, Allowance& allowance);
    void mark(TypeId type, EntityIndex index, std::optional<std::size_t> position, Allowance& allowance);
    void setGeneration(EntityIndex index, std::uint32_t generation, Allowance& allowance);
    void spawn(Entity entity, Allowance& allowance);
    void destroy(EntityIndex index, Allowance& allowance);

    FrozenTables& m_tables;
    std::vector<Changes> m_changes; // By type.
    std::vector<TypeId> m_touched;
    std::deque<Page> m_pages; // They serve moment after moment.
    std::size_t m_pagesInUse = 0;
};

} // namespace orrery::detail
