#pragma once

#include "ecs/reflect/Box.h"
#include "ecs/stream/detail/ColumnEdit.h"
#include "ecs/world/detail/FrozenTables.h"

namespace orrery::detail {

/// Reads the 64 bits of an id. Throws for a slot that no entity can have.
Entity readId(InArchive& in);

/// Gathers the Rows, Remove and Destroy messages of one moment, so that each page is copied once.
class GameRows {
public:
    explicit GameRows(FrozenTables& tables) : m_tables(tables) {}

    void readRows(InArchive& in);
    void readRemovals(InArchive& in);
    void readDestroyed(InArchive& in);

    [[nodiscard]] bool isEmpty() const { return m_changes.empty(); }
    void apply(Allowance& allowance);

private:
    [[nodiscard]] const TypeInfo& readType(InArchive& in, TypeId& type) const;
    void readRow(InArchive& in, TypeId type);
    [[nodiscard]] bool has(TypeId type, EntityIndex index) const;
    [[nodiscard]] std::uint32_t generationAt(EntityIndex index) const;
    [[nodiscard]] bool isAlive(Entity entity) const;
    void set(TypeId type, EntityIndex index, Box value);
    void setGeneration(EntityIndex index, std::uint32_t generation);
    void spawn(Entity entity, Allowance& allowance);
    void destroy(EntityIndex index, Allowance& allowance);

    FrozenTables& m_tables;
    std::map<TypeId, std::map<EntityIndex, std::optional<Box>>> m_changes; // Without a value it is removed.
};

} // namespace orrery::detail
