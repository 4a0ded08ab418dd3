#include "tests/support/ComparedFiles.h"
#include "tests/support/WindowDriver.h"

#include <QToolButton>

namespace orrery::test {
namespace {

class ComparingPanelsTest : public QObject {
    Q_OBJECT

    static QByteArray heroScene(quint64 key, const QByteArray& health)
    {
        return bevyEntities({{key, bevyName("hero") + R"("g::Hp": (now: )" + health + R"(, owner: 7))"}});
    }

private Q_SLOTS:
    void savesWithoutACommonIdPairByNameUnlessToldOtherwise()
    {
        WindowDriver ui;
        ui.open(writeFile(ui.scratchFile("a.scn.ron"), heroScene(4294967300, "10")));
        ui.debugger().show(
            {.panel = "diff", .files = {writeFile(ui.scratchFile("b.scn.ron"), heroScene(8589934601, "9"))}});
        ui.settle();
        const QString change = "hero  Hp.now | 10 | 9";
        QCOMPARE(ui.text("diff", {"Entities*"}, 0), "Entities are paired by name, since they have other ids now.");
        QCOMPARE(ui.rowText("diff", {"Changed*", "hero*"}), change);
        ui.chooseInBox("diffPairBy", "id");
        QCOMPARE(ui.text("diff", {"Added*"}, 0), "Added (1)");
        ui.replaceText("diffPairField", "Hp.owner");
        QCOMPARE(ui.text("diff", {"Entities*"}, 0), "Entities are paired by Hp.owner.");
        QCOMPARE(ui.rowText("diff", {"Changed*", "hero*"}), change);
        ui.replaceText("diffIgnored", "Name, Hp.now");
        QCOMPARE(ui.find<QAbstractItemView>("diff").model()->rowCount(), 0);
    }

    void hintsAreListedAndCountedApart()
    {
        WindowDriver ui;
        ui.open(writeFile(ui.scratchFile("a.scn.ron"),
                          bevyEntities({{4294967300, R"("g::Lens": (far: inf, near: NaN))"}})));
        QCOMPARE(ui.consoleBadge(), "Console: 1 problem, 1 hint");
        ui.press(Qt::Key_1, Qt::AltModifier);
        QCOMPARE(ui.all<QWidget>("problems").size(), 1);
        QCOMPARE(ui.text("problems", {"NaN and infinity (1)", "#*"}, 2), "it is NaN");
        QCOMPARE(ui.text("problems", {"NaN and infinity: hints (1)", "#*"}, 2), "it is Inf");
    }

    void aForeignWorldStepsWithoutOurTimeOrTypes()
    {
        WindowDriver ui;
        ui.open(writeFile(ui.scratchFile("a.scn.ron"), heroScene(4294967300, "10")));
        ui.stepFrames(2);
        QCOMPARE(ui.world().schedule().frame, 2U);
        QVERIFY(offeredTypes(ui.world(), Role::Resource).empty());
        QCOMPARE(offeredTypes(ui.world(), Role::Component).size(), 2U);
    }
};

ORRERY_SUITE(ComparingPanelsTest)

} // namespace
} // namespace orrery::test

#include "ComparingPanelsTest.moc"
