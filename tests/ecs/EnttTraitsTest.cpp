#include "ecs/json/JsonWriter.h"
#include "ecs/world/EntityNames.h"
#include "tests/support/Checks.h"
#include "tests/support/TapeFiles.h"

#ifdef ORRERY_HAS_ENTT
#include "ecs/record/EnttRecorder.h"

// NOLINTBEGIN(readability-identifier-naming,performance-enum-size): EnTT asks for these names and sizes.
namespace customised {
namespace {

enum class WideId : std::uint64_t {};

class BoxedId {
public:
    using entity_type = std::uint32_t;

    constexpr BoxedId(entity_type bits = 0) : m_bits(bits) {}
    constexpr operator entity_type() const { return m_bits; }

private:
    entity_type m_bits;
};

struct Charge {
    std::int32_t amount = 0;
};

/// Its storage keeps no values.
struct Unkept {
    std::int32_t unused = 0;
};

enum class Temper : std::uint32_t { Calm, Cross };

struct Grip {
    entt::entity on = entt::null;
    Temper temper = Temper::Cross;
    std::string note;
};
ORRERY_REFLECT(Grip, on, temper, note)

struct Arm {
    Grip hand;
    std::array<entt::entity, 2> rings = {entt::null, entt::null};
};
ORRERY_REFLECT(Arm, hand, rings)

struct Rig {
    Arm left;
    std::vector<Grip> spares;
    std::array<entt::entity, 1> anchors = {entt::null};
};

} // namespace
} // namespace customised

template <class Id>
    requires(!std::same_as<Id, entt::entity>)
struct entt::component_traits<customised::Charge, Id> {
    using element_type = customised::Charge;
    using entity_type = Id;
    static constexpr bool in_place_delete = true;
    static constexpr std::size_t page_size = 4;
};

template <>
struct entt::component_traits<customised::Unkept, customised::WideId> {
    using element_type = customised::Unkept;
    using entity_type = customised::WideId;
    static constexpr bool in_place_delete = false;
    static constexpr std::size_t page_size = 0;
};
// NOLINTEND(readability-identifier-naming,performance-enum-size)
#endif

namespace orrery::test {
namespace {

#ifdef ORRERY_HAS_ENTT

std::string recordedText(const WorldView& world, const std::string& entity, std::string_view type)
{
    return toJson(world.valueOf(findEntity(world, entity), world.schema().require(type)).read(),
                  [&world](Entity target) { return idText(world, target); });
}

template <class Id>
void checkTraitsOf()
{
    using customised::Charge;
    const TapeFile file;
    entt::basic_registry<Id> registry;
    std::vector<Id> entities(3000);
    registry.create(entities.begin(), entities.end());
    for (int amount = 0; const Id entity : entities)
        registry.template emplace<Charge>(entity, amount++);
    for (const std::size_t gone : {5U, 6U, 2000U})
        registry.destroy(entities[gone]);
    const Id reborn = registry.create();
    registry.template emplace<Charge>(reborn, -1);
    registry.template emplace<customised::Unkept>(reborn);
    EnttRecorder recorder(registry, file.path());
    recorder.template component<Charge>("Charge").field("amount", &Charge::amount);
    recorder.template component<customised::Unkept>("Unkept");
    recorder.beginFrame();
    recorder.endFrame();
    recorder.finish();

    const MomentPtr last = file.timeline().back();
    QCOMPARE(last->count(last->schema().require("Charge")), 2998U);
    for (const int index : {0, 3, 4, 7, 1024, 2999})
        QCOMPARE(recordedText(*last, std::to_string(index), "Charge"), R"({"amount": )" + std::to_string(index) + '}');
    QCOMPARE(recordedText(*last, "2000v1", "Charge"), R"({"amount": -1})");
    QCOMPARE(last->count(last->schema().require("Unkept")), 1U);
    QCOMPARE(last->count(last->schema().require("Time", Role::Resource)), 0U);
}

void checkCustomIds()
{
    checkTraitsOf<customised::WideId>();
    checkTraitsOf<customised::BoxedId>();
}

void checkNamedStoragesAndNestedIds()
{
    using namespace customised;
    const TapeFile file;
    entt::registry registry;
    const entt::entity robot = registry.create();
    registry.destroy(registry.create());
    const entt::entity crate = registry.create();
    const entt::id_type spare = entt::hashed_string::value("spare");
    registry.emplace<Charge>(robot, 1);
    registry.storage<Charge>(spare).emplace(robot, 2);
    registry.emplace<Rig>(robot, Arm{{crate, Temper::Calm, "tight"}, {entt::null, robot}},
                          std::vector{Grip{robot, Temper::Cross, ""}}, std::array{crate});
    EnttRecorder recorder(registry, file.path());
    recorder.component<Charge>("Charge").field("amount", &Charge::amount);
    recorder.component<Charge>("Spare", spare).field("amount", &Charge::amount);
    recorder.component<Rig>("Rig")
        .field("left", &Rig::left)
        .field("spares", &Rig::spares)
        .field("anchors", &Rig::anchors);
    recorder.beginFrame();
    registry.get<Rig>(robot).spares.clear();
    recorder.endSystem("drop");
    recorder.endFrame();
    recorder.finish();

    const Timeline timeline = file.timeline();
    QCOMPARE(recordedText(*timeline.back(), "0", "Charge"), R"({"amount": 1})");
    QCOMPARE(recordedText(*timeline.back(), "0", "Spare"), R"({"amount": 2})");
    const std::string left =
        R"({"left": {"hand": {"on": "1v1", "temper": 0, "note": "tight"}, "rings": [null, "0"]}, )";
    QCOMPARE(recordedText(*timeline.front(), "0", "Rig"),
             left + R"("spares": [{"on": "0", "temper": 1, "note": ""}], "anchors": ["1v1"]})");
    QCOMPARE(recordedText(*timeline.back(), "0", "Rig"), left + R"("spares": [], "anchors": ["1v1"]})");
}

#else

void checkCustomIds()
{
    QSKIP("EnTT was not found; tests/run installs it where micromamba is on the PATH.");
}

void checkNamedStoragesAndNestedIds()
{
    checkCustomIds();
}

#endif

class EnttTraitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCustomIdTypeBringsItsOwnTraits() { checkCustomIds(); }
    void namedStoragesAndIdsInsideStructsAreRecorded() { checkNamedStoragesAndNestedIds(); }
};

ORRERY_SUITE(EnttTraitsTest)

} // namespace
} // namespace orrery::test

#include "EnttTraitsTest.moc"
