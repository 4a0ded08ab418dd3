#include "tests/flecs/FlecsGame.h"
#include "ecs/query/Explain.h"
#include "tests/support/AttachedGame.h"

namespace orrery::test {
namespace {

/// Attaches to the world of OddWorld.c, in a real Flecs.
class FlecsGameTest : public QObject {
    Q_OBJECT

    static constexpr const char* tick = "flecs.systems.clock.Tick";

    [[nodiscard]] bool has(std::string_view type) const { return m_attached->world->schema().find(type).has_value(); }

    [[nodiscard]] Value valueOf(std::string_view entity, std::string_view type, const char* field) const
    {
        return m_attached->world->valueOf(m_attached->entity(entity), m_attached->type(type))
            .at(FieldPath{field})
            .read();
    }

    [[nodiscard]] int childCount(std::string_view name) const
    {
        return m_attached->count("(ChildOf, #" + idText(*m_attached->world, m_attached->entity(name)) + ')');
    }

    static bool ticks(AttachedGame& attached)
    {
        const QString before = attached.field("watch", "Ticks.v");
        attached.poll();
        return attached.field("watch", "Ticks.v") != before;
    }

    EngineFiles m_files;
    std::unique_ptr<FlecsGame> m_game;
    std::unique_ptr<AttachedGame> m_attached;

private Q_SLOTS:
    void initTestCase()
    {
        REQUIRE_FLECS();
        m_game = std::make_unique<FlecsGame>("odd");
        m_attached = std::make_unique<AttachedGame>(m_files.catalog, m_game->address());
    }

    void anEnumWithNoConstantCostsOneValue() const
    {
        QCOMPARE(m_attached->count("Hp where Hp.v < 1500"), 1500);
        QCOMPARE(m_attached->count(R"(Mind where Mind.mood == "Calm")"), 1499);
        QCOMPARE(m_attached->field("confused", "Hp.v"), "700");
        QCOMPARE(m_attached->unfitValues().count("confused"), 1);
        VERIFY_CONTAINS(m_attached->unfitValues(), "confused: Flecs cannot write this Mind");
    }

    void oddNamesAndTextsAreRead() const
    {
        const std::string latin = "caf\xEF\xBF\xBD";
        for (const std::string& name : {std::string("say \"hi\""), std::string("C:\\new"), latin})
            QCOMPARE(childCount(name), 1);
        QCOMPARE(valueOf("say \"hi\"", "Label", "text"), Value("bell\a"));
        QCOMPARE(valueOf("C:\\new", "Label", "text"), Value(latin));
        QCOMPARE(valueOf("C:\\new", "Label", "large"), Value(2));
        QCOMPARE(valueOf(latin, "Label", "letter"), Value("\v"));
        QCOMPARE(valueOf(latin, "Label", "large"), Value(std::numeric_limits<std::int64_t>::min()));
        VERIFY_CONTAINS(m_attached->set("say \"hi\"", "Hp", "v", 2500), "done");
        VERIFY_CONTAINS(m_attached->set("sign", "Label", "text", "\x02 \"a\"\n"), "done");
    }

    void togglesAndTheGamesOwnDisabledCount() const
    {
        QCOMPARE(m_attached->count("Shield"), 1);
        QCOMPARE(m_attached->field("exposed", "Shield.v"), "5");
        QCOMPARE(m_attached->count("Ticks, Disabled"), 1);
    }

    void componentsThatDoNotFragmentHaveTheirOwnValues() const
    {
        if (errorOf([this] { std::ignore = m_attached->entity("camp"); }) != "no error")
            QSKIP("This Flecs has no DontFragment.");
        QCOMPARE(m_attached->field("warm", "Heat.v"), "451");
        QCOMPARE(valueOf("proud", "Motto", "text"), Value("onward"));
        QCOMPARE(m_attached->count("Motto"), 1);
        QCOMPARE(m_attached->count("(Near, proud)"), 1);
        VERIFY_CONTAINS(m_attached->set("warm", "Heat", "v", 20), "done");
    }

    void childrenInParentStorageAreAllThere() const
    {
        if (!has("flecs.core.Parent"))
            QSKIP("This Flecs has no Parent storage.");
        QCOMPARE(childCount("tree"), 2500);
    }

    void aReplaceHookIsNotBypassed() const
    {
        if (!has("Watched"))
            QSKIP("This Flecs has no on_replace.");
        VERIFY_CONTAINS(m_attached->set("sign", "Watched", "v", 2), "on_replace");
        QVERIFY(ticks(*m_attached));
    }

    void systemsAreAsFlecsRunsThem() const
    {
        const SnapshotPtr world = m_attached->world->snapshot();
        const SystemInfo& system = *world->schedule().find(tick);
        QCOMPARE(system.queries.at(0).summary(), "flecs.components.clock.Ticks, [in] ?Armor, !Frozen");
        QCOMPARE(system.access, (Access{{m_attached->type("Armor")}, {m_attached->type("Ticks")}, {}}));
        QCOMPARE(explain(*world, m_attached->entity("stopped"), world->schedule(), system).matches(), false);
        QCOMPARE(world->schedule().find("Wide")->queries.at(0).summary(),
                 "Armor(self), Armor(up), ?Armor(cascade), Rules(Rules), [out] Frozen(), (Likes, $x), Armor($x), "
                 "Frozen || Disabled, $this != watch, $this ~= \"ck\", (Likes, *)");
        QCOMPARE(world->schedule().find("tools.Probe")->problem, "It is in tools, which is disabled.");
        QCOMPARE(world->schedule().find("Tidy")->problem, "It depends on Early, which is disabled.");
    }

    void aPauseHoldsAndOutlastsItsOrrery() const
    {
        const std::size_t entities = m_attached->world->count(intrinsic::alive);
        VERIFY_CONTAINS(m_attached->setPaused(true), "in no phase: ByHand.");
        QVERIFY(!ticks(*m_attached));

        AttachedGame next(m_files.catalog, m_game->address());
        VERIFY_CONTAINS(next.firstNotices, "left paused");
        QCOMPARE(next.world->count(intrinsic::alive), entities);
        QVERIFY(!ticks(next));
        next.setPaused(false);
        QVERIFY(ticks(next));
        QVERIFY(next.world->system(tick)->settings.enabled && !next.world->system("Cheat")->settings.enabled);
        VERIFY_CONTAINS(m_attached->poll(), "runs again");
    }
};

ORRERY_SUITE(FlecsGameTest)

} // namespace
} // namespace orrery::test

#include "FlecsGameTest.moc"
