#include "inspector/games/ProbeLink.h"

#include "ecs/base/Bytes.h"

#include <atomic>

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace orrery {
namespace {

constexpr char linkVersion = 1;
constexpr std::size_t ringStart = 4096;
constexpr std::size_t ringSize = std::size_t{8} << 20U;
enum class Counter : std::uint8_t { Written = 0, Read = 8, Commands = 16 };

std::atomic_ref<std::uint64_t> counterIn(const std::shared_ptr<std::uint64_t>& ring, Counter counter)
{
    return std::atomic_ref(ring.get()[static_cast<std::size_t>(counter)]);
}

void requireDone(bool isDone)
{
    if (!isDone)
        throw Error("cannot prepare a link to the game: " + std::generic_category().message(errno));
}

} // namespace

ProbeLink::ProbeLink(int output)
    : m_output(output), m_listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "open a socket"),
      m_ringFile(memfd_create("orrery-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING), "share memory with the game")
{
    // Given no name, Linux picks a free one that is in no folder.
    sockaddr_un address{AF_UNIX, {}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    requireDone(bind(m_listener.get(), generic, sizeof(sa_family_t)) == 0 && listen(m_listener.get(), 16) == 0 &&
                getsockname(m_listener.get(), generic, &size) == 0);
    m_name = &address.sun_path[1];

    requireDone(ftruncate(m_ringFile.get(), ringStart + ringSize) == 0 &&
                fcntl(m_ringFile.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0);
    void* memory = mmap(nullptr, ringStart + ringSize, PROT_READ | PROT_WRITE, MAP_SHARED, m_ringFile.get(), 0);
    requireDone(memory != MAP_FAILED);
    m_ring.reset(static_cast<std::uint64_t*>(memory), [](void* start) { munmap(start, ringStart + ringSize); });
}

void ProbeLink::accept()
{
    const int accepted = accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC);
    if (accepted < 0)
        return;
    Descriptor socket(accepted, {});
    ucred peer{};
    socklen_t size = sizeof peer;
    if (getsockopt(accepted, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid())
        return;
    const timeval patience{2, 0};
    setsockopt(accepted, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);

    const std::array files{m_ringFile.get(), m_output};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof files)> control{};
    char version = linkVersion;
    iovec content{&version, 1};
    msghdr greeting{nullptr, 0, &content, 1, control.data(), control.size(), 0};
    cmsghdr* attached = CMSG_FIRSTHDR(&greeting);
    attached->cmsg_len = CMSG_LEN(sizeof files);
    attached->cmsg_level = SOL_SOCKET;
    attached->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(attached), files.data(), sizeof files);
    if (sendmsg(accepted, &greeting, MSG_NOSIGNAL) != 1)
        return;
    m_peer = peer.pid;
    m_socket = std::move(socket);
    m_listener = {};
    sendWaiting();
}

void ProbeLink::wait(std::chrono::milliseconds patience)
{
    pollfd watched{m_socket ? m_socket.get() : m_listener.get(), POLLIN, 0};
    if (poll(&watched, 1, static_cast<int>(patience.count())) <= 0)
        return;
    if (!m_socket) {
        accept();
        return;
    }
    std::array<char, 4096> knocks{};
    const ssize_t count = recv(m_socket.get(), knocks.data(), knocks.size(), MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN))
        close();
}

std::uint64_t ProbeLink::unreadCount() const
{
    const std::uint64_t unread = counterIn(m_ring, Counter::Written).load(std::memory_order_acquire) - m_readCount;
    if (unread > ringSize)
        throw Error("the memory that the game shares with Orrery has been overwritten");
    return unread;
}

std::string ProbeLink::read(std::chrono::milliseconds patience)
{
    constexpr std::uint64_t mostAtOnce = std::uint64_t{256} << 10U;
    if (unreadCount() == 0)
        wait(patience);
    // A copy, since the game could change the bytes while they are being checked.
    const std::uint64_t start = m_readCount % ringSize;
    std::string bytes(reinterpret_cast<const char*>(m_ring.get()) + ringStart + start,
                      std::min({unreadCount(), ringSize - start, mostAtOnce}));
    counterIn(m_ring, Counter::Read).store(m_readCount += bytes.size(), std::memory_order_release);
    return bytes;
}

void ProbeLink::send(Command command, std::string_view payload)
{
    detail::ByteWriter out;
    out.fixed(command);
    out.fixed(static_cast<std::uint32_t>(payload.size()));
    m_unsent.append(out.bytes).append(payload);
    counterIn(m_ring, Counter::Commands).store(++m_sentCount, std::memory_order_release);
    sendWaiting();
}

void ProbeLink::sendWaiting()
{
    while (m_socket && !m_unsent.empty()) {
        if (const ssize_t count = ::send(m_socket.get(), m_unsent.data(), m_unsent.size(), MSG_NOSIGNAL); count >= 0)
            m_unsent.erase(0, static_cast<std::size_t>(count));
        else if (errno != EINTR)
            close();
    }
}

void ProbeLink::close()
{
    m_socket = {};
    m_listener = {};
}

} // namespace orrery
