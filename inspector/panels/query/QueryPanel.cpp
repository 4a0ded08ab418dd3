#include "inspector/panels/query/QueryPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/panels/query/QueryComposer.h"
#include "inspector/panels/query/ResultView.h"
#include "inspector/panels/query/SavedQueries.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/QueryLine.h"
#include "inspector/widgets/define/SystemDialog.h"

#include <QCheckBox>
#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {

QueryPanel::QueryPanel(Session& session)
    : Panel(session), m_line(new QueryLine(session)), m_error(makePlainLabel("queryError")),
      m_composer(new QueryComposer(session)),
      m_table(new ResultView(session, "queryResults", tr("Query results"), false)),
      m_count(makePlainLabel("queryCount")), m_whyEmpty(makePlainLabel("whyEmpty")),
      m_highlight(new QCheckBox(tr("Highlight"))),
      m_newSystem(
          makeAction(*this, "add", tr("New System from This Query…"), {},
                     [this] { askForNewSystem(this->session(), window(), m_line->text().trimmed().toStdString()); })),
      m_job(errorReporter())
{
    addTitleAction(widgetAction(*this, makeTextButton(m_newSystem)));
    setShareWhilePlaying(m_job, listShare);
    m_error->setFont(m_line->font());
    m_error->setWordWrap(true);
    m_error->hide();
    setTextColor(*m_error, errorColor());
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
    footer->addWidget(m_highlight);
    footer->addWidget(first);
    footer->addWidget(why);
    footer->addWidget(new SavedQueries(session, *m_line));
    column().addWidget(m_line);
    column().addWidget(m_error);
    column().addWidget(m_composer);
    column().addWidget(m_whyEmpty);
    column().addWidget(m_table, 1);
    column().addLayout(footer);

    connect(m_line, &QLineEdit::textChanged, this, &QueryPanel::takeText);
    connect(m_composer, &QueryComposer::composed, m_line, &QLineEdit::setText);
    connect(&session, &Session::renamed, this, [this](const Renaming& renaming) {
        m_line->setText(toQt(renaming.inQuery(m_line->text().toStdString())));
    });
    connect(m_table, &ResultView::orderChanged, this, [this] {
        m_job.cancel();
        requestRefresh();
    });
    connect(m_highlight, &QCheckBox::toggled, this, &QueryPanel::updateHighlight);
    connect(&session, &Session::worldOpened, this, [this] {
        const std::vector<SavedQuery>& saved = this->session().world().info().queries;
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
        const QuerySyntax syntax = parseQuery(m_line->text().toStdString());
        parsed = true;
        if (!m_composedFor || &m_composedFor->schema() != &world->schema()) {
            m_composedFor = world;
            m_composer->setQuery(syntax, world);
        }
        // Compiling is slow too when it must find an entity by name.
        m_job.refresh([this, world, syntax, order = m_table->order(), before = moment.atSince,
                       definitions = session().definitions()](const std::stop_token& stop) -> BackgroundJob::Finish {
            try {
                const auto result = freedInBackground(
                    QueryResult::build(world, compileQuery(*world, syntax), order, definitions, stop));
                result->before = before;
                if (result->rows.empty() && world->count(intrinsic::alive) != 0)
                    result->eliminations = eliminations(*world, toText(syntax), definitions, stop);
                return [this, result] { showResult(result); };
            } catch (const QueryError& error) {
                return [this, error] { showError(error); };
            }
        });
    } catch (const QueryError& error) {
        showError(error);
    }
    // Chips for an older text would overwrite what the user is typing.
    m_composer->setEnabled(parsed);
}

void QueryPanel::showError(const QueryError& error)
{
    // Shows as much of the text around the caret as fits on one line.
    const std::string text = m_line->text().toStdString();
    const qsizetype room =
        std::max((m_error->parentWidget()->width() / m_error->fontMetrics().horizontalAdvance('0')) - 4, 12);
    QString before = toQt(printable(std::string_view(text).substr(0, error.offset())));
    const QString after = toQt(printable(std::string_view(text).substr(std::min(error.offset(), text.size()))));
    if (before.size() > room * 2 / 3)
        before = "…" + before.right(room * 2 / 3);
    QString line = before + after;
    if (line.size() > room)
        line = line.left(room) + "…";
    m_error->setText(line + '\n' + QString(before.size(), ' ') + "^\n" + toQt(printable(error.what())) +
                     (session().moment().hasOlderProgram()
                          ? tr("\nThis moment has an older program, whose names may differ.")
                          : QString()));
    m_error->show();
    m_count->clear();
    m_whyEmpty->hide();
    m_table->clear();
    m_newSystem->setEnabled(false);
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
    m_count->setText(Counts::matches(result->rows.size()));
    enableUnless(*m_newSystem, session().whyNot(Ability::Restructure));
    m_table->showResult(result);
}

/// Out of sight, the query would dim the viewport for no reason that anyone could see.
void QueryPanel::updateHighlight()
{
    session().setHighlightQuery(m_highlight->isChecked() && isVisible() ? m_line->text().trimmed().toStdString()
                                                                        : std::string());
}

} // namespace orrery
