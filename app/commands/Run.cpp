#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/base/Text.h"
#include "ecs/history/Breakpoint.h"
#include "ecs/history/ChromeTrace.h"
#include "ecs/query/TextQuery.h"
#include "ecs/stream/RecordingFile.h"
#include "inspector/files/Outputs.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>

namespace orrery::cli {
namespace {

Value runJson(const FrameTrace& trace, std::uint64_t frames, Value stopped)
{
    Value::List systems;
    for (const SystemRun& run : trace.runs) {
        Value::List batches;
        for (const BatchRun& batch : run.batches)
            batches.emplace_back(Value::Object{{"rows", batch.range.count}, {"thread", batch.time.thread}});
        systems.emplace_back(Value::Object{{"name", run.name},
                                           {"rows", run.rows},
                                           {"ms", milliseconds(run.time.duration)},
                                           {"batches", std::move(batches)}});
    }
    return Value::Object{{"frames", frames}, {"stopped", std::move(stopped)}, {"systems", std::move(systems)}};
}

Table runTable(const FrameTrace& trace)
{
    Table table{{"System", "Rows", "ms", "Batches (rows@thread)"}};
    for (const SystemRun& run : trace.runs) {
        std::vector<std::string> batches;
        batches.reserve(run.batches.size());
        for (const BatchRun& batch : run.batches)
            batches.push_back(std::to_string(batch.range.count) + '@' + std::to_string(batch.time.thread));
        table.push_back({run.name, std::to_string(run.rows),
                         QString::number(milliseconds(run.time.duration), 'f', 3).toStdString(),
                         detail::joined(batches, " ")});
    }
    return table;
}

/// Writes what the options ask for from the moments as they come.
class RunOutputs {
public:
    RunOutputs(const RunOptions& options, const CommandWorld& world) : m_recordPath(options.recordPath.value_or(""))
    {
        if (options.tracePath)
            m_traceFile.emplace(*options.tracePath);
        if (options.recordPath)
            m_recording.emplace(*options.recordPath, world.bookmarks());
        if (m_recording && !m_recording->keptCrash().empty())
            report("note", m_recording->keptCrash());
        if (m_traceFile) {
            m_traceFile->startAnew();
            m_trace.emplace(std::bind_front(&GrowingFile::write, &*m_traceFile));
        }
    }

    void add(const MomentPtr& moment)
    {
        if (m_recording)
            m_recording->add(moment);
        if (m_trace)
            m_trace->add(moment);
    }

    void finish()
    {
        for (const std::string& warning : m_recording ? m_recording->finish() : std::vector<std::string>())
            report("warning", m_recordPath + ": " + warning);
        if (m_trace)
            m_trace->finish();
        if (m_traceFile)
            m_traceFile->flush();
    }

private:
    std::string m_recordPath;
    std::optional<GrowingFile> m_traceFile;
    std::optional<RecordingFile> m_recording;
    std::optional<ChromeTraceWriter> m_trace;
};

void requireSeparateOutputs(const std::vector<std::optional<std::string>>& paths)
{
    std::vector<std::string> earlier;
    for (const std::optional<std::string>& path : paths) {
        if (!path)
            continue;
        const std::string& named = *path;
        if (std::ranges::any_of(earlier,
                                [&named](const std::string& other) { return isSameFile(toQt(named), toQt(other)); }))
            throw Error("Cannot write " + named + ": two options name it.");
        earlier.push_back(named);
    }
}

struct Stop {
    MomentPtr moment;
    BreakpointHit hit;
};

std::optional<Stop> runMomentByMoment(CommandWorld& world, const RunOptions& options,
                                      const std::vector<Breakpoint>& breakpoints, std::optional<Unanswered>& untested)
{
    BreakpointTester tester;
    RunOutputs outputs(options, world);
    std::optional<Stop> stop;
    for (MomentPtr earlier; !stop;) {
        const MomentPtr moment = world.nextMoment(!breakpoints.empty());
        if (!moment)
            break;
        outputs.add(moment);
        if (std::optional<BreakpointHit> hit = tester.test(breakpoints, std::exchange(earlier, moment), moment))
            stop = {moment, std::move(*hit)};
    }
    outputs.finish();
    untested = tester.untested();
    return stop;
}

std::optional<Stop> runObserved(CommandWorld& world, const RunOptions& options, std::optional<Unanswered>& untested)
{
    std::vector<Breakpoint> breakpoints;
    if (options.breakQuery) {
        if (toQt(*options.breakQuery).trimmed().isEmpty())
            throw Error("--break needs a query, such as \"Health where Health.value <= 0\".");
        withCaret(*options.breakQuery, parseQuery);

        breakpoints.push_back({Breakpoint::Kind::StartsMatching, *options.breakQuery});
    }
    std::optional<Stop> stop;
    if (world.canSeek() && !options.recordPath && !options.tracePath) {
        world.seekAfter([&](const Timeline& timeline) {
            const BreakpointSearch search = searchBreakpoints(breakpoints, timeline, std::nullopt, Direction::Forwards);
            const std::optional<BreakpointHit>& hit = search.hit;
            untested = search.untested;
            stop = hit ? std::optional(Stop{timeline.at(hit->position), *hit}) : std::nullopt;
            return hit ? std::optional(hit->position) : std::nullopt;
        });
    } else {
        stop = runMomentByMoment(world, options, breakpoints, untested);
    }
    // Its names may come to exist only during the run, but one that never does is a mistake.
    if (options.breakQuery && !stop)
        withCaret(*options.breakQuery,
                  [&](const std::string& text) { return checkQuery(world.world(), parseQuery(text)); });
    if (untested && !stop && untested->lastFrame == world.frame())
        throw Error(untested->text() + '.');
    if (untested)
        report("warning", untested->text());
    return stop;
}

Value stopJson(const Stop& stop)
{
    const std::string& system = stop.moment->systemBehind(stop.hit.entity);
    Value entry = Value::Object{{"frame", stop.moment->frame()},
                                {"system", system.empty() || !stop.hit.exact ? Value() : Value(system)},
                                {"entity", stop.hit.entity}};
    if (!stop.hit.exact)
        entry["exact"] = false;
    return entry;
}

} // namespace

bool run(CommandWorld& world, const RunOptions& options, const SaveOptions& save, std::ostream& out)
{
    requireSeparateOutputs({options.recordPath, options.tracePath, save.path});
    for (const std::optional<std::string>& path : {options.recordPath, options.tracePath}) {
        if (path)
            world.requireSeparate(*path);
    }
    world.requireSavable(save);
    std::optional<Stop> stop;
    std::optional<Unanswered> untested;
    if (options.breakQuery || options.recordPath || options.tracePath)
        stop = runObserved(world, options, untested);
    else
        world.runFrames();
    const bool isSure =
        !options.breakQuery || stop || world.confirmNothing("the query may have matched at a moment that is missing");
    if (stop && world.thinnedUpTo())
        report("warning", "the recording is " + world.gapText() + ", so the query may have matched earlier");
    world.save(save);
    const FrameTrace trace = world.trace();
    const std::uint64_t frames = world.framesRun();
    if (world.options().json) {
        Value result = runJson(trace, frames, stop ? stopJson(*stop) : Value());
        if (!isSure)
            result["exact"] = false;
        if (untested)
            result["untested"] = Value::Object{{"from", untested->firstFrame}, {"to", untested->lastFrame}};
        out << valueJson(world.world(), result) << '\n';
        return stop.has_value();
    }
    if (stop) {
        out << "Stopped at " << momentText(*stop->moment).toStdString() << ": " << printable(stop->hit.what)
            << (stop->hit.exact ? ".\n" : ", somewhere in the gap before this.\n");
    }
    if (frames != 0) {
        out << (world.isRecording() ? "Read " : "Ran ") << frames << (frames == 1 ? " frame" : " frames") << ". Frame "
            << trace.frame << ":\n";
        printTable(out, runTable(trace));
    } else if (!stop) {
        out << "Ran no frames; ask for some with --frames N.\n";
    }
    return stop.has_value();
}

} // namespace orrery::cli
