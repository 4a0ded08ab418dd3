#include "ecs/history/Recorder.h"
#include "ecs/record/GameRecorder.h"
#include "ecs/stream/RecordingWriter.h"
#include "tests/support/Program.h"
#include "tests/support/Recorded.h"
#include "tests/support/WindowDriver.h"

#include <filesystem>
#include <fstream>

namespace orrery::test {
namespace {

/// No output destroys an input, and an exit status or a message is never a wrong answer.
class OutputsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QString path(const QString& name) const { return m_folder->filePath(name); }
    [[nodiscard]] QString copyOf(const QString& file, const QString& name) const
    {
        return writeFile(path(name), contentsOf(file));
    }
    static QString formatOf(const QString& file)
    {
        return runOrrery({"info", file, "--json"}).json()["format"].toString();
    }

    [[nodiscard]] QString scripted(const QString& name, const QByteArray& code) const
    {
        return writeFile(
            path(name),
            R"({"orrery": 1, "plugins": ["lua"], "entities": [{"name": "a", "components": {"Position": {}}}],
            "systems": [{"name": "Act", "query": "Position", "writes": ["Position"], "lua": ")" +
                code + "\"}]}");
    }

    /// A is 1 in frame 2 alone, and that frame is missing.
    [[nodiscard]] QString thinnedRecording() const
    {
        Recorded world;
        world.registry.spawn(A());
        world.registry.addSystem("Blink", [frame = std::make_shared<int>()](const Query<A>& rows) {
            rows.each([&](A& a) { a.value = ++*frame == 2 ? 1 : 0; });
        });
        world.start();
        world.run(4);
        std::string bytes;
        RecordingWriter writer([&bytes](std::string_view piece) { bytes += piece; });
        for (const std::size_t index : {0U, 1U, 3U, 4U})
            writer.add(world.timeline()[index]);
        std::ignore = writer.finish();
        return writeFile(path("thin.orrery"), QByteArray::fromStdString(bytes));
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private Q_SLOTS:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void noOutputReplacesAnInput()
    {
        QDir(path("")).mkdir("dumps");
        const QString world = copyOf(exampleFile("drag"), "dumps/1.json");
        std::ignore = copyOf(world, "dumps/2.json");
        std::filesystem::create_hard_link(world.toStdString(), path("hard.json").toStdString());
        QVERIFY(QFile::link(world, path("soft.json")));
        const QByteArray before = contentsOf(world);
        for (const QString& input : {world, path("dumps")}) {
            for (const QString& output : {world, path("hard.json"), path("soft.json")}) {
                for (const QStringList& command : {QStringList{"run", input, "--frames", "1", "--record"},
                                                   {"run", input, "--frames", "1", "--trace"},
                                                   {"run", input, "--frames", "1", "--save"},
                                                   {"convert", input},
                                                   {input, "--screenshot"}}) {
                    const ProgramResult result = runOrrery(command + QStringList{output});
                    QCOMPARE(result.status, 2);
                    VERIFY_CONTAINS(result.err, "being read");
                    QCOMPARE(contentsOf(output), before);
                }
            }
        }
        QCOMPARE(runOrrery({"run", world, "--frames", "1", "--save", world, "--format", "orrery"}).status, 0);
        QVERIFY(contentsOf(world).contains(R"("frame": 1)"));
    }

    void anEnginesFileOrNameKeepsItsFormat()
    {
        const QString scene = copyOf(fixtureFile("harbour.scn.ron"), "scene.txt");
        const QString dump = copyOf(fixtureFile("orchard.flecs.json"), "dump.json");
        runOrrery({"convert", fixtureFile("typed.scn.ron"), scene});
        runOrrery({"run", exampleFile("drag"), "--save", dump});
        runOrrery({"convert", scene, path("new.ron")});
        runOrrery({"convert", scene, path("forced.ron"), "--format", "orrery"});
        QVERIFY(contentsOf(dump).contains("feather"));
        QVERIFY(contentsOf(scene).contains("kite::Line"));
        QCOMPARE(
            (QStringList{formatOf(scene), formatOf(dump), formatOf(path("new.ron")), formatOf(path("forced.ron"))}),
            (QStringList{"bevy", "flecs", "bevy", "orrery"}));

        const WindowDriver ui;
        ui.chooseFromMenuBar({"File", "Save As…"});
        ui.chooseFile(path("window.ron"));
        if (!ui.all<QMessageBox>().isEmpty())
            ui.answer(QMessageBox::Ok);
        QCOMPARE(formatOf(path("window.ron")), "bevy");
    }

    void commentsSurviveSaving()
    {
        WindowDriver ui;
        ui.openText("// The harbour\n{\"orrery\": 1, \"entities\": [\n  // The first\n  {\"name\": \"a\"},\n  "
                    "{\"name\": \"b\"} // The second\n]}\n// End\n");
        ui.debugger().apply(edit::Rename{{2}, "c"});
        ui.settle();
        ui.stepFrames(2);
        ui.press(Qt::Key_S, Qt::ControlModifier);
        const QString written = contentsOf(ui.window().document().path());
        QVERIFY2(written.contains(QRegularExpression(
                     R"(^// The harbour\n[^$]*// The first\n *\{"id": 1.*\n.*"c".*// The second\n[^$]*// End\n$)")),
                 qPrintable(written));
        runOrrery({"convert", ui.window().document().path(), path("again.json")});
        QCOMPARE(QString(contentsOf(path("again.json"))), written);
    }

    void aCommentThatWasCutShortIsClosedOnSaving()
    {
        for (const char* text : {R"({"orrery": 1, "entities": [{"name": "a"}, /* To do)",
                                 R"({"orrery": 1, "entities": [{"name": "a"}], /* To do)"}) {
            Registry registry;
            readWorld(JsonText(text), registry, {.onDamage = [](const FileError&) {}});
            registry.spawn(Name{"b"});
            const std::string written = worldText(*registry.capture());
            VERIFY_CONTAINS(QString::fromStdString(written), "/* To do */");
            Registry reopened;
            load(reopened, written);
            QCOMPARE(reopened.count(intrinsic::alive), 2U);
        }
    }

    void commentsFollowARenamedType()
    {
        Registry registry;
        load(registry, "{\"orrery\": 1, \"components\": [{\"name\": \"Gold\"},\n// Runs out\n{\"name\": \"Life\"}]}");
        registry.redefineType({.type = registry.schema().require("Life"), .layout = structType({}), .name = "Health"});
        VERIFY_CONTAINS(saved(registry), "// Runs out\n    {\"name\": \"Health\"");
    }

    void aRecordingIsNotReplacedByAThinnerOne()
    {
        runOrrery({"run", exampleFile("motion"), "--frames", "400", "--record", path("run.orrery")});
        const QByteArray bytes = contentsOf(path("run.orrery"));
        WindowDriver ui;
        ui.debugger().submit(request::SetBudget{{std::size_t{256} << 10U, 0}});
        ui.settle();
        ui.open(exampleFile("motion"));
        ui.stepFrames(400);
        QVERIFY(ui.debugger().moment().timeline.firstUnbroken() != 0);
        ui.window().document().exportTimeline(Document::Export::Recording, path("run.orrery"));
        ui.settle();
        VERIFY_CONTAINS(ui.answer(QMessageBox::Ok), "it holds more than");
        QCOMPARE(contentsOf(path("run.orrery")), bytes);
    }

    void theRecordingOfACrashAndOfALiveGameAreKept()
    {
        const QStringList record{"run", exampleFile("drag"), "--frames", "3", "--record", path("game.orrery")};
        runOrrery(record);
        const QByteArray crashed = contentsOf(path("game.orrery")).chopped(3);
        writeFile(path("game.orrery"), crashed);
        VERIFY_CONTAINS(runOrrery(record).err, "game.crash-1.orrery");
        QCOMPARE(contentsOf(path("game.crash-1.orrery")), crashed);
        Registry registry;
        const GameRecorder recorder(registry, path("game.orrery").toStdString());
        VERIFY_CONTAINS(runOrrery(record).err, "another recorder is writing it");
        VERIFY_CONTAINS(runOrrery({"convert", exampleFile("drag"), path("game.orrery")}).err, "another recorder");
        QVERIFY(!QFile::exists(path("game.crash-2.orrery")));
    }

    void runsThatPartAndEndAlikeDiffer()
    {
        const QStringList command{"diff", scripted("a.json", "Position.x = 0"),
                                  scripted("b.json", "Position.x = frame == 2 and 7 or 0"), "--frames", "4"};
        const ProgramResult result = runOrrery(command);
        QCOMPARE(result.status, 1);
        QCOMPARE(result.out, "The runs first differ at frame 2, after Act.\n  ~  a (#1)  Position.x  0 -> 7\n"
                             "It is widest in frame 2: 1 field of 1 entity. The runs meet again in frame 3.\n"
                             "  Frame     2  3  4\n  Entities  1  0  0\n  Fields    1  0  0\nThey end the same.\n");
        QCOMPARE(runOrrery(command + QStringList{"--json"}).json()["whereDiverged"]["changed"][0]["new"], 7);
    }

    void aSystemThatFailsOrCannotRunIsAnError()
    {
        const QString world = writeFile(path("missing.json"), R"({"orrery": 1, "systems": [{"name": "Gone"}]})");
        QCOMPARE(runOrrery({"run", world, "--frames", "1", "--record", path("idle.orrery")}).status, 2);
        QCOMPARE(runOrrery({"run", path("idle.orrery")}).status, 2);
        VERIFY_CONTAINS(runOrrery({"check", world}).out, "the system Gone cannot run");
        QCOMPARE(runOrrery({"run", scripted("fails.json", "error('no fuel')"), "--frames", "2", "--record",
                            path("run.orrery")})
                     .status,
                 2);
        const ProgramResult replayed = runOrrery({"run", path("run.orrery")});
        QCOMPARE(replayed.status, 2);
        VERIFY_CONTAINS(replayed.err, "no fuel");
        VERIFY_CONTAINS(runOrrery({"info", path("run.orrery")}).err, "no fuel");
        WindowDriver ui;
        ui.open(path("run.orrery"));
        VERIFY_CONTAINS(ui.label("notice"), "no fuel");
    }

    void aSearchOfThinnedHistoryNeverSaysNo()
    {
        const QString thin = thinnedRecording();
        for (const QStringList& command :
             {QStringList{"run", thin, "--break", "A where A.value == 1"}, {"diff", thin, thin}}) {
            const ProgramResult result = runOrrery(command + QStringList{"--json"});
            QCOMPARE(result.status, 2);
            QCOMPARE(result.json()["exact"], false);
            VERIFY_CONTAINS(result.err, "thinned up to frame 3");
        }
        QCOMPARE(runOrrery({"blame", thin, "1", "A.value"}).out, "It is the same at every moment that is kept.\n");
        WindowDriver ui;
        ui.open(thin);
        ui.debugger().findFirstMatch("A where A.value == 1");
        ui.settle();
        VERIFY_CONTAINS(ui.label("notice"), "may have matched there");
    }

    void aScriptsOriginGoesByWhatItRead()
    {
        REQUIRE_CORPUS();
        VERIFY_CONTAINS(
            runOrrery({"blame", smallCase("orrery/innocent-infinity.world.json"), "a", "Position.x", "--frames", "5"})
                .out,
            "\nOrigin: Move, frame 3, Position.x of a (#1)\n");
    }

    void anOriginIsAFactOnlyWhereTheValueFlowed()
    {
        const auto originOf = [this](const QByteArray& code) {
            const QString world = writeFile(
                path("origin.json"), R"({"orrery": 1, "plugins": ["lua"], "entities": [{"name": "a", "components":
                {"Position": {"y": "Inf"}, "Rotation": {"angle": "NaN"}}}], "systems": [{"name": "S", "query": "Position, Rotation", "writes": ["Position"], "lua": ")" +
                                         code + "\"}]}");
            return runOrrery({"blame", world, "a", "Position.x", "--frames", "3"}).out.trimmed().section('\n', -1);
        };
        VERIFY_CONTAINS(originOf("Position.x = math.sin(Rotation.angle) * 2"),
                        "Origin: start, frame 0, Rotation.angle");
        VERIFY_CONTAINS(originOf("Position.x = -Position.y / 2"), "Origin: start, frame 0, Position.y");
        VERIFY_CONTAINS(originOf("Position.x = frame < 3 and 1/0 or Rotation.angle"),
                        "Origin: start, frame 0, Rotation.angle");
        VERIFY_CONTAINS(originOf("if Position.y > 1e30 then Position.x = 1/0 end"), "Likely origin");
        VERIFY_CONTAINS(originOf("if Rotation.angle ~= Rotation.angle then Position.x = 0/0 end"), "Likely origin");
    }

    void noPipeOrSchemaIsReplaced()
    {
        QCOMPARE(runOrrery({path("pipe")}, "mkfifo").status, 0);
        VERIFY_CONTAINS(runOrrery({"convert", exampleFile("drag"), path("pipe")}).err, "it is not a regular file");
        QVERIFY(std::filesystem::is_fifo(path("pipe").toStdString()));
        const QString schema = copyOf(fixtureFile("kites.schema.json"), "entt.schema.json");
        VERIFY_CONTAINS(runOrrery({"convert", copyOf(exampleFile("drag"), "save.json"), schema}).err, "being read");
    }

    void whatIsNotUtf8IsNamedOrSpelledOut()
    {
        Registry registry;
        registry.spawn(Name{"caf\xE9 é"});
        registry.spawn(Name{"last"});
        GameRecorder(registry, path("odd.orrery").toStdString()).finish();
        const QJsonDocument rows = runOrrery({"query", path("odd.orrery"), "", "--json"}).json();
        QCOMPARE(rows[0]["name"], "caf\\xE9 é");
        QCOMPARE(rows[1]["name"], "last");
        VERIFY_CONTAINS(runOrrery({"query", path("odd.orrery"), "", "--csv"}).out, "caf\\xE9 é");

        QDir(path("")).mkdir("dumps");
        std::ignore = copyOf(exampleFile("drag"), "dumps/1.json");
        std::ofstream(path("dumps").toStdString() + "/2\xE9.json") << contentsOf(exampleFile("drag")).toStdString();
        const ProgramResult result = runOrrery({"info", path("dumps")});
        std::filesystem::remove(path("dumps").toStdString() + "/2\xE9.json"); // Qt could not.
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, "2\\xE9.json: its name is not UTF-8");
        VERIFY_CONTAINS(runOrrery({"-c", R"sh("$0" convert "$1" "$(printf '%s\351' "$1")")sh", ORRERY_PROGRAM,
                                   path("dumps/1.json")},
                                  "sh")
                            .err,
                        "1.json\\xE9 is not UTF-8");
    }

    void worldsOfTheFirstReleaseRunAsTheyDid()
    {
        for (const auto& [name, frames] : {std::pair("start", "9"), {"later", "6"}, {"midframe", "6"}}) {
            const QString old = fixtureFile(QString("versions/1-%1.world.json").arg(name));
            QCOMPARE(runOrrery({"run", old, "--frames", frames, "--save", path("out.json")}).status, 0);
            QCOMPARE(contentsOf(path("out.json")), contentsOf(fixtureFile("versions/1-frame9.world.json")));
            WindowDriver ui;
            ui.open(copyOf(old, "copy.json"));
            ui.stepFrames(2);
            ui.clickAction("Restart");
            ui.stepFrames(QString(frames).toInt());
            QCOMPARE(ui.bytes(), QString(contentsOf(path("out.json"))));
            ui.press(Qt::Key_S, Qt::ControlModifier);
            QCOMPARE(contentsOf(path("copy.json")), contentsOf(old));
        }
    }
};

ORRERY_SUITE(OutputsTest)

} // namespace
} // namespace orrery::test

#include "OutputsTest.moc"
