// One program for all the parsers. ORRERY_FUZZ names the one to feed.

#include "ecs/Ecs.h"
#include "ecs/base/WholeFile.h"
#include "ecs/history/Diff.h"
#include "ecs/history/Problems.h"
#include "ecs/history/Recorder.h"
#include "ecs/query/Explain.h"
#include "plugins/bevy/KnownTypes.h"
#include "plugins/bevy/SceneReader.h"
#include "plugins/bevy/SceneWriter.h"
#include "tests/fuzz/RecordingFuzzer.h"

#include <cstdlib>
#include <iostream>

namespace orrery::fuzz {
namespace {

using Reader = std::vector<std::string> (*)(const JsonText&, Registry&, const WorldHost&);

void require(bool holds, const std::string& promise)
{
    if (holds)
        return;
    std::cerr << "Broken promise: " << promise << '\n';
    std::abort();
}

/// Null for a file that is refused.
SnapshotPtr opened(Reader read, const std::string& text, bool& isDamaged)
{
    try {
        Registry registry;
        read(JsonText(text), registry, {.onDamage = [&isDamaged](const FileError&) { isDamaged = true; }});
        return registry.capture();
    } catch (const Error&) {
        return nullptr;
    }
}

SnapshotPtr reopened(Reader read, const std::string& text)
{
    bool isDamaged = false;
    SnapshotPtr world = opened(read, text, isDamaged);
    require(world && !isDamaged, "what was saved opens whole:\n" + text);
    return world;
}

std::string seedWorld()
{
    return detail::readFileBytes(ORRERY_SOURCE_DIR "/tests/fixtures/everything.world.json");
}

/// The seed world at the ends of four frames, in which values change and entities come and go.
Timeline seedHistory()
{
    Registry registry;
    readWorld(JsonText(seedWorld()), registry, {});
    registry.addSystem("Drift", [](const Query<Position>& rows) { rows.each([](Position& at) { at.x += at.y; }); });
    registry.addSystem("Spawn", [](Commands commands) { commands.spawn(Position{1, 2}); });
    Recorder recorder(registry);
    for (int frame = 0; frame < 4; ++frame)
        registry.schedule().runFrame();
    return Timeline(recorder.take());
}

/// Selecting takes shortcuts that asking about one entity does not.
void askEveryWay(const Timeline& history, const std::string& text)
{
    const RecordedMoment& world = *history.back();
    const Past past(history, world.frame());
    const TextQuery query = compileQuery(world, text, past);
    const RowSet rows = selectRows(world, query.filter, Definitions::Shown);
    for (const Entity entity : world.holdersOf(intrinsic::alive)) {
        require(passes(world, query.filter, entity.index) == rows.contains(entity.index), "all ways to ask agree");
        if (entity.index <= 2)
            explain(world, entity, text, past);
    }
    if (query.tabulate) {
        const QueryTable table = query.tabulate(world, rows, {});
        require(!table.isOfEntities || table.rowCount() == rows.count(), "a table has a row for each match");
    }
}

void feedQuery(const std::string& text)
{
    static const Timeline history = seedHistory();
    completeQuery(history.back()->schema(), text);
    try {
        const std::string tidy = toText(parseQuery(text));
        askEveryWay(history, text);
        try {
            require(toText(parseQuery(tidy)) == tidy, "a query's text reads back the same: " + tidy);
        } catch (const QueryError& error) {
            require(false, "a query's text reads back: " + tidy + ": " + error.what());
        }
    } catch (const QueryError& error) {
        require(error.offset() <= text.size(), "an error lies within its text");
    }
}

void feedWorld(const std::string& text)
{
    bool isDamaged = false;
    if (const SnapshotPtr world = opened(readWorld, text, isDamaged)) {
        findProblems(*world);
        reopened(readWorld, worldText(*world));
    }
}

void feedRon(const std::string& text)
{
    bool isDamaged = false;
    const SnapshotPtr world = opened(bevy::readScene, text, isDamaged);
    if (!world)
        return;
    findProblems(*world);
    reopened(readWorld, worldText(*world));
    if (isDamaged || world->info().provenance.dialect != bevy::dialect::current)
        return;
    std::string written;
    bevy::writeScene(*world, [&written](std::string_view piece) { written += piece; }, {});
    const SnapshotPtr again = reopened(bevy::readScene, written);
    const Diff diff(*world, *again);
    // The writer makes Bevy's Name, ChildOf and Children agree with the built-ins, which are still compared.
    const auto isMirror = [&again](const Diff::Entry& entry) {
        const Meaning meaning = entry.type ? bevy::meaningOfType(again->schema()[*entry.type].name) : Meaning::None;
        return entry.type != intrinsic::parent && entry.type != intrinsic::name &&
               (meaning == Meaning::Name || meaning == Meaning::Parent || meaning == Meaning::Children);
    };
    require(diff.added().empty() && diff.removed().empty() && std::ranges::all_of(diff.changed(), isMirror),
            "a scene is written back the same:\n" + written);
}

void (*feed)(const std::string&) = nullptr;

} // namespace
} // namespace orrery::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's signatures.

/// The last argument is the corpus, or an input to run again.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    using namespace orrery::fuzz;
    const std::map<std::string, decltype(feed)> targets = {
        {"query", feedQuery}, {"world", feedWorld}, {"ron", feedRon}, {"recording", feedRecording}};
    const char* name = std::getenv("ORRERY_FUZZ"); // NOLINT(concurrency-mt-unsafe): there is no other thread yet.
    require(name && targets.contains(name), "ORRERY_FUZZ is query, world, ron or recording");
    feed = targets.at(name);
    if (const std::filesystem::path corpus = (*argv)[*argc - 1]; feed == feedRecording && is_directory(corpus))
        writeRecordingSeeds(corpus, seedWorld());
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    orrery::fuzz::feed({data, size});
    return 0;
}

// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
