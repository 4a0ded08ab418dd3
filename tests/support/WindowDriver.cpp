#include "tests/support/WindowDriver.h"

#include "app/window/Area.h"
#include "app/window/BuiltInPanels.h"
#include "inspector/files/PluginLoader.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QScreen>
#include <QTabBar>
#include <QToolButton>

namespace orrery::test {
namespace {

QAction* itemNamed(const QWidget& menu, const QString& text)
{
    for (QAction* action : menu.actions()) {
        if (action->text().remove('&') == text)
            return action;
    }
    return nullptr;
}

QWidget* keyTarget(QWidget* window)
{
    if (QWidget* popup = QApplication::activePopupWidget())
        return popup;
    return QApplication::focusWidget() ? QApplication::focusWidget() : window;
}

/// False if an item is missing. It cannot throw, since it may run inside a menu's own event loop.
bool clickThroughMenus(const QStringList& items)
{
    for (const QString& text : items) {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QAction* item = menu ? itemNamed(*menu, text) : nullptr;
        if (!item) {
            while (QWidget* popup = QApplication::activePopupWidget())
                popup->close();
            return false;
        }
        menu->setActiveAction(item); // Opens a submenu.
        if (!item->menu())
            QTest::keyClick(menu, Qt::Key_Return);
    }
    return true;
}

} // namespace

WindowDriver::WindowDriver(const QStringList& furtherPluginFolders)
    : m_settings(m_folder.filePath("settings.ini"), QSettings::IniFormat)
{
    // The offscreen platform says which window features it lacks; that is no fault of ours.
    QTest::failOnWarning(QRegularExpression("^(?!This plugin does not support|QStandardPaths)"));
    if (const QStringList problems =
            fillCatalog(m_catalog, pluginFolders() << ORRERY_TEST_PLUGINS << furtherPluginFolders);
        !problems.isEmpty() && furtherPluginFolders.isEmpty())
        throw Error(problems.join('\n').toStdString());
    addBuiltInPanels(m_catalog);
    restart();
}

void WindowDriver::restart()
{
    const QSize size = m_window ? m_window->size() : QSize();
    if (m_window)
        m_window->close();
    m_window.reset();
    m_window = std::make_unique<MainWindow>(m_catalog, m_settings);
    // A newer Qt shrinks a restored window to its screen, and the offscreen one is small.
    if (size.isValid() && m_window->width() < size.width() && m_window->screen()->size().width() < size.width())
        m_window->resize(size);
    for (const QAbstractItemView* view : m_window->findChildren<QAbstractItemView*>()) {
        // The model of a QListWidget or QTreeWidget is Qt's own, and resets itself after its view has gone.
        if (!view->inherits("QHeaderView") && !view->inherits("QListWidget") && !view->inherits("QTreeWidget") &&
            view->model())
            new QAbstractItemModelTester(view->model(), view->model());
    }
    m_window->show();
    settle();
}

void WindowDriver::stopTestingModels() const
{
    for (const QAbstractItemView* view : m_window->findChildren<QAbstractItemView*>()) {
        if (view->model())
            qDeleteAll(view->model()->findChildren<QAbstractItemModelTester*>());
    }
}

void WindowDriver::open(const QString& path)
{
    m_window->files().open(path);
    // Settling alone does not wait while the old world plays.
    if (!QTest::qWaitFor([this] { return m_window->document().activity().isEmpty(); }, 60'000))
        throw Error("the file never finished opening");
    settle();
}

void WindowDriver::openText(const QString& json)
{
    open(writeFile(scratchFile("opened.world.json"), json.toUtf8()));
}

QString WindowDriver::selection() const
{
    std::vector<Entity> entities = debugger().selection();
    std::ranges::sort(entities);
    QStringList ids;
    for (const Entity entity : entities)
        ids << QString::fromStdString(toText(entity));
    return ids.join(',');
}

QString WindowDriver::label(const QString& name) const
{
    return find<QLabel>(name).text();
}

QModelIndex WindowDriver::cell(const QString& view, const QStringList& path, int column) const
{
    const QAbstractItemModel& model = *find<QAbstractItemView>(view).model();
    QModelIndex index;
    for (const QString& step : path) {
        const bool isPrefix = step.endsWith('*');
        index = model
                    .match(model.index(0, 0, index), Qt::DisplayRole, step.chopped(isPrefix ? 1 : 0), 1,
                           isPrefix ? Qt::MatchStartsWith : Qt::MatchExactly)
                    .value(0);
        if (!index.isValid())
            throw Error(view.toStdString() + " has no row " + path.join('/').toStdString() + "; its first is " +
                        model.index(0, 0).data().toString().toStdString());
    }
    return index.siblingAtColumn(column);
}

QString WindowDriver::text(const QString& view, const QStringList& path, int column) const
{
    return cell(view, path, column).data().toString();
}

QString WindowDriver::rowText(const QString& view, const QStringList& path) const
{
    QStringList cells;
    for (QModelIndex index = cell(view, path); index.isValid(); index = index.siblingAtColumn(index.column() + 1))
        cells << index.data().toString();
    return cells.join(" | ");
}

void WindowDriver::settle() const
{
    // Handling one event can post another, which can start more work.
    for (int round = 0; round < 3; ++round) {
        QCoreApplication::processEvents();
        if (!QTest::qWaitFor([this] { return m_window->isIdle() || debugger().status().playing; }, 60'000))
            throw Error("the window never became idle");
    }
    // There is no window manager to hand the focus back when a dialog closes.
    if (m_window->isVisible() && !QApplication::activePopupWidget()) {
        QWidget* front = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : m_window.get();
        front->activateWindow();
        QCoreApplication::processEvents();
        if (!QTest::qWaitFor([front] { return QGuiApplication::focusWindow() == front->windowHandle(); }))
            throw Error("the window never became active");
    }
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const
{
    QTest::keyClick(keyTarget(m_window.get()), key, modifiers);
    settle();
}

void WindowDriver::type(const QString& text) const
{
    for (const QChar letter : text)
        QTest::keyClicks(keyTarget(m_window.get()), letter);
    settle();
}

void WindowDriver::replaceText(const QString& lineName, const QString& text) const
{
    click(find<QLineEdit>(lineName));
    press(Qt::Key_A, Qt::ControlModifier);
    press(Qt::Key_Backspace);
    type(text);
}

void WindowDriver::click(QWidget& widget, QPoint point, Qt::KeyboardModifiers modifiers) const
{
    QTest::mouseClick(&widget, Qt::LeftButton, modifiers, point);
    settle();
}

void WindowDriver::click(const QString& view, const QStringList& path, int column,
                         Qt::KeyboardModifiers modifiers) const
{
    click(*find<QAbstractItemView>(view).viewport(), reveal(view, path, column).center(), modifiers);
}

void WindowDriver::clickCheckBox(const QString& view, const QStringList& path, int column) const
{
    const QRect rect = reveal(view, path, column);
    click(*find<QAbstractItemView>(view).viewport(), {rect.left() + 9, rect.center().y()});
}

void WindowDriver::doubleClick(const QString& view, const QStringList& path, int column) const
{
    click(view, path, column);
    QTest::mouseDClick(find<QAbstractItemView>(view).viewport(), Qt::LeftButton, {},
                       reveal(view, path, column).center());
    settle();
}

void WindowDriver::edit(const QString& view, const QStringList& path, int column, const QString& text) const
{
    doubleClick(view, path, column);
    press(Qt::Key_A, Qt::ControlModifier);
    type(text);
    press(Qt::Key_Return);
}

void WindowDriver::choose(QWidget& button, const QStringList& items) const
{
    // A tool button does not return from its click while its menu is open.
    bool chosen = false;
    QTimer::singleShot(0, [&] { chosen = clickThroughMenus(items); });
    click(button);
    if (!chosen)
        throw Error("no menu item " + items.join('/').toStdString());
}

void WindowDriver::chooseFromMenuBar(const QStringList& items) const
{
    QMenuBar* bar = m_window->menuBar();
    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->actionGeometry(itemNamed(*bar, items.front())).center());
    if (!clickThroughMenus(items.mid(1)))
        throw Error("no menu item " + items.join('/').toStdString());
    settle();
}

void WindowDriver::chooseFromContextMenu(const QString& view, const QStringList& path, const QString& item) const
{
    QWidget* viewport = find<QAbstractItemView>(view).viewport();
    const QPoint point = reveal(view, path, 0).center();
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, viewport->mapToGlobal(point));
    QCoreApplication::sendEvent(viewport, &event);
    if (!clickThroughMenus({item}))
        throw Error("no menu item " + item.toStdString());
    settle();
}

void WindowDriver::showTab(const QString& title) const
{
    for (QTabBar* bar : all<QTabBar>()) {
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->tabText(tab) == title) {
                click(*bar, bar->tabRect(tab).center());
                return;
            }
        }
    }
    chooseFromMenuBar({"View", "Go to Panel", title});
}

void WindowDriver::goToPanelOf(const QWidget* widget) const
{
    for (const Area* area : m_window->workspace().areas()) {
        for (const Area::Page& page : area->pages()) {
            if (widget && !page.panel->isVisible() &&
                (page.panel->isAncestorOf(widget) || page.controls->isAncestorOf(widget))) {
                m_window->workspace().reveal(page.id);
                settle();
            }
        }
    }
}

void WindowDriver::clickAction(const QString& text) const
{
    for (QToolButton* button : all<QToolButton>()) {
        if (button->defaultAction() && button->defaultAction()->text().remove('&') == text) {
            click(*button);
            return;
        }
    }
    throw Error("no button " + text.toStdString());
}

void WindowDriver::chooseInBox(const QString& name, const QString& item) const
{
    auto& box = find<QComboBox>(name);
    if (box.findText(item) < 0)
        throw Error("no item " + item.toStdString());
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(box.findText(item), 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    settle();
}

QString WindowDriver::answer(QMessageBox::StandardButton button) const
{
    const auto& box = find<QMessageBox>();
    QString text = box.text();
    if (!box.button(button))
        throw Error("the box has no such button: " + text.toStdString());
    click(*box.button(button));
    return text;
}

void WindowDriver::chooseFile(const QString& path) const
{
    find<QFileDialog>().selectFile({});
    replaceText("fileNameEdit", path);
    QMetaObject::invokeMethod(&find<QFileDialog>(), "accept");
    settle();
}

void WindowDriver::stepFrames(int count) const
{
    for (int frame = 0; frame < count; ++frame)
        debugger().submit(request::StepFrame{});
    settle();
}

QRect WindowDriver::reveal(const QString& view, const QStringList& path, int column) const
{
    auto& widget = find<QAbstractItemView>(view);
    widget.scrollTo(cell(view, path, column));
    return widget.visualRect(cell(view, path, column));
}

} // namespace orrery::test
