#include "tests/support/BevyScenes.h"
#include "tests/support/Program.h"

#include <QDir>
#include <QStringEncoder>

namespace orrery::test {
namespace {

class BevySavingTest : public QObject {
    Q_OBJECT

    using Editing = std::function<void(SceneEdits&)>;

    /// The text that is saved, and after it the losses.
    [[nodiscard]] QByteArray after(const QByteArray& scene, const Editing& editing) const
    {
        const LoadedWorld world = m_files.open(scene);
        SceneEdits edits(world);
        editing(edits);
        const QString losses = m_files.save(*world.registry, "bevy");
        return contentsOf(m_files.path("out")) + losses.toUtf8();
    }

    static QByteArray replaced(QByteArray text, const QList<std::pair<QByteArray, QByteArray>>& changes)
    {
        for (const auto& [old, fresh] : changes) {
            if (text.count(old) != 1)
                throw Error("the scene does not have " + old.toStdString() + " once");
            text.replace(old, fresh);
        }
        return text;
    }

    static QByteArray harbour() { return contentsOf(fixtureFile("harbour.scn.ron")); }

    EngineFiles m_files;

private Q_SLOTS:
    void noEditKeepsEveryByte()
    {
        REQUIRE_CORPUS();
        int count = 0;
        for (const QString& folder : {corpusFile("bevy"), bevyCase("")}) {
            for (const QFileInfo& file : QDir(folder).entryInfoList({"*.ron"})) {
                const QByteArray scene = contentsOf(file.filePath());
                if (!scene.contains("entities: {"))
                    continue;
                QVERIFY2(after(scene, [](SceneEdits&) {}) == scene, qPrintable(file.fileName()));
                ++count;
            }
        }
        QVERIFY(count >= 30);
        const QString comments = bevyCase("comments.scn.ron");
        QCOMPARE(runOrrery({"convert", comments, m_files.path("out"), "--format", "bevy"}).status, 0);
        QCOMPARE(contentsOf(m_files.path("out")), contentsOf(comments));
        QCOMPARE(
            after(contentsOf(comments), [](SceneEdits& edits) { edits.set("joe", "Transform.translation.x", 7.5); }),
            replaced(contentsOf(comments), {{"100.0", "7.5"}}));
    }

    void theEncodingAndLineEndsStay()
    {
        const QString edited =
            replaced(harbour(), {{"\"harbour::Mode\": Sailing,\n",
                                  "\"harbour::Mode\": Sailing,\n        \"harbour::Stowed<harbour::Deck>\": (),\n"}});
        for (const auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
            const auto onDisk = [encoding](QString text) -> QByteArray {
                return QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(text.replace('\n', "\r\n"));
            };
            QCOMPARE(after(onDisk(harbour()), [](SceneEdits&) {}), onDisk(harbour()));
            QCOMPARE(after(onDisk(harbour()), [](SceneEdits& edits) { edits.attach("Ferry", "Stowed<Deck>"); }),
                     onDisk(edited));
        }
    }

    void anEditChangesOnlyItsOwnText_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QString>("field");
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<QByteArray>("expected");
        const QList<std::array<const char*, 4>> rows = {
            {"(a: 0x1F, /* b */ b: 1e3, c: 1.50)", "T.b", "2", "(a: 0x1F, /* b */ b: 2.0, c: 1.50)"},
            {"(v: (1, 0.10, +3.))", "T.v.0", "4", "(v: (4, 0.10, +3.))"},
            {"Named(a: r\"x\", b: 'c' // why\n)", "T.a", R"("y\n")", "Named(a: \"y\\n\", b: 'c' // why\n)"},
            {"[Some(1.0), None]", "T.0.0", "2", "[Some(2.0), None]"},
            {"[Rest(), Walk(01)]", "T.1.enum", "\"Rest\"", "[Rest(), Rest()]"},
            {"[01, 02, 03]", "T", "[1, 3]", "[01, 03]"},
            {"[01, 02, 03]", "T", "[1]", "[01]"},
            {"[01, 02, 03]", "T", "[1, 2, 4]", "[01, 02, 4]"},
            {"[01, 02, 03]", "T", "[]", "[]"},
            {"[01, 02]", "T", "[0, 1, 2, 3]", "[0, 01, 02, 3]"},
            {"[\n\t01, // one\n\t02 // two\n]", "T", "[1, 2, 3]", "[\n\t01, // one\n\t02, // two\n\t3\n]"},
            {"[\n\t01,\n\t// two\n\t02,\n]", "T", "[2]", "[\n\t// two\n\t02,\n]"},
            {"{0xA: 01, 0xB: 02}", "T.`map entries`.1.value", "5", "{0xA: 01, 0xB: 5}"},
            {"{0xA: 01, 0xB: 02}", "T.`map entries`", R"([{"key": 11, "value": 2}])", "{0xB: 02}"}};
        for (const auto& [before, field, json, expected] : rows)
            QTest::newRow(expected) << QByteArray(before) << field << QByteArray(json) << QByteArray(expected);
    }

    void anEditChangesOnlyItsOwnText()
    {
        QFETCH(const QByteArray, before);
        QFETCH(const QString, field);
        QFETCH(const QByteArray, json);
        QFETCH(const QByteArray, expected);
        const auto scene = [](const QByteArray& value) -> QByteArray {
            return "(resources: {}, entities: {1: (components: {\"a::T\": " + value + "})})";
        };
        const Value value = JsonText(json.toStdString()).parse();
        QCOMPARE(after(scene(before), [&](SceneEdits& edits) { edits.set("1", field.toStdString(), value); }),
                 scene(expected));
    }

    void whatIsAddedOrRemovedFollowsTheIndentation()
    {
        const Editing editing = [](SceneEdits& edits) {
            edits.detach("Ferry", "Hull");
            edits.spawn("Raft");
            edits.attach("Raft", "Transform");
        };
        const QByteArray expected = replaced(
            harbour(),
            {{"        \"harbour::Hull\": (strength: 80, paint: Rgb(red: 0.1, green: 0.2), flag: Some('⚓')),\n", ""},
             {"    ),\n  },\n", R"(    ),
    4294967292: (
      components: {
        "bevy_ecs::name::Name": "Raft",
        "bevy_transform::components::transform::Transform": (
          translation: (0.0, 0.0, 0.0),
          rotation: (0.0, 0.0, 0.0, 0.0),
        ),
      },
    ),
  },
)"}});
        QCOMPARE(after(harbour(), editing), expected);
        QCOMPARE(after(harbour().replace("  ", "\t"), editing), QByteArray(expected).replace("  ", "\t"));
    }

    void aChangedFamilyGetsBothSidesAndOthersStay()
    {
        const QByteArray scene = R"((resources: {}, entities: {
  4294967296: (components: {}),
  4294967297: (components: {"bevy_ecs::hierarchy::ChildOf": (4294967296)}),
  4294967298: (components: {}),
  4294967299: (components: {"bevy_ecs::hierarchy::ChildOf": (4294967298)}),
}))";
        const QByteArray bothSides = replaced(
            scene, {{"296: (components: {",
                     R"(296: (components: {"bevy_ecs::hierarchy::Children": ([4294967297, 4294967298]))"},
                    {"298: (components: {", R"(298: (components: {"bevy_ecs::hierarchy::ChildOf": (4294967296))"}});
        QCOMPARE(after(scene, [](SceneEdits& edits) { edits.reparent("2v1", "0v1"); }), bothSides);
        QCOMPARE(after(bothSides, [](SceneEdits& edits) { edits.destroy("1v1"); }),
                 replaced(bothSides,
                          {{"[4294967297, ", "["},
                           {"  4294967297: (components: {\"bevy_ecs::hierarchy::ChildOf\": (4294967296)}),\n", ""}}));
        QCOMPARE(after(bothSides,
                       [](SceneEdits& edits) { edits.set("0v1", "Children.0", Value::List(1, edits.entity("1v1"))); }),
                 replaced(bothSides, {{", 4294967298]", "]"},
                                      {"298: (components: {\"bevy_ecs::hierarchy::ChildOf\": (4294967296)",
                                       "298: (components: {"}}));

        const LoadedWorld world = m_files.open(scene);
        world.registry->editInfo().source.reset();
        QCOMPARE(m_files.save(*world.registry, "bevy"), "");
        QCOMPARE(shownField(*m_files.reopen().registry, "2v1", "Children.0"), R"(["4294967299"])");
    }

    void anOldSceneGetsTheHierarchyOfItsOwnVersion()
    {
        QCOMPARE(
            after("(entities: {0: (components: {}), 1: (components: {})})",
                  [](SceneEdits& edits) { edits.reparent("1", "0"); }),
            R"((entities: {0: (components: {"bevy_hierarchy::components::children::Children": ([(generation: 0, index: 1)])}), )"
            R"(1: (components: {"bevy_hierarchy::components::parent::Parent": ((generation: 0, index: 0))})}))");
    }

    void aStaleHashIsALoss()
    {
        const QByteArray scene =
            R"((resources: {}, entities: {4294967296: (components: {"bevy_core::name::Name": (hash: 175, name: "joe")})}))";
        const QByteArray saved = after(scene, [](SceneEdits& edits) { edits.rename("joe", "ann"); });
        QVERIFY(saved.startsWith(replaced(scene, {{"joe", "ann"}}) + "a name's hash"));
        QVERIFY(saved.endsWith(": ann"));
        QCOMPARE(after(scene,
                       [](SceneEdits& edits) {
                           edits.rename("joe", "ann");
                           edits.rename("ann", "joe");
                       }),
                 scene);
        const LoadedWorld world = m_files.open(scene);
        SceneEdits(world).set("joe", "Name.name", "ann");
        QCOMPARE(m_files.save(*world.registry, "orrery"), "");
        VERIFY_CONTAINS(m_files.save(*m_files.reopen().registry, "bevy"), "a name's hash");
    }

    void aLayoutThatCannotBeKeptIsALoss()
    {
        const QByteArray saved =
            after("(entities: {1: (components: {})}, entities: {2: (components: {})})", [](SceneEdits&) {});
        QVERIFY(
            saved.endsWith("the file's comments and layout are left out, since it has the field \"entities\" twice"));
        QCOMPARE(matching(*m_files.reopen().registry, ""), "1,2");
    }
};

ORRERY_SUITE(BevySavingTest)

} // namespace
} // namespace orrery::test

#include "BevySavingTest.moc"
