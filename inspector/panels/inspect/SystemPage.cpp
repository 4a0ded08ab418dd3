#include "inspector/panels/inspect/SystemPage.h"

#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ScheduleGraph.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/SystemActions.h"
#include "inspector/widgets/SystemView.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolBar>
#include <QToolButton>

namespace orrery {

SystemPage::SystemPage(Session& session)
    : FactsPage(tr("The selected system")), m_session(session), m_model(session),
      m_enabled(new QCheckBox(tr("Enabled"))), m_phase(makePhaseBox(nullptr)), m_pace(new QLineEdit),
      m_batch(new QLineEdit)
{
    auto* toolBar = new QToolBar;
    toolBar->setIconSize(QSize(1, 1) * fontMetrics().height());
    QAction* order = (new SystemActions(session, *toolBar))->orderAction();
    toolBar->removeAction(order);
    QToolButton* orderButton = makeTextButton(order);
    orderButton->setObjectName("systemOrder");
    m_enabled->setObjectName("settingEnabled");
    m_phase->setObjectName("settingPhase");
    m_pace->setObjectName("settingPace");
    m_pace->setPlaceholderText(tr("Every frame, or 1/3, 0.5 s, once"));
    m_batch->setObjectName("settingBatch");
    m_batch->setToolTip(tr("Rows in each batch, or 0 for one batch"));
    form().addRow(toolBar);
    form().addRow(orderButton);
    form().addRow(QString(), m_enabled);
    form().addRow(tr("Phase"), m_phase);
    form().addRow(tr("Pace"), m_pace);
    form().addRow(tr("Batch"), m_batch);

    connect(m_enabled, &QCheckBox::clicked, this, [this](bool isOn) {
        m_model.setData(cell(SystemsModel::NameColumn), isOn ? Qt::Checked : Qt::Unchecked, Qt::CheckStateRole);
        refresh();
    });
    connect(m_phase, &QComboBox::textActivated, this, [this](const QString& text) {
        m_phase->lineEdit()->setModified(false);
        m_model.setData(cell(SystemsModel::PhaseColumn), text, Qt::EditRole);
    });
    editWith(*m_phase->lineEdit(), SystemsModel::PhaseColumn);
    editWith(*m_pace, SystemsModel::PaceColumn);
    editWith(*m_batch, SystemsModel::BatchColumn);
}

void SystemPage::editWith(QLineEdit& line, int column)
{
    const auto commit = [this, &line, column] {
        if (!line.isModified())
            return;
        line.setModified(false);
        if (!m_model.setData(cell(column), line.text(), Qt::EditRole))
            showSetting(line, column);
    };
    connect(&line, &QLineEdit::editingFinished, this, commit);
    connect(&m_session, &Session::commitRequested, this, commit);
    connect(&m_session, &Session::pickChanged, this, commit);
    connect(&m_session, &Session::worldOpened, this, [&line] { line.setModified(false); });
}

void SystemPage::showSetting(QLineEdit& line, int column) const
{
    // A running world must not overwrite what is being typed.
    if (const QString text = cell(column).data().toString(); !line.isModified() && line.text() != text)
        line.setText(text);
}

void SystemPage::refresh()
{
    m_model.setMoment(m_session.moment());
    m_system = m_session.picked().name;
    const SystemInfo* system = m_model.systemAt(m_model.rowOf(m_system));
    widget()->setVisible(system != nullptr);
    if (!system)
        return;
    m_enabled->setChecked(system->settings.enabled);
    m_enabled->setEnabled(m_session.whyNot(Ability::Change).isEmpty());
    showSetting(*m_phase->lineEdit(), SystemsModel::PhaseColumn);
    showSetting(*m_pace, SystemsModel::PaceColumn);
    showSetting(*m_batch, SystemsModel::BatchColumn);
    for (QWidget* setting : std::initializer_list<QWidget*>{m_phase, m_pace, m_batch})
        setting->setEnabled(m_session.whyNot(Ability::Restructure).isEmpty());
    form().setRowVisible(m_batch, system->settings.batchSize.has_value());
    for (QWidget* setting : std::initializer_list<QWidget*>{m_enabled, m_phase, m_pace})
        form().setRowVisible(setting, system->schedule.empty());

    showFact("systemPath", tr("Path"), toQt(printable(system->path)));
    showFact("systemSchedule", tr("Schedule"), toQt(printable(system->schedule)));
    showFact("systemSkipped", tr("Did not run"), toQt(printable(system->skipReason)));
    setTextColor(showFact("systemDetail", tr("Problem"),
                          toQt(printable(system->problem.empty() ? system->failure : system->problem))),
                 m_model.isBroken(*system) ? errorColor() : mutedColor());
    QStringList queries;
    for (const PublishedQuery& query : system->queries)
        queries << toQt(printable(query.text));
    showFact("systemQuery", tr("Query"), queries.join('\n'));
    showFact("systemRows", tr("Rows"), cell(SystemsModel::RowsColumn).data().toString().remove(u'–'));
    showFact("systemWrites", tr("Writes"), cell(SystemsModel::WritesColumn).data().toString());
    showFact("systemReads", tr("Reads"), cell(SystemsModel::ReadsColumn).data().toString());
    const ScheduleGraph graph(m_session.world(), *m_session.moment().trace);
    const ScheduleGraph::Node& node = graph.nodes()[static_cast<std::size_t>(m_model.rowOf(m_system))];
    showFact("systemWaits", tr("Waits for"), graph.waitsOf(node).join('\n'));
    showFact("systemTime", tr("Time"), node.time ? timeText(milliseconds(*node.time)) : QString("–"));
    showFact("systemCode", tr("Code"),
             system->isSync || m_session.catalog().scriptKindOf(*system) ? QString()
                                                                         : tr("Compiled, so it cannot be shown"));
}

} // namespace orrery
