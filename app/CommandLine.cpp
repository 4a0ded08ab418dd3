#include "app/CommandLine.h"

#include "app/commands/Output.h"
#include "ecs/base/Text.h"
#include "inspector/files/GuessingTogether.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/sdk/ValueText.h"

#include <QByteArrayView>

#include <CLI/CLI.hpp>
#include <cmath>
#include <iostream>
#include <span>

namespace orrery::cli {
namespace {

/// CLI11 on its own would read "010" as octal and let "-1" wrap around.
CLI::Validator wholeNumber(std::uint64_t lowest, std::uint64_t highest = std::numeric_limits<std::int64_t>::max())
{
    const auto normalise = [=](std::string& text) -> std::string {
        const auto number = detail::parseExactly<std::uint64_t>(text);
        if (!number || *number < lowest || *number > highest) {
            return "expected a whole number from " + std::to_string(lowest) +
                   (highest <= maxThreadCount ? " to " + std::to_string(highest) : "") + ", found " +
                   detail::inQuotes(text);
        }
        text = std::to_string(*number);
        return {};
    };
    return {normalise, ""};
}

void addRunOptions(CLI::App& command, CommonOptions& options)
{
    command
        .add_option("--frames", options.frames,
                    "Run this many frames first (default 0), or choose a recording's frame (default: its last)")
        ->transform(wholeNumber(0))
        ->type_name("N");
    command.add_option("--threads", options.threads, "Threads to run on (default: one for each core)")
        ->transform(wholeNumber(1, maxThreadCount))
        ->type_name("N");
    command.add_flag("--definitions", options.definitions,
                     "Include entities that only define an imported engine's types");
    command.add_option("--schema", options.schema, "The schema of an EnTT snapshot (default: the one beside it)")
        ->type_name("FILE");
}

CLI::App& addSubcommand(CLI::App& app, Invocation& invocation, Invocation::Mode mode, const std::string& name,
                        const std::string& description)
{
    CLI::App& command = *app.add_subcommand(name, description);
    command
        .add_option("FILE", invocation.common.file,
                    "A world file of any supported format, a recording, a folder of dumps, or a game's URL")
        ->required();
    addRunOptions(command, invocation.common);
    command.add_flag("--json", invocation.common.json, "Print the result as JSON");
    command.add_flag_callback(
        "--partial", [&invocation] { invocation.common.damage = Damage::IsAWarning; },
        "Go on with what can be read of a damaged file");
    command.callback([&invocation, mode] { invocation.mode = mode; });
    return command;
}

void addQueryOptions(CLI::App& command, QueryOptions& options)
{
    command.add_option("TEXT", options.text, "A query, such as 'Position, Not(Velocity) where Position.x > 0'")
        ->required();
    command.add_flag("--count", options.count, "Print only the number of matches");
    command.add_flag("--csv", options.csv, "Print the result as CSV")->excludes("--json");
    command.add_option("--sort", options.sort, "Sort by a field, an expression or a column's name")->type_name("FIELD");
    command.add_flag("--desc", options.descending, "Put the highest first");
    command.add_option("--limit", options.limit, "Print at most this many rows, after sorting")
        ->transform(wholeNumber(0))
        ->type_name("N");
}

void addSeriesOptions(CLI::App& command, SeriesOptions& options)
{
    command.add_option("TEXT", options.text, "A query with select, such as 'Enemy select count()'")->required();
    command.add_option("--from", options.from, "The first frame (default: the first there is)")
        ->transform(wholeNumber(0))
        ->type_name("A");
    command.add_option("--to", options.to, "The last frame (default: a recording's last)")
        ->transform(wholeNumber(0))
        ->type_name("B");
    command.add_flag("--csv", options.csv, "Print the result as CSV")->excludes("--json");
    command.parse_complete_callback([&options] {
        if (options.from > options.to.value_or(options.from))
            throw CLI::ValidationError("--from must not be greater than --to");
    });
}

void addFormatOption(CLI::App& command, SaveOptions& options)
{
    command
        .add_option("--format", options.format,
                    "The format to save in: orrery, flecs, bevy or, for convert, recording (default: that of an "
                    "engine's file or name, or else orrery)")
        ->type_name("NAME");
}

void addRecordingOptions(CLI::App& command, Invocation& invocation)
{
    command.add_option("--break", invocation.run.breakQuery, "Stop when an entity starts to match this query")
        ->type_name("TEXT");
    command.add_option("--save", invocation.save.path, "Save the world afterwards")->type_name("OUT");
    addFormatOption(command, invocation.save);
    command.add_option("--record", invocation.run.recordPath, "Write every moment to a recording")->type_name("OUT");
    command.add_option("--trace", invocation.run.tracePath, "Write the timings as Chrome trace JSON")->type_name("OUT");
}

void addWhyOptions(CLI::App& command, QuestionOptions& options)
{
    command.add_option("ENTITY", options.entity, "An id, a name, or a path of names")->required();
    command.add_option("TEXT", options.text, "A query");
    command.add_option("--system", options.system, "Explain this system's query instead")
        ->type_name("NAME")
        ->excludes("TEXT");
}

void addBlameOptions(CLI::App& command, QuestionOptions& options)
{
    command.add_option("ENTITY", options.entity, "An id, a name, or a path of names; null for a resource")->required();
    command.add_option("FIELD", options.text, "Such as Position.x")->required();
    command.add_flag("--causes", options.causes, "Also follow the last change back through what it was made from");
}

void addShrinkOptions(CLI::App& command, ShrinkOptions& options)
{
    command.add_option("OUT", options.path, "The world file to write")->required();
    command.add_option("--break", options.breakQuery, "The query that an entity starts to match when the bug shows")
        ->required()
        ->type_name("TEXT");
    command.add_option("--from", options.from, "Start at the end of this frame (default: at the start)")
        ->transform(wholeNumber(0))
        ->type_name("A");
    command.get_option("--frames")->required()->description("How many frames to run from there, looking for a match");
}

void addDiffOptions(CLI::App& command, DiffOptions& options)
{
    const auto readTolerance = [&options](const std::string& text) {
        double& tolerance = options.rules.tolerance;
        tolerance = parseNumber(text).value_or(Value()).toDouble().value_or(-1);
        if (!std::isfinite(tolerance) || tolerance < 0)
            throw CLI::ValidationError("--tolerance: expected a number that is 0 or more, found " +
                                       detail::inQuotes(text));
    };
    command.add_option("OTHER", options.otherFile, "The new side")->required();
    command
        .add_option_function<std::string>("--tolerance", readTolerance,
                                          "Floats that differ by no more count as the same")
        ->type_name("X");
    command
        .add_option_function<std::string>(
            "--pair-by", [&options](const std::string& text) { options.rules.pairBy = PairBy::parse(text); },
            "Pair entities by id, by name or by a field (default: by id, or by name if the ids were given out anew)")
        ->type_name("id|name|FIELD");
    const auto readOffset = [&options](const std::string& text) {
        options.offset = detail::parseExactly<std::int32_t>(text);
        if (!options.offset)
            throw CLI::ValidationError("--offset: expected a whole number of frames, found " + detail::inQuotes(text));
    };
    command
        .add_option_function<std::string>("--offset", readOffset,
                                          "Frame F of OTHER is frame F + N of FILE (default: found from the worlds)")
        ->type_name("N");
    command
        .add_option("--frame-by", options.frameField,
                    "The field in which the game counts its frames (default: looked for, where the runs differ)")
        ->type_name("recorded|FIELD");
    command.add_option("--query", options.query, "Keep only the entities that match on either side")->type_name("TEXT");
    command.add_option("--field", options.fields, "Keep only this component, resource or field; may be repeated")
        ->allow_extra_args(false)
        ->type_name("FIELD");
    command.add_option("--ignore", options.rules.ignored, "Leave out a component, resource or field; may be repeated")
        ->allow_extra_args(false)
        ->type_name("FIELD");
}

void addCheckOptions(CLI::App& command, CheckOptions& options)
{
    const auto readKinds = [&options](const std::vector<std::string>& names) {
        try {
            std::ranges::transform(names, std::back_inserter(options.ignored), problemKindNamed);
        } catch (const Error& error) {
            throw CLI::ValidationError("--ignore", error.what());
        }
    };
    command
        .add_option_function<std::vector<std::string>>("--ignore", readKinds,
                                                       "Leave out a kind of problem; may be repeated")
        ->allow_extra_args(false)
        ->type_name("KIND");
}

void addClipCommand(CLI::App& app, Invocation& invocation)
{
    CLI::App& command = *app.add_subcommand("clip", "Write some frames of a recording as a recording of their own");
    command.add_option("IN", invocation.common.file, "A recording, or a folder of dumps")->required();
    command.add_option("OUT", invocation.clip.path, "The file to write")->required();
    command.add_option("--from", invocation.clip.from, "The first frame (default: the recording's first)")
        ->transform(wholeNumber(0))
        ->type_name("A");
    command.add_option("--to", invocation.clip.to, "The last frame (default: the recording's last)")
        ->transform(wholeNumber(0))
        ->type_name("B");
    command.add_flag("--json", invocation.common.json, "Print the result as JSON");
    command.callback([&invocation] {
        if (invocation.clip.from > invocation.clip.to)
            throw CLI::ValidationError("--from must not be greater than --to");
        invocation.mode = Invocation::Mode::Clip;
    });
}

void addTimingsOption(CLI::App& command, GameCommand& game)
{
    command.add_flag("--timings-only", game.timingsOnly,
                     "Let the game keep its threads; blame may then name only a range of systems");
}

void addRecordCommand(CLI::App& app, Invocation& invocation)
{
    CLI::App& command = *app.add_subcommand("record", "Run a game that has the probe, and record it");
    command.footer("The game's command comes last, after two dashes: orrery record game.orrery -- ./game --level 2");
    command.add_option("OUT", invocation.record.path, "The file to write")->required();
    command
        .add_option("--frames", invocation.common.frames, "End the game after this many frames (default: let it end)")
        ->transform(wholeNumber(0))
        ->type_name("N");
    command.add_flag("--json", invocation.common.json, "Print the result as JSON");
    addTimingsOption(command, invocation.record.game);
    command.allow_extras();
    command.callback([&invocation, &command] {
        if (const std::vector<std::string> rest = command.remaining(); !rest.empty())
            throw CLI::ValidationError(detail::inQuotes(rest.front()) +
                                       " was not expected; the game's command follows two dashes");
        invocation.mode = Invocation::Mode::Record;
    });
}

/// How many of the arguments are Orrery's own. In the other subcommands, two dashes only end the options.
std::size_t countOwnArguments(const CLI::App& app, std::span<const char* const> arguments)
{
    const auto isOtherSubcommand = [&arguments](const CLI::App* command) {
        return arguments.size() > 1 && command->get_name() == arguments[1] && command->get_name() != "record";
    };
    const auto end = app.get_subcommands(isOtherSubcommand).empty()
                         ? std::ranges::find(arguments, std::string_view("--"))
                         : arguments.end();
    return static_cast<std::size_t>(end - arguments.begin());
}

void takeGame(Invocation& invocation, std::span<const char* const> rest)
{
    if (rest.size() == 1 || (rest.empty() && invocation.mode == Invocation::Mode::Record))
        throw CLI::ValidationError("the game's command is missing; it follows two dashes, as in \"-- ./game\"");
    GameCommand& game = invocation.record.game;
    if (rest.empty() && game.timingsOnly)
        throw CLI::ValidationError("--timings-only needs a game's command, after two dashes");
    if (rest.empty())
        return;
    if (!invocation.windowFiles.empty())
        throw CLI::ValidationError("the window opens a file or runs a game, not both");
    game.words.assign(rest.begin() + 1, rest.end());
    game.stopAt = invocation.common.frames;
}

void addLessonCommand(CLI::App& app, Invocation& invocation)
{
    CLI::App& lessons = *app.add_subcommand("lesson", "Check, pack and grade lessons")->require_subcommand(1);
    LessonOptions& options = invocation.lesson;
    const auto add = [&](LessonOptions::Job job, const std::string& name, const std::string& description) {
        CLI::App* command = lessons.add_subcommand(name, description);
        command
            ->add_option("LESSON", options.lesson,
                         "A lesson's file or folder, or the number of one that comes with Orrery")
            ->required();
        return command->callback([&invocation, job] {
            invocation.mode = Invocation::Mode::Lesson;
            invocation.lesson.job = job;
        });
    };
    CLI::App& checking =
        *add(LessonOptions::Job::Check, "check", "Grade one world or hand-in, or without one, test the lesson itself");
    checking.add_option("WORLD", invocation.common.file, "The learner's world or hand-in");
    addRunOptions(checking, invocation.common);
    checking.add_flag("--json", invocation.common.json, "Print the result as JSON");

    CLI::App& grading = *add(LessonOptions::Job::Grade, "grade", "Grade a class's hand-ins into one table");
    grading.add_option("PATH", options.handIns, "Hand-ins, saved worlds, or folders of them")->required();
    grading.add_flag("--json", invocation.common.json, "Print the result as JSON");
    grading.add_flag("--csv", options.csv, "Print the result as CSV")->excludes("--json");

    CLI::App& packing = *add(LessonOptions::Job::Pack, "pack", "Test a lesson, and write it as one file");
    packing.add_option("OUT", options.output, "The file to write, such as gravity.orrery-lesson")->required();
    packing.add_flag("--assignment", options.isAssignment,
                     "Leave out the solutions, the answers and the teacher's checks");
}

/// Whether it has a finding.
bool runOn(CommandWorld& world, const Invocation& invocation)
{
    switch (invocation.mode) {
    case Invocation::Mode::Why:
        return why(world, invocation.question, std::cout);
    case Invocation::Mode::Run:
        return run(world, invocation.run, invocation.save, std::cout);
    case Invocation::Mode::Check:
        return check(world, invocation.check, std::cout);
    case Invocation::Mode::Shrink:
        return shrink(world, invocation.shrink, std::cout);
    case Invocation::Mode::Story:
        story(world, invocation.question, std::cout);
        break;
    case Invocation::Mode::Order:
        return order(world, std::cout);
    case Invocation::Mode::Info:
        info(world, std::cout);
        break;
    case Invocation::Mode::Query:
        query(world, invocation.query, std::cout);
        break;
    case Invocation::Mode::Series:
        series(world, invocation.series, std::cout);
        break;
    case Invocation::Mode::Blame:
        blame(world, invocation.question, std::cout);
        break;
    case Invocation::Mode::Clip:
        clip(world, invocation.clip, std::cout);
        break;
    default:
        convert(world, invocation.save);
    }
    return false;
}

int exitStatus(bool hasFailed, bool hasFinding)
{
    if (hasFailed)
        return exitError;
    return hasFinding ? exitFinding : exitSuccess;
}

int runDiff(const Catalog& catalog, const Invocation& invocation)
{
    CommonOptions other = invocation.common;
    other.file = invocation.diff.otherFile;
    GuessingTogether together(catalog, {toQt(invocation.common.file), toQt(other.file)}, {toQt(other.schema)});
    CommandWorld before(catalog, invocation.common, &together);
    CommandWorld after(catalog, other, &together);
    const bool differs = diff(before, after, invocation.diff, std::cout);
    return exitStatus(before.hasFailed() || after.hasFailed(), differs);
}

int runOnWorlds(const Catalog& catalog, const Invocation& invocation)
{
    if (invocation.mode == Invocation::Mode::Diff)
        return runDiff(catalog, invocation);
    CommandWorld world(catalog, invocation.common);
    const bool hasFinding = runOn(world, invocation);
    return exitStatus(world.hasFailed(), hasFinding);
}

int runLesson(const Catalog& catalog, const Invocation& invocation)
{
    return lesson(catalog, invocation.lesson, invocation.common, std::cout) ? exitFinding : exitSuccess;
}

} // namespace

std::variant<Invocation, int> parseCommandLine(int argc, const char* const* argv)
{
    using Mode = Invocation::Mode;
    Invocation invocation;

    CLI::App app("Orrery, a debugger for entity component systems. Without a subcommand it opens the window.",
                 "orrery");
    app.set_version_flag("--version", "orrery " ORRERY_VERSION);
    app.require_subcommand(0, 1);
    app.footer("To run a game that has the probe in the window: orrery [--frames N] [--timings-only] -- COMMAND...");
    app.add_option("FILE", invocation.windowFiles,
                   "The world to open, several dumps, their folder, or a game's URL (default: an example)");
    app.add_option("--screenshot", invocation.screenshot, "Save a picture of the window and exit")
        ->type_name("OUT.png");
    addRunOptions(app, invocation.common);
    addTimingsOption(app, invocation.record.game);

    addSubcommand(app, invocation, Mode::Info, "info", "Summarise a world");
    addQueryOptions(addSubcommand(app, invocation, Mode::Query, "query", "List the entities that match a query"),
                    invocation.query);
    addSeriesOptions(
        addSubcommand(app, invocation, Mode::Series, "series", "Give a query's columns at the end of each frame"),
        invocation.series);
    addWhyOptions(
        addSubcommand(app, invocation, Mode::Why, "why", "Explain why an entity matches a query or a system, or not"),
        invocation.question);
    addRecordingOptions(
        addSubcommand(app, invocation, Mode::Run, "run", "Run frames, and report the last one's systems and batches"),
        invocation);
    addBlameOptions(
        addSubcommand(app, invocation, Mode::Blame, "blame", "List who changed a field, and where its NaN came from"),
        invocation.question);
    addSubcommand(app, invocation, Mode::Story, "story", "List all that happened to an entity, living or dead")
        .add_option("ENTITY", invocation.question.entity, "An id, a name, or a path of names")
        ->required();
    addShrinkOptions(addSubcommand(app, invocation, Mode::Shrink, "shrink",
                                   "Save the fewest entities that still show a bug, as a world file"),
                     invocation.shrink);
    addSubcommand(app, invocation, Mode::Order, "order", "Find the pairs of systems whose order changes a value")
        .get_option("--frames")
        ->description("Run and test this many frames, or look at a recording up to this one (default: its last)");
    addDiffOptions(addSubcommand(app, invocation, Mode::Diff, "diff", "Compare two worlds or two runs"),
                   invocation.diff);
    addCheckOptions(addSubcommand(app, invocation, Mode::Check, "check",
                                  "List what is wrong in a world, with its lines in the file"),
                    invocation.check);
    CLI::App& conversion = addSubcommand(app, invocation, Mode::Convert, "convert",
                                         "Save a world in another format, or a recording in the newest");
    conversion.add_option("OUT", invocation.save.path, "The file to write")->required();
    addFormatOption(conversion, invocation.save);
    addClipCommand(app, invocation);
    addRecordCommand(app, invocation);
    addLessonCommand(app, invocation);

    try {
        const std::span arguments(argv, static_cast<std::size_t>(argc));
        const std::size_t ownCount = countOwnArguments(app, arguments);
        for (const std::string_view argument : arguments.first(ownCount).subspan(1)) {
            if (!QByteArrayView(argument).isValidUtf8())
                throw CLI::ValidationError(std::string(argument) + " is not UTF-8, as names and queries must be");
        }
        app.parse(static_cast<int>(ownCount), argv);
        takeGame(invocation, arguments.subspan(ownCount));
        invocation.common.failsAsRecorded = invocation.mode == Mode::Run;
        if (invocation.save.format && !invocation.save.path)
            throw CLI::ValidationError("--format needs --save");
        if (invocation.mode != Mode::Window && (invocation.screenshot || !invocation.windowFiles.empty()))
            throw CLI::ValidationError("a subcommand comes first, and opens no window");
        invocation.common.checksRecording =
            invocation.mode == Mode::Check || (invocation.mode == Mode::Run && !invocation.run.breakQuery);
        if (invocation.mode == Mode::Check)
            invocation.common.damage = Damage::IsAFinding;
        if (invocation.mode == Mode::Why && !invocation.question.text && !invocation.question.system)
            throw CLI::ValidationError("why needs a query, or --system NAME");
        return invocation;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        report("error", std::string(error.what()) + ". See orrery --help.");
        return exitError;
    }
}

int runSubcommand(const Invocation& invocation)
{
    try {
        if (invocation.mode == Invocation::Mode::Record)
            return record(invocation.record, invocation.common.json, std::cout) ? exitFinding : exitSuccess;
        Catalog catalog;
        for (const QString& problem : fillCatalog(catalog))
            report("warning", problem.toStdString());
        const int status = invocation.mode == Invocation::Mode::Lesson ? runLesson(catalog, invocation)
                                                                       : runOnWorlds(catalog, invocation);
        if (!std::cout.flush())
            throw Error("the result could not be written to standard output");
        return status;
    } catch (const TextError& error) {
        std::cerr << error.what() << '\n';
    } catch (const std::exception& error) {
        report("error", error.what());
    }
    return exitError;
}

} // namespace orrery::cli
