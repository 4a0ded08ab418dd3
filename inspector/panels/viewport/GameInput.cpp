#include "inspector/panels/viewport/GameInput.h"

#include "ecs/world/Input.h"
#include "inspector/analysis/input/InputState.h"
#include "inspector/widgets/Controls.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLabel>

namespace orrery {
namespace {

/// Empty for one that the Input has no field for.
std::string gameKeyName(int key)
{
    static const std::map<int, std::string> named{
        {Qt::Key_Left, "left"},   {Qt::Key_Right, "right"},  {Qt::Key_Up, "up"},       {Qt::Key_Down, "down"},
        {Qt::Key_Space, "space"}, {Qt::Key_Return, "enter"}, {Qt::Key_Enter, "enter"}, {Qt::Key_Shift, "shift"}};
    if (key >= Qt::Key_A && key <= Qt::Key_Z)
        return {static_cast<char>('a' + (key - Qt::Key_A))};
    if (key >= Qt::Key_0 && key <= Qt::Key_9)
        return "digit" + std::to_string(key - Qt::Key_0);
    const auto found = named.find(key);
    return found == named.end() ? std::string() : found->second;
}

std::int64_t placeOnKeyboard(const QKeyEvent& event)
{
    return event.nativeScanCode() != 0 ? -std::int64_t{event.nativeScanCode()} : event.key();
}

bool staysWithWindow(const QKeyEvent& event)
{
    return event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier) ||
           (event.key() >= Qt::Key_F1 && event.key() <= Qt::Key_F35) || event.key() == Qt::Key_Tab ||
           event.key() == Qt::Key_Backtab;
}

bool stepsTheWorld(const QKeyEvent& event)
{
    return event.modifiers() == Qt::NoModifier &&
           QList<int>{Qt::Key_F6, Qt::Key_F7, Qt::Key_F8, Qt::Key_F10, Qt::Key_F11}.contains(event.key());
}

} // namespace

GameInput::GameInput(QWidget& viewport, Session& session, const Camera& camera)
    : m_viewport(viewport), m_session(session), m_camera(camera), m_banner(makeHintLabel("gameInput"))
{
    constexpr int pointerIntervalMs = 10;
    m_banner->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_banner->setAutoFillBackground(true);
    m_banner->setContentsMargins(6, 2, 6, 2);
    m_banner->setPalette({});
    m_pointerTimer.setSingleShot(true);
    m_pointerTimer.setInterval(pointerIntervalMs);
    viewport.setMouseTracking(true);
    viewport.installEventFilter(this);
    connect(&m_pointerTimer, &QTimer::timeout, this, &GameInput::send);
    connect(&session, &Session::statusChanged, this, &GameInput::followStatus);
    connect(&session, &Session::worldOpened, this, [this] {
        giveKeysBack();
        m_wasPlaying = false;
    });
}

bool GameInput::worldTakesInput() const
{
    const Moment& moment = m_session.moment();
    return moment.work && findInput(moment.program()->schema());
}

void GameInput::followStatus()
{
    const bool takesInput = worldTakesInput();
    const bool isPlaying = takesInput && m_session.status().playing;
    const bool wasPlaying = std::exchange(m_wasPlaying, isPlaying);
    if (isPlaying && !wasPlaying) {
        m_wasEscaped = false;
        if (m_viewport.isVisible()) {
            if (QApplication::activeWindow() && !QApplication::activeModalWidget())
                m_viewport.activateWindow(); // It may have a window of its own.
            m_viewport.setFocus();
        }
        if (m_viewport.hasFocus())
            takeKeys();
    } else if (!takesInput || (wasPlaying && !isPlaying)) {
        giveKeysBack();
    }
    showBanner();
}

void GameInput::takeKeys()
{
    if (std::exchange(m_hasKeys, true))
        return;
    m_wasEscaped = false;
    const InputState last = InputState::of(m_session.world());
    m_pointer = {last.x, last.y};
    if (m_viewport.underMouse())
        aimAt(m_viewport.mapFromGlobal(QCursor::pos()));
    m_viewport.setCursor(Qt::CrossCursor);
    send();
    showBanner();
}

void GameInput::giveKeysBack()
{
    if (!std::exchange(m_hasKeys, false))
        return;
    m_buttons = {};
    m_skipsClick = false;
    m_viewport.unsetCursor();
    m_viewport.update();
    send();
    showBanner();
}

bool GameInput::eventFilter(QObject* /*watched*/, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (const auto* mouse = dynamic_cast<const QMouseEvent*>(event))
        return follow(*mouse);
    if (const auto* key = dynamic_cast<const QKeyEvent*>(event)) {
        if (type == QEvent::KeyPress)
            return press(*key);
        if (type == QEvent::KeyRelease)
            release(*key);
        else if (claims(*key))
            event->accept();
    } else if (type == QEvent::FocusOut || type == QEvent::Hide) {
        m_keys.clear();
        giveKeysBack();
    } else if (type == QEvent::FocusIn && m_wasPlaying && !m_wasEscaped) {
        takeKeys();
        m_skipsClick = dynamic_cast<const QFocusEvent&>(*event).reason() == Qt::MouseFocusReason &&
                       QApplication::mouseButtons() != Qt::NoButton;
    }
    return type == QEvent::ContextMenu && m_hasKeys;
}

/// Whether a key is kept from the window's shortcuts.
bool GameInput::claims(const QKeyEvent& event)
{
    if (stepsTheWorld(event) && !m_wasPlaying && worldTakesInput())
        takeKeys();
    return m_hasKeys && !staysWithWindow(event);
}

bool GameInput::press(const QKeyEvent& event)
{
    if (staysWithWindow(event))
        return false;
    const std::string name = gameKeyName(event.key());
    if (!m_hasKeys && name == "enter" && worldTakesInput()) {
        takeKeys();
        return true;
    }
    if (m_hasKeys && event.key() == Qt::Key_Escape) {
        m_wasEscaped = true;
        giveKeysBack();
        return true;
    }
    // It is noted even while the game has no keys, for the step that may follow.
    if (!name.empty() && !event.isAutoRepeat() && m_keys.emplace(placeOnKeyboard(event), name).second && m_hasKeys)
        send();
    return m_hasKeys;
}

void GameInput::release(const QKeyEvent& event)
{
    if (!event.isAutoRepeat() && m_keys.erase(placeOnKeyboard(event)) != 0 && m_hasKeys)
        send();
}

bool GameInput::follow(const QMouseEvent& event)
{
    const bool isPress = event.type() == QEvent::MouseButtonPress || event.type() == QEvent::MouseButtonDblClick;
    if (isPress && !m_wasPlaying) // Between steps, a click is for looking at an entity.
        giveKeysBack();
    if (!m_hasKeys)
        return false;
    aimAt(event.position());
    if (event.type() == QEvent::MouseMove) {
        if (!m_pointerTimer.isActive())
            m_pointerTimer.start();
    } else if (!std::exchange(m_skipsClick, false) || !isPress) {
        m_buttons.setFlag(event.button(), isPress);
        send();
    }
    return true;
}

void GameInput::aimAt(QPointF pixel)
{
    const glm::dvec3 place =
        m_camera.centre + m_camera.acrossScreen(pixel - QPointF(m_camera.size.width(), m_camera.size.height()) / 2);
    m_pointer = {place.x, place.y};
}

void GameInput::send()
{
    m_pointerTimer.stop();
    if (!m_session.moment().work)
        return;
    request::SetInput input{.held = {}, .x = m_pointer.x(), .y = m_pointer.y()};
    for (const auto& [place, name] : m_keys) {
        if (m_hasKeys)
            input.held.push_back(name);
    }
    if (m_buttons.testFlag(Qt::LeftButton))
        input.held.emplace_back("mouse");
    if (m_buttons.testFlag(Qt::RightButton))
        input.held.emplace_back("rightMouse");
    m_session.submit(std::move(input));
}

void GameInput::showBanner()
{
    m_banner->setVisible(worldTakesInput());
    if (m_banner->isHidden())
        return;
    const std::uint64_t recorded = m_session.status().lastFrameWithInput;
    const bool replays = recorded > m_session.moment().recorded()->frame();
    QStringList sentences;
    if (replays) {
        sentences << (m_wasPlaying ? tr("Replaying the recorded input, up to frame %1.")
                                   : tr("Running on replays the recorded input, up to frame %1."))
                         .arg(recorded);
    }
    if (m_hasKeys && replays)
        sentences << tr("Press a key to take over.");
    else if (m_hasKeys)
        sentences << (m_wasPlaying ? tr("The game has the keys and the pointer. Esc gives them back.")
                                   : tr("The game has the keys. Esc or a click gives them back."));
    else if (m_wasPlaying && m_wasEscaped)
        sentences << tr("Press Return in the viewport to give the game the keys.");
    else if (m_wasPlaying)
        sentences << tr("Click here to give the game the keys.");
    else if (!replays)
        sentences << tr("Play gives the game the keys and the pointer.");
    m_banner->setText(sentences.join(' '));
    m_banner->setBackgroundRole(m_hasKeys ? QPalette::Highlight : QPalette::Window);
    m_banner->setForegroundRole(m_hasKeys ? QPalette::HighlightedText : QPalette::WindowText);
}

} // namespace orrery
