#pragma once

#include "inspector/sdk/Session.h"

class QWheelEvent;

namespace orrery {

/// A stretch of the axis of frames, on which frame 3 lies from 2.5 to 3.5.
struct FrameSpan {
    double from = 0.5;
    double to = 1.5;

    [[nodiscard]] double length() const { return to - from; }
    friend bool operator==(const FrameSpan&, const FrameSpan&) = default;
};

/// Where on that axis a moment lies.
double placeOnAxis(const RecordedMoment& moment);

/// The frames that a session's charts show. They zoom together.
class FrameAxis final : public QObject {
    Q_OBJECT

public:
    static constexpr double fewestFrames = 5;

    static FrameAxis& of(Session& session);

    [[nodiscard]] const std::optional<FrameSpan>& zoomed() const { return m_zoomed; }
    [[nodiscard]] FrameSpan span() const { return m_zoomed.value_or(wholeRun()); }

    /// Moves a zoomed span to the moment on show, if that has just left it.
    void followMoment();

    /// The place ends up at `share` of the chart's width, or else stays where it is.
    void zoom(double place, double factor, std::optional<double> share = {});
    /// False unless the wheel was turned sideways, or with Shift, on a zoomed span.
    bool pan(const QWheelEvent& event);
    void showWholeRun();

    /// How far from its left side the timeline's axis begins, so that others can line up with it.
    [[nodiscard]] double inset() const { return m_inset; }
    void setInset(double pixels);

Q_SIGNALS:
    void changed();
    void insetChanged();

private:
    explicit FrameAxis(Session& session);

    [[nodiscard]] FrameSpan wholeRun() const;

    Session& m_session;
    std::optional<FrameSpan> m_zoomed;
    double m_followed = 0; // Where the moment was when the zoomed span was last made to hold it.
    double m_inset = 0;
};

} // namespace orrery
