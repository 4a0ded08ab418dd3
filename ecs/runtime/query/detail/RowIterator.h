#pragma once

#include "ecs/runtime/query/detail/RowCursor.h"
#include "ecs/runtime/query/detail/RowFetcher.h"

namespace orrery::detail {

/// The loop under range-for and `visit`.
template <class... Terms>
class RowIterator {
public:
    explicit RowIterator(const QueryCore& query)
        : m_cursor(std::make_unique<RowCursor>(query)), m_version(&m_cursor->structureVersion()), m_terms(query)
    {
        ++*this;
    }

    auto operator*() const
    {
        return m_inArrays ? m_terms.template row<true>(base(), slot()) : m_terms.template row<false>(base(), slot());
    }

    /// What one term yields, which must be something.
    template <std::size_t Position>
    [[nodiscard]] decltype(auto) get() const
    {
        auto yielded = m_inArrays ? m_terms.template yield<Position, true>(base(), slot())
                                  : m_terms.template yield<Position, false>(base(), slot());
        return static_cast<std::tuple_element_t<0, decltype(yielded)>>(std::get<0>(std::move(yielded)));
    }

    [[gnu::always_inline]] RowIterator& operator++()
    {
        for (step(); m_place.index != 0 && !m_terms.accepts(m_place.index); step())
            m_cursor->reject(m_place.index);
        return *this;
    }

    bool operator==(std::default_sentinel_t /*end*/) const { return m_place.index == 0; }

private:
    [[nodiscard]] std::size_t slot() const { return slotOf(m_place.index); }
    [[nodiscard]] EntityIndex base() const { return pageOf(m_place.index) * pageSize; }

    [[gnu::always_inline]] void step()
    {
        if (m_place.later != 0 && *m_version == m_place.trusted) [[likely]] {
            m_place.index =
                (m_place.index / wordBits * wordBits) + static_cast<EntityIndex>(std::countr_zero(m_place.later));
            m_place.later &= m_place.later - 1;
            return;
        }
        m_place = m_cursor->advance(m_place.index, m_place.later);
        const RowCursor::Stale stale = m_place.stale;
        if (stale == RowCursor::Stale::Nothing)
            return;
        if (stale == RowCursor::Stale::Types)
            m_terms = RowFetcher<Terms...>(m_cursor->query());
        m_inArrays = m_terms.enter(pageOf(m_place.index));
    }

    std::unique_ptr<RowCursor> m_cursor;
    const std::uint64_t* m_version;
    RowCursor::Place m_place;
    RowFetcher<Terms...> m_terms;
    bool m_inArrays = false;
};

} // namespace orrery::detail
