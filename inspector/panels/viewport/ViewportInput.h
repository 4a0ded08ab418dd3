#pragma once

#include "inspector/panels/viewport/ScenePainter.h"
#include "inspector/panels/viewport/Tracks.h"
#include "inspector/sdk/Session.h"

class QKeyEvent;
class QMouseEvent;

namespace orrery {

/// What the mouse and the keys do in the viewport: they pick and move entities, and pan, orbit and zoom the camera.
class ViewportInput final : public QObject {
    Q_OBJECT

public:
    /// It follows the widget's events. The picture and the tracks are those on show, or null.
    ViewportInput(QWidget& viewport, Session& session, Camera& camera, const std::shared_ptr<const Picture>& picture,
                  const std::shared_ptr<const Tracks>& tracks);

    [[nodiscard]] bool isDragging() const { return m_drag.has_value(); }
    [[nodiscard]] bool isMovingEntity() const { return m_drag && m_drag->kind == Drag::Kind::Move; }
    void cancel() { m_drag.reset(); }

    bool eventFilter(QObject* watched, QEvent* event) override;

Q_SIGNALS:
    void cameraMoved(bool isPanned);
    void pointerClicked();

private:
    struct Drag {
        enum class Kind : std::uint8_t { Pan, Orbit, Move };

        Kind kind = Kind::Pan;
        QPointF pressedAt;
        Camera camera;
        std::shared_ptr<const Scene> scene;
        Entity moved = {};
        std::optional<Entity> clicked = {}; ///< To pick if the pointer stays; a null one clears the selection.
        std::uint64_t gesture = 0;          ///< 0 until the pointer has moved far enough to count.
    };

    [[nodiscard]] bool pickWhole(const QMouseEvent& event);
    void press(const QMouseEvent& event);
    void move(const QMouseEvent& event);
    void release(const QMouseEvent& event);
    [[nodiscard]] bool steer(const QKeyEvent& event);
    void pick(Entity entity, Qt::KeyboardModifiers modifiers);
    [[nodiscard]] std::vector<Entity> movedWith(Entity part) const;
    [[nodiscard]] Entity selectedWhole(Entity part) const;
    void moveEntity(const Drag& drag, QPointF pixels, bool isUpwards);

    Session& m_session;
    Camera& m_camera;
    const std::shared_ptr<const Picture>& m_picture;
    const std::shared_ptr<const Tracks>& m_tracks;
    std::optional<Drag> m_drag;
};

} // namespace orrery
