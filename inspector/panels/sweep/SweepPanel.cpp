#include "inspector/panels/sweep/SweepPanel.h"

#include "ecs/base/Named.h"
#include "ecs/runtime/schedule/Executor.h"
#include "inspector/analysis/sweep/Sweep.h"
#include "inspector/panels/sweep/SweepChart.h"
#include "inspector/panels/sweep/SweepText.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>
#include <QTreeView>

namespace orrery {
namespace {

/// The revisions of the edits of entities and resources, up to that one.
std::vector<std::uint64_t> entityEditsOf(const Moment& moment, std::uint64_t upTo)
{
    std::vector<std::uint64_t> revisions;
    for (const MadeEdit& made : moment.work ? std::span(moment.work->edits) : std::span<const MadeEdit>()) {
        if (made.part != MadeEdit::Part::Program && made.revision <= upTo)
            revisions.push_back(made.revision);
    }
    return revisions;
}

/// The slowest of the frame on show, or else the first that has rows to split.
std::string likeliestToSweep(const Moment& moment)
{
    const std::vector<SystemInfo>& systems = moment.world->schedule().systems;
    const auto best = std::ranges::max_element(systems, {}, [&moment](const SystemInfo& system) {
        const SystemRun* run = detail::findNamed(moment.trace->runs, system.name);
        return std::pair(system.canRun() && system.settings.batchSize && !system.queries.empty(),
                         run ? run->time.duration : Duration());
    });
    return best == systems.end() ? std::string() : best->name;
}

} // namespace

SweepPanel::SweepPanel(Session& session)
    : Panel(session), m_systems(new QComboBox), m_sweep(makeAction(*this, "plot", tr("Sweep"), {}, [this] { ask(); })),
      m_cancel(makeAction(*this, "stop", tr("Cancel"), {}, [this] { m_job.giveUp(); })),
      m_apply(makeAction(*this, "check", tr("Use This Setting"), {}, [this] { applyChosen(); })),
      m_status(makePlainLabel("sweepStatus")), m_outdated(makePlainLabel("sweepOutdated")),
      m_scope(makePlainLabel("sweepScope")), m_chart(new SweepChart),
      m_table(makeRowView(m_model, "sweepTable", tr("Sweep"))),
      m_job([this](const QString& message) { end(toQt(printable(message.toStdString()))); })
{
    m_job.setTitle(tr("Sweeping"), [this] { end(tr("The sweep was cancelled.")); });
    m_systems->setObjectName("sweepSystem");
    m_systems->setAccessibleName(tr("The system to sweep"));
    m_systems->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_systems->setMinimumContentsLength(14);
    auto* controls = new QHBoxLayout;
    controls->setContentsMargins(6, 2, 6, 2);
    controls->addWidget(m_systems);
    for (const auto& [action, name] :
         {std::pair(m_sweep, "sweepStart"), {m_cancel, "sweepCancel"}, {m_apply, "sweepApply"}}) {
        QToolButton* button = makeTextButton(action);
        button->setObjectName(name);
        button->setAutoRaise(false);
        controls->addWidget(button);
    }
    controls->addStretch();
    column().addLayout(controls);
    for (QLabel* label : {m_outdated, m_status, m_scope}) {
        label->setWordWrap(true);
        label->setContentsMargins(6, 2, 6, 2);
    }
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* results = new QHBoxLayout;
    results->addWidget(m_chart, 1);
    results->addWidget(m_table, 1);
    column().addWidget(m_outdated);
    column().addWidget(m_status);
    column().addLayout(results, 1);
    column().addWidget(m_scope);
    setFocusProxy(m_systems);

    connect(m_systems, &QComboBox::activated, this,
            [this](int index) { choose(m_names.at(static_cast<std::size_t>(index))); });
    connect(m_chart, &SweepChart::pointClicked, this,
            [this](int position) { m_table->setCurrentIndex(m_model.index(position, 0)); });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &SweepPanel::updateActions);
    connect(&session, &Session::statusChanged, this, &SweepPanel::followStatus);
    connect(&session, &Session::pickChanged, this, [this] {
        if (const Picked& picked = this->session().picked();
            picked.kind == Picked::Kind::System && m_state == State::Idle)
            choose(picked.name);
    });
    connect(&session, &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_results.clear();
        m_system.clear();
        m_model.showReport(nullptr, nullptr);
        m_chart->showReport(nullptr, nullptr);
        m_state = State::Idle;
        m_message.clear();
    });
}

std::shared_ptr<const SweepReport> SweepPanel::report() const
{
    const auto found = m_results.find(m_system);
    return found == m_results.end() ? nullptr : found->second.report;
}

void SweepPanel::refresh()
{
    listSystems();
    showResult();
    updateActions();
}

void SweepPanel::listSystems()
{
    std::vector<std::string> names = detail::namesOf(session().world().schedule().systems);
    if (m_state == State::Idle && std::ranges::count(names, m_system) == 0)
        m_system = likeliestToSweep(session().moment());
    if (names != m_names) {
        m_names = std::move(names);
        m_systems->clear();
        for (const std::string& name : m_names)
            m_systems->addItem(toQt(printable(name)));
    }
    m_systems->setCurrentIndex(static_cast<int>(std::ranges::find(m_names, m_system) - m_names.begin()));
}

void SweepPanel::choose(std::string system)
{
    m_system = std::move(system);
    m_message.clear();
    requestRefresh();
}

void SweepPanel::ask()
{
    m_state = State::Pausing;
    m_message.clear();
    if (session().status().playing)
        session().submit(request::SetPlaying{false});
    followStatus();
}

void SweepPanel::followStatus()
{
    const bool isPlaying = session().status().playing;
    if (m_state == State::Pausing && !isPlaying) {
        start();
    } else if (m_state == State::Sweeping && isPlaying) {
        m_job.cancel();
        end(tr("The sweep was cancelled, since playing disturbs its times."));
    }
    requestRefresh();
}

/// Unlike other jobs it does not give way: its threads would inherit that, and be timed with it.
void SweepPanel::start()
{
    m_state = State::Sweeping;
    const Moment& moment = session().moment();
    m_job.restart([this, from = moment.recorded(), edits = entityEditsOf(moment, moment.recorded()->revision),
                   question = SweepQuestion{m_system, session().status().threads, defaultThreadCount()},
                   &catalog = session().catalog()](const std::stop_token& stop) {
        const std::shared_ptr<const SweepReport> made = freedInBackground(
            sweepSettings(from->snapshot(), catalog.host(stop), question, BackgroundJob::reportProgress));
        return [this, made, edits] {
            m_results[made->system] = {made, edits};
            end({});
        };
    });
}

void SweepPanel::end(const QString& message)
{
    m_state = State::Idle;
    m_message = message;
    requestRefresh();
}

QString SweepPanel::whyNotSweep() const
{
    const Snapshot& world = session().world();
    if (world.schedule().systems.empty())
        return tr("This world has no systems to time.");
    if (!session().moment().work && world.info().plugins.empty())
        return tr("A sweep runs the systems again, and the code of these is in their game. Change the setting there, "
                  "and compare the times in Profile.");
    return {};
}

QString SweepPanel::whyOutdated(const Result& result) const
{
    const Moment& moment = session().moment();
    if (!result.report->hasSameProgramAs(*moment.program()))
        return tr("These times are of an earlier program: systems or types have changed since.");
    if (result.entityEdits != entityEditsOf(moment, std::numeric_limits<std::uint64_t>::max()))
        return tr("These times are from before the entities were edited.");
    return {};
}

const SweepPoint* SweepPanel::currentPoint() const
{
    const SystemInfo* system = session().moment().program()->schedule().find(m_system);
    const std::shared_ptr<const SweepReport> shown = report();
    return shown && system ? shown->find(system->settings.batchSize.value_or(0), session().status().threads) : nullptr;
}

const SweepPoint* SweepPanel::chosenPoint() const
{
    const std::shared_ptr<const SweepReport> shown = report();
    const int row = m_table->selectionModel()->selectedRows().value(0).row();
    return shown && row >= 0 && row < std::ssize(shown->points) ? &shown->points[static_cast<std::size_t>(row)]
                                                                : nullptr;
}

void SweepPanel::showResult()
{
    const std::shared_ptr<const SweepReport> shown = report();
    const SweepPoint* current = currentPoint();
    m_model.showReport(shown, current);
    m_chart->showReport(shown, current);
    m_table->setVisible(shown != nullptr);
    if (shown) {
        m_table->setColumnHidden(SweepModel::SizeColumn, !shown->isSplit);
        for (int column = 0; column < SweepModel::NoteColumn; ++column)
            m_table->resizeColumnToContents(column);
    }
    setTextColor(*m_outdated, warningColor());
    setTextColor(*m_scope, mutedColor());
    m_outdated->setText(shown ? whyOutdated(m_results.at(m_system)) : QString());
    m_outdated->setHidden(m_outdated->text().isEmpty());
    m_scope->setText(shown ? SweepText::scope(*shown) : QString());
    if (m_state != State::Idle)
        m_status->setText(tr("Sweeping %1…").arg(toQt(printable(m_system))));
    else if (!m_message.isEmpty())
        m_status->setText(m_message);
    else if (shown)
        m_status->setText(SweepText::verdict(*shown, current));
    else if (const QString obstacle = whyNotSweep(); !obstacle.isEmpty())
        m_status->setText(obstacle);
    else
        m_status->setText(
            tr("Sweep times this system with many batch sizes and thread counts, on a copy of the world."));
}

void SweepPanel::updateActions()
{
    const bool isIdle = m_state == State::Idle;
    const SweepPoint* chosen = chosenPoint();
    m_systems->setEnabled(isIdle);
    enableUnless(*m_sweep, whyNotSweep(), isIdle);
    m_cancel->setEnabled(!isIdle);
    enableUnless(*m_apply, session().whyNot(Ability::Restructure),
                 isIdle && chosen && chosen->failure.empty() && chosen != currentPoint());
    m_chart->setChosen(m_table->selectionModel()->selectedRows().value(0).row());
}

void SweepPanel::applyChosen()
{
    const std::shared_ptr<const SweepReport> shown = report();
    const SweepPoint point = *chosenPoint();
    const unsigned threads = session().status().threads;
    if (point.threads != threads) {
        session().submit(request::SetThreads{point.threads});
        session().notify(Notice::Level::Info,
                         tr("Threads went from %1 to %2. That is set in the toolbar, and Undo leaves it.")
                             .arg(threads)
                             .arg(point.threads));
    }
    if (shown->isSplit)
        session().apply(edit::ConfigureSystem{.name = shown->system, .batchSize = point.batchSize});
}

} // namespace orrery
