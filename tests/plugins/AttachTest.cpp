#include "tests/support/AttachedGame.h"
#include "tests/support/MockFlecs.h"
#include "tests/support/Program.h"

namespace orrery::test {
namespace {

class AttachTest : public QObject {
    Q_OBJECT

    using Fault = MockFlecs::Fault;

    static QList<QJsonObject> recordedExchanges()
    {
        QList<QJsonObject> exchanges;
        for (const auto one :
             QJsonDocument::fromJson(contentsOf(corpusFile("flecs-rest/v4.1.6-exchanges.json"))).array())
            exchanges << one.toObject();
        return exchanges;
    }

    EngineFiles m_files;

private Q_SLOTS:
    void theMockAnswersAsTheRecordedGameDid()
    {
        REQUIRE_CORPUS();
        static const QRegularExpression modelled(
            "^(root|query_all_user|query_systems|entity|entity_(child|by_id|dotted_name|after_.*)|(get|put|delete)_.*|"
            "toggle_entity_.*|reparent|system_o.*|error_(no_.*|del.*|dotted.*|neg.*|unknown.*|bad_value|component.*))"
            "$");
        MockFlecs::Game game;
        int compared = 0;
        for (const QJsonObject& exchange : recordedExchanges()) {
            const QString name = exchange["name"].toString();
            const QByteArray body = exchange["body"].toString().toUtf8();
            if (name == "world")
                game.rows = MockFlecs::rowsOf(body);
            if (!modelled.match(name).hasMatch())
                continue;
            const QByteArrayList request = exchange["request"].toString().toUtf8().split(' ');
            if (request[0] == "GET" && !name.endsWith("stale_cache"))
                game.cache.clear();
            const MockFlecs::Answer answer = game.answer(request[0], request[1]);
            const bool isAlike = exchange["body_is_json"].toBool()
                                     ? QJsonDocument::fromJson(answer.body) == QJsonDocument::fromJson(body)
                                     : answer.body == body;
            QVERIFY2(answer.status == exchange["status"].toInt() && isAlike, qPrintable(name + ": " + answer.body));
            ++compared;
        }
        QVERIFY2(compared > 35, QByteArray::number(compared));
    }

    void everySubcommandTakesAnAddress()
    {
        MockFlecs game(MockFlecs::smallGame(2500));
        const QJsonDocument info = runOrrery({"info", game.address(), "--json"}).json();
        QCOMPARE(info["format"], "flecs");
        QCOMPARE(info["components"]["Dust"], 2500);
        QCOMPARE(info["systems"], QJsonArray({"Move", "Cheat", "Draw"}));
        QCOMPARE(runOrrery({"query", game.address(), "Position where Position.y > 4", "--count"}).out, "1\n");
        QCOMPARE(runOrrery({"why", game.address(), "rock", "Velocity"}).status, 1);
        QCOMPARE(runOrrery({"check", game.address()}).status, 0);
        QCOMPARE(runOrrery({"convert", game.address(), m_files.path("saved")}).status, 0);
        QCOMPARE(runOrrery({"diff", m_files.path("saved"), game.address()}).status, 0);
        QCOMPARE(runOrrery({"run", game.address(), "--frames", "2", "--record", m_files.path("samples")}).status, 0);
        QCOMPARE(runOrrery({"run", m_files.path("samples"), "--json"}).json()["frames"], 2);
        QCOMPARE(game.writes(), "");
    }

    void aChangeIsBlamedOnNoSystem()
    {
        MockFlecs game(MockFlecs::smallGame());
        const std::jthread loop([&game](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                game.with([](MockFlecs::Game& state) { state.runFrame(); });
                std::this_thread::sleep_for(std::chrono::milliseconds(5));
            }
        });
        const QJsonValue change =
            runOrrery({"blame", game.address(), "hero", "Position.x", "--frames", "3", "--json"}).json()["changes"][0];
        QCOMPARE(change["sample"], true);
        QVERIFY(change["system"].isNull());
    }

    void statisticsAreAskedForOnlyWhereTheyExist() const
    {
        MockFlecs::Game state = MockFlecs::smallGame();
        state.hasStats = true;
        MockFlecs game(state);
        AttachedGame attached(m_files.catalog, game.address());
        const FrameTrace trace = *attached.world->trace();
        QCOMPARE(trace.runs.size(), 2U);
        QCOMPARE(trace.runs[0].name, "Move");
        QCOMPARE(milliseconds(trace.runs[0].time.duration), 2.0);
        QVERIFY(!attached.feed->state().limits.contains(Ability::ShowTimings));

        // It is restarted without them, between two polls that both succeed.
        game.with([](MockFlecs::Game& restarted) { restarted.hasStats = false; });
        attached.poll();
        QVERIFY(!game.with([](const MockFlecs::Game& restarted) { return restarted.hasCrashed; }));
        QVERIFY(attached.world->trace()->runs.empty());
        const Feed::State now = attached.feed->state();
        VERIFY_CONTAINS(now.limits.at(Ability::ShowTimings), "FlecsStats");
    }

    void editsSendOnlyWhatWasAskedAndAreReadBack() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame attached(m_files.catalog, game.address());
        const Entity hero = attached.entity("hero");
        const Entity rock = attached.entity("rock");
        const auto confirms = [&attached](const Edit& edit) {
            return attached.apply(edit).endsWith("read back from the game.");
        };
        QVERIFY(confirms(edit::SetFields{hero, attached.type("Health"), {{{"current"}, 55.5}}}));
        QCOMPARE(shownField(*attached.world, "hero", "Health.current"), "55.5");
        QVERIFY(confirms(edit::SetFields{{}, attached.type("Score", Role::Resource), {{{"points"}, 8}}}));
        QVERIFY(
            confirms(edit::SetFields{hero, attached.type("(Likes,*)"), {{{"0", "target"}, attached.entity("hat")}}}));
        QVERIFY(confirms(edit::Attach{rock, attached.type("Velocity")}));
        QVERIFY(confirms(edit::Detach{hero, attached.type("Velocity")}));
        QVERIFY(confirms(edit::Reparent{{rock}, hero}));
        QVERIFY(confirms(edit::Spawn{1, rock}));
        QCOMPARE(attached.world->parentOf(attached.entity("spawned_1")), rock);
        QVERIFY(confirms(edit::Destroy{{attached.entity("hat"), hero}}));
        QCOMPARE(game.writes(), R"(PUT /component/#20?component=Health&value={"current":55.5}
PUT /component/#13?component=Score&value={"points":8}
PUT /component/#20?component=(Likes,#21)
DELETE /component/#20?component=(Likes,#22)
PUT /component/#22?component=Velocity&value={"x":0}
DELETE /component/#20?component=Velocity
PUT /component/#22?component=(ChildOf,#20)
PUT /entity/spawned_1
PUT /component/#33?component=(ChildOf,#22)
DELETE /entity/#20)");
    }

    void removingAPairLeavesThoseThatCameSince() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame attached(m_files.catalog, game.address());
        const MomentPtr seen = attached.world;
        game.with([](MockFlecs::Game& state) {
            state.find("hero")->insert("pairs", QJsonObject{{"Likes", QJsonArray{"rock", "Dust"}}});
        });
        attached.poll();
        attached.apply(edit::SetFields{attached.entity("hero"), attached.type("(Likes,*)"), {{{}, Value::List()}}},
                       seen);
        QCOMPARE(game.writes(), "DELETE /component/#20?component=(Likes,#22)");
    }

    void aWriteThatDidNotTakeIsReported() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame attached(m_files.catalog, game.address());
        game.setFault(Fault::IgnoreWrites);
        VERIFY_CONTAINS(
            attached.apply(edit::SetFields{attached.entity("hero"), attached.type("Health"), {{{"max"}, 5}}}),
            "Health.max reads back as 100, not 5");
    }

    void editsThatWouldHarmTheGameAreNotSent() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame attached(m_files.catalog, game.address());
        const Entity hero = attached.entity("hero");
        const Entity rock = attached.entity("rock");
        VERIFY_CONTAINS(attached.apply(edit::Reparent{{hero}, attached.entity("hat")}), "its own ancestor");
        VERIFY_CONTAINS(attached.apply(edit::Destroy{{attached.entity("Health")}}), "defines a type");
        VERIFY_CONTAINS(attached.apply(edit::Detach{attached.entity("Health"), attached.type("flecs.core.Component")}),
                        "Flecs itself");
        VERIFY_CONTAINS(attached.apply(edit::SetFields{hero, attached.type("Health"), {{{"max"}, "many"}}}),
                        "Health.max");
        VERIFY_CONTAINS(attached.apply(edit::Spawn{101}), "At most 100");
        VERIFY_CONTAINS(attached.apply(edit::Rename{hero, "x"}), "protocol cannot");
        game.with([](MockFlecs::Game& state) {
            state.find("rock")->insert("version", 1);
            state.find("hero")->remove("components");
        });
        VERIFY_CONTAINS(attached.apply(edit::Destroy{{rock}}), "rock no longer exists");
        VERIFY_CONTAINS(attached.apply(edit::SetFields{hero, attached.type("Health"), {{{"max"}, 5}}}),
                        "no longer has Health");
        QCOMPARE(game.writes(), "");
    }

    void detachingResumesOnlyWhatThePauseStopped() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame attached(m_files.catalog, game.address());
        attached.setPaused(true);
        QVERIFY(attached.feed->state().isPaused);
        QVERIFY(attached.world->system("Move")->settings.enabled);
        QVERIFY(attached.feed->poll({}).moments.empty());
        VERIFY_CONTAINS(attached.apply(edit::ConfigureSystem{"Draw", false}), "done");
        attached.feed->detach();
        QVERIFY(game.writes().endsWith("DELETE /entity/OrreryPause"));
        QStringList writes = game.writes().split('\n').filter("/toggle/");
        QCOMPARE(writes.takeLast(), "PUT /toggle/#31?enable=true");
        writes.sort();
        QCOMPARE(writes, QStringList({"PUT /toggle/#30?enable=false", "PUT /toggle/#31?enable=false"}));
    }

    void aGameRestartedDuringAPauseIsLeftAlone() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame attached(m_files.catalog, game.address());
        attached.apply(edit::ConfigureSystem{"Cheat", true});
        attached.setPaused(true);
        game.with([](MockFlecs::Game& state) { state = MockFlecs::smallGame(); });
        VERIFY_CONTAINS(attached.poll(), "runs again");
        attached.feed->detach();
        QCOMPARE(game.writes(), "");
    }

    void slowRepliesLengthenTheRest() const
    {
        MockFlecs game(MockFlecs::smallGame());
        AttachedGame attached(m_files.catalog, game.address());
        game.setFault(Fault::Slow);
        attached.poll();
        VERIFY_CONTAINS(attached.feed->state().text, "between samples");
    }

    void aServerThatIgnoresPagingIsNotAskedForEver() const
    {
        MockFlecs game(MockFlecs::smallGame(1500));
        game.setFault(Fault::IgnoreOffset);
        VERIFY_CONTAINS(errorOf([&] { loadWorld(m_files.catalog, game.address()); }),
                        "the same entities on every page");
    }

    void faultsAreNamed_data()
    {
        QTest::addColumn<int>("fault");
        QTest::addColumn<QString>("message");
        QTest::newRow("stall") << static_cast<int>(Fault::Stall) << "silent for 3 seconds";
        QTest::newRow("hangup") << static_cast<int>(Fault::Hangup) << "No answer from 127.0.0.1";
        QTest::newRow("nonsense") << static_cast<int>(Fault::Nonsense) << "not a Flecs 4 game";
        QTest::newRow("cut short") << static_cast<int>(Fault::CutShort) << "No answer from 127.0.0.1";
        QTest::newRow("redirect") << static_cast<int>(Fault::Redirect) << "status 302";
    }

    void faultsAreNamed()
    {
        QFETCH(const int, fault);
        QFETCH(const QString, message);
        MockFlecs game(MockFlecs::smallGame());
        game.setFault(static_cast<Fault>(fault));
        const ProgramResult result = runOrrery({"info", game.address()});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, game.address() + ": ");
        VERIFY_CONTAINS(result.err, message);
        QVERIFY(!result.err.contains('\x1B'));
        QVERIFY(game.with([](const MockFlecs::Game& state) { return state.requests.filter("elsewhere").isEmpty(); }));
    }

    void wrongAddressesAreRefused()
    {
        MockFlecs game(MockFlecs::smallGame());
        VERIFY_CONTAINS(runOrrery({"info", game.address().replace("http", "https")}).err,
                        "begins with http:// or flecs://");
        VERIFY_CONTAINS(runOrrery({"info", game.address() + "/world"}).err, "a host and perhaps a port");
        QVERIFY(game.with([](const MockFlecs::Game& state) { return state.requests.isEmpty(); }));
    }
};

ORRERY_SUITE(AttachTest)

} // namespace
} // namespace orrery::test

#include "AttachTest.moc"
