#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "inspector/analysis/hints/FlowHints.h"
#include "inspector/files/FileIndex.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>

namespace orrery::cli {
namespace {

Value problemJson(const WorldView& world, const PlacedProblem& placed)
{
    const Problem& problem = placed.problem;
    Value json = Value::Object{{"kind", std::string(kindName(problem.kind))},
                               {"level", std::string(levelName(problem.level))},
                               {"entity", problem.entity},
                               {"field", problem.field ? Value(problem.field->text(world.schema())) : Value()},
                               {"message", problem.message},
                               {"line", placed.place ? Value(placed.place->line) : Value()},
                               {"column", placed.place ? Value(placed.place->column) : Value()}};
    if (problem.evidence.empty())
        return json;
    Value::List evidence;
    evidence.reserve(problem.evidence.size());
    for (const Problem::Evidence& one : problem.evidence)
        evidence.emplace_back(Value::Object{{"frame", one.frame}, {"entity", one.entity}, {"text", one.text}});
    json["system"] = problem.system.empty() ? Value() : Value(problem.system);
    json["evidence"] = std::move(evidence);
    return json;
}

/// In the form that editors follow to a place.
std::string problemLine(const WorldView& world, const PlacedProblem& placed, std::string line)
{
    const Problem& problem = placed.problem;
    if (placed.place)
        line += ':' + std::to_string(placed.place->line) + ':' + std::to_string(placed.place->column);
    line.append(problem.level == Problem::Level::Hint ? ": hint: " : ": ").append(kindName(problem.kind)).append(": ");
    if (!problem.entity.isNull())
        line += referenceText(world, problem.entity).toStdString() + ": ";
    if (problem.field)
        line += problem.field->text(world.schema()) + ": ";
    line = printable(line + problem.message);
    for (const Problem::Evidence& one : problem.evidence)
        line += "\n  frame " + std::to_string(one.frame) + ": " + printable(one.text);
    return line;
}

/// Goes on to the frame that was asked for.
FlowFindings runForFlowHints(CommandWorld& world, const CheckOptions& options)
{
    std::optional<FlowHints> finder(std::in_place, world.catalog(), options.ignored);
    if (world.canSeek()) {
        world.withTimeline(
            [&](const Timeline& timeline) { finder.emplace(world.catalog(), options.ignored).addLatestOf(timeline); });
        return finder->findings();
    }
    if (world.isRecording()) {
        while (const MomentPtr moment = world.nextMoment())
            finder->add(moment);
        return finder->findings();
    }
    // A copy makes the moments, for as many frames as its work allows. The world itself then runs at full speed.
    finder->addRunOf(world.world(), world.options().frames.value_or(0), world.options().threads);
    FlowFindings findings = finder->findings();
    finder.reset();
    world.runFrames();
    return findings;
}

} // namespace

bool check(CommandWorld& world, const CheckOptions& options, std::ostream& out)
{
    const FlowFindings flow = runForFlowHints(world, options);
    const Snapshot& snapshot = world.world();
    const std::shared_ptr<const FileIndex> index = world.index();
    std::vector<Problem> found = findProblems(snapshot, world.definitions());
    flow.applyTo(found);
    std::vector<PlacedProblem> problems = placeProblems(std::move(found), snapshot, index.get());
    // Of a recording, or of the other dumps in a series.
    for (const std::string& damage : world.damage()) {
        if (!index || !damage.starts_with(world.fileOnShow() + ':'))
            problems.push_back({{Problem::Kind::Unreadable, damage}});
    }
    std::erase_if(problems, [&options](const PlacedProblem& placed) {
        return std::ranges::count(options.ignored, placed.problem.kind) != 0;
    });
    const auto errors = static_cast<std::size_t>(std::ranges::count(
        problems, Problem::Level::Error, [](const PlacedProblem& placed) { return placed.problem.level; }));
    if (world.options().json) {
        out << R"({"problems": [)";
        for (const PlacedProblem& placed : problems)
            out << (&placed == problems.data() ? "\n  " : ",\n  ")
                << valueJson(snapshot, problemJson(snapshot, placed));
        out << (problems.empty() ? "]" : "\n]");
        if (!flow.skipped.isEmpty())
            out << R"(, "skipped": )" << valueJson(snapshot, Value(flow.skipped.toStdString()));
        out << "}\n";
    } else {
        for (const PlacedProblem& placed : problems)
            out << problemLine(snapshot, placed, world.fileOnShow()) << '\n';
        if (!flow.skipped.isEmpty())
            report("note", flow.skipped.toStdString());
        out << (errors == 0 ? "No problems" : Counts::problems(errors).toStdString())
            << (world.hasFailed() ? " found in what could be read or run" : " found")
            << (errors == problems.size() ? "" : "; " + Counts::hints(problems.size() - errors).toStdString()) << ".\n";
    }
    return errors != 0;
}

} // namespace orrery::cli
