#include "inspector/panels/systems/SystemsPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/SystemView.h"
#include "inspector/widgets/define/SystemDialog.h"

#include <QHeaderView>
#include <QVBoxLayout>

namespace orrery {

SystemsPanel::SystemsPanel(Session& session)
    : Panel(session), m_model(session), m_view(new SystemView(session, m_model, "systemList", tr("Systems"))),
      m_create(makeAction(*this, "add", tr("New System…"), {}, [this] { askForNewSystem(this->session(), window()); }))
{
    for (int section = 0; section < SystemsModel::ColumnCount; ++section)
        m_view->setColumnHidden(section, section != SystemsModel::NameColumn && section != SystemsModel::RowsColumn);
    m_view->header()->setSectionResizeMode(SystemsModel::NameColumn, QHeaderView::Stretch);
    m_view->setHeaderHidden(true);
    m_view->setFrameShape(QFrame::NoFrame);
    column().addWidget(m_view);
    addTitleAction(m_create);
    connect(&session, &Session::breakpointsChanged, this, &SystemsPanel::requestRefresh);
}

bool SystemsPanel::applies() const
{
    return !session().world().schedule().systems.empty() || session().whyNot(Ability::Restructure).isEmpty();
}

QSize SystemsPanel::sizeHint() const
{
    const auto count = static_cast<int>(session().world().schedule().systems.size());
    return {0, count == 0 ? 0 : ((count + 1) * m_rowHeight) + 2};
}

void SystemsPanel::refresh()
{
    m_view->showMoment(session().moment());
    m_view->setVisible(m_model.systemAt(0) != nullptr);
    m_rowHeight = m_view->sizeHintForRow(0);
    const QString most = QString::number(session().world().count(intrinsic::alive));
    const QString queued = m_model.index(m_model.rowCount({}) - 1, SystemsModel::RowsColumn).data().toString();
    m_view->setColumnWidth(SystemsModel::RowsColumn,
                           std::max(columnWidthFor(*m_view, "≤" + most), columnWidthFor(*m_view, queued)));
    enableUnless(*m_create, session().whyNot(Ability::Restructure));
}

} // namespace orrery
