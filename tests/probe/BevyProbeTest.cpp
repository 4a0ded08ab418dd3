#include "ecs/query/Explain.h"
#include "tests/probe/BevyGames.h"
#include "tests/probe/Judge.h"

#include <set>

namespace orrery::test {
namespace {

/// Holds recordings of tests/bevy's random game to what that game says of itself in a run without the plugin.
class BevyProbeTest : public QObject {
    Q_OBJECT

    static constexpr int frames = 12;

    /// One run of one of the game's systems.
    struct Turn {
        QJsonObject diary;
        std::size_t moment = 0;

        [[nodiscard]] std::string system() const { return diary["system"].toString().toStdString(); }
        [[nodiscard]] QString text() const
        {
            return QString("frame %1, %2: ").arg(diary["frame"].toInt()).arg(diary["system"].toString());
        }
    };

    struct Play {
        QTemporaryDir folder;
        QString truth = folder.filePath("truth");
        QJsonArray runs;
        Timeline recording;
    };

    static int setting(const char* name, int otherwise)
    {
        return qEnvironmentVariableIsEmpty(name) ? otherwise : qEnvironmentVariableIntValue(name);
    }

    static QStringList command(const QString& mode, const QString& diary, int frameCount = frames)
    {
        return {bevyGame("random_game"), QTest::currentDataTag(), QString::number(frameCount), mode, diary};
    }

    static void runAlone(const QStringList& command)
    {
        if (const ProgramResult result = runOrrery(command.mid(1), command.front()); result.status != 0)
            throw Error("the game failed: " + result.err.toStdString());
    }

    static void addSeeds()
    {
        QTest::addColumn<int>("unused");
        for (int i = 0; i < setting("ORRERY_BEVY_WORLDS", 3); ++i)
            QTest::addRow("%d", setting("ORRERY_BEVY_SEED", 1) + i) << 0;
    }

    /// Of the current seed. The systems that note the truth are not in the recorded game, where they could hide a
    /// fault.
    const Play& play()
    {
        const auto [place, isNew] = m_plays.try_emplace(QTest::currentDataTag());
        Play& play = place->second;
        if (isNew) {
            const QString diary = play.folder.filePath("diary");
            runAlone(command("bare", diary) << play.truth);
            play.runs = QJsonDocument::fromJson(contentsOf(diary))["runs"].toArray();
            play.recording = recordGame(command("plugin", diary));
        }
        return play;
    }

    static std::vector<Turn> turnsOf(const Play& play)
    {
        std::vector<Turn> turns;
        std::size_t at = 0;
        for (const QJsonValue run : play.runs) {
            Turn turn{run.toObject()};
            while (++at < play.recording.size() && play.recording[at]->cause.system != turn.system())
                continue;
            if (at == play.recording.size() || std::cmp_not_equal(play.recording[at]->frame(), run["frame"].toInt()))
                throw Error(turn.text().toStdString() + "it has no moment");
            turn.moment = at;
            turns.push_back(turn);
        }
        return turns;
    }

    static std::vector<MomentPtr> frameEndsOf(const Timeline& recording)
    {
        std::vector<MomentPtr> ends;
        for (std::size_t i = 1; i < recording.size(); ++i) {
            if (recording[i]->endsFrame())
                ends.push_back(recording[i]);
        }
        return ends;
    }

    static QStringList systemsRunIn(const Play& play, std::uint64_t frame)
    {
        QStringList names;
        for (const QJsonValue run : play.runs) {
            if (std::cmp_equal(run["frame"].toInt(), frame))
                names << run["system"].toString();
        }
        return names;
    }

    static QStringList ownSystemsOf(const Snapshot& world)
    {
        QStringList names;
        for (const SystemInfo& system : world.schedule().systems) {
            if (!system.isBuiltIn && !system.isSync)
                names << QString::fromStdString(system.name);
        }
        return names;
    }

    /// The place of each change that leads to that moment, by the diary's keys.
    static std::map<QString, QString> placesAt(const Timeline& recording, std::size_t index)
    {
        const MomentPtr before = recording[index - 1];
        const MomentPtr after = recording[index];
        std::map<QString, QString> places;
        for (std::size_t i = 0; i < after->schema().size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            const TypeInfo& info = after->schema()[type];
            if (type != intrinsic::alive && (!info.name.starts_with("random_game::") || info.type->isTag()))
                continue;
            const auto textAt = [&](const RecordedMoment& moment, EntityIndex slot) {
                return toJson(Ref{info.type.get(), moment.valueAt(type, slot)}.read());
            };
            after->forEachHolder(type, [&](EntityIndex slot) {
                const Entity entity = info.role == Role::Resource ? Entity() : after->entityAt(slot);
                const bool wasAlive = info.role == Role::Resource || before->isAlive(entity);
                const bool wasThere = wasAlive && i < before->schema().size() && before->valueAt(type, slot);
                if (type == intrinsic::alive ? wasAlive : wasThere && textAt(*before, slot) == textAt(*after, slot))
                    return;
                const std::string id = info.role == Role::Resource ? "" : idText(*after, entity);
                places[QString::fromStdString(type == intrinsic::alive ? id : id + ' ' + info.name)] =
                    QString::fromStdString(after->authorOf(*before, entity, type).place);
            });
        }
        return places;
    }

    std::map<QString, Play> m_plays;

private Q_SLOTS:
    void initTestCase()
    {
        if (!hasBevyGames())
            QSKIP(needsBevy);
    }

    void theGameIsTheSameDownToItsTicks_data() { addSeeds(); }
    void theGameIsTheSameDownToItsTicks()
    {
        const QTemporaryDir folder;
        const auto commandFor = [&](const char* mode, const char* diary) {
            return command(mode, folder.filePath(diary), 40);
        };
        runAlone(commandFor("bare", "bare"));
        runAlone(commandFor("plugin", "unrecorded"));
        QCOMPARE(BevyRecording(commandFor("plugin", "recorded")).result.status, 0);
        QCOMPARE(BevyRecording(commandFor("plugin", "timed"), {"--timings-only"}).result.status, 0);
        const QByteArrayList expected = contentsOf(folder.filePath("bare")).split('\n');
        QVERIFY(expected.size() > 10'000);
        for (const char* diary : {"unrecorded", "recorded", "timed"}) {
            const QByteArrayList lines = contentsOf(folder.filePath(diary)).split('\n');
            const auto [own, other] = std::ranges::mismatch(lines, expected);
            QVERIFY2(own == lines.end() && other == expected.end(),
                     qPrintable(QString("%1 differs in line %2").arg(diary).arg(own - lines.begin() + 1)));
        }
    }

    void everyMomentIsBevysOwnState_data() { addSeeds(); }
    void everyMomentIsBevysOwnState()
    {
        const test::Verdict verdict = judge(play().recording, play().truth, Exactness::EveryMoment);
        QCOMPARE(verdict.fault, "");
        QVERIFY(verdict.states > 300 && verdict.changes > 1000);
        QCOMPARE(verdict.ranges, 0U);
    }

    void withTimingsOnlyNoWrongSystemIsBlamed_data() { addSeeds(); }
    void withTimingsOnlyNoWrongSystemIsBlamed()
    {
        const BevyRecording timed(command("plugin", play().folder.filePath("timed")), {"--timings-only"});
        const test::Verdict verdict = judge(timed.timeline(), play().truth, Exactness::FrameEnds);
        QCOMPARE(verdict.fault, "");
        QCOMPARE(verdict.states, std::size_t{frames});
        QVERIFY(verdict.ranges > 0);
    }

    void queriesMatchWhatTheSystemsVisited_data() { addSeeds(); }
    void queriesMatchWhatTheSystemsVisited()
    {
        const std::set<std::string> filtered{"count_changed", "count_added"};
        std::size_t matches = 0;
        QMap<std::string, QString> wrong; // One case for each system.
        for (const Turn& turn : turnsOf(play())) {
            const SnapshotPtr world = play().recording[turn.moment]->snapshot();
            const SystemInfo& system = *world->schedule().find(turn.system());
            const QJsonArray visited = turn.diary["visited"].toArray();
            QVERIFY2(visited.isEmpty() || !system.queries.empty(), qPrintable(turn.text() + "it has no query"));
            if (system.queries.empty())
                continue;
            world->forEachHolder(intrinsic::alive, [&](EntityIndex slot) {
                const Entity entity = world->entityAt(slot);
                const QString id = QString::fromStdString(idText(*world, entity));
                const std::optional<bool> answer = explain(*world, entity, world->schedule(), system).matches();
                // Only a filter on ticks leaves it open, and then nothing is sure to match.
                const bool isRight = filtered.contains(system.name) ? !answer || (!*answer && !visited.contains(id))
                                                                    : answer == visited.contains(id);
                if (!isRight)
                    wrong[system.name] = turn.text() + id;
                matches += answer == true ? 1 : 0;
            });
        }
        QCOMPARE(wrong.values().join("; "), "");
        QVERIFY(matches > 1000);
    }

    void aSystemThatDidNotRunSaysWhy_data() { addSeeds(); }
    void aSystemThatDidNotRunSaysWhy()
    {
        const QMap<QString, QString> reasons{{"brood", "its run condition is_lucky was false"},
                                             {"pack", "the run condition is_night of its set Nightly was false"},
                                             {"soak", "its run condition in_state"},
                                             {"taunt", "its parameter Single<"},
                                             {"claim_bounty", "ResMut<"}};
        std::size_t explained = 0;
        for (const MomentPtr& end : frameEndsOf(play().recording)) {
            const SnapshotPtr world = end->snapshot();
            const QStringList ran = systemsRunIn(play(), end->frame());
            for (const QString& name : ownSystemsOf(*world)) {
                const SystemInfo& system = *world->schedule().find(name.toStdString());
                QString said = QString("frame %1, %2:").arg(end->frame()).arg(name);
                const QString silence = said;
                for (const orrery::Verdict& verdict : explain(*world, {}, world->schedule(), system).schedule)
                    said += verdict.passed == false ? QString::fromStdString(verdict.text + ' ' + verdict.detail) : "";
                if (ran.contains(name))
                    QCOMPARE(said, silence);
                else
                    VERIFY_CONTAINS(said,
                                    reasons.value(name, "its schedule, " + QString::fromStdString(system.schedule)));
                explained += !ran.contains(name) && reasons.contains(name) ? 1 : 0;
            }
        }
        QVERIFY(explained > 10);
    }

    void systemsAreListedAndRunInTheirRealOrder_data() { addSeeds(); }
    void systemsAreListedAndRunInTheirRealOrder()
    {
        const std::vector<MomentPtr> ends = frameEndsOf(play().recording);
        QCOMPARE(ends.size(), std::size_t{frames});
        for (const MomentPtr& end : ends) {
            QStringList ran = systemsRunIn(play(), end->frame());
            QStringList listed = ownSystemsOf(*end->snapshot());
            QCOMPARE(listed.size(), 30);
            QStringList traced;
            for (const SystemRun& run : end->trace()->runs) {
                // An exclusive system has a further run for each of its changes between the schedules that it runs.
                const QString name = QString::fromStdString(run.name);
                if (listed.contains(name) && (name != "direct" || !traced.contains(name)))
                    traced << name;
            }
            QCOMPARE(traced.join(' '), ran.join(' '));
            ran.removeDuplicates();
            listed.removeIf([&ran](const QString& name) { return !ran.contains(name); });
            QCOMPARE(listed.join(' '), ran.join(' '));
        }
    }

    void placesAreTheLinesThatWrote_data() { addSeeds(); }
    void placesAreTheLinesThatWrote()
    {
        const Timeline& recording = play().recording;
        std::map<QString, std::size_t> counts;
        QStringList wrong;
        const auto check = [&](const Turn& turn, std::size_t moment, const QString& kind) {
            const QJsonObject noted = turn.diary[kind].toObject();
            for (const auto& [key, place] : placesAt(recording, moment)) {
                // What `sneak` writes has no place, and must not get that of an earlier write.
                const bool isRight = turn.system() == "sneak"
                                         ? place.isEmpty()
                                         : !noted.contains(key) || place.startsWith(noted[key].toString());
                if (!isRight)
                    wrong << turn.text() + key + " is at " + noted[key].toString("no line") + ", not \"" + place + '"';
                counts[kind] += noted.contains(key) ? 1 : 0;
            }
        };
        for (const Turn& turn : turnsOf(play())) {
            check(turn, turn.moment, "places");
            for (std::size_t i = turn.moment + 1; i < recording.size() && recording[i]->cause.system != turn.system();
                 ++i) {
                if (recording[i]->cause.system == "commands of " + turn.system())
                    check(turn, i, "queued");
            }
        }
        QCOMPARE(wrong.value(0), "");
        QVERIFY(counts["places"] > 300 && counts["queued"] > 30);
    }
};

ORRERY_SUITE(BevyProbeTest)

} // namespace
} // namespace orrery::test

#include "BevyProbeTest.moc"
