#include "app/window/StatusBar.h"

#include "app/window/Area.h"
#include "app/window/WorkInProgress.h"
#include "app/window/Workspace.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/PlotDrops.h"

#include <QEvent>
#include <QLabel>
#include <QToolButton>

namespace orrery {

StatusBar::StatusBar(Session& session, Document& document, Workspace& workspace)
    : m_session(session), m_workspace(workspace), m_notice(makeCaption("notice"))
{
    setSizeGripEnabled(false);
    // The Console's comes last, since its counts would move the others from under the pointer.
    for (QAction* action : workspace.drawerActions().mid(1) + workspace.drawerActions().first(1))
        addWidget(makeTextButton(action));
    acceptPlotDrops(*this, session); // It has the button of the Plots, which is easy to miss.
    addWidget(m_notice, 1);
    addPermanentWidget(new WorkInProgress(document));
    workspace.panel("messages")->installEventFilter(this);

    connect(workspace.drawerActions().front(), &QAction::triggered, this, [this](bool isOpen) {
        if (isOpen && m_unreadErrors + m_unreadWarnings + m_problems + m_hints != 0)
            m_workspace.reveal(m_unreadErrors + m_unreadWarnings != 0 ? "messages" : "problems");
    });
    connect(&session, &Session::problemsCounted, this, [this](std::size_t errors, std::size_t hints) {
        m_problems = errors;
        m_hints = hints;
        showBadge();
    });
    connect(&session, &Session::statusChanged, this, [this] {
        if (m_session.status().playing && m_problems + m_hints != 0) {
            m_problems = m_hints = 0; // They are counted only while paused.
            showBadge();
        }
    });
    connect(&session, &Session::momentChanged, this, &StatusBar::dropMendedError);
    connect(&session, &Session::noticed, this, &StatusBar::showNotice);
    connect(&session, &Session::worldOpened, this, [this] {
        m_unreadErrors = m_unreadWarnings = m_problems = m_hints = 0;
        showNotice({Notice::Level::Info, toQt(m_session.world().info().description)});
    });
}

bool StatusBar::eventFilter(QObject* /*object*/, QEvent* event)
{
    if (event->type() == QEvent::Show) {
        m_unreadErrors = m_unreadWarnings = 0;
        showBadge();
    }
    return false;
}

StatusBar::Revisions StatusBar::revisions() const
{
    const std::shared_ptr<const Work>& work = m_session.moment().work;
    return work ? Revisions{work->programRevision, work->startRevision, work->runRevision} : Revisions();
}

void StatusBar::showNotice(const Notice& notice)
{
    const std::array colors = {QColor(), warningColor(), errorColor()};
    m_notice->setText(toQt(printable(notice.text.toStdString())));
    m_notice->setToolTip(plainToolTip(notice.text));
    setTextColor(*m_notice, colors[static_cast<std::size_t>(notice.level)]);
    m_level = notice.level;
    m_noticedAt = revisions();
    if (notice.level != Notice::Level::Info && !m_workspace.panel("messages")->isVisible())
        ++(notice.level == Notice::Level::Error ? m_unreadErrors : m_unreadWarnings);
    showBadge();
}

/// An error is about input that was refused, or a system that failed. Both are over once an edit has gone through and
/// no system is left broken. Messages keeps them.
void StatusBar::dropMendedError()
{
    if (std::exchange(m_noticedAt, revisions()) == revisions() ||
        std::ranges::any_of(m_session.world().schedule().systems,
                            [](const SystemInfo& system) { return !system.failure.empty(); }))
        return;
    m_unreadErrors = 0;
    if (m_level == Notice::Level::Error)
        showNotice({});
    showBadge();
}

void StatusBar::showBadge()
{
    const std::size_t unread = m_unreadErrors + m_unreadWarnings;
    QStringList parts;
    if (m_problems != 0)
        parts << Counts::problems(m_problems);
    if (m_hints != 0)
        parts << Counts::hints(m_hints);
    if (unread != 0)
        parts << Counts::messages(unread);
    Area& console = *m_workspace.areaOf("messages");
    console.setCount("problems", m_problems + m_hints);
    console.setCount("messages", unread);
    QAction& button = *m_workspace.drawerActions().front();
    button.setIconText(parts.isEmpty() ? console.title() : tr("%1: %2").arg(console.title(), parts.join(", ")));
    if (m_problems + unread != 0)
        button.setIcon(namedIcon("warning", m_problems + m_unreadErrors != 0 ? errorColor() : warningColor()));
    else
        button.setIcon({});
}

} // namespace orrery
