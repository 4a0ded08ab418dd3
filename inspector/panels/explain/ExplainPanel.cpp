#include "inspector/panels/explain/ExplainPanel.h"

#include "ecs/query/Explain.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"
#include "inspector/widgets/QueryLine.h"

#include <QComboBox>
#include <QHeaderView>
#include <QVBoxLayout>

namespace orrery {
namespace {

// The items of the list. One for each system follows.
constexpr int allSystemsItem = 0;
constexpr int queryItem = 1;

struct Asking {
    SnapshotPtr world;
    Entity entity;
    std::string query;
    std::optional<SystemInfo> system;
    Definitions definitions = Definitions::Hidden;
};

struct Answer {
    Explanation explanation;
    std::vector<Elimination> eliminations;
    QString error;
};

Answer answerTo(const Asking& question, const std::stop_token& stop)
{
    const Snapshot& world = *question.world;
    const Entity entity = world.isAlive(question.entity) ? question.entity : Entity();
    Answer answer;
    try {
        if (question.system)
            answer.explanation = explain(world, entity, world.schedule(), *question.system);
        else if (!entity.isNull())
            answer.explanation = explain(world, entity, question.query);
        answer.eliminations = eliminations(world, question.query, question.definitions, stop);
    } catch (const QueryError& error) {
        answer.error = toQt(error.what());
    }
    return answer;
}

/// A part that fails inside a term that passes, as in Not, is nothing to mend.
OutlineRow verdictRowWithin(const Verdict& verdict, bool isHarmless)
{
    OutlineRow row{{toQt(verdict.text), ExplainPanel::tr("unknown"), toQt(verdict.detail)}, OutlineRow::Tone::Warning};
    if (verdict.passed) {
        const bool passed = *verdict.passed;
        row.cells[1] = passed ? ExplainPanel::tr("pass") : ExplainPanel::tr("fail");
        row.tone = passed ? OutlineRow::Tone::Plain : OutlineRow::Tone::Bad;
        row.icon = passed ? namedIcon("check", goodColor()) : namedIcon("close", errorColor());
    }
    if (isHarmless) {
        row.tone = OutlineRow::Tone::Muted;
        row.icon = {};
    }
    return row.withChildrenOf(verdict.operands, [isMet = isHarmless || verdict.passed == true](const Verdict& part) {
        return verdictRowWithin(part, isMet);
    });
}

OutlineRow verdictRow(const Verdict& verdict)
{
    return verdictRowWithin(verdict, false);
}

OutlineRow matchRow(const Asking& question, const Explanation& explanation)
{
    if (question.entity.isNull())
        return {{ExplainPanel::tr("Select an entity to see why it matches or not.")}, OutlineRow::Tone::Muted};
    QString title = ExplainPanel::tr("%1 is not alive at this moment");
    if (const std::optional<bool> matches = explanation.matches(); !matches)
        title = ExplainPanel::tr("%1 may match");
    else if (question.world->isAlive(question.entity))
        title = *matches ? ExplainPanel::tr("%1 matches") : ExplainPanel::tr("%1 does not match");
    return OutlineRow{{title.arg(referenceText(*question.world, question.entity))}, OutlineRow::Tone::Heading}
        .withChildrenOf(explanation.terms, verdictRow);
}

OutlineRow answerOutline(const Asking& question, const Answer& answer)
{
    std::vector<OutlineRow> sections{matchRow(question, answer.explanation)};
    if (const std::vector<Verdict>& schedule = answer.explanation.schedule; !schedule.empty()) {
        const bool runs = std::ranges::count(schedule, false, &Verdict::passed) == 0;
        sections.push_back(
            OutlineRow{{runs ? ExplainPanel::tr("The system runs") : ExplainPanel::tr("The system does not run")},
                       OutlineRow::Tone::Heading}
                .withChildrenOf(schedule, verdictRow));
    }
    if (!answer.eliminations.empty()) {
        sections.push_back(OutlineRow{{ExplainPanel::tr("Of all entities")}, OutlineRow::Tone::Heading}.withChildrenOf(
            answer.eliminations, [](const Elimination& step) {
                return OutlineRow{{toQt(step.text), "",
                                   ExplainPanel::tr("rules out %1, leaving %2").arg(step.alone).arg(step.remaining)}};
            }));
    }
    return OutlineRow().withChildren(std::move(sections));
}

/// The values that decided it, which for a modifier are those of its parts.
QString groundsOf(const Verdict& verdict)
{
    QStringList parts{toQt(verdict.detail)};
    for (const Verdict& operand : verdict.detail.empty() ? verdict.operands : std::vector<Verdict>())
        parts << groundsOf(operand);
    parts.removeAll(QString());
    return parts.join(", ");
}

/// Whether it works on the entity. If not, the detail is the first reason.
Verdict verdictOfSystem(const Snapshot& world, Entity entity, const SystemInfo& system)
{
    Verdict whole{system.name, std::nullopt};
    try {
        Explanation explanation = explain(world, entity, world.schedule(), system);
        whole.passed = explanation.matches();
        whole.operands = std::move(explanation.terms);
        std::ranges::copy_if(explanation.schedule, std::back_inserter(whole.operands),
                             [](const Verdict& verdict) { return verdict.passed == false; });
    } catch (const QueryError& error) {
        whole.detail = error.what();
    }
    const auto failed = std::ranges::find_if(whole.operands, [](const Verdict& part) { return part.passed == false; });
    const auto unknown = std::ranges::find_if(whole.operands, [](const Verdict& part) { return !part.passed; });
    if (system.queries.empty()) {
        // A game that was recorded or attached to does not tell them.
        whole.passed.reset();
        whole.detail =
            (system.access.exclusive ? ExplainPanel::tr("its query is not known") : ExplainPanel::tr("it has no query"))
                .toStdString();
    } else if (failed != whole.operands.end()) {
        whole.passed = false;
        const std::string grounds = groundsOf(*failed).toStdString();
        whole.detail = grounds.ends_with(failed->text) ? grounds : failed->text + ": " + grounds;
    } else if (unknown != whole.operands.end()) {
        whole.detail = ExplainPanel::tr("perhaps, by %1").arg(toQt(unknown->text)).toStdString();
    }
    return whole;
}

/// Those that work on it come first, and those that cannot be told last.
std::vector<Verdict> verdictsOfSystems(const Snapshot& world, Entity entity)
{
    std::vector<Verdict> verdicts;
    for (const SystemInfo& system : world.schedule().systems) {
        if (world.isAlive(entity) && !system.isSync)
            verdicts.push_back(verdictOfSystem(world, entity, system));
    }
    std::ranges::stable_sort(verdicts, std::greater(), &Verdict::passed);
    return verdicts;
}

OutlineRow systemRow(const Verdict& verdict)
{
    OutlineRow row = verdictRow(verdict);
    row.tone = verdict.passed ? OutlineRow::Tone::Plain : OutlineRow::Tone::Muted;
    if (!verdict.passed)
        row.icon = namedIcon("why");
    return row;
}

} // namespace

ExplainPanel::ExplainPanel(Session& session)
    : Panel(session), m_subjects(new QComboBox), m_query(new QueryLine(session)),
      m_view(new OutlineView(session, "explanation", tr("Explanation"), {tr("Term"), tr("Result"), tr("Because")},
                             {"", "unknown", ""})),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    m_subjects->setObjectName("explained");
    m_subjects->setAccessibleName(tr("What to explain"));
    m_subjects->addItems({tr("All systems"), tr("Query")});
    m_subjects->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_subjects->setMinimumContentsLength(11);
    m_query->setObjectName("explainedQuery");
    m_view->setColumnHidden(1, true); // The icons say it.
    m_view->setHeaderHidden(true);
    m_view->header()->setSectionResizeMode(0, QHeaderView::Interactive);
    m_view->setFrameShape(QFrame::NoFrame);
    addTitleAction(widgetAction(*this, m_subjects));
    column().addWidget(m_query);
    column().addWidget(m_view);

    connect(m_subjects, &QComboBox::activated, this, &ExplainPanel::askAnew);
    connect(m_query, &QLineEdit::textChanged, this, &ExplainPanel::askAnew);
    connect(&session, &Session::selectionChanged, this, &ExplainPanel::askAnew);
    connect(&session, &Session::worldOpened, this, [this] {
        m_subjects->setCurrentIndex(allSystemsItem);
        m_query->clear();
        m_isAskedFor = false;
    });
    connect(&session, &Session::pickChanged, this, [this] { m_isAskedFor = false; });
}

bool ExplainPanel::applies() const
{
    return m_isAskedFor || (session().picked().kind <= Picked::Kind::Batch && !session().selection().empty() &&
                            (!session().world().schedule().systems.empty() || m_subjects->currentIndex() == queryItem));
}

void ExplainPanel::resizeEvent(QResizeEvent* /*event*/)
{
    m_view->setColumnWidth(0, width() * 2 / 5);
}

void ExplainPanel::listSystems()
{
    QStringList names;
    for (const SystemInfo& system : session().world().schedule().systems)
        names << toQt(system.name);
    QStringList listed;
    for (int item = queryItem + 1; item < m_subjects->count(); ++item)
        listed << m_subjects->itemData(item).toString();
    if (names == listed)
        return;
    const QVariant chosen = m_subjects->currentData();
    const int before = std::min(m_subjects->currentIndex(), queryItem + 1);
    while (m_subjects->count() > queryItem + 1)
        m_subjects->removeItem(queryItem + 1);
    for (const QString& name : names)
        m_subjects->addItem(toQt(printable(name.toStdString())), name);
    m_subjects->setCurrentIndex(before <= queryItem ? before : std::max(m_subjects->findData(chosen), allSystemsItem));
}

void ExplainPanel::askAnew()
{
    m_job.cancel();
    requestRefresh();
}

void ExplainPanel::goTo(const Place& place)
{
    m_isAskedFor = true;
    if (!place.query && place.system.isEmpty())
        return;
    listSystems();
    m_subjects->setCurrentIndex(place.system.isEmpty() ? queryItem
                                                       : std::max(m_subjects->findData(place.system), allSystemsItem));
    m_query->setText(place.query.value_or(""));
    askAnew();
}

void ExplainPanel::refresh()
{
    listSystems();
    const bool isOfAll = m_subjects->currentIndex() == allSystemsItem;
    m_query->setHidden(isOfAll);
    if (std::exchange(m_wasOfAll, isOfAll) != isOfAll)
        m_view->showRows({});
    m_view->setOpenDepth(isOfAll ? 0 : 8);
    if (isOfAll) {
        m_job.refresh([this, world = session().moment().world, entity = session().current()](const std::stop_token&) {
            return [this, verdicts = verdictsOfSystems(*world, entity)] {
                m_view->showRows(OutlineRow().withChildrenOf(verdicts, systemRow),
                                 tr("Select a living entity to see which systems work on it, and why others do not."));
            };
        });
        return;
    }
    Asking question{
        session().moment().world, session().current(), m_query->text().toStdString(), {}, session().definitions()};
    if (const SystemInfo* system =
            question.world->schedule().find(m_subjects->currentData().toString().toStdString())) {
        question.system = *system;
        question.query = system->queries.empty() ? "" : system->queries.front().text;
        if (const QSignalBlocker blocker(m_query); m_query->text() != toQt(question.query))
            m_query->setText(toQt(question.query));
    }
    m_query->setReadOnly(question.system.has_value());
    m_job.refresh([this, question](const std::stop_token& stop) {
        return [this, question, answer = answerTo(question, stop)] {
            m_view->showRows(answer.error.isEmpty() ? answerOutline(question, answer) : OutlineRow(), answer.error);
        };
    });
}

} // namespace orrery
