#include "ecs/world/Timeline.h"

#include "ecs/base/Error.h"
#include "ecs/world/Input.h"

#include <algorithm>
#include <ranges>

namespace orrery {

Timeline::Timeline(std::vector<Piece> pieces, Landmarks landmarks)
{
    if (pieces.empty() || std::ranges::count(pieces, std::size_t{0}, &Piece::size) != 0)
        throw Error("A timeline needs at least one moment, and no empty piece.");
    const auto data = std::make_shared<Data>(Data{std::move(pieces), {}, std::move(landmarks)});
    m_data = data;
    data->ends.reserve(data->pieces.size());
    for (const Piece& piece : data->pieces)
        data->ends.push_back((data->ends.empty() ? 0 : data->ends.back()) + piece.size());

    std::size_t last = data->pieces.size() - 1;
    while (last > 0 && data->pieces[last].isUnbroken() &&
           data->pieces[last - 1].lastPosition + 1 == data->pieces[last].firstPosition)
        --last;
    const std::uint64_t lastPosition = data->pieces[last].lastPosition;
    const auto indices = std::views::iota(beginOf(last), data->ends[last]);
    const auto liesBeforeGap = [&](std::size_t i) { return lastPosition - positionAt(i) != data->ends[last] - 1 - i; };
    const auto broken = std::ranges::partition_point(indices, liesBeforeGap) - indices.begin();
    data->firstUnbroken = std::min(beginOf(last) + static_cast<std::size_t>(broken), size() - 1);
}

Timeline::Timeline(const std::vector<MomentPtr>& moments)
    : Timeline({Piece::of(moments)}, {moments.at(0), moments.at(0), moments.at(moments.size() - 1)})
{
}

std::size_t Timeline::pieceAt(std::size_t index) const
{
    return static_cast<std::size_t>(std::ranges::upper_bound(m_data->ends, index) - m_data->ends.begin());
}

MomentPtr Timeline::momentAt(std::size_t index, MomentPtr (Stretch::*read)(std::size_t) const) const
{
    if (index + 1 == size())
        return back();
    for (std::size_t which = pieceAt(index); index != 0; index = std::max<std::size_t>(beginOf(which--), 1) - 1) {
        const Piece& piece = m_data->pieces.at(which);
        const Stretch& stretch = *piece.stretch;
        MomentPtr moment = (stretch.*read)(piece.begin + index - beginOf(which));
        if (const std::size_t sound = moment ? 0 : piece.countWhile([](const RecordedMoment&) { return true; }))
            moment = (stretch.*read)(piece.begin + std::min(sound - 1, index - beginOf(which)));
        if (moment)
            return moment->position == start()->position ? start() : moment;
    }
    return front();
}

std::uint64_t Timeline::positionAt(std::size_t index) const
{
    const std::size_t which = pieceAt(index);
    const Piece& piece = m_data->pieces.at(which);
    return piece.isUnbroken() ? piece.firstPosition + index - beginOf(which) : factsAt(index)->position;
}

std::size_t Timeline::countWhile(const std::function<bool(const Piece&)>& passes,
                                 const std::function<std::size_t(const Piece&)>& countIn) const
{
    const auto piece = std::ranges::partition_point(m_data->pieces, passes);
    return beginOf(static_cast<std::size_t>(piece - m_data->pieces.begin())) +
           (piece == m_data->pieces.end() ? 0 : countIn(*piece));
}

std::size_t Timeline::indexAt(std::uint64_t position) const
{
    const std::size_t count = countWhile([position](const Piece& piece) { return piece.lastPosition <= position; },
                                         [position](const Piece& piece) { return piece.countUpTo(position); });
    return std::max<std::size_t>(count, 1) - 1;
}

std::size_t Timeline::indexAtFrame(std::uint64_t frame) const
{
    const auto isBy = [frame](const RecordedMoment& moment) { return moment.frame() <= frame; };
    const std::size_t count = countWhile([frame](const Piece& piece) { return piece.lastFrame <= frame; },
                                         [&isBy](const Piece& piece) { return piece.countWhile(isBy); });
    std::size_t index = std::max<std::size_t>(count, 1) - 1;
    // The input that follows a frame is the next one's.
    while (index != 0 && isInputMoment(*factsAt(index)) && factsAt(index)->frame() == frame &&
           factsAt(index - 1)->frame() == frame)
        --index;
    return index;
}

std::size_t Timeline::indexOfRevision(std::uint64_t revision) const
{
    const auto isBefore = [revision](const RecordedMoment& moment) { return moment.revision < revision; };
    return countWhile([revision](const Piece& piece) { return piece.lastRevision < revision; },
                      [&isBefore](const Piece& piece) { return piece.countWhile(isBefore); });
}

std::size_t Timeline::frameBefore(std::size_t index) const
{
    const MomentPtr moment = factsAt(index);
    const std::uint64_t frame = moment->frame();
    if (const std::size_t end = isInputMoment(*moment) ? indexAtFrame(frame) : index; end < index)
        return end;
    return frame == 0 ? 0 : indexAtFrame(frame - 1);
}

std::size_t Timeline::frameAfter(std::size_t index) const
{
    while (index + 1 < size()) {
        ++index;
        if (factsAt(index)->endsFrame())
            break;
    }
    return index;
}

std::uint64_t Timeline::strideAt(std::size_t index) const
{
    if (index == 0 || positionAt(index) == positionAt(index - 1) + 1)
        return 0;
    return std::max<std::uint64_t>(factsAt(index)->frame() - factsAt(index - 1)->frame(), 1);
}

/// Whether its stretch also has the moment that comes before the piece.
bool Timeline::hasOwnLeadIn(std::size_t piece) const
{
    return piece != 0 && piece < m_data->pieces.size() &&
           m_data->pieces[piece].positionBefore == m_data->pieces[piece - 1].lastPosition;
}

std::vector<Timeline::Step> Timeline::stepsIn(std::size_t which, const Scan& how) const
{
    const Piece& piece = m_data->pieces[which];
    const std::size_t offset = beginOf(which);
    std::size_t first = piece.begin + std::max(how.begin, offset) - offset;
    const std::size_t end = piece.begin + std::min(how.end - offset, piece.size());
    std::vector<Step> steps;
    if (first == piece.begin && !hasOwnLeadIn(which)) {
        const Interest::Types types = how.interest.typesAt ? how.interest.typesAt(*factsAt(offset)) : std::nullopt;
        const auto read = types && types->empty() ? &Stretch::factsAt : &Stretch::at;
        const MomentPtr earlier = offset == 0 ? nullptr : momentAt(offset - 1, read);
        if (const MomentPtr moment = momentAt(offset, read); !earlier || earlier->position < moment->position)
            steps.emplace_back(earlier, moment);
        ++first;
    }
    if (first >= end || !piece.stretch->mayMatter(how.interest))
        return steps;
    const std::vector<MomentPtr> moments = piece.stretch->read(how.interest, end);
    for (std::size_t i = first; i < moments.size(); ++i)
        steps.emplace_back(moments[i - 1], moments[i]);
    // The next piece will set out from a moment that could not be read here, so the way there is a step too.
    if (moments.size() < end && end == piece.end && hasOwnLeadIn(which + 1)) {
        const Piece& next = m_data->pieces[which + 1];
        const MomentPtr earlier = (*this)[m_data->ends[which] - 1];
        if (const MomentPtr leadIn = next.stretch->at(next.begin - 1); leadIn && earlier->position < leadIn->position)
            steps.emplace_back(earlier, leadIn);
    }
    return steps;
}

void Timeline::scan(const Scan& how, const Visitor& visit) const
{
    const std::size_t end = std::min(how.end, size());
    if (how.begin >= end)
        return;
    const bool isForwards = how.direction == Direction::Forwards;
    const std::size_t first = pieceAt(how.begin);
    const std::size_t count = pieceAt(end - 1) + 1 - first;
    for (std::size_t done = 0; done < count; ++done) {
        throwIfStopped(how.stop);
        std::vector<Step> steps = stepsIn(first + (isForwards ? done : count - 1 - done), how);
        if (!isForwards)
            std::ranges::reverse(steps);
        for (double taken = 0; const auto& [earlier, moment] : steps) {
            throwIfStopped(how.stop);
            if (how.progress)
                how.progress((static_cast<double>(done) + (taken++ / static_cast<double>(steps.size()))) /
                             static_cast<double>(count));
            if (!visit(earlier, moment))
                return;
        }
    }
    if (how.progress)
        how.progress(1);
}

Timeline Timeline::part(std::size_t begin, std::size_t end) const
{
    const MomentPtr first = (*this)[begin];
    const MomentPtr last = (*this)[end - 1];
    std::vector<Piece> pieces{Piece::of({first})};
    for (const Piece& whole : m_data->pieces) {
        const std::optional<Piece> later = whole.after(first->position);
        if (const std::optional<Piece> piece = later ? later->upTo(last->position) : std::nullopt)
            pieces.push_back(*piece);
    }
    const auto within = [&](std::vector<Mark> marks) {
        std::erase_if(
            marks, [&](const Mark& mark) { return mark.position < first->position || mark.position > last->position; });
        return marks;
    };
    return {std::move(pieces), {first, first, last, within(bookmarks()), within(edits()), within(damage())}};
}

} // namespace orrery
