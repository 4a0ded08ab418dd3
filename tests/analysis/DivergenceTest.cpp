#include "inspector/analysis/Divergence.h"
#include "tests/support/Recorded.h"

namespace orrery::test {
namespace {

class DivergenceTest : public QObject {
    Q_OBJECT

    static QString partingOf(const Recorded& left, const Recorded& right)
    {
        const std::optional<Divergence> found =
            firstDivergence(momentsOf(left.timeline()), momentsOf(right.timeline()));
        if (!found)
            return "never";
        return QString("%1:%2%3")
            .arg(found->right->frame())
            .arg(found->right->cause.text().c_str(), found->exact ? "" : "?");
    }

    static void fillCounter(Registry& registry, int limit)
    {
        registry.spawn(A(), B());
        registry.addSystem("Count", countUp);
        registry.addSystem("Cap", [limit](const Query<const A, B>& rows) {
            rows.each([limit](const A& a, B& b) { b.value = std::min(a.value, limit); });
        });
        registry.addSystem("Idle", [](const Query<const A>&) {});
    }

private Q_SLOTS:
    void twoRunsGiveTheirFirstDivergingMoment()
    {
        std::array<Recorded, 4> runs;
        const std::array limits{9, 9, 3, 3};
        for (std::size_t i = 0; i < runs.size(); ++i) {
            fillCounter(runs[i].registry, limits[i]);
            runs[i].start(i == 3 ? 1 : History::defaultBudget);
        }
        // Neither an edit without effect on values nor a system that is switched off puts the runs out of step.
        runs[1].edit([&] { runs[1].registry.schedule().handle("Idle").setEnabled(false); });
        for (Recorded& world : runs)
            world.run(6);
        QCOMPARE(partingOf(runs[0], runs[1]), "never");
        QCOMPARE(partingOf(runs[0], runs[2]), "4:Cap");
        QCOMPARE(partingOf(runs[0], runs[3]), "6:Idle?");
        runs[1].edit([&] { runs[1].registry.require<A>({1}).value = 0; });
        QCOMPARE(partingOf(runs[0], runs[1]), "6:Edit");
    }
};

ORRERY_SUITE(DivergenceTest)

} // namespace
} // namespace orrery::test

#include "DivergenceTest.moc"
