#include "ecs/base/WholeFile.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/serial/WorldFile.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/lessons/Lesson.h"
#include "inspector/lessons/Package.h"
#include "inspector/lessons/making/CheckWords.h"
#include "inspector/lessons/making/Proposals.h"
#include "inspector/lessons/making/Review.h"
#include "tests/support/Suite.h"

#include <QTemporaryDir>

namespace orrery::test {
namespace {

constexpr const char* draftStart = R"({"orrery": 1, "plugins": ["lua"],
    "components": [{"name": "Life", "fields": [{"name": "value", "type": "i32", "default": 3}]}, {"name": "Old"}],
    "classes": [{"name": "Ant", "components": {"Life": {}}}],
    "queries": [{"name": "all", "text": "Life"}],
    "systems": [{"name": "Age", "query": "Life", "writes": ["Life"], "lua": "Life.value = Life.value + 1"},
                {"name": "Double", "query": "Life", "writes": ["Life"], "lua": "Life.value = Life.value * 2 % 1000"}],
    "entities": [{"id": 1, "name": "ship", "components": {"Life": {}, "Position": {}}},
                 {"id": 2, "name": "pod", "parent": 1, "components": {"Old": {}}},
                 {"id": 3, "components": {"Life": {"value": 5}}}]})";

/// Does a task by actions, and holds what is worked out from the two worlds to the result.
class DraftTest : public QObject {
    Q_OBJECT

    static QString comparable(const Snapshot& world)
    {
        Value file = JsonText(worldText(world)).parse();
        file.take("destroyed");
        return QString::fromStdString(toJson(file));
    }

    Catalog m_catalog;

private Q_SLOTS:
    void initTestCase() { QCOMPARE(fillCatalog(m_catalog), QStringList()); }

    void solutionsAndChecksFollowFromWhatChanged_data()
    {
        QTest::addColumn<QString>("actions");
        QTest::addColumn<QString>("chosen");
        QTest::newRow("nested type")
            << R"({"component": "Gun", "fields": [{"name": "heat", "type": "f32", "default": 2},
            {"name": "aim", "fields": [{"name": "at", "type": "list", "of": "entity"}]}]},
            {"attach": "Gun", "to": ["ship", "#3"]}, {"set": "Gun.aim.at", "of": "ship", "to": ["pod"]})"
            << "The list of the fields of Gun is heat, aim.";
        QTest::newRow("subtype")
            << R"({"component": "Boss", "base": "Life", "fields": {"value": "i32", "rage": "bool"}})"
            << "The list of the fields of Boss is value, rage.";
        QTest::newRow("resource") << R"({"resource": "Score", "fields": {"n": "i32"}}, {"set": "Score.n", "to": 4})"
                                  << "Score.n is 4.";
        QTest::newRow("event") << R"({"event": "Hit", "fields": {"damage": "i32"}})"
                               << "The list of the fields of Hit is damage.";
        QTest::newRow("storage") << R"({"storage": "Life", "to": "map"})" << "The storage of Life is map.";
        QTest::newRow("type gone") << R"({"remove": "Old", "kind": "component"})" << "There is no type Old.";
        QTest::newRow("class") << R"({"class": "Queen", "base": "Ant", "components": {"Old": {}}},
            {"spawn": "queen", "from": "Queen"})"
                               << "queen has Old.";
        QTest::newRow("many") << R"({"spawn": "", "from": "Ant", "count": 50})"
                              << "The number of entities that match “Life” is 52.";
        QTest::newRow("namesake") << R"({"spawn": "ship"})" << "The number of entities is 4.";
        QTest::newRow("a crowd") << R"({"spawn": "", "count": 30, "components": {"Rotation": {}}},
            {"script": "Turn", "query": "Rotation", "writes": ["Rotation"], "lua": "Rotation.angle = Rotation.angle + 1"})"
                                 << "After 10 frames from the task's entities, the result of “select "
                                    "sum(Rotation.angle)” is between 297 and 303.";
        QTest::newRow("a query after an edit")
            << R"({"attach": "Old", "to": "ship"}, {"saveQuery": "old", "text": "Old"})"
            << "With the lesson's start, what the query “old” matches is pod.";
        QTest::newRow("rename") << R"({"rename": "#3", "to": "ant"})" << "There is an entity ant.";
        QTest::newRow("orphan") << R"({"reparent": "pod", "to": "#3"}, {"destroy": "ship"})"
                                << "The parent of pod is #3.";
        QTest::newRow("turned over") << R"({"reparent": "pod"}, {"reparent": "ship", "to": "pod"})"
                                     << "The parent of ship is pod.";
        QTest::newRow("detach") << R"({"detach": "Life", "from": "ship"})"
                                << "ship has no Life.";
        QTest::newRow("order") << R"({"move": "Double", "before": "Age"})"
                               << "After 10 frames from the lesson's start, Life.value of ship is 95.";
        QTest::newRow("pace") << R"({"configure": "Age", "rate": 2, "phase": "PreUpdate"})" << "The rate of Age is 2.";
        QTest::newRow("batch") << R"({"batch": "Age", "to": 7})" << "The batch size of Age is 7.";
        QTest::newRow("sync")
            << R"({"script": "Lay", "lua": "world:spawn{Life = {}}"}, {"move": "Lay", "before": "Age"},
            {"syncAfter": "Lay"}, {"remove": "Double", "kind": "system"})"
            << "After 10 frames from the lesson's start, the number of entities is 13.";
        QTest::newRow("own resource") << R"({"resource": "Ticks", "fields": {"n": "i32"}},
            {"script": "Tick", "writes": ["Ticks"], "lua": "Ticks.n = Ticks.n + 1"})"
                                      << "After 10 frames from the lesson's start, Ticks.n is 10.";
        QTest::newRow("chance") << R"({"script": "Jitter", "query": "Position", "writes": ["Position"],
            "lua": "Position.x = random() + 1"})"
                                << "Over 10 frames from the lesson's start, Position.x of ship changes.";
        QTest::newRow("keys")
            << R"({"addInput": true}, {"script": "Steer", "query": "Position", "writes": ["Position"],
            "lua": "if Input.left then Position.x = Position.x - 1 end"})"
            << "After 10 frames from the lesson's start with left held, Position.x of ship is between "
               "-10.1 and -9.9.";
        QTest::newRow("queries") << R"({"remove": "all", "kind": "query"}, {"saveQuery": "old", "text": "Old"})"
                                 << "With the lesson's start, what the query “old” matches is pod.";
        QTest::newRow("after frames") << R"({"frames": 3}, {"attach": "Old", "to": "ship"})" << "ship has Old.";
    }

    void solutionsAndChecksFollowFromWhatChanged()
    {
        QFETCH(const QString, actions);
        QFETCH(const QString, chosen);
        const Catalog& catalog = m_catalog;
        Rehearsal teacher(catalog, draftStart, {});
        const Value done = JsonText('[' + actions.toStdString() + ']').parse();
        for (const Value& action : *done.as<Value::List>())
            teacher.play(action);

        Rehearsal rehearsal(catalog, draftStart, {});
        const Solution solution = workOutSolution(rehearsal, {teacher.world()}, catalog, {});
        QCOMPARE(comparable(*solution.after), comparable(*teacher.world()));

        LessonDraft draft = LessonDraft::startingFrom(draftStart);
        draft.title = "Title";
        draft.steps.push_back({.kind = DraftStep::Kind::Task,
                               .heading = "Task",
                               .solution = solution.actions,
                               .checks = proposeChecks(solution, draftStart, 10, catalog, {})});
        QStringList words;
        for (const DraftCheck& check : draft.steps.front().checks) {
            if (check.isChosen)
                words << CheckWords::describe(check.rule);
        }
        QVERIFY2(words.contains(chosen), qPrintable(words.join(" | ")));
        QCOMPARE(reviewTasks(draft, catalog, {}).front().problem, "");
        QCOMPARE(LessonDraft::ofJson(draft.json()).json(), draft.json());
    }

    void aLessonKeepsWhatTheMakerDoesNotShow()
    {
        const Catalog& catalog = m_catalog;
        for (const QString& folder : builtInLessonFolders()) {
            const QTemporaryDir copy;
            LessonDraft::ofLesson(catalog, folder).writeLesson(copy.path());
            const Lesson old = Lesson::load(catalog, folder);
            const Lesson fresh = Lesson::load(catalog, copy.path());
            QCOMPARE(fresh.id, old.id);
            QCOMPARE(fresh.opening.size(), old.opening.size());
            QCOMPARE(fresh.steps.size(), old.steps.size());
            const auto partsOf = [](const LessonStep& step) {
                const LessonTask task = step.task.value_or(LessonTask());
                return step.choices + QStringList{step.heading,
                                                  step.text.trimmed(),
                                                  step.answer.trimmed(),
                                                  step.solution.trimmed(),
                                                  QString::fromStdString(task.savesQueryAs),
                                                  QString::number(task.checks.size()),
                                                  QString::number(task.solution.size())};
            };
            for (std::size_t step = 0; step < old.steps.size(); ++step)
                QCOMPARE(partsOf(fresh.steps[step]), partsOf(old.steps[step]));
        }
    }

    void commentsInTheChecksStayWithTheTeacher()
    {
        const QTemporaryDir folder;
        const QByteArray latin1Comment = " // Caf\xE9\n";
        writeFile(folder.filePath("lesson.md"), "# Ships\n\n## Fuel\n\nFill up.\n\n## Rest\n\nStop.\n");
        writeFile(folder.filePath("start.world.json"),
                  R"({"orrery": 1, "components": [{"name": "Fuel", "fields": []}, {"name": "Rest", "fields": []}],
                      "entities": [{"id": 1, "name": "tug"}]})" +
                      latin1Comment);
        writeFile(folder.filePath("checks.json"), R"({"lesson": 1, "tasks": [
            {"step": "Fuel", "checks": [{"query": "Fuel", "is": ["tug"], "hint": "Not yet."}],
             "solution": [{"attach": "Fuel", "to": "tug"}]},
            // Few got this right.
            {"step": "Rest", "checks": [{"query": "Rest", "is": ["tug"], "hint": "Not yet."}],
             "solution": [{"attach": "Rest", "to": "tug"}]}]})" +
                                                      latin1Comment);
        const Lesson lesson = Lesson::load(m_catalog, folder.path());
        QVERIFY(packLesson(lesson, Edition::Whole, m_catalog, {}).find("// Few got") != std::string::npos);
        QVERIFY(packLesson(lesson, Edition::Assignment, m_catalog, {}).find("Few got") == std::string::npos);

        LessonDraft draft = LessonDraft::ofJson(LessonDraft::ofLesson(m_catalog, folder.path()).json());
        std::ranges::reverse(draft.steps);
        const QTemporaryDir copy;
        draft.writeLesson(copy.path());
        const QString saved = QString::fromStdString(detail::readFileBytes(copy.filePath("checks.json").toStdString()));
        VERIFY_CONTAINS(saved.simplified().remove(' '), R"(//Fewgotthisright.{"step":"Rest")");
        VERIFY_CONTAINS(saved, R"(// Caf\xE9)");
    }
};

ORRERY_SUITE(DraftTest)

} // namespace
} // namespace orrery::test

#include "DraftTest.moc"
