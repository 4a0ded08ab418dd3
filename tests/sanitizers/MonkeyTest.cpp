// Random use of the real window. It passes if nothing crashes, hangs or makes Qt warn, no edit is lost, and the world
// still saves.
// ORRERY_MONKEY_SEED and ORRERY_MONKEY_ACTIONS choose the run. Play depends on timing, so a seed fixes only the
// choices.

#include "inspector/lessons/Lesson.h"
#include "tests/sanitizers/EditWatch.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QRandomGenerator>

namespace orrery::test {
namespace {

class Monkey {
public:
    explicit Monkey(quint32 seed) : m_random(seed)
    {
        m_ui.stopTestingModels(); // It would take most of the time.
        m_edits = std::make_unique<EditWatch>(m_ui);
        for (const char* name : {"arena", "couriers", "drag", "motion", "sparks"})
            m_files << writeFile(m_ui.scratchFile(name), contentsOf(exampleFile(name)));
        for (const char* name : {"everything.world.json", "harbour.scn.ron", "orchard.flecs.json", "versions/1.orrery"})
            m_files << writeFile(m_ui.scratchFile(QFileInfo(name).fileName()), contentsOf(fixtureFile(name)));
        load();
    }

    /// Returns what it did.
    QString act()
    {
        using Deed = std::pair<int, QString (Monkey::*)()>;
        static constexpr std::array<Deed, 11> deeds{{{28, &Monkey::useMenu},
                                                     {10, &Monkey::markAnEdit},
                                                     {4, &Monkey::save},
                                                     {16, &Monkey::runOrTravel},
                                                     {14, &Monkey::click},
                                                     {14, &Monkey::editCell},
                                                     {8, &Monkey::pressKey},
                                                     {8, &Monkey::showPanel},
                                                     {6, &Monkey::typeQuery},
                                                     {4, &Monkey::retypeField},
                                                     {2, &Monkey::load}}};
        int roll = m_random.bounded(114);
        const auto* deed = std::ranges::find_if(deeds, [&roll](const Deed& one) { return (roll -= one.first) < 0; });
        QString done = m_random.bounded(250) == 0 ? reopen() : (this->*deed->second)();
        // Mostly it does not wait, so that the next action meets this one's work half done.
        QTest::qWait(m_random.bounded(4) * 4);
        answerDialogs();
        if (m_random.bounded(12) == 0 && !QTest::qWaitFor([this] { return m_ui.debugger().isSettled(); }, 60'000))
            throw Error("the window hangs");
        m_markChecks = std::max(m_markChecks, m_edits->verify());
        return done;
    }

    [[nodiscard]] const WindowDriver& ui() const { return m_ui; }
    [[nodiscard]] int markChecks() const { return m_markChecks; }

private:
    template <class List>
    auto pick(const List& list)
    {
        return list[static_cast<decltype(list.size())>(m_random.bounded(static_cast<int>(list.size())))];
    }

    static void collect(QMenu& menu, QList<QAction*>& actions)
    {
        // These would leave the scratch folder, reach a socket, start a program, end the run, or take minutes under a
        // sanitizer.
        static const QStringList spared{"Attach…", "Run Game…", "Quit", "swarm", "boids", "Open Recent"};
        Q_EMIT menu.aboutToShow();
        for (QAction* action : menu.actions()) {
            if (action->isSeparator() || !action->isEnabled() || spared.contains(action->text().remove('&')))
                continue;
            if (action->menu())
                collect(*action->menu(), actions);
            else
                actions << action;
        }
    }

    QString useMenu()
    {
        QList<QAction*> actions;
        collect(*pick(m_ui.window().menuBar()->actions())->menu(), actions);
        if (actions.isEmpty())
            return "an empty menu";
        QAction* action = pick(actions);
        QString text = action->text();
        action->trigger();
        return text;
    }

    QString runOrTravel()
    {
        using namespace request;
        const std::uint64_t last = m_ui.debugger().moment().timeline.back()->position;
        const std::array<Request, 10> requests{Restart{},
                                               SetPlaying{true},
                                               SetPlaying{true},
                                               StepFrame{},
                                               StepSystem{},
                                               StepScript{},
                                               Undo{},
                                               Redo{},
                                               Move{Direction::Backwards},
                                               Seek{m_random.generate64() % (last + 1)}};
        const Request chosen = pick(requests);
        m_ui.debugger().submit(chosen);
        return "request " + QString::number(chosen.index());
    }

    QString markAnEdit()
    {
        m_edits->mark(m_random.bounded(3) == 0);
        return "mark";
    }

    QString save()
    {
        QTest::keyClick(&m_ui.window(), Qt::Key_S, Qt::ControlModifier);
        return "save";
    }

    QList<QWidget*> surfaces()
    {
        QList<QWidget*> found;
        for (QWidget* widget : m_ui.all<QWidget>()) {
            const auto* area = qobject_cast<QAbstractScrollArea*>(widget);
            // A link in a page could open a browser.
            if (area && !area->inherits("QTextBrowser") && !area->viewport()->visibleRegion().isEmpty())
                found << area->viewport();
            else if (widget->inherits("orrery::ViewportPanel") || widget->inherits("QTabBar"))
                found << widget;
        }
        return found;
    }

    QString click()
    {
        const QList<QWidget*> widgets = surfaces();
        QWidget* widget = pick(widgets);
        const QPoint point(m_random.bounded(widget->width() + 1),
                           m_random.bounded(std::min(widget->height(), 160) + 1));
        const QString name = widget->parentWidget()->objectName();
        QTest::mouseClick(widget, Qt::LeftButton, m_random.bounded(5) == 0 ? Qt::ControlModifier : Qt::NoModifier,
                          point);
        return "click " + name;
    }

    QString editCell()
    {
        static const QStringList texts{"0",    "7",        "-2.5", "1e40", "NaN", "",
                                       "true", "<b>x</b>", "hero", "[1,",  "1/3", "once"};
        const Snapshot& world = m_ui.world();
        if (const std::vector<EntityIndex> living = selectRows(world, {}).indices();
            !living.empty() && m_random.bounded(2) == 0)
            m_ui.debugger().select({world.entityAt(pick(living))});
        m_ui.debugger().show({pick(QStringList{"inspector", "inspector", "timings", "entities", "table"})});
        QTest::qWait(1);
        QList<std::pair<QAbstractItemView*, QModelIndex>> cells;
        for (QAbstractItemView* view : m_ui.all<QAbstractItemView>()) {
            for (int attempt = 0; attempt < 30 && !view->viewport()->visibleRegion().isEmpty(); ++attempt) {
                const QModelIndex cell = view->indexAt({m_random.bounded(view->width() + 1), m_random.bounded(200)});
                if (cell.flags().testFlag(Qt::ItemIsEditable))
                    cells.emplace_back(view, cell);
            }
        }
        if (cells.isEmpty())
            return "nothing to edit";
        const auto [view, cell] = pick(cells);
        const QString text = pick(texts);
        view->setCurrentIndex(cell);
        QTest::keyClick(view, Qt::Key_F2);
        auto* line = view->viewport()->findChild<QLineEdit*>();
        if (line && line->isVisible()) {
            line->setText(text);
            // Sometimes the editor stays open through whatever comes next.
            if (m_random.bounded(6) != 0)
                QTest::keyClick(line, Qt::Key_Return);
        }
        return "edit " + view->objectName() + " to " + text;
    }

    QString pressKey()
    {
        static constexpr std::array keys{Qt::Key_Delete, Qt::Key_Insert, Qt::Key_Down,  Qt::Key_Up,
                                         Qt::Key_Right,  Qt::Key_Left,   Qt::Key_Space, Qt::Key_Tab,
                                         Qt::Key_Escape, Qt::Key_F9,     Qt::Key_End,   Qt::Key_A};
        const QKeyCombination pressed(
            pick(std::array{Qt::NoModifier, Qt::NoModifier, Qt::ControlModifier, Qt::ShiftModifier}), pick(keys));
        QWidget* target = QApplication::focusWidget();
        // A button may open a menu that waits for its answer.
        if (target && !target->inherits("QAbstractButton"))
            QTest::keyClick(target, pressed.key(), pressed.keyboardModifiers());
        return "press " + QKeySequence(pressed).toString();
    }

    QString showPanel()
    {
        QString id = pick(builtInPanelIds());
        m_ui.debugger().show({id});
        return id;
    }

    QString typeQuery()
    {
        const Schema& schema = m_ui.world().schema();
        const auto name = [&] { return QString::fromStdString(schema[pick(schema.withRole(Role::Component))].name); };
        const QString form =
            pick(QStringList{"%1, %2", "`%1`, Maybe(`%2`)", "Xor(%1, %2)", "%1, !%2 where", "%1 || %2",
                             "%1, %2, Position where Position.x > 0", "%1, ?%2 where changed(%1)",
                             "%1 select count(), mean(length(Position)) by has(%2)", "%1 select was(%2, 3)"});
        const QString first = name();
        QString text = form.arg(first, name());
        m_ui.debugger().show({pick(QStringList{"query", "query", "plots"}), text});
        return text;
    }

    QString retypeField()
    {
        const Schema& schema = m_ui.world().schema();
        const TypeId type = pick(schema.withRole(Role::Component));
        std::vector<Field> fields = schema[type].type->fields;
        if (fields.empty())
            return "nothing to retype";
        Field& field = fields[static_cast<std::size_t>(m_random.bounded(static_cast<int>(fields.size())))];
        field = {field.name, primitiveType(static_cast<Kind>(m_random.bounded(static_cast<int>(Kind::Any) + 1)))};
        QString done = QString::fromStdString("retype " + schema[type].name + '.' + field.name);
        m_ui.debugger().apply(edit::RedefineType{{type, structType(std::move(fields))}});
        return done;
    }

    QString load()
    {
        QString path = pick(m_files);
        m_ui.window().files().open(path);
        return path;
    }

    QString reopen()
    {
        m_edits.reset(); // This is a kill, and asks nothing.
        m_ui.restart();
        m_ui.stopTestingModels();
        m_edits = std::make_unique<EditWatch>(m_ui);
        return "close, and " + load();
    }

    void answerDialogs()
    {
        while (QWidget* popup = QApplication::activePopupWidget())
            popup->close();
        while (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
            if (const auto* box = qobject_cast<QMessageBox*>(dialog)) {
                QList<QAbstractButton*> buttons = box->buttons();
                buttons.removeIf(
                    [box](QAbstractButton* button) { return box->buttonRole(button) == QMessageBox::ActionRole; });
                QAbstractButton* button = box->button(QMessageBox::Discard) && m_random.bounded(2) != 0
                                              ? box->button(QMessageBox::Discard)
                                              : pick(buttons);
                if ((box->standardButton(button) & (QMessageBox::Ok | QMessageBox::No | QMessageBox::Discard)) != 0)
                    m_edits->agreedTo(box->text() + box->detailedText());
                button->click();
            } else if (dialog->inherits("QFileDialog") || m_random.bounded(2) == 0) {
                dialog->reject();
            } else {
                dialog->accept();
            }
            QTest::qWait(1);
        }
    }

    WindowDriver m_ui;
    QRandomGenerator m_random;
    QStringList m_files;
    std::unique_ptr<EditWatch> m_edits;
    int m_markChecks = 0;
};

class MonkeyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void randomUseBreaksNothing()
    {
        const int seed = qEnvironmentVariable("ORRERY_MONKEY_SEED", "1").toInt();
        const int count = qEnvironmentVariable("ORRERY_MONKEY_ACTIONS", "400").toInt();
        Monkey monkey(static_cast<quint32>(seed));
        // So that most of what it goes back to comes from disk.
        monkey.ui().debugger().submit(request::SetBudget{{.memory = std::size_t{1} << 20U}});
        for (int action = 0; action < count && !QTest::currentTestFailed(); ++action) {
            const QString done = monkey.act();
            if (qEnvironmentVariableIsSet("ORRERY_MONKEY_VERBOSE"))
                qInfo("%d: %s", action, qPrintable(done));
        }
        monkey.ui().debugger().submit(request::Stop{});
        EVENTUALLY(monkey.ui().window().isIdle());
        VERIFY_CONTAINS(monkey.ui().bytes(), "\"entities\"");
        qInfo("Marked edits were looked for %d times.", monkey.markChecks());
    }
};

ORRERY_SUITE(MonkeyTest)

} // namespace
} // namespace orrery::test

#include "MonkeyTest.moc"
