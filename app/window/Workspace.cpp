#include "app/window/Workspace.h"

#include "app/window/Area.h"
#include "app/window/Split.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/PlotDrops.h"

#include <QApplication>
#include <QBoxLayout>
#include <QMenu>
#include <QPainter>
#include <QSettings>

#include <ranges>

namespace orrery {
namespace {

constexpr const char* sizesKey = "window/sizes";
constexpr const char* lessonMode = "lesson";

/// The schedule is a part of the profile's table.
QString pageFor(const QString& panel)
{
    return panel == "schedule" ? "timings" : panel;
}

/// A panel that names no part of itself for that gets it in its first view, or else its first control.
void giveFocusTo(QWidget& panel)
{
    QList<QWidget*> parts =
        panel.focusProxy() || panel.focusPolicy() != Qt::NoFocus ? QList<QWidget*>() : panel.findChildren<QWidget*>();
    parts.removeIf([&panel](const QWidget* part) {
        return !part->isVisibleTo(&panel) || !part->isEnabled() || (part->focusPolicy() & Qt::TabFocus) == 0;
    });
    std::ranges::stable_partition(parts, [](const QWidget* part) { return part->inherits("QAbstractScrollArea"); });
    parts.value(0, &panel)->setFocus();
}

} // namespace

Workspace::Workspace(QWidget& window, Session& session, QSettings& settings, QWidget* rail)
    : QWidget(&window), m_session(session), m_settings(settings), m_sizes(settings.value(sizesKey).toMap())
{
    auto* learn = new Area("learn", tr("Learn"));
    learn->addPage("learn", learn->title(), rail);
    adopt(learn);
    // The built-in panels come first in the catalog, so a plugin's may share an id with one.
    std::vector<const PanelKind*> unplaced;
    for (const PanelKind& kind : session.catalog().panels)
        unplaced.push_back(&kind);
    const auto place = [&](const QStringList& ids, const QString& title = {}) {
        std::vector<const PanelKind*> kinds;
        for (const QString& id : ids)
            std::erase(unplaced, kinds.emplace_back(*std::ranges::find(unplaced, id, &PanelKind::id)));
        addArea(title.isEmpty() ? kinds.front()->title : title, kinds);
    };
    for (const char* id :
         {"systems", "entities", "types", "query", "masks", "script", "storage", "inspector", "explain", "batches"})
        place({id});
    place({"timings", "sweep"});
    place({"viewport", "table"});
    const qsizetype outsideDrawer = m_areas.size();
    place({"problems", "messages", "log"}, tr("Console"));
    place({"changes", "diff", "activity", "order"});
    place({"blame", "causes", "story"});
    while (!unplaced.empty())
        place({unplaced.front()->id});
    m_drawer = m_areas.mid(outsideDrawer);
    for (Area* area : std::as_const(m_drawer)) {
        m_drawerActions << makeAction(
            window, "", plainMenuText(area->title().toStdString()),
            m_drawerActions.size() < 9 ? QString("Alt+%1").arg(m_drawerActions.size() + 1) : QString(), [this, area] {
                m_openDrawer = m_openDrawer == area ? nullptr : area;
                m_maximised = nullptr;
                arrange();
            });
        m_drawerActions.back()->setCheckable(true);
        acceptPlotDrops(*area, session);
    }
    buildSplits();
    addModes(window);

    connect(&session, &Session::placeRequested, this, &Workspace::follow);
    connect(&session, &Session::worldOpened, this, [this] { areaOf("viewport")->showPage("viewport"); });
    for (const auto signal : {&Session::statusChanged, &Session::selectionChanged, &Session::pickChanged})
        connect(&session, signal, this, &Workspace::arrange);
    showFirstMode();
}

void Workspace::addArea(const QString& title, const std::vector<const PanelKind*>& panels)
{
    auto* area = new Area(panels.front()->id, title);
    for (const PanelKind* kind : panels) {
        QWidget* widget = kind->create(m_session);
        area->addPage(kind->id, kind->title, widget);
        if (const auto* own = qobject_cast<Panel*>(widget))
            connect(own, &Panel::appliesChanged, this, &Workspace::arrange);
    }
    adopt(area);
}

void Workspace::adopt(Area* area)
{
    m_areas << area;
    connect(area, &Area::glossaryRequested, this, &Workspace::glossaryRequested);
    connect(area, &Area::pagesMoved, this, &Workspace::arrange);
    connect(area, &Area::maximiseToggled, this, [this, area] { toggleMaximised(area); });
}

void Workspace::buildSplits()
{
    using enum Split::Fit;
    const auto sizeOf = [this](const QString& part, double usual) {
        const bool isFullSize = m_mode == "profile" && part == "batchesArea";
        const double stored = m_sizes.value(m_mode + '/' + part).toDouble();
        // Beside a lesson or its maker, code would have no room otherwise.
        const int room = width() - (m_showsRail ? 20 * fontMetrics().height() : 0);
        if ((m_mode == "world" || m_mode == lessonMode) && room < 84 * fontMetrics().height() &&
            !areaOf("script")->isHidden() && (m_mode == "world" || !areaOf("inspector")->isHidden()))
            usual *= QHash<QString, double>{{"selection", 0.68}, {"outline", 0.9}, {"scriptArea", 1.7}}.value(part, 1);
        return stored > 0 && stored < 1000 ? Split::Size{stored, true}
                                           : Split::Size{usual * (isFullSize ? 1.55 : 1), false};
    };
    const auto split = [&](const QString& name, Qt::Orientation orientation, std::vector<Split::Part> parts) {
        auto* made = new Split(name, orientation, std::move(parts), sizeOf);
        connect(made, &Split::partResized, this, [this](const QString& part, double size) {
            m_sizes[m_mode + '/' + part] = size;
            m_settings.setValue(sizesKey, m_sizes);
        });
        return made;
    };
    std::vector<Split::Part> drawers;
    for (Area* area : std::as_const(m_drawer))
        drawers.push_back({area, Elastic, 1});
    Split* outline =
        split("outline", Qt::Vertical,
              {{areaOf("systems"), Snug, 13}, {areaOf("entities"), Elastic, 12}, {areaOf("types"), Elastic, 6}});
    Split* queries =
        split("queries", Qt::Vertical, {{areaOf("query"), Elastic, 18, 16}, {areaOf("masks"), Elastic, 12}});
    Split* stage = split("stage", Qt::Horizontal,
                         {{queries, Elastic, 40}, {areaOf("viewport"), Elastic, 24}, {areaOf("script"), Elastic, 26}});
    Split* centre = split("centre", Qt::Vertical,
                          {{stage, Elastic, 16}, {areaOf("timings"), Elastic, 14}, {areaOf("storage"), Elastic, 16}});
    Split* selection =
        split("selection", Qt::Vertical, {{areaOf("inspector"), Elastic, 19}, {areaOf("explain"), Elastic, 11}});
    Split* row = split("row", Qt::Horizontal, {{outline, Fixed, 17}, {centre, Elastic, 48}, {selection, Fixed, 29}});
    Split* rows = split(
        "rows", Qt::Vertical,
        {{row, Elastic, 30}, {areaOf("batches"), Snug, 11.5}, {split("drawer", Qt::Vertical, drawers), Fixed, 11}});
    m_root = split("root", Qt::Horizontal, {{areaOf("learn"), Fixed, 20}, {rows, Elastic, 70}});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 2, 2);
    layout->addWidget(m_root);
}

void Workspace::addModes(QWidget& window)
{
    struct Mode {
        const char* id;
        QString title;
        QStringList areas;
    };
    const std::array modes{
        Mode{"world", tr("World"), {"systems", "entities", "types", "viewport", "script", "inspector", "explain"}},
        Mode{"query", tr("Query"), {"query", "masks", "viewport", "inspector", "explain"}},
        Mode{"profile", tr("Profile"), {"timings"}}, Mode{"memory", tr("Memory"), {"storage", "inspector"}}};
    for (const Mode& mode : modes) {
        QAction* action =
            makeAction(window, "", mode.title, QString("Ctrl+%1").arg(m_modeActions.size() + 1), [this, mode] {
                setMode(mode.id, mode.areas);
                if (m_mode != "world")
                    follow({mode.areas.front()});
            });
        action->setObjectName(mode.id);
        action->setData(mode.areas);
        action->setCheckable(true);
        m_modeActions << action;
    }
}

void Workspace::addTo(QMenu& menu)
{
    menu.addActions(m_modeActions);
    menu.addSeparator();
    menu.addMenu(tr("&Drawer"))->addActions(m_drawerActions);
    QMenu* goTo = menu.addMenu(tr("&Go to Panel"));
    for (const PanelKind& kind : m_session.catalog().panels)
        goTo->addAction(plainMenuText(kind.title.toStdString()), this, [this, id = kind.id] { follow({id}); });
    menu.addAction(makeAction(*parentWidget(), "", tr("Ma&ximise or Restore"), Qt::Key_F12, [this] {
        const auto focused = std::ranges::find_if(
            m_areas, [](const Area* area) { return area->isAncestorOf(QApplication::focusWidget()); });
        const auto shown = std::ranges::find_if_not(m_areas | std::views::reverse, &QWidget::isHidden);
        toggleMaximised(focused == m_areas.end() ? *shown : *focused);
    }));
    menu.addAction(tr("&Reset the Sizes"), this, [this] {
        m_sizes.clear();
        m_settings.remove(sizesKey);
        arrange();
    });
}

Area* Workspace::areaOf(const QString& panel) const
{
    const auto found = std::ranges::find_if(m_areas, [id = pageFor(panel)](const Area* area) {
        return std::ranges::count(area->pages(), id, &Area::Page::id) != 0;
    });
    return found == m_areas.end() ? nullptr : *found;
}

QWidget* Workspace::panel(const QString& id) const
{
    const Area* area = areaOf(id);
    return area ? std::ranges::find(area->pages(), pageFor(id), &Area::Page::id)->panel : nullptr;
}

void Workspace::follow(const Place& place)
{
    if (QWidget* widget = panel(place.panel)) {
        if (auto* own = qobject_cast<Panel*>(widget))
            own->goTo(place);
        reveal(place.panel);
    } else if (!place.panel.isEmpty()) {
        m_session.notify(Notice::Level::Error, tr("There is no panel with the id \"%1\".").arg(place.panel));
    }
}

void Workspace::reveal(const QString& id)
{
    Area* area = areaOf(id);
    if (!area)
        return;
    QWidget& widget = *panel(id);
    if (widget.window() != window()) {
        widget.window()->raise();
        giveFocusTo(widget);
        return;
    }
    const auto mode = std::ranges::find_if(
        m_modeActions, [area](const QAction* one) { return one->data().toStringList().contains(area->id()); });
    if (m_drawer.contains(area))
        m_openDrawer = area;
    else if (id == "learn")
        m_showsRail = true;
    else if (!m_shown.contains(area->id()) && m_mode == lessonMode)
        m_shown << area->id();
    else if (!m_shown.contains(area->id()) && mode != m_modeActions.end())
        setMode((*mode)->objectName(), (*mode)->data().toStringList());
    m_maximised = m_maximised == area ? area : nullptr;
    area->showPage(pageFor(id));
    arrange();
    giveFocusTo(widget);
}

void Workspace::showRail(bool isShown)
{
    m_showsRail = isShown;
    m_maximised = nullptr;
    arrange();
}

void Workspace::showOnly(const QStringList& ids)
{
    QStringList areas;
    m_openDrawer = nullptr;
    for (const QString& id : std::views::reverse(ids)) {
        Area* area = areaOf(id);
        if (!area)
            continue;
        area->showPage(pageFor(id));
        if (auto* own = qobject_cast<Panel*>(panel(id)); own && id != "script")
            own->goTo({id});
        m_openDrawer = m_drawer.contains(area) ? area : m_openDrawer;
        areas << area->id();
    }
    // The Selection needs something to select from, and the middle something to show.
    if (areas.contains("inspector") || areas.contains("explain"))
        areas << "entities";
    const QStringList middle{"viewport", "query", "masks", "script", "timings", "storage"};
    if (std::ranges::find_first_of(areas, middle) == areas.end()) {
        areaOf("viewport")->showPage("viewport");
        areas << "viewport";
    }
    m_showsRail = true;
    setMode(lessonMode, areas);
    m_askedFor = areas;
    arrange();
}

void Workspace::showFirstMode()
{
    m_openDrawer = nullptr;
    m_modeActions.front()->trigger();
}

void Workspace::setMode(const QString& mode, const QStringList& areas)
{
    m_mode = mode;
    m_shown = areas;
    m_askedFor.clear();
    m_maximised = nullptr;
    arrange();
}

void Workspace::toggleMaximised(Area* area)
{
    m_maximised = m_maximised ? nullptr : area;
    arrange();
}

void Workspace::arrange()
{
    if (!m_root)
        return;
    if (m_maximised && !m_maximised->applies(m_askedFor.contains(m_maximised->id())))
        m_maximised = nullptr;
    // A step that shows the outline need not foresee what will be clicked in it.
    const bool showsPick = m_mode == lessonMode && m_session.picked().kind > Picked::Kind::Batch &&
                           (m_shown.contains("systems") || m_shown.contains("types"));
    for (Area* area : std::as_const(m_areas)) {
        const QString id = m_drawer.contains(area) ? QString() : area->id();
        bool isWanted = m_maximised ? area == m_maximised
                                    : m_shown.contains(id) || area == m_openDrawer || (showsPick && id == "inspector");
        isWanted = isWanted && area->applies(m_askedFor.contains(id));
        area->setHidden(!isWanted && id != "batches" && !(id == "learn" && m_showsRail));
        area->setMaximised(area == m_maximised);
    }
    m_root->arrange();
    for (QAction* action : std::as_const(m_modeActions))
        action->setChecked(action->objectName() == m_mode);
    m_modeActions[2]->setVisible(!m_session.world().schedule().systems.empty() || m_mode == "profile");
    for (qsizetype part = 0; part < m_drawer.size(); ++part)
        m_drawerActions[part]->setChecked(m_drawer[part] == m_openDrawer);
    if (std::exchange(m_isInPast, !m_session.moment().isLatest()) != !m_session.moment().isLatest())
        update();
}

/// The past has a frame around it.
void Workspace::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_isInPast)
        return;
    QPainter painter(this);
    painter.setClipRegion(QRegion(rect()) - m_root->geometry());
    painter.fillRect(rect(), pastColor());
}

} // namespace orrery
