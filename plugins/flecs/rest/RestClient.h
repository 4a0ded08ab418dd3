#pragma once

#include "ecs/base/Error.h"
#include "ecs/reflect/Value.h"
#include "plugins/flecs/rest/ReplyText.h"

#include <QUrl>

#include <chrono>

namespace flecs {

inline constexpr int defaultPort = 27750;

struct Call {
    std::string method;
    std::string path; ///< Not yet encoded: "entity/#507".
    std::vector<std::pair<std::string, std::string>> parameters = {};
};

struct Reply {
    int status = 0;
    std::string body;    ///< Mended, where Flecs writes what is not JSON.
    std::string request; ///< For messages.

    /// Throws what the game says is wrong, unless the status is 200.
    void requireSuccess() const;

    /// Also throws unless the body is JSON.
    [[nodiscard]] orrery::Value json() const;

    [[noreturn]] void throwUnexpected() const;
};

/// The game could not be reached, or did not answer in time.
class NoAnswer : public orrery::Error {
public:
    using Error::Error;
};

/// Speaks to a Flecs game's HTTP server, and waits for it. Any thread may use it, one at a time.
class RestClient {
public:
    /// What the calls have cost the game, as far as can be seen from here.
    struct Burden {
        std::size_t bytes = 0;
        std::chrono::milliseconds delay{}; ///< Beyond the usual wait for the game to look at its requests.
    };

    static constexpr std::chrono::seconds patience{3};

    /// Throws unless the address is a host, with or without a port.
    explicit RestClient(const QUrl& address);

    /// "127.0.0.1:27750".
    [[nodiscard]] QString name() const { return m_base.authority(); }

    /// Sends them together, so that the game serves them in few frames. No reply comes from its cache.
    std::vector<Reply> sendAll(const std::vector<Call>& calls, const std::stop_token& stop);
    Reply send(const Call& call, const std::stop_token& stop) { return sendAll({call}, stop).front(); }

    void expect(Names names) { m_names = names; }

    Burden takeBurden() { return std::exchange(m_burden, {}); }

private:
    [[nodiscard]] QUrl urlOf(const Call& call);

    QUrl m_base;
    std::uint64_t m_serial;
    Burden m_burden;
    Names m_names = Names::Escaped;
};

} // namespace flecs
