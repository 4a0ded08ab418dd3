#pragma once

#include "inspector/games/Descriptor.h"

#include <chrono>
#include <memory>

namespace orrery {

/// Orrery's end of the connection to a probe, which resources/docs/probe.md describes. The game's bytes come through
/// shared memory, and commands go through a socket that has no file and no network address.
class ProbeLink {
public:
    enum class Command : std::uint8_t { Run = 1, Step, Pause, Assign, Layout, Trap, StopAt };

    /// `output` is passed on to the probe.
    explicit ProbeLink(int output);

    [[nodiscard]] const std::string& name() const { return m_name; }
    /// The process that has connected, or 0. It is the first one of this user's.
    [[nodiscard]] int peer() const { return m_peer; }
    [[nodiscard]] bool isOpen() const { return static_cast<bool>(m_socket); }

    /// Returns the next bytes, and waits that long if there are none. Throws if the probe has spoiled the ring.
    std::string read(std::chrono::milliseconds patience);

    /// One that is sent before the game connects waits for it. One that it cannot take closes the link.
    void send(Command command, std::string_view payload = {});
    [[nodiscard]] std::uint64_t sentCount() const { return m_sentCount; }

    /// The game then runs on by itself. What it has written can still be read.
    void close();

private:
    void wait(std::chrono::milliseconds patience);
    void accept();
    void sendWaiting();
    [[nodiscard]] std::uint64_t unreadCount() const;

    int m_output;
    std::string m_name;
    Descriptor m_listener;
    Descriptor m_socket;
    Descriptor m_ringFile;
    std::shared_ptr<std::uint64_t> m_ring;
    int m_peer = 0;
    std::uint64_t m_readCount = 0;
    std::uint64_t m_sentCount = 0;
    std::string m_unsent;
};

} // namespace orrery
