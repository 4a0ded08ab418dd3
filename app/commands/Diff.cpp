#include "ecs/history/Diff.h"
#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/analysis/desync/DivergenceText.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>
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

Value::Object reachJson(const RunComparison& runs, const Reach& reach)
{
    const auto orNull = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
    const bool isEdit = reach.exact && reach.system.empty() && reach.cause.kind == Cause::Kind::Edit;
    Value::Object json{{"frame", reach.place.frame},
                       {"system", isEdit ? Value("user") : orNull(reach.system)},
                       {"exact", reach.exact},
                       {"entity", orNull(reach.entityId)},
                       {"field", orNull(reach.field)}};
    if (reach.exact && reach.cause.kind == Cause::Kind::Jump)
        json.emplace_back("jump", true);
    if (reach.exact && reach.cause.kind == Cause::Kind::Stray)
        json.emplace_back("among", reach.cause.edit);
    const auto isRenumbered = [](const Timeline& run) { return run.back()->framesRewound != 0; };
    if (runs.offset != 0 || !runs.frameField.empty() || std::ranges::any_of(runs.timelines, isRenumbered))
        json.emplace_back("recordedFrames", Value::List{reach.place.recorded[0], reach.place.recorded[1]});
    return json;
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

/// What `diff` has to say. `runs` is empty for two single worlds, and `parting` for runs that agree.
struct DiffAnswer {
    std::optional<RunComparison> runs;
    std::optional<DiffAtPlace> parting;
    std::optional<DiffAtPlace> lasting;
    std::optional<DiffAtPlace> end;
    std::string pairedBy;
    std::array<QString, 2> names;
};

void printJsonParting(std::ostream& out, const RunComparison& runs, const DiffAtPlace& parting, const ShownDiff& shown)
{
    const Reach& first = runs.reached.front();
    const auto valueOn = [&](std::size_t side) {
        // A map's entry or a relationship's pair has no path that a Subject could follow.
        const std::vector<FieldChange> changes = parting.diff.changed().empty()
                                                     ? std::vector<FieldChange>()
                                                     : parting.diff.fieldsOf(parting.diff.changed().front());
        const FieldChange change = changes.empty() ? FieldChange() : changes.front();
        const Ref value = side == 0 ? change.before : change.after;
        return valueJson(*parting.moments[side], value.read());
    };
    const WorldView& world = parting.diff.after();
    Value::Object diverged = reachJson(runs, first);
    if (const Entity old = first.entities[0]; !old.isNull() && idText(parting.diff.before(), old) != first.entityId)
        diverged.emplace_back("oldEntity", idText(parting.diff.before(), old));
    std::string members = valueJson(world, diverged);
    members.pop_back();
    out << R"(, "diverged": )" << members << R"(, "old": )" << valueOn(0) << R"(, "new": )" << valueOn(1)
        << R"(}, "whereDiverged": {)";
    printJsonChanges(out, parting.diff, shown.of(parting.diff));
    out << R"(}, "reached": [)";
    for (const char* separator = "\n  "; const Reach& reach : runs.reached)
        out << std::exchange(separator, ",\n  ") << valueJson(world, reachJson(runs, reach));
    out << "\n], " << R"("spread": [)";
    for (const char* separator = "\n  "; const Spread& one : runs.spread) {
        out << std::exchange(separator, ",\n  ") << R"({"frame": )" << one.place.frame << R"(, "entities": )"
            << one.entities << R"(, "fields": )" << one.fields << '}';
    }
    const std::optional<std::int64_t> again = runs.meetsAgain();
    out << "\n], " << R"("meetsAgain": )" << (again ? std::to_string(*again) : "null");
    if (runs.lasting)
        out << R"(, "partsForGood": )" << valueJson(world, reachJson(runs, runs.reached[*runs.lasting]));
}

Value alignmentJson(const RunComparison& runs)
{
    Value::Object json{{"from", runs.first ? Value(runs.first->frame) : Value()},
                       {"to", runs.last ? Value(runs.last->frame) : Value()},
                       {"offset", runs.offset},
                       {"offsetFound", runs.isOffsetFound},
                       {"rollbacks", Value::List{runs.rollbacks[0], runs.rollbacks[1]}}};
    if (runs.closestOffset)
        json.emplace_back("closestOffset", *runs.closestOffset);
    if (runs.agreesAtClosest)
        json.emplace_back("agreesAtClosest", true);
    if (!runs.reordered.empty())
        json.emplace_back("reordered", Value::List(runs.reordered.begin(), runs.reordered.end()));
    if (!runs.frameField.empty())
        json.emplace_back("frameBy", runs.frameField);
    if (!runs.localTypes.empty())
        json.emplace_back("local", Value::List(runs.localTypes.begin(), runs.localTypes.end()));
    return json;
}

bool printJsonDiff(std::ostream& out, const FilteredDiff& diff, const ShownDiff& shown, const DiffAnswer& answer,
                   bool isSure, const ChangeFilter& filter)
{
    out << '{';
    const bool changed = printJsonChanges(out, diff, shown);
    if (!filter.empty())
        out << R"(, "hidden": )" << shown.countHidden();
    if (!isSure)
        out << R"(, "exact": false)";
    if (answer.pairedBy != "id")
        out << R"(, "pairedBy": )" << valueJson(diff.after(), answer.pairedBy);
    if (const std::vector<std::string> guessed = shown.guessedTypes(); !guessed.empty())
        out << R"(, "guessed": )" << valueJson(diff.after(), Value::List(guessed.begin(), guessed.end()));
    if (answer.runs)
        out << R"(, "compared": )" << valueJson(diff.after(), alignmentJson(*answer.runs));
    if (answer.runs && answer.parting)
        printJsonParting(out, *answer.runs, *answer.parting, shown);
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
    const auto side = [&diff](const WorldView& world, const Ref& value) -> std::string {
        // An id alone says little where the two worlds give out other ones.
        if (value && value.type->kind == Kind::Entity && diff.whole().pairedBy().kind != PairBy::Kind::Id)
            return referenceText(world, *static_cast<const Entity*>(value.data)).toStdString();
        return value ? valueText(world, value) : "(none)";
    };
    std::ignore = shown.forEachChange([&](Entity entity, const std::string& field, const FieldChange& change) {
        table.push_back({"~", entity.isNull() ? "" : referenceText(diff.after(), entity).toStdString(), field,
                         side(diff.before(), change.before) + " -> " + side(diff.after(), change.after)});
    });
    return table;
}

void printParting(std::ostream& out, const RunComparison& runs, const FilteredDiff& parting, const ShownDiff& shown)
{
    const Reach& first = runs.reached.front();
    if (differsFromTheOutset(runs)) {
        out << "The runs already differ in frame " << placeFrameText(runs, first.place, {}).toStdString()
            << ", the first that both have.\n";
    } else {
        out << (first.exact ? "The runs first differ at " : "The runs differ by ")
            << reachMomentText(runs, first, {}).toStdString()
            << (first.exact ? ".\n" : "; what came before is thinned.\n");
    }
    printTable(out, changeTable(parting, shown.of(parting)), "  ");
    // The table above has said all there is of a difference that stays in its moment.
    if (runs.reached.back().place.step != first.place.step) {
        Table reached{{"Frame", "By", "Field", "First on"}};
        for (const Reach& reach : runs.reached) {
            reached.push_back({placeFrameText(runs, reach.place, {}).toStdString(),
                               reachAuthorText(reach).toStdString(),
                               reach.field.empty() ? "(in one run only)" : reach.field, reach.entityText});
        }
        out << "The difference reaches, in this order:\n";
        printTable(out, reached, "  ");
    }
    if (runs.spread.size() > 1) {
        // Frames ever further apart, so that a run of any length takes a few lines.
        Table spread{{"Frame"}, {"Entities"}, {"Fields"}};
        for (std::size_t next = 0, i = 0; i + 1 < runs.spread.size(); next = (next * 2) + 1) {
            i = std::min(next, runs.spread.size() - 1);
            spread[0].push_back(std::to_string(runs.spread[i].place.frame));
            spread[1].push_back(std::to_string(runs.spread[i].entities));
            spread[2].push_back(std::to_string(runs.spread[i].fields));
        }
        out << spreadText(runs, 0).toStdString() << '\n';
        printTable(out, spread, "  ");
    }
}

bool printTextDiff(std::ostream& out, const FilteredDiff& diff, const ShownDiff& shown, const DiffAnswer& answer,
                   const DiffRules& rules)
{
    QStringList notes = answer.runs ? alignmentNotes(*answer.runs, answer.names, 0) : QStringList();
    notes << pairingText(answer.pairedBy, rules.pairBy);
    notes.removeAll(QString());
    for (const QString& note : std::as_const(notes))
        out << note.toStdString() << '\n';
    const Table table = changeTable(diff, shown);
    const std::size_t hidden = shown.countHidden();
    if (answer.runs && answer.parting) {
        printParting(out, *answer.runs, answer.parting->diff, shown);
        if (answer.runs->lasting && answer.lasting) {
            const Reach& reach = answer.runs->reached[*answer.runs->lasting];
            out << (reach.exact ? "They part for good at " : "They have parted for good by ")
                << reachMomentText(*answer.runs, reach, {}).toStdString() << ".\n";
            printTable(out, changeTable(answer.lasting->diff, shown.of(answer.lasting->diff)), "  ");
        }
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

DiffAnswer compareRunsOf(CommandWorld& before, CommandWorld& after, RunQuestion question)
{
    const bool areRecordings = before.isRecording() && after.isRecording();
    if (!areRecordings) {
        question.offset = question.offset.value_or(0);
        question.frameField = question.frameField.empty() ? std::string(recordedFrames) : question.frameField;
    }
    DiffAnswer answer;
    const auto compare = [&](const Timeline& left, const Timeline& right) {
        question.rules.requireKnownFields(left.back()->schema(), right.back()->schema());
        question.filter.requireKnownFields(left.back()->schema(), right.back()->schema());
        const RunComparison& runs = answer.runs.emplace(compareRuns(left, right, question, {}, terminalProgress()));
        answer.parting.reset();
        answer.lasting.reset();
        answer.end.reset();
        if (runs.lasting)
            answer.lasting.emplace(runs.diffAt(runs.reached[*runs.lasting].place));
        if (!runs.reached.empty())
            answer.parting.emplace(runs.diffAt(runs.reached.front().place));
        // Two recordings seldom stop in the same frame. A world has been run for just the frames that were asked for.
        if (runs.last && (areRecordings || runs.lastFrames[0] == runs.lastFrames[1])) {
            answer.end.emplace(runs.diffAt(*runs.last));
            answer.pairedBy = runs.pairedBy(*runs.last);
        }
    };
    // Either is called again if reading has brought damage to light.
    before.withTimeline([&](const Timeline& left) {
        if (answer.runs)
            compare(left, Timeline(answer.runs->timelines[1]));
        else
            after.withTimeline([&](const Timeline& right) { compare(left, right); });
    });
    return answer;
}

FilteredDiff diffOfEnds(CommandWorld& before, CommandWorld& after, const RunQuestion& question,
                        const DiffAnswer& answer)
{
    question.rules.requireKnownFields(before.world().schema(), after.world().schema());
    question.filter.requireKnownFields(before.world().schema(), after.world().schema());
    const auto pastOf = [&answer](std::size_t side) {
        return answer.runs ? Past(answer.runs->timelines[side], answer.runs->timelines[side].back()->frame()) : Past();
    };
    Diff whole(before.world(), after.world(), question.rules);
    whole.sortByEntity();
    return {std::move(whole), question.filter, {pastOf(0), pastOf(1)}};
}

bool compareWorlds(CommandWorld& before, CommandWorld& after, const RunQuestion& question, std::ostream& out)
{
    const bool comparesRuns = before.options().frames.value_or(0) != 0 || (before.isRecording() && after.isRecording());
    if (!comparesRuns && (question.offset || !question.frameField.empty()))
        throw Error("--offset and --frame-by are for two recordings, or for worlds that run for some --frames");
    DiffAnswer answer = comparesRuns ? compareRunsOf(before, after, question) : DiffAnswer();
    if (!comparesRuns) {
        before.runFrames();
        after.runFrames();
    }
    if (const std::uint64_t left = before.trace().frame, right = after.trace().frame;
        !answer.end && before.options().frames && before.isRecording() != after.isRecording() && left != right) {
        report("warning", "this compares frame " + std::to_string(left) + " with frame " + std::to_string(right) +
                              ": --frames counts from where a world was saved, but from 0 in a recording");
    }
    const FilteredDiff difference = answer.end ? answer.end->diff : diffOfEnds(before, after, question, answer);
    if (!answer.end)
        answer.pairedBy = difference.whole().pairedBy().text();
    answer.names = {toQt(printable(before.options().file)), toQt(printable(after.options().file))};
    const bool parting = answer.parting.has_value();
    const std::string unasked = answer.runs ? answer.runs->doubt : std::string();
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
                             ? printJsonDiff(out, difference, shown, answer, isSure && unasked.empty(), question.filter)
                             : printTextDiff(out, difference, shown, answer, question.rules);
    const bool differs = changed || parting || !shown.added().empty() || !shown.removed().empty();
    if (!differs && !unasked.empty())
        throw Error("Nothing that could be asked passes the filter, so the answer is not known.");
    return differs;
}

} // namespace

bool diff(CommandWorld& before, CommandWorld& after, const DiffOptions& options, std::ostream& out)
{
    return withCaret(options.query, [&](const std::string& query) {
        return compareWorlds(
            before, after,
            {options.rules, {query, options.fields, before.definitions()}, options.offset, options.frameField}, out);
    });
}

} // namespace orrery::cli
