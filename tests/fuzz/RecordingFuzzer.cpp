#include "tests/fuzz/RecordingFuzzer.h"

#include "ecs/Ecs.h"
#include "ecs/base/Bytes.h"
#include "ecs/base/WholeFile.h"
#include "ecs/history/Blame.h"
#include "ecs/history/Diff.h"
#include "ecs/history/Problems.h"
#include "ecs/history/Recorder.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/stream/RecordingReader.h"
#include "ecs/stream/RecordingWriter.h"
#include "ecs/world/EntityNames.h"

#include <zstd.h>

#include <iostream>

namespace orrery::fuzz {
namespace {

using namespace std::string_literals;
using detail::ByteReader;
using detail::ByteWriter;

enum class Input : std::uint8_t { File, Plain, Blocks, Version1 };

constexpr std::string_view signature = "\x89ORRERY\r\n\x1A\n";
/// In an input of blocks, each piece is its kind and a text. A kind beyond these is a part of the next block.
constexpr std::array<std::string_view, 4> marks{"OKEY", "OFRM", "OMRK", "OIDX"};

std::string zstdFrame(std::string_view bytes, std::string_view prefix = {})
{
    static const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_refPrefix(context.get(), prefix.data(), prefix.size());
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    frame.resize(ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size()));
    return frame;
}

/// Takes the frame off the front of the bytes.
std::string unpackFrame(std::string_view& bytes, std::string_view prefix = {})
{
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    const std::size_t size = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
    std::string content(ZSTD_getFrameContentSize(bytes.data(), size), '\0');
    ZSTD_DCtx_refPrefix(context.get(), prefix.data(), prefix.size());
    ZSTD_decompressDCtx(context.get(), content.data(), content.size(), bytes.data(), size);
    bytes.remove_prefix(size);
    return content;
}

std::string fileOfBlocks(std::string_view input)
{
    ByteWriter file{std::string(signature) + "\2\0\0\0\1"s};
    std::string parts;
    std::string_view previous;
    std::uint64_t bookmarks = 0;
    for (ByteReader in(input); in.left() != 0;) {
        const auto kind = in.fixed<std::uint8_t>();
        const std::string_view content = in.text();
        if (kind >= marks.size()) {
            parts += zstdFrame(content);
            continue;
        }
        const std::uint64_t offset = file.bytes.size();
        const std::string head = zstdFrame(content, marks[kind] == "OFRM" ? previous : "");
        previous = content;
        bookmarks = marks[kind] == "OMRK" ? offset : bookmarks;
        file.bytes += marks[kind];
        file.fixed(static_cast<std::uint32_t>(head.size()));
        file.fixed(std::uint64_t{parts.size()});
        file.bytes += head + std::exchange(parts, {});
        if (marks[kind] == "OIDX") {
            file.bytes += "OEND";
            file.fixed(std::array{offset, bookmarks});
        }
    }
    return file.bytes;
}

std::string blocksOfFile(std::string_view file)
{
    ByteWriter input;
    std::string head;
    ByteReader in(file.substr(signature.size() + 5));
    for (std::string_view mark = in.take(4); mark != "OEND"; mark = in.take(4)) {
        const auto headSize = in.fixed<std::uint32_t>();
        const auto partsSize = in.fixed<std::uint64_t>();
        std::string_view bytes = in.take(headSize + partsSize);
        head = unpackFrame(bytes, mark == "OFRM" ? head : "");
        while (bytes.starts_with('\x28')) {
            input.varint(marks.size());
            input.text(unpackFrame(bytes));
        }
        input.varint(static_cast<std::size_t>(std::ranges::find(marks, mark) - marks.begin()));
        input.text(head);
    }
    return input.bytes;
}

std::string fileOf(const std::string& input)
{
    std::string rest = input.substr(1);
    switch (static_cast<Input>(input.front() & 3)) {
    case Input::Plain:
        return std::string(signature) + "\2\0\0\0\0"s + rest;
    case Input::Blocks:
        return fileOfBlocks(rest);
    case Input::Version1:
        return std::string(signature) + "\1\0\0\0"s + zstdFrame(rest);
    default:
        return rest;
    }
}

/// As the window would.
void lookAt(const RecordedMoment& moment)
{
    findProblems(*moment.snapshot());
    std::ignore = moment.trace();
    for (const Entity entity : moment.holdersOf(intrinsic::alive))
        entityLabel(moment, entity);
    writeWorld(*moment.snapshot(), [](std::string_view) {});
}

void askAbout(const Timeline& timeline)
{
    const RecordedMoment& last = *timeline.back();
    for (const TypeId type : last.schema().withRole(Role::Component)) {
        if (const std::vector<Entity> holders = last.holdersOf(type); !holders.empty())
            blame(timeline, {holders.back(), {type, {}}});
    }
    const std::size_t middle = timeline.indexAtFrame(last.frame() / 2);
    std::ignore = timeline.part(middle, timeline.size()).strideAt(0);
}

/// Whatever could be read must come back the same from a file of ours.
void requireRoundTrip(const std::vector<MomentPtr>& moments)
{
    std::string bytes;
    writeRecording(Timeline(moments), [&bytes](std::string_view piece) { bytes += piece; });
    Recording again(ByteSource::inMemory(bytes));
    const Timeline timeline = again.timeline();
    if (timeline.size() == moments.size() &&
        Diff(*timeline.back(), *moments.back(), {.pairBy = {PairBy::Kind::Id}}).empty())
        return;
    std::cerr << "The recording does not come back the same.\n";
    std::abort();
}

std::string plainSeed()
{
    ByteWriter out;
    const auto add = [&out](std::uint64_t tag, const std::string& start, std::string_view text = {}) {
        ByteWriter payload{start};
        if (!text.empty())
            payload.text(text);
        out.varint(tag);
        out.text(payload.bytes);
    };
    const std::string one = "\1\0\0\0\0\0\0\0"s;
    const std::string two = "\2\0\0\0\1\0\0\0"s;
    add(1, "", R"({"seed": 3, "imported": {"countsFromZero": true, "hints": {"names": "n"}}})");
    add(2, "\1\3", R"({"name": "orrery.Parent"})");
    add(2, "\2\0"s,
        R"({"name": "A", "fields": [{"name": "n", "type": "i8"}, {"name": "s", "type": "list", "of": "string"}]})");
    add(2, "\3\1", R"({"name": "R", "type": "bool"})");
    add(3, "", R"({"systems": [{"name": "S", "builtIn": true, "writes": [2], "queries": [{"text": "A"}]}]})");
    add(5, "\2" + one + "\7\1\1x" + two + "\1\0"s);
    add(4, "\1");
    add(5, "\1" + one + two);
    add(5, "\3\0\0\0\0\0\0\0\0\1"s);
    add(8, "\1\2\1" + one);
    add(12, "\1S", "line");
    add(9, "", "S");
    add(6, "\2" + one);
    add(7, two);
    add(18, "\2\1p" + one);
    add(18, "\2\1q");
    add(19, "\1S", "why");
    add(9, "\1C\0\0\0\0\0"s, "S");
    add(10, "\5");
    add(14, "\2");
    add(11, "\3\0\1e"s);
    add(15, "");
    return out.bytes;
}

} // namespace

void feedRecording(const std::string& input)
try {
    if (input.empty())
        return;
    const std::unique_ptr<RecordingReader> reader = RecordingReader::open(ByteSource::inMemory(fileOf(input)));
    if (const std::shared_ptr<Recording> packed = reader->packed()) {
        askAbout(packed->timeline());
        while (packed->checkMore()) {
        }
    }
    constexpr std::size_t mostKept = 12;
    std::vector<MomentPtr> moments;
    while (const MomentPtr moment = reader->next()) {
        if (moments.size() < mostKept)
            moments.push_back(moment);
    }
    if (moments.empty())
        return;
    lookAt(*moments.back());
    requireRoundTrip(moments);
} catch (const Error&) {
    return; // Refusing is right.
}

void writeRecordingSeeds(const std::filesystem::path& corpus, const std::string& world)
{
    Registry registry;
    readWorld(JsonText(world), registry);
    for (int i = 0; i < 300; ++i)
        registry.create(); // Enough for two bands.
    registry.persistentQuery<const Rotation>();
    registry.addSystem("Move", [](const Query<Position>& all, Commands commands) {
        all.each([](Position& position) { ++position.x; });
        commands.spawn(Rotation{2});
    });
    Recorder recorder(registry);
    std::string packed;
    RecordingWriter writer([&packed](std::string_view piece) { packed += piece; }, {{1, "mark"}});
    for (int frame = 0; frame < 3; ++frame) {
        registry.schedule().runFrame();
        for (const MomentPtr& moment : recorder.take())
            writer.add(moment);
        if (frame == 1)
            writer.addKeyframe();
    }
    writer.finish();

    const std::string old = detail::readFileBytes(ORRERY_SOURCE_DIR "/tests/fixtures/versions/1.orrery");
    std::string_view blocks = std::string_view(old).substr(signature.size() + 4);
    const std::string start = unpackFrame(blocks);
    for (const auto& [kind, bytes] : {std::pair(Input::File, packed),
                                      {Input::Plain, plainSeed()},
                                      {Input::Blocks, blocksOfFile(packed)},
                                      {Input::Version1, start + unpackFrame(blocks, start)}}) {
        const std::string input = static_cast<char>(kind) + bytes;
        // A seed that does not open would leave its form unfuzzed.
        const auto reader = RecordingReader::open(ByteSource::inMemory(fileOf(input)));
        while (reader->next()) {
        }
        if (reader->state().isDamaged)
            throw Error(reader->state().problems.front());
        detail::replaceFileBytes(corpus / ("seed-" + std::to_string(static_cast<int>(kind))), input);
    }
}

} // namespace orrery::fuzz
