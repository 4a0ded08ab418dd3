// A game's strings may hold any bytes, and must not stop a question about its world.

#include "ecs/history/Diff.h"
#include "ecs/history/Pairing.h"
#include "ecs/query/Explain.h"
#include "ecs/query/FieldRef.h"
#include "ecs/query/QuerySyntax.h"
#include "tests/support/Recorded.h"

namespace orrery::test {
namespace {

struct MenuPrice {
    std::string key;
    int value = 0;
};
ORRERY_REFLECT(MenuPrice, key, value)

/// In the form that importers give a map.
struct MenuPrices {
    std::vector<MenuPrice> entries;
};

void describe(TypeBuilder<MenuPrices>& builder)
{
    builder.field("map entries", &MenuPrices::entries);
}

struct Menu {
    std::string title;
    MenuPrices prices;
};
ORRERY_REFLECT(Menu, title, prices)

class OddBytesTest : public QObject {
    Q_OBJECT

    static SnapshotPtr menus(const std::vector<Menu>& values)
    {
        Registry registry;
        for (const Menu& menu : values)
            registry.spawn(Menu(menu));
        return registry.capture();
    }

    const Menu m_tea{"th\xE9", {{{"th\xE9", 1}}}};
    const Menu m_coffee{"caf\xE9", {{{"caf\xE9", 2}}}};

private Q_SLOTS:
    void aQueryIsRefusedAtItsFirstOddByte()
    {
        std::string actual = "no error";
        try {
            parseQuery("Zoë, (Likes, caf\xE9)");
        } catch (const QueryError& error) {
            actual = std::to_string(error.offset()) + ": " + error.what();
        }
        QCOMPARE(actual, "17: the text is not valid UTF-8");
    }

    void explainSpellsThemOut()
    {
        const Explanation explanation = explain(*menus({m_tea}), {1}, "Menu where Menu.title == 'tea'");
        QCOMPARE(explanation.terms.back().detail, R"(Menu.title is "th\\xE9")");
    }

    void rowsSortByThem()
    {
        const SnapshotPtr world = menus({m_tea, m_coffee});
        std::vector<EntityIndex> rows{1, 2};
        const TypeId type = world->schema().require("Menu");
        const auto keyOf = [&](EntityIndex row) { return world->valueOf({row}, type).read(); };
        sortRows(rows, keyOf, SortOrder::Ascending);
        QCOMPARE(rows, (std::vector<EntityIndex>{2, 1}));
    }

    void entitiesPairByThem()
    {
        const SnapshotPtr before = menus({m_tea, m_coffee});
        const SnapshotPtr after = menus({m_coffee, m_tea});
        for (const char* by : {"name", "Menu.title"})
            QCOMPARE(Pairing(*before, *after, PairBy::parse(by)).inAfter({1}), Entity{2});
    }

    void aDiffFollowsThemAsKeys()
    {
        Menu dearer = m_tea;
        dearer.prices.entries = {{"ale", 5}, {"th\xE9", 3}};
        const SnapshotPtr before = menus({m_tea});
        const SnapshotPtr after = menus({dearer});
        const Diff diff(*before, *after);
        QCOMPARE(diff.changed().size(), 1U);
        const std::vector<FieldChange> changes = diff.fieldsOf(diff.changed().front());
        QVERIFY(std::ranges::any_of(changes, [](const FieldChange& change) {
            return change.before.read() == Value(1) && change.after.read() == Value(3);
        }));
    }
};

ORRERY_SUITE(OddBytesTest)

} // namespace
} // namespace orrery::test

#include "OddBytesTest.moc"
