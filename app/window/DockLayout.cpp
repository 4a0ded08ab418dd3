#include "app/window/DockLayout.h"

#include "app/window/DockTitle.h"
#include "inspector/panels/Panel.h"
#include "inspector/sdk/Catalog.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>

#include <ranges>

namespace orrery {
namespace {

/// The glossary's entry that says most about a panel.
QString termFor(const QString& panel)
{
    static const QHash<QString, QString> terms = {{"entities", "Entity"},
                                                  {"viewport", "World"},
                                                  {"query", "Query"},
                                                  {"script", "Script"},
                                                  {"inspector", "Component"},
                                                  {"systems", "System"},
                                                  {"timings", "Frame"},
                                                  {"batches", "Batch"},
                                                  {"blame", "Blame"},
                                                  {"diff", "Diff"},
                                                  {"problems", "Stale id"},
                                                  {"changes", "Moment"},
                                                  {"explain", "Term"},
                                                  {"log", "Script"},
                                                  {"activity", "Queued change"},
                                                  {"breakpoints", "Breakpoint"},
                                                  {"messages", "World"},
                                                  {"masks", "Mask"},
                                                  {"storage", "Storage"},
                                                  {"schedule", "Schedule"}};
    return terms.value(panel);
}

} // namespace

DockLayout::DockLayout(QMainWindow& window, Session& session) : m_window(window)
{
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    for (const PanelKind& kind : session.catalog().panels)
        add(kind.id, kind.title, kind.create(session));
}

void DockLayout::add(const QString& id, const QString& title, QWidget* widget)
{
    auto* dock = new QDockWidget(title, &m_window);
    dock->setObjectName(id + "Dock");
    dock->setWidget(widget);
    auto* bar = new DockTitle(*dock);
    dock->setTitleBarWidget(bar);
    connect(bar, &DockTitle::glossaryRequested, this, [this, id] { Q_EMIT glossaryRequested(termFor(id)); });
    if (auto* panel = qobject_cast<Panel*>(widget))
        connect(dock, &QDockWidget::visibilityChanged, panel, &Panel::setExposed);
    m_docks << dock;
}

void DockLayout::reset()
{
    m_setAside.clear();
    arrange({});
    for (QDockWidget* dock : m_docks)
        dock->setVisible(dock->objectName() != "learnDock");
    for (QDockWidget* dock : docks({"systems", "timings", "batches", "query"}))
        dock->raise();
    const QStringList placed{"entities", "viewport", "query", "timings", "batches", "inspector", "systems"};
    shareOut(placed, {13, 29, 25, 41, 26, 33, 33}, Qt::Horizontal);
    shareOut(placed, {59, 59, 59, 31, 31, 52, 38}, Qt::Vertical);
}

void DockLayout::arrange(const QStringList& lessonPanels)
{
    for (QDockWidget* dock : m_docks) {
        dock->setFloating(false);
        m_window.removeDockWidget(dock);
    }
    // With no central widget, Qt shares out the room well only within a single dock area.
    const auto split = [this](const QString& first, const QString& second, Qt::Orientation orientation) {
        m_window.splitDockWidget(docks({first}).front(), docks({second}).front(), orientation);
    };
    m_window.addDockWidget(Qt::LeftDockWidgetArea, docks({"learn"}).front());
    split("learn", "entities", Qt::Horizontal);
    QList<QStringList> groups{{"timings", "blame", "diff", "problems", "masks", "storage", "schedule"},
                              {"query", "script"}};
    if (!lessonPanels.isEmpty()) {
        // The lesson takes a quarter of the width, so the pictures get all of the bottom.
        split("entities", "timings", Qt::Vertical);
        split("entities", "inspector", Qt::Horizontal);
        groups.front() << "batches" << "changes" << "explain" << "log" << "activity" << "breakpoints";
    } else {
        split("entities", "inspector", Qt::Horizontal);
        split("entities", "timings", Qt::Vertical);
        split("timings", "batches", Qt::Horizontal);
        groups << QStringList{"batches", "changes", "explain", "log"};
    }
    split("inspector", "systems", Qt::Vertical);
    split("entities", "viewport", Qt::Horizontal);
    if (lessonPanels.contains("viewport") && lessonPanels.contains("script"))
        groups[1].prepend("viewport"); // There is no room for both.
    else
        split("viewport", "query", Qt::Horizontal);
    for (const QStringList& group : std::as_const(groups)) {
        for (QDockWidget* dock : docks(group.mid(1)))
            m_window.tabifyDockWidget(docks(group).front(), dock);
    }
    for (QDockWidget* dock : m_docks) {
        if (m_window.dockWidgetArea(dock) == Qt::NoDockWidgetArea)
            m_window.tabifyDockWidget(docks({"systems"}).front(), dock);
    }
}

void DockLayout::shareOut(const QStringList& ids, QList<int> percentages, Qt::Orientation orientation) const
{
    for (int& part : percentages)
        part = (orientation == Qt::Horizontal ? m_window.width() : m_window.height()) * part / 100;
    m_window.resizeDocks(docks(ids), percentages, orientation);
}

void DockLayout::reveal(const QString& id) const
{
    for (QDockWidget* dock : docks({id})) {
        const bool wasHidden = dock->isHidden();
        dock->show();
        dock->raise();
        dock->widget()->setFocus();
        if (wasHidden && id == "learn")
            shareOut({id}, {19}, Qt::Horizontal);
    }
}

void DockLayout::pointAt(const QStringList& ids) const
{
    const QList<QDockWidget*> chosen = docks(ids);
    for (QDockWidget* dock : m_docks)
        qobject_cast<DockTitle*>(dock->titleBarWidget())->setPointedAt(chosen.contains(dock));
    for (QDockWidget* dock : std::views::reverse(chosen)) {
        dock->show();
        dock->raise();
    }
}

void DockLayout::showOnly(const QStringList& ids)
{
    m_setAside = state();
    arrange(ids);
    for (QDockWidget* dock : m_docks)
        dock->setVisible(docks(ids).contains(dock));
    // Each gets its share of the top row's width, and of the window's height.
    const std::map<QString, std::pair<int, int>> sizes = {{"entities", {14, 58}},  {"viewport", {26, 58}},
                                                          {"query", {30, 58}},     {"script", {30, 58}},
                                                          {"inspector", {32, 30}}, {"systems", {32, 28}}};
    int rowWidth = 0;
    for (const QStringList& sharing :
         {QStringList{"entities"}, {"viewport", "query", "script"}, {"inspector", "systems"}}) {
        const auto shown = std::ranges::find_first_of(sharing, ids);
        rowWidth += shown == sharing.end() ? 0 : sizes.at(*shown).first;
    }
    constexpr int lessonWidth = 28;
    QList<int> widths;
    QList<int> heights;
    for (const QString& id : ids) {
        const auto [width, height] = sizes.contains(id) ? sizes.at(id) : std::pair(std::max(rowWidth, 1), 32);
        widths << (id == "learn" ? lessonWidth : width * (100 - lessonWidth) / std::max(rowWidth, 1));
        heights << (id == "learn" ? 90 : height);
    }
    shareOut(ids, widths, Qt::Horizontal);
    shareOut(ids, heights, Qt::Vertical);
}

void DockLayout::showAllAgain()
{
    pointAt({});
    if (!m_setAside.isEmpty())
        m_window.restoreState(std::exchange(m_setAside, {}));
}

QByteArray DockLayout::state() const
{
    return m_setAside.isEmpty() ? m_window.saveState() : m_setAside;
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
