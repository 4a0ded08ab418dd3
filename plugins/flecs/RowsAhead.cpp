#include "plugins/flecs/RowsAhead.h"

#include "ecs/reflect/Convert.h"
#include "plugins/flecs/QuickJson.h"

namespace flecs {

using namespace orrery;

RowsAhead::RowsAhead(std::string_view text, std::span<const TextSpan> rows) : m_text(text), m_unprepared(rows)
{
    for (Batch& batch : m_batches)
        batch.parse = makeQuickParser();
    prepare(m_batches.front(), std::launch::deferred);
}

const Node* RowsAhead::next()
{
    if (m_left == 0) {
        m_coming.get();
        prepare(m_batches[std::exchange(m_current, 1 - m_current)], std::launch::async);
        const Batch& ready = m_batches[m_current];
        m_left = ready.count;
        m_row = ready.isParsed ? ready.tree.root().begin() : Node::Iterator(nullptr);
    }
    --m_left;
    if (!m_batches[m_current].isParsed)
        return nullptr;
    const Node* row = &*m_row;
    ++m_row;
    return row;
}

void RowsAhead::prepare(Batch& batch, std::launch where)
{
    constexpr std::size_t batchBytes = std::size_t{256} * 1024;
    std::size_t bytes = 0;
    for (batch.count = 0; batch.count < m_unprepared.size() && bytes < batchBytes; ++batch.count)
        bytes += m_unprepared[batch.count].size + 1;
    const std::span<const TextSpan> rows = m_unprepared.first(batch.count);
    m_unprepared = m_unprepared.subspan(batch.count);
    batch.isParsed = false;
    const bool isWorthIt = !rows.empty() && bytes <= 2 * batchBytes;
    m_coming = std::async(isWorthIt ? where : std::launch::deferred, [text = m_text, &batch, rows, bytes, isWorthIt] {
        if (!isWorthIt)
            return;
        std::string list;
        list.reserve(bytes + 1);
        for (const TextSpan row : rows)
            list.append(1, list.empty() ? '[' : ',').append(text.substr(row.offset, row.size));
        batch.tree.clear();
        try {
            batch.isParsed = batch.parse(list += ']', batch.tree) && batch.tree.root().count == rows.size();
        } catch (const PathError&) {
            return; // Reading the rows one by one will say which is too deep.
        }
    });
}

} // namespace flecs
