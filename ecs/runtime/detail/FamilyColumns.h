#pragma once

#include "ecs/world/detail/Tables.h"

#include <algorithm>

namespace orrery::detail {

/// The columns that answer when C++ code asks for one type: its own, then its subtypes'.
/// Valid until the world's types change.
class FamilyColumns {
public:
    /// For a type that the world does not have.
    FamilyColumns() = default;

    FamilyColumns(const Tables& tables, TypeId type) : m_own(&tables[type])
    {
        if (!tables.subtypesOf(type).empty())
            m_subtypes = tables.nativeSubtypesOf(type);
    }

    [[nodiscard]] bool has(EntityIndex index) const
    {
        const auto holds = [index](const Subtype& subtype) { return subtype.column->has(index); };
        return m_own && (m_own->has(index) || std::ranges::any_of(m_subtypes, holds));
    }

    /// The exact type's value, or else the earliest-registered subtype's. Null when absent.
    [[nodiscard]] void* find(EntityIndex index, Use use) const
    {
        void* value = m_own ? reach(*m_own, 0, index, use) : nullptr;
        for (auto subtype = m_subtypes.begin(); !value && subtype != m_subtypes.end(); ++subtype)
            value = reach(*subtype->column, subtype->offset.value_or(0), index, use);
        return value;
    }

    template <class T>
    [[nodiscard]] std::vector<T*> findAll(EntityIndex index, Use use) const
    {
        std::vector<T*> values{static_cast<T*>(m_own ? reach(*m_own, 0, index, use) : nullptr)};
        for (const Subtype& subtype : m_subtypes)
            values.push_back(static_cast<T*>(reach(*subtype.column, subtype.offset.value_or(0), index, use)));
        std::erase(values, nullptr);
        return values;
    }

    /// The page's values as one array, or null when they lie otherwise or a subtype has some.
    [[nodiscard]] void* pageArray(PageIndex page, Use use) const
    {
        const auto isOnPage = [page](const Subtype& subtype) {
            const PageMask* holders = subtype.column->presence(page);
            return holders && !holders->empty();
        };
        if (!m_own || std::ranges::any_of(m_subtypes, isOnPage))
            return nullptr;
        if (use == Use::Write)
            m_own->mark(page, Column::DirtyAndLent);
        return m_own->pageArray(page);
    }

private:
    static void* reach(Column& column, std::size_t offset, EntityIndex index, Use use)
    {
        void* value = use == Use::Write ? column.modify(index) : column.find(index);
        return value ? offsetBy(value, offset) : nullptr;
    }

    Column* m_own = nullptr;
    std::span<const Subtype> m_subtypes;
};

} // namespace orrery::detail
