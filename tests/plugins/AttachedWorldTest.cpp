#include "tests/support/AttachedGame.h"
#include "tests/support/MockFlecs.h"
#include "tests/support/Program.h"

namespace orrery::test {
namespace {

/// What real games do to an attach. FlecsGameTest sees the same in Flecs itself, where that is installed.
class AttachedWorldTest : public QObject {
    Q_OBJECT

    static MockFlecs::Game gameWith(const QByteArray& rows, int patch = 6)
    {
        MockFlecs::Game game = MockFlecs::smallGame();
        game.rows << MockFlecs::rowsOf(R"({"results": [)" + rows + "]}");
        game.patch = patch;
        return game;
    }

    static QJsonObject objectOf(const QByteArray& json) { return QJsonDocument::fromJson(json).object(); }

    /// 1,200 grunts, of which every so-manieth has a mood that Flecs cannot write.
    static MockFlecs::Game moodyGame(int every)
    {
        MockFlecs::Game game = gameWith(R"({"name": "Mind", "id": 40})");
        game.schemas["Mind"] = objectOf(R"({"mood": ["enum", "Calm"]})");
        game.schemas["Position"] = objectOf(R"({"x": ["float"], "y": ["float"]})");
        for (int i = 1; i <= 1200; ++i) {
            const QJsonObject mind{{"mood", i % every == 0 ? MockFlecs::noConstant : "Calm"}};
            game.rows << QJsonObject{
                {"name", QString("grunt%1").arg(i)},
                {"id", 100 + i},
                {"components", QJsonObject{{"Mind", mind}, {"Position", QJsonObject{{"x", i}, {"y", -1}}}}}};
        }
        return game;
    }

    static QStringList disabledIn(MockFlecs& game)
    {
        return game.with([](const MockFlecs::Game& state) {
            QStringList names;
            for (const QJsonObject& row : state.rows) {
                if (row["tags"].toArray().contains("flecs.core.Disabled"))
                    names << row["name"].toString();
            }
            return names;
        });
    }

    static constexpr const char* modules = R"(
        {"name": "flecs", "id": 40}, {"parent": "flecs", "name": "rest", "id": 41},
        {"parent": "flecs.rest", "name": "DequeueRest", "id": 42, "tags": ["flecs.system.System"]},
        {"parent": "flecs.rest", "name": "#43", "id": 43, "tags": ["flecs.system.System"]},
        {"parent": "#43", "name": "inner", "id": 44},
        {"parent": "flecs", "name": "game", "id": 45},
        {"parent": "flecs.game", "name": "Fall", "id": 46, "tags": ["flecs.system.System"],
         "pairs": {"flecs.core.DependsOn": "flecs.pipeline.OnUpdate"}},
        {"parent": "flecs.game", "name": "Weight", "id": 47, "components": {"flecs.core.Component": {"size": 4}}},
        {"parent": "flecs.game", "name": "anvil", "id": 48, "components": {"flecs.game.Weight": {"kg": 50}}})";

    EngineFiles m_files;

private Q_SLOTS:
    void onlyFlecsItselfIsLeftOut() const
    {
        MockFlecs game(gameWith(modules));
        AttachedGame attached(m_files.catalog, game.address());
        QCOMPARE(attached.world->count(intrinsic::alive), MockFlecs::smallGame().rows.size() + 5U);
        QCOMPARE(entityPath(*attached.world, attached.entity("anvil")), "flecs.game.anvil");
        VERIFY_CONTAINS(attached.set("anvil", "flecs.game.Weight", "kg", 60), "done");

        // A negated `up` term loses children in Parent storage, and a short name may be the game's own.
        static const QRegularExpression unsafe(R"(expr=.*(up|[?! ](Disabled|Prefab)))");
        QCOMPARE(game.with([](const MockFlecs::Game& state) { return state.requests.filter(unsafe); }), QStringList());
    }

    void aPauseStopsTheSystemsOfImportedModules() const
    {
        MockFlecs game(gameWith(modules));
        AttachedGame attached(m_files.catalog, game.address());
        QCOMPARE(attached.setPaused(true), "");
        QCOMPARE(disabledIn(game), QStringList({"Draw", "Move", "Cheat", "Fall"}));
    }

    void aPauseOutlastsItsOrrery() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame(m_files.catalog, game.address()).setPaused(true);
        AttachedGame(m_files.catalog, game.address()).feed->detach();
        QCOMPARE(disabledIn(game), QStringList({"Draw", "Move", "Cheat"}));

        AttachedGame next(m_files.catalog, game.address());
        VERIFY_CONTAINS(next.firstNotices, "left paused");
        QVERIFY(next.feed->state().isPaused);
        QVERIFY(next.world->system("Move")->settings.enabled && !next.world->system("Cheat")->settings.enabled);
        QVERIFY(!next.world->schema().find("OrreryPause"));
        QCOMPARE(next.world->count(intrinsic::alive), static_cast<std::size_t>(MockFlecs::smallGame().rows.size()));
        next.setPaused(false);
        QVERIFY(!next.feed->state().isPaused);
        QCOMPARE(game.with([](const MockFlecs::Game& state) { return state.rows; }), MockFlecs::smallGame().rows);
    }

    void whatAPauseCannotStopIsTold() const
    {
        MockFlecs game(gameWith(R"({"name": "ByHand", "id": 40, "tags": ["flecs.system.System"]})"));
        AttachedGame attached(m_files.catalog, game.address());
        VERIFY_CONTAINS(attached.setPaused(true), "in no phase: ByHand.");
        for (const char* name : {"one", "two"}) {
            QVERIFY(attached.feed->state().text.endsWith("is paused"));
            game.with([name](MockFlecs::Game& state) { state.answer("PUT", QByteArray("/entity/") + name); });
            attached.poll();
        }
        VERIFY_CONTAINS(attached.feed->state().text, "still changes the world");
        game.with([](MockFlecs::Game& state) { state.answer("PUT", "/toggle/Move?enable=true"); });
        attached.poll();
        VERIFY_CONTAINS(attached.feed->state().text, "has switched on 1 system");
    }

    void aDisabledModuleOrPhaseKeepsItsSystemsFromRunning() const
    {
        const MockFlecs game(gameWith(R"(
            {"name": "tools", "id": 40, "tags": ["flecs.core.Disabled"]}, {"parent": "tools", "name": "deep", "id": 41},
            {"parent": "tools.deep", "name": "Probe", "id": 42, "tags": ["flecs.system.System"]},
            {"name": "Early", "id": 43, "tags": ["flecs.core.Disabled"], "pairs": {"flecs.core.DependsOn": "flecs.pipeline.OnUpdate"}},
            {"name": "Late", "id": 44, "pairs": {"flecs.core.DependsOn": "Early"}},
            {"name": "Tidy", "id": 45, "tags": ["flecs.system.System"], "pairs": {"flecs.core.DependsOn": "Late"}})"));
        const AttachedGame attached(m_files.catalog, game.address());
        QCOMPARE(attached.world->system("tools.deep.Probe")->problem, "It is in tools, which is disabled.");
        QCOMPARE(attached.world->system("Tidy")->problem, "It depends on Early, which is disabled.");
        QCOMPARE(phaseName(attached.world->system("Tidy")->settings.phase), "402");
        QVERIFY(attached.world->system("Move")->canRun());
    }

    void systemsHaveTheirQueriesAndAccess() const
    {
        MockFlecs::Game state = MockFlecs::smallGame();
        state.queryTerms["Draw"] = objectOf(R"({"terms": [
            {"inout": "default", "has_value": true, "oper": "optional", "src": {"var": "this"}, "first": {"entity": "Position"},
             "trav": {"entity": "flecs.core.ChildOf"}, "flags": ["up"]},
            {"inout": "default", "has_value": true, "oper": "and", "src": {"entity": "Score"}, "first": {"entity": "Score"}, "flags": ["self"]},
            {"inout": "out", "oper": "and", "src": {"entity": "#0"}, "first": {"entity": "Velocity"}, "flags": []},
            {"inout": "default", "oper": "or", "src": {"var": "this"}, "first": {"entity": "Dust"}, "can_inherit": true, "flags": ["self"]},
            {"inout": "default", "oper": "and", "src": {"var": "this"}, "first": {"entity": "Likes"}, "second": {"var": "*"}, "flags": ["self"]},
            {"inout": "none", "oper": "not", "src": {"var": "this"}, "first": {"entity": "flecs.core.PredEq"}, "second": {"entity": "rock"}},
            {"inout": "default", "oper": "and", "src": {"var": "this"}, "first": {"entity": "Nowhere"}, "flags": ["self"]}]})")
            ["terms"];
        const MockFlecs game(state);
        const AttachedGame attached(m_files.catalog, game.address());
        const SystemInfo& move = *attached.world->system("Move");
        QCOMPARE(move.queries, std::vector<PublishedQuery>{{"Position, [in] Velocity"}});
        QCOMPARE(move.access, (Access{{attached.type("Velocity")}, {attached.type("Position")}, {}}));
        const SystemInfo& draw = *attached.world->system("Draw");
        QCOMPARE(draw.queries.at(0).text,
                 "?Position(up), Score(Score), [out] Velocity(), Dust(self) || (Likes, *), $this != rock");
        QCOMPARE(draw.queries.at(0).needsCode, std::vector<std::string>{"Nowhere"});
        QCOMPARE(draw.access.writes, std::vector{attached.type("Velocity")});
        QVERIFY(std::ranges::count(draw.access.reads, attached.type("Score", Role::Resource)) == 1);

        const ProgramResult why = runOrrery({"why", game.address(), "rock", "--system", "Move"});
        QCOMPARE(why.status, 1);
        QVERIFY2(why.out.contains(QRegularExpression("FAIL .*Velocity")), qPrintable(why.out));
    }

    void aSavedSampleHasNoTraceOfThePause() const
    {
        MockFlecs game(MockFlecs::smallGame());
        const QStringList disabled = disabledIn(game);
        const AttachedGame attached(m_files.catalog, game.address());
        attached.feed->setPaused(true, {});
        QVERIFY(disabledIn(game).size() > disabled.size());
        QCOMPARE(runOrrery({"convert", game.address(), m_files.path("out"), "--format", "flecs"}).status, 0);
        const QByteArray saved = contentsOf(m_files.path("out"));
        QCOMPARE(saved.count("flecs.core.Disabled"), disabled.size());
        QVERIFY(!saved.contains("type_info"));
    }

    void aSystemOfSingletonsAloneIsNotIdle() const
    {
        MockFlecs::Game state = gameWith(modules);
        state.queryTerms["flecs.game.Fall"] = objectOf(R"({"terms": [
            {"inout": "in", "oper": "and", "src": {"entity": "Score"}, "first": {"entity": "Score"}, "flags": ["self"]}]})")
            ["terms"];
        const MockFlecs game(state);
        VERIFY_CONTAINS(runOrrery({"why", game.address(), "rock", "--system", "Fall"}).out, "[in] Score(Score)");
        QCOMPARE(runOrrery({"check", game.address()}).out.count("Fall matches nothing"), 0);
    }

    void aComponentThatIsOffIsMarked() const
    {
        MockFlecs::Game state = gameWith(R"({"name": "Shield", "id": 40},
            {"name": "on", "id": 41, "tags": ["toggle|Shield"], "components": {"Shield": {"v": 1}}},
            {"name": "off", "id": 42, "tags": ["toggle|Shield"], "components": {"Shield": {"v": 2}}})");
        state.toggledOff << "off Shield";
        const MockFlecs game(state);
        const AttachedGame attached(m_files.catalog, game.address());
        QCOMPARE(attached.world->count(attached.type("(toggled_off,*)")), 1U);
        QVERIFY(attached.world->hasType(attached.entity("off"), attached.type("(toggled_off,*)")));
        QCOMPARE(attached.field("off", "Shield.v"), "2");
    }

    void componentsThatDoNotFragmentDoNotCrashTheGame() const
    {
        for (const int patch : {1, 6}) {
            MockFlecs::Game state = gameWith(R"(
                {"name": "Heat", "id": 40, "tags": ["flecs.core.DontFragment"], "components": {"flecs.core.Component": {"size": 4}}},
                {"name": "warm", "id": 41, "tags": ["Dust"], "components": {"Heat": {"v": 451}}})",
                                             patch);
            state.schemas["Heat"] = objectOf(R"({"v": ["int"]})");
            MockFlecs game(state);
            const AttachedGame attached(m_files.catalog, game.address());
            QCOMPARE(attached.field("warm", "Heat.v"), "451");
            QCOMPARE(attached.count("Dust"), 1);
            QVERIFY(!game.with([](const MockFlecs::Game& now) { return now.hasCrashed; }));
        }
    }

    void aValueThatFlecsCannotWriteCostsOnlyItself() const
    {
        const MockFlecs game(moodyGame(700));
        AttachedGame attached(m_files.catalog, game.address());
        QCOMPARE(attached.count("Position where Position.y == -1"), 1200);
        QCOMPARE(attached.count("Mind"), 1200);
        QCOMPARE(attached.count(R"(Mind where Mind.mood == "Calm")"), 1199);
        QCOMPARE(attached.unfitValues().section(':', 0, 1), "grunt700: Flecs cannot write this Mind");
        QCOMPARE(attached.unfitValues().count('\n'), 0);
        VERIFY_CONTAINS(attached.set("grunt700", "Position", "x", 3), "done");
    }

    void manySuchValuesCostNoOtherType() const
    {
        MockFlecs game(moodyGame(1));
        const AttachedGame attached(m_files.catalog, game.address());
        QCOMPARE(attached.count("Position where Position.y == -1"), 1200);
        QCOMPARE(attached.unfitValues().count("Mind"), 1200);
        QVERIFY(game.with([](const MockFlecs::Game& state) { return state.requests.size(); }) < 200);
    }

    void oddNamesAndBytesAreRead() const
    {
        MockFlecs::Game state = gameWith(R"({"name": "say \"hi\"", "id": 40},
            {"parent": "say \"hi\"", "name": "C:\\new", "id": 41, "components": {"Label": {"a": "BELL", "b": "LATIN", "c": 12345}}})",
                                         5);
        state.raw = {{"BELL", "\\a\x01"}, {"LATIN", "caf\xE9"}, {"12345", "-'..--).0-*(+,))+(0("}};
        const MockFlecs game(state);
        const AttachedGame attached(m_files.catalog, game.address());
        const Entity child = attached.entity("41");
        QCOMPARE(std::string(attached.world->nameOf(child)), "C:\\new");
        QCOMPARE(std::string(attached.world->nameOf(attached.world->parentOf(child))), "say \"hi\"");
        const Value label =
            Value::Object{{"a", "\a\x01"}, {"b", "caf\xEF\xBF\xBD"}, {"c", std::numeric_limits<std::int64_t>::min()}};
        QCOMPARE(attached.world->valueOf(child, attached.type("Label")).read(), label);
        VERIFY_CONTAINS(attached.firstNotices, "not UTF-8");
    }

    void textsAreSentAsFlecsReadsThem() const
    {
        MockFlecs game(gameWith(
            R"({"name": "Label", "id": 40}, {"name": "sign", "id": 41, "components": {"Label": {"text": "old"}}})"));
        AttachedGame attached(m_files.catalog, game.address());
        VERIFY_CONTAINS(attached.set("sign", "Label", "text", "caf\xEF\xBF\xBD"), "would destroy them");
        attached.set("sign", "Label", "text", "\x1B\\u001b");
        QCOMPARE(game.writes(), "PUT /component/#41?component=Label&value={\"text\":\"\x1B\\\\u001b\"}");
    }

    void aTypeWithAReplaceHookIsNotWritten() const
    {
        for (const int patch : {1, 6}) {
            MockFlecs::Game state = gameWith("", patch);
            state.replaceHooks << "Health";
            MockFlecs game(state);
            AttachedGame attached(m_files.catalog, game.address());
            VERIFY_CONTAINS(attached.set("hero", "Health", "max", 5), "on_replace");
            VERIFY_CONTAINS(attached.apply(edit::Attach{attached.entity("rock"), attached.type("Health")}),
                            "on_replace");
            QCOMPARE(game.writes(), "");
        }
    }

    void withoutGenerationsANamelessEntityIsEditedOnlyInAPause() const
    {
        MockFlecs game(gameWith(R"({"name": "#40", "id": 40}, {"parent": "#40", "name": "gun", "id": 41})", 4));
        AttachedGame attached(m_files.catalog, game.address());
        const MomentPtr before = attached.world;
        const edit::Destroy destroy{{attached.entity("gun")}};
        VERIFY_CONTAINS(attached.apply(destroy), "Pause the game");
        QCOMPARE(game.writes(), "");
        VERIFY_CONTAINS(attached.set("hero", "Health", "max", 5), "done");
        attached.setPaused(true);
        VERIFY_CONTAINS(attached.apply(destroy, before), "Pause the game");
        VERIFY_CONTAINS(attached.apply(destroy), "done");
    }
};

ORRERY_SUITE(AttachedWorldTest)

} // namespace
} // namespace orrery::test

#include "AttachedWorldTest.moc"
