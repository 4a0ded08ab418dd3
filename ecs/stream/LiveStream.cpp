#include "ecs/stream/LiveStream.h"

#include "ecs/stream/detail/Blocks.h"
#include "ecs/stream/detail/PlainDecoder.h"

namespace orrery {

struct LiveStream::State {
    Listener listener;
    detail::PlainDecoder decoder = {};
    std::string unread = {};
    std::uint64_t offset = 0;
    std::vector<MomentPtr> ready = {};
    bool hasOutput = false; ///< Lines or shapes wait for a moment.
    bool hasLent = false;

    template <class... Parts>
    void send(detail::MessageTag tag, const Parts&... parts)
    {
        detail::OutArchive out; // NOLINT(misc-const-correctness): the next line writes to it.
        out(parts...);
        decode(static_cast<std::uint64_t>(tag), out.bytes);
    }

    void decode(std::uint64_t tag, std::string_view payload)
    {
        const std::size_t known = decoder.stream.summary.count;
        if (tag < 32)
            decoder.decode(tag, payload);
        else if (tag < 64 && listener)
            listener(tag, payload);
        if (decoder.stream.summary.count != known)
            hasOutput = false;
        hasOutput = hasOutput || tag == static_cast<std::uint64_t>(detail::MessageTag::Log) ||
                    tag == static_cast<std::uint64_t>(detail::MessageTag::Shapes);
        if (decoder.stream.isBetweenFrames())
            collect();
    }

    void collect() { std::ranges::move(decoder.stream.borrow(), std::back_inserter(ready)); }

    /// Returns those of a message that is not whole yet.
    std::string_view readMessages(std::string_view bytes)
    {
        constexpr std::size_t longestPayload = std::size_t{1} << 28U;
        if (offset == 0) {
            std::string header = detail::packedHeader();
            header.back() = 0;
            if (bytes.size() < header.size())
                return bytes;
            if (!bytes.starts_with(header))
                throw Error("it does not begin as a plain recording of version 2 does");
            bytes.remove_prefix(offset = header.size());
        }
        while (const std::optional<detail::MessageStart> start = detail::MessageStart::of(bytes)) {
            if (start->payloadSize > longestPayload)
                throw Error("a message is longer than 256 MiB");
            if (start->payloadSize > bytes.size() - start->size)
                break;
            decode(start->tag, bytes.substr(start->size, start->payloadSize));
            bytes.remove_prefix(start->size + start->payloadSize);
            offset += start->size + start->payloadSize;
        }
        return bytes;
    }
};

LiveStream::LiveStream(Listener listener) : m_state(new State{std::move(listener)}) {}

LiveStream::~LiveStream() = default;

void LiveStream::add(std::string_view bytes)
{
    State& state = *m_state;
    try {
        if (state.unread.empty()) {
            state.unread = state.readMessages(bytes);
        } else {
            state.unread += bytes;
            state.unread.erase(0, state.unread.size() - state.readMessages(state.unread).size());
        }
    } catch (const Error& error) {
        throw Error("the stream is damaged after byte " + std::to_string(state.offset) + " (" + error.what() + ')');
    }
}

void LiveStream::addLine(const std::string& text)
{
    m_state->send(detail::MessageTag::Log, runningSystem(), text);
}

void LiveStream::finish(const std::string& failure)
{
    State& state = *m_state;
    detail::StreamDecoder& stream = state.decoder.stream;
    if (stream.summary.count == 0 || (failure.empty() && !state.hasOutput))
        return;
    stream.discardRows();
    const std::string system = runningSystem();
    if (!failure.empty())
        state.send(detail::MessageTag::Failure, Failure::Source::System, stream.frame(), system, failure, false);
    state.send(detail::MessageTag::Moment, system.empty() ? Cause::Kind::Edit : Cause::Kind::System, system,
               std::string(system.empty() ? "The game ended" : ""), !failure.empty());
}

std::vector<MomentPtr> LiveStream::take(bool all)
{
    std::vector<MomentPtr> moments = borrow(all);
    share();
    return moments;
}

std::vector<MomentPtr> LiveStream::borrow(bool all)
{
    if (all || m_state->decoder.isPortionFull())
        m_state->collect();
    if (!m_state->ready.empty()) {
        m_state->decoder.beginPortion();
        m_state->hasLent = true;
    }
    return std::exchange(m_state->ready, {});
}

void LiveStream::share()
{
    if (std::exchange(m_state->hasLent, false))
        m_state->decoder.stream.freeze();
}

const std::string& LiveStream::runningSystem() const
{
    return m_state->decoder.stream.runningSystem();
}

std::optional<std::uint64_t> LiveStream::numberOf(TypeId type) const
{
    return m_state->decoder.stream.types().numberOf(type);
}

std::string LiveStream::bytesOf(const Ref& value)
{
    detail::OutArchive out;
    out.value(*value.type, value.data);
    return std::move(out.bytes);
}

} // namespace orrery
