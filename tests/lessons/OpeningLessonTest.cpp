#include "ecs/query/TextQuery.h"
#include "ecs/world/EntityNames.h"
#include "tests/support/Clicks.h"
#include "tests/support/LessonDriver.h"

#include <QToolButton>

namespace orrery::test {
namespace {

class OpeningLessonTest : public QObject {
    Q_OBJECT

    /// The sorted names of the matches.
    static QString namesOf(const LessonDriver& ui, const std::string& query)
    {
        const Snapshot& world = ui.world();
        const Past past = ui.debugger().moment().past();
        QStringList names;
        for (const Entity entity : selectRows(world, compileQuery(world, query, past).filter).entities(world))
            names << QString::fromStdString(entityLabel(world, entity));
        names.sort();
        return names.join(", ");
    }

    static QString drivers(const LessonDriver& ui, const std::string& colour)
    {
        return namesOf(ui, colour + ", Position where Position.x != was(Position.x, 1)");
    }

    static void playAndPause(const LessonDriver& ui)
    {
        const std::uint64_t frame = ui.world().schedule().frame;
        Clicks(ui).button("Play");
        EVENTUALLY(ui.world().schedule().frame > frame + 3);
        Clicks(ui).button("Pause");
        EVENTUALLY(!ui.debugger().status().playing);
        ui.settle();
    }

    static void editClass(const LessonDriver& ui, const QString& name, const QString& box, const QString& item)
    {
        ui.chooseFromMenuBar({"Define", "Classes", name, "Edit…"});
        ui.chooseInBox(box, item);
        Clicks(ui).button("Apply");
    }

    static void attach(const LessonDriver& ui, const QString& entity, const QString& component)
    {
        ui.click("entityTree", {ui.sees("entityTree", {entity})});
        ui.choose(ui.inSight<QToolButton>("attachComponent"), {component});
    }

private Q_SLOTS:
    void followedLiterally()
    {
        const LessonDriver ui("00-why", LessonDriver::Literal);
        ui.reads("Press Play, in the toolbar, and watch. Then press Pause, in the same place.");
        playAndPause(ui);
        QCOMPARE(drivers(ui, "Name"), "blue cart, blue tank, red cart, red tank");
        QCOMPARE(namesOf(ui, "Gun"), "blue tower, red tower");
        ui.reads("Press Next, below.");
        ui.next();
        ui.predict("Only shoot");
        ui.next();

        ui.reads("In the menu bar, choose Define > Classes > Tank > Edit. Set Base to Tower, and press Apply.");
        editClass(ui, "Tank", "base", "Tower");
        ui.reads(
            "So press Restart, in the toolbar, and then Play. Watch the red tank, press Pause, and then Check, below.");
        Clicks(ui).button("Restart");
        playAndPause(ui);
        QCOMPARE(drivers(ui, "Red"), "red cart");
        QCOMPARE(namesOf(ui, "Red, Gun"), "red tank, red tower");
        ui.passAndGoOn();
        ui.predict("All four");
        ui.next();

        ui.reads("Choose Define > Classes > Thing > Edit. Click Add a component and choose Engine, which is the part "
                 "that drives. Press Apply.");
        editClass(ui, "Thing", "addClassComponent", "Engine");
        ui.reads("Press Restart and then Play. Watch the red things, press Pause, and then Check.");
        Clicks(ui).button("Restart");
        playAndPause(ui);
        QCOMPARE(drivers(ui, "Red"), "red cart, red house, red tank, red tower");
        ui.passAndGoOn();

        ui.reads("Click blue cart and then blue tower in Entities, and compare their parts in the Selection.");
        ui.click("entityTree", {ui.sees("entityTree", {"blue cart"})});
        QCOMPARE(ui.sees("componentTree", {"Engine"}), "Engine");
        ui.click("entityTree", {ui.sees("entityTree", {"blue tower"})});
        QCOMPARE(ui.sees("componentTree", {"Gun"}), "Gun");
        ui.predict("It shoots, and nothing else changes");
        ui.next();

        ui.reads("Click blue tank in Entities. In the Selection, press Attach and choose Gun.");
        attach(ui, "blue tank", "Gun");
        ui.reads("Press Play, watch the blue tank, and press Pause. Then press Check.");
        playAndPause(ui);
        QCOMPARE(drivers(ui, "Blue"), "blue cart, blue tank");
        QCOMPARE(namesOf(ui, "Blue, Gun"), "blue tank, blue tower");
        ui.passAndGoOn();

        ui.reads("Make the blue house drive, while the blue tower stays where it is.");
        attach(ui, "blue house", "Engine");
        ui.passAndFinish();
    }

    void eachWrongTurnGetsItsHint()
    {
        const LessonDriver ui("00-why");
        ui.next();
        ui.next();
        VERIFY_CONTAINS(ui.check(), "set its Base to Tower");
        editClass(ui, "Tank", "addClassComponent", "Gun");
        VERIFY_CONTAINS(ui.check(), "a second copy of that code");
        ui.press(Qt::Key_Z, Qt::ControlModifier);
        editClass(ui, "Tank", "base", "Tower");
        VERIFY_CONTAINS(ui.check(), "Press Restart");
        Clicks(ui).button("Restart");
        ui.passAndGoOn();
        ui.next();
        VERIFY_CONTAINS(ui.check(), "inherits no engine yet");
        editClass(ui, "Tank", "addClassComponent", "Engine");
        VERIFY_CONTAINS(ui.check(), "but not from Thing");
        editClass(ui, "Thing", "addClassComponent", "Engine");
        ui.passAndGoOn();
        ui.next();
        VERIFY_CONTAINS(ui.check(), "press Attach");
        attach(ui, "blue tank", "Gun");
        ui.passAndGoOn();
        VERIFY_CONTAINS(ui.check(), "Which component does the blue cart have");
        attach(ui, "blue house", "Engine");
        attach(ui, "blue tower", "Engine");
        VERIFY_CONTAINS(ui.check(), "The blue tower drives too");
    }
};

ORRERY_SUITE(OpeningLessonTest)

} // namespace
} // namespace orrery::test

#include "OpeningLessonTest.moc"
