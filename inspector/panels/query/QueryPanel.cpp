#include "inspector/panels/query/QueryPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/panels/query/ExpressionShapes.h"
#include "inspector/panels/query/QueryComposer.h"
#include "inspector/panels/query/ResultView.h"
#include "inspector/panels/query/SavedQueries.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/QueryErrorLabel.h"
#include "inspector/widgets/QueryLine.h"
#include "inspector/widgets/define/SystemDialog.h"

#include <QCheckBox>
#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {
namespace {

QString resultCountText(const QueryResult& result)
{
    QString matches = Counts::matches(result.matchCount);
    if (result.listsEntities())
        return matches;
    if (!result.syntax.groups.empty())
        return QueryPanel::tr("Totals of %1, in %2").arg(matches, Counts::rows(result.rowCount()));
    return selectsTotals(result.syntax) ? QueryPanel::tr("Totals of %1").arg(matches) : Counts::rows(result.rowCount());
}

/// Empty if a condition has no answer when it is asked alone, of entities that the others would rule out.
std::vector<Elimination> eliminationsIfAny(const Snapshot& world, const std::string& query, Definitions definitions,
                                           const std::stop_token& stop, const Past& past)
{
    try {
        return eliminations(world, query, definitions, stop, past);
    } catch (const NoAnswer&) {
        return {};
    }
}

} // namespace

QueryPanel::QueryPanel(Session& session)
    : Panel(session), m_line(new QueryLine(session)), m_error(makeQueryErrorLabel("queryError")),
      m_composer(new QueryComposer(session)),
      m_matches(new ResultView(session, "queryResults", tr("Query results"), false)),
      m_totals(new ResultTable(session, "queryTotals", tr("Query totals"), false)),
      m_count(makePlainLabel("queryCount")), m_whyEmpty(makePlainLabel("whyEmpty")),
      m_highlight(new QCheckBox(tr("Highlight"))),
      m_newSystem(
          makeAction(*this, "add", tr("New System from This Query…"), {},
                     [this] { askForNewSystem(this->session(), window(), m_line->text().trimmed().toStdString()); })),
      m_plot(makeTextButton(makeAction(*this, "", tr("Plot over Time"), {},
                                       [this] { this->session().show({"plots", m_line->text().trimmed()}); }))),
      m_job(errorReporter())
{
    addTitleAction(widgetAction(*this, makeTextButton(m_newSystem)));
    setShareWhilePlaying(m_job, listShare);
    m_totals->serveCellsAlone();
    m_totals->hide();
    m_plot->setObjectName("plotQuery");
    m_plot->hide();
    m_highlight->setChecked(true);
    m_highlight->setToolTip(tr("Pick out the matches in the viewport"));
    setFocusProxy(m_line);

    m_whyEmpty->setWordWrap(true);
    m_whyEmpty->hide();
    auto* why = new QToolButton;
    why->setAutoRaise(true);
    why->setDefaultAction(makeAction(*this, "why", tr("Explain for the Selected Entity"), {},
                                     [this] { this->session().show({"explain", m_line->text()}); }));

    auto* first = new QToolButton;
    first->setAutoRaise(true);
    first->setDefaultAction(makeAction(*this, "history", tr("Go to the First Match in Time"), {},
                                       [this] { this->session().findFirstMatch(m_line->text().toStdString()); }));

    auto* footer = new QHBoxLayout;
    footer->addWidget(m_count, 1);
    footer->addWidget(m_plot);
    footer->addWidget(m_highlight);
    footer->addWidget(first);
    footer->addWidget(why);
    footer->addWidget(new SavedQueries(session, *m_line));
    column().addWidget(m_line);
    column().addWidget(m_error);
    column().addWidget(m_composer);
    column().addWidget(m_whyEmpty);
    column().addWidget(m_matches, 1);
    column().addWidget(m_totals, 1);
    column().addLayout(footer);

    connect(m_line, &QLineEdit::textChanged, this, &QueryPanel::takeText);
    connect(m_composer, &QueryComposer::composed, this, [this](const QString& text) {
        if (text == m_line->text())
            takeText(); // The chips are out of date even so.
        else
            m_line->setText(text);
    });
    connect(&session, &Session::renamed, this, [this](const Renaming& renaming) {
        m_line->setText(toQt(renaming.inQuery(m_line->text().toStdString())));
    });
    connect(m_composer, &QueryComposer::refused, this,
            [&session](const QString& reason) { session.notify(Notice::Level::Error, reason); });
    for (const ResultTable* table : {m_matches, m_totals}) {
        connect(table, &ResultTable::orderChanged, this, [this] {
            m_job.cancel();
            requestRefresh();
        });
    }
    connect(m_highlight, &QCheckBox::toggled, this, &QueryPanel::updateHighlight);
    connect(&session, &Session::worldOpened, this, [this] {
        const std::vector<SavedQuery>& saved = this->session().world().info().queries;
        const bool isGame = this->session().status().holdsGame;
        // A game that is run again is asked the same.
        if (!std::exchange(m_isOfGame, isGame) || !isGame)
            m_line->setText(saved.empty() ? QString() : toQt(saved.front().text));
        m_line->setCursorPosition(0);
        takeText();
    });
}

bool QueryPanel::event(QEvent* event)
{
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide)
        QMetaObject::invokeMethod(this, &QueryPanel::updateHighlight, Qt::QueuedConnection);
    return Panel::event(event);
}

void QueryPanel::takeText()
{
    m_job.cancel();
    m_composedFor.reset();
    session().setShownQuery(m_line->text().toStdString());
    updateHighlight();
    requestRefresh();
}

void QueryPanel::goTo(const Place& place)
{
    if (place.query)
        m_line->setText(*place.query);
}

void QueryPanel::refresh()
{
    const Moment& moment = session().moment();
    const SnapshotPtr& world = moment.world;
    bool parsed = false;
    try {
        const std::string text = m_line->text().toStdString();
        const QuerySyntax syntax = parseQuery(text);
        parsed = true;
        m_plot->setVisible(!syntax.columns.empty());
        if (!m_composedFor || &m_composedFor->schema() != &world->schema()) {
            m_composedFor = world;
            m_composer->setQuery(syntax, world);
        }
        // Compiling is slow too when it must find an entity by name.
        m_job.refresh([this, world, text, syntax, past = moment.past(), matchOrder = m_matches->order(),
                       totalOrder = m_totals->order(), before = moment.atSince,
                       definitions = session().definitions()](const std::stop_token& stop) -> BackgroundJob::Finish {
            try {
                const TextQuery query = compileQuery(*world, syntax, past);
                const auto result = freedInBackground(
                    QueryResult::build(world, query, query.listsEntities ? matchOrder : totalOrder, definitions, stop));
                result->syntax = syntax;
                result->before = before;
                if (result->matchCount == 0 && world->count(intrinsic::alive) != 0)
                    result->eliminations = eliminationsIfAny(*world, text, definitions, stop, past);
                return [this, result] { showResult(result); };
            } catch (const QueryError& error) {
                return [this, error] { showError(error); };
            }
        });
    } catch (const QueryError& error) {
        m_plot->hide();
        showError(error);
    }
    // Chips for an older text would overwrite what the user is typing.
    m_composer->setEnabled(parsed);
}

void QueryPanel::showError(const QueryError& error)
{
    showQueryError(*m_error, m_line->text().toStdString(), error,
                   session().moment().hasOlderProgram()
                       ? tr("This moment has an older program, whose names may differ.")
                       : QString());
    m_count->clear();
    m_whyEmpty->hide();
    m_matches->clear();
    m_totals->clear();
    allowNewSystem(whyNotForSystems(m_line->text().toStdString()), false);
}

void QueryPanel::showResult(const std::shared_ptr<QueryResult>& result)
{
    m_error->hide();
    QStringList reasons;
    for (const Elimination& step : result->eliminations)
        reasons << tr("%1 rules out %2, leaving %3.")
                       .arg(toQt(printable(step.text)), QString::number(step.alone), QString::number(step.remaining));
    m_whyEmpty->setText(reasons.join('\n'));
    m_whyEmpty->setVisible(!reasons.isEmpty());
    m_count->setText(resultCountText(*result));
    const QString obstacle = session().whyNot(Ability::Restructure);
    allowNewSystem(obstacle.isEmpty() ? whyNotForSystems(m_line->text().toStdString()) : obstacle, true);
    ResultTable* shown = result->listsEntities() ? m_matches : m_totals;
    if (ResultTable* other = shown == m_matches ? m_totals : m_matches; !other->isHidden()) {
        other->hide();
        other->clear();
        shown->show();
    }
    shown->showResult(result);
}

void QueryPanel::allowNewSystem(const QString& obstacle, bool isSound)
{
    enableUnless(*m_newSystem, obstacle, isSound);
    m_newSystem->setToolTip(plainToolTip(obstacle));
}

/// Out of sight, the query would dim the viewport for no reason that anyone could see.
void QueryPanel::updateHighlight()
{
    session().setHighlightQuery(m_highlight->isChecked() && isVisible() ? m_line->text().trimmed().toStdString()
                                                                        : std::string());
}

} // namespace orrery
