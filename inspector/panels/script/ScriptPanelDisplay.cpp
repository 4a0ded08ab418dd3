// The part of ScriptPanel that shows a script, its marks and what is wrong with it.

#include "ecs/base/Text.h"
#include "ecs/world/Input.h"
#include "inspector/panels/script/ScriptEditor.h"
#include "inspector/panels/script/ScriptPanel.h"
#include "inspector/panels/script/ScriptText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScopedValueRollback>

namespace orrery {
namespace {

/// Leaves the box alone if nothing has changed, since its list may be open.
void showChoices(QComboBox& box, const QStringList& names, const QString& chosen, const QString& unnamed = {})
{
    if (box.property("choices").toStringList() != names) {
        box.setProperty("choices", names);
        box.clear();
        for (const QString& name : names)
            box.addItem(name.isEmpty() ? unnamed : toQt(printable(name.toStdString())), name);
    }
    box.setCurrentIndex(static_cast<int>(names.indexOf(chosen)));
}

void showTypeNames(QLineEdit& line, const std::vector<std::string>& names)
{
    if (splitTypeNames(line.text()) != names)
        line.setText(toQt(detail::joined(names, ", ")));
}

} // namespace

void ScriptPanel::refresh()
{
    listSystems();
    const std::optional<Script> script = shownScript();
    const bool isEditable = script && session().whyNot(Ability::Restructure).isEmpty();
    showScript(script ? script->definition : ScriptDefinition());
    showMarks();
    m_editors->setEnabled(isEditable);
    m_code->setReadOnly(!isEditable);
    const SystemInfo* system = currentSystem(m_system);
    enableUnless(*m_close, m_drafts.empty() ? QString() : tr("Apply or discard what is typed first."));
    m_revert->setEnabled(m_drafts.contains(m_system));
    m_apply->setEnabled(isEditable && (m_drafts.contains(m_system) || (system && !system->failure.empty())));
    for (QAction* action : m_onScript)
        action->setEnabled(isEditable);
    for (QAction* action : m_onHandler)
        action->setEnabled(isEditable && !m_handler.empty());
    if (script) {
        checkScript(*script);
        return;
    }
    m_job.cancel();
    showProblem({});
}

void ScriptPanel::listSystems()
{
    QStringList names;
    const Moment& moment = session().moment();
    for (const SnapshotPtr& world : {moment.program(), moment.work ? moment.work->start : moment.world}) {
        for (const SystemInfo& system : world->schedule().systems) {
            if (session().catalog().scriptKindOf(system))
                names << toQt(system.name);
        }
    }
    for (const auto& [system, draft] : m_drafts)
        names << toQt(system);
    names.removeDuplicates();
    if (names.contains(toQt(m_wanted)))
        m_system = std::exchange(m_wanted, {});
    else if (!names.contains(toQt(m_system)))
        m_system = names.value(0).toStdString();
    showChoices(*m_systems, names, toQt(m_system));
}

void ScriptPanel::showScript(const ScriptDefinition& script)
{
    const QScopedValueRollback showing(m_isShowing, true);
    QStringList pieces{QString()};
    for (const auto& [handler, code] : script.handlers)
        pieces << toQt(handler);
    if (!script.handlers.contains(m_handler))
        m_handler.clear();
    showChoices(*m_pieces, pieces, toQt(m_handler), tr("Body"));
    // An empty query matches every entity, but an empty line stands for no query at all.
    const QString query = script.query == "" ? "Entity" : toQt(script.query.value_or(""));
    if (m_query->text().trimmed() != query.trimmed())
        m_query->setText(query);
    showTypeNames(*m_writes, script.writes);
    showTypeNames(*m_reads, script.reads);
    if (const QString code = toQt(m_handler.empty() ? script.body : script.handlers.at(m_handler));
        m_code->text() != code)
        m_code->setText(code);
}

void ScriptPanel::showMarks()
{
    QList<int> lines;
    for (const Breakpoint& breakpoint : session().breakpoints()) {
        if (breakpoint.kind == Breakpoint::Kind::AtLine && breakpoint.enabled && breakpoint.text == m_system &&
            m_handler.empty())
            lines << breakpoint.line;
    }
    m_code->showBreakpoints(lines);
    const Moment& moment = session().moment();
    const bool isPausedHere = moment.pause && moment.pause->place.system == m_system && m_handler.empty();
    m_code->showPausedLine(isPausedHere ? moment.pause->place.line : 0);
    m_locals->setVisible(isPausedHere);
    m_locals->showRows(isPausedHere ? pauseOutline(moment, m_pausedBefore) : OutlineRow());
}

void ScriptPanel::checkScript(const Script& script)
{
    const SystemInfo* system = currentSystem(m_system);
    std::string failure;
    if (system && !m_drafts.contains(m_system))
        failure = system->failure.empty() ? system->problem : system->failure;
    m_job.restart(
        [this, script, failure, handler = m_handler, world = session().moment().program()](const std::stop_token&) {
            const ScriptProblem problem =
                failure.empty() ? script.kind->diagnose(*world, script.definition, handler).value_or(ScriptProblem())
                                : script.kind->explainFailure(failure);
            return [this, problem] { showProblem(problem); };
        });
}

void ScriptPanel::showProblem(const ScriptProblem& problem)
{
    const QString message = toQt(printable(problem.message));
    m_code->showProblem(problem.handler == m_handler ? problem.line : 0, message);
    m_undeclaredWrite = problem.undeclaredWrite;
    m_declare->setVisible(!m_undeclaredWrite.empty());
    m_declare->setText(tr("Declare That It Writes %1").arg(plainMenuText(m_undeclaredWrite)));
    static const QRegularExpression usesInput(R"((?<![\w.])Input\.)");
    const Schema& schema = session().moment().program()->schema();
    m_addInput->setVisible(!m_code->isReadOnly() && m_code->text().contains(usesInput) && !findInput(schema) &&
                           inputTypeFor(schema).name == "Input");
    const SystemInfo* then = session().world().schedule().find(m_system);
    const SystemInfo* now = currentSystem(m_system);
    QString state;
    if (!shownScript())
        state = tr("This world has no scripts. Add a system with +, and write its code here.");
    else if (m_drafts.contains(m_system))
        state = tr("Not applied yet: the world still runs the old code.");
    else if (then && now && then->definition != now->definition)
        state = tr("This moment was reached with older code. Running on uses the code above.");
    m_status->setText(message.isEmpty() ? state : message);
    setTextColor(*m_status, message.isEmpty() ? mutedColor() : errorColor());
}

} // namespace orrery
