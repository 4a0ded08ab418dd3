#include "ecs/reflect/Convert.h"
#include "tests/support/EngineFiles.h"

#include <QJsonDocument>
#include <QStringEncoder>

#include <random>

namespace orrery::test {
namespace {

class FlecsSavingTest : public QObject {
    Q_OBJECT

    using Edit = std::function<void(Registry&)>;

    static QByteArray camp()
    {
        return R"x(// The camp
{"results": [
  {"name": "Likes", "id": 500},
  {"name": "tent", "id": 501, "components": {"Pos": {"y": 2.50, /* east */ "x": "1e5"}}}, // shelter
  {"parent": "tent", "name": "a.b", "id": 502, "tags": ["Asleep"],
   "components": {"Bag": {"items": [1, 2.0, 3]}}},
  {"parent": "tent.a\.b", "name": "#503", "id": 503, "pairs": {"Likes": "tent"},
   "components": {"Aim": {"at": "tent.a\\.b"}, "(Owes,tent)": {"coins": 1E1}}}
]}
)x";
    }

    static TypeId type(const Registry& registry, std::string_view name) { return registry.schema().require(name); }

    static void set(Registry& registry, std::string_view entity, std::string_view component, const Value& value)
    {
        const TypeId id = type(registry, component);
        registry.addValue(findEntity(registry, entity), id, makeBox(registry.schema()[id].type, value));
    }

    static Value pairsTo(const Registry& registry, std::initializer_list<std::string_view> targets)
    {
        Value::List pairs;
        for (const std::string_view target : targets)
            pairs.emplace_back(Value::Object{{"target", findEntity(registry, target)}});
        return pairs;
    }

    [[nodiscard]] QByteArray edited(const QByteArray& text, const Edit& edit) const
    {
        const LoadedWorld world = m_files.open(text);
        edit(*world.registry);
        const QString losses = m_files.save(*world.registry, "flecs");
        return losses.isEmpty() ? contentsOf(m_files.path("out")) : losses.toUtf8();
    }

    static void editAtRandom(Registry& registry, std::mt19937& random)
    {
        std::vector<Entity> all;
        registry.forEachHolder(intrinsic::alive, [&](EntityIndex index) { all.push_back(registry.entityAt(index)); });
        if (all.empty())
            return;
        const auto anyEntity = [&] { return all[random() % all.size()]; };
        const Entity entity = anyEntity();
        const auto put = [&](std::string_view name, const Value& value) {
            const TypeId id = type(registry, name);
            if (random() % 3 == 0)
                registry.removeType(entity, id);
            else
                registry.addValue(entity, id, makeBox(registry.schema()[id].type, value));
        };
        const auto listOf = [&](const std::function<Value()>& make) {
            Value::List list(1 + (random() % 3));
            std::ranges::generate(list, make);
            return list;
        };
        const auto anyPair = [&] { return Value::Object{{"target", anyEntity()}}; };
        const std::array<std::function<void()>, 10> edits = {
            [&] { registry.setName(entity, random() % 3 == 0 ? "" : "n." + std::to_string(random())); },
            [&] { registry.setParent(entity, random() % 2 == 0 ? Entity() : registry.create()); },
            [&] { registry.setParent(registry.create(), entity); },
            [&] { registry.destroy(entity); },
            [&] { put("Asleep", Value::Object()); },
            [&] { put("Pos", Value::Object{{"x", 1}}); },
            [&] { put("Aim", Value::Object{{"at", anyEntity()}}); },
            [&] { put("Bag", Value::Object{{"items", listOf([&] { return random() % 4; })}}); },
            [&] { put("(Likes,*)", listOf(anyPair)); },
            [&] { put("(Owes,*)", Value::List{anyPair()}); }};
        edits[random() % edits.size()]();
    }

    /// Its rows, without the order of anything in them.
    [[nodiscard]] QStringList savedFacts(Registry& registry) const
    {
        std::ignore = m_files.save(registry, "flecs");
        const LoadedWorld again = m_files.reopen();
        const Registry& world = *again.registry;
        QStringList facts = linesOf(again.report->damage).split('\n');
        world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            const Entity entity = world.entityAt(index);
            const QString head = toQt(idText(world, entity) + ' ' + entityPath(world, entity) + " under " +
                                      idText(world, world.parentOf(entity)));
            facts << head;
            for (const TypeId id : world.componentsOf(entity)) {
                const Ref value = world.valueOf(entity, id);
                const QString item = head + ' ' + toQt(world.schema()[id].name);
                facts << item;
                for (std::size_t i = 0; value && i < value.childCount(); ++i)
                    facts << item + ' ' + toQt(valueText(world, value.child(i)));
            }
        });
        facts.sort();
        return facts;
    }

    EngineFiles m_files;

private Q_SLOTS:
    void aDumpKeepsItsEncodingWithAndWithoutAnEdit()
    {
        const QString windows = QString(camp()).replace('\n', "\r\n");
        for (const auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE, QStringEncoder::Utf16BE}) {
            const auto encoded = [encoding](const QString& text) -> QByteArray {
                return QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(text);
            };
            QCOMPARE(edited(encoded(windows), [](Registry&) {}), encoded(windows));
            QCOMPARE(edited(encoded(windows), [](Registry& world) { world.setName(world.create(), "Zoë"); }),
                     encoded(QString(windows).replace("1E1}}}", "1E1}}},\r\n  {\"name\":\"Zoë\", \"id\":1005}")));
        }
    }

    void oneEditChangesOnlyItsOwnText()
    {
        QCOMPARE(edited(camp(), [](Registry& world) { world.setField({2}, type(world, "Pos"), {"y"}, 7.25); }),
                 camp().replace("2.50", "7.25"));
        QCOMPARE(edited(camp(),
                        [](Registry& world) { set(world, "502", "Bag", Value::Object{{"items", Value::List{2, 3}}}); }),
                 camp().replace("[1, 2.0, 3]", "[2.0, 3]"));
        QCOMPARE(edited(camp(),
                        [](Registry& world) {
                            set(world, "502", "Bag", Value::Object{{"items", Value::List{1, 9, 2, 3}}});
                        }),
                 camp().replace("[1, 2.0, 3]", "[1, 9, 2.0, 3]"));
    }

    void componentsAndPairsComeAndGoInPlace()
    {
        QCOMPARE(edited(camp(), [](Registry& world) { set(world, "tent", "Asleep", Value::Object()); }),
                 camp().replace("501, ", R"(501, "tags":["Asleep"], )"));
        QCOMPARE(edited(camp(), [](Registry& world) { world.removeType({3}, type(world, "Asleep")); }),
                 camp().replace("\"tags\": [\"Asleep\"],\n   ", ""));
        QCOMPARE(edited(camp(), [](Registry& world) { world.removeType({4}, type(world, "(Owes,*)")); }),
                 camp().replace(R"x(, "(Owes,tent)": {"coins": 1E1})x", ""));
        QCOMPARE(
            edited(camp(), [](Registry& world) { set(world, "503", "(Likes,*)", pairsTo(world, {"tent", "Likes"})); }),
            camp().replace(R"("Likes": "tent")", R"("Likes": ["tent", "Likes"])"));
        QCOMPARE(edited(camp(), [](Registry& world) { set(world, "503", "(Likes,*)", pairsTo(world, {"503"})); }),
                 camp().replace(R"("Likes": "tent")", R"("Likes": "#503")"));
    }

    void pathsFollowARenamedOrMovedEntity()
    {
        QCOMPARE(edited(camp(), [](Registry& world) { world.setName({2}, "hut"); }),
                 camp().replace("tent.a\\.b", "tent.a\\\\.b").replace("tent", "hut"));
        QCOMPARE(edited(camp(), [](Registry& world) { world.setParent({3}, {}); }),
                 camp().replace(R"("parent": "tent", )", "").replace("tent.a\\.b", "a\\\\.b").replace("tent.a", "a"));
    }

    void aDestroyedEntityTakesOnlyItsRow()
    {
        QCOMPARE(edited(camp(), [](Registry& world) { world.destroy({1}); }),
                 camp().replace("{\"name\": \"Likes\", \"id\": 500},\n  ", ""));
        QCOMPARE(edited(camp(), [](Registry& world) { world.destroy({3}); }),
                 camp().left(camp().indexOf(", // shelter")) + " // shelter\n]}\n");
    }

    void whatFlecsWroteAmissKeepsItsBytes()
    {
        const QByteArray odd =
            "{\"results\":[{\"name\":\"6\" gun\", \"id\":500, \"components\":{\"T\":{\"s\":\"caf\xE9\", "
            "\"big\":-'..--).0-*(+,))+(0(, \"n\":41}}}]}";
        QCOMPARE(edited(odd, [](Registry& world) { world.setField({1}, type(world, "T"), {"n"}, 42); }),
                 QByteArray(odd).replace("41", "42"));
        VERIFY_CONTAINS(
            QString(edited(odd, [](Registry& world) { world.setField({1}, type(world, "T"), {"s"}, "\x1B"); })),
            "Flecs cannot load the control characters");
    }

    void aGuessedReferenceIsNotRewrittenUnannounced()
    {
        const QByteArray text =
            R"({"results":[{"name":"Exit"}, {"name":"sign", "components":{"Arrow":{"target":"Exit"}}}]})";
        QCOMPARE(
            edited(text, [](Registry& world) { world.setName({1}, "Gate"); }),
            R"(Arrow.target is guessed to be a reference, so "Exit" in it changes with the entity that had that name)");
        QCOMPARE(contentsOf(m_files.path("out")), QByteArray(text).replace("Exit", "Gate"));
    }

    void aToggledOffComponentIsALoss()
    {
        Registry reopened;
        const LoadedWorld world = m_files.open(R"({"results":[{"name":"a", "tags":["toggle|T", "toggled_off|T"]}]})");
        load(reopened, saved(*world.registry).toStdString());
        QCOMPARE(m_files.save(reopened, "flecs"), "a dump cannot say that a component is toggled off: a");
        QCOMPARE(contentsOf(m_files.path("out")), "{\"results\":[\n{\"name\":\"a\", \"tags\":[\"toggle|T\"]}\n]}\n");
    }

    void updatingADumpGivesTheSameWorldAsWritingItAnew()
    {
        const QByteArray plain = camp().replace("// The camp", "").replace("// shelter", "").replace("/* east */", "");
        const QByteArray pretty = QJsonDocument::fromJson(QByteArray(plain).replace("a\\.b", "a\\\\.b")).toJson();
        const QByteArray commented = QByteArray(pretty).replace("\n", " // note\n");
        const std::array layouts = {camp(), plain.simplified(), pretty, commented};
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937 random(seed);
            const LoadedWorld world = m_files.open(layouts[seed % layouts.size()]);
            for (unsigned edits = 1 + (seed % 7); edits != 0; --edits)
                editAtRandom(*world.registry, random);
            const QStringList updated = savedFacts(*world.registry);
            const QByteArray text = contentsOf(m_files.path("out"));
            world.registry->editInfo().source.reset();
            QVERIFY2(updated == savedFacts(*world.registry),
                     qPrintable(QString::number(seed) + text + contentsOf(m_files.path("out"))));
        }
    }
};

ORRERY_SUITE(FlecsSavingTest)

} // namespace
} // namespace orrery::test

#include "FlecsSavingTest.moc"
