#include "inspector/widgets/FrameAxis.h"

#include "inspector/widgets/ChartView.h"

#include <QWheelEvent>

namespace orrery {

double placeOnAxis(const RecordedMoment& moment)
{
    const auto frame = static_cast<double>(moment.frame());
    if (!moment.inFrame())
        return frame + 0.5;
    const auto steps = static_cast<double>(moment.state.schedule.arrangement->systems.size() + 1);
    return frame - 0.5 + std::min(static_cast<double>(moment.runCount) / steps, 1.0);
}

FrameAxis& FrameAxis::of(Session& session)
{
    auto* axis = session.findChild<FrameAxis*>(QString(), Qt::FindDirectChildrenOnly);
    return axis ? *axis : *new FrameAxis(session);
}

FrameAxis::FrameAxis(Session& session) : QObject(&session), m_session(session) {}

/// It grows in steps, so that the charts stand still while the world plays.
FrameSpan FrameAxis::wholeRun() const
{
    constexpr double shortest = 20;
    const Timeline& timeline = m_session.moment().timeline;
    const double from = static_cast<double>(timeline.front()->frame()) + 0.5;
    const double used = static_cast<double>(timeline.back()->frame()) + 0.5 - from;
    const bool isClosed = !m_session.whyNot(Ability::Change).isEmpty() && m_session.status().feed.isEmpty();
    return {from, from + (isClosed ? std::max(used, fewestFrames) : roundTop(std::max(used, shortest), 0))};
}

void FrameAxis::followMoment()
{
    const double now = placeOnAxis(*m_session.moment().recorded());
    if (m_zoomed && std::exchange(m_followed, now) != now && (now < m_zoomed->from || now > m_zoomed->to)) {
        const double from = std::max(now - (m_zoomed->length() / 4), wholeRun().from);
        m_zoomed = FrameSpan{from, from + m_zoomed->length()};
    }
}

void FrameAxis::zoom(double place, double factor, std::optional<double> share)
{
    const FrameSpan before = span();
    const FrameSpan whole = wholeRun();
    const double length = std::max(before.length() * factor, fewestFrames);
    m_zoomed.reset();
    if (length < whole.length()) {
        const double left = length * share.value_or((place - before.from) / before.length());
        const double from = std::clamp(place - left, whole.from, whole.to - length);
        m_zoomed = FrameSpan{from, from + length};
    }
    m_followed = placeOnAxis(*m_session.moment().recorded());
    Q_EMIT changed();
}

bool FrameAxis::pan(const QWheelEvent& event)
{
    const QPointF turn = QPointF(event.angleDelta()) / 120;
    if (!m_zoomed || (!event.modifiers().testFlag(Qt::ShiftModifier) && std::abs(turn.x()) <= std::abs(turn.y())))
        return false;
    const double shift = -(turn.x() + turn.y()) * m_zoomed->length() / 5;
    m_zoomed = FrameSpan{m_zoomed->from + shift, m_zoomed->to + shift};
    zoom(m_zoomed->from, 1);
    return true;
}

void FrameAxis::showWholeRun()
{
    m_zoomed.reset();
    Q_EMIT changed();
}

void FrameAxis::setInset(double pixels)
{
    if (std::exchange(m_inset, pixels) != pixels)
        Q_EMIT insetChanged();
}

} // namespace orrery
