#include "inspector/panels/viewport/ViewportPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/panels/viewport/ProjectionButton.h"
#include "inspector/panels/viewport/ScenePainter.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/EntityActions.h"

#include <QAction>
#include <QApplication>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QVBoxLayout>

#include <cmath>

namespace orrery {

ViewportPanel::ViewportPanel(Session& session)
    : Panel(session), m_projection(new ProjectionButton(session, *this)),
      m_whyNoHighlight(makeHintLabel("whyNoHighlight")), m_job(errorReporter())
{
    setShareWhilePlaying(m_job, pictureShare);
    setObjectName("viewport");
    setAccessibleName(tr("Viewport"));
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(160, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_whyNoHighlight->setAutoFillBackground(true);
    column().addStretch();
    column().addWidget(m_whyNoHighlight);

    constexpr double keyZoom = 1.5;
    const QList<QAction*> viewActions = {
        makeAction(*this, "fit", tr("&Fit All"), Qt::Key_F, [this] { fit(); }),
        makeAction(*this, "", tr("Zoom &In"), Qt::Key_Plus, [this] { zoom(rect().center(), keyZoom); }),
        makeAction(*this, "", tr("Zoom &Out"), Qt::Key_Minus, [this] { zoom(rect().center(), 1 / keyZoom); }),
    };
    (new EntityActions(session, *this))->serveContextMenu(*this, viewActions);

    connect(&session, &Session::selectionChanged, this, &ViewportPanel::requestRefresh);
    connect(&session, &Session::highlightChanged, this, &ViewportPanel::requestRefresh);
    const auto startAnew = [this] {
        m_job.cancel();
        m_scene.reset();
        m_drag.reset();
        m_automatic.clear();
        m_mustFit = true;
        requestRefresh();
    };
    connect(&session, &Session::worldOpened, this, [this, startAnew] {
        m_isNewWorld = true;
        startAnew();
    });
    connect(m_projection, &ProjectionButton::choiceChanged, this, startAnew);
}

void ViewportPanel::refresh()
{
    m_camera.size = size();
    if (m_fitted)
        m_camera.fit(*m_fitted);
    const SnapshotPtr& world = session().moment().world;
    if (m_scene && &m_scene->world->schema() != &world->schema())
        m_automatic.clear();
    const std::optional<Projection> chosen = m_projection->chosen();
    const SceneSettings settings{session().highlightQuery(), session().definitions(),
                                 chosen ? std::vector{*chosen} : m_automatic};
    const bool sceneIsCurrent = m_scene && m_scene->world == world && m_sceneSettings == settings;
    m_job.refresh([this, world, settings, past = session().moment().past(), known = sceneIsCurrent ? m_scene : nullptr,
                   look = SceneLook{m_camera, devicePixelRatioF(), font(), session().sharedSelection(),
                                    presentationScale()}](const std::stop_token& stop) {
        const auto scene = known ? known : std::make_shared<const Scene>(Scene::build(world, settings, stop, past));
        return [this, scene, settings, image = paintScene(*scene, look)] {
            // A world may start empty, and make its entities as it runs.
            m_mustFit = m_mustFit || (m_fitted && m_fitted->isNull() && m_scene && !m_scene->bounds && scene->bounds);
            const ScheduleState& schedule = scene->world->schedule();
            const bool isStartingUp =
                schedule.frame <= 1 && !schedule.systems.empty() && !schedule.systems.front().schedule.empty();
            if (!isStartingUp && std::exchange(m_isNewWorld, false) && !scene->bounds &&
                scene->world->info().provenance.isForeign() && scene->world->count(intrinsic::alive) != 0 &&
                isVisible())
                session().show({"table"}); // There is nothing to draw.
            m_scene = scene;
            showHint(*m_whyNoHighlight, scene->whyNoMatches.empty()
                                            ? ""
                                            : tr("Nothing is highlighted: ").toStdString() + scene->whyNoMatches);
            m_sceneSettings = settings;
            if (settings.projections.empty() && scene->firstUsed)
                m_sceneSettings.projections = m_automatic = scene->projections;
            const std::size_t shown = scene->firstUsed.value_or(0);
            m_projection->showProjection(
                *scene->world, scene->projections.empty() ? std::nullopt : std::optional(scene->projections[shown]));
            m_projection->move(width() - m_projection->width() - 4, 4);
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
    const std::optional<Marker> marker =
        m_scene && event->button() != Qt::MiddleButton ? m_scene->pick(event->position(), m_camera) : std::nullopt;
    if (!marker)
        return;
    if (m_drag && event->button() == Qt::LeftButton)
        m_drag->marker = marker;
    if (event->button() == Qt::LeftButton || !session().sharedSelection()->contains(marker->entity))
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
    const Snapshot& world = session().world();
    const Projection& projection = m_scene->projections.at(marker.projection);
    std::map<TypeId, edit::SetFields> changes;
    for (const auto& [field, value] : {std::pair(projection.across, target.x()),
                                       {projection.down, projection.isFlipped ? -target.y() : target.y()}}) {
        const Ref old = field.at(world, marker.entity.index);
        const TypeId type = world.actualType(field.type, marker.entity.index).value_or(field.type);
        edit::SetFields& change = changes.try_emplace(type, edit::SetFields{marker.entity, type, {}}).first->second;
        change.values.emplace_back(field.path, old && old.type->isInteger() ? std::round(value) : value);
    }
    for (const auto& [type, change] : changes)
        session().apply(change, gesture);
}

} // namespace orrery
