#include "inspector/panels/activity/ActivityPanel.h"

#include "inspector/panels/activity/ActivityOutline.h"
#include "inspector/widgets/OutlineView.h"

#include <QVBoxLayout>

namespace orrery {

ActivityPanel::ActivityPanel(Session& session)
    : Panel(session),
      m_view(new OutlineView(session, "activity", tr("Activity"), {tr("What"), tr("Who"), tr("Details")},
                             {QString(19, '0'), QString(17, '0'), ""}))
{
    column().addWidget(m_view);
}

void ActivityPanel::refresh()
{
    m_view->showRows(activityOutline(session()));
}

} // namespace orrery
