#include "ecs/history/Diff.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/world/EntityNames.h"
#include "tests/support/Recorded.h"

#include <cmath>
#include <set>
#include <unordered_map>

namespace orrery::test {
namespace {

/// It has no `==`, and padding.
struct Parcel {
    char mark = 0;
    double weight = 0;
};
ORRERY_REFLECT(Parcel, mark, weight)

struct Depot {
    std::map<std::string, Parcel> shelves = {{"top", {'a', NAN}}};
    std::unordered_map<int, std::set<int>> routes;
    std::optional<std::variant<int, std::tuple<std::string, float>>> order;
    std::vector<bool> gates = {true};
    std::map<int, Depot> branches;
};
ORRERY_REFLECT(Depot, shelves, routes, order, gates, branches)

class DiffTest : public QObject {
    Q_OBJECT

    static QString differenceOf(const Depot& first, const Depot& second)
    {
        std::array<Registry, 2> registries;
        registries[0].spawn(first);
        registries[1].spawn(second);
        const SnapshotPtr before = registries[0].capture();
        const SnapshotPtr after = registries[1].capture();
        const Diff diff(*before, *after);
        QStringList fields;
        for (const Diff::Entry& entry : diff.changed()) {
            for (const FieldChange& change : diff.fieldsOf(entry))
                fields << QString::fromStdString(change.path.at(0));
        }
        return fields.join(' ');
    }

    /// The worlds are given by what follows their version.
    static QString differenceOf(const std::string& first, const std::string& second, double tolerance = 0)
    {
        std::array<Registry, 2> registries;
        load(registries[0], R"({"orrery": 1, )" + first + '}');
        load(registries[1], R"({"orrery": 1, )" + second + '}');
        const SnapshotPtr before = registries[0].capture();
        const SnapshotPtr after = registries[1].capture();
        Diff diff(*before, *after, tolerance);
        diff.sortByEntity();
        QStringList lines;
        for (const Entity entity : diff.added())
            lines << '+' + QString::fromStdString(idText(*after, entity));
        for (const Entity entity : diff.removed())
            lines << '-' + QString::fromStdString(idText(*before, entity));
        for (const Diff::Entry& entry : diff.changed()) {
            for (const FieldChange& change : diff.fieldsOf(entry)) {
                lines << QString::fromStdString(idText(*after, entry.entity) + ' ' +
                                                diff.fieldName(entry, change.path) + ' ' +
                                                toJson(change.before.read()) + '>' + toJson(change.after.read()));
            }
        }
        return lines.join("; ");
    }

    static std::string at(const char* x)
    {
        return std::string(R"("entities": [{"id": 1, "components": {"Position": {"x": )") + x + "}}}]";
    }

private Q_SLOTS:
    void entitiesArePairedByIdAndGeneration()
    {
        QCOMPARE(differenceOf(R"("entities": [{"id": 1}, {"id": 2}, {"id": 3, "name": "a"}])",
                              R"("entities": [{"id": "1v1"}, {"id": 3, "name": "b", "parent": 4}, {"id": 4}])"),
                 R"(+1v1; +4; -1; -2; 3 Name.value "a">"b"; 3 Parent null>{"entity": "4"})");
    }

    void importedEntitiesAndReferencesGoByTheirSourceIds()
    {
        QCOMPARE(
            differenceOf(
                R"("entities": [{"id": 1, "source": "a"}, {"id": 2, "source": "b", "parent": 1}, {"id": 3, "source": "c"}])",
                R"("entities": [{"id": 1, "source": "b", "parent": 2}, {"id": 2, "source": "a", "name": "x"}])"),
            R"(-c; a Name null>{"value": "x"})");
    }

    void containersWithNoValueToShowAreCompared()
    {
        Depot depot;
        Depot other;
        for (int stop = 0; stop < 50; ++stop) {
            depot.routes[stop] = {stop};
            other.routes[49 - stop] = {49 - stop};
        }
        depot.order = other.order = std::tuple("nails", 2.0F);
        depot.branches[1] = other.branches[1] = Depot();
        QCOMPARE(differenceOf(depot, other), "");

        const auto differenceAfter = [&depot](void (*change)(Depot&)) {
            Depot changed = depot;
            change(changed);
            return differenceOf(depot, changed);
        };
        QCOMPARE(differenceAfter([](Depot& one) { one.shelves["top"].mark = 'b'; }), "shelves");
        QCOMPARE(differenceAfter([](Depot& one) { one.shelves["under"] = {}; }), "shelves");
        QCOMPARE(differenceAfter([](Depot& one) { one.routes[7] = {8}; }), "routes");
        QCOMPARE(differenceAfter([](Depot& one) { one.routes[50] = {}; }), "routes");
        QCOMPARE(differenceAfter([](Depot& one) { one.order.reset(); }), "order");
        QCOMPARE(differenceAfter([](Depot& one) { one.order = 0; }), "order");
        QCOMPARE(differenceAfter([](Depot& one) { one.order = std::tuple("nails", 3.0F); }), "order");
        QCOMPARE(differenceAfter([](Depot& one) { one.gates.flip(); }), "gates");
        QCOMPARE(differenceAfter([](Depot& one) { one.branches[1].gates.clear(); }), "branches");
    }

    void typesArePairedByNameWhateverTheirLayout()
    {
        QCOMPARE(differenceOf(R"("components": [{"name": "Gone"}, {"name": "T", "fields": [{"name": "a", "type": "i8"},
                                 {"name": "b", "type": "f32"}, {"name": "list", "type": "list", "of": "i32"}]}],
                                 "entities": [{"id": 1, "components": {"Gone": {}, "T": {"a": 1, "b": 2, "list": [1, 2, 3]}}}])",
                              R"("components": [{"name": "T", "fields": [{"name": "list", "type": "list", "of": "i32"},
                                 {"name": "b", "type": "i64"}, {"name": "c", "type": "bool"}]}], "resources": {"Time": {"dt": 1}},
                                 "entities": [{"id": 1, "components": {"T": {"b": 2, "list": [1, 5]}}}])"),
                 "null Time.dt 0.016666666666666666>1; 1 T.list.1 2>5; 1 T.list.2 3>null; 1 T.c null>false; 1 T.a "
                 "1>null; 1 Gone {}>null");
    }

    void floatsAreExactUnlessThereIsATolerance()
    {
        QCOMPARE(differenceOf(at("1"), at("1.25")), "1 Position.x 1>1.25");
        QCOMPARE(differenceOf(at("1"), at("1.25"), 0.25), "");
        QCOMPARE(differenceOf(at("1"), at("1.5"), 0.25), "1 Position.x 1>1.5");
        QCOMPARE(differenceOf(at("NaN"), at("NaN")), "");
        QCOMPARE(differenceOf(at("Infinity"), at("Infinity"), 1), "");
        QCOMPARE(differenceOf(at("1"), at("NaN"), 1e30), R"(1 Position.x 1>"NaN")");
        VERIFY_CONTAINS(differenceOf(at("0"), at("-0.0")), "1 Position.x 0>-0");
    }
};

ORRERY_SUITE(DiffTest)

} // namespace
} // namespace orrery::test

#include "DiffTest.moc"
