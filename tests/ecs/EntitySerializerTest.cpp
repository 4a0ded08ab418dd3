#include "tests/support/SerialTypes.h"

namespace orrery::test {
namespace {

class EntitySerializerTest : public QObject {
    Q_OBJECT

    /// Loading the JSON must fail, leaving the world, the next id and the read position as they were.
    static QString refusal(const std::string& json)
    {
        Registry registry;
        fillSixEntities(registry);
        const QString before = saved(registry);
        Serializer serializer = fromJson(json);
        const QString error = errorOf([&] { serializer.loadEntities(registry); });
        const bool unchanged = saved(registry) == before && registry.createBare() == Entity{7} && !serializer.atEnd();
        return unchanged ? error : "something changed";
    }

private Q_SLOTS:
    void savingWritesEverySerializableComponentAndTheName()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setName({5}, "five");
        registry.add(Entity{5}, std::make_unique<int>(1));
        const QString expected =
            R"([ {"id": "5", "name": "five", "components": {"A": {"value": 5}, "B": {"value": 50}, "C": {}}} ])";
        QCOMPARE(jsonOf(Serializer().saveEntity(registry, {5})), expected);
        QCOMPARE(jsonOf(Serializer().saveEntity(*registry.capture(), {5})), expected);
    }

    void savingWritesChosenComponentsUnderTheirRegisteredNames()
    {
        Registry registry;
        registry.registerComponent<A>({.name = "game.Armour"});
        registry.registerComponent<C>({.name = "game.Cursed"});
        fillSixEntities(registry);
        const QString expected = R"([ {"id": "4", "components": {"game.Armour": {"value": 4}}} ])";
        QCOMPARE(jsonOf(Serializer().saveEntity<A, C>(registry, {4})), expected);
        QCOMPARE(jsonOf(Serializer().saveEntity(registry, {4}, {"Armour", "game.Cursed"})), expected);
        QCOMPARE(jsonOf(Serializer().saveEntities<C>(registry, std::array{Entity{5}})),
                 R"([ [{"id": "5", "components": {"game.Cursed": {}}}] ])");
    }

    void savingRefusesWhatItCannotWrite()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.add(Entity{1}, std::make_unique<int>(1));
        Serializer out;
        VERIFY_CONTAINS(errorOf([&] { out.saveEntity(registry, {9}); }), "entity 9 does not exist");
        VERIFY_CONTAINS(errorOf([&] { out.saveEntity<Hero>(registry, {1}); }), "Hero: the world has no such");
        VERIFY_CONTAINS(errorOf([&] { out.saveEntity<std::unique_ptr<int>>(registry, {1}); }), "not reflected");
        VERIFY_CONTAINS(errorOf([&] { out.saveEntities(registry, std::array{Entity{2}, Entity{2}}); }), "twice");
        QVERIFY(out.atEnd());
    }

    void updatingOverwritesOrAddsAndKeepsTheRest()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setName({5}, "five");
        registry.setParent({5}, {1});
        registry.add(Entity{5}, Cached{1, 2});
        registry.add(Entity{4}, Cached{3, 4});
        Serializer().saveEntity<A, C, Cached>(registry, {5}).updateEntity(registry, {4});
        QCOMPARE(matching(registry, "A, B, C where A.value == 5 and B.value == 40"), "4");
        QCOMPARE(registry.require<Cached>({4}).shown, 1);
        QCOMPARE(registry.require<Cached>({4}).hidden, 4);
        QVERIFY(registry.nameOf({4}) == "five");
        QVERIFY(registry.parentOf({4}) == Entity{1});
    }

    void loadingCreatesANewEntityWithoutDefaults()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.destroy({2});
        registry.setName({4}, "four");
        Serializer serializer;
        serializer.saveEntity(registry, {4}).saveEntity(registry, {1}).loadEntity(registry);
        QCOMPARE(jsonOf(Serializer().saveEntity(registry, {2, 1})),
                 R"([ {"id": "2v1", "name": "four", "components": {"A": {"value": 4}, "B": {"value": 40}}} ])");
        QVERIFY(serializer.loadEntity(registry) == Entity{7});
        QVERIFY(registry.componentsOf({7}).empty());
    }

    void loadingSeveralRemapsParentsAndEntityFields()
    {
        Registry source;
        fillSixEntities(source);
        source.setParent({1}, {6});
        source.add(Entity{6}, Link{Entity{1}, {}});
        source.add(Entity{1}, Lease("hut", Entity{6}));
        Serializer out;
        out.use<Lease>().saveEntities(source, std::array{Entity{1}, Entity{6}});
        for (const SerialFormat* format : everyFormat()) {
            Registry target;
            target.registerComponent<Lease>();
            target.registerComponent<Link>();
            target.createBare();
            Serializer in;
            const auto loaded = in.use<Lease>().importBytes(out.exportBytes(*format), *format).loadEntities(target);
            QVERIFY((loaded == std::vector<Entity>{{2}, {3}}));
            QVERIFY(target.parentOf({2}) == Entity{3});
            QVERIFY(target.require<Link>({3}).to == Entity{2});
            QVERIFY(target.require<Lease>({2}) == Lease("hut", Entity{3}));
        }
    }

    void linksToOutsidersAreKeptOrClearedAndNeverLeadToANewEntity()
    {
        Registry registry;
        registry.registerComponent<Link>();
        const Entity outsider = registry.createBare();
        const auto loadLinkedTo = [&](const std::string& id, OutsideLinks links) {
            const Entity entity = fromJson(R"([{"parent": )" + id + R"(, "components": {"Link": {"to": )" + id + "}}}]")
                                      .loadEntity(registry, links);
            return toText(registry.parentOf(entity)) + ' ' + toText(registry.require<Link>(entity).to);
        };
        QCOMPARE(loadLinkedTo("2", OutsideLinks::Keep), "null null");
        QCOMPARE(loadLinkedTo("1", OutsideLinks::Clear), "null null");
        QCOMPARE(loadLinkedTo("1", OutsideLinks::Keep), "1 1");
        registry.destroy(outsider);
        QCOMPARE(loadLinkedTo("1", OutsideLinks::Keep), "null 1");
    }

    void aComponentWithHooksIsSavedOnceTheSerializerKnowsIt()
    {
        Registry registry;
        registry.registerComponent<Tally>({.name = "Tally"});
        const Entity entity = registry.createBare();
        registry.add(entity, Tally{3, 0});
        QCOMPARE(jsonOf(Serializer().saveEntity(registry, entity)), R"([ {"id": "1", "components": {}} ])");
        const QString json = jsonOf(Serializer().saveEntity<Tally>(registry, entity));
        QCOMPARE(json, R"([ {"id": "1", "components": {"Tally": [3]}} ])");
        Serializer in = fromJson(json.toStdString());
        VERIFY_CONTAINS(errorOf([&] { in.loadEntity(registry); }), "components.Tally: its type is not reflected");
        QCOMPARE(registry.require<Tally>(in.use<Tally>().loadEntity(registry)).count, 3);
    }

    void componentsDeclaredAtRunTimeTravelToo()
    {
        Registry registry;
        load(registry, std::string(R"({"orrery": 1, "components": [)") + everythingType + R"(], "entities": [
            {"id": 1, "components": {"Everything": {"other": 1, "huge": 18446744073709551615, "single": 0.1,
             "mood": "Angry", "layers": "Air|Ground", "names": ["a"], "blob": {"k": [1.5, null]}}}}]})");
        const TypeId type = registry.schema().require("Everything");
        for (const SerialFormat* format : everyFormat()) {
            Serializer serializer;
            serializer.importBytes(serializer.saveEntity(registry, {1}).exportBytes(*format), *format);
            const Entity copy = serializer.loadEntity(registry);
            Value expected = registry.valueOf({1}, type).read();
            expected["other"] = copy;
            QVERIFY(registry.valueOf(copy, type).read() == expected);
        }
    }

    void unknownTypesAndBadEntitiesThrowAndChangeNothing()
    {
        QCOMPARE(refusal(R"([[{"id": 1}, {"components": {"Positon": {}}}]])"),
                 "Cannot load entities from value 0: 1.components.Positon: the world has no component of this name; "
                 "did you mean \"Position\"?");
        VERIFY_CONTAINS(refusal(R"([[{}, {"components": {"A": {"value": 0.5}}}]])"), "1.components.A.value: expected");
        VERIFY_CONTAINS(refusal(R"([[{"id": 1}, {"id": 1}]])"), "1.id: the id 1 does not name one entity alone");
        VERIFY_CONTAINS(refusal(R"([[{"id": 1, "parent": 2}, {"id": 2, "parent": 1}]])"), "its own ancestor");
        VERIFY_CONTAINS(refusal(R"([[{"nmae": "x"}]])"), "0.nmae: a saved entity has only");
        VERIFY_CONTAINS(refusal("[[7]]"), "0: expected an object, found 7");
    }

    void aFailedUpdateLeavesTheEntityAsItWas()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.setParent({1}, {4});
        const QString before = saved(registry);
        const auto update = [&](const char* json) {
            return errorOf([&] { fromJson(json).updateEntity(registry, {4}); });
        };
        VERIFY_CONTAINS(update(R"([{"name": "x", "components": {"A": {"value": 9}, "B": 1}}])"), "components.B");
        VERIFY_CONTAINS(update(R"([{"name": "x", "parent": 1, "components": {"A": {"value": 9}}}])"), "Cannot");
        QCOMPARE(saved(registry), before);
    }

    void loadingInsideAQueryIsRefused()
    {
        Registry registry;
        fillSixEntities(registry);
        Serializer serializer;
        serializer.saveEntity(registry, {4});
        VERIFY_CONTAINS(errorOf([&] { registry.query<A>().each([&](A&) { serializer.loadEntity(registry); }); }),
                        "Cannot create an entity inside each()");
        QVERIFY(serializer.loadEntity(registry) == Entity{7});
    }
};

ORRERY_SUITE(EntitySerializerTest)

} // namespace
} // namespace orrery::test

#include "EntitySerializerTest.moc"
