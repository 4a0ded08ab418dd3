#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/stream/RecordingWriter.h"
#include "inspector/files/Outputs.h"
#include "inspector/files/RecordingFormat.h"
#include "inspector/sdk/ValueText.h"

#include <ostream>

namespace orrery::cli {
namespace {

void saveRecording(const std::string& path, const FileWriter& write)
{
    const auto compressed = [&](const TextSink& file) {
        std::vector<std::string> warnings;
        compressInto(file, compressionForName(toQt(path)), [&](const TextSink& sink) { warnings = write(sink); });
        return warnings;
    };
    for (const std::string& warning : saveFile(toQt(path), compressed))
        report("warning", std::string(path).append(": ").append(warning));
}

} // namespace

void convert(CommandWorld& world, const SaveOptions& options)
{
    const std::string path = options.path.value_or("");
    const bool isRecordingName = toQt(path).endsWith(".orrery", Qt::CaseInsensitive);
    if (options.format ? *options.format != recordingFormatName : !isRecordingName || !world.isRecording()) {
        world.requireSavable(options);
        world.runFrames();
        world.save(options);
        return;
    }
    world.requireSeparate(path);
    saveRecording(path, [&world](const TextSink& sink) {
        RecordingWriter writer(sink, world.bookmarks());
        while (const MomentPtr moment = world.nextMoment())
            writer.add(moment);
        return writer.finish();
    });
}

void clip(CommandWorld& world, const ClipOptions& options, std::ostream& out)
{
    const std::string& file = world.options().file;
    if (!world.isRecording())
        throw Error(file + " is one world, and has no frames to cut; \"orrery run --record\" makes a recording of it.");
    world.requireSeparate(options.path);
    Timeline part;
    world.withWholeTimeline([&](const Timeline& whole) {
        try {
            part = clipOf(whole, options.from, options.to);
        } catch (const Error& error) {
            throw Error(file + ": " + error.what());
        }
        saveRecording(options.path,
                      [&part](const TextSink& sink) { return writeRecording(part, sink, {}, terminalProgress()); });
    });
    const std::uint64_t first = part.factsAt(part.front()->frame() < options.from && part.size() > 1 ? 1 : 0)->frame();
    const std::uint64_t last = part.back()->frame();
    if (world.options().json) {
        out << valueJson(*part.back(), Value::Object{{"from", first},
                                                     {"to", last},
                                                     {"moments", part.size()},
                                                     {"bookmarks", part.bookmarks().size()}})
            << '\n';
    } else {
        out << "Wrote frames " << first << " to " << last << " to " << printable(options.path) << ".\n";
    }
}

} // namespace orrery::cli
