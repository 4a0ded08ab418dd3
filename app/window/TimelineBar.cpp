#include "app/window/TimelineBar.h"

#include "app/window/TimelineStrip.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QInputDialog>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>
#include <QToolButton>

namespace orrery {
namespace {

constexpr const char* budgetKey = "history/budgetMiB";
constexpr unsigned mebibyteShift = 20;
constexpr int largestBudget = 1'000'000;

} // namespace

TimelineBar::TimelineBar(QMainWindow& window, Session& session, QSettings& settings)
    : QToolBar(tr("Timeline"), &window), m_session(session), m_settings(settings),
      m_toBreakpoint(makeAction(window, "", tr("Back to Brea&kpoint"), Qt::SHIFT | Qt::Key_F5,
                                [this] { m_session.findBreakpoint(Direction::Backwards); })),
      m_bookmark(
          makeAction(window, "", tr("&Bookmark This Moment…"), Qt::CTRL | Qt::Key_B, [this] { askForBookmark(); })),
      m_swap(makeAction(window, "fork", tr("Return to the &Abandoned Future"), {},
                        [this] { m_session.submit(request::SwapFutures{}); })),
      m_budget(makeAction(window, "", tr("&Memory Budget…"), {}, [this] { askForBudget(); })), m_memory(new QToolButton)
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

    auto* bookmarks = new QToolButton;
    bookmarks->setObjectName("bookmarks");
    bookmarks->setIcon(namedIcon("bookmark"));
    bookmarks->setToolTip(tr("Bookmarks"));
    bookmarks->setAccessibleName(tr("Bookmarks"));
    bookmarks->setPopupMode(QToolButton::InstantPopup);
    bookmarks->setMenu(new QMenu(bookmarks));
    connect(bookmarks->menu(), &QMenu::aboutToShow, this, [this, bookmarks] { listBookmarks(*bookmarks->menu()); });
    m_memory->setObjectName("memory");
    m_memory->setMinimumWidth(
        columnWidthFor(*this, tr("%1 of %2 MiB, keeping %3").arg("000.0", "000", resolutionText(10))));
    connect(m_memory, &QToolButton::clicked, m_budget, &QAction::trigger);

    setObjectName("timelineBar");
    setMovable(false);
    setIconSize({16, 16});
    addActions(m_backwards + m_forwards);
    addWidget(new TimelineStrip(session));
    addWidget(bookmarks);
    addAction(m_swap);
    addWidget(m_memory);

    connect(&session, &Session::statusChanged, this, &TimelineBar::showState);
    if (const int stored = settings.value(budgetKey).toInt(); stored >= 1 && stored <= largestBudget)
        session.submit(request::SetBudget{static_cast<std::size_t>(stored) << mebibyteShift});
    showState();
}

void TimelineBar::addTo(QMenu& menu)
{
    menu.addActions(m_backwards + m_forwards);
    menu.addAction(m_toBreakpoint);
    menu.addSeparator();
    menu.addActions({m_bookmark, m_swap, m_budget});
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

void TimelineBar::askForBudget()
{
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Memory Budget"));
    dialog->setLabelText(tr("MiB of history to keep. Lowering it thins the history at once."));
    dialog->setIntRange(1, largestBudget);
    dialog->setIntValue(static_cast<int>(m_session.status().budget >> mebibyteShift));
    connect(dialog, &QInputDialog::intValueSelected, this, [this](int mebibytes) {
        m_settings.setValue(budgetKey, mebibytes);
        m_session.submit(request::SetBudget{static_cast<std::size_t>(mebibytes) << mebibyteShift});
    });
    dialog->open();
}

void TimelineBar::listBookmarks(QMenu& menu)
{
    menu.clear();
    const Moment& moment = m_session.moment();
    const Mark* here = nullptr;
    for (const Mark& mark : moment.timeline.bookmarks()) {
        QAction* action = menu.addAction(plainMenuText(mark.label), this,
                                         [this, seek = request::Seek{mark.position}] { m_session.submit(seek); });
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
    const SourceStatus& status = m_session.status();
    setEnabled(m_session.whyNot(Ability::Travel).isEmpty());
    for (QAction* action : m_backwards)
        action->setEnabled(moment.index != 0);
    for (QAction* action : m_forwards)
        action->setEnabled(!moment.isLatest());
    m_swap->setEnabled(moment.abandoned.size() != 0);
    m_swap->setToolTip(m_swap->isEnabled() ? tr("Return to the abandoned future, frames %1 to %2")
                                                 .arg(moment.abandoned.front()->frame())
                                                 .arg(moment.abandoned.back()->frame())
                                           : tr("Editing the past or running from it leaves a future to return to"));
    const std::size_t unbroken = moment.timeline.firstUnbroken();
    // The oldest stretch is the coarsest, but an edit or a bookmark may cut it short.
    std::uint64_t stride = 0;
    for (std::size_t index = 1; index <= std::min<std::size_t>(unbroken, 16); ++index)
        stride = std::max(stride, moment.timeline.strideAt(index));
    stride = unbroken == 0 ? 0 : std::max(stride, moment.timeline.strideAt(unbroken));
    m_memory->setText(
        tr("%1 of %2 MiB, keeping %3")
            .arg(QString::number(static_cast<double>(status.historyBytes) / (1U << mebibyteShift), 'f', 1),
                 QString::number(status.budget >> mebibyteShift), resolutionText(stride)));
    m_memory->setToolTip(plainToolTip(historyText()));
}

QString TimelineBar::historyText() const
{
    const Timeline& timeline = m_session.moment().timeline;
    QStringList lines{tr("%1 kept.").arg(Counts::moments(timeline.size()))};
    if (const std::size_t unbroken = timeline.firstUnbroken(); unbroken != 0)
        lines << tr("History is thinned before frame %1, and whole from there on.").arg(timeline[unbroken]->frame());
    if (m_session.status().historyBytes > m_session.status().budget)
        lines << tr("The start, the latest moment and the bookmarks always stay, and they alone exceed the budget.");
    lines << tr("Click to set the budget.");
    return lines.join('\n');
}

} // namespace orrery
