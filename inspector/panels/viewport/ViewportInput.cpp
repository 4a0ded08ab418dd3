#include "inspector/panels/viewport/ViewportInput.h"

#include "inspector/panels/viewport/Placer.h"

#include <QApplication>
#include <QMouseEvent>
#include <QWidget>

#include <cmath>

namespace orrery {

ViewportInput::ViewportInput(QWidget& viewport, Session& session, Camera& camera,
                             const std::shared_ptr<const Picture>& picture, const std::shared_ptr<const Tracks>& tracks)
    : m_session(session), m_camera(camera), m_picture(picture), m_tracks(tracks)
{
    viewport.installEventFilter(this);
}

bool ViewportInput::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
    const auto* key = event->type() == QEvent::KeyPress ? dynamic_cast<const QKeyEvent*>(event) : nullptr;
    if (const auto* wheel = dynamic_cast<const QWheelEvent*>(event)) {
        m_camera.zoomAround(wheel->position(), std::pow(1.2, wheel->angleDelta().y() / 120.0));
        Q_EMIT cameraMoved(false);
        return true;
    }
    if (!mouse)
        return key && steer(*key);
    if (event->type() == QEvent::MouseMove)
        move(*mouse);
    else if (event->type() == QEvent::MouseButtonRelease)
        release(*mouse);
    else if (event->type() != QEvent::MouseButtonDblClick || !pickWhole(*mouse))
        press(*mouse);
    return true;
}

/// Those of them that are drawn.
std::vector<Entity> ViewportInput::movedWith(Entity part) const
{
    const Scene& scene = *m_picture->scene;
    std::vector<Entity> line = Placer(*scene.world, scene.settings.layers).movedWith(part);
    std::erase_if(line, [&scene](Entity entity) { return !scene.rows.contains(entity.index); });
    return line;
}

/// The nearest selected entity that the part moves with. Null for none.
Entity ViewportInput::selectedWhole(Entity part) const
{
    const std::vector<Entity> line = movedWith(part);
    const auto found =
        std::ranges::find_if(line, [this](Entity entity) { return m_session.sharedSelection()->contains(entity); });
    return found == line.end() ? Entity() : *found;
}

/// The highest ancestor that has a place. False if there is none.
bool ViewportInput::pickWhole(const QMouseEvent& event)
{
    const std::optional<Picture::Hit> hit =
        m_picture && event.button() == Qt::LeftButton ? m_picture->pick(event.position()) : std::nullopt;
    const std::vector<Entity> line = hit ? movedWith(hit->entity) : std::vector<Entity>();
    if (line.size() > 1)
        m_session.select({line.back()});
    return line.size() > 1;
}

void ViewportInput::press(const QMouseEvent& event)
{
    if (!m_picture)
        return;
    const bool isLeft = event.button() == Qt::LeftButton;
    if (isLeft && m_picture->pointer.contains(event.position())) {
        Q_EMIT pointerClicked();
        return;
    }
    const std::optional<Picture::Hit> hit =
        event.button() == Qt::MiddleButton ? std::nullopt : m_picture->pick(event.position());
    if (!isLeft && event.button() != Qt::MiddleButton) {
        if (hit && !m_session.sharedSelection()->contains(hit->entity))
            pick(hit->entity, event.modifiers());
        return;
    }
    const bool orbits = isLeft && m_camera.view() == View::Orbit && !event.modifiers().testFlag(Qt::ShiftModifier);
    Drag& drag = m_drag.emplace(
        Drag{orbits ? Drag::Kind::Orbit : Drag::Kind::Pan, event.position(), m_camera, m_picture->scene});
    if (!isLeft)
        return;
    drag.clicked = hit ? hit->entity : Entity();
    if (const Entity dead = m_tracks ? m_tracks->crossAt(event.position(), m_picture->look.camera) : Entity();
        !dead.isNull() && !(hit && hit->isPoint)) {
        drag.clicked = dead;
        return;
    }
    // A floor fills the picture, so a solid moves only once it is selected.
    if (hit && hit->isPoint && !m_session.sharedSelection()->contains(hit->entity)) {
        pick(hit->entity, event.modifiers());
        drag.clicked.reset();
        drag.moved = hit->entity;
    } else if (hit) {
        drag.moved = selectedWhole(hit->entity);
    }
    if (hit && !drag.moved.isNull() && (hit->isPoint || m_session.whyNot(Ability::Change).isEmpty()))
        drag.kind = Drag::Kind::Move;
}

void ViewportInput::move(const QMouseEvent& event)
{
    if (!m_drag)
        return;
    const QPointF pixels = event.position() - m_drag->pressedAt;
    if (m_drag->gesture == 0 && pixels.manhattanLength() >= QApplication::startDragDistance())
        m_drag->gesture = m_session.beginGesture();
    if (m_drag->gesture == 0)
        return;
    const Drag drag = *m_drag;
    if (drag.kind == Drag::Kind::Move) {
        moveEntity(drag, pixels, event.modifiers().testFlag(Qt::ShiftModifier));
        return;
    }
    m_camera = drag.camera;
    if (drag.kind == Drag::Kind::Orbit)
        m_camera.orbit(pixels);
    else
        m_camera.centre -= m_camera.acrossScreen(pixels);
    Q_EMIT cameraMoved(drag.kind == Drag::Kind::Pan);
}

void ViewportInput::release(const QMouseEvent& event)
{
    const std::optional<Drag> drag = m_drag;
    m_drag.reset();
    if (!drag || drag->gesture != 0 || !drag->clicked)
        return;
    if (!drag->clicked->isNull())
        pick(*drag->clicked, event.modifiers());
    else if (event.modifiers() == Qt::NoModifier)
        m_session.select({});
}

bool ViewportInput::steer(const QKeyEvent& event)
{
    constexpr double stride = 40;
    const auto along = [&event](Qt::Key less, Qt::Key more) {
        return (event.key() == more ? stride : 0) - (event.key() == less ? stride : 0);
    };
    const QPointF pixels(along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down));
    if (pixels.isNull() || event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
        return false;
    const bool orbits = m_camera.view() == View::Orbit && !event.modifiers().testFlag(Qt::ShiftModifier);
    if (orbits)
        m_camera.orbit(-pixels / 2);
    else
        m_camera.centre += m_camera.acrossScreen(pixels);
    Q_EMIT cameraMoved(!orbits);
    return true;
}

void ViewportInput::pick(Entity entity, Qt::KeyboardModifiers modifiers)
{
    std::vector<Entity> selection;
    if (modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier))
        selection = m_session.selection();
    if (std::erase(selection, entity) == 0)
        selection.push_back(entity);
    m_session.select(std::move(selection));
}

void ViewportInput::moveEntity(const Drag& drag, QPointF pixels, bool isUpwards)
{
    const Scene& scene = *drag.scene;
    glm::dvec3 way = drag.camera.acrossScreen(pixels);
    if (scene.isInScreenSpace(drag.moved.index))
        way = {pixels.x(), pixels.y(), 0};
    else if (drag.camera.view() == View::Orbit)
        way = isUpwards ? drag.camera.upwards(pixels) : drag.camera.alongGround(pixels);
    for (const edit::SetFields& change : Placer(*scene.world, scene.settings.layers).moved(drag.moved, way))
        m_session.apply(change, drag.gesture);
}

} // namespace orrery
