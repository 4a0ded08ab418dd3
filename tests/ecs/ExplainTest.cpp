#include "ecs/query/Explain.h"
#include "tests/support/Checks.h"

namespace orrery::test {
namespace {

class ExplainTest : public QObject {
    Q_OBJECT

    static QString spelled(const std::vector<Verdict>& verdicts)
    {
        QStringList lines;
        for (const Verdict& verdict : verdicts) {
            const char* sign = verdict.passed.value_or(false) ? "+" : "-";
            lines << QString::fromStdString((verdict.passed ? sign : "?") + verdict.text + ": " + verdict.detail) +
                         (verdict.operands.empty() ? "" : " [" + spelled(verdict.operands) + ']');
        }
        return lines.join("; ");
    }

    struct Odd {
        bool operator()(int value, int /*unused*/) const { return value % 2 == 1; }
    };

private Q_SLOTS:
    void everyFailureIsGivenWithItsValues()
    {
        Registry registry;
        fillSixEntities(registry);
        const Explanation explanation =
            explain(registry, {2}, "A, B, C where A.value > 5 and A.value < B.value and A.value == 2");
        QCOMPARE(explanation.matches(), false);
        QCOMPARE(spelled(explanation.terms),
                 R"(+A: has A {"value": 2}; -B: has no B; -C: has no C; -A.value > 5: A.value is 2; )"
                 "-A.value < B.value: A.value is 2, has no B; +A.value == 2: A.value is 2");
    }

    void nestedModifiersMakeATree()
    {
        Registry registry;
        fillSixEntities(registry);
        QCOMPARE(spelled(explain(registry, {6}, "Xor(Not(C), Maybe(C))").terms),
                 "-Xor(Not(C), Maybe(C)): 2 of 2 pass; it needs an odd number [+Not(C): has no C [-C: has no C]; "
                 "+Maybe(C): always passes; has no C [-C: has no C]]");
    }

    void itAgreesWithTheQuery()
    {
        Registry registry;
        fillSixEntities(registry);
        for (const char* query : {"", "Or(A, Not(B))", "A, Not(And(B, C)) where not (A.value == 2 or A.value > 4)",
                                  "B where finite(B.value)"}) {
            std::vector<Entity> explained = registry.query<Entity>().entities();
            std::erase_if(explained, [&](Entity entity) { return explain(registry, entity, query).matches() != true; });
            QCOMPARE(ids(explained), matching(registry, query));
        }
        VERIFY_CONTAINS(errorOf([&] { explain(registry, {9}, "A"); }), "Entity 9 is not alive");
    }

    void aSystemAlsoSaysWhetherItRuns()
    {
        Registry registry;
        fillSixEntities(registry);
        SystemHandle system =
            registry.addSystem("S", [](const Query<const A, Condition<&A::value, Odd, 0>>&) {}).atRate(3);
        const auto explained = [&](Entity entity) {
            return explain(registry, entity, registry.schedule().state(), system.info());
        };
        QCOMPARE(spelled(explained({}).schedule), "+enabled: ; +due in the next frame: ");
        runFrames(registry);
        system.setEnabled(false);
        QCOMPARE(spelled(explained({}).schedule),
                 "-enabled: it is disabled; -due in the next frame: it runs once in 3 turns, and is due in 2");
        VERIFY_CONTAINS(spelled(explained({5}).terms), "?Odd(A.value, 0): cannot be evaluated here");
        QCOMPARE(explained({5}).matches(), std::nullopt);
        QCOMPARE(explained({1}).matches(), false);
    }

    void eachTermSaysHowManyItRulesOut()
    {
        Registry registry;
        fillSixEntities(registry);
        QStringList steps;
        for (const Elimination& step : eliminations(registry, "A, B, Not(C) where A.value < 4"))
            steps << QString("%1 %2 %3").arg(step.text.c_str()).arg(step.alone).arg(step.remaining);
        QCOMPARE(steps.join("; "), "A 3 3; B 3 2; Not(C) 1 1; A.value < 4 2 0");
    }
};

ORRERY_SUITE(ExplainTest)

} // namespace
} // namespace orrery::test

#include "ExplainTest.moc"
