#include "inspector/panels/systems/SystemsPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/panels/systems/ScheduleHeadings.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/SystemView.h"
#include "inspector/widgets/define/SystemDialog.h"

#include <QHeaderView>
#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {

SystemsPanel::SystemsPanel(Session& session)
    : Panel(session), m_model(session), m_view(new SystemView(session, m_model, "systemList", tr("Systems"))),
      m_headings(new ScheduleHeadings(this)),
      m_create(makeAction(*this, "add", tr("New System…"), {}, [this] { askForNewSystem(this->session(), window()); })),
      m_showBuiltIn(makeAction(*this, "", tr("Show the Engine's Systems"), {}, [this] { requestRefresh(); })),
      m_builtInButton(makeTextButton(m_showBuiltIn)), m_hint(makeHintLabel("namesHint"))
{
    for (int section = 0; section < SystemsModel::ColumnCount; ++section)
        m_view->setColumnHidden(section, section != SystemsModel::NameColumn && section != SystemsModel::RowsColumn);
    m_view->header()->setSectionResizeMode(SystemsModel::NameColumn, QHeaderView::Stretch);
    m_view->setItemDelegate(m_headings);
    m_view->setHeaderHidden(true);
    m_view->setFrameShape(QFrame::NoFrame);
    column().addWidget(m_view);
    column().addWidget(m_hint);
    m_showBuiltIn->setCheckable(true);
    addTitleAction(widgetAction(*this, m_builtInButton));
    addTitleAction(m_create);
    connect(&session, &Session::breakpointsChanged, this, &SystemsPanel::requestRefresh);
}

bool SystemsPanel::applies() const
{
    return !session().world().schedule().systems.empty() || session().whyNot(Ability::Restructure).isEmpty();
}

QSize SystemsPanel::sizeHint() const
{
    const int list = session().world().schedule().systems.empty() ? 0 : ((m_shownCount + 1) * m_rowHeight) + 2;
    const int headings = static_cast<int>(m_headings->headings().size()) * fontMetrics().height();
    return {0, list + headings + (m_hint->isHidden() ? 0 : m_hint->heightForWidth(width()))};
}

/// Hides the engine's own, and gives a heading to each row whose schedule is another than that of the one above.
void SystemsPanel::arrangeRows()
{
    const std::vector<SystemInfo>& systems = session().world().schedule().systems;
    m_shownCount = 0;
    std::map<int, QString> headings;
    std::string_view schedule;
    for (int row = 0; const SystemInfo& system : systems) {
        const bool hides = system.isBuiltIn && !m_showBuiltIn->isChecked();
        if (m_view->isRowHidden(row, {}) != hides)
            m_view->setRowHidden(row, {}, hides);
        m_shownCount += hides ? 0 : 1;
        if (!hides && std::exchange(schedule, system.schedule) != system.schedule)
            headings[row] = toQt(printable(system.stage()));
        ++row;
    }
    if (m_headings->setHeadings(headings)) {
        m_view->setUniformRowHeights(headings.empty());
        m_view->doItemsLayout();
    }
    const auto builtIn = std::ranges::count_if(systems, &SystemInfo::isBuiltIn);
    m_builtInButton->setVisible(builtIn != 0);
    m_showBuiltIn->setIconText(tr("Engine's %1").arg(builtIn));
}

void SystemsPanel::refresh()
{
    m_view->showMoment(session().moment());
    m_view->setVisible(m_model.systemAt(0) != nullptr);
    m_rowHeight = m_view->sizeHintForRow(m_model.rowCount({}) - 1);
    arrangeRows();
    showHint(*m_hint, session().world().info().provenance.hint("names"));
    const QString most = QString::number(session().world().count(intrinsic::alive));
    const QString queued = m_model.index(m_model.rowCount({}) - 1, SystemsModel::RowsColumn).data().toString();
    m_view->setColumnWidth(SystemsModel::RowsColumn,
                           std::max(columnWidthFor(*m_view, "≤" + most), columnWidthFor(*m_view, queued)));
    enableUnless(*m_create, session().whyNot(Ability::Restructure));
}

} // namespace orrery
