#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/VariantText.h"
#include "tests/support/BevyScenes.h"
#include "tests/support/Program.h"

#include <QMatrix4x4>
#include <QQuaternion>

namespace orrery::test {
namespace {

/// Holds Orrery to real Bevy. `tests/run bevy` builds the game in tests/bevy, and names it in ORRERY_BEVY_GAME.
class BevyJudgeTest : public QObject {
    Q_OBJECT

    static QJsonObject askBevy(const QStringList& arguments)
    {
        const ProgramResult result = runOrrery(arguments, qEnvironmentVariable("ORRERY_BEVY_GAME"));
        if (result.status != 0)
            throw Error("Bevy failed: " + result.err.toStdString());
        return result.json().object();
    }

    static QString namesOf(const WorldView& world, const std::vector<Entity>& entities)
    {
        QStringList names;
        for (const Entity entity : entities) {
            if (!entity.isNull())
                names << (world.isAlive(entity) ? toQt(world.nameOf(entity)) : "gone");
        }
        return names.join(',');
    }

    static QMatrix4x4 placeOf(const WorldView& world, Entity entity)
    {
        if (entity.isNull())
            return {};
        const Ref transform = world.valueOf(entity, world.schema().require("Transform"));
        const auto part = [&transform](const char* field, const char* axis) {
            return static_cast<float>(transform.at(FieldPath{field, axis}).read().toDouble().value_or(NAN));
        };
        QMatrix4x4 place = placeOf(world, world.parentOf(entity));
        place.translate(part("translation", "x"), part("translation", "y"), part("translation", "z"));
        place.rotate(
            QQuaternion(part("rotation", "w"), part("rotation", "x"), part("rotation", "y"), part("rotation", "z")));
        place.scale(part("scale", "x"), part("scale", "y"), part("scale", "z"));
        return place;
    }

    static void compareValues(const WorldView& world, Entity entity, const QJsonObject& values, bool hasVariants)
    {
        for (const QString& field : values.keys()) {
            const Ref value = resolveField(world.schema(), field.toStdString()).at(world, entity.index);
            const QString expected = values[field].toString();
            if (field.startsWith("Hunter."))
                QCOMPARE(namesOf(world, referencesIn(value)), expected);
            else if (value.type->kind == Kind::F32)
                QCOMPARE(value.read(), Value(expected.toFloat()));
            else if (hasVariants || field == "Health.now")
                QCOMPARE(toQt(valueText(world, value)), expected);
        }
    }

    static void compareWorlds(const WorldView& world, const QJsonObject& bevy, bool isRon = true)
    {
        const QJsonObject entities = bevy["entities"].toObject();
        QCOMPARE(qsizetype(world.count(intrinsic::alive)), entities.size());
        for (const QString& name : entities.keys()) {
            const Entity entity = findEntity(world, name.toStdString());
            const QJsonObject facts = entities[name].toObject();
            QCOMPARE(namesOf(world, {world.parentOf(entity)}), facts["parent"].toString());
            QJsonObject values = facts["values"].toObject();
            if (!isRon)
                values.remove("Health.heading.x");
            compareValues(world, entity, values, isRon);
            if (const QJsonArray global = facts["position"].toArray(); !global.isEmpty()) {
                const QVector3D bevys(global[0].toVariant().toFloat(), global[1].toVariant().toFloat(),
                                      global[2].toVariant().toFloat());
                QVERIFY2(placeOf(world, entity).map(QVector3D()).distanceToPoint(bevys) < 1e-2F, qPrintable(name));
            }
            QStringList children = facts["children"].toString().split(',', Qt::SkipEmptyParts);
            for (const QString& other : entities.keys())
                QCOMPARE(children.removeAll(other), entities[other]["parent"] == name ? 1 : 0);
            QCOMPARE(children, QStringList());
        }
    }

    static void editInEveryWay(const LoadedWorld& world)
    {
        SceneEdits edits(world);
        const Registry& registry = *world.registry;
        const auto setVariant = [&](const char* owner, const char* field, const char* text) {
            const Ref old = resolveField(registry.schema(), field).at(registry, edits.entity(owner).index);
            edits.set(owner, field, parseVariant(registry, *old.type, text));
        };
        edits.set("e1", "Health.now", -77);
        edits.set("e0", "Transform.translation.x", 12.5);
        setVariant("e0", "Health.shield", "Some(3)");
        setVariant("e1", "Health.shield", "None");
        setVariant("e0", "Mode", "Jump(2.0, 7)");
        setVariant("e2", "Mode", "Idle");
        setVariant("e3", "Hunter.prey", "Some(e2)");
        edits.reparent("e7", "");
        edits.reparent("e5", "e0");
        edits.reparent("e4", "e1");
        edits.reparent("e6", "e2");
        edits.spawn("new", "e4");
        edits.attach("new", "Transform");
        edits.set("new", "Transform.rotation.w", 1);
        edits.set("new", "Transform.translation.y", 3);
        edits.apply(edit::Rename{edits.apply(edit::Duplicate{{edits.entity("asleep")}}), "twin"});
        edits.detach("e2", "Health");
        edits.rename("e0", "the \"first\"");
        edits.destroy("e6");
    }

    EngineFiles m_files;

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("seed");
        for (int seed = 1; seed <= 30; ++seed)
            QTest::addRow("seed %d", seed) << QString::number(seed);
    }

    void initTestCase()
    {
        if (qEnvironmentVariableIsEmpty("ORRERY_BEVY_GAME"))
            QSKIP("This needs Bevy: tests/run bevy");
    }

    void aSceneReadsAsBevySeesIt()
    {
        QFETCH_GLOBAL(const QString, seed);
        for (const QString name : {"game.scn.ron", "game.json"}) {
            const QJsonObject bevy = askBevy({"write", seed, m_files.path(name)});
            const LoadedWorld world = m_files.open(contentsOf(m_files.path(name)));
            const Registry& registry = *world.registry;
            compareWorlds(registry, bevy, name.endsWith(".ron"));
            for (const auto facts : bevy["entities"].toObject()) {
                const Entity entity = findEntity(registry, facts.toObject()["key"].toString().toStdString());
                QCOMPARE(toQt(shownId(registry, entity)), facts.toObject()["id"].toString());
            }
            QCOMPARE(matching(registry, "Health").count(',') + 1, bevy["matches of Health"].toInt());
            QCOMPARE(problemsOf(world).section(' ', 1),
                     "dangling-reference " + bevy["entities"]["asleep"]["key"].toString());
        }
    }

    void anUneditedSceneKeepsItsBytes()
    {
        QFETCH_GLOBAL(const QString, seed);
        askBevy({"write", seed, m_files.path("game")});
        QCOMPARE(m_files.save(*m_files.open(contentsOf(m_files.path("game"))).registry, "bevy"), "");
        QCOMPARE(contentsOf(m_files.path("out")), contentsOf(m_files.path("game")));
    }

    void bevyLoadsWhatWasEdited()
    {
        QFETCH_GLOBAL(const QString, seed);
        const QJsonObject written = askBevy({"write", seed, m_files.path("game")});
        const LoadedWorld world = m_files.open(contentsOf(m_files.path("game")));
        editInEveryWay(world);
        QCOMPARE(m_files.save(*world.registry, "bevy"), "");
        const QJsonObject loaded = askBevy({"load", m_files.path("out")});
        compareWorlds(*world.registry, loaded);
        QCOMPARE(loaded["score"], written["score"]);
        QCOMPARE(loaded["entities"]["the \"first\""]["values"]["Mode"], "Jump(2.0, 7)");

        // An Orrery world does not keep the text, so this scene is written in full.
        QCOMPARE(m_files.save(*world.registry, "orrery"), "");
        QCOMPARE(m_files.save(*m_files.reopen().registry, "bevy"), "");
        compareWorlds(*world.registry, askBevy({"load", m_files.path("out")}));
    }
};

ORRERY_SUITE(BevyJudgeTest)

} // namespace
} // namespace orrery::test

#include "BevyJudgeTest.moc"
