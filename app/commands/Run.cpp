#include "app/commands/Subcommands.h"

#include "app/commands/Output.h"
#include "ecs/detail/Text.h"
#include "ecs/serial/JsonWriter.h"

#include <ostream>

namespace orrery::cli {
namespace {

Value runJson(const FrameTrace& trace, std::uint64_t frames)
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
    return Value::Object{{"frames", frames}, {"stopped", {}}, {"systems", std::move(systems)}};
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

} // namespace

void run(CommandWorld& world, const SaveOptions& options, std::ostream& out)
{
    world.runFrames();
    world.save(options);
    const FrameTrace& trace = world.registry().schedule().trace();
    const std::uint64_t frames = world.options().frames;
    if (world.options().json) {
        out << toJson(runJson(trace, frames)) << '\n';
    } else if (frames == 0) {
        out << "Ran no frames; ask for some with --frames N.\n";
    } else {
        out << "Ran " << frames << (frames == 1 ? " frame" : " frames") << ". Frame " << trace.frame << ":\n";
        printTable(out, runTable(trace));
    }
}

} // namespace orrery::cli
