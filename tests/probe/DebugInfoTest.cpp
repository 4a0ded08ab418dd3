#include "inspector/debuginfo/DebugInfo.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/serial/WorldFile.h"
#include "tests/support/Files.h"
#include "tests/support/Worlds.h"

#include <QProcess>
#include <QTcpServer>
#include <QTemporaryDir>

#include <cstring>

namespace orrery::test {
namespace {

/// Spells out a value in the game's memory as a layout has it, with the declaration as Orrery loads it.
class LaidOutValue {
public:
    LaidOutValue(const TypeLayout& layout, const QByteArray& memory)
    {
        for (const orrery_part& part : layout.parts)
            record(part, memory.mid(static_cast<qsizetype>(part.offset)));
        Registry registry;
        load(registry, R"({"orrery": 1, "components": [{"name": "Asked", "fields": [)" + layout.fields + "]}]}");
        m_text = spell(*registry.schema()[registry.schema().require("Asked")].type);
        if (!m_recorded.isEmpty())
            throw Error("the parts are longer than the fields");
    }

    [[nodiscard]] QString text() const { return m_text.mid(1).chopped(1); }

private:
    void record(const orrery_part& part, const QByteArray& memory)
    {
        const QByteArray bytes = memory.left(static_cast<qsizetype>(part.size));
        if (part.kind == ORRERY_CHARS) {
            m_recorded += QByteArray(bytes.constData()) + '\0';
        } else if (part.kind == ORRERY_ENTITY) {
            m_recorded += bytes.leftJustified(8, '\0');
        } else if (part.kind == ORRERY_BITS || part.kind == ORRERY_SIGNED_BITS) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, memory.leftJustified(8, '\0').constData(), 8);
            bits <<= 64 - part.first_bit - part.bit_count;
            const unsigned shift = 64 - part.bit_count;
            bits = part.kind == ORRERY_BITS ? bits >> shift
                                            : static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> shift);
            m_recorded.append(reinterpret_cast<const char*>(&bits), static_cast<qsizetype>(part.size));
        } else {
            m_recorded += bytes;
        }
    }

    QByteArray take(qsizetype size)
    {
        if (size > m_recorded.size())
            throw Error("the fields are longer than the parts");
        QByteArray taken = m_recorded.left(size);
        m_recorded.remove(0, size);
        return taken;
    }

    QString spell(const Type& type)
    {
        QStringList inner;
        for (const Field& field : type.fields)
            inner << QString::fromStdString(field.name) + '=' + spell(*field.type);
        for (std::size_t i = 0; i < type.count; ++i)
            inner << spell(*type.element);
        if (type.kind == Kind::Struct)
            return '{' + inner.join(' ') + '}';
        if (type.kind == Kind::Array)
            return '[' + (type.count > 9 ? QString("%1 items").arg(type.count) : inner.join(' ')) + ']';
        if (type.kind == Kind::String)
            return '\'' + QString(take(m_recorded.indexOf('\0') + 1).chopped(1)) + '\'';
        if (type.kind == Kind::Entity)
            return '#' + QString::number(take(8).at(0));
        const QByteArray bytes = take(static_cast<qsizetype>(type.size));
        return QString::fromStdString(toJson(Ref{&type, bytes.constData()}.read())).remove('"');
    }

    QByteArray m_recorded;
    QString m_text;
};

/// A running build of games/Layouts.cpp.
class LayoutsGame {
public:
    struct Sample {
        std::string name;
        QByteArray bytes;
    };

    explicit LayoutsGame(const QString& program = ORRERY_GAMES "/layouts_dwarf5")
    {
        m_process.start(program, {});
        for (const QByteArray& line : linesUntilReady()) {
            const QByteArrayList columns = line.split('\t');
            m_samples[columns.at(0)] = {columns.at(1).toStdString(), QByteArray::fromHex(columns.at(3))};
        }
        m_info = std::make_unique<DebugInfo>(static_cast<int>(m_process.processId()));
    }

    LayoutsGame(const LayoutsGame&) = delete;
    LayoutsGame& operator=(const LayoutsGame&) = delete;
    ~LayoutsGame() { end(); }

    void end()
    {
        m_process.closeWriteChannel();
        m_process.waitForFinished();
    }

    /// With no path, it only unloads the last.
    void loadPlugin(const QByteArray& path)
    {
        m_process.write(path + '\n');
        linesUntilReady();
    }

    [[nodiscard]] const Sample& sample(const QString& label) const { return m_samples.at(label); }
    TypeLayout find(const TypeQuestion& question) { return m_info->find(question); }

    /// The sample's value, or the problem. Without a name, it is asked for as EnTT would.
    QString value(const QString& label, const std::string& name = {}, std::size_t size = ORRERY_UNKNOWN_SIZE)
    {
        const Sample& shown = sample(label);
        const TypeLayout layout = find({.symbol = name.empty() ? shown.name : name,
                                        .size = size,
                                        .handles = {"ecs::Entity", "ecs.View"},
                                        .idSize = 4});
        if (!layout.problem.empty())
            return QString::fromStdString(layout.problem);
        if (layout.size != 0 && std::cmp_not_equal(layout.size, shown.bytes.size()))
            return "the size is wrong";
        return LaidOutValue(layout, shown.bytes).text();
    }

    /// Of the function that lies so many bytes after the sample's.
    std::string functionName(std::uint64_t offset = 0)
    {
        std::uint64_t address = 0;
        std::memcpy(&address, sample("function").bytes.constData(), sizeof(void*));
        return m_info->functionAt(address + offset);
    }

    TypeLayout findPool(const std::string& holder = "Pool")
    {
        TypeQuestion question{.symbol = {}, .holder = holder};
        std::memcpy(&question.vtable, sample("pool").bytes.constData(), sizeof(void*));
        return find(question);
    }

private:
    QByteArrayList linesUntilReady()
    {
        QByteArray output;
        while (!output.endsWith("ready\n")) {
            if (!m_process.waitForReadyRead(60'000))
                throw Error("the game did not get ready");
            output += m_process.readAll();
        }
        QByteArrayList lines = output.split('\n');
        lines.resize(lines.size() - 2);
        return lines;
    }

    QProcess m_process;
    std::map<QString, Sample> m_samples;
    std::unique_ptr<DebugInfo> m_info;
};

class DebugInfoTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void namesTheFunctionThatBeginsAtAnAddress()
    {
        for (const char* form : {"dwarf5", "dwarf4", "split", "separate"}) {
            LayoutsGame game(QString(ORRERY_GAMES "/layouts_") + form);
            QCOMPARE(game.functionName(), "twice<float>");
            QCOMPARE(game.functionName(1) + game.functionName(std::uint64_t{1} << 60U), "");
        }
        QCOMPARE(LayoutsGame(ORRERY_GAMES "/layouts_bare").functionName(), "");
    }

    void readsEveryKindOfField_data()
    {
        QTest::addColumn<QString>("form");
        for (const char* form : {"dwarf5", "dwarf4", "split", "separate"})
            QTest::newRow(form) << form;
    }

    void readsEveryKindOfField()
    {
        QFETCH(const QString, form);
        LayoutsGame game(ORRERY_GAMES "/layouts_" + form);
        QCOMPARE(game.value("numbers"), "flag=true tiny=-3 small=60000 large=-5000000000 single=1.5 twice=-0.25");
        QCOMPARE(game.value("bases"), "Named_id=1 Named_rank=2 id=3 rank=4 m_secret=5");
        QCOMPARE(game.value("virtual base"), "own=6");
        QCOMPARE(game.value("enums"), "mood=Sad mask=Lowest shade=Light raw=9");
        QCOMPARE(game.value("enum"), "value=Glad");
        QCOMPARE(game.value("bits"), "low=5 negative=-9 flag=true shade=Light wide=549755813888");
        QCOMPARE(game.value("arrays"), "grid=[[1 2 3] [4 5 6]] pairs=[[7 8] [9 10]] name='Juno' words=['ab' 'cde'] "
                                       "padded=[{letter=1 number=2} {letter=3 number=4}]");
        QCOMPARE(game.value("std::array"), "value=[1 2]");
        QCOMPARE(game.value("owner"), "both={first=1 second=2.5} wait=30");
        QCOMPARE(game.value("links"), "Handle=#7 plain=#3 wrapped=#7 several=[#4 #5] number=6");
        QCOMPARE(game.value("handle"), "value=#7");
        QCOMPARE(game.value("huge"), "before=1 fits=[40000 items] after=2");
        QCOMPARE(game.value("unions"), "x=1 y=2 z=3");
        QCOMPARE(game.value("declared"), "engine={power=90} wheels=4");
        QCOMPARE(game.value("library"), "litres=2.5");
        QCOMPARE(game.find({game.sample("tag").name}).size, 0U);
        QCOMPARE(game.value("tag", {}, 1), "");
        VERIFY_CONTAINS(game.value("pointers"), "only pointers");
    }

    void findsTypesByTheCompilersNames_data() { readsEveryKindOfField_data(); }

    void findsTypesByTheCompilersNames()
    {
        QFETCH(const QString, form);
        LayoutsGame game(ORRERY_GAMES "/layouts_" + form);
        QCOMPARE(game.value("nested"), "depth=2");
        QCOMPARE(game.value("enum argument"), "x=4 y=5 z=6");
        QCOMPARE(game.value("inline namespace"), "turns=0.25");
        QCOMPARE(game.value("default argument"), "items=[1]");
        QCOMPARE(game.value("given argument"), "items=[1 2]");
        QCOMPARE(game.value("inner arguments"), "items=[{items=[{value=8}]}]");
        QCOMPARE(game.value("pack"), "count=2");
        QCOMPARE(game.value("anonymous"), "value=8");
        QCOMPARE(game.value("local"), "inFunction=9");
        QCOMPARE(game.value("lambda"), "inLambda=9");
        QCOMPARE(game.value("int"), "value=42");
        QCOMPARE(game.value("unsigned long"), "value=43");
        const TypeLayout pooled = game.findPool();
        QCOMPARE(pooled.name, "game::Box<maths::Vector<3, short, (maths::Precision)1>, 2>");
        QCOMPARE(pooled.size, 12U);
    }

    void acceptsEachSpellingOfAName()
    {
        LayoutsGame game;
        for (const char* name : {"{anonymous}::Hidden", "(anonymous namespace)::Hidden", "{anonymous}.Hidden",
                                 "struct Hidden", "const ::Hidden"})
            QCOMPARE(game.value("anonymous", name), "value=8");
        for (const char* name : {"game.Box<long unsigned int>", "game::Box<unsigned long, 1>"})
            QCOMPARE(game.value("default argument", name), "items=[1]");
        for (const char* name : {"maths.Vector<3,short int,maths.Low>", "maths::Vector<3, short, (maths::Precision)1>"})
            QCOMPARE(game.value("enum argument", name), "x=4 y=5 z=6");
        for (const char* name : {"{anonymous}::showLocal(int)::Local", "Local"})
            QCOMPARE(game.value("local", name), "inFunction=9");
        QCOMPARE(game.value("inline namespace", "maths::Angle"), "turns=0.25");
        QCOMPARE(game.value("pack", "game::Pack<char const*, std::vector<int, std::allocator<int> > >"), "count=2");
        QCOMPARE(game.value("nested", "Outer::Inner", 4), "depth=2");
    }

    void refusesToGuess()
    {
        LayoutsGame game;
        for (const char* name :
             {"Outer::Inner", "other::Numbers", "game::Box<float>", "game::Box<int>", "game::Pack<const char*>",
              "game::Pack<char*, std::vector<int>>", "maths::Vector<3, float, maths::Low>", "<<(", "game::"})
            QCOMPARE(game.value("nested", name), "it is not in the debug info");
        QCOMPARE(game.value("twin"), "several different types have that name");
        QCOMPARE(game.value("twin", {}, 4), "several different types have that name");
        QCOMPARE(game.value("cousin"), "several different types have that name");
        QCOMPARE(game.value("cousin", {}, 8), "weight=2");
        QCOMPARE(game.value("own cousin", {}, 4), "count=2");
        QCOMPARE(game.value("nested", {}, 8), "it has 8 bytes in the game, but 4 in the debug info");
        QCOMPARE(game.value("int", {}, 2), "it has 2 bytes in the game, but 4 in the debug info");
        QCOMPARE(game.value("nested", "game::Numbers*"), "it is a pointer");
        QCOMPARE(game.find({"{anonymous}::Twin"}).size, ORRERY_UNKNOWN_SIZE);
        QVERIFY(game.find({game.sample("string").name}).parts.empty());
        QCOMPARE(game.findPool("ool").name, "");
        QCOMPARE(game.find({.symbol = {}, .vtable = 8, .holder = "Pool"}).name, "");
    }

    void mergesNeighboursAndLeavesOutWhatTheGameDeclares()
    {
        LayoutsGame game;
        QCOMPARE(game.find({game.sample("unions").name}).parts.size(), 1U);
        const TypeLayout layout = game.find({.symbol = game.sample("unions").name, .leftOut = {"y"}});
        QCOMPARE(LaidOutValue(layout, game.sample("unions").bytes).text(), "x=1 z=3");
    }

    void followsPluginsAsTheyComeAndGo()
    {
        LayoutsGame game;
        QVERIFY(game.find({"Spot"}).lacksDebugInfo);
        game.loadPlugin(ORRERY_GAMES "/liblayouts_plugin.so");
        QCOMPARE(game.find({"Spot", 8}).fields, R"({"name":"x","type":"f32"},{"name":"y","type":"f32"})");
        QCOMPARE(game.find({"Mass", 4}).fields, R"({"name":"value","type":"f32"})");
        QCOMPARE(game.find({.symbol = "Aim", .handles = {"c_entity"}, .idSize = 8}).fields,
                 R"({"name":"target","type":"entity"},{"name":"kind","type":"u64"},{"name":"locked","type":"bool"},)"
                 R"({"name":"range","type":"enum","of":"i32","values":{"Near":-1,"Far":4}})");
        game.loadPlugin("");
        QVERIFY(game.find({"Spot"}).lacksDebugInfo);
    }

    void namesATypeWithoutDebugInfo()
    {
        LayoutsGame game(ORRERY_GAMES "/layouts_bare");
        const TypeLayout pooled = game.findPool();
        QCOMPARE(pooled.name, "game::Box<maths::Vector<3, short, (maths::Precision)1>, 2>");
        QVERIFY(pooled.lacksDebugInfo);
        QCOMPARE(pooled.size, ORRERY_UNKNOWN_SIZE);
        QCOMPARE(game.value("int"), "value=42");
    }

    void takesNoOtherBuildsDebugFileAndAsksNoServer()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        const QTemporaryDir folder;
        qputenv("DEBUGINFOD_URLS", "http://127.0.0.1:" + QByteArray::number(server.serverPort()));
        qputenv("DEBUGINFOD_TIMEOUT", "1");
        QVERIFY(QFile::copy(ORRERY_GAMES "/layouts_separate", folder.filePath("game")));
        QVERIFY(QFile::copy(ORRERY_GAMES "/layouts_dwarf4", folder.filePath("layouts_separate.debug")));
        LayoutsGame game(folder.filePath("game"));
        QCOMPARE(game.value("numbers"), "it is not in the debug info");
        QCOMPARE(game.findPool().problem, "the game has no symbol that names it");
        QVERIFY(!server.waitForNewConnection(0));
        qunsetenv("DEBUGINFOD_URLS");
    }

    void readsAProgramThatHasBeenDeletedSinceItStarted()
    {
        const QTemporaryDir folder;
        QVERIFY(QFile::copy(ORRERY_GAMES "/layouts_dwarf5", folder.filePath("game")));
        LayoutsGame game(folder.filePath("game"));
        QVERIFY(QFile::remove(folder.filePath("game")));
        QCOMPARE(game.value("nested"), "depth=2");
    }

    void saysThatTheProcessHasGone()
    {
        LayoutsGame game;
        QCOMPARE(game.value("nested"), "depth=2");
        game.end();
        QCOMPARE(game.value("nested"), "the game's process cannot be read");
        QCOMPARE(DebugInfo(-1).find({"Position"}).problem, "the game's process cannot be read");
    }
};

ORRERY_SUITE(DebugInfoTest)

} // namespace
} // namespace orrery::test

#include "DebugInfoTest.moc"
