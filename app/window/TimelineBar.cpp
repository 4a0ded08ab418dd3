#include "app/window/TimelineBar.h"

#include "inspector/panels/timeline/MatchFinder.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/QueuedChanges.h"

#include <QEvent>
#include <QFileInfo>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QRegularExpression>
#include <QShortcut>
#include <QToolButton>

namespace orrery {

TimelineBar::TimelineBar(QMainWindow& window, Session& session, MatchFinder& matches, QWidget& queryPanel)
    : QToolBar(tr("Timeline"), &window), m_session(session), m_matches(matches),
      m_goTo(makeAction(window, "", tr("&Go to Frame"), Qt::CTRL | Qt::Key_G, [this] { m_frame->setFocus(); })),
      m_toBreakpoint(makeAction(window, "", tr("Back to Brea&kpoint"), Qt::SHIFT | Qt::Key_F5,
                                [this] { m_session.findBreakpoint(Direction::Backwards); })),
      m_bookmark(
          makeAction(window, "", tr("&Bookmark This Moment…"), Qt::CTRL | Qt::Key_B, [this] { askForBookmark(); })),
      m_swap(makeAction(window, "fork", tr("Return to the &Abandoned Future"), {},
                        [this] { m_session.submit(request::SwapFutures{}); })),
      m_clearRange(
          makeAction(window, "close", tr("&Clear the Range"), {}, [this] { m_session.setRange(std::nullopt); })),
      m_clip(makeAction(window, "save", tr("Save the Range as a Cli&p…"), {}, [this] { clip(); })),
      m_runFromHere(makeAction(window, "fork", tr("Run From &Here"), {}, [this] { Q_EMIT worldWanted(); })),
      m_frame(new QLineEdit), m_position(makePlainLabel("position"))
{
    using request::Stride;
    const auto way = [&](const char* icon, const QString& text, const QKeySequence& keys, const Request& request) {
        return makeAction(window, icon, text, keys, [this, request] { m_session.submit(request); });
    };
    m_backwards = {
        makeAction(window, "to-start", tr("To the &Start"), Qt::ALT | Qt::Key_Home,
                   [this] { m_session.submit(request::Seek{m_session.moment().timeline.start()->position}); }),
        way("back-frame", tr("Back One &Frame"), Qt::SHIFT | Qt::Key_F10,
            request::Move{Direction::Backwards, Stride::Frame}),
        way("back-system", tr("Back One S&ystem"), Qt::SHIFT | Qt::Key_F11, request::Move{Direction::Backwards})};
    m_forwards = {
        way("forward-system", tr("Forward &One System"), Qt::CTRL | Qt::Key_F11, request::Move{Direction::Forwards}),
        way("forward-frame", tr("Fo&rward One Frame"), Qt::CTRL | Qt::Key_F10,
            request::Move{Direction::Forwards, Stride::Frame}),
        way("to-end", tr("To the &Latest Moment"), Qt::ALT | Qt::Key_End,
            request::Seek{std::numeric_limits<std::uint64_t>::max()})};

    addMatchActions(window, queryPanel);
    addControls();
    connect(&session, &Session::statusChanged, this, &TimelineBar::showState);
    connect(&session, &Session::rangeChanged, this, &TimelineBar::showState);
    connect(&session, &Session::shownQueryChanged, this, &TimelineBar::showState);
    showState();
}

void TimelineBar::addMatchActions(QMainWindow& window, QWidget& queryPanel)
{
    m_toMatches = {makeAction(window, "previous-match", tr("Pre&vious Match"), Qt::SHIFT | Qt::Key_F3,
                              [this] { m_matches.goToMatch(Direction::Backwards); }),
                   makeAction(window, "next-match", tr("&Next Match"), Qt::Key_F3,
                              [this] { m_matches.goToMatch(Direction::Forwards); })};
    m_markMatches = makeAction(window, "", tr("Mark the &Query's Matches"), {},
                               [this] { m_matches.setOn(m_markMatches->isChecked()); });
    m_markMatches->setCheckable(true);
    connect(&m_matches, &MatchFinder::changed, this, [this] { m_markMatches->setChecked(m_matches.isOn()); });
    // A world's saved query is not searched for until the user has seen it, or asks for a match.
    queryPanel.installEventFilter(this);
    connect(&m_session, &Session::worldOpened, this, [this, &queryPanel] { m_matches.setOn(queryPanel.isVisible()); });
}

bool TimelineBar::eventFilter(QObject* object, QEvent* event)
{
    if (event->type() == QEvent::Show && !event->spontaneous() && qobject_cast<Panel*>(object))
        m_matches.setOn(true);
    return QToolBar::eventFilter(object, event);
}

void TimelineBar::addControls()
{
    auto* bookmarks = new QToolButton;
    bookmarks->setObjectName("bookmarks");
    bookmarks->setIcon(namedIcon("bookmark"));
    bookmarks->setToolTip(tr("Bookmarks"));
    bookmarks->setAccessibleName(tr("Bookmarks"));
    bookmarks->setPopupMode(QToolButton::InstantPopup);
    bookmarks->setMenu(new QMenu(bookmarks));
    connect(bookmarks->menu(), &QMenu::aboutToShow, this, [this, bookmarks] { listBookmarks(*bookmarks->menu()); });
    m_frame->setObjectName("goToFrame");
    m_frame->setPlaceholderText(tr("Go to frame"));
    m_frame->setAccessibleName(m_frame->placeholderText());
    m_frame->setToolTip(tr("A frame's number, or a range such as 10-20 (Ctrl+G)"));
    m_frame->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_frame->setFixedWidth(columnWidthFor(*m_frame, m_frame->placeholderText()));
    connect(m_frame, &QLineEdit::returnPressed, this, &TimelineBar::goToTyped);
    new QShortcut(Qt::Key_Escape, m_frame, m_clearRange, &QAction::trigger, Qt::WidgetShortcut);
    m_position->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    m_position->setMinimumWidth(1);
    auto* toLatest = new QToolButton;
    toLatest->setObjectName("backToLatest");
    toLatest->setText(tr("In the past. Back to the Latest"));
    toLatest->setStyleSheet(
        QString("QToolButton { background: %1; color: black; border-radius: 3px; padding: 3px 6px; }")
            .arg(pastColor().name()));
    connect(toLatest, &QToolButton::clicked, m_forwards.back(), &QAction::trigger);

    setObjectName("timelineBar");
    setIconSize({16, 16});
    setStyleSheet("QToolBar { border: none; padding: 0; spacing: 1px; }");
    addActions(m_backwards + m_forwards);
    addWidget(m_frame);
    // These show only while there is a query, though the menu always has them.
    for (QAction* action : std::as_const(m_toMatches)) {
        QToolButton* button = makeTextButton(action);
        button->setToolButtonStyle(Qt::ToolButtonIconOnly);
        button->setIconSize(iconSize());
        m_matchButtons << addWidget(button);
    }
    m_toLatest = addWidget(toLatest);
    addWidget(m_position);
    m_clip->setIconText(tr("Clip…"));
    m_runFromHere->setToolTip(tr("Make a world that starts as this moment, to run and edit"));
    addAction(m_clearRange);
    m_clipButton = addWidget(makeTextButton(m_clip));
    addActions({m_runFromHere, m_swap});
    for (QAction* action : {m_clearRange, m_runFromHere})
        qobject_cast<QToolButton*>(widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addWidget(bookmarks);
}

void TimelineBar::goToTyped()
{
    static const QRegularExpression form(R"(^\s*(\d{1,18})\s*(?:(?:-|–|to)\s*(\d{1,18})\s*)?$)");
    const QRegularExpressionMatch typed = form.match(m_frame->text().remove(','));
    if (!typed.hasMatch()) {
        m_session.notify(
            Notice::Level::Warning,
            tr("Type a frame's number, or a range such as 10-20; \"%1\" is neither.").arg(m_frame->text()));
        return;
    }
    const Timeline& timeline = m_session.moment().timeline;
    const std::uint64_t frame = typed.captured(1).toULongLong();
    const MomentPtr found = timeline.factsAt(timeline.indexAtFrame(frame));
    if (!typed.captured(2).isEmpty()) {
        const auto kept = [&timeline](std::uint64_t wanted) {
            return std::clamp(wanted, timeline.front()->frame(), timeline.back()->frame());
        };
        const std::uint64_t other = typed.captured(2).toULongLong();
        m_session.setRange(FrameRange{kept(std::min(frame, other)), kept(std::max(frame, other))});
    } else {
        if (found->frame() != frame)
            m_session.notify(Notice::Level::Info,
                             tr("The history has no frame %1, so frame %2 is shown.").arg(frame).arg(found->frame()));
        m_session.submit(request::Seek{found->position, request::Stride::Frame});
    }
    m_frame->setText({}); // Unlike clearing, this leaves the undo keys to the world.
}

void TimelineBar::clip()
{
    if (m_session.range())
        Q_EMIT clipWanted();
    else
        m_session.notify(
            Notice::Level::Info,
            tr("Select the frames first: drag on the timeline with Shift, or press Ctrl+G and type 10-20."));
}

void TimelineBar::addTo(QMenu& menu)
{
    menu.addActions(m_backwards + m_forwards);
    menu.addActions({m_goTo, m_toBreakpoint, m_clearRange, m_clip});
    menu.addSeparator();
    menu.addActions(m_toMatches);
    menu.addAction(m_markMatches);
    menu.addSeparator();
    menu.addActions({m_bookmark, m_swap, m_runFromHere});
}

void TimelineBar::askForBookmark()
{
    m_session.submit(request::Hold{}); // Or the moment could be thinned out while it is being named.
    const MomentPtr moment = m_session.moment().recorded();
    const QString proposed = momentText(*moment);
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Bookmark"));
    dialog->setLabelText(tr("Name:"));
    dialog->setTextValue(proposed);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, proposed, position = moment->position](const QString& typed) {
                m_session.submit(request::SetBookmark{
                    {position, (typed.trimmed().isEmpty() ? proposed : typed.trimmed()).toStdString()}});
            });
    dialog->open();
}

void TimelineBar::listBookmarks(QMenu& menu)
{
    menu.clear();
    const Moment& moment = m_session.moment();
    const Mark* here = nullptr;
    for (const Mark& mark : moment.timeline.bookmarks()) {
        QAction* action =
            menu.addAction(plainMenuText(mark.label), this, [this, mark] { m_session.goToBookmark(mark); });
        action->setCheckable(true);
        action->setChecked(mark.position == moment.recorded()->position);
        here = action->isChecked() ? &mark : here;
    }
    menu.addSeparator();
    menu.addAction(m_bookmark);
    if (here) {
        menu.addAction(tr("Remove \"%1\"").arg(plainMenuText(here->label)), this,
                       [this, position = here->position] { m_session.submit(request::SetBookmark{{position, {}}}); });
    }
}

void TimelineBar::showState()
{
    const Moment& moment = m_session.moment();
    for (QAction* action : m_backwards)
        action->setEnabled(moment.index != 0);
    for (QAction* action : m_forwards)
        action->setEnabled(!moment.isLatest());
    for (QAction* button : std::as_const(m_matchButtons))
        button->setVisible(!m_session.shownQuery().empty());
    m_swap->setVisible(moment.abandoned.size() != 0);
    if (moment.abandoned.size() != 0) {
        m_swap->setToolTip(tr("Return to the abandoned future, frames %1 to %2")
                               .arg(moment.abandoned.front()->frame())
                               .arg(moment.abandoned.back()->frame()));
    }
    m_toLatest->setVisible(!moment.isLatest());
    const std::optional<FrameRange>& range = m_session.range();
    m_clearRange->setVisible(range.has_value());
    m_clipButton->setVisible(range.has_value());
    m_runFromHere->setVisible(!m_session.whyNot(Ability::Change).isEmpty() &&
                              m_session.whyNot(Ability::Step).isEmpty());
    if (range)
        m_clearRange->setIconText(tr("Frames %1 to %2").arg(range->first).arg(range->last));
    m_position->setText(positionText());
}

QString TimelineBar::positionText() const
{
    const ScheduleState& schedule = m_session.world().schedule();
    const std::uint64_t rewound = m_session.moment().recorded()->framesRewound;
    QStringList parts{(schedule.inFrame ? tr("In frame %1") : tr("Frame %1")).arg(schedule.frame + rewound)};
    if (m_session.moment().recorded()->cause.kind == Cause::Kind::Sample)
        parts.front() = tr("Sample %1").arg(schedule.frame);
    else if (const std::shared_ptr<const ScriptPause>& pause = m_session.moment().pause)
        parts << tr("in %1, line %2").arg(toQt(printable(pause->place.system)), QString::number(pause->place.line));
    else if (const SystemInfo* next = schedule.next(); next && !m_session.status().playing)
        // A game that runs elsewhere decides for itself which systems to skip.
        parts << (!m_session.moment().work && next->access.exclusive ? tr("likely next: %1") : tr("next: %1"))
                     .arg(toQt(printable(next->name)));
    else if (schedule.inFrame && !m_session.status().holdsGame)
        parts << tr("next: end of frame");
    if (rewound != 0)
        parts << tr("the game counts it as %1").arg(schedule.frame);
    if (m_session.moment().hasOlderProgram())
        parts << tr("older program");
    if (const std::size_t queued = listedChangeCount(m_session.world()); queued != 0)
        parts << Counts::queuedChanges(queued);
    if (const Moment& moment = m_session.moment(); !moment.isLatest() && m_session.whyNot(Ability::Change).isEmpty()) {
        const QString& obstacle = m_session.status().cannotFork;
        parts << (obstacle.isEmpty() ? tr("running or editing forks") : toQt(printable(obstacle.toStdString())));
    } else if (!m_session.whyNot(Ability::Change).isEmpty() && m_session.status().feed.isEmpty()) {
        const QString dump = QFileInfo(m_session.fileBehind().path).fileName();
        parts << (dump.isEmpty() ? tr("a recording") : toQt(printable(dump.toStdString())));
    }
    if (const QString& feed = m_session.status().feed; !feed.isEmpty())
        parts << feed;
    return parts.join("  ·  ");
}

} // namespace orrery
