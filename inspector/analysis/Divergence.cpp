#include "inspector/analysis/Divergence.h"

#include <algorithm>

namespace orrery {
namespace {

/// Of a frame that either run has only in part, the ends are paired, whichever systems came last.
bool correspond(const RecordedMoment& left, const RecordedMoment& right, bool areWhole)
{
    if (!areWhole && (left.endsFrame() || right.endsFrame()))
        return left.endsFrame() && right.endsFrame();
    return left.cause.kind == right.cause.kind && left.cause.system == right.cause.system &&
           left.cause.edit == right.cause.edit;
}

/// Only then does a system without a moment mean that it did not run.
bool followsWithoutGap(MomentPtr earlier, std::span<const MomentPtr> moments)
{
    for (const MomentPtr& moment : moments) {
        if (earlier && !moment->directlyFollows(*earlier))
            return false;
        earlier = moment;
    }
    return std::ranges::any_of(moments, &RecordedMoment::endsFrame);
}

class DivergenceFinder {
public:
    explicit DivergenceFinder(MomentsDiffer differ) : m_differ(std::move(differ)) {}

    std::optional<Divergence> result;

    /// Takes the moments that each run has of one frame.
    void addFrame(std::span<const MomentPtr> left, std::span<const MomentPtr> right)
    {
        m_isWhole = {followsWithoutGap(m_last[0], left), followsWithoutGap(m_last[1], right)};
        for (const MomentPtr& moment : left) {
            // Two futures share the moment that they fork from, and one of them may begin with it.
            auto partner = std::ranges::find(right, moment->id(), &RecordedMoment::id);
            if (partner == right.end() &&
                (right.empty() || std::ranges::count(left, right.front()->id(), &RecordedMoment::id) == 0 || m_last[1]))
                partner = std::ranges::find_if(right, [&](const MomentPtr& other) {
                    return correspond(*moment, *other, m_isWhole[0] && m_isWhole[1]);
                });

            if (partner == right.end()) {
                passUnpaired(0, moment);
                continue;
            }
            for (const MomentPtr& skipped : std::span(right.begin(), partner))
                passUnpaired(1, skipped);
            passBy(0, moment);
            passBy(1, *partner);
            compareLast(moment->cause.kind == Cause::Kind::Edit ? moment : *partner);
            right = {partner + 1, right.end()};
        }
        for (const MomentPtr& moment : right)
            passUnpaired(1, moment);
    }

private:
    void passBy(std::size_t side, const MomentPtr& moment)
    {
        m_hadGap = m_hadGap || (m_last[side] && !moment->directlyFollows(*m_last[side]));
        m_last[side] = moment;
    }

    /// An edit or a system that only one run has is compared with where the other stands, if that is the same place.
    void passUnpaired(std::size_t side, const MomentPtr& moment)
    {
        m_areLevel = m_areLevel && moment->directlyFollows(*m_last[side]) &&
                     (moment->cause.kind == Cause::Kind::Edit || m_isWhole[1 - side]);

        passBy(side, moment);
        if (m_areLevel)
            compareLast(moment);
    }

    void compareLast(const MomentPtr& culprit)
    {
        if (!result && m_differ(*m_last[0], *m_last[1]))
            result = {m_last[0], m_last[1], !m_hadGap, culprit};
        m_hadGap = false;
        m_areLevel = true;
    }

    MomentsDiffer m_differ;
    std::array<MomentPtr, 2> m_last;
    std::array<bool, 2> m_isWhole{}; // Of the frame at hand.
    bool m_hadGap = false;           // Since they were last compared.
    bool m_areLevel = false;
};

} // namespace

MomentSource momentsOf(Timeline timeline)
{
    return [timeline = std::move(timeline), next = std::size_t{0}, last = MomentPtr()]() mutable -> MomentPtr {
        while (next < timeline.size()) {
            // Where there is damage, the last sound moment comes again.
            if (MomentPtr moment = timeline[next++]; !last || moment->position > last->position)
                return last = std::move(moment);
        }
        return nullptr;
    };
}

std::optional<Divergence> firstDivergence(const MomentSource& left, const MomentSource& right, const DiffRules& rules,
                                          const std::stop_token& stop)
{
    return firstDivergenceBy(left, right, [&](const RecordedMoment& one, const RecordedMoment& other) {
        return !Diff(one, other, rules, stop).empty();
    });
}

std::optional<Divergence> firstDivergenceBy(const MomentSource& left, const MomentSource& right,
                                            const MomentsDiffer& differ)
{
    DivergenceFinder finder(differ);
    MomentPtr nextLeft = left();
    MomentPtr nextRight = right();
    while (!finder.result && nextLeft && nextRight) {
        const std::uint64_t frame = std::min(nextLeft->frame(), nextRight->frame());
        const auto takeFrame = [frame](const MomentSource& source, MomentPtr& next) {
            std::vector<MomentPtr> moments;
            for (; next && next->frame() == frame; next = source())
                moments.push_back(next);
            return moments;
        };
        const std::vector<MomentPtr> ofLeft = takeFrame(left, nextLeft);
        finder.addFrame(ofLeft, takeFrame(right, nextRight));
    }
    return finder.result;
}

} // namespace orrery
