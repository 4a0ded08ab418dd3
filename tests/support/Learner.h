#pragma once

#include "ecs/world/EntityNames.h"
#include "inspector/panels/inspect/ValueTreeModel.h"
#include "inspector/panels/memory/BitView.h"
#include "inspector/panels/script/ScriptEditor.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "tests/support/LessonDriver.h"

#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QTimer>
#include <QToolButton>
#include <QTreeView>

namespace orrery::test {

/// Takes a lesson literally, and touches only what its step has put in sight.
class Learner : public LessonDriver {
public:
    explicit Learner(const QString& lesson) : LessonDriver(lesson, Literal) {}

    [[nodiscard]] QString seesLabel(const QString& name) const { return inSight<QLabel>(name).text(); }

    /// In the Selection.
    [[nodiscard]] QString seesValue(const QStringList& path, const QString& view = "componentTree") const
    {
        return sees(view, path, ValueTreeModel::ValueColumn);
    }

    [[nodiscard]] bool seesInBold(const QString& view, const QStringList& path) const
    {
        requireInSight(view, path);
        return cell(view, path).data(Qt::FontRole).value<QFont>().bold();
    }

    [[nodiscard]] Entity entity(const QString& name) const { return findEntity(world(), name.toStdString()); }

    [[nodiscard]] double number(const QString& name, std::string_view field) const
    {
        return fieldOf(world(), entity(name), field).toDouble().value_or(qQNaN());
    }

    [[nodiscard]] bool seesInViewport(const QString& name) const
    {
        const auto& view = inSight<ViewportPanel>("viewport");
        return view.rect().contains(
            view.camera().toScreen({number(name, "Position.x"), number(name, "Position.y"), 0}).toPoint());
    }

    /// "A 01010101" for each row of Masks or Storage, from index 1.
    [[nodiscard]] QStringList seesBits(const QString& name) const
    {
        const auto& view = inSight<BitView>(name);
        QStringList lines;
        for (const BitRow& row : view.picture().rows) {
            if (!view.viewport()->rect().contains(view.cellOf(static_cast<std::size_t>(lines.size()), 1).center()))
                break;
            lines << row.label + ' ';
            for (EntityIndex index = 1; index < view.picture().end; ++index)
                lines.back() += row.bits.contains(index) ? '1' : '0';
        }
        return lines;
    }

    void clickOn(const QString& view, const QStringList& path, int column = 0) const
    {
        requireInSight(view, path, column);
        click(view, path, column);
    }

    void select(const QString& name) const { clickOn("entityTree", {name}); }

    void rightClick(const QString& view, const QStringList& path, const QString& item) const
    {
        requireInSight(view, path);
        QWidget* viewport = inSight<QTreeView>(view).viewport();
        const QPoint point = rectOf(view, path).center();
        QTest::mouseClick(viewport, Qt::RightButton, {}, point);
        settle();
        // Some menus have an event loop of their own.
        bool isChosen = false;
        QTimer::singleShot(0, [&] { isChosen = chooseInOpenMenu(item); });
        QContextMenuEvent event(QContextMenuEvent::Mouse, point, viewport->mapToGlobal(point));
        QCoreApplication::sendEvent(viewport, &event);
        settle();
        if (!isChosen)
            throw Error("no menu item " + item.toStdString());
    }

    void clickArrowBefore(const QString& view, const QStringList& path) const
    {
        requireInSight(view, path);
        const auto& tree = inSight<QTreeView>(view);
        const QRect rect = rectOf(view, path);
        click(*tree.viewport(), {rect.left() - (tree.indentation() / 2), rect.center().y()});
    }

    /// Double-clicks a field's name in the Selection, types and presses Return.
    void typeInto(const QStringList& path, const QString& text, const QString& view = "componentTree") const
    {
        requireInSight(view, path);
        doubleClick(view, path, ValueTreeModel::NameColumn);
        type(text);
        press(Qt::Key_Return);
    }

    void attach(const QString& component) const { choose(inSight<QToolButton>("attachComponent"), {component}); }

    void typeLine(const QString& name, const QString& text) const
    {
        replaceText(inSight<QLineEdit>(name).objectName(), text);
    }

    void chooseFrom(const QString& box, const QString& item) const
    {
        chooseInBox(inSight<QComboBox>(box).objectName(), item);
    }

    [[nodiscard]] QString seesBody() const { return inSight<ScriptEditor>().text(); }

    void writeBody(const QString& code) const
    {
        click(*inSight<ScriptEditor>().viewport());
        press(Qt::Key_A, Qt::ControlModifier);
        type(code);
    }

    /// The button of a dialog that defines something.
    void confirm(const QString& text) const
    {
        auto& button = inSight<QPushButton>("define");
        if (button.text() != text)
            throw Error("the button says " + button.text().toStdString());
        click(button);
    }

    void pressTimes(Qt::Key key, int times) const
    {
        for (int i = 0; i < times; ++i)
            press(key);
    }

    /// With the world playing, waits for so many frames, and pauses with F5.
    void watchAndPause(std::uint64_t frames) const
    {
        const std::uint64_t last = world().schedule().frame + frames;
        if (!QTest::qWaitFor([&] { return world().schedule().frame >= last; }, 60'000))
            throw Error("the world does not play");
        press(Qt::Key_F5);
        waitForPause();
    }

    void waitForPause() const
    {
        if (!QTest::qWaitFor([this] { return !debugger().status().playing; }, 60'000))
            throw Error("the world plays on");
        settle();
    }

    /// QtTest cannot start a real drag, so after the press this sends what the window system would.
    void dragAbove(const QString& system, const QString& other) const
    {
        const QString name = "systemList";
        requireInSight(name, {other});
        clickOn(name, {system});
        const auto& view = inSight<QTreeView>(name);
        const std::unique_ptr<QMimeData> data(view.model()->mimeData({cell(name, {system})}));
        const QRect rect = rectOf(name, {other});
        const QPoint point(rect.center().x(), rect.top() + 1);
        QDragEnterEvent enter(point, Qt::MoveAction, data.get(), Qt::LeftButton, {});
        QDropEvent drop(point, Qt::MoveAction, data.get(), Qt::LeftButton, {});
        QCoreApplication::sendEvent(view.viewport(), &enter);
        QCoreApplication::sendEvent(view.viewport(), &drop);
        settle();
    }

private:
    static bool chooseInOpenMenu(const QString& item)
    {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        for (QAction* action : menu ? menu->actions() : QList<QAction*>()) {
            if (action->text().remove('&') == item && action->isEnabled()) {
                menu->setActiveAction(action);
                QTest::keyClick(menu, Qt::Key_Return);
                return true;
            }
        }
        if (menu)
            menu->close();
        return false;
    }

    void requireInSight(const QString& view, const QStringList& path, int column = 0) const
    {
        static_cast<void>(sees(view, path, column));
    }

    [[nodiscard]] QRect rectOf(const QString& view, const QStringList& path) const
    {
        return inSight<QTreeView>(view).visualRect(cell(view, path));
    }
};

} // namespace orrery::test
