#include "ecs/history/Divergence.h"

#include "ecs/history/Diff.h"

#include <algorithm>

namespace orrery {
namespace {

bool correspond(const RecordedMoment& left, const RecordedMoment& right)
{
    if (left.endsFrame() || right.endsFrame())
        return left.endsFrame() && right.endsFrame();
    return left.cause.kind == right.cause.kind && left.cause.system == right.cause.system &&
           left.cause.edit == right.cause.edit;
}

class DivergenceFinder {
public:
    DivergenceFinder(double tolerance, std::stop_token stop) : m_tolerance(tolerance), m_stop(std::move(stop)) {}

    std::optional<Divergence> result;

    /// Takes the moments that each run has of one frame.
    void addFrame(std::span<const MomentPtr> left, std::span<const MomentPtr> right)
    {
        for (const MomentPtr& moment : left) {
            const auto partner =
                std::ranges::find_if(right, [&](const MomentPtr& other) { return correspond(*moment, *other); });
            if (partner == right.end()) {
                passUnpaired(0, moment);
                continue;
            }
            for (const MomentPtr& skipped : std::span(right.begin(), partner))
                passUnpaired(1, skipped);
            passBy(0, moment);
            passBy(1, *partner);
            compareLast();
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

    /// An edit that only one run has is compared with where the other stands, if that is the same place.
    void passUnpaired(std::size_t side, const MomentPtr& moment)
    {
        m_areLevel = m_areLevel && moment->cause.kind == Cause::Kind::Edit && moment->directlyFollows(*m_last[side]);
        passBy(side, moment);
        if (m_areLevel)
            compareLast();
    }

    void compareLast()
    {
        if (!result && !Diff(*m_last[0], *m_last[1], m_tolerance, m_stop).empty())
            result = {m_last[0], m_last[1], !m_hadGap};
        m_hadGap = false;
        m_areLevel = true;
    }

    double m_tolerance;
    std::stop_token m_stop;
    std::array<MomentPtr, 2> m_last;
    bool m_hadGap = false; // Since they were last compared.
    bool m_areLevel = false;
};

} // namespace

MomentSource momentsOf(Timeline timeline)
{
    return [timeline = std::move(timeline), next = std::size_t{0}]() mutable {
        return next < timeline.size() ? timeline[next++] : nullptr;
    };
}

std::optional<Divergence> firstDivergence(const MomentSource& left, const MomentSource& right, double tolerance,
                                          const std::stop_token& stop)
{
    DivergenceFinder finder(tolerance, stop);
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
