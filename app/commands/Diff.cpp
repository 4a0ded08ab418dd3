#include "ecs/history/Diff.h"
#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/files/ChangeFilter.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>
#include <set>

namespace orrery::cli {
namespace {

/// Leaves out the entities that only define an imported engine's types, unless they were asked for.
class ShownDiff {
public:
    ShownDiff(const FilteredDiff& diff, Definitions definitions) : m_diff(diff), m_definitions(definitions) {}

    [[nodiscard]] ShownDiff of(const FilteredDiff& other) const { return {other, m_definitions}; }
    [[nodiscard]] std::vector<Entity> added() const { return shown(m_diff.added(), m_diff.after()); }
    [[nodiscard]] std::vector<Entity> removed() const { return shown(m_diff.removed(), m_diff.before()); }

    [[nodiscard]] std::size_t countHidden() const { return m_diff.countHidden(m_definitions); }

    /// Returns whether there was any.
    template <class Visit>
    [[nodiscard]] bool forEachChange(const Visit& visit) const
    {
        bool any = false;
        for (const Diff::Entry& entry : m_diff.changed()) {
            for (const FieldChange& change :
                 isShown(entry.entity, m_diff.after()) ? m_diff.fieldsOf(entry) : std::vector<FieldChange>()) {
                visit(entry.entity, m_diff.whole().fieldName(entry, change.path), change);
                any = true;
            }
        }
        return any;
    }

    /// The full names of the changed types whose fields an importer guessed.
    [[nodiscard]] std::vector<std::string> guessedTypes() const
    {
        std::set<std::string> names;
        for (const Diff::Entry& entry : m_diff.changed()) {
            if (m_diff.whole().isGuessed(entry) && isShown(entry.entity, m_diff.after()))
                names.insert(entry.type ? m_diff.after().schema()[*entry.type].name
                                        : m_diff.before().schema()[entry.typeBefore.value_or(TypeId())].name);
        }
        return {names.begin(), names.end()};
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

    const FilteredDiff& m_diff;
    Definitions m_definitions;
};

Value authorJson(const Cause& cause)
{
    if (cause.kind == Cause::Kind::Edit)
        return "user";
    return cause.system.empty() ? Value() : Value(cause.system);
}

Value divergenceJson(const Divergence& divergence, const FilteredDiff& first)
{
    Value entity;
    Value field;
    const auto idIn = [](const WorldView& world, Entity one) { return one.isNull() ? Value() : idText(world, one); };
    if (!first.changed().empty()) {
        const Diff::Entry& entry = first.changed().front();
        const std::vector<FieldChange> changes = first.fieldsOf(entry);
        entity = idIn(first.after(), entry.entity);
        field = first.whole().fieldName(entry, changes.empty() ? FieldPath() : changes.front().path);
    } else {
        entity = first.added().empty() ? idIn(first.before(), first.removed().front())
                                       : idIn(first.after(), first.added().front());
    }
    return Value::Object{{"frame", divergence.culprit->frame()},
                         {"system", divergence.exact ? authorJson(divergence.culprit->cause) : Value()},
                         {"exact", divergence.exact},
                         {"entity", entity},
                         {"field", field}};
}

/// The members of an object. Returns whether any value changed.
bool printJsonChanges(std::ostream& out, const FilteredDiff& diff, const ShownDiff& shown)
{
    const auto ids = [](const WorldView& world, const std::vector<Entity>& entities) {
        return valueJson(world, Value::List(entities.begin(), entities.end()));
    };
    out << R"("added": )" << ids(diff.after(), shown.added()) << R"(, "removed": )"
        << ids(diff.before(), shown.removed()) << R"(, "changed": [)";
    const char* separator = "\n  ";
    const bool changed = shown.forEachChange([&](Entity entity, const std::string& field, const FieldChange& change) {
        out << std::exchange(separator, ",\n  ") << R"({"entity": )" << valueJson(diff.after(), entity)
            << R"(, "field": )" << valueJson(diff.after(), field) << R"(, "old": )"
            << valueJson(diff.before(), change.before.read()) << R"(, "new": )"
            << valueJson(diff.after(), change.after.read()) << '}';
    });
    out << (changed ? "\n]" : "]");
    return changed;
}

FilteredDiff filteredByEntity(const FrozenView& before, const FrozenView& after, const DiffRules& rules,
                              const ChangeFilter& filter, const SidePasts& pasts)
{
    Diff whole(before, after, rules);
    whole.sortByEntity();
    return {std::move(whole), filter, pasts};
}

/// Where two runs part, and how they differ there.
struct Parting {
    Divergence divergence;
    FilteredDiff diff;
};

/// Gives a world's moments, and keeps as much of their past as the query looks back to.
MomentSource momentsWithPast(CommandWorld& world, Past& past, TimeBack reach)
{
    if (reach.empty())
        return [&world] { return world.nextMoment(); };
    ++reach.frames; // The search reads ahead of what it compares.
    return [&world, &past, reach, earlier = MomentPtr()]() mutable {
        const MomentPtr moment = world.nextMoment();
        if (moment)
            past.follow(std::exchange(earlier, moment), moment, reach);
        return moment;
    };
}

bool printJsonDiff(std::ostream& out, const FilteredDiff& diff, const ShownDiff& shown,
                   const std::optional<Parting>& parting, bool isSure, const ChangeFilter& filter)
{
    out << '{';
    const bool changed = printJsonChanges(out, diff, shown);
    if (!filter.empty())
        out << R"(, "hidden": )" << shown.countHidden();
    if (!isSure)
        out << R"(, "exact": false)";
    if (diff.whole().pairedBy().kind != PairBy::Kind::Id)
        out << R"(, "pairedBy": )" << valueJson(diff.after(), diff.whole().pairedBy().text());
    if (const std::vector<std::string> guessed = shown.guessedTypes(); !guessed.empty())
        out << R"(, "guessed": )" << valueJson(diff.after(), Value::List(guessed.begin(), guessed.end()));
    if (parting) {
        out << R"(, "diverged": )" << valueJson(diff.after(), divergenceJson(parting->divergence, parting->diff))
            << R"(, "whereDiverged": {)";
        printJsonChanges(out, parting->diff, shown.of(parting->diff));
        out << '}';
    }
    out << "}\n";
    return changed;
}

Table changeTable(const FilteredDiff& diff, const ShownDiff& shown)
{
    Table table;
    for (const Entity entity : shown.added())
        table.push_back({"+", referenceText(diff.after(), entity).toStdString()});
    for (const Entity entity : shown.removed())
        table.push_back({"-", referenceText(diff.before(), entity).toStdString()});
    const auto side = [](const WorldView& world, const Ref& value) {
        return value ? valueText(world, value) : "(none)";
    };
    std::ignore = shown.forEachChange([&](Entity entity, const std::string& field, const FieldChange& change) {
        table.push_back({"~", entity.isNull() ? "" : referenceText(diff.after(), entity).toStdString(), field,
                         side(diff.before(), change.before) + " -> " + side(diff.after(), change.after)});
    });
    return table;
}

bool printTextDiff(std::ostream& out, const FilteredDiff& diff, const ShownDiff& shown,
                   const std::optional<Parting>& parting, const DiffRules& rules)
{
    if (diff.whole().pairedBy().kind != PairBy::Kind::Id) {
        out << "Entities are paired by " << printable(diff.whole().pairedBy().text())
            << (rules.pairBy.kind == PairBy::Kind::Automatic ? ", since they have other ids now.\n" : ".\n");
    }
    const Table table = changeTable(diff, shown);
    const std::size_t hidden = shown.countHidden();
    if (parting) {
        const Divergence& divergence = parting->divergence;
        out << (divergence.exact ? "The runs first differ at " : "The runs differ by ")
            << momentText(*divergence.culprit).toStdString()
            << (divergence.exact ? ".\n" : "; what came before is thinned.\n");
        printTable(out, changeTable(parting->diff, shown.of(parting->diff)), "  ");
        const char* const same = hidden == 0 ? "They end the same.\n" : "At the end, no change passes the filter.\n";
        out << (table.empty() ? same : "At the end:\n");
    } else if (table.empty()) {
        out << (hidden == 0 ? "No entity or resource differs.\n" : "No change passes the filter.\n");
    }
    printTable(out, table);
    if (hidden != 0)
        out << "The filter hides " << hidden << (hidden == 1 ? " change.\n" : " changes.\n");
    printGuesses(out, shown.guessedTypes());
    return !table.empty();
}

bool compareWorlds(CommandWorld& before, CommandWorld& after, const DiffRules& rules, const ChangeFilter& filter,
                   std::ostream& out)
{
    const TimeBack reach = filter.syntax().reach();
    const bool comparesRuns = before.options().frames.value_or(0) != 0 || (before.isRecording() && after.isRecording());
    SidePasts pasts;
    std::optional<Parting> parting;
    std::string unasked;
    if (comparesRuns) {
        const MomentSource left = momentsWithPast(before, pasts.before, reach);
        const MomentSource right = momentsWithPast(after, pasts.after, reach);
        const auto [found, doubt] = firstFilteredDivergence(left, right, rules, filter, pasts);
        unasked = doubt;
        if (found) {
            parting = Parting{*found, filteredByEntity(*found->left, *found->right, rules, filter,
                                                       {pasts.before.from(found->left->frame()),
                                                        pasts.after.from(found->right->frame())})};
        }
        for (const MomentSource* rest : {&left, &right}) {
            while (!reach.empty() && (*rest)()) {
            }
        }
    }
    before.runFrames();
    after.runFrames();
    if (const std::uint64_t left = before.trace().frame, right = after.trace().frame;
        before.options().frames && before.isRecording() != after.isRecording() && left != right) {
        report("warning", "this compares frame " + std::to_string(left) + " with frame " + std::to_string(right) +
                              ": --frames counts from where a world was saved, but from 0 in a recording");
    }

    rules.requireKnownFields(before.world().schema(), after.world().schema());
    filter.requireKnownFields(before.world().schema(), after.world().schema());
    const FilteredDiff difference = filteredByEntity(before.world(), after.world(), rules, filter, pasts);
    if (!parting) // Otherwise what the query names was there, though it may be gone by the end.
        difference.requireAsked();
    for (const std::string& note : {unasked, difference.note()}) {
        if (!note.empty())
            report("warning", note);
    }
    const ShownDiff shown(difference, before.definitions());
    const std::string doubt = "the runs may part at a moment that is missing";
    const bool isSure = !comparesRuns || parting || (before.confirmNothing(doubt) && after.confirmNothing(doubt));
    const bool changed = before.options().json
                             ? printJsonDiff(out, difference, shown, parting, isSure && unasked.empty(), filter)
                             : printTextDiff(out, difference, shown, parting, rules);
    const bool differs = changed || parting || !shown.added().empty() || !shown.removed().empty();
    if (!differs && !unasked.empty())
        throw Error("Nothing that could be asked passes the filter, so the answer is not known.");
    return differs;
}

} // namespace

bool diff(CommandWorld& before, CommandWorld& after, const DiffOptions& options, std::ostream& out)
{
    return withCaret(options.query, [&](const std::string& query) {
        return compareWorlds(before, after, options.rules, {query, options.fields, before.definitions()}, out);
    });
}

} // namespace orrery::cli
