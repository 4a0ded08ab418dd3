// The part of ScriptPanel that is built once and acts on input. ScriptPanelDisplay.cpp shows the script.

#include "inspector/panels/script/ScriptPanel.h"

#include "inspector/panels/script/ScriptEditor.h"
#include "inspector/panels/script/ScriptText.h"
#include "inspector/sdk/NamesInUse.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"
#include "inspector/widgets/define/DefineMenu.h"
#include "inspector/widgets/define/SystemDialog.h"

#include <QComboBox>
#include <QFormLayout>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QToolBar>
#include <QToolButton>

namespace orrery {

ScriptPanel::ScriptPanel(Session& session)
    : Panel(session), m_systems(new QComboBox), m_pieces(new QComboBox), m_editors(new QWidget), m_query(new QLineEdit),
      m_writes(new QLineEdit), m_reads(new QLineEdit), m_code(new ScriptEditor([this] {
          const std::optional<Script> script = shownScript();
          return typeWords(this->session().moment().program()->schema()) +
                 (script ? script->kind->words : QStringList());
      })),
      m_locals(
          new OutlineView(session, "locals", tr("Variables"), {tr("Variable"), tr("Value")}, {QString(14, '0'), ""})),
      m_status(makePlainLabel("scriptStatus")), m_declare(new QPushButton),
      m_addInput(new QPushButton(tr("Add Keys and Pointer as Input"))), m_job(errorReporter())
{
    addCommands();
    addEditors();
    connectToSession();
}

void ScriptPanel::addCommands()
{
    m_systems->setObjectName("scriptSystem");
    m_systems->setAccessibleName(tr("System"));
    m_pieces->setObjectName("scriptPiece");
    m_pieces->setAccessibleName(tr("Body or handler"));
    for (QComboBox* box : {m_systems, m_pieces}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(4);
        box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }
    QAction* create = makeAction(*this, "add", tr("New System…"), {}, [this] { askForNewSystem(session(), window()); });
    m_apply = makeAction(*this, "check", tr("Apply"), Qt::CTRL | Qt::Key_Return, [this] { applyDraft(m_system); });
    m_revert = makeAction(*this, "", tr("Discard What Is Not Applied"), {}, [this] {
        m_drafts.erase(m_system);
        publishDrafts();
        requestRefresh();
    });
    m_onScript = {
        makeAction(*this, "breakpoint", tr("Break at This Line"), Qt::Key_F9,
                   [this] { toggleBreakpoint(m_code->cursorLine(), {}); }),
        makeAction(*this, "", tr("Break Here for the Selected Entity"), Qt::CTRL | Qt::SHIFT | Qt::Key_F9,
                   [this] { toggleBreakpoint(m_code->cursorLine(), session().current()); }),
        makeAction(*this, "", tr("Add a Handler…"), {}, [this] { askForHandler(); }),
    };
    m_onHandler = {
        makeAction(*this, "", tr("Notify All Systems with This Handler"), {},
                   [this] {
                       applyDraft(m_system);
                       session().apply(edit::NotifySystems{m_handler});
                   }),
        makeAction(*this, "", tr("Remove This Handler"), {},
                   [this] { changeDraft([this](ScriptDefinition& script) { script.handlers.erase(m_handler); }); }),
    };
    auto* more = new QToolButton;
    more->setObjectName("scriptMenu");
    more->setText(tr("More"));
    more->setPopupMode(QToolButton::InstantPopup);
    more->setMenu(new QMenu(more));
    more->menu()->addActions(m_onScript + m_onHandler + QList{m_revert});

    QToolBar* toolBar = addToolBar();
    m_close = makeAction(*this, "close", tr("Close the Script"), {}, [this] {
        m_isOpen = false;
        Q_EMIT appliesChanged();
    });
    addTitleAction(create);
    addTitleAction(m_close);
    toolBar->addWidget(m_systems);
    toolBar->addWidget(m_pieces);
    toolBar->addAction(m_apply);
    qobject_cast<QToolButton*>(toolBar->widgetForAction(m_apply))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toolBar->addWidget(more);
    connect(m_systems, &QComboBox::activated, this, [this] {
        m_system = m_systems->currentData().toString().toStdString();
        requestRefresh();
    });
    connect(m_pieces, &QComboBox::activated, this, [this] {
        m_handler = m_pieces->currentData().toString().toStdString();
        requestRefresh();
    });
}

void ScriptPanel::addEditors()
{
    m_query->setObjectName("scriptQuery");
    m_query->setPlaceholderText(tr("None: the body runs once in each frame"));
    m_writes->setObjectName("scriptWrites");
    m_reads->setObjectName("scriptReads");
    m_reads->setPlaceholderText(tr("Only types that the code does not name"));
    auto* form = new QFormLayout(m_editors);
    form->setContentsMargins(4, 2, 4, 2);
    form->setVerticalSpacing(2);
    form->addRow(tr("Query"), m_query);
    form->addRow(tr("Writes"), m_writes);
    form->addRow(tr("Reads"), m_reads);
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_code);
    splitter->addWidget(m_locals);
    splitter->setSizes({500, 500});
    m_locals->setOpenDepth(0);
    m_status->setWordWrap(true);
    m_status->setMargin(4);
    m_declare->setObjectName("declareWrite");
    m_declare->hide();
    m_addInput->setObjectName("addInput");
    m_addInput->hide();
    column().addWidget(m_editors);
    column().addWidget(splitter, 1);
    column().addWidget(m_status);
    column().addWidget(m_declare);
    column().addWidget(m_addInput);
    setFocusProxy(m_code);

    connect(m_query, &QLineEdit::textEdited, this, [this](const QString& text) {
        changeDraft([&text](ScriptDefinition& script) {
            script.query = text.trimmed().isEmpty() ? std::nullopt : std::optional(text.toStdString());
        });
    });
    connect(m_writes, &QLineEdit::textEdited, this, [this](const QString& text) {
        changeDraft([&text](ScriptDefinition& script) { script.writes = splitTypeNames(text); });
    });
    connect(m_reads, &QLineEdit::textEdited, this, [this](const QString& text) {
        changeDraft([&text](ScriptDefinition& script) { script.reads = splitTypeNames(text); });
    });

    connect(m_code, &ScriptEditor::textChanged, this, [this] {
        if (!m_isShowing)
            changeDraft([this](ScriptDefinition& script) {
                (m_handler.empty() ? script.body : script.handlers[m_handler]).assign(m_code->text().toStdString());
            });
    });
    connect(m_code, &ScriptEditor::marginClicked, this,
            [this](int /*margin*/, int line) { toggleBreakpoint(line + 1, {}); });
    connect(m_addInput, &QPushButton::clicked, this, [this] {
        addInput(session());
        applyDraft(m_system);
    });
    connect(m_declare, &QPushButton::clicked, this, [this] {
        changeDraft([this](ScriptDefinition& script) { script.writes.push_back(m_undeclaredWrite); });
        applyDraft(m_system);
    });
}

void ScriptPanel::connectToSession()
{
    connect(&session(), &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_drafts.clear();
        publishDrafts();
        m_system.clear();
        m_isOpen = false;
    });
    connect(&session(), &Session::pickChanged, this, [this] {
        if (const Picked& picked = session().picked(); picked.kind == Picked::Kind::System) {
            m_isOpen = false;
            if (appliedScript(picked.name))
                goTo({.panel = {}, .system = toQt(picked.name)});
        }
    });
    connect(&session(), &Session::breakpointsChanged, this, &ScriptPanel::showMarks);
    connect(&session(), &Session::commitRequested, this, [this] {
        for (const auto& [system, draft] : m_drafts)
            applyDraft(system);
    });
    connect(&session(), &Session::momentChanged, this, [this] {
        if (const Moment& moment = session().moment(); !moment.pause)
            m_pausedBefore = m_paused = {};
        else if (moment.pause != m_paused.pause)
            m_pausedBefore = std::exchange(m_paused, moment);
        std::erase_if(m_drafts, [this](const auto& draft) {
            const std::optional<Script> applied = appliedScript(draft.first);
            return applied && draft.second.isSubmitted && applied->definition == draft.second.definition;
        });
        publishDrafts();
        requestRefresh();
    });
    connect(&session(), &Session::draftsChanged, this, [this] {
        for (const edit::DefineSystem& draft : session().drafts()) {
            if (const SystemKind* kind =
                    m_drafts.contains(draft.name) ? nullptr : session().catalog().scriptKindOf(draft.definition)) {
                m_drafts[draft.name] = {kind, ScriptDefinition::of(draft.definition, kind->key)};
                m_wanted = draft.name; // It was recovered after a crash.
                Q_EMIT appliesChanged();
                requestRefresh();
            }
        }
    });
    connect(&session(), &Session::renamed, this, [this](const Renaming& renaming) {
        for (auto& [system, draft] : m_drafts)
            draft.definition = renamedScript(draft.definition, *draft.kind, renaming);
        publishDrafts();
    });
}

void ScriptPanel::goTo(const Place& place)
{
    m_isOpen = true;
    if (place.system.isEmpty())
        return;
    m_wanted = place.system.toStdString();
    m_handler.clear();
    requestRefresh();
}

const SystemInfo* ScriptPanel::currentSystem(const std::string& name) const
{
    const Moment& moment = session().moment();
    const SystemInfo* system = moment.program()->schedule().find(name);
    // One that ran once has left the run, but not the program.
    return system || !moment.work ? system : moment.work->start->schedule().find(name);
}

std::optional<ScriptPanel::Script> ScriptPanel::appliedScript(const std::string& system) const
{
    const SystemInfo* info = currentSystem(system);
    const SystemKind* kind = info ? session().catalog().scriptKindOf(*info) : nullptr;
    if (!kind)
        return std::nullopt;
    return Script{kind, ScriptDefinition::of(info->definition, kind->key), info->settings};
}

std::optional<ScriptPanel::Script> ScriptPanel::shownScript() const
{
    const auto draft = m_drafts.find(m_system);
    return draft == m_drafts.end() ? appliedScript(m_system) : draft->second;
}

void ScriptPanel::changeDraft(const std::function<void(ScriptDefinition&)>& change)
{
    std::optional<Script> script = shownScript();
    if (!script)
        return;
    change(script->definition);
    script->isSubmitted = false;
    if (const std::optional<Script> applied = appliedScript(m_system);
        applied && applied->definition == script->definition)
        m_drafts.erase(m_system);
    else
        m_drafts.insert_or_assign(m_system, std::move(*script));
    m_apply->setEnabled(true);
    publishDrafts();
    // Later, since Scintilla takes no changes while it announces one.
    QMetaObject::invokeMethod(this, &ScriptPanel::requestRefresh, Qt::QueuedConnection);
}

void ScriptPanel::publishDrafts()
{
    std::vector<edit::DefineSystem> drafts;
    drafts.reserve(m_drafts.size());
    for (const auto& [system, draft] : m_drafts)
        drafts.push_back({system, draft.kind->key, draft.definition.entry(draft.kind->key), draft.settings});
    m_isOpen = m_isOpen || !drafts.empty();
    session().setDrafts(std::move(drafts));
}

void ScriptPanel::applyDraft(const std::string& system)
{
    const auto draft = m_drafts.find(system);
    const std::optional<Script> script = draft == m_drafts.end() ? appliedScript(system) : draft->second;
    const SystemInfo* info = currentSystem(system);
    if (!script || (draft == m_drafts.end() && info && info->failure.empty()))
        return;
    if (draft != m_drafts.end())
        draft->second.isSubmitted = true;
    session().apply(edit::DefineSystem{system, script->kind->key, script->definition.entry(script->kind->key),
                                       info ? std::nullopt : std::optional(script->settings)});
}

void ScriptPanel::askForHandler()
{
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Add a Handler"));
    dialog->setLabelText(tr("The name that systems are notified by:"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
        m_handler = name.trimmed().toStdString();
        if (!m_handler.empty())
            changeDraft([this](ScriptDefinition& script) { script.handlers.try_emplace(m_handler); });
        requestRefresh();
    });
    dialog->open();
}

void ScriptPanel::toggleBreakpoint(int line, Entity entity)
{
    if (!m_handler.empty()) {
        session().notify(Notice::Level::Warning, tr("Only the body of a system can have breakpoints, not a handler."));
        return;
    }
    std::vector<Breakpoint> breakpoints = session().breakpoints();
    const auto isHere = [&](const Breakpoint& breakpoint) {
        return breakpoint.kind == Breakpoint::Kind::AtLine && breakpoint.text == m_system && breakpoint.line == line &&
               (entity.isNull() || breakpoint.entity == entity);
    };
    if (std::erase_if(breakpoints, isHere) == 0)
        breakpoints.push_back({Breakpoint::Kind::AtLine, m_system, entity, true, line});
    session().setBreakpoints(std::move(breakpoints));
}

} // namespace orrery
