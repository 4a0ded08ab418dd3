#include "inspector/panels/viewport/ViewportPanel.h"

#include "inspector/panels/EntityActions.h"
#include "inspector/panels/viewport/ScenePainter.h"

#include <QAction>
#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace orrery {

ViewportPanel::ViewportPanel(Session& session) : Panel(session), m_job(errorReporter())
{
    setObjectName("viewport");
    setAccessibleName(tr("Viewport"));
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(160, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);

    constexpr double keyZoom = 1.5;
    const QList<QAction*> viewActions = {
        makeAction(*this, "fit", tr("&Fit All"), Qt::Key_F, [this] { fit(); }),
        makeAction(*this, "", tr("Zoom &In"), Qt::Key_Plus, [this] { zoom(rect().center(), keyZoom); }),
        makeAction(*this, "", tr("Zoom &Out"), Qt::Key_Minus, [this] { zoom(rect().center(), 1 / keyZoom); }),
    };
    (new EntityActions(session, *this))->serveContextMenu(*this, viewActions);

    connect(&session, &Session::selectionChanged, this, &ViewportPanel::requestRefresh);
    connect(&session, &Session::highlightChanged, this, &ViewportPanel::requestRefresh);
    connect(&session, &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_scene.reset();
        m_drag.reset();
        m_mustFit = true;
    });
}

void ViewportPanel::refresh()
{
    m_camera.size = size();
    if (m_fitted)
        m_camera.fit(*m_fitted);
    const SnapshotPtr& world = session().moment().world;
    const std::pair settings(session().highlightQuery(), session().definitions());
    const bool sceneIsCurrent = m_scene && m_scene->world == world && m_sceneSettings == settings;
    m_job.refresh([this, world, settings, known = sceneIsCurrent ? m_scene : nullptr,
                   look = SceneLook{m_camera, devicePixelRatioF(), font(), session().selection()}](
                      const std::stop_token& stop) {
        const auto scene =
            known ? known : std::make_shared<const Scene>(Scene::build(world, settings.first, settings.second, stop));
        return [this, scene, settings, image = paintScene(*scene, look)] {
            m_scene = scene;
            m_sceneSettings = settings;
            if (m_mustFit) {
                fit();
                return;
            }
            m_image = image;
            update();
        };
    });
}

void ViewportPanel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), sceneBackground());
    painter.drawImage(0, 0, m_image);
}

void ViewportPanel::resizeEvent(QResizeEvent* /*event*/)
{
    requestRefresh();
}

void ViewportPanel::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::MiddleButton || event->button() == Qt::LeftButton)
        m_drag = Drag{event->position(), m_camera.centre, {}};
    const Marker* marker =
        m_scene && event->button() != Qt::MiddleButton ? m_scene->pick(event->position(), m_camera) : nullptr;
    if (!marker)
        return;
    if (m_drag && event->button() == Qt::LeftButton)
        m_drag->marker = *marker;
    if (event->button() == Qt::LeftButton || std::ranges::count(session().selection(), marker->entity) == 0)
        pick(marker->entity, event->modifiers());
}

void ViewportPanel::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_drag)
        return;
    const QPointF pixels = event->position() - m_drag->pressedAt;
    if (m_drag->gesture == 0 && pixels.manhattanLength() >= QApplication::startDragDistance())
        m_drag->gesture = session().beginGesture();
    if (m_drag->gesture == 0)
        return;
    if (m_drag->marker) {
        moveEntity(*m_drag->marker, pixels, m_drag->gesture);
        return;
    }
    m_camera.centre = m_drag->startCentre - (pixels / m_camera.zoom);
    m_fitted.reset();
    requestRefresh();
}

void ViewportPanel::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_drag && m_drag->gesture == 0 && !m_drag->marker && event->button() == Qt::LeftButton &&
        event->modifiers() == Qt::NoModifier)
        session().select({});
    m_drag.reset();
}

void ViewportPanel::wheelEvent(QWheelEvent* event)
{
    zoom(event->position(), std::pow(1.2, event->angleDelta().y() / 120.0));
}

void ViewportPanel::fit()
{
    if (!m_scene)
        return;
    m_mustFit = false;
    m_fitted = m_scene->bounds.value_or(QRectF());
    requestRefresh();
}

void ViewportPanel::zoom(QPointF pixel, double factor)
{
    m_camera.zoomAround(pixel, factor);
    m_fitted.reset();
    requestRefresh();
}

void ViewportPanel::pick(Entity entity, Qt::KeyboardModifiers modifiers)
{
    std::vector<Entity> selection;
    if (modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier))
        selection = session().selection();
    if (std::erase(selection, entity) == 0)
        selection.push_back(entity);
    session().select(std::move(selection));
}

void ViewportPanel::moveEntity(const Marker& marker, QPointF pixels, std::uint64_t gesture)
{
    const QPointF target = marker.position + (marker.screenSpace ? pixels : pixels / m_camera.zoom);
    const Type& type = *session().world().schema()[marker.positionType].type;
    const auto coordinate = [&type](const char* name, double value) {
        return std::pair(FieldPath{name}, Value(type.field(name)->type->isInteger() ? std::round(value) : value));
    };
    session().apply(
        edit::SetFields{marker.entity, marker.positionType, {coordinate("x", target.x()), coordinate("y", target.y())}},
        gesture);
}

} // namespace orrery
