#include "inspector/panels/explain/ExplainPanel.h"

#include "ecs/query/Explain.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/OutlineView.h"
#include "inspector/widgets/QueryLine.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace orrery {
namespace {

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

} // namespace

ExplainPanel::ExplainPanel(Session& session)
    : Panel(session), m_subjects(new QComboBox), m_query(new QueryLine(session)),
      m_view(new OutlineView(session, "explanation", tr("Explanation"), {tr("Term"), tr("Result"), tr("Because")},
                             {"", "unknown", ""})),
      m_job(errorReporter())
{
    setPaceWhilePlaying(std::chrono::milliseconds(250));
    setShareWhilePlaying(m_job, detailShare);
    m_subjects->setObjectName("explained");
    m_subjects->setAccessibleName(tr("What to explain"));
    m_subjects->addItem(tr("Query"));
    m_subjects->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_subjects->setMinimumContentsLength(11);
    m_query->setObjectName("explainedQuery");
    m_view->setOpenDepth(8);
    auto* header = new QHBoxLayout;
    header->addWidget(m_subjects);
    header->addWidget(m_query, 1);
    column().addLayout(header);
    column().addWidget(m_view);

    connect(m_subjects, &QComboBox::activated, this, &ExplainPanel::askAnew);
    connect(m_query, &QLineEdit::textChanged, this, &ExplainPanel::askAnew);
    connect(&session, &Session::selectionChanged, this, &ExplainPanel::askAnew);
    connect(&session, &Session::worldOpened, this, [this] {
        m_subjects->setCurrentIndex(0);
        m_query->clear();
    });
}

void ExplainPanel::listSystems()
{
    QStringList names;
    for (const SystemInfo& system : session().world().schedule().systems)
        names << toQt(system.name);
    QStringList listed;
    for (int item = 1; item < m_subjects->count(); ++item)
        listed << m_subjects->itemData(item).toString();
    if (names == listed)
        return;
    const QVariant chosen = m_subjects->currentData();
    while (m_subjects->count() > 1)
        m_subjects->removeItem(1);
    for (const QString& name : names)
        m_subjects->addItem(toQt(printable(name.toStdString())), name);
    m_subjects->setCurrentIndex(std::max(m_subjects->findData(chosen), 0));
}

void ExplainPanel::askAnew()
{
    m_job.cancel();
    requestRefresh();
}

void ExplainPanel::goTo(const Place& place)
{
    if (!place.query && place.system.isEmpty())
        return;
    listSystems();
    m_subjects->setCurrentIndex(place.system.isEmpty() ? 0 : m_subjects->findData(place.system));
    m_query->setText(place.query.value_or(""));
    askAnew();
}

void ExplainPanel::refresh()
{
    listSystems();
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
