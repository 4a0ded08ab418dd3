#include "tests/support/SerialTypes.h"

#include <QTemporaryDir>

#include <deque>
#include <forward_list>
#include <fstream>
#include <set>
#include <sstream>
#include <unordered_map>

namespace orrery::test {
namespace {

class SerializerTest : public QObject {
    Q_OBJECT

    template <class T>
    static bool survivesEveryFormat(const T& value)
    {
        Serializer out;
        out.save(value);
        return std::ranges::all_of(everyFormat(), [&](const SerialFormat* format) {
            Serializer in;
            return in.importBytes(out.exportBytes(*format), *format).template load<T>() == value && in.atEnd();
        });
    }

    template <class T>
    static QString loadError(const std::string& json)
    {
        return errorOf([&] { std::ignore = fromJson(json).load<T>(); });
    }

    static QString binaryError(const QByteArray& hex)
    {
        return errorOf([&] { Serializer().importBytes(QByteArray::fromHex(hex).toStdString(), BinaryFormat()); });
    }

private Q_SLOTS:
    void saveAppendsAndLoadAndUpdateReadInOrder()
    {
        Serializer serializer;
        serializer.save(1).save(2);
        QCOMPARE(serializer.load<int>(), 1);
        int x = 0;
        serializer.update(x);
        QCOMPARE(x, 2);
        QCOMPARE(errorOf([&] { serializer.update(x); }), "Cannot update from value 2: no saved value is left");
        QCOMPARE(serializer.save("three").load<std::string>(), "three");
    }

    void loadFallsBackToDefaultConstructionAndUpdate()
    {
        Tally tally;
        tally.count = 7;
        tally.unsaved = 1;
        Serializer serializer;
        const auto loaded = serializer.save(tally).load<Tally>();
        QCOMPARE(loaded.count, 7);
        QCOMPARE(loaded.unsaved, Tally().unsaved);
    }

    void aLoadHookNeedsNoDefaultConstructorAndAlsoUpdates()
    {
        QVERIFY(survivesEveryFormat(Lease("hut", Entity{4, 1})));
        QVERIFY(survivesEveryFormat(std::map<int, std::array<Lease, 1>>{{1, {Lease("a", {})}}}));
        Lease lease("old", {});
        Serializer().save(Lease("new", Entity{2})).update(lease);
        QVERIFY(lease == Lease("new", Entity{2}));
    }

    void updateKeepsMembersThatWereNotSaved()
    {
        Cached cached{1, 99};
        Serializer().save(Cached{5, 0}).update(cached);
        QCOMPARE(cached.shown, 5);
        QCOMPARE(cached.hidden, 99);
    }

    void numbersSurviveEveryFormat()
    {
        using Wide = std::numeric_limits<std::int64_t>;
        QVERIFY(survivesEveryFormat(std::tuple(true, '\xE9', std::byte{200}, std::int8_t{-128}, U'é', -1)));
        QVERIFY(survivesEveryFormat(std::tuple(Wide::min(), Wide::max(), ~std::uint64_t{0})));
        QVERIFY(survivesEveryFormat(std::tuple(0.1F, 0.1, 1e22, std::numeric_limits<float>::max(), 5e-324)));
        for (const SerialFormat* format : everyFormat()) {
            Serializer serializer;
            serializer.save(-0.0).save(std::nanf("")).save(-HUGE_VAL);
            serializer.importBytes(serializer.exportBytes(*format), *format);
            QVERIFY(std::signbit(serializer.load<double>()));
            QVERIFY(std::isnan(serializer.load<float>()));
            QCOMPARE(serializer.load<double>(), -HUGE_VAL);
        }
    }

    void stringsSurviveEveryFormat()
    {
        QVERIFY(survivesEveryFormat(std::vector<std::string>{"", "NaN", "é\n\"\\", std::string("a\0b", 3)}));
        QVERIFY(survivesEveryFormat(std::u16string(u"wide")));
    }

    void containersSurviveEveryFormat()
    {
        QVERIFY(survivesEveryFormat(std::vector<std::vector<bool>>{{true, false}, {}}));
        QVERIFY(survivesEveryFormat(std::pair(std::array{1, 2}, std::tuple<>())));
        QVERIFY(survivesEveryFormat(std::map<std::string, std::set<int>>{{"a", {2, 1}}, {"b", {}}}));
        QVERIFY(survivesEveryFormat(std::unordered_map<int, std::multiset<int>>{{1, {3, 3}}, {2, {}}}));
        QVERIFY(survivesEveryFormat(std::deque<std::forward_list<int>>{{1, 2}}));
        QVERIFY(survivesEveryFormat(std::vector<std::variant<std::monostate, int, std::string>>{{}, 1, "1"}));
    }

    void anEmptyOptionalDiffersFromOneHoldingNothing()
    {
        using Inner = std::optional<int>;
        QVERIFY(survivesEveryFormat(std::vector<std::optional<Inner>>{std::nullopt, Inner(), Inner(3)}));
        QVERIFY(survivesEveryFormat(std::vector<std::optional<Entity>>{std::nullopt, Entity(), Entity{0, 3}}));
    }

    void enumsAndReflectedTypesSurviveEveryFormat()
    {
        QVERIFY(survivesEveryFormat(Hero{"Ann", Stance::Fleeing, {1.5F, 2}, Entity{3, 2}}));
        QVERIFY(survivesEveryFormat(static_cast<Stance>(std::stoi("9"))));
        QCOMPARE(jsonOf(Serializer().save(Stance::Fleeing).save(A{4})), R"([ "Fleeing", {"value": 4} ])");
    }

    void aMemberThatReflectionCannotSeeIsNeverDroppedSilently()
    {
        const Backpack pack{{{"rope", 2}}, {Tally{3}}};
        Serializer serializer;
        QCOMPARE(errorOf([&] { serializer.save(pack); }),
                 "Cannot save value 0: items: its type is not reflected; reflect it, or name it to the serializer "
                 "with use<T>()");
        QVERIFY(serializer.atEnd());
        const auto loaded = serializer.use<std::map<std::string, int>, Tally>().save(pack).load<Backpack>();
        QVERIFY(loaded.items == pack.items);
        QCOMPARE(loaded.tallies.at(0).count, 3);
    }

    void typesDeclaredAtRunTimeAreSavedLoadedAndUpdated()
    {
        const TypePtr point = structType({{"x", typeOf<int>()}, {"y", typeOf<int>(), 7}});
        const TypePtr path = listType(point);
        Serializer serializer = fromJson(R"([[{"x": 1}], [{"x": 2}, {"x": true}], []])");
        Box box = serializer.load(path);
        VERIFY_CONTAINS(errorOf([&] { serializer.update(box); }), "value 1: 1.x: expected a number");
        QCOMPARE(jsonOf(Serializer().save(box)), R"([ [{"x": 1, "y": 7}] ])");
        fromJson("[[]]").update(box);
        QCOMPARE(box.ref().childCount(), 0U);
    }

    void exportWritesEverythingAndConsumesNothing()
    {
        const QTemporaryDir folder;
        const std::string path = folder.filePath("saved").toStdString();
        for (const SerialFormat* format : everyFormat()) {
            Serializer serializer;
            QCOMPARE(serializer.save(1).save(2).load<int>(), 1);
            std::stringstream stream;
            serializer.exportStream(stream, *format);
            serializer.exportFile(path, *format);
            QCOMPARE(stream.str(), serializer.exportBytes(*format));
            QCOMPARE(jsonOf(Serializer().importStream(stream, *format)), "[ 1, 2 ]");
            QCOMPARE(jsonOf(Serializer().importFile(path, *format)), "[ 1, 2 ]");
            QCOMPARE(serializer.load<int>(), 2);
        }
    }

    void importReplacesTheContentsAndRewinds()
    {
        Serializer serializer;
        QCOMPARE(serializer.save(1).save(2).load<int>(), 1);
        QCOMPARE(serializer.importBytes("[8]", JsonFormat()).load<int>(), 8);
        QVERIFY(serializer.atEnd());
        serializer.rewind();
        QCOMPARE(serializer.load<int>(), 8);
    }

    void binaryBytesDoNotDependOnThePlatform()
    {
        Serializer serializer;
        serializer.save(std::size_t{300}).save(-2L).save(1.0F).save('\xFF').save(A{1}).save(Entity{2, 1});
        serializer.save(std::unordered_map<int, bool>{{1, true}, {3, true}, {2, false}});
        QCOMPARE(QByteArray::fromStdString(serializer.exportBytes(BinaryFormat())),
                 QByteArray::fromHex("4f525253 01 07  03ac02  0401  050000803f  0400  0a01 0576616c7565 0301  080201"
                                     "0903 0902030102 0902030201 0902030302"));
    }

    void everyTruncationThrowsAndKeepsTheContents()
    {
        Serializer source;
        source.save(Hero{"Ann", Stance::Calm, {1, 2}, Entity{300}}).save(2.5).save(1000);
        Serializer serializer;
        QCOMPARE(serializer.save(1).save(2).load<int>(), 1);
        const std::string binary = source.exportBytes(BinaryFormat());
        for (std::size_t size = 0; size < binary.size(); ++size)
            VERIFY_CONTAINS(errorOf([&] { serializer.importBytes(binary.substr(0, size), BinaryFormat()); }), "short");
        const std::string json = source.exportBytes(JsonFormat());
        for (std::size_t size = 0; size <= json.rfind(']'); ++size)
            VERIFY_CONTAINS(errorOf([&] { serializer.importBytes(json.substr(0, size), JsonFormat()); }), "line ");
        QCOMPARE(serializer.load<int>(), 2);
    }

    void malformedInputNamesPlaceAndCause()
    {
        VERIFY_CONTAINS(binaryError("5b315d"), "byte 0: this is not the binary format");
        VERIFY_CONTAINS(binaryError("4f525253 02 00"), "byte 4: the data has version 2");
        VERIFY_CONTAINS(binaryError("4f525253 01 01 63"), "byte 6: no kind of value has the tag 99");
        VERIFY_CONTAINS(binaryError("4f525253 01 01 00 00"), "byte 7: more data follows");
        VERIFY_CONTAINS(binaryError("4f525253 01 01 03 ffffffffffffffffff02"), "byte 7: this number has more than 64");
        VERIFY_CONTAINS(binaryError("4f525253 01 01 0a02 016100 016100"), "the key \"a\" appears twice");
        VERIFY_CONTAINS(binaryError("4f525253 01 01" + QByteArray("0901").repeated(5000)), "nest at most 200");
        VERIFY_CONTAINS(loadError<int>("\n {}"), "line 2, column 2: expected a list of saved values");
        QCOMPARE(loadError<A>(R"([{"valeu": 1}])"),
                 R"(Cannot load value 0: valeu: there is no such field; did you mean "value"?)");
        VERIFY_CONTAINS(loadError<Lease>(R"([["hut"]])"), "value 0: 1: no saved value is left");
        VERIFY_CONTAINS((loadError<std::variant<int>>("[[1, 1]]")), "no alternative 1");
    }

    void aLyingLengthIsRefusedBeforeAllocating()
    {
        for (const char* tag : {"07", "09", "0a"}) {
            VERIFY_CONTAINS(binaryError(QByteArray("4f525253 01 01") + tag + "8080808080 20 00"),
                            "byte 7: a length of 1099511627776 does not fit the 1 bytes left");
        }
    }

    void nothingIsRoundedOrDroppedSilently()
    {
        VERIFY_CONTAINS(loadError<std::uint8_t>("[256]"), "256 does not fit u8");
        VERIFY_CONTAINS(loadError<int>("[1.5]"), "expected a whole number");
        VERIFY_CONTAINS(loadError<float>("[16777217]"), "16777217 would be rounded to 16777216");
        VERIFY_CONTAINS(loadError<double>("[9007199254740993]"), "would be rounded");
        VERIFY_CONTAINS((loadError<std::array<int, 2>>("[[1, 2, 3]]")), "expected 2 elements, found 3");
        VERIFY_CONTAINS(loadError<std::set<int>>("[[1, 1]]"), "a key appears twice");
        VERIFY_CONTAINS(loadError<Tally>("[[1, 2]]"), "its hook read 1 of the 2 saved values");
    }

    void whatIsTooDeepToImportIsNotSaved()
    {
        Value deep = 1;
        for (int i = 0; i < 199; ++i)
            deep = Value::List(1, deep);
        QVERIFY(survivesEveryFormat(deep));
        VERIFY_CONTAINS(errorOf([&] { Serializer().save(std::tie(deep)); }), "nest at most 200");
    }

    void aFailedReadKeepsTheVariableAndThePosition()
    {
        Serializer serializer = fromJson(R"([{"name": "Bob", "stance": "Sulking"}, [5, "six"]])");
        Hero hero{"Ann", Stance::Calm, {}, {}};
        VERIFY_CONTAINS(errorOf([&] { serializer.update(hero); }), "stance: \"Sulking\" is not one of Calm, Fleeing");
        QCOMPARE(hero.name, "Ann");
        QVERIFY(serializer.load<Value>().find("stance"));
        std::vector<int> numbers{1};
        VERIFY_CONTAINS(errorOf([&] { serializer.update(numbers); }), "value 1: 1: expected a number");
        QCOMPARE(numbers, std::vector{1});
        Pinned pinned;
        VERIFY_CONTAINS(errorOf([&] { serializer.update(pinned); }), "value 1: 1: expected a number");
        QCOMPARE(pinned.first, 0);
        fromJson("[[5, 6]]").update(pinned);
        QCOMPARE(pinned.second, 6);
    }

    void aFailedExportKeepsTheOldFile()
    {
        const QTemporaryDir folder;
        const std::filesystem::path path = folder.filePath("saved").toStdString();
        Serializer serializer;
        serializer.save(1).exportFile(path, JsonFormat());
        serializer.save("\xFF");
        VERIFY_CONTAINS(errorOf([&] { serializer.exportFile(path, JsonFormat()); }), "saved: value 1: the text");
        QCOMPARE(jsonOf(Serializer().importFile(path, JsonFormat())), "[ 1 ]");
    }

    void aFileIsReplacedWholeAndKeepsItsLinksAndPermissions()
    {
        namespace fs = std::filesystem;
        const QTemporaryDir folder;
        const fs::path root = folder.path().toStdString();
        Serializer().save(1).exportFile(root / "saved", JsonFormat());
        fs::permissions(root / "saved", fs::perms::owner_all);
        fs::create_symlink("saved", root / "link");
        std::ifstream openBefore(root / "saved");
        Serializer().save(2).exportFile(root / "link", JsonFormat());
        QCOMPARE(Serializer().importStream(openBefore, JsonFormat()).load<int>(), 1);
        QCOMPARE(Serializer().importFile(root / "saved", JsonFormat()).load<int>(), 2);
        QVERIFY(fs::status(root / "saved").permissions() == fs::perms::owner_all);
        QCOMPARE(std::distance(fs::directory_iterator(root), {}), 2);
    }

    void unusableFilesAndStreamsThrow()
    {
        const QTemporaryDir folder;
        const std::filesystem::path root = folder.path().toStdString();
        Serializer serializer;
        VERIFY_CONTAINS(errorOf([&] { serializer.importFile(root / "absent", JsonFormat()); }), "absent: No such");
        VERIFY_CONTAINS(errorOf([&] { serializer.exportFile(root / "a" / "b", JsonFormat()); }), "b: No such");
        VERIFY_CONTAINS(errorOf([&] { serializer.exportFile(root, JsonFormat()); }), "not a regular file");
        std::fstream closed;
        VERIFY_CONTAINS(errorOf([&] { serializer.exportStream(closed, JsonFormat()); }), "cannot be written");
        VERIFY_CONTAINS(errorOf([&] { serializer.importStream(closed, JsonFormat()); }), "cannot be read");
    }
};

ORRERY_SUITE(SerializerTest)

} // namespace
} // namespace orrery::test

#include "SerializerTest.moc"
