#include "app/commands/Subcommands.h"

#include "app/commands/Output.h"
#include "ecs/BuiltIns.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/history/Diff.h"
#include "ecs/history/Divergence.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>

namespace orrery::cli {
namespace {

/// Leaves out the entities that only define an imported engine's types, unless they were asked for.
class ShownDiff {
public:
    ShownDiff(const Diff& diff, Definitions definitions) : m_diff(diff), m_definitions(definitions) {}

    [[nodiscard]] std::vector<Entity> added() const { return shown(m_diff.added(), m_diff.after()); }
    [[nodiscard]] std::vector<Entity> removed() const { return shown(m_diff.removed(), m_diff.before()); }

    /// Returns whether there was any.
    template <class Visit>
    [[nodiscard]] bool forEachChange(const Visit& visit) const
    {
        bool any = false;
        for (const Diff::Entry& entry : m_diff.changed()) {
            for (const FieldChange& change :
                 isShown(entry.entity, m_diff.after()) ? m_diff.fieldsOf(entry) : std::vector<FieldChange>()) {
                visit(entry.entity, m_diff.fieldName(entry, change.path), change);
                any = true;
            }
        }
        return any;
    }

private:
    [[nodiscard]] bool isShown(Entity entity, const WorldView& world) const
    {
        return m_definitions == Definitions::Shown || !world.hasType(entity, intrinsic::definition);
    }

    [[nodiscard]] std::vector<Entity> shown(std::vector<Entity> entities, const WorldView& world) const
    {
        std::erase_if(entities, [&](Entity entity) { return !isShown(entity, world); });
        return entities;
    }

    const Diff& m_diff;
    Definitions m_definitions;
};

Value authorJson(const Cause& cause)
{
    if (cause.kind == Cause::Kind::Edit)
        return "user";
    return cause.system.empty() ? Value() : Value(cause.system);
}

bool printJsonDiff(std::ostream& out, const Diff& diff, const ShownDiff& shown,
                   const std::optional<Divergence>& divergence)
{
    const auto ids = [](const WorldView& world, const std::vector<Entity>& entities) {
        return valueJson(world, Value::List(entities.begin(), entities.end()));
    };
    out << R"({"added": )" << ids(diff.after(), shown.added()) << R"(, "removed": )"
        << ids(diff.before(), shown.removed()) << R"(, "changed": [)";
    const char* separator = "\n  ";
    const bool changed = shown.forEachChange([&](Entity entity, const std::string& field, const FieldChange& change) {
        out << std::exchange(separator, ",\n  ") << R"({"entity": )" << valueJson(diff.after(), entity)
            << R"(, "field": )" << valueJson(diff.after(), field) << R"(, "old": )"
            << valueJson(diff.before(), change.before.read()) << R"(, "new": )"
            << valueJson(diff.after(), change.after.read()) << '}';
    });
    out << (changed ? "\n]" : "]");
    if (divergence) {
        const Value system = authorJson(divergence->culprit->cause);

        out << R"(, "diverged": )"
            << valueJson(diff.after(), Value::Object{{"frame", divergence->culprit->frame()},
                                                     {"system", divergence->exact ? system : Value()},
                                                     {"exact", divergence->exact}});
    }
    out << "}\n";
    return changed;
}

bool printTextDiff(std::ostream& out, const Diff& diff, const ShownDiff& shown,
                   const std::optional<Divergence>& divergence)
{
    Table table;
    for (const Entity entity : shown.added())
        table.push_back({"+", referenceText(diff.after(), entity).toStdString()});
    for (const Entity entity : shown.removed())
        table.push_back({"-", referenceText(diff.before(), entity).toStdString()});
    const auto side = [](const WorldView& world, const Ref& value) {
        return value ? valueText(world, value) : "(none)";
    };
    const bool changed = shown.forEachChange([&](Entity entity, const std::string& field, const FieldChange& change) {
        table.push_back({"~", entity.isNull() ? "" : referenceText(diff.after(), entity).toStdString(), field,
                         side(diff.before(), change.before) + " -> " + side(diff.after(), change.after)});
    });
    if (divergence) {
        out << (divergence->exact ? "The runs first differ at " : "The runs differ by ")
            << momentText(*divergence->culprit).toStdString()
            << (divergence->exact ? ".\n" : "; what came before is thinned.\n");
    }
    if (table.empty())
        out << (divergence ? "They end the same.\n" : "No entity or resource differs.\n");
    printTable(out, table);
    return changed;
}

} // namespace

bool diff(CommandWorld& before, CommandWorld& after, double tolerance, std::ostream& out)
{
    std::optional<Divergence> divergence;
    if (before.options().frames.value_or(0) != 0 || (before.isRecording() && after.isRecording()))
        divergence = firstDivergence([&before] { return before.nextMoment(); }, [&after] { return after.nextMoment(); },
                                     tolerance);
    before.runFrames();
    after.runFrames();
    if (const std::uint64_t left = before.trace().frame, right = after.trace().frame;
        before.options().frames && before.isRecording() != after.isRecording() && left != right) {
        report("warning", "this compares frame " + std::to_string(left) + " with frame " + std::to_string(right) +
                              ": --frames counts from where a world was saved, but from 0 in a recording");
    }

    Diff difference(before.world(), after.world(), tolerance);
    difference.sortByEntity();
    const ShownDiff shown(difference, before.definitions());
    const bool changed = (before.options().json ? printJsonDiff : printTextDiff)(out, difference, shown, divergence);
    return changed || !shown.added().empty() || !shown.removed().empty();
}

} // namespace orrery::cli
