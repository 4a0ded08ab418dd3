#include "app/window/DockLayout.h"

#include "inspector/panels/Panel.h"
#include "inspector/sdk/Catalog.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>

namespace orrery {

DockLayout::DockLayout(QMainWindow& window, Session& session) : m_window(window)
{
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    for (const PanelKind& kind : session.catalog().panels) {
        auto* dock = new QDockWidget(kind.title, &window);
        dock->setObjectName(kind.id + "Dock");
        dock->setWidget(kind.create(session));
        if (auto* panel = qobject_cast<Panel*>(dock->widget()))
            connect(dock, &QDockWidget::visibilityChanged, panel, &Panel::setExposed);
        m_docks << dock;
    }
}

void DockLayout::reset()
{
    for (QDockWidget* dock : m_docks) {
        dock->setFloating(false);
        m_window.removeDockWidget(dock);
    }
    // With no central widget, Qt shares out the room well only within a single dock area.
    const auto split = [this](const QString& first, const QString& second, Qt::Orientation orientation) {
        m_window.splitDockWidget(docks({first}).front(), docks({second}).front(), orientation);
    };
    m_window.addDockWidget(Qt::LeftDockWidgetArea, docks({"entities"}).front());
    split("entities", "inspector", Qt::Horizontal);
    split("inspector", "systems", Qt::Vertical);
    split("entities", "timings", Qt::Vertical);
    split("timings", "batches", Qt::Horizontal);
    split("entities", "viewport", Qt::Horizontal);
    split("viewport", "query", Qt::Horizontal);
    for (const QStringList& group : {QStringList{"timings", "blame", "diff", "problems"},
                                     {"batches", "changes", "explain", "log"},
                                     {"query", "script"}}) {
        for (QDockWidget* dock : docks(group.mid(1)))
            m_window.tabifyDockWidget(docks(group).front(), dock);
    }
    QDockWidget* systems = docks({"systems"}).front();
    for (QDockWidget* dock : m_docks) {
        if (m_window.dockWidgetArea(dock) == Qt::NoDockWidgetArea)
            m_window.tabifyDockWidget(systems, dock);
        dock->show();
    }
    for (QDockWidget* dock : docks({"systems", "timings", "batches", "query"}))
        dock->raise();

    const auto share = [this](const QStringList& ids, QList<int> percentages, Qt::Orientation orientation) {
        for (int& part : percentages)
            part = (orientation == Qt::Horizontal ? m_window.width() : m_window.height()) * part / 100;
        m_window.resizeDocks(docks(ids), percentages, orientation);
    };
    const QStringList placed{"entities", "viewport", "query", "timings", "batches", "inspector", "systems"};
    share(placed, {13, 29, 25, 41, 26, 33, 33}, Qt::Horizontal);
    share(placed, {59, 59, 59, 31, 31, 52, 38}, Qt::Vertical);
}

void DockLayout::reveal(const QString& id) const
{
    for (QDockWidget* dock : docks({id})) {
        dock->show();
        dock->raise();
        dock->widget()->setFocus();
    }
}

void DockLayout::addTogglesTo(QMenu& menu) const
{
    for (const QDockWidget* dock : m_docks)
        menu.addAction(dock->toggleViewAction());
}

QList<QDockWidget*> DockLayout::docks(const QStringList& ids) const
{
    QList<QDockWidget*> found;
    for (const QString& id : ids)
        std::ranges::copy_if(m_docks, std::back_inserter(found),
                             [&id](const QDockWidget* dock) { return dock->objectName() == id + "Dock"; });
    return found;
}

} // namespace orrery
