#include "tests/support/Checks.h"
#include "tests/support/Extensions.h"

#include <QPoint>

namespace {

/// Stands for a type from another library, which cannot be made move-only.
struct ForeignMesh {
    std::vector<std::unique_ptr<int>> parts;
};

} // namespace

template <>
inline constexpr bool orrery::isCopyable<ForeignMesh> = false;

namespace orrery::test {
namespace {

class Animal {
public:
    virtual ~Animal() = default;
    [[nodiscard]] virtual int legs() const = 0;
};

class Hen final : public Animal {
public:
    [[nodiscard]] int legs() const override { return 2; }
};
ORRERY_BASE(Hen, Animal)

struct Purse {
    int coins = 0;

    void earn(int amount) { coins += amount; }
    [[nodiscard]] int total() const noexcept { return coins; }
    void label(const std::string& prefix, std::string& out) const { out = prefix + std::to_string(coins); }
};

void describe(TypeBuilder<Purse>& type)
{
    type.name("Purse").field("coins", &Purse::coins);
    type.method("earn", &Purse::earn).method("total", &Purse::total).method("label", &Purse::label);
}

struct Wallet : Outline, Purse {};
ORRERY_BASE(Wallet, Purse)
ORRERY_REFLECT(Wallet)

class ComponentTest : public QObject {
    Q_OBJECT

    /// 1{Shape} 2{Circle} 3{Square, Circle} 4{Square} 5{Ring} 6{Square, Shape} 7{}. Circle is registered before Square.
    static void fillShapes(Registry& registry)
    {
        registry.spawn(Shape{10});
        registry.spawn(Circle{{20}});
        registry.spawn(Square{{}, {31}}, Circle{{30}});
        registry.spawn(Square{{}, {40}});
        registry.spawn(Ring{{{50}}});
        registry.spawn(Square{{}, {61}}, Shape{60});
        registry.spawn();
    }

private Q_SLOTS:
    void registeringAgainChangesNothing()
    {
        Registry registry;
        const TypeId type = registry.registerComponent<A>({.storage = mapStorage()});
        registry.spawn(A{3});
        const QString before = saved(registry);
        QCOMPARE(registry.registerComponent<A>({"Other", vectorStorage()}), type);
        QCOMPARE(saved(registry), before);
    }

    void threeComponentsAreBuiltIn()
    {
        Registry registry;
        QStringList names;
        for (const TypeId type : registry.schema().withRole(Role::Component))
            names << QString::fromStdString(registry.schema()[type].name);
        QCOMPARE(names.join(' '), "Position Rotation ScreenSpace");
        QCOMPARE(registry.array<ScreenSpace>().size(), 0U);
    }

    void onlyTypedAccessToleratesAnUnregisteredType()
    {
        Registry registry;
        const Entity entity = registry.spawn();
        registry.remove<A>(entity);
        QVERIFY(!registry.has<A>(entity) && !registry.find<A>(entity) && !std::as_const(registry).find<A>(entity));
        QCOMPARE(ids(registry.query<Maybe<A>, Or<A, Not<B>>>()), "1");
        VERIFY_REFUSED(registry, R"(unknown component "A")", matching(registry, "Not(A)"));
        VERIFY_REFUSED(registry, R"(unknown component "A")", registry.schema().require("A"));
        VERIFY_REFUSED(registry, "no array of A", registry.array<A>());

        registry.add(entity, A{});
        QCOMPARE(matching(registry, "A"), "1");
    }

    void anArrayIteratesEntityAndComponentPairs()
    {
        Registry registry;
        fillSixEntities(registry);
        registry.destroy({2});
        registry.spawn(A{7});
        std::ignore = registry.capture();
        QStringList pairs;
        for (auto [entity, a] : registry.array<A>())
            pairs << QString("%1:%2").arg(ids({entity})).arg(a.value++);
        QCOMPARE(pairs.join(' '), "2v1:7 4:4 5:5");
        QCOMPARE(matching(*registry.capture(), "A where A.value > 5"), "2,5");
    }

    void typesFromOtherLibrariesAreComponents()
    {
        Registry registry;
        const Entity entity = registry.spawn(QPoint(1, 2), QString("text"), 7, std::vector{1.5}, std::array{3, 4});
        registry.add(entity, std::ref(registry));
        int visits = 0;
        registry.visit([&](QPoint& point, const QString& text, int number) {
            point.rx() += number + static_cast<int>(text.size());
            ++visits;
        });
        QCOMPARE(visits, 1);
        const Entity copy = registry.duplicate(entity);
        QCOMPARE(registry.require<QPoint>(copy), QPoint(12, 2));
        QCOMPARE(registry.require<std::vector<double>>(copy), std::vector{1.5});
        QCOMPARE((registry.require<std::array<int, 2>>(copy)), (std::array{3, 4}));
        QCOMPARE(&registry.require<std::reference_wrapper<Registry>>(copy).get(), &registry);
    }

    void moveOnlyValuesPassThroughBuildersAndCommands()
    {
        Registry registry;
        registry.spawn(std::make_unique<int>(1));
        registry.commands().spawn(std::make_unique<int>(20));
        registry.commands().add(registry.spawn(), std::make_unique<int>(300));
        runFrames(registry);
        int sum = 0;
        registry.visit([&](const std::unique_ptr<int>& number) { sum += *number; });
        QCOMPARE(sum, 321);
    }

    void typesThatOnlyClaimToBeCopyableAreComponents()
    {
        using Owners = std::vector<std::unique_ptr<int>>;
        using Nested = std::map<int, std::optional<std::pair<int, Owners>>>;
        Registry registry;
        for (const Entity entity : {registry.spawn(Owners(2)), registry.spawn(Nested()), registry.spawn(ForeignMesh())})
            VERIFY_REFUSED(registry, "cannot be copied", registry.duplicate(entity));
        QCOMPARE(registry.require<Owners>({1}).size(), 2U);
        QCOMPARE(registry.duplicate(registry.spawn(std::map<int, std::string>())), Entity{5});
    }

    void arraysThatNoFileCouldDeclareAreComponents()
    {
        using Large = std::array<char, maxValueSize + 1>;
        Registry registry;
        registry.registerComponent<Large>({.storage = mapStorage()});
        const Entity entity = registry.spawn(Large{'x'}, std::array<C, 2>(), std::array<int, 0>());
        QCOMPARE(registry.require<Large>(registry.duplicate(entity))[0], 'x');
    }

    void askingForABaseMatchesSubtypesButNeverTheReverse()
    {
        Registry registry;
        fillShapes(registry);
        QCOMPARE(ids(registry.query<Shape>()), "1,2,3,4,5,6");
        QCOMPARE(ids(registry.query<Circle>()), "2,3,5");
        QCOMPARE(ids(registry.query<Not<Shape>>()), "7");
        QCOMPARE(matching(*registry.capture(), "Shape, Not(Circle) where Shape.value > 10"), "4,6");
        QVERIFY(registry.has<Shape>({5}) && !registry.has<Circle>({1}) && !registry.find<Circle>({1}));
    }

    void oneRowFetchesTheExactTypeOrElseTheEarliestSubtype()
    {
        Registry registry;
        fillShapes(registry);
        const QList<int> expected{10, 20, 30, 40, 50, 60};
        QList<int> values;
        registry.query<const Shape>().each([&](const Shape& shape) { values << shape.value; });
        QCOMPARE(std::exchange(values, {}), expected);
        registry.visit([&](const Shape& shape) { values << shape.value; });
        QCOMPARE(values, expected);
        QCOMPARE(registry.require<Shape>({3}).value, 30);
        QCOMPARE(fieldOf(registry, {3}, "Shape.value"), Value(30));
    }

    void findAllGivesEveryInstance()
    {
        Registry registry;
        fillShapes(registry);
        QCOMPARE(registry.findAll<Shape>({3}),
                 (std::vector<Shape*>{registry.find<Circle>({3}), registry.find<Square>({3})}));
        QCOMPARE(registry.findAll<const Shape>({6}).at(0)->value, 60);
        QVERIFY(registry.findAll<Shape>({7}).empty());
    }

    void aWriteThroughTheBaseReachesTheSubtypeAndItsSnapshots()
    {
        Registry registry;
        fillShapes(registry);
        std::ignore = registry.capture();
        registry.query<Shape>().each([](Shape& shape) { shape.value = 0; });
        QCOMPARE(matching(*registry.capture(), "Square where Square.value == 0 and Square.width == -1"), "4");
    }

    void addRemoveExactlyAndCountsMeanTheExactType()
    {
        Registry registry;
        fillShapes(registry);
        QCOMPARE(registry.array<Shape>().size(), 2U);
        QCOMPARE(registry.count(registry.schema().require("Circle")), 2U);
        QCOMPARE(ids(registry.query<Exactly<Shape>>()), "1");
        registry.remove<Shape>({2});
        registry.add(Entity{2}, Shape{21});
        QCOMPARE(registry.require<Circle>({2}).value, 20);
        QCOMPARE(registry.require<Shape>({2}).value, 21);
    }

    void anAbstractBaseReachesItsOverrides()
    {
        Registry registry;
        const Entity entity = registry.spawn(Hen());
        registry.restore(*registry.capture());
        int legs = registry.require<Animal>(entity).legs();
        registry.query<const Animal>().each([&](const Animal& animal) { legs += animal.legs(); });
        QCOMPARE(legs, 4);
    }

    void aTypeHasOneBaseAndIsNotItsOwnAncestor()
    {
        Registry registry;
        fillShapes(registry);
        const auto type = [&](const char* name) { return registry.schema().require(name); };
        VERIFY_REFUSED(registry, "it already has another", registry.setBase(type("Circle"), type("ScreenSpace")));
        VERIFY_REFUSED(registry, "its own ancestor", registry.setBase(type("Shape"), type("Ring")));
        VERIFY_REFUSED(registry, "needs a field value", registry.setBase(type("Position"), type("Shape")));
    }

    void aMethodIsForwardedToTheComponentThatHasIt()
    {
        Registry registry;
        const EntityHandle entity = registry.handle(registry.spawn(A{}, Purse{2}));
        std::ignore = registry.capture();
        entity.call("earn", 5);
        QCOMPARE(entity.call<int>("total"), 7);
        QCOMPARE(matching(*registry.capture(), "Purse where Purse.coins == 7"), "1");
        std::string label;
        entity.call("label", "coins: ", label);
        QCOMPARE(label, "coins: 7");
        QCOMPARE(registry.handle(registry.spawn(Wallet{{}, {9}})).call<int>("total"), 9);
    }

    void aMethodNeedsExactlyOneCandidateAndItsOwnTypes()
    {
        Registry registry;
        const EntityHandle entity = registry.handle(registry.spawn(Purse{}));
        VERIFY_REFUSED(registry, "Cannot call spend on entity 1: none", entity.call("spend", 1));
        VERIFY_REFUSED(registry, "it takes (int), but was given (double)", entity.call("earn", 1.5));
        VERIFY_REFUSED(registry, "it returns void, not int", entity.call<int>("earn", 1));
        registry.add(entity.id(), Wallet{});
        VERIFY_REFUSED(registry, "Purse and Wallet each have", entity.call("earn", 1));
        registry.destroy(entity.id());
        VERIFY_REFUSED(registry, "not alive", entity.call("earn", 1));
    }
};

ORRERY_SUITE(ComponentTest)

} // namespace
} // namespace orrery::test

#include "ComponentTest.moc"
