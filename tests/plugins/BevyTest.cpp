#include "tests/support/EngineFiles.h"

namespace orrery::test {
namespace {

class BevyTest : public QObject {
    Q_OBJECT

    static QByteArray sceneWith(const QByteArray& value)
    {
        return "(resources: {}, entities: {1: (components: {\"a::T\": " + value + "})})";
    }

    [[nodiscard]] LoadedWorld harbour() const { return m_files.open(contentsOf(fixtureFile("harbour.scn.ron"))); }

    EngineFiles m_files;

private Q_SLOTS:
    void theWholeGrammarIsReadAndWrittenBack_data()
    {
        QTest::addColumn<QByteArray>("ron");
        QTest::addColumn<QString>("shown");
        const QList<std::pair<QByteArray, const char*>> rows = {
            {"[0xfF, -0o17, +0b1_01, 1_000u16, 0x1f32]", "[255, -15, 5, 1000, 7986]"},
            {"(18446744073709551615, -9223372036854775808)",
             R"({"0": 18446744073709551615, "1": -9223372036854775808})"},
            {"340282366920938463463374607431768211455u128",
             R"({"as written": "340282366920938463463374607431768211455u128"})"},
            {"[1., .5, -2e-3, 1E+2f32, 3f64, -0.0]", "[1, 0.5, -0.002, 100, 3, -0.0]"},
            {"[inf, -inf, NaN, inff32]", R"(["Inf", "-Inf", "NaN", "Inf"])"},
            {"0.10000000149011612", "0.10000000149011612"},
            {R"(["\t\"\\\x41\u{1F680}\u00e9\0", r"a\b", r##"a"#b"##])", R"(["\t\"\\A🚀é\u0000", "a\\b", "a\"#b"])"},
            {R"(['\'', b'a', b"\xff", br#"x"#])",
             R"([{"as written": "'\\''"}, {"as written": "b'a'"}, {"as written": "b\"\\xff\""}, {"as written": "br#\"x\"#"}])"},
            {"[0..5, 1.5..=2.5, ..]", R"([{"as written": "0..5"}, {"as written": "1.5..=2.5"}, {"as written": ".."}])"},
            {"(r#type: true, r#a.b-c: 1, r#enum: 2, größe: (),)",
             R"({"type": true, "r#a.b-c": 1, "r#enum": 2, "größe": {}})"},
            {"[None, Some(\"None\"), Unit(), Point (x: 1)]", R"([None, Some("None"), Unit, Point(x: 1)])"},
            {"[Whole(1), Part(1.0)]", "[Whole(1), Part(1.0)]"},
            {"{(1, 2): [], Key: {}}",
             R"({"map entries": [{"key": {"0": 1, "1": 2}, "value": []}, {"key": {"enum": "Key"}, "value": {"map entries": []}}]})"},
            {"/* a /* b */ */ Idle // c\n", "Idle"}};
        for (const auto& [ron, shown] : rows)
            QTest::newRow(ron.constData()) << ron << shown;
    }

    void theWholeGrammarIsReadAndWrittenBack()
    {
        QFETCH(const QByteArray, ron);
        QFETCH(const QString, shown);
        const LoadedWorld world = m_files.open(sceneWith(ron));
        QCOMPARE(linesOf(world.report->damage), "");
        QCOMPARE(shownField(*world.registry, "1", "T"), shown);
        world.registry->editInfo().source.reset();
        QVERIFY(m_files.survives(*world.registry, "bevy"));
    }

    void whatIsNotRonIsNamed_data()
    {
        QTest::addColumn<QByteArray>("ron");
        QTest::addColumn<QString>("message");
        const QList<std::pair<QByteArray, const char*>> rows = {
            {"(x: 1 y: 2)", "1:59: expected a comma or ')'; a::T of entity 1 is left out"},
            {"(x: 1, 2)", "1:60: expected the name of a field"},
            {"(x: 1, x: 2)", "x: this key appears twice"},
            {"1.2.3", "1:53: \"1.2.3\" is not a number"},
            {"1e999", "is not a number that 64 bits can hold"},
            {"'ab'", "single quotes hold one character"},
            {R"("C:\games")", "1:57: this is not an escape"},
            {R"("\u{d800}")", "this is not an escape"},
            {"\"\xE9\"", "not valid UTF-8"},
            {QByteArray(100, '[') + QByteArray(100, ']'), "values can nest at most 64 levels deep"}};
        for (const auto& [ron, message] : rows)
            QTest::newRow(message) << ron << message;
    }

    void whatIsNotRonIsNamed()
    {
        QFETCH(const QByteArray, ron);
        QFETCH(const QString, message);
        const LoadedWorld world = m_files.open(sceneWith(ron + ", \"a::After\": (5)"));
        QCOMPARE(world.report->damage.size(), 1U);
        VERIFY_CONTAINS(linesOf(world.report->damage), message);
        QCOMPARE(shownField(*world.registry, "1", "After.0"), "5");
    }

    void aSceneBecomesAWorld()
    {
        const LoadedWorld world = harbour();
        const Registry& registry = *world.registry;
        QCOMPARE(registry.parentOf(findEntity(registry, "Lifeboat")), findEntity(registry, "4294967295"));
        QCOMPARE(typeNamed(registry, "Transform"),
                 "{translation: {x: f32, y: f32, z: f32}, rotation: {x: f32, y: f32, z: f32, w: f32}}");
        QCOMPARE(typeNamed(registry, "Towing"), "{load: i64, spare: list of entity}");
        QCOMPARE(matching(registry, "harbour::Mode where Mode == Moored"), "3");
        QCOMPARE(matching(registry, "Hull where Hull.paint.enum == \"Rgb\" and Hull.paint.red > 0"), "1");
        QCOMPARE(matching(registry, "`Stowed<Deck>`"), "2");
        QCOMPARE(registry.nameOf({3}), "The \"Otter\"");
        QCOMPARE(problemsOf(world), "");
        world.registry->editInfo().source.reset();
        QVERIFY(m_files.survives(*world.registry, "bevy"));
        const QString text = contentsOf(m_files.path("out"));
        QVERIFY(text.startsWith("#![enable(implicit_some)]\n(\n  resources: {\n"));
        VERIFY_CONTAINS(text, "          rotation: (0.0, 0.70710677, 0.0, 0.70710677),\n");
        VERIFY_CONTAINS(text, "flag: Some('⚓'),");
    }

    void oldScenesGiveTheirTypes()
    {
        const LoadedWorld world = m_files.open(contentsOf(fixtureFile("typed.scn.ron")));
        const Registry& registry = *world.registry;
        QCOMPARE(typeNamed(registry, "Line"), "{length: u16, holder: entity, knots: list of f64}");
        QCOMPARE(registry.schema()[registry.schema().require("Line")].origin, Origin::Declared);
        QCOMPARE(idText(registry, registry.parentOf(findEntity(registry, "3"))), "4");
        QCOMPARE(shownField(registry, "4", "Flyer.age"), "9");
    }

    void theHierarchyComesFromEitherSideAndDisagreementsAreFound()
    {
        const LoadedWorld world = m_files.open(R"((entities: {
1: (components: {"bevy_hierarchy::components::children::Children": ([(generation: 0, index: 2), (generation: 0, index: 3), (generation: 1, index: 9)])}),
2: (components: {}),
3: (components: {"bevy_hierarchy::components::parent::Parent": ((generation: 0, index: 2))}),
4: (components: {"bevy_hierarchy::components::parent::Parent": ((generation: 0, index: 1))}),
5: (components: {"bevy_hierarchy::components::parent::Parent": ((generation: 0, index: 5))}),
5: (components: {}),
}))");
        QCOMPARE(matching(*world.registry, "(ChildOf, `1`)"), "2,4");
        QCOMPARE(problemsOf(world), "7:1 duplicate-id 5\n6:18 parent-cycle 5\n2:86 children-disagree 1\n5:18 "
                                    "children-disagree 4\n2:86 dangling-reference 1");
        QVERIFY(m_files.survives(*world.registry, "bevy"));
        QVERIFY(!contentsOf(m_files.path("out")).contains("resources"));
    }

    void damageStaysWithinItsEntry()
    {
        QByteArray scene = contentsOf(fixtureFile("harbour.scn.ron"));
        scene.replace("(strength: 80,", "((strength: 80,").replace("\"Lifeboat\"", "\"Lifeboat").chop(60);
        const LoadedWorld world = m_files.open(scene);
        const QStringList damage = linesOf(world.report->damage).split('\n');
        VERIFY_CONTAINS(damage.first(), "harbour::Hull of entity 4294967295 is left out");
        VERIFY_CONTAINS(damage.last(), "the text ends too early");
        QCOMPARE(matching(*world.registry, "Transform"), "1,2,3");
        QCOMPARE(matching(*world.registry, "Mode"), "1,3");
    }

    void oneOddParentOrNameCostsOnlyItsOwn()
    {
        const LoadedWorld world = m_files.open(R"((entities: {
1: (components: {"bevy_ecs::name::Name": 7}),
2: (components: {"bevy_ecs::hierarchy::ChildOf": (1), "bevy_ecs::name::Name": "two"}),
3: (components: {"bevy_ecs::hierarchy::ChildOf": (1.0), "bevy_ecs::name::Name": (name: "three")}),
4: (components: {"bevy_ecs::hierarchy::ChildOf": ChildOf("1")}),
5: (components: {"bevy_ecs::hierarchy::ChildOf": (-1)}),
}))");
        QCOMPARE(matching(*world.registry, "(ChildOf, `1`)"), "2,3,4");
        QCOMPARE(world.registry->nameOf({2}), "two");
        QCOMPARE(problemsOf(world), "2:18 unreadable 1\n4:57 unreadable 3\n6:18 unreadable 5");
        VERIFY_CONTAINS(linesOf(world.report->damage),
                        "expected text, as the first of its type has, found (name: text)");
    }

    void aVariantIsComparedByItsNameWhateverItCarries()
    {
        const LoadedWorld world = m_files.open(R"((entities: {1: (components: {"a::M": (s: Idle, t: Walk(1.0))}),
            2: (components: {"a::M": (s: Walk(2.0), t: Walk(3.0))})}))");
        QCOMPARE(matching(*world.registry, "M where M.s == \"Idle\""), "1");
        QCOMPARE(matching(*world.registry, "M where M.s != Idle and M.t == Walk"), "2");
    }

    void infinityAndTextStayApartThroughAnOrreryWorld()
    {
        const QByteArray mixed = R"([Some(inf), None, "Inf", "\\NaN", NaN])";
        const LoadedWorld world = m_files.open("(resources: {\"a::R\": " + mixed +
                                               "}, entities: {1: (components: {\"a::T\": " + mixed + "})})");
        QVERIFY(m_files.survives(*world.registry, "orrery"));
        QCOMPARE(m_files.save(*m_files.reopen().registry, "bevy"), "");
        const QString written = R"([ Some(inf), None, "Inf", "\\NaN", NaN, ])";
        QCOMPARE(QString(contentsOf(m_files.path("out"))).simplified().count(written), 2);
    }

    void newEntitiesGetFreeIdsAndLossesAreListed()
    {
        const LoadedWorld world = harbour();
        Registry& registry = *world.registry;
        registry.add(registry.create(), Position{1, 2});
        registry.destroy(findEntity(registry, "Lifeboat"));
        registry.editInfo().source.reset();
        const QString losses = m_files.save(registry, "bevy");
        VERIFY_CONTAINS(losses, "Bevy finds a type by its full Rust path, which Position lacks: #+4");
        VERIFY_CONTAINS(losses, "to a destroyed one, get an id that no entity has");
        QCOMPARE(shownField(*m_files.reopen().registry, "3v0", "Position.y"), "2");
    }
};

ORRERY_SUITE(BevyTest)

} // namespace
} // namespace orrery::test

#include "BevyTest.moc"
