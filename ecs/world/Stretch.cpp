#include "ecs/world/Stretch.h"

#include "ecs/base/Error.h"

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

class StretchInMemory final : public Stretch {
public:
    explicit StretchInMemory(std::vector<MomentPtr> moments) : m_moments(std::move(moments)) {}

    [[nodiscard]] MomentPtr at(std::size_t index) const override { return m_moments.at(index); }

    [[nodiscard]] std::vector<MomentPtr> read(const Interest& /*interest*/, std::size_t count) const override
    {
        return {m_moments.begin(), m_moments.begin() + static_cast<std::ptrdiff_t>(count)};
    }

private:
    std::vector<MomentPtr> m_moments;
};

} // namespace

Interest Interest::inFacts(Sign sign)
{
    return {sign, [](const RecordedMoment&) { return Types(std::in_place); }};
}

Interest Interest::inChangesOf(std::vector<TypeId> types, std::optional<EntityIndex> index)
{
    return {Sign::Change, [types = std::move(types)](const RecordedMoment&) { return Types(types); }, index};
}

Piece Piece::of(std::vector<MomentPtr> moments)
{
    if (moments.empty())
        throw Error("A timeline needs at least one moment.");
    Piece piece{nullptr, 0, moments.size(), moments.front()->position};
    piece.endAt(*moments.back());
    piece.stretch = std::make_shared<const StretchInMemory>(std::move(moments));
    return piece;
}

void Piece::endAt(const RecordedMoment& last)
{
    lastPosition = last.position;
    lastFrame = last.frame();
    lastRevision = last.revision;
}

std::size_t Piece::countUpTo(std::uint64_t position) const
{
    if (position < firstPosition)
        return 0;
    if (position >= lastPosition)
        return size();
    return isUnbroken() ? static_cast<std::size_t>(position - firstPosition) + 1
                        : countWhile([position](const RecordedMoment& moment) { return moment.position <= position; });
}

std::size_t Piece::countWhile(const std::function<bool(const RecordedMoment&)>& test) const
{
    const auto indices = std::views::iota(begin, end);
    const auto passes = [&](std::size_t index) {
        const MomentPtr facts = stretch->factsAt(index);
        return facts && test(*facts);
    };
    return static_cast<std::size_t>(std::ranges::partition_point(indices, passes) - indices.begin());
}

std::optional<Piece> Piece::upTo(std::uint64_t position) const
{
    Piece part = *this;
    part.end = begin + countUpTo(position);
    if (part.end == end)
        return part;
    const MomentPtr last = part.end == begin ? nullptr : stretch->factsAt(part.end - 1);
    if (!last)
        return std::nullopt;
    part.endAt(*last);
    return part;
}

std::optional<Piece> Piece::after(std::uint64_t position) const
{
    Piece part = *this;
    part.begin += countUpTo(position);
    if (part.begin == begin)
        return part;
    const MomentPtr first = part.begin == end ? nullptr : stretch->factsAt(part.begin);
    const MomentPtr before = first ? stretch->factsAt(part.begin - 1) : nullptr;
    if (!before)
        return std::nullopt;
    part.firstPosition = first->position;
    part.positionBefore = before->position;
    return part;
}

} // namespace orrery
