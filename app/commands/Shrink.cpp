#include "inspector/analysis/shrink/Shrink.h"

#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/query/TextQuery.h"
#include "inspector/files/Outputs.h"

#include <ostream>

namespace orrery::cli {
namespace {

SnapshotPtr startOfShrinking(CommandWorld& world, std::uint64_t from, const FailureListener& onFailure,
                             InputTape& input)
{
    const std::string& file = world.options().file;
    const std::string lacksFrame = file + " has no frame " + std::to_string(from);
    if (isAddress(toQt(file)))
        throw Error("Cannot cut a test: a running game's systems cannot run here.");
    if (!world.isRecording()) {
        const std::uint64_t first = world.world().schedule().frame;
        if (from != 0 && from < first)
            throw Error(lacksFrame + ": it begins at frame " + std::to_string(first));
        return from == 0 ? std::make_shared<const Snapshot>(world.world())
                         : runCopyUpTo(world.world(), from, world.catalog().host({}), onFailure);
    }
    MomentPtr start;
    world.withWholeTimeline([&](const Timeline& timeline) {
        const std::size_t index = timeline.indexAtFrame(from);
        start = timeline[index];
        input = InputTape::of(timeline, index, start->frame() + world.options().frames.value_or(0));
    });
    if (from != 0 && start->frame() != from)
        throw Error(lacksFrame + "; the nearest is " + std::to_string(start->frame()));
    return start->snapshot();
}

} // namespace

bool shrink(CommandWorld& world, const ShrinkOptions& options, std::ostream& out)
{
    world.requireSeparate(options.path);
    if (toQt(options.breakQuery).trimmed().isEmpty())
        throw Error("--break needs a query, such as \"Health where Health.value <= 0\".");
    const QuerySyntax syntax = withCaret(options.breakQuery, parseQuery);
    const FailureListener onFailure = [&world](const std::string& text) { world.reportFailure(text); };
    InputTape input;
    const SnapshotPtr start = startOfShrinking(world, options.from, onFailure, input);
    const ShrinkQuestion question{start,
                                  {{Breakpoint::Kind::StartsMatching, options.breakQuery}},
                                  world.options().frames.value_or(0),
                                  onFailure,
                                  input};
    const std::optional<CutTest> test = cutTest(question, world.catalog().host({}), terminalProgress());
    if (!test) {
        withCaret(options.breakQuery, [&](const std::string& /*text*/) { return checkQuery(*question.start, syntax); });
        if (world.options().json)
            out << "{\"hit\": null}\n";
        else
            out << "Nothing starts to match up to frame "
                << question.start->schedule().frame + question.frames -
                       (question.start->schedule().inFrame && question.frames != 0 ? 1 : 0)
                << ", so nothing was written.\n";
        return true;
    }
    for (const std::string& warning : test->warnings)
        report("warning", warning);
    const QString path = toQt(options.path);
    saveFile(path, [&](const TextSink& file) {
        compressInto(file, compressionForName(path), [&test](const TextSink& sink) { sink(test->text); });
        return std::vector<std::string>();
    });
    const std::string command = test->command(path).toStdString();
    if (world.options().json) {
        const Value hit = Value::Object{{"frame", test->frame}, {"what", test->what}};
        out << valueJson(*question.start, Value::Object{{"hit", hit},
                                                        {"entities", test->entities},
                                                        {"of", test->entitiesBefore},
                                                        {"frames", test->framesRun},
                                                        {"command", command.empty() ? Value() : Value(command)}})
            << '\n';
    } else {
        out << test->summary().toStdString() << '\n' << (command.empty() ? "" : printable(command) + '\n');
    }
    return false;
}

} // namespace orrery::cli
