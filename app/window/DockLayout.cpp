#include "app/window/DockLayout.h"

#include "app/window/DockTitle.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Controls.h"

#include <QChildEvent>
#include <QDockWidget>
#include <QMainWindow>
#include <QMenu>
#include <QTabBar>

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

/// A panel that names no part of itself for that gets it in its first view, or else its first control.
void giveFocusTo(QWidget& panel)
{
    QList<QWidget*> parts = panel.focusProxy() ? QList<QWidget*>() : panel.findChildren<QWidget*>();
    parts.removeIf([&panel](const QWidget* part) {
        return !part->isVisibleTo(&panel) || !part->isEnabled() || (part->focusPolicy() & Qt::TabFocus) == 0;
    });
    std::ranges::stable_partition(parts, [](const QWidget* part) { return part->inherits("QAbstractScrollArea"); });
    parts.value(0, &panel)->setFocus();
}

} // namespace

DockLayout::DockLayout(QMainWindow& window, Session& session) : m_window(window)
{
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks);
    window.installEventFilter(this);
    for (const PanelKind& kind : session.catalog().panels)
        add(kind.id, kind.title, kind.create(session));
    connect(&session, &Session::placeRequested, this, [this, &session](const Place& place) {
        if (const auto* dock = m_window.findChild<QDockWidget*>(place.panel + "Dock")) {
            if (auto* panel = qobject_cast<Panel*>(dock->widget()))
                panel->goTo(place);
            reveal(place.panel);
        } else if (!place.panel.isEmpty()) {
            session.notify(Notice::Level::Error, tr("There is no panel with the id \"%1\".").arg(place.panel));
        }
    });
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

void DockLayout::use(Preset preset)
{
    m_setAside.clear();
    if (preset == Preset::Learn) {
        arrangeInRows({{{"entities"}, {"viewport", "script"}, {"inspector"}},
                       {{"query"}, {"masks", "storage", "schedule", "batches"}, {"systems"}}});
        reveal("learn");
        const QStringList placed{"learn", "entities", "viewport", "inspector", "query", "masks", "systems"};
        shareOut(placed, {22, 15, 35, 28, 26, 28, 24}, Qt::Horizontal);
        shareOut(placed, {90, 50, 50, 50, 40, 40, 40}, Qt::Vertical);
        return;
    }
    if (preset == Preset::Profile) {
        arrangeInRows(
            {{{"timings"}, {"systems", "inspector", "messages"}}, {{"batches"}, {"schedule", "storage", "viewport"}}});
        const QStringList placed{"timings", "systems", "batches", "schedule"};
        shareOut(placed, {58, 42, 58, 42}, Qt::Horizontal);
        shareOut(placed, {45, 45, 45, 45}, Qt::Vertical);
        return;
    }
    arrange({});
    for (QDockWidget* dock : m_docks)
        dock->setVisible(dock->objectName() != "learnDock");
    for (QDockWidget* dock : docks({"systems", "timings", "batches", "query"}))
        dock->raise();
    const QStringList placed{"entities", "viewport", "query", "timings", "batches", "inspector", "systems"};
    shareOut(placed, {13, 29, 25, 41, 26, 33, 33}, Qt::Horizontal);
    shareOut(placed, {59, 59, 59, 31, 31, 52, 38}, Qt::Vertical);
}

void DockLayout::undockAll()
{
    for (QDockWidget* dock : m_docks) {
        dock->setFloating(false);
        m_window.removeDockWidget(dock);
    }
    // With no central widget, Qt shares out the room well only within a single dock area.
    m_window.addDockWidget(Qt::LeftDockWidgetArea, docks({"learn"}).front());
}

void DockLayout::dockTheRest()
{
    for (QDockWidget* dock : m_docks) {
        if (m_window.dockWidgetArea(dock) == Qt::NoDockWidgetArea)
            m_window.tabifyDockWidget(docks({"systems"}).front(), dock);
    }
}

/// Each row lists its places, and each place the panels that share it as tabs. Only those are shown.
void DockLayout::arrangeInRows(const QList<QList<QStringList>>& rows)
{
    undockAll();
    const auto front = [this](const QStringList& place) { return docks(place).front(); };
    for (qsizetype row = 0; row < rows.size(); ++row)
        m_window.splitDockWidget(front(row == 0 ? QStringList{"learn"} : rows[row - 1].front()),
                                 front(rows[row].front()), row == 0 ? Qt::Horizontal : Qt::Vertical);
    for (const QList<QStringList>& row : rows) {
        for (qsizetype place = 1; place < row.size(); ++place)
            m_window.splitDockWidget(front(row[place - 1]), front(row[place]), Qt::Horizontal);
        for (const QStringList& place : row) {
            for (QDockWidget* dock : docks(place.mid(1)))
                m_window.tabifyDockWidget(front(place), dock);
        }
    }
    dockTheRest();
    for (QDockWidget* dock : m_docks)
        dock->hide();
    for (const QList<QStringList>& row : rows) {
        for (const QStringList& place : row) {
            std::ranges::for_each(docks(place), &QWidget::show);
            front(place)->raise();
        }
    }
}

void DockLayout::arrange(const QStringList& lessonPanels)
{
    undockAll();
    const auto split = [this](const QString& first, const QString& second, Qt::Orientation orientation) {
        m_window.splitDockWidget(docks({first}).front(), docks({second}).front(), orientation);
    };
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
    dockTheRest();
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
        giveFocusTo(*dock->widget());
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

void DockLayout::addTo(QMenu& menu)
{
    QMenu* presets = menu.addMenu(tr("La&yout"));
    for (const auto& [text, preset] :
         {std::pair(tr("&Learn"), Preset::Learn), {tr("&Debug"), Preset::Debug}, {tr("&Profile"), Preset::Profile}}) {
        presets->addAction(makeAction(m_window, "", text, QString("Ctrl+%1").arg(static_cast<int>(preset) + 1),
                                      [this, chosen = preset] { use(chosen); }));
    }
    // Unlike a toggle, this also reaches a panel behind a tab, and gives it the keyboard.
    QMenu* goTo = menu.addMenu(tr("&Go to Panel"));
    QMenu* toggles = menu.addMenu(tr("&Panels"));
    for (const QDockWidget* dock : std::as_const(m_docks)) {
        goTo->addAction(dock->windowTitle(), this, [this, id = dock->objectName().chopped(4)] { reveal(id); });
        toggles->addAction(dock->toggleViewAction());
    }
}

bool DockLayout::eventFilter(QObject* object, QEvent* event)
{
    // Qt makes a tab bar for each group, and would cut its titles down to a few letters.
    if (event->type() == QEvent::ChildPolished) {
        if (auto* tabs = qobject_cast<QTabBar*>(dynamic_cast<QChildEvent&>(*event).child())) {
            tabs->setElideMode(Qt::ElideNone);
            tabs->setUsesScrollButtons(true);
        }
    }
    return QObject::eventFilter(object, event);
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
