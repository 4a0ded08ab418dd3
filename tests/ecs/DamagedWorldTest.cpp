#include "ecs/history/Diff.h"
#include "ecs/history/Problems.h"
#include "ecs/record/DumpSequence.h"
#include "ecs/runtime/NoteEdits.h"
#include "tests/support/Checks.h"

namespace orrery::test {
namespace {

class DamagedWorldTest : public QObject {
    Q_OBJECT

    /// Returns the damage, one a line.
    static QString salvage(Registry& registry, const std::string& json)
    {
        QStringList damage;
        load(registry, json, {.onDamage = [&damage](const FileError& error) { damage << error.what(); }});
        return damage.join('\n');
    }

    static QString problemsIn(Registry& registry)
    {
        QStringList lines;
        for (const Problem& problem : findProblems(*registry.capture())) {
            lines << QString::fromStdString(std::string(kindName(problem.kind)) + ' ' + toText(problem.entity) + ' ' +
                                            (problem.field ? problem.field->text(registry.schema()) + ": " : "") +
                                            problem.message);
        }
        return lines.join('\n');
    }

private Q_SLOTS:
    void anEntryThatIsNotJsonCostsOnlyItself()
    {
        Registry registry;
        QCOMPARE(salvage(registry, R"({"orrery": 1,
  "entities": [
    {"id": 1, "name": "open},
    {"id": 2, "parent": 1}
    {"id": 3, "components": {"Position": {"x": 1}},
    {"id": 4, "components": {"Position": {"x": 4}}}
  ],
  "description": "kept"
})"),
                 "line 3, column 30: invalid string: control character U+000A (LF) must be escaped to \\u000A or \\n; "
                 "entities.0 (id 1) is left out\n"
                 "line 6, column 5: the entry before this place is not complete; entities.2 (id 3) is left out\n"
                 "line 5, column 5: expected a comma or ']'");
        QCOMPARE(matching(registry, ""), "2,4");
        QCOMPARE(registry.info().description, "kept");
        QCOMPARE(problemsIn(registry), "missing-parent 2 its parent 1 is not alive");
    }

    void aFileCutAnywhereOpensWithWhatIsWhole()
    {
        const std::string whole =
            R"({"orrery": 1, "entities": [{"id": 1, "name": "a]}"}, {"id": 22, "parent": 1}], "seed": 12})";
        for (std::size_t size = whole.find("\"ent"); size < whole.size(); ++size) {
            Registry registry;
            const std::string cut = whole.substr(0, size);
            QVERIFY2(salvage(registry, cut).contains("ends too early"), cut.c_str());
            QCOMPARE(registry.count(intrinsic::alive),
                     (size > whole.find("}, {") ? 1U : 0U) + (size > whole.find("}], ") ? 1U : 0U));
        }
    }

    void aBadDeclarationOrSystemIsLeftOut()
    {
        Registry registry;
        const QString damage =
            salvage(registry, R"({"orrery": 1, "components": [{"name": "A", "type": "int"}, {"name": "B"}],
            "systems": [{"name": "S", "phase": "Soon"}], "entities": [{"components": {"A": 5, "B": {}}}]})");
        VERIFY_CONTAINS(damage, "components.0 is left out");
        VERIFY_CONTAINS(damage, "systems.0 is left out");
        QCOMPARE(matching(registry, "B, A where A == 5"), "1");
    }

    void aValueThatDoesNotFitIsKeptUntilItsFieldIsChanged()
    {
        Registry registry;
        QCOMPARE(
            salvage(
                registry,
                R"({"orrery": 1, "components": [{"name": "Life", "fields": [{"name": "value", "type": "u8", "default": 3},
            {"name": "marks", "type": "list", "of": "bool"}]}], "resources": {"Time": {"dt": "soon"}},
            "entities": [{"id": 1, "components": {"Life": {"value": 300, "marks": [true, 2]}}}]})"),
            "");
        const QString problems = "unfit-value null Time.dt: expected a number (f64), found the text \"soon\"\n"
                                 "unfit-value 1 Life.value: 300 does not fit u8, which holds 0 to 255\n"
                                 "unfit-value 1 Life.marks.1: expected true or false, found 2";
        QCOMPARE(problemsIn(registry), problems);
        QCOMPARE(fieldOf(registry, {1}, "Life.value"), Value(3));
        VERIFY_CONTAINS(saved(registry), R"("given": 300)");

        Registry reopened;
        QCOMPARE(load(reopened, saved(registry).toStdString()), "");
        QCOMPARE(saved(reopened), saved(registry));
        QCOMPARE(problemsIn(reopened), problems);
        reopened.setField({1}, reopened.schema().require("Life"), {"value"}, 200);
        removeNote(reopened, {}, notesOf(reopened, {}).front());
        QCOMPARE(problemsIn(reopened), problems.section('\n', 2));
    }

    void everyKindOfProblemIsFound()
    {
        Registry registry;
        registry.registerComponent<Link>();
        registry.addSystem("Idle", [](const Query<Rotation>&) {});
        registry.addSystem("Busy", [](const Query<Position>&) {});
        salvage(registry,
                R"({"orrery": 1, "components": [{"name": "Children", "type": "list", "of": "entity"}], "entities": [
            {"id": 1, "parent": 2, "components": {"Position": {"y": -Infinity}}}, {"id": 2, "parent": 1},
            {"id": 3, "parent": 9, "components": {"Link": {"to": "1v4"}, "Children": [1]}}, {"id": 4, "parent": 3}, {"id": 4}]})");
        QCOMPARE(problemsIn(registry),
                 "duplicate-id 5 the file gives it the id 4, whose index an earlier entity has, so it is now 5\n"
                 "parent-cycle 2 it would be its own ancestor through its parent 1\n"
                 "missing-parent 3 its parent 9 is not alive\n"
                 "children-disagree 3 Children.0: it lists 1 as a child, but that entity has the parent 2\n"
                 "children-disagree 4 its parent 3 does not list it in Children\n"
                 "dangling-reference 3 Link.to: entity 1v4 is not in the world\n"
                 "non-finite 1 Position.y: it is -Inf\n"
                 "idle-system null the system Idle matches nothing: no entity matches Rotation");
    }

    void aSmallFileCannotAskForMuchMemory_data()
    {
        QTest::addColumn<QString>("rest");
        const QString big =
            R"("components": [{"name": "Big", "type": "list", "of": {"fields": [{"name": "a", "type": "array", "of": "f64", "count": 8192}]}}])";
        QTest::newRow("a list of defaults")
            << big + R"(, "entities": [{"components": {"Big": [)" + QString("{},").repeated(20'000) + "]}}]";
        QString nested = R"("type": "u64")";
        for (int level = 0; level < 8; ++level)
            nested = R"("type": "list", "of": {"fields": [{"name": "a", )" + nested + "}]}, \"default\": [" +
                     QString("{},").repeated(30) + ']';
        QTest::newRow("defaults within defaults")
            << R"("components": [{"name": "L", "fields": [{"name": "a", )" + nested + "}]}]";
        QStringList types;
        for (int type = 0; type < 2000; ++type)
            types << QString("\"T%1\": 0").arg(type);
        QTest::newRow("many types at a high index")
            << R"("entities": [{"id": 67000000, "components": {)" + types.join(',') + "}}]";
    }

    void aSmallFileCannotAskForMuchMemory()
    {
        QFETCH(const QString, rest);
        Registry registry;
        VERIFY_CONTAINS(errorOf([&] { salvage(registry, "{\"orrery\": 1, " + rest.toStdString() + '}'); }),
                        "which is the limit for a file of this size");
    }

    void loadingReportsProgressAndCanBeCancelled()
    {
        const std::string json = R"({"orrery": 1, "entities": [)" +
                                 QString(R"({"name": "a rather long name"},)").repeated(10'000).toStdString() + "]}";
        std::stop_source source;
        std::vector<double> shares;
        const auto cancelHalfWay = [&](double share) {
            if (shares.emplace_back(share) > 0.5)
                source.request_stop();
        };
        Registry registry;
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 load(registry, json, {.stop = source.get_token(), .onProgress = cancelHalfWay}));
        QVERIFY(shares.size() > 3 && std::ranges::is_sorted(shares) && shares.back() < 0.8);
    }

    void dumpsOfOneGameShareTheirEntities()
    {
        DumpSequence sequence;
        const auto add = [&sequence](const std::string& entities, const std::string& name) {
            Registry dump;
            dump.registerComponent<Link>();
            load(dump, R"({"orrery": 1, "entities": [)" + entities + "]}");
            return sequence.add(dump, name);
        };
        const MomentPtr first = add(
            R"({"source": "a", "components": {"Rotation": {}}}, {"source": "b", "parent": 1, "components": {"Position": {"x": 1}}})",
            "one");
        const MomentPtr second = add(
            R"({"source": "c", "components": {"Link": {"to": 2}}}, {"source": "b", "components": {"Position": {"x": 1}}})",
            "two");
        const Diff diff(*first, *second);
        QCOMPARE(ids(diff.removed()), "1");
        QCOMPARE(ids(diff.added()), "1v1");
        QCOMPARE(diff.changed().size(), 1U);
        QCOMPARE(fieldOf(*second, {1, 1}, "Link.to"), Value(Entity{2}));
        QVERIFY(second->sharesColumn(*first, second->schema().require("Position")));
        QCOMPARE(second->frame(), 1U);
        QCOMPARE(second->cause.text(), "two");
    }
};

ORRERY_SUITE(DamagedWorldTest)

} // namespace
} // namespace orrery::test

#include "DamagedWorldTest.moc"
