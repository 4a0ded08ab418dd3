#include "ecs/entity/EntityNames.h"
#include "inspector/debugger/PluginLoader.h"
#include "inspector/debugger/WorldFiles.h"
#include "inspector/sdk/ValueText.h"
#include "tests/support/Files.h"
#include "tests/support/Worlds.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

namespace orrery::test {
namespace {

class FlecsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] LoadedWorld dump(const QByteArray& rows) const
    {
        return loadWorld(m_catalog, writeFile(m_folder.filePath("dump"), "{\"results\":[" + rows + "]}"));
    }

    static int countOf(const WorldView& world, const QString& query, Definitions definitions = Definitions::Hidden)
    {
        return static_cast<int>(
            selectRows(world, compileQuery(world, query.toStdString()).filter, definitions).count());
    }

    static QString queryFor(const QJsonObject& spec)
    {
        QStringList terms = spec["with"].toVariant().toStringList();
        for (const QString& absent : spec["without"].toVariant().toStringList())
            terms << "Not(" + absent + ')';
        if (const QStringList any = spec["any_of"].toVariant().toStringList(); !any.isEmpty())
            terms << any.join(" || ");
        const QJsonObject where = spec["where"].toObject();
        if (where.isEmpty())
            return terms.join(", ");
        return QString("%1 where %2.%3 %4 %5")
            .arg(terms.join(", "), where["component"].toString(), where["field"].toString(), where["op"].toString(),
                 where["value"].toVariant().toString());
    }

    static Ref valueFor(const WorldView& world, const QJsonObject& spec)
    {
        const Entity entity = findEntity(world, spec["entity"].toString().toStdString());
        const QString component = spec["component"].toString();
        FieldPath path;
        for (const QString& step : spec["field"].toString().split('.', Qt::SkipEmptyParts))
            path.push_back(step.toStdString());
        if (component == spec["entity"].toString())
            return world.resourceValue(world.schema().require(component.toStdString(), Role::Resource)).at(path);
        if (!component.startsWith('('))
            return world.valueOf(entity, world.schema().require(component.toStdString())).at(path);
        const TermSyntax pair = parseQuery(component.toStdString()).terms.front();
        const Ref pairs = world.valueOf(entity, world.schema().require(relationshipTypeName(pair.name)));
        for (std::size_t i = 0; i < pairs.childCount(); ++i) {
            if (pairs.child(i).child(0).read() == Value(findEntity(world, pair.target.value_or(""))))
                return pairs.child(i).child(1).at(path);
        }
        return {};
    }

    static bool holdsExpected(const WorldView& world, const QJsonObject& spec)
    {
        const QJsonValue expected = spec[spec.contains("value_in_file") ? "value_in_file" : "value"];
        const Ref ref = valueFor(world, spec);
        const Value value = ref.read();
        if (spec["type"] == "entity")
            return value == Value(expected.isNull() ? Entity() : findEntity(world, expected.toString().toStdString()));
        if (expected.isDouble())
            return std::abs(value.toDouble().value_or(NAN) - expected.toDouble()) <=
                   std::max(1e-10, std::abs(expected.toDouble()) * 1e-6);
        // Without a schema, flags are the text that Flecs wrote, or 0.
        if (spec["type"] == "flags" && value == Value(0))
            return expected == "";
        if (expected.isNull())
            return ref && value.isNull();
        return expected == toQt(value.as<std::string>() ? *value.as<std::string>() : valueText(world, ref));
    }

    static void checkFigures(const WorldView& world, const QJsonObject& expected)
    {
        QCOMPARE(countOf(world, ""), expected["entities"].toInt());
        QCOMPARE(countOf(world, "", Definitions::Shown), expected["entities_with_definitions"].toInt());
        QCOMPARE(countOf(world, "orrery.Parent"), expected["with_parent"].toInt());
        QCOMPARE(countOf(world, "Not(orrery.Name)"), expected["anonymous"].toInt());
        const QJsonObject components = expected["components"].toObject();
        for (const QString& name : components.keys())
            QCOMPARE(countOf(world, name), components[name].toInt());
        for (const auto spec : expected["queries"].toArray())
            QCOMPARE(countOf(world, queryFor(spec.toObject())), spec.toObject()["count"].toInt());
        for (const auto spec : expected["values"].toArray()) {
            if (!spec.toObject()["inherited"].toBool())
                QVERIFY2(holdsExpected(world, spec.toObject()), QJsonDocument(spec.toObject()).toJson().constData());
        }
    }

    Catalog m_catalog;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void initTestCase() { QCOMPARE(fillCatalog(m_catalog), QStringList()); }

    void realDumpsHaveTheirFiguresBeforeAndAfterSaving()
    {
        REQUIRE_CORPUS();
        int checked = 0;
        for (const auto element : QJsonDocument::fromJson(contentsOf(corpusFile("expected.json")))["files"].toArray()) {
            const QJsonObject entry = element.toObject();
            if (!entry["file"].toString().startsWith("flecs/v4") || entry["outcome"] == "load-incomplete")
                continue;
            qInfo("%s", qPrintable(entry["file"].toString()));
            const LoadedWorld imported = loadWorld(m_catalog, corpusFile(entry["file"].toString()));
            QVERIFY(imported.warnings.empty());
            checkFigures(*imported.registry, entry["expected"].toObject());
            Registry reopened;
            QCOMPARE(load(reopened, saved(*imported.registry).toStdString()), "");
            checkFigures(reopened, entry["expected"].toObject());
            QCOMPARE(saved(reopened), saved(*imported.registry));
            ++checked;
        }
        QVERIFY(checked >= 10);
    }

    void fieldTypesAreGuessedFromAllTheirValues()
    {
        const LoadedWorld world = dump(R"(
            {"name":"a", "id":7, "components":{"T":{"real":1, "big":2, "link":"b", "word":"b", "odd":null}, "Blob":null}},
            {"name":"b", "id":8, "components":{"T":{"real":"-.1e6", "big":"18446744073709551615", "link":"#0", "word":"z", "odd":"s"}}})");
        const Schema& schema = world.registry->schema();
        QCOMPARE(typeText(*schema[schema.require("T")].type),
                 "{real: f64, big: u64, link: entity, word: string, odd: any}");
        QCOMPARE(schema[schema.require("T")].origin, Origin::Inferred);
        QCOMPARE(typeText(*schema[schema.require("Blob")].type), "opaque");
        QCOMPARE(matching(*world.registry, "T where T.real == -100000 or T.link == 8"), "1,2");
    }

    void awkwardNamesResolve()
    {
        const LoadedWorld world = dump(
            R"x({"name":"kid", "parent":"a\.b", "id":1, "components":{"(Likes,x,y)":{"much":2}, "game.Position":{"x":1}
    }},
            {"name":"a.b", "id":2, "pairs":{"Likes":["x,y", "module.Gone"]}}, {"name":"x,y", "id":3}, {"name":"Likes", "id":4})x");
        QCOMPARE(world.registry->parentOf({1}), Entity{2});
        QCOMPARE(matching(*world.registry, "(Likes, `x,y`)"), "1,2");
        QCOMPARE(matching(*world.registry, "(Likes, Gone)"), "2");
        QCOMPARE(matching(*world.registry, "Position"), "1");
        QCOMPARE(matching(*world.registry, "orrery.Position"), "");
        QCOMPARE(idText(*world.registry, world.registry->create()), "+5");
    }

    void damageIsNamed()
    {
        QCOMPARE(dump(R"({"name":"lost", "parent":"gone", "id":1})").warnings,
                 std::vector<std::string>{
                     "entities have a parent that is not in the file, and are shown as roots: gone.lost"});
        VERIFY_CONTAINS(errorOf([&] { std::ignore = dump(R"({"name":"a"}, {"name":"b", "tags":[5]})"); }),
                        "dump:1:48: results.1.tags.0: expected text, found 5");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = dump(R"({"ids":[], "entities":[]})"); }), "this is a Flecs 3 dump");
    }
};

ORRERY_SUITE(FlecsTest)

} // namespace
} // namespace orrery::test

#include "FlecsTest.moc"
