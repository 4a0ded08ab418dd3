#include "inspector/panels/order/OrderPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSplitter>
#include <QToolButton>

namespace orrery {
namespace {

QString orderNameText(const std::string& name)
{
    return toQt(printable(name));
}

OutlineView* makeOutcomeView(Session& session, const QString& name, const QString& title, const QString& left,
                             const QString& right)
{
    auto* view = new OutlineView(session, name, title, {OrderPanel::tr("Entity"), OrderPanel::tr("Field"), left, right},
                                 {QString(18, '0'), QString(16, '0'), "", ""});
    view->setRootIsDecorated(false);
    return view;
}

/// Too much to begin at every pause, merely because the panel is in sight.
bool isMuchToTest(const Session& session)
{
    constexpr std::uint64_t mostEntityFrames = 200'000;
    const Timeline& timeline = session.moment().timeline;
    const FrameRange frames =
        session.range().value_or(FrameRange{timeline.front()->frame() + 1, timeline.back()->frame()});
    return (frames.last + 1 - frames.first) * timeline.back()->count(intrinsic::alive) > mostEntityFrames;
}

} // namespace

OrderPanel::OrderPanel(Session& session)
    : Panel(session), m_systems(new QComboBox), m_status(makePlainLabel("orderStatus")),
      m_stop(makeAction(*this, "stop", tr("Stop Testing"), {}, [this] { m_job.giveUp(); })),
      m_again(makeAction(*this, "restart", tr("Test Again"), {}, [this] { start(); })),
      m_swap(makeAction(*this, "swap", tr("Swap Them"), {}, [this] { swapChosen(); })),
      m_pairs(new OutlineView(session, "orderPairs", tr("Pairs of systems"),
                              {tr("First"), tr("Second"), tr("Frame"), tr("What")},
                              {QString(14, '0'), QString(14, '0'), "000000", ""})),
      m_caption(makePlainLabel("orderCaption")),
      m_outcomes(makeOutcomeView(session, "orderOutcomes", tr("The two outcomes"), tr("As it ran"), tr("Swapped"))),
      m_writes(
          makeOutcomeView(session, "orderWrites", tr("The two writes"), tr("After the first"), tr("After the second"))),
      m_job([this](const QString& message) {
          showReport(nullptr, message);
          m_again->setEnabled(true);
      })
{
    m_job.giveWay();
    m_job.setTitle(tr("Testing whether order matters"), [this] { showStopped(); });
    m_systems->setObjectName("orderSystem");
    m_systems->setAccessibleName(tr("The system whose order is tested"));
    m_systems->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_systems->setMinimumContentsLength(12);
    m_pairs->setRootIsDecorated(false);
    m_pairs->setTextElideMode(Qt::ElideRight);
    for (QAction* action :
         {widgetAction(*this, m_systems), m_stop, m_again, widgetAction(*this, makeTextButton(m_swap))})
        addTitleAction(action);

    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    for (const QList<QWidget*>& parts :
         {QList<QWidget*>{m_status, m_pairs}, QList<QWidget*>{m_caption, m_outcomes, m_writes}}) {
        auto* side = new QWidget;
        auto* layout = new QVBoxLayout(side);
        layout->setContentsMargins(0, 0, 0, 0);
        layout->setSpacing(0);
        for (QWidget* part : parts)
            layout->addWidget(part);
        splitter->addWidget(side);
    }
    splitter->setSizes({1000, 1000});
    column().addWidget(splitter);
    setFocusProxy(m_pairs);
    showReport(nullptr, {});

    connect(m_systems, &QComboBox::activated, this, [this](int index) {
        m_system = m_systemNames.value(index - 1);
        requestRefresh();
    });
    connect(&session, &Session::rangeChanged, this, &OrderPanel::requestRefresh);
    connect(&session, &Session::statusChanged, this, &OrderPanel::requestRefresh);
    connect(&session, &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_system.clear();
        m_asked.reset();
        showReport(nullptr, {});
    });
}

void OrderPanel::goTo(const Place& place)
{
    m_system = place.system;
    m_isRequested = true;
    requestRefresh();
}

void OrderPanel::refresh()
{
    listSystems();
    updateSwap();
    const Asked now{session().moment().timeline.back()->id(), session().range(), m_system};
    // While frames keep coming, only a new question is worth starting over for.
    const bool isNewQuestion = !m_asked || m_asked->range != now.range || m_asked->system != now.system;
    const bool isOutdated = isNewQuestion || (m_asked != now && !session().status().playing);
    const bool isRequested = std::exchange(m_isRequested, false);
    if (!isOutdated && (!isRequested || m_report))
        return;
    if (isRequested || !isMuchToTest(session())) {
        start();
        return;
    }
    m_job.cancel();
    m_asked = now;
    showReport(nullptr, tr("There is much to test. Select a range on the timeline, or press Test Again."));
    m_again->setEnabled(true);
}

void OrderPanel::listSystems()
{
    QStringList names;
    for (const SystemInfo& system : session().moment().program()->schedule().systems)
        names << toQt(system.name);
    if (!m_system.isEmpty() && !names.contains(m_system))
        names << m_system;
    if (names != m_systemNames || m_systems->count() == 0) {
        m_systemNames = names;
        m_systems->clear();
        m_systems->addItem(tr("All systems"));
        for (const QString& name : std::as_const(names))
            m_systems->addItem(orderNameText(name.toStdString()));
    }
    m_systems->setCurrentIndex(static_cast<int>(names.indexOf(m_system)) + 1);
}

void OrderPanel::start()
{
    const Moment& moment = session().moment();
    m_asked = Asked{moment.timeline.back()->id(), session().range(), m_system};
    showReport(nullptr, tr("Testing…"));
    m_stop->setEnabled(true);
    m_job.restart([this, timeline = moment.timeline, canRun = moment.work != nullptr, system = m_system.toStdString(),
                   range = session().range().value_or(FrameRange{0, moment.timeline.back()->frame()}),
                   &catalog = session().catalog()](const std::stop_token& stop) {
        const auto report = std::make_shared<const OrderReport>(findOrder(
            timeline, {catalog.host(stop), canRun, system}, range.first, range.last, BackgroundJob::reportProgress));
        return [this, report] { showReport(report, report->summary()); };
    });
}

void OrderPanel::showStopped()
{
    showReport(nullptr, tr("Stopped. Select a range on the timeline, or one system, to test less."));
    m_again->setEnabled(true);
}

void OrderPanel::showReport(std::shared_ptr<const OrderReport> report, const QString& status)
{
    m_chosen = nullptr;
    m_report = std::move(report);
    m_status->setText(status);
    m_stop->setEnabled(false);
    m_again->setEnabled(false);
    const std::size_t count = m_report ? m_report->pairs.size() - m_report->count(OrderPair::Verdict::Same) : 0;
    std::vector<OutlineRow> rows;
    rows.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
        rows.push_back(rowFor(i));
    const bool hasNoFrames = m_report && m_report->wasRun && m_report->lastFrame < m_report->firstFrame;
    m_pairs->showRows(OutlineRow().withChildren(std::move(rows)),
                      hasNoFrames ? tr("Play or step, and then pause. Each frame is run again, with the systems that "
                                       "conflict swapped.")
                                  : QString());
    m_pairs->setRootIsDecorated(OutlineRow::groupSizeFor(count) > 1);
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (m_clicked == std::pair(m_report->pairs[i].first, m_report->pairs[i].second))
            chosen = i;
    }
    if (!m_pairs->rootIsDecorated())
        m_pairs->setCurrentIndex(m_pairs->model()->index(static_cast<int>(chosen), 0));
    choose(count == 0 ? nullptr : &m_report->pairs[chosen]);
}

OutlineRow OrderPanel::rowFor(std::size_t position)
{
    const OrderPair& pair = m_report->pairs[position];
    OutlineRow row{.cells = {orderNameText(pair.first), orderNameText(pair.second), "", ""},
                   .tone = pair.between.empty() || pair.ownFrame ? OutlineRow::Tone::Plain : OutlineRow::Tone::Muted,
                   .onClick = [this, &pair] {
                       m_clicked = {pair.first, pair.second};
                       choose(&pair);
                       goToChosen();
                   }};
    QStringList details;
    if (!pair.differences.listed.empty()) {
        const OutcomeDifference& first = pair.differences.listed.front();
        const QString subject = first.entity.isNull()
                                    ? orderNameText(first.field)
                                    : tr("%1 of %2").arg(orderNameText(first.field), first.entityText);
        row.entity = first.entity;
        row.cells[2] = QString::number(pair.frame);
        details << (pair.verdict == OrderPair::Verdict::Matters ? subject : tr("Both changed %1").arg(subject));
    }
    if (const QString remark = orderRemark(pair); !remark.isEmpty())
        details << orderNameText(remark.toStdString());
    if (!pair.whyUntested.empty() && pair.verdict != OrderPair::Verdict::Matters)
        row.tone = OutlineRow::Tone::Warning;
    row.cells[3] = details.join(". ");
    return row;
}

void OrderPanel::choose(const OrderPair* pair)
{
    m_chosen = pair;
    const bool bothWrote = pair && pair->verdict == OrderPair::Verdict::BothWrote;
    std::vector<OutlineRow> rows;
    QString caption;
    if (pair && !pair->differences.listed.empty()) {
        caption = (bothWrote ? tr("%1 and then %2, in frame %3.") : tr("%1 and %2, at the end of frame %3."))
                      .arg(orderNameText(pair->first), orderNameText(pair->second), QString::number(pair->frame));
        rows.reserve(pair->differences.listed.size() + 1);
        for (const OutcomeDifference& one : pair->differences.listed) {
            rows.push_back({.cells = {one.entityText, orderNameText(one.field), one.texts[0], one.texts[1]},
                            .entity = one.entity,
                            .onClick = [this] { goToChosen(); }});
        }
        if (pair->differences.hasMore)
            rows.push_back({.cells = {tr("More differ than these.")}, .tone = OutlineRow::Tone::Muted});
    }
    m_caption->setText(pair ? (caption + ' ' + orderNameText(orderRemark(*pair).toStdString())).trimmed() : QString());
    (bothWrote ? m_outcomes : m_writes)->hide();
    OutlineView* view = bothWrote ? m_writes : m_outcomes;
    view->showRows(OutlineRow().withChildren(std::move(rows)));
    view->show();
    updateSwap();
}

void OrderPanel::goToChosen()
{
    if (!m_chosen || m_chosen->differences.listed.empty())
        return;
    const bool isFrameEnd = m_chosen->verdict == OrderPair::Verdict::Matters;
    session().submit(request::Seek{m_chosen->position, isFrameEnd ? request::Stride::Frame : request::Stride::Moment});
}

void OrderPanel::updateSwap()
{
    QString obstacle = session().whyNot(Ability::Restructure);
    if (m_chosen && obstacle.isEmpty()) {
        const ScheduleState& schedule = session().moment().program()->schedule();
        const SystemInfo* first = schedule.find(m_chosen->first);
        const SystemInfo* second = schedule.find(m_chosen->second);
        if (!first || !second)
            obstacle = tr("One of them is gone.");
        else if (second < first)
            obstacle = tr("They have been swapped since.");
    }
    enableUnless(*m_swap, obstacle, m_chosen != nullptr);
}

void OrderPanel::swapChosen()
{
    const Timeline timeline = session().moment().timeline;
    const SnapshotPtr latest = timeline.back()->snapshot();
    // The positions are those of the latest moment, where an edit also leaves the run as it is.
    const ScheduleState& schedule = latest->schedule();
    const SystemInfo* first = schedule.find(m_chosen->first);
    const SystemInfo* second = schedule.find(m_chosen->second);
    if (!first || !second) {
        session().notify(Notice::Level::Warning, tr("One of them has left this run. Restart, and swap them there."));
        return;
    }
    session().submit(request::SetPlaying{false});
    session().submit(request::Seek{std::numeric_limits<std::uint64_t>::max()});
    const std::uint64_t gesture = session().beginGesture();
    const std::array swaps{std::pair(first, second), std::pair(second, first)};
    if (first->settings.phase != second->settings.phase) {
        for (const auto& [system, other] : swaps)
            session().apply(edit::ConfigureSystem{.name = system->name, .phase = other->settings.phase}, gesture);
    }
    for (const auto& [system, other] : swaps)
        session().apply(edit::MoveSystem{system->name, static_cast<std::size_t>(other - schedule.systems.data())},
                        gesture);
    session().notify(Notice::Level::Info, tr("%1 now runs before %2. Restart to run so from the start.")
                                              .arg(orderNameText(second->name), orderNameText(first->name)));
}

} // namespace orrery
