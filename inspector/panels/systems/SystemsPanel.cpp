#include "inspector/panels/systems/SystemsPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/CellDelegate.h"
#include "inspector/widgets/Controls.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QSpinBox>
#include <QToolBar>
#include <QTreeView>
#include <QVBoxLayout>

namespace orrery {
namespace {

class SystemSettingDelegate final : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (index.column() != SystemsModel::PhaseColumn)
            return CellDelegate::createEditor(parent, option, index);
        auto* phases = new QComboBox(parent);
        phases->setEditable(true); // For custom phases, which are numbers.
        phases->setMinimumWidth(columnWidthFor(*parent, "PostUpdate") + 24);
        for (const Phase phase : namedPhases())
            phases->addItem(toQt(phaseName(phase)));
        // Choosing commits. Return does too, by a queued call that must come first.
        connect(phases, &QComboBox::activated, phases, &QWidget::clearFocus, Qt::QueuedConnection);
        return phases;
    }

    /// Fills an editor only once, so that a running world cannot overwrite what is being typed.
    void setEditorData(QWidget* editor, const QModelIndex& index) const override
    {
        if (!editor->property("filled").toBool())
            CellDelegate::setEditorData(editor, index);
        editor->setProperty("filled", true);
    }
};

} // namespace

SystemsPanel::SystemsPanel(Session& session)
    : Panel(session), m_model(session), m_view(makeRowView(m_model, "systemList", tr("Systems"))),
      m_detail(makePlainLabel("systemDetail")), m_threads(new QSpinBox)
{
    buildToolBar();
    m_view->setItemDelegate(new SystemSettingDelegate(m_view));
    keepEndsInSight(*m_view, SystemsModel::NameColumn);
    m_view->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::SelectedClicked |
                            QAbstractItemView::EditKeyPressed);
    for (const int section : {SystemsModel::WritesColumn, SystemsModel::ReadsColumn})
        m_view->header()->setSectionResizeMode(section, QHeaderView::Stretch);
    const QStringList widest{QString(19, '0'), "PostUpdate", "Pace", "Rows", "Batch"};
    for (int section = 0; section < SystemsModel::WritesColumn; ++section)
        m_view->setColumnWidth(section, columnWidthFor(*m_view, widest[section]));
    m_detail->setWordWrap(true);
    column().addWidget(m_view);
    column().addWidget(m_detail);

    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this, &SystemsPanel::updateControls);
    connect(&session, &Session::statusChanged, this, &SystemsPanel::updateControls);
    connect(&session, &Session::breakpointsChanged, this, &SystemsPanel::requestRefresh);
}

void SystemsPanel::buildToolBar()
{
    m_run = makeAction(*this, "run-one", tr("Run This System Once"), Qt::CTRL | Qt::Key_R,
                       [this] { session().apply(edit::RunSystem{currentSystem()->name}); });
    m_earlier = makeAction(*this, "up", tr("Run Earlier"), Qt::CTRL | Qt::Key_Up, [this] { moveCurrent(-1); });
    m_later = makeAction(*this, "down", tr("Run Later"), Qt::CTRL | Qt::Key_Down, [this] { moveCurrent(1); });
    m_showQuery = makeAction(*this, "search", tr("Show Its Query"), {},
                             [this] { session().show({"query", toQt(currentSystem()->queries.front().text)}); });
    m_explain = makeAction(*this, "why", tr("Explain It for the Selected Entity"), {},
                           [this] { session().show({.panel = "explain", .system = toQt(currentSystem()->name)}); });
    m_break = makeAction(*this, "breakpoint", tr("Break Before It"), Qt::Key_F9, [this] { toggleBreakpoint(); });
    m_sync = makeAction(*this, "sync", tr("Add a Sync Point After It"), {}, [this] {
        const auto row = static_cast<std::size_t>(m_view->currentIndex().row());
        session().apply(edit::AddSync{currentSystem() ? row + 1 : session().world().schedule().systems.size()});
    });
    m_remove = makeAction(*this, "trash", tr("Remove This System"), QKeySequence::Delete,
                          [this] { session().apply(edit::RemoveSystem{currentSystem()->name}); });
    m_view->addActions(actions());
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);

    m_threads->setObjectName("threadCount");
    m_threads->setRange(1, maxThreadCount);
    m_threads->setKeyboardTracking(false);
    connect(m_threads, &QSpinBox::valueChanged, this,
            [this](int count) { session().submit(request::SetThreads{static_cast<unsigned>(count)}); });
    auto* label = new QLabel(tr("Threads") + ' ');
    label->setBuddy(m_threads);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);

    QToolBar* toolBar = addToolBar();
    toolBar->addActions(actions());
    toolBar->addWidget(label);
    toolBar->addWidget(m_threads);
}

void SystemsPanel::refresh()
{
    m_model.setMoment(session().moment());
    const int widestCount = columnWidthFor(*m_view, QString::number(session().world().count(intrinsic::alive)));
    for (const int section : {SystemsModel::RowsColumn, SystemsModel::BatchColumn})
        m_view->setColumnWidth(section, std::max(m_view->columnWidth(section), widestCount));
    updateControls();
}

const SystemInfo* SystemsPanel::currentSystem() const
{
    return m_model.systemAt(m_view->currentIndex().row());
}

void SystemsPanel::moveCurrent(int rows)
{
    const int row = m_view->currentIndex().row() + rows;
    session().apply(edit::MoveSystem{currentSystem()->name, static_cast<std::size_t>(row)});
}

void SystemsPanel::toggleBreakpoint()
{
    const Breakpoint before{Breakpoint::Kind::BeforeSystem, currentSystem()->name};
    if (std::vector<Breakpoint> all = session().breakpoints(); std::erase(all, before) != 0)
        session().setBreakpoints(std::move(all));
    else
        session().addBreakpoint(before);
}

void SystemsPanel::updateControls()
{
    const SystemInfo* system = currentSystem();
    const int row = m_view->currentIndex().row();
    const QString obstacle = session().whyNot(Ability::Restructure);
    enableUnless(*m_run, obstacle, system && system->problem.empty());
    enableUnless(*m_earlier, obstacle, system && m_model.systemAt(row - 1));
    enableUnless(*m_later, obstacle, system && m_model.systemAt(row + 1));
    enableUnless(*m_remove, obstacle, system != nullptr);
    enableUnless(*m_sync, obstacle);
    enableUnless(*m_break, session().whyNot(Ability::Step), system != nullptr);
    m_explain->setEnabled(system != nullptr);
    m_showQuery->setEnabled(system && !system->queries.empty());

    QString detail;
    if (system)
        detail = toQt(system->problem.empty() ? system->failure : system->problem);
    setTextColor(*m_detail, system && m_model.isBroken(*system) ? errorColor() : mutedColor());
    if (!m_model.systemAt(0))
        detail = tr("This world has no systems. The examples in the File menu do.");
    m_detail->setText(detail);
    m_detail->setVisible(!detail.isEmpty());

    m_threads->setStatusTip(session().whyNot(Ability::ChooseThreads));
    m_threads->setEnabled(m_threads->statusTip().isEmpty());
    if (const QSignalBlocker blocker(m_threads); !m_threads->hasFocus())
        m_threads->setValue(static_cast<int>(session().status().threads));
}

} // namespace orrery
