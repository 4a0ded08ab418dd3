#include "inspector/panels/breakpoints/BreakpointsPanel.h"

#include "inspector/panels/breakpoints/TestCutter.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QComboBox>
#include <QCompleter>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QStringListModel>
#include <QToolBar>
#include <QVBoxLayout>

namespace orrery {
namespace {

struct KindWords {
    QString title;
    QString prompt;
};

/// In the order of Breakpoint::Kind. Those at a line are set in the Script panel.
std::array<KindWords, 7> kindWords()
{
    return {{{BreakpointsPanel::tr("Before system"), BreakpointsPanel::tr("Its name")},
             {BreakpointsPanel::tr("After system"), BreakpointsPanel::tr("Its name")},
             {BreakpointsPanel::tr("Starts to match"), BreakpointsPanel::tr("A query")},
             {BreakpointsPanel::tr("Field changes"),
              BreakpointsPanel::tr("Position.x of the selected entity, or a resource's")},
             {BreakpointsPanel::tr("On spawn"), BreakpointsPanel::tr("Any, or a query")},
             {BreakpointsPanel::tr("On destroy"), BreakpointsPanel::tr("Any, or a query")},
             {BreakpointsPanel::tr("NaN or infinity"), {}}}};
}

} // namespace

BreakpointsPanel::BreakpointsPanel(Session& session)
    : Panel(session), m_kinds(new QComboBox), m_text(new QLineEdit), m_suggestions(new QStringListModel(this)),
      m_hint(makePlainLabel("breakpointHint")), m_list(new QListWidget)
{
    m_kinds->setObjectName("breakpointKind");
    m_kinds->setAccessibleName(tr("Kind of breakpoint"));
    for (const KindWords& words : kindWords())
        m_kinds->addItem(words.title);
    m_text->setObjectName("breakpointText");
    m_text->setAccessibleName(tr("System, query or field"));
    m_text->setCompleter(new QCompleter(m_suggestions, m_text));
    m_text->completer()->setCaseSensitivity(Qt::CaseInsensitive);
    m_list->setObjectName("breakpointList");
    m_list->setAccessibleName(tr("Breakpoints"));
    m_hint->setWordWrap(true);

    QToolBar* toolBar = addToolBar();
    toolBar->addWidget(m_kinds);
    toolBar->addWidget(m_text);
    toolBar->addActions(
        {makeAction(*this, "add", tr("Add Breakpoint"), {}, [this] { add(); }),
         makeAction(*m_list, "trash", tr("Remove Breakpoint"), QKeySequence::Delete, [this] { removeCurrent(); }),
         makeAction(*this, "up", tr("Find Previous Hit"), {},
                    [this] { this->session().findBreakpoint(Direction::Backwards); }),
         makeAction(*this, "down", tr("Find Next Hit"), {},
                    [this] { this->session().findBreakpoint(Direction::Forwards); })});
    auto* cutter = new TestCutter(session, *this);
    QAction* cut = makeAction(*this, "", tr("Cut a Test…"), {}, [cutter] { cutter->start(); });
    cut->setToolTip(tr("Save the fewest entities for which the breakpoint still hits, as a small world"));
    toolBar->addAction(cut);
    connect(cutter, &TestCutter::openingWanted, this, &BreakpointsPanel::openingWanted);
    m_trap = makeAction(*this, "", tr("Trap into Debugger"), {}, [this] { toggleTrap(); });
    m_trap->setToolTip(tr("The selected breakpoint then also stops a native debugger that is attached to the game."));
    toolBar->addAction(m_trap);
    const auto offerTrap = [this] {
        m_trap->setVisible(this->session().status().holdsGame);
        m_trap->setEnabled(m_list->currentRow() >= 0);
    };
    connect(&session, &Session::statusChanged, this, offerTrap);
    connect(m_list, &QListWidget::currentRowChanged, this, offerTrap);
    offerTrap();
    column().addWidget(m_hint);
    column().addWidget(m_list);

    connect(m_kinds, &QComboBox::currentIndexChanged, this, &BreakpointsPanel::prompt);
    connect(m_text, &QLineEdit::returnPressed, this, &BreakpointsPanel::add);
    connect(&session, &Session::breakpointsChanged, this, &BreakpointsPanel::listBreakpoints);
    connect(m_list, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        std::vector<Breakpoint> all = this->session().breakpoints();
        all.at(static_cast<std::size_t>(m_list->row(item))).enabled = item->checkState() == Qt::Checked;
        this->session().setBreakpoints(std::move(all));
    });
    prompt();
}

void BreakpointsPanel::refresh()
{
    const Snapshot& world = session().world();
    QStringList words;
    if (chosenKind() <= Breakpoint::Kind::AfterSystem) {
        for (const SystemInfo& system : world.schedule().systems)
            words << toQt(system.name);
    } else if (chosenKind() == Breakpoint::Kind::FieldChanges) {
        for (const FieldRef& field : leafFields(world.schema(), world.componentsOf(session().current())))
            words << toQt(field.text(world.schema()));
    }
    // An entity's label changes as it comes and goes.
    const std::vector<Breakpoint>& all = session().breakpoints();
    const QSignalBlocker blocker(m_list);
    for (int row = 0; row < std::min<qsizetype>(m_list->count(), std::ssize(all)); ++row)
        m_list->item(row)->setText(describe(all[static_cast<std::size_t>(row)]));
    if (words != m_suggestions->stringList())
        m_suggestions->setStringList(words);
}

Breakpoint::Kind BreakpointsPanel::chosenKind() const
{
    return static_cast<Breakpoint::Kind>(m_kinds->currentIndex());
}

void BreakpointsPanel::prompt()
{
    m_text->clear();
    m_text->setPlaceholderText(kindWords()[static_cast<std::size_t>(chosenKind())].prompt);
    m_text->setEnabled(chosenKind() != Breakpoint::Kind::NonFinite);
    listBreakpoints();
    requestRefresh();
}

void BreakpointsPanel::add()
{
    Breakpoint breakpoint{chosenKind(), m_text->text().trimmed().toStdString()};
    try {
        const bool namesResource =
            !session()
                 .world()
                 .schema()
                 .candidates(breakpoint.text.substr(0, breakpoint.text.find('.')), Role::Resource)
                 .empty();
        if (breakpoint.kind == Breakpoint::Kind::FieldChanges && !namesResource) {
            breakpoint.entity = session().current();
            if (breakpoint.entity.isNull())
                throw Error(tr("Select the entity whose field to watch.").toStdString());
        }
        session().addBreakpoint(std::move(breakpoint));
        m_text->clear();
    } catch (const Error& error) {
        m_hint->setText(toQt(printable(error.what())));
        setTextColor(*m_hint, errorColor());
        m_hint->show();
    }
}

void BreakpointsPanel::removeCurrent()
{
    if (m_list->currentRow() < 0)
        return;
    std::vector<Breakpoint> all = session().breakpoints();
    all.erase(all.begin() + m_list->currentRow());
    session().setBreakpoints(std::move(all));
}

void BreakpointsPanel::toggleTrap()
{
    if (m_list->currentRow() < 0)
        return;
    std::vector<Breakpoint> all = session().breakpoints();
    bool& traps = all.at(static_cast<std::size_t>(m_list->currentRow())).traps;
    traps = !traps;
    session().setBreakpoints(std::move(all));
}

void BreakpointsPanel::listBreakpoints()
{
    // Items stay in place, since this may be called while one of them is being clicked.
    const QSignalBlocker blocker(m_list);
    const std::vector<Breakpoint>& all = session().breakpoints();
    while (m_list->count() > std::ssize(all))
        delete m_list->takeItem(m_list->count() - 1);
    for (int row = 0; row < std::ssize(all); ++row) {
        QListWidgetItem* item = row < m_list->count() ? m_list->item(row) : new QListWidgetItem(m_list);
        const Breakpoint& breakpoint = all[static_cast<std::size_t>(row)];
        item->setText(describe(breakpoint));
        item->setCheckState(breakpoint.enabled ? Qt::Checked : Qt::Unchecked);
    }
    m_hint->setText(tr("A breakpoint stops play at the exact moment, and can be searched for in the past."));
    setTextColor(*m_hint, mutedColor());
    m_hint->setVisible(all.empty());
}

QString BreakpointsPanel::describe(const Breakpoint& breakpoint) const
{
    QString text = breakpoint.kind == Breakpoint::Kind::AtLine
                       ? tr("At line %1").arg(breakpoint.line)
                       : kindWords()[static_cast<std::size_t>(breakpoint.kind)].title;
    if (!breakpoint.text.empty())
        text += ": " + toQt(printable(breakpoint.text));
    if (!breakpoint.entity.isNull())
        text = tr("%1 of %2").arg(text, referenceText(session().world(), breakpoint.entity));
    return breakpoint.traps ? tr("%1, and trap").arg(text) : text;
}

} // namespace orrery
