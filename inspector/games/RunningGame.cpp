#include "inspector/games/RunningGame.h"

#include "ecs/base/Bytes.h"
#include "ecs/base/Text.h"
#include "inspector/sdk/ValueText.h"

#include <csignal>

namespace orrery {
namespace {

using namespace std::chrono_literals;

enum class LinkTag : std::uint8_t { Ask = 32, Waiting, Answer, Output, Name };

} // namespace

RunningGame::RunningGame(const GameCommand& command, GameOutput::Echo echo)
    : m_output(std::move(echo)), m_process(command, m_link.name(), m_output.file())
{
    if (command.stopAt) {
        detail::ByteWriter out;
        out.varint(*command.stopAt);
        m_link.send(ProbeLink::Command::StopAt, out.bytes);
    }
}

void RunningGame::hear(std::uint64_t tag, std::string_view payload)
{
    detail::ByteReader in(payload);
    switch (static_cast<LinkTag>(tag)) {
    case LinkTag::Ask:
        m_link.send(ProbeLink::Command::Layout, m_fields.answer(process(), payload));
        break;
    case LinkTag::Waiting:
        m_waitsAfter = in.varint();
        m_nextSystem = in.text();
        break;
    case LinkTag::Answer:
        m_answer = in.text();
        break;
    case LinkTag::Output:
        addLines(in.varint());
        break;
    case LinkTag::Name:
        m_link.send(ProbeLink::Command::Layout, m_fields.nameFunction(process(), payload));
    }
}

void RunningGame::addLines(std::optional<std::uint64_t> upTo)
{
    constexpr std::size_t mostKept = 1000;
    for (std::string& line : m_output.takeLines(upTo)) {
        m_stream.addLine(line);
        if (m_lastLines.size() == mostKept)
            m_lastLines.pop_front();
        m_lastLines.push_back(std::move(line));
    }
}

/// False if there was nothing.
bool RunningGame::readSome(std::chrono::milliseconds patience)
{
    try {
        const std::string bytes = m_isDamaged ? "" : m_link.read(patience);
        m_stream.add(bytes);
        return !bytes.empty();
    } catch (const Error& error) {
        stopFor(error.what());
        return false;
    }
}

void RunningGame::read(std::chrono::milliseconds patience)
{
    if (m_hasEnded || readSome(patience))
        return;
    m_output.echo();
    // A script may leave the game running, and a child that the game has forked may keep the link open.
    const bool hasExited = m_process.hasExited() && (!m_link.isOpen() || process() == m_process.id());
    if (m_isDamaged || hasExited)
        finish(m_process.failure());
    else if (process() != 0 && !m_link.isOpen())
        noticeLostProbe();
}

/// A game that ends closes the link a little before its status is known.
void RunningGame::noticeLostProbe()
{
    const auto now = std::chrono::steady_clock::now();
    m_closedAt = m_closedAt.value_or(now);
    if (now - *m_closedAt < 2s || kill(process(), 0) != 0)
        return;
    finish({});
    stopFor("its probe has stopped" + lastOutput());
}

void RunningGame::stopFor(const std::string& cause)
{
    m_isDamaged = true;
    m_failure = "the game runs on unrecorded, since " + cause;
    m_notices.push_back({Notice::Level::Error, tr("The recording ends here: %1").arg(toQt(m_failure))});
    m_link.close();
}

std::string RunningGame::lastOutput() const
{
    constexpr std::ptrdiff_t mostQuoted = 5;
    const std::vector lines(m_lastLines.end() - std::min(std::ssize(m_lastLines), mostQuoted), m_lastLines.end());
    return lines.empty() ? "" : ". Its last output: " + detail::joined(lines, " | ");
}

void RunningGame::finish(const std::string& failure)
{
    if (std::exchange(m_hasEnded, true))
        return;
    m_link.close();
    // The game may have written its last bytes since the ring was found empty.
    for (int pieces = 0; pieces < 64 && readSome(0ms); ++pieces) {
    }
    if (m_isDamaged)
        return;
    addLines(std::nullopt);
    m_stream.finish(m_failure = failure);
}

void RunningGame::detach()
{
    finish({});
}

void RunningGame::end()
{
    // A game that waits would not get to handle the signal, and what it does then is not part of the recording.
    finish(m_process.hasExited() ? m_process.failure() : "");
    m_process.end();
}

std::vector<MomentPtr> RunningGame::takeMoments()
{
    std::vector<MomentPtr> moments = borrowMoments();
    shareMoments();
    return moments;
}

std::vector<MomentPtr> RunningGame::borrowMoments()
{
    const auto now = std::chrono::steady_clock::now();
    std::vector<MomentPtr> moments = m_stream.borrow(isWaiting() || m_hasEnded || now - m_lastMoment > 500ms);
    if (!moments.empty()) {
        m_lastMoment = now;
        passOnHints(moments.back()->info().provenance);
    }
    return moments;
}

void RunningGame::passOnHints(const Provenance& facts)
{
    for (const char* topic : {"threads", "names"}) {
        if (const std::string hint = facts.hint(topic); !hint.empty() && m_toldHints.insert(topic).second)
            m_notices.push_back({Notice::Level::Info, toQt(hint)});
    }
}

std::vector<Notice> RunningGame::takeNotices()
{
    std::vector<Notice> notices = m_fields.takeNotices();
    std::ranges::move(std::exchange(m_notices, {}), std::back_inserter(notices));
    return notices;
}

std::string RunningGame::whyNothingCame() const
{
    if (m_isDamaged)
        return m_failure;
    std::string cause = m_failure.empty() ? "it ended" : m_failure;
    if (process() != 0)
        cause += " before its first frame, which begins when its first system does";
    else if (!m_failure.empty())
        cause += " before any probe had connected";
    else
        cause += ", and no probe had connected. A game needs Orrery's probe, or the adapter for its engine; see "
                 "\"Your own game\" in the manual";
    return cause;
}

void RunningGame::edit(TypeId type, Entity entity, const Ref& value, const std::string& words,
                       const std::stop_token& stop)
{
    const std::optional<std::uint64_t> number = m_stream.numberOf(type);
    if (!number)
        throw Error("the game has no such type");
    detail::ByteWriter out;
    out.varint(*number);
    out.varint(entity.index | (std::uint64_t{entity.generation} << 32U));
    out.text(LiveStream::bytesOf(value));
    out.text(words);
    m_answer.reset();
    m_link.send(ProbeLink::Command::Assign, out.bytes);
    for (const auto deadline = std::chrono::steady_clock::now() + 5s;
         !isWaiting() && m_link.isOpen() && std::chrono::steady_clock::now() < deadline; read(10ms))
        throwIfStopped(stop);
    if (const std::string problem = m_answer.value_or("the game has not answered"); !problem.empty())
        throw Error(problem);
}

} // namespace orrery
