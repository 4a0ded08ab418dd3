#include "tests/support/Worlds.h"

#include <QStringEncoder>

namespace orrery::test {
namespace {

class WorldFileTest : public QObject {
    Q_OBJECT

    static QString resaved(const std::string& json)
    {
        Registry registry;
        load(registry, json);
        return saved(registry);
    }

private Q_SLOTS:
    void everyKindOfFieldSurvivesSavingUnchanged()
    {
        const QString values =
            R"({"flag": true, "tiny": -128, "big": -9007199254740993, "huge": 18446744073709551615, )"
            R"("single": 0.1, "double": "-Inf", "text": "Zoë \"q\"\n\u0000", "other": "2v1", "mood": 5, )"
            R"("layers": "Air|Ground|8", "inner": {"a": 7, "b": -0.0}, "pair": [1, -2], "names": ["a", ""], )"
            R"("blob": {"k": [1, 1e+300, null]}})";
        const QString first =
            resaved(std::string(R"({"orrery": 1, "components": [)") + everythingType +
                    R"(], "entities": [{"id": "2v1", "components": {"Everything": )" + values.toStdString() + "}}]}");
        VERIFY_CONTAINS(first, "\n    {\"id\": \"2v1\", \"components\": {\"Everything\": " + values + "}}\n");
        QCOMPARE(resaved(first.toStdString()), first);
    }

    void floatsReadBackExactly()
    {
        Registry registry;
        RandomStream dice(3);
        std::vector<float> floats{7.038531e-26F, std::numeric_limits<float>::denorm_min(),
                                  std::numeric_limits<float>::max(), 16777216.F};
        while (floats.size() < 5000)
            floats.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(dice.next()) & 0xFF7FFFFFU));
        for (const float number : floats)
            registry.add(registry.createBare(), Rotation{number});
        Registry loaded;
        QCOMPARE(load(loaded, saved(registry).toStdString()), "");
        for (auto [entity, rotation] : loaded.query<Entity, const Rotation>())
            QCOMPARE(std::bit_cast<std::uint32_t>(rotation.angle),
                     std::bit_cast<std::uint32_t>(floats[entity.index - 1]));
    }

    void omittedFieldsTakeTheirDefaultsWhateverTheKeyOrder()
    {
        Registry registry;
        QCOMPARE(
            load(registry, std::string(R"({"entities": [{"components": {"Everything": {"inner": {"b": 1}}}}, {"id": 1}],
            "components": [)") +
                               everythingType + R"(], "orrery": 1})"),
            "");
        QCOMPARE(fieldOf(registry, {2}, "Everything.text"), Value("hi"));
        QCOMPARE(fieldOf(registry, {2}, "Everything.inner.a"), Value(7));
        QCOMPARE(registry.resource<Time>().dt, 1.0 / 60);
    }

    void filesAsPeopleSaveThemReadTheSame()
    {
        const QString clean =
            R"({"orrery": 1, "entities": [{"id": 3, "name": "Zoë 🚀 // /*", "components": {"Position": {"x": 1, "y": "NaN"}}}]})";
        const QString expected = resaved(clean.toStdString());
        const QString loose =
            "// A world\r\n{\"orrery\": 1.0, /* é */ \"entities\": [{\"id\": \"3\", \"name\": \"Zoë 🚀 // /*\",\r\n"
            "\"components\": {\"Position\": {\"x\": \"0.1E1\", \"y\": NaN,},},},],}";
        QCOMPARE(resaved(loose.toStdString()),
                 "// A world\n" + QString(expected).replace("\"orrery\": 1,", "\"orrery\": 1, /* é */"));
        QCOMPARE(resaved("\xEF\xBB\xBF" + clean.toStdString()), expected);
    }

    void whatIsNotUnderstoodIsKeptAndWarnedOfOnce()
    {
        Registry registry;
        const QString warnings = load(registry, R"({"orrery": 1, "plugins": ["lua"], "author": "me",
            "components": [{"name": "Life", "colour": "red", "fields": [{"name": "value", "type": "i32", "unit": "hp"}]}],
            "resources": {"Time": {"dt": 0.5, "scale": 2}, "Weather": {"rain": true}},
            "systems": [{"name": "Decay", "batch": 50, "lua": "x = 1"}],
            "entities": [{"id": 1, "note": "n", "components": {"Zed": 1, "Position": {"x": 1, "z": 3}}},
                         {"id": 2, "components": {"Abe": [1], "Position": {"z": 4}, "Zed": 2}}]})");
        for (const char* subject : {"\"lua\" is not", "\"author\"", "\"colour\"", "\"unit\"", "Time.scale",
                                    "\"Weather\"", "Decay", "\"note\"", "\"Zed\"", "Position.z"})
            QVERIFY2(warnings.count(subject) == 1, qPrintable(subject + (" in " + warnings)));
        const QString text = saved(registry);
        for (const char* kept :
             {R"("author": "me")", R"("colour": "red")", R"("unit": "hp")", R"({"dt": 0.5, "scale": 2})",
              R"("Weather": {"rain": true})", R"("batch": 50, "enabled": true, "lua": "x = 1")", R"("note": "n")",
              R"({"x": 0, "y": 0, "z": 4}, "Abe": [1], "Zed": 2)"})
            VERIFY_CONTAINS(text, kept);
        QCOMPARE(resaved(text.toStdString()), text);
    }

    void roundingIsReported()
    {
        Registry registry;
        VERIFY_CONTAINS(load(registry, R"({"orrery": 1, "entities": [{"components": {"Position": {"x": 16777217}}}]})"),
                        "Position.x cannot hold 16777217 exactly, and holds 16777216");
    }

    void deadReferencesStayDead()
    {
        Registry registry;
        registry.registerComponent<Link>();
        load(registry, R"({"orrery": 1, "entities": [{"id": 1, "parent": 3, "components": {"Link": {"to": 2}}},
            {"id": 4, "components": {"Link": {"to": "1v1"}}}]})");
        QCOMPARE(registry.createBare(), (Entity{2, 1}));
        QCOMPARE(registry.createBare(), (Entity{3, 1}));
        registry.destroy({1});
        QCOMPARE(registry.createBare(), (Entity{1, 1}));
        QVERIFY(!registry.isAlive(registry.require<Link>({4}).to));
    }

    void aDeadReferenceInADefaultStaysDead()
    {
        const QString first = resaved(
            R"({"orrery": 1, "components": [{"name": "R", "fields": [{"name": "e", "type": "entity", "default": 4}]}]})");
        VERIFY_CONTAINS(first, R"("destroyed": [4])");
        QCOMPARE(resaved(first.toStdString()), first);
    }

    void aReferenceToAnEntityWithoutAnIdIsWarnedOf()
    {
        Registry registry;
        VERIFY_CONTAINS(load(registry, R"({"orrery": 1, "entities": [{}, {"id": 7, "parent": 1}]})"),
                        "a reference to 1 leads to an entity that has no id");
    }

    void integersBeyondSixtyFourBitsKeepTheirDigits()
    {
        VERIFY_CONTAINS(resaved(R"({"orrery": 1, "guid": 123456789012345678901234567890})"),
                        "123456789012345678901234567890");
    }

    void aParentCycleIsKeptAsText()
    {
        Registry registry;
        VERIFY_CONTAINS(
            load(registry, R"({"orrery": 1, "entities": [{"id": 1, "parent": 2}, {"id": 2, "parent": 1}]})"),
            "its own ancestor");
        VERIFY_CONTAINS(saved(registry), R"({"id": 2, "parent": "?1"})");
    }

    void cppTypesBindOnlyToTheSameFields()
    {
        const WorldHost host{[](const std::string&, Registry& registry) {
            registry.addSystem("Move", [](const Query<Position>&) {});
            registry.addSystem("Note", [](const Query<Link>& links) {
                links.each([](Link& link) { link.notes.emplace_back("ran"); });
            });
            return true;
        }};
        Registry registry;
        const QString warnings = load(registry, R"({"orrery": 1, "plugins": ["p"], "components": [
            {"name": "Position", "fields": [{"name": "x", "type": "f64"}]},
            {"name": "Link", "fields": [{"name": "to", "type": "entity"}, {"name": "notes", "type": "list", "of": "string", "default": ["own"]}]}],
            "entities": [{"id": 1, "components": {"Link": {}, "Position": {"x": 1e300}}}]})",
                                      host);
        QCOMPARE(warnings, "the system Move is kept but cannot run. The C++ code needs Position to be {x: f32, y: "
                           "f32}, but in this world it is {x: f64}.");
        registry.schedule().runFrame();
        QCOMPARE(registry.require<Link>({1}).notes, (std::vector<std::string>{"own", "ran"}));
        QCOMPARE(fieldOf(registry, {1}, "Position.x"), Value(1e300));
    }

    void cppTypesBindOnFirstUseToWhatAFileDeclared()
    {
        Registry original;
        original.add(original.createBare(), Link{{}, {"component"}});
        original.addResource(Link{{}, {"resource"}});
        EventWrite<Link>(original).raise({1}, {{}, {"event"}});
        Registry registry;
        load(registry, saved(original).toStdString());
        QVERIFY(registry.has<Link>({1}) && registry.hasResource<Link>());
        std::string notes = registry.resource<Link>().notes.at(0);
        registry.query<Link>().each([&](const Link& link) { notes += link.notes.at(0); });
        EventRead<Link>(registry).each([&](Entity, const Link& link) { notes += link.notes.at(0); });
        QCOMPARE(notes, "resourcecomponentevent");
    }

    void errorsNameThePlaceAndTheCause_data()
    {
        QTest::addColumn<QString>("rest");
        QTest::addColumn<QString>("expected");
        const QList<std::pair<QString, const char*>> rows = {
            {R"("entities": [{"id": 1})", "line 2, column 23: the text ends too early"},
            {R"("entities": [{"id": 1 "name": "a"}]})", "line 2, column 23: unexpected string literal; expected '}'"},
            {R"("seed": one})", "line 2, column 9: this is not a JSON value"},
            {R"("entities": [{"id": 1}, {"id": 1}]})", "line 2, column 26: entities.1.id: Cannot create entity 1"},
            {R"("entities": [{"id": 0}]})", "line 2, column 15: entities.0.id: expected an entity id"},
            {R"("entities": [{"id": 4000000000}]})", "with an index from 1 to 67108863"},
            {R"("entities": {}})", "line 2, column 1: entities: expected a list, found an object"},
            {R"("entities": [7]})", "line 2, column 14: entities.0: expected an object, found 7"},
            {R"("entities": [{"components": {"Position": {"y": NaN, "x": "far"}}}]})",
             R"(line 2, column 53: entities.0.components.Position.x: expected a number (f32), found the text "far")"},
            {R"("entities": [{"components": {"Position": {"x": 1e300}}}]})", "1e+300 is too large for f32"},
            {R"("entities": [{"name": "a", "name": "b"}]})", "entities.0.name: this key appears twice"},
            {R"("components": [{"name": "L", "fields": [{"name": "v", "type": "int"}]}]})",
             R"(line 2, column 55: components.0.fields.0.type: unknown type "int")"},
            {R"("components": [{"name": "L"}, {"name": "L"}]})",
             R"(components.1: there is already a component named "L")"},
            {R"("components": [{"name": "L", "type": "array", "of": "f64", "count": 1000000000}]})",
             "more than 65536 bytes"},
            {R"("components": [{"name": "L", "type": "i8", "storage": "marker"}]})", "marker storage holds no data"},
            {R"("systems": [{"name": "S", "phase": "Soon"}]})",
             "systems.0.phase: expected a whole number or one of OnLoad"},
            {"\"x\": " + QString(5000, '['), "values can nest at most 200 levels deep"}};
        for (const auto& [rest, expected] : rows)
            QTest::newRow(expected) << rest << expected;
    }

    void errorsNameThePlaceAndTheCause()
    {
        QFETCH(const QString, rest);
        QFETCH(const QString, expected);
        VERIFY_CONTAINS(errorOf([&] { resaved("{\"orrery\": 1,\n" + rest.toStdString()); }), expected);
    }

    void aNewerVersionIsRefusedAsSuch()
    {
        VERIFY_CONTAINS(errorOf([] { resaved(R"({"entities": [{"id": "new-style"}], "orrery": 2})"); }),
                        "format version 2, but this Orrery reads version 1");
    }
};

ORRERY_SUITE(WorldFileTest)

} // namespace
} // namespace orrery::test

#include "WorldFileTest.moc"
