#pragma once

#include "app/window/MainWindow.h"
#include "inspector/sdk/Catalog.h"
#include "tests/support/Files.h"
#include "tests/support/Worlds.h"

#include <QAbstractItemView>
#include <QMessageBox>
#include <QSettings>
#include <QTemporaryDir>

namespace orrery::test {

/// Works the real window with clicks and keys. Every model runs under QAbstractItemModelTester, and a Qt warning
/// fails the test. Each action returns once the window is idle again; what cannot be found throws.
class WindowDriver {
public:
    /// Plugins in those folders are loaded too, and may fail.
    explicit WindowDriver(const QStringList& furtherPluginFolders = {});

    /// Closes the window and opens a new one on the same settings.
    void restart();

    /// For large worlds: the tester goes through every row after each change.
    void stopTestingModels() const;

    void open(const QString& path);
    void openText(const QString& json);

    [[nodiscard]] MainWindow& window() const { return *m_window; }
    [[nodiscard]] Debugger& debugger() const { return m_window->debugger(); }
    [[nodiscard]] const Snapshot& world() const { return debugger().world(); }
    [[nodiscard]] QString bytes() const { return QString::fromStdString(worldText(world())); }
    [[nodiscard]] QString scratchFile(const QString& name) const { return m_folder.filePath(name); }

    /// Selected ids, in ascending order: "2,5".
    [[nodiscard]] QString selection() const;

    /// The last visible widget of that type, and of that name if one is given. If it is named and lies in a panel that
    /// is out of sight, this goes to that panel first.
    template <class Widget>
    [[nodiscard]] Widget& find(const QString& name = {}) const
    {
        if (!name.isEmpty() && all<Widget>(name).isEmpty())
            goToPanelOf(m_window->findChild<Widget*>(name));
        const QList<Widget*> found = all<Widget>(name);
        if (found.isEmpty())
            throw Error("no visible " + std::string(Widget::staticMetaObject.className()) + ' ' + name.toStdString());
        return *found.back();
    }

    template <class Widget>
    [[nodiscard]] QList<Widget*> all(const QString& name = {}) const
    {
        QList<Widget*> found = m_window->findChildren<Widget*>(name);
        found.removeIf([](const QWidget* widget) { return !widget->isVisible(); });
        return found;
    }

    /// What the drawer's first button says.
    [[nodiscard]] QString consoleBadge() const { return m_window->workspace().drawerActions().front()->iconText(); }

    [[nodiscard]] QString label(const QString& name) const;

    /// The cell in the row that a path of first-column texts leads to. A final "*" matches the rest of a text.
    [[nodiscard]] QModelIndex cell(const QString& view, const QStringList& path, int column = 0) const;
    [[nodiscard]] QString text(const QString& view, const QStringList& path, int column) const;

    /// Every cell of a row, joined by " | ".
    [[nodiscard]] QString rowText(const QString& view, const QStringList& path) const;

    void settle() const;
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
    void type(const QString& text) const;
    void replaceText(const QString& lineName, const QString& text) const;
    void click(QWidget& widget, QPoint point = {}, Qt::KeyboardModifiers modifiers = {}) const;
    void click(const QString& view, const QStringList& path, int column = 0,
               Qt::KeyboardModifiers modifiers = {}) const;
    void clickCheckBox(const QString& view, const QStringList& path, int column) const;
    void doubleClick(const QString& view, const QStringList& path, int column) const;

    /// Double-clicks a cell, types over its text and presses Return.
    void edit(const QString& view, const QStringList& path, int column, const QString& text) const;

    /// Clicks the button, then each item in turn in the menus that open.
    void choose(QWidget& button, const QStringList& items) const;
    void chooseFromMenuBar(const QStringList& items) const;
    void chooseFromContextMenu(const QString& view, const QStringList& path, const QString& item) const;

    /// Clicks a tab, or else goes to the panel of that title by the View menu.
    void showTab(const QString& title) const;

    /// Clicks the visible tool button of the action with this text.
    void clickAction(const QString& text) const;

    /// With the keyboard, in its open list.
    void chooseInBox(const QString& name, const QString& item) const;

    /// Clicks a button of the message box that is open, and returns what the box said.
    // NOLINTNEXTLINE(modernize-use-nodiscard): the click is the point.
    QString answer(QMessageBox::StandardButton button) const;

    /// In the file dialog that is open.
    void chooseFile(const QString& path) const;

    /// As that many presses of Step Frame would, without showing each.
    void stepFrames(int count) const;

private:
    void goToPanelOf(const QWidget* widget) const;
    [[nodiscard]] QRect reveal(const QString& view, const QStringList& path, int column) const;

    QTemporaryDir m_folder;
    Catalog m_catalog;
    QSettings m_settings;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace orrery::test
