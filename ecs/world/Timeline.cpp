#include "ecs/world/Timeline.h"

#include "ecs/base/Error.h"

#include <algorithm>
#include <ranges>

namespace orrery {

Timeline::Timeline(std::vector<Chunk> chunks, std::vector<Mark> bookmarks, std::vector<Mark> edits, std::uint64_t start)
{
    if (chunks.empty() || std::ranges::any_of(chunks, [](const Chunk& chunk) { return !chunk || chunk->empty(); }))
        throw Error("A timeline needs at least one moment, and no empty chunk.");
    std::vector<std::size_t> ends;
    ends.reserve(chunks.size());
    for (const Chunk& chunk : chunks)
        ends.push_back((ends.empty() ? 0 : ends.back()) + chunk->size());
    m_data = std::make_shared<const Data>(
        Data{std::move(chunks), std::move(ends), std::move(bookmarks), std::move(edits), start});
}

const MomentPtr& Timeline::operator[](std::size_t index) const
{
    const auto end = std::ranges::upper_bound(m_data->ends, index);
    const std::vector<MomentPtr>& chunk = *m_data->chunks.at(static_cast<std::size_t>(end - m_data->ends.begin()));
    return chunk[chunk.size() - (*end - index)];
}

std::size_t Timeline::indexAt(std::uint64_t position) const
{
    return std::max<std::size_t>(countWhile([&](std::size_t i) { return (*this)[i]->position <= position; }), 1) - 1;
}

std::size_t Timeline::indexAtFrame(std::uint64_t frame) const
{
    return std::max<std::size_t>(countWhile([&](std::size_t i) { return (*this)[i]->frame() <= frame; }), 1) - 1;
}

std::size_t Timeline::indexOfRevision(std::uint64_t revision) const
{
    return countWhile([&](std::size_t i) { return (*this)[i]->revision < revision; });
}

std::size_t Timeline::frameBefore(std::size_t index) const
{
    const std::uint64_t frame = (*this)[index]->frame();
    return frame == 0 ? 0 : indexAtFrame(frame - 1);
}

std::size_t Timeline::frameAfter(std::size_t index) const
{
    while (index + 1 < size()) {
        ++index;
        if ((*this)[index]->endsFrame())
            break;
    }
    return index;
}

std::uint64_t Timeline::strideAt(std::size_t index) const
{
    if (index == 0 || (*this)[index]->directlyFollows(*(*this)[index - 1]))
        return 0;
    return std::max<std::uint64_t>((*this)[index]->frame() - (*this)[index - 1]->frame(), 1);
}

std::size_t Timeline::firstUnbroken() const
{
    return countWhile([this](std::size_t i) { return back()->position - (*this)[i]->position != size() - 1 - i; });
}

std::size_t Timeline::countWhile(const std::function<bool(std::size_t)>& test) const
{
    const auto indices = std::views::iota(std::size_t{0}, size());
    return static_cast<std::size_t>(std::ranges::partition_point(indices, test) - indices.begin());
}

} // namespace orrery
