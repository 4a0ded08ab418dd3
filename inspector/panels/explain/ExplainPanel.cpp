#include "inspector/panels/explain/ExplainPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/analysis/story/Death.h"
#include "inspector/panels/explain/VerdictRows.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/DeathLink.h"
#include "inspector/widgets/OutlineView.h"
#include "inspector/widgets/QueryErrorLabel.h"
#include "inspector/widgets/QueryLine.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QVBoxLayout>

namespace orrery {
namespace {

// The items of the list. One for each system follows.
constexpr int allSystemsItem = 0;
constexpr int queryItem = 1;

struct Inquiry {
    SnapshotPtr world;
    Entity entity;
    std::string query;
    std::optional<SystemInfo> system;
    Definitions definitions = Definitions::Hidden;
    Past past = {};
};

struct Answer {
    Explanation explanation;
    std::vector<std::pair<QString, std::vector<Elimination>>> eliminations; ///< With a heading for each query.
    std::optional<QueryError> error;
};

void addEliminationsOfEach(Answer& answer, const Inquiry& question, const SystemInfo& system,
                           const std::stop_token& stop)
{
    for (const PublishedQuery& query : system.queries) {
        try {
            answer.eliminations.emplace_back(
                ExplainPanel::tr("Of all entities, for %1").arg(toQt(printable(query.text))),
                eliminations(*question.world, query.text, question.definitions, stop));
        } catch (const QueryError&) {
            continue; // Its verdict says why.
        }
    }
}

Answer answerTo(const Inquiry& question, const std::stop_token& stop)
{
    const Snapshot& world = *question.world;
    const Entity entity = world.isAlive(question.entity) ? question.entity : Entity();
    Answer answer;
    try {
        if (question.system)
            answer.explanation = explain(world, entity, world.schedule(), *question.system);
        else if (!entity.isNull())
            answer.explanation = explain(world, entity, question.query, question.past);
        if (question.system && world.info().provenance.queries.hasNoMainQuery)
            addEliminationsOfEach(answer, question, *question.system, stop);
        else
            answer.eliminations.emplace_back(
                ExplainPanel::tr("Of all entities"),
                eliminations(world, question.query, question.definitions, stop, question.past));
    } catch (const QueryError& error) {
        answer.error = error;
    }
    return answer;
}

OutlineRow matchRow(const Inquiry& question, const Explanation& explanation)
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

OutlineRow answerOutline(const Inquiry& question, const Answer& answer)
{
    std::vector<OutlineRow> sections{matchRow(question, answer.explanation)};
    if (const std::vector<Verdict>& schedule = answer.explanation.schedule; !schedule.empty()) {
        const bool runs = std::ranges::count(schedule, false, &Verdict::passed) == 0;
        QString title = runs ? ExplainPanel::tr("The system runs") : ExplainPanel::tr("The system does not run");
        const bool wasSkipped = question.system && !question.system->skipReason.empty();
        if (wasSkipped)
            title = ExplainPanel::tr("The system did not run");
        // A skip settles it, whatever the queries say, so it comes first.
        sections.insert(wasSkipped ? sections.begin() : sections.end(),
                        OutlineRow{{title}, OutlineRow::Tone::Heading}.withChildrenOf(schedule, verdictRow));
    }
    for (const auto& [title, steps] : answer.eliminations) {
        if (steps.empty())
            continue;
        sections.push_back(
            OutlineRow{{title}, OutlineRow::Tone::Heading}.withChildrenOf(steps, [](const Elimination& step) {
                return OutlineRow{{toQt(step.text), "",
                                   ExplainPanel::tr("rules out %1, leaving %2").arg(step.alone).arg(step.remaining)}};
            }));
    }
    return OutlineRow().withChildren(std::move(sections));
}

/// Empty unless the entity has died in that history.
QString deathLineOf(const Moment& moment, Entity entity, const std::stop_token& stop)
{
    const std::optional<Death> death =
        diedInHistory(moment, entity) ? deathOf(moment.timeline, entity, moment.index, stop) : std::nullopt;
    return death ? ExplainPanel::tr("It was %1").arg(death->text()) : QString();
}

/// Puts a row that leads to the entity's death first, if there is a line for it.
OutlineRow withDeathRow(OutlineRow root, const QString& line, Session& session)
{
    if (line.isEmpty())
        return root;
    const OutlineRow row{.cells = {line},
                         .tone = OutlineRow::Tone::Warning,
                         .onClick = [&session] { goToDeath(session, session.current()); },
                         .icon = namedIcon("story")};
    return {.childCount = root.childCount + 1,
            .childAt = [root, row](std::size_t i) { return i == 0 ? row : root.childAt(i - 1); }};
}

} // namespace

ExplainPanel::ExplainPanel(Session& session)
    : Panel(session), m_subjects(new QComboBox), m_query(new QueryLine(session)),
      m_error(makeQueryErrorLabel("explainError")),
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
    column().addWidget(m_error);
    column().addWidget(m_view);

    connect(m_subjects, &QComboBox::activated, this, [this](int item) {
        if (item == queryItem && m_query->text().isEmpty())
            m_query->setText(toQt(this->session().shownQuery()));
        askAnew();
    });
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
    QStringList builtIn;
    for (const SystemInfo& system : session().world().schedule().systems)
        (system.isBuiltIn ? builtIn : names) << toQt(system.name);
    names << builtIn;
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
    const bool hasEqualQueries = session().world().info().provenance.queries.hasNoMainQuery;
    m_query->setHidden(isOfAll || (hasEqualQueries && m_subjects->currentIndex() != queryItem));
    if (std::exchange(m_wasOfAll, isOfAll) != isOfAll)
        m_view->showRows({});
    m_view->setOpenDepth(isOfAll ? 0 : 8);
    if (isOfAll) {
        m_error->hide();
        m_job.refresh([this, moment = session().moment(), entity = session().current()](const std::stop_token& stop) {
            return [this, verdicts = SystemVerdicts::of(*moment.world, entity, stop),
                    death = deathLineOf(moment, entity, stop)] {
                m_view->showRows(withDeathRow(verdicts.outline(), death, session()),
                                 tr("Select a living entity to see which systems work on it, and why others do not."));
            };
        });
        return;
    }
    Inquiry question{session().moment().world, session().current(),      m_query->text().toStdString(), {},
                     session().definitions(),  session().moment().past()};
    if (const SystemInfo* system =
            question.world->schedule().find(m_subjects->currentData().toString().toStdString())) {
        question.system = *system;
        question.query = system->queries.empty() ? "" : system->queries.front().text;
        if (const QSignalBlocker blocker(m_query); m_query->text() != toQt(question.query))
            m_query->setText(toQt(question.query));
    }
    m_query->setReadOnly(question.system.has_value());
    m_job.refresh([this, question, moment = session().moment()](const std::stop_token& stop) {
        return [this, question, answer = answerTo(question, stop), death = deathLineOf(moment, question.entity, stop)] {
            // One entity may have an answer where another overflows.
            const bool hasRows = !answer.error || !answer.explanation.terms.empty();
            m_view->showRows(withDeathRow(hasRows ? answerOutline(question, answer) : OutlineRow(), death, session()));
            if (answer.error)
                showQueryError(*m_error, question.query, *answer.error);
            else
                m_error->hide();
        };
    });
}

} // namespace orrery
