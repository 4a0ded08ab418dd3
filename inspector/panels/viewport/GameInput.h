#pragma once

#include "inspector/panels/viewport/Camera.h"
#include "inspector/sdk/Session.h"

#include <QTimer>

#include <map>

class QKeyEvent;
class QLabel;
class QMouseEvent;

namespace orrery {

/// Hands the viewport's keys and pointer to a world that has an Input, while that runs, and says who has them.
class GameInput final : public QObject {
    Q_OBJECT

public:
    /// It sees the widget's events before any filter that was installed earlier.
    GameInput(QWidget& viewport, Session& session, const Camera& camera);

    /// For the viewport to lay out. It is hidden unless the world takes input.
    [[nodiscard]] QLabel* banner() const { return m_banner; }

    /// The world plays, and gets the keys.
    [[nodiscard]] bool isPlayed() const { return m_hasKeys && m_wasPlaying; }

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] bool worldTakesInput() const;
    void followStatus();
    void takeKeys();
    void giveKeysBack();
    [[nodiscard]] bool claims(const QKeyEvent& event);
    [[nodiscard]] bool press(const QKeyEvent& event);
    void release(const QKeyEvent& event);
    [[nodiscard]] bool follow(const QMouseEvent& event);
    void aimAt(QPointF pixel);
    void send();
    void showBanner();

    QWidget& m_viewport;
    Session& m_session;
    const Camera& m_camera;
    QLabel* m_banner;
    QTimer m_pointerTimer; // A mouse reports far more often than frames run.

    std::map<std::int64_t, std::string> m_keys; // By place on the keyboard, since Shift changes what a key is called.
    Qt::MouseButtons m_buttons;
    QPointF m_pointer; // In the world.
    bool m_hasKeys = false;
    bool m_wasPlaying = false;
    bool m_wasEscaped = false; // Until Return or the next Play, getting the focus does not give the game the keys.
    bool m_skipsClick = false; // The one that brought the focus.
};

} // namespace orrery
