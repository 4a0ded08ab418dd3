#include "tests/support/EngineFiles.h"
#include "tests/support/Program.h"

#include <QDir>
#include <QStringEncoder>

namespace orrery::test {
namespace {

class EngineCommandsTest : public QObject {
    Q_OBJECT

    static QByteArray packed(const QByteArray& bytes, Compression compression)
    {
        QByteArray result;
        compressInto([&result](std::string_view piece) { result += QByteArrayView(piece); }, compression,
                     [&bytes](const TextSink& sink) { sink(bytes.toStdString()); });
        return result;
    }

    static ProgramResult listing(const QString& path) { return runOrrery({"query", path, "", "--json"}); }

    QTemporaryDir m_folder;

private Q_SLOTS:
    void checkListsProblemsWithTheirPlaces()
    {
        const QString path = writeFile(m_folder.filePath("bad.json"), R"({"orrery": 1, "entities": [
  {"id": 1, "name": "\u001b[2J", "components": {"Position": {
    "x": NaN}}},
  {"id": 2, oops}]})");
        const ProgramResult text = runOrrery({"check", path});
        QCOMPARE(text.status, 1);
        QCOMPARE(text.err, "");
        VERIFY_CONTAINS(text.out, path + ":4:13: unreadable: ");
        VERIFY_CONTAINS(text.out, path + ":3:5: non-finite: \\u001b[2J (#1): Position.x: it is NaN\n2 problems found.");
        QCOMPARE(runOrrery({"check", path, "--json"}).json()["problems"][1].toObject(),
                 QJsonObject({{"kind", "non-finite"},
                              {"level", "error"},
                              {"entity", "1"},
                              {"field", "Position.x"},
                              {"message", "it is NaN"},
                              {"line", 3},
                              {"column", 5}}));
        const ProgramResult clean = runOrrery({"check", fixtureFile("harbour.scn.ron"), "--json"});
        QCOMPARE(clean.status, 0);
        QCOMPARE(clean.out, "{\"problems\": []}\n");
    }

    void checkCountsDamageInTheCompressionAndInOtherDumps()
    {
        const QByteArray dump = contentsOf(fixtureFile("orchard.flecs.json"));
        QByteArray flipped = packed(R"({"orrery": 1})", Compression::Gzip);
        flipped[flipped.size() - 6] = static_cast<char>(~flipped[flipped.size() - 6]);
        const ProgramResult checksum = runOrrery({"check", writeFile(m_folder.filePath("flipped"), flipped)});
        QCOMPARE(checksum.status, 1);
        VERIFY_CONTAINS(checksum.out, "unreadable: the compressed data is damaged");

        const QDir folder(m_folder.filePath("strays"));
        QVERIFY(folder.mkpath("."));
        writeFile(folder.filePath("config.json"), R"([{"Volume": {"level": 1}}])");
        writeFile(folder.filePath("d1.json"), dump.chopped(40));
        writeFile(folder.filePath("d2.json"), dump);
        const ProgramResult series = runOrrery({"check", folder.path()});
        VERIFY_CONTAINS(series.out, "unreadable: " + folder.filePath("d1.json"));
        VERIFY_CONTAINS(series.err, "its format is ecstasy, and that of the other dumps is flecs");
    }

    void aCommentThatIsNeverClosedIsNotMistakenForACutFile()
    {
        for (const char* text : {"(entities: {1: (components: {}),\n/* 2: (components: {})})",
                                 "{\"orrery\": 1, \"entities\": [{},\n/* {}]}"}) {
            const ProgramResult result = listing(writeFile(m_folder.filePath("comment"), text));
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, ":2:1: this comment is never closed");
        }
    }

    void jsonCannotSteerATerminal()
    {
        const QByteArray name = R"("\u009b\u202e\u007f")";
        const QString path =
            writeFile(m_folder.filePath("steering"), R"({"orrery": 1, "entities": [{"name": )" + name + "}]}");
        VERIFY_CONTAINS(listing(path).out, QString(name));
    }

    void anIdThatWasGivenOutAgainIsAnotherEntity()
    {
        const auto dump = [this](const char* name, const QByteArray& version) {
            return writeFile(m_folder.filePath(name), R"({"results": [{"name": "orc", "id": 502)" + version + "}]}");
        };
        const ProgramResult diff = runOrrery({"diff", dump("old", ""), dump("new", ", \"version\": 1"), "--json"});
        QCOMPARE(diff.json()["added"].toArray().size(), 1);
        QCOMPARE(diff.json()["removed"].toArray().size(), 1);
    }

    void anOddValueAmongItsLikeIsAProblem()
    {
        const ProgramResult result = runOrrery({"check", writeFile(m_folder.filePath("odd"), R"({"results": [
{"name": "H", "components": {"flecs.core.Component": {"size": 1}}},
{"parent": "H", "name": "hp", "components": {"flecs.meta.member": {"type": "flecs.meta.u8"}}},
{"name": "a", "components": {"H": {"hp": 300}, "G": {"x": 1, "flags": 0}}},
{"name": "b", "components": {"H": {"hq": 2}, "G": {"x": 2, "flags": 0}}},
{"name": "c", "components": {"H": 5, "G": {"x": "lots", "flags": "Air"}}}]})")});
        for (const char* finding : {"H.hp: 300 does not fit u8", "(#b): H: there is no such field",
                                    "(#c): H: expected an object", "G.x: expected a number", "4 problems found"})
            VERIFY_CONTAINS(result.out, finding);
    }

    void otherDamageIsRefusedUnlessAskedFor()
    {
        const QString path =
            writeFile(m_folder.filePath("torn.json"), R"({"orrery": 1, "entities": [{"id": 1, ?}, {"id": 2}]})");
        const ProgramResult refused = runOrrery({"query", path, "", "--count"});
        QCOMPARE(refused.status, 2);
        QCOMPARE(refused.out, "");
        VERIFY_CONTAINS(refused.err, "error: " + path + ":1:38: ");
        const ProgramResult partial = runOrrery({"query", path, "", "--count", "--partial"});
        QCOMPARE(partial.status, 0);
        QCOMPARE(partial.out, "1\n");
        VERIFY_CONTAINS(partial.err, "entities.0 (id 1) is left out");
    }

    void aFileThatIsCutShortIsReadWithAWarning()
    {
        const QByteArray cut = R"({"orrery": 1, "entities": [{"id": 1}, {"id)";
        const QString path = writeFile(m_folder.filePath("cut.json"), cut);
        const ProgramResult result = runOrrery({"query", path, "", "--count"});
        QCOMPARE(result.status, 0);
        QCOMPARE(result.out, "1\n");
        VERIFY_CONTAINS(
            result.err,
            "cut.json:1:43: the text ends too early; the file may have been cut short; entities.1 is left out");
        VERIFY_CONTAINS(runOrrery({"convert", path, path}).err,
                        "that would lose the parts of it that could not be read");
        QCOMPARE(contentsOf(path), cut);
    }

    void filesAsPeopleSaveThemReadTheSame_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"orchard.flecs.json", "harbour.scn.ron", "everything.world.json"})
            QTest::newRow(name) << name;
    }

    void filesAsPeopleSaveThemReadTheSame()
    {
        QFETCH(const QString, name);
        const QByteArray clean = contentsOf(fixtureFile(name));
        const QString expected = listing(fixtureFile(name)).out;
        const QString windows = "// saved by hand\r\n" + QString(clean).replace('\n', "\r\n");
        const auto marked = [&windows](QStringEncoder::Encoding encoding) -> QByteArray {
            return QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(windows);
        };
        for (const QByteArray& bytes :
             {marked(QStringEncoder::Utf8), marked(QStringEncoder::Utf16LE), marked(QStringEncoder::Utf16BE),
              packed(clean, Compression::Zstd),
              packed(clean.left(99), Compression::Gzip) + packed(clean.mid(99), Compression::Gzip)}) {
            const ProgramResult result = listing(writeFile(m_folder.filePath("variant"), bytes));
            QCOMPARE(result.err, "");
            QCOMPARE(result.out, expected);
        }
    }

    void badUtf16IsPlaced()
    {
        const QString text = QString("{\"orrery\": 1,\n\"name\": \"") + QChar(0xD800) + "x\"}";
        const QByteArray bytes = "\xFF\xFE" + QByteArray(reinterpret_cast<const char*>(text.utf16()), text.size() * 2);
        const ProgramResult result = listing(writeFile(m_folder.filePath("broken"), bytes));
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, "2:10");
        VERIFY_CONTAINS(result.err, "not UTF-16");
    }

    void compressedFilesAreWrittenByNameAndGuarded()
    {
        for (const auto& [suffix, compression] : {std::pair(".gz", Compression::Gzip), {".zst", Compression::Zstd}}) {
            const QString path = m_folder.filePath(QString("boids") + suffix);
            QCOMPARE(runOrrery({"convert", exampleFile("boids"), path}).status, 0);
            const QByteArray bytes = contentsOf(path);
            QCOMPARE(compressionOf(bytes.toStdString()), compression);
            QCOMPARE(runOrrery({"diff", exampleFile("boids"), path}).status, 0);

            const ProgramResult cut =
                runOrrery({"query", writeFile(path, bytes.left(bytes.size() * 3 / 4)), "", "--count"});
            VERIFY_CONTAINS(cut.err, "once unpacked, the text ends too early");
            QVERIFY(cut.status == 0 && cut.out.toInt() > 1000);
            writeFile(path, packed(QByteArray(1 << 20, ' '), compression).repeated(2000));
            VERIFY_CONTAINS(runOrrery({"info", path}).err, "which is the limit for a file of this size");
        }
    }

    void aSmallTableOfVeryManyCellsIsRefused()
    {
        QByteArrayList tags;
        QByteArrayList entities;
        for (int i = 1000; i < 11'000; ++i) {
            tags << "[\"T" + QByteArray::number(i) + "\"]";
            entities << QByteArray::number(i);
        }
        const QByteArray dump =
            R"({"results":[{"ids":[)" + tags.join(',') + R"(], "entities":[)" + entities.join(',') + "]}]}";
        const ProgramResult result = runOrrery({"info", writeFile(m_folder.filePath("table.json"), dump)});
        VERIFY_CONTAINS(result.err, "which is the limit for a file of this size");
        QCOMPARE(result.status, 2);
    }

    void convertListsWhatTheTargetCannotHold()
    {
        const QString out = m_folder.filePath("motion.json");
        const ProgramResult result = runOrrery({"convert", exampleFile("motion"), out, "--format", "flecs"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.err, "motion.json: systems are left out: ");
        QCOMPARE(runOrrery({"info", out, "--json"}).json()["format"].toString(), "flecs");
        QCOMPARE(runOrrery({"query", out, "Velocity", "--count"}).out,
                 runOrrery({"query", exampleFile("motion"), "Velocity", "--count"}).out);
    }

    void inheritedValuesArePrintedApart()
    {
        const QJsonValue cox = runOrrery({"query", fixtureFile("orchard.flecs.json"), "Picker", "--json"}).json()[0];
        QCOMPARE(cox["inherited"]["Ripeness"]["level"].toDouble(), 0.25);
        QVERIFY(cox["components"]["Ripeness"].isUndefined());
    }

    void aFolderOfDumpsIsATimeline()
    {
        const QDir folder(m_folder.filePath("dumps"));
        QVERIFY(folder.mkpath("."));
        const QByteArray orchard = contentsOf(fixtureFile("orchard.flecs.json"));
        for (const auto& [name, height] : {std::pair("d2.json", "-3.5"), {"d9.json", "4"}, {"d10.json", "NaN"}})
            writeFile(folder.filePath(name), QByteArray(orchard).replace("-3.5", height));
        writeFile(folder.filePath("notes.txt"), "not a dump");

        const ProgramResult blame = runOrrery({"blame", folder.path(), "tree", "Position.y", "--json"});
        VERIFY_CONTAINS(blame.err, "skipped " + folder.filePath("notes.txt"));
        QCOMPARE(blame.json()["changes"][0].toObject(),
                 QJsonObject({{"frame", 1}, {"system", "d9.json"}, {"old", -3.5}, {"new", 4}}));
        QCOMPARE(runOrrery({"run", folder.path(), "--break", "Position where Position.y > 3", "--json"})
                     .json()["stopped"]["frame"]
                     .toInt(),
                 1);
        QCOMPARE(runOrrery({"diff", folder.path(), folder.filePath("d10.json")}).status, 0);
        QCOMPARE(runOrrery({"check", folder.path(), "--frames", "1"}).status, 0);
        VERIFY_CONTAINS(runOrrery({"check", folder.path()}).out, "d10.json:8:77: non-finite: tree");
    }
};

ORRERY_SUITE(EngineCommandsTest)

} // namespace
} // namespace orrery::test

#include "EngineCommandsTest.moc"
