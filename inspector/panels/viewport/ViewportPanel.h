#pragma once

#include "inspector/panels/viewport/Scene.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

namespace orrery {

class ProjectionButton;

/// Entities in 2D. Click to pick, drag an entity to move it, drag elsewhere to pan, and use the wheel to zoom.
class ViewportPanel final : public Panel {
    Q_OBJECT

public:
    explicit ViewportPanel(Session& session);

    [[nodiscard]] const Camera& camera() const { return m_camera; }

protected:
    void refresh() override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Drag {
        QPointF pressedAt;
        QPointF startCentre;
        std::optional<Marker> marker; ///< Empty while panning.
        std::uint64_t gesture = 0;    ///< 0 until the pointer has moved far enough to count.
    };

    void fit();
    void zoom(QPointF pixel, double factor);
    void pick(Entity entity, Qt::KeyboardModifiers modifiers);
    void moveEntity(const Marker& marker, QPointF pixels, std::uint64_t gesture);

    Camera m_camera;
    std::optional<QRectF> m_fitted; // What the camera keeps in view as the panel is resized, until the user moves it.
    bool m_mustFit = true;
    bool m_isNewWorld = false;
    std::shared_ptr<const Scene> m_scene;
    SceneSettings m_sceneSettings;
    ProjectionButton* m_projection;
    QLabel* m_whyNoHighlight;
    std::vector<Projection>
        m_automatic; // Kept once it has placed something, so that the view does not turn as things move.
    QImage m_image;
    std::optional<Drag> m_drag;
    BackgroundJob m_job;
};

} // namespace orrery
