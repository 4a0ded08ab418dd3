#include "inspector/panels/explain/VerdictRows.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QCoreApplication>

namespace orrery {
namespace {

struct VerdictWords {
    Q_DECLARE_TR_FUNCTIONS(VerdictRows)
};

bool computesAnything(const ExpressionSyntax& expression)
{
    return expression.op >= ExpressionSyntax::Op::Add || expression.operand.namesEntity ||
           std::ranges::any_of(expression.operands, computesAnything);
}

/// Such a condition and its values are too long to share a line.
bool isComputedCondition(const Verdict& verdict)
{
    try {
        return verdict.operands.empty() && !verdict.detail.empty() && computesAnything(parseExpression(verdict.text));
    } catch (const QueryError&) {
        return false; // It is a term, or a system.
    }
}

/// A part that fails inside a term that passes, as in Not, is nothing to mend.
OutlineRow verdictRowWithin(const Verdict& verdict, bool isHarmless)
{
    OutlineRow row{{toQt(verdict.text), VerdictWords::tr("unknown"), toQt(verdict.detail)}, OutlineRow::Tone::Warning};
    if (verdict.passed) {
        const bool passed = *verdict.passed;
        row.cells[1] = passed ? VerdictWords::tr("pass") : VerdictWords::tr("fail");
        row.tone = passed ? OutlineRow::Tone::Plain : OutlineRow::Tone::Bad;
        row.icon = passed ? namedIcon("check", goodColor()) : namedIcon("close", errorColor());
    }
    if (isHarmless) {
        row.tone = OutlineRow::Tone::Muted;
        row.icon = {};
    }
    if (isComputedCondition(verdict)) {
        row.cells.resize(1);
        const QStringList values = toQt(printable(verdict.detail)).split("; ");
        return row.withChildrenOf(std::vector(values.begin(), values.end()), [isHarmless](const QString& value) {
            return OutlineRow{{value}, isHarmless ? OutlineRow::Tone::Muted : OutlineRow::Tone::Plain};
        });
    }
    return row.withChildrenOf(verdict.operands, [isMet = isHarmless || verdict.passed == true](const Verdict& part) {
        return verdictRowWithin(part, isMet);
    });
}

/// The values that decided it, which for a modifier are those of its parts.
QString groundsOf(const Verdict& verdict)
{
    QStringList parts{toQt(verdict.detail)};
    for (const Verdict& operand : verdict.detail.empty() ? verdict.operands : std::vector<Verdict>())
        parts << groundsOf(operand);
    parts.removeAll(QString());
    return parts.join(", ");
}

/// Null if none has that result.
const Verdict* firstWith(const std::vector<Verdict>& verdicts, std::optional<bool> result)
{
    const auto found = std::ranges::find(verdicts, result, &Verdict::passed);
    return found == verdicts.end() ? nullptr : &*found;
}

/// Of queries that all fail, the one that the entity comes nearest to matching.
const Verdict& nearestOf(const std::vector<Verdict>& queries)
{
    return *std::ranges::min_element(queries, {}, [](const Verdict& query) {
        return std::pair(std::ranges::count(query.operands, false, &Verdict::passed),
                         -std::ranges::count(query.operands, true, &Verdict::passed));
    });
}

/// Why it fails or cannot be told, in a few words. Of equal queries, one speaks for all.
std::string firstReason(const Explanation& explanation)
{
    const std::optional<bool> matches = explanation.matches();
    const Verdict* term = matches == true ? nullptr : firstWith(explanation.terms, matches);
    if (term && explanation.isOfEqualQueries && matches == false)
        term = &nearestOf(explanation.terms);
    if (term && explanation.isOfEqualQueries && !term->operands.empty())
        term = firstWith(term->operands, matches);
    if (!term)
        return {};
    if (!matches)
        return VerdictWords::tr("perhaps, by %1").arg(toQt(term->text)).toStdString();
    const std::string grounds = groundsOf(*term).toStdString();
    return grounds.ends_with(term->text) ? grounds : term->text + ": " + grounds;
}

Verdict verdictOfSystem(const Snapshot& world, Entity entity, const SystemInfo& system)
{
    Verdict whole{system.name, std::nullopt};
    try {
        const Explanation explanation = explain(world, entity, world.schedule(), system);
        whole = {system.name, explanation.matches(), firstReason(explanation), explanation.terms};
        std::ranges::copy_if(explanation.schedule, std::back_inserter(whole.operands),
                             [](const Verdict& verdict) { return verdict.passed == false; });
        if (const Verdict* obstacle = firstWith(explanation.schedule, false); obstacle && whole.passed != false) {
            whole.passed = false;
            whole.detail = obstacle->text + ": " + obstacle->detail;
        }
    } catch (const QueryError& error) {
        whole.detail = error.what();
    }
    if (!system.skipReason.empty()) {
        whole.passed = false;
        whole.detail = VerdictWords::tr("it did not run: %1").arg(toQt(system.skipReason)).toStdString();
    } else if (system.queries.empty()) {
        // A game that was recorded or attached to does not tell them.
        whole.passed.reset();
        whole.detail =
            (system.access.exclusive ? VerdictWords::tr("its query is not known") : VerdictWords::tr("it has no query"))
                .toStdString();
    }
    return whole;
}

OutlineRow systemRow(const Verdict& verdict)
{
    OutlineRow row = verdictRow(verdict);
    row.tone = verdict.passed ? OutlineRow::Tone::Plain : OutlineRow::Tone::Muted;
    if (!verdict.passed)
        row.icon = namedIcon("why");
    return row;
}

} // namespace

OutlineRow verdictRow(const Verdict& verdict)
{
    return verdictRowWithin(verdict, false);
}

SystemVerdicts SystemVerdicts::of(const Snapshot& world, Entity entity, const std::stop_token& stop)
{
    SystemVerdicts verdicts;
    for (const SystemInfo& system : world.schedule().systems) {
        throwIfStopped(stop);
        if (world.isAlive(entity) && !system.isSync)
            (system.isBuiltIn ? verdicts.builtIn : verdicts.own).push_back(verdictOfSystem(world, entity, system));
    }
    std::ranges::stable_sort(verdicts.own, std::greater(), &Verdict::passed);
    std::ranges::stable_sort(verdicts.builtIn, std::greater(), &Verdict::passed);
    return verdicts;
}

OutlineRow SystemVerdicts::outline() const
{
    std::vector<OutlineRow> groups;
    for (const auto& [result, title] :
         {std::pair(std::optional(true), VerdictWords::tr("The engine's that work on it")),
          {false, VerdictWords::tr("The engine's that do not")},
          {std::nullopt, VerdictWords::tr("The engine's others")}}) {
        const auto alike = std::ranges::equal_range(builtIn, result, std::greater(), &Verdict::passed);
        if (!alike.empty())
            groups.push_back(OutlineRow::heading(title, alike.size())
                                 .withChildrenOf(std::vector(alike.begin(), alike.end()), systemRow));
    }
    const OutlineRow listed = OutlineRow().withChildrenOf(own, systemRow);
    OutlineRow root{.childCount = listed.childCount + groups.size()};
    root.childAt = [listed, groups](std::size_t i) {
        return i < listed.childCount ? listed.childAt(i) : groups[i - listed.childCount];
    };
    return root;
}

} // namespace orrery
