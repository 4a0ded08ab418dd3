// A recording is a signature and a version, and then blocks. Each block is one zstd frame with a checksum, which holds
// the moments of one frame of the world and may refer to the block before it.

#include "ecs/stream/Recording.h"

#include "ecs/stream/detail/MomentCodec.h"

#include <zstd.h>
#include <zstd_errors.h>

#include <deque>

namespace orrery {
namespace {

/// As in PNG, the odd bytes show up a transfer that took the file for text.
constexpr std::string_view recordingSignature = "\x89ORRERY\r\n\x1A\n";
constexpr std::size_t recordingHeaderSize = recordingSignature.size() + 4;

/// The most memory that one frame may take, so that a small file cannot ask for much.
std::size_t frameAllowance(std::size_t fileSize)
{
    return (std::size_t{512} << 20U) + (4000 * fileSize);
}

std::size_t checkZstd(std::size_t result)
{
    if (ZSTD_getErrorCode(result) == ZSTD_error_checksum_wrong)
        throw Error("its checksum does not match");
    if (ZSTD_isError(result) != 0)
        throw Error(ZSTD_getErrorName(result));
    return result;
}

void checkRecordingHeader(std::string_view bytes)
{
    if (bytes.size() < recordingHeaderSize &&
        recordingSignature.starts_with(bytes.substr(0, recordingSignature.size())))
        throw Error("the recording ends before its first moment");
    if (!bytes.starts_with(recordingSignature))
        throw Error(isRecording(bytes) ? "the recording was changed as if it were text; copy it again in binary mode"
                                       : "this is not a recording");
    const auto version = detail::ByteReader(bytes.substr(recordingSignature.size())).fixed<std::uint32_t>();
    if (version != recordingFormatVersion) {
        throw Error("the recording has format version " + std::to_string(version) + ", but this Orrery reads version " +
                    std::to_string(recordingFormatVersion));
    }
}

} // namespace

namespace detail {

// NOLINTNEXTLINE(misc-use-internal-linkage): a class of the header has one as a member.
class BlockReader {
public:
    explicit BlockReader(std::shared_ptr<const std::string> bytes) : m_owner(std::move(bytes)), m_bytes(*m_owner) {}

    [[nodiscard]] std::size_t offset() const { return m_dropped + m_offset; }
    [[nodiscard]] std::size_t size() const { return m_dropped + m_bytes.size(); }
    [[nodiscard]] bool atEnd() const { return m_offset == m_bytes.size(); }
    [[nodiscard]] std::string_view tail() const
    {
        return m_bytes.substr(m_bytes.size() - std::min(m_bytes.size(), tailSize));
    }

    void append(std::string_view bytes)
    {
        const std::size_t done = m_offset - std::min(m_offset, tailSize);
        m_owner = std::make_shared<const std::string>(std::string(m_bytes.substr(done)).append(bytes));
        m_bytes = *m_owner;
        m_dropped += done;
        m_offset -= done;
    }

    /// Empty if the file ends first. Valid until the next call.
    std::optional<std::string_view> next()
    {
        std::swap(m_block, m_previous);
        m_block.clear();
        checkZstd(ZSTD_DCtx_refPrefix(m_context.get(), m_previous.data(), m_previous.size()));
        ZSTD_inBuffer in{m_bytes.data(), m_bytes.size(), m_offset};
        // Growing as bytes come out takes no damaged size at its word.
        for (std::size_t wanted = 1; wanted != 0;) {
            const std::size_t used = m_block.size();
            const std::size_t limit = frameAllowance(size());
            if (used >= limit)
                throw Error("one frame unpacks to more than the limit for a file of this size");
            m_block.resize(std::min(used + std::max<std::size_t>(used, 4096), limit));
            ZSTD_outBuffer out{m_block.data(), m_block.size(), used};
            wanted = checkZstd(ZSTD_decompressStream(m_context.get(), &out, &in));
            m_block.resize(out.pos);
            if (wanted != 0 && in.pos == in.size && out.pos < out.size) {
                // The block is read anew once there is more of it.
                checkZstd(ZSTD_DCtx_reset(m_context.get(), ZSTD_reset_session_only));
                std::swap(m_block, m_previous);
                return std::nullopt;
            }
        }
        m_offset = in.pos;
        return m_block;
    }

private:
    static constexpr std::size_t tailSize = 64;

    std::shared_ptr<const std::string> m_owner;
    std::string_view m_bytes;
    std::size_t m_dropped = 0;
    std::size_t m_offset = recordingHeaderSize;
    std::string m_block;
    std::string m_previous;
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_context{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

} // namespace detail

struct RecordingWriter::State {
    TextSink sink;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(), ZSTD_freeCCtx};
    detail::OutArchive block = {};
    std::string previousBlock = {};
    MomentPtr last = {};
    std::set<std::string> partlyHidden = {};
    std::size_t written = 0;
    std::size_t largestBlock = 0;

    void flush()
    {
        std::string packed(ZSTD_compressBound(block.bytes.size()), '\0');
        checkZstd(ZSTD_CCtx_refPrefix(context.get(), previousBlock.data(), previousBlock.size()));
        packed.resize(checkZstd(
            ZSTD_compress2(context.get(), packed.data(), packed.size(), block.bytes.data(), block.bytes.size())));
        sink(packed);
        written += packed.size();
        largestBlock = std::max(largestBlock, block.bytes.size());
        previousBlock = std::exchange(block.bytes, {});
    }
};

RecordingWriter::RecordingWriter(TextSink sink, const std::vector<Mark>& bookmarks)
    : m_state(std::make_unique<State>(State{std::move(sink)}))
{
    checkZstd(ZSTD_CCtx_setParameter(m_state->context.get(), ZSTD_c_checksumFlag, 1));
    detail::ByteWriter header{std::string(recordingSignature)};
    header.fixed(recordingFormatVersion);
    m_state->sink(header.bytes);
    m_state->block(detail::RecordedItem::Bookmarks, bookmarks);
}

RecordingWriter::~RecordingWriter() = default;

void RecordingWriter::add(const MomentPtr& moment)
{
    State& state = *m_state;
    if (state.last && moment->position <= state.last->position)
        throw Error("A recording takes its moments in order.");
    detail::OutArchive item;

    detail::encodeMoment(item, *moment, state.last.get());
    state.block.bytes += item.bytes;
    const bool hasOtherValues = !state.last || state.last->sharedTables() != moment->sharedTables();
    for (std::size_t i = 0; hasOtherValues && i < moment->schema().size(); ++i) {
        const TypeInfo& info = moment->schema()[static_cast<TypeId>(i)];
        if ((!info.type->fullyVisible || !info.type->copyable) && moment->count(static_cast<TypeId>(i)) != 0)
            state.partlyHidden.insert(info.name);
    }
    if (!std::exchange(state.last, moment) || !moment->inFrame())
        state.flush();
}

void RecordingWriter::flush()
{
    if (!m_state->block.bytes.empty())
        m_state->flush();
}

std::vector<std::string> RecordingWriter::finish()
{
    flush(); // The end is a block of its own, which can be told without reading the rest.
    m_state->block(detail::RecordedItem::End);
    m_state->flush();
    std::vector<std::string> warnings;
    for (const std::string& name : m_state->partlyHidden)
        warnings.push_back(name + " holds data that is not reflected or cannot be copied, which is not recorded");
    if (m_state->largestBlock >= frameAllowance(m_state->written))
        warnings.emplace_back("a frame packs so well that it is past the limit for a file of this size, and will not "
                              "open; save the world too");
    return warnings;
}

std::vector<std::string> writeRecording(const Timeline& timeline, const TextSink& sink, const std::stop_token& stop)
{
    RecordingWriter writer(sink, timeline.bookmarks());
    for (std::size_t index = 0; index < timeline.size(); ++index) {
        throwIfStopped(stop);
        writer.add(timeline[index]);
    }
    return writer.finish();
}

bool isRecording(std::string_view bytes)
{
    return bytes.starts_with(recordingSignature.substr(0, recordingSignature.find('\r')));
}

bool endsRecording(std::string_view lastBytes)
{
    const std::size_t start = lastBytes.rfind("\x28\xB5\x2F\xFD"); // Each zstd frame begins so.
    const std::string_view block = lastBytes.substr(std::min(start, lastBytes.size()));
    detail::RecordedItem item{};
    return ZSTD_decompress(&item, 1, block.data(), block.size()) == 1 && item == detail::RecordedItem::End;
}

struct RecordingReader::State {
    detail::BlockReader blocks;
    MomentBuilder moments = {};
    std::deque<MomentPtr> waiting = {};
    MomentPtr last = {};
    std::vector<Mark> bookmarks = {};
    std::string problem = {};
    bool ended = false;
    bool damaged = false;
    bool wantsMore = false;

    void readBlock()
    {
        const std::size_t start = blocks.offset();
        try {
            const std::optional<std::string_view> plain = blocks.next();
            wantsMore = !plain;
            if (plain)
                decode(*plain);
        } catch (const Error& error) {
            endEarly("is damaged after byte " + std::to_string(start) + " (" + error.what() + ')');
            damaged = true;
            return;
        }
        if (wantsMore) {
            endEarly("is cut short at byte " + std::to_string(blocks.size()));
            return;
        }
        for (const MomentPtr& moment : moments.take())
            waiting.push_back(last = moment);
        if (!last)
            throw Error("the recording holds no moment");
        if (ended && !blocks.atEnd())
            problem = "the recording ends at byte " + std::to_string(blocks.offset()) + "; what follows is not read";
    }

    void decode(std::string_view block)
    {
        for (detail::InArchive in(block, frameAllowance(blocks.size())); !in.atEnd() && !ended;) {
            detail::RecordedItem item{};
            in.choice(item, detail::RecordedItem::NotedMoment);
            if (item == detail::RecordedItem::End)
                ended = true;
            else if (item == detail::RecordedItem::Bookmarks)
                in(bookmarks); // They come first, so that a reader that thins can spare their moments.
            else
                detail::decodeMoment(in, item, moments);
        }
    }

    void endEarly(const std::string& cause)
    {
        if (!last)
            throw Error("the recording " + cause + ", before its first moment");
        problem = "the recording " + cause + "; it is read up to frame " + std::to_string(last->frame());
        ended = true;
    }
};

RecordingReader::RecordingReader(std::shared_ptr<const std::string> bytes)
{
    checkRecordingHeader(*bytes);
    m_state = std::make_unique<State>(State{detail::BlockReader(std::move(bytes))});
    m_state->readBlock();
}

RecordingReader::~RecordingReader() = default;

MomentPtr RecordingReader::next()
{
    while (m_state->waiting.empty() && !m_state->ended)
        m_state->readBlock();
    if (m_state->waiting.empty())
        return nullptr;
    MomentPtr moment = std::move(m_state->waiting.front());
    m_state->waiting.pop_front();
    return moment;
}

std::vector<Mark> RecordingReader::bookmarks() const
{
    return m_state->bookmarks;
}

std::string RecordingReader::problem() const
{
    return m_state->problem;
}

bool RecordingReader::isDamaged() const
{
    return m_state->damaged;
}

bool RecordingReader::wantsMore() const
{
    return m_state->wantsMore;
}

void RecordingReader::append(std::string_view bytes)
{
    m_state->blocks.append(bytes);
    if (std::exchange(m_state->wantsMore, false)) {
        m_state->ended = false;
        m_state->problem.clear();
    }
}

std::size_t RecordingReader::byteCount() const
{
    return m_state->blocks.size();
}

std::string_view RecordingReader::lastBytes() const
{
    return m_state->blocks.tail();
}

} // namespace orrery
