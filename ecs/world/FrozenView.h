#pragma once

#include "ecs/world/WorldView.h"
#include "ecs/world/detail/FrozenTables.h"

namespace orrery {

/// A world's types and values at one moment. It never changes, so any thread may read it, and it outlives its registry.
class FrozenView : public WorldView {
public:
    FrozenView(std::shared_ptr<const detail::FrozenTables> tables, std::shared_ptr<const WorldInfo> info)
        : m_tables(std::move(tables)), m_info(std::move(info))
    {
    }

    /// False for a type that was registered only later.
    [[nodiscard]] bool knows(TypeId type) const { return indexOf(type) < schema().size(); }

    /// True when both share the type's values, which proves that they are the same.
    [[nodiscard]] bool sharesColumn(const FrozenView& other, TypeId type) const;
    /// Without the values that cannot be copied, so that another registry can be given it.
    [[nodiscard]] FrozenView copyablePart() const;
    /// With those of a world that has the same ids.
    [[nodiscard]] FrozenView withUncopyableOf(const FrozenView& other) const;

    [[nodiscard]] const Schema& schema() const final { return m_tables->types->schema; }
    [[nodiscard]] const WorldInfo& info() const final { return *m_info; }
    [[nodiscard]] PageIndex pageCount() const final;
    [[nodiscard]] const PageMask* presence(TypeId type, PageIndex page) const final;
    [[nodiscard]] const void* valueAt(TypeId type, EntityIndex index) const final;
    [[nodiscard]] PageValues valuesOn(TypeId type, PageIndex page) const final;
    [[nodiscard]] std::size_t count(TypeId type) const final;

    // For the library's own use.

    [[nodiscard]] const detail::FrozenColumn& column(TypeId type) const { return *m_tables->columns.at(indexOf(type)); }
    [[nodiscard]] const std::shared_ptr<const detail::FrozenTables>& sharedTables() const { return m_tables; }
    [[nodiscard]] const std::shared_ptr<const WorldInfo>& sharedInfo() const { return m_info; }

private:
    std::shared_ptr<const detail::FrozenTables> m_tables;
    std::shared_ptr<const WorldInfo> m_info;
};

} // namespace orrery
