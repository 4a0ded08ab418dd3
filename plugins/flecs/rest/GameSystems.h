#pragma once

#include "ecs/schedule/SystemInfo.h"
#include "ecs/schedule/Trace.h"
#include "plugins/flecs/rest/RestClient.h"

#include <map>

namespace flecs {

/// A running game's own systems. The protocol has no pause, so pausing switches them all off.
/// Those of Flecs itself are never touched: one of them answers our requests.
class GameSystems {
public:
    explicit GameSystems(RestClient& client) : m_client(client) {}

    void refresh(const std::stop_token& stop);

    /// By phase, and then by id, as Flecs runs them. While paused, they are as they will be afterwards.
    [[nodiscard]] std::vector<orrery::SystemInfo> list() const;

    /// Their mean times over the last frames. Empty for a game without the stats module.
    std::optional<orrery::FrameTrace> readTimings(const std::stop_token& stop);

    [[nodiscard]] bool isPaused() const { return !m_held.empty(); }
    void pause(const std::stop_token& stop);
    void resume(const std::stop_token& stop);

    void setEnabled(const std::string& name, bool enabled, const std::stop_token& stop);

private:
    struct Entry {
        orrery::Phase phase = orrery::Phase::OnUpdate;
        std::uint64_t id = 0;
        std::string name;
        bool enabled = true;
    };

    orrery::Phase phaseNamed(const std::string& path, const std::stop_token& stop, int depth = 0);
    void toggle(const std::vector<std::uint64_t>& ids, bool enabled, const std::stop_token& stop);

    RestClient& m_client;
    std::vector<Entry> m_systems;
    std::set<std::uint64_t> m_held; // Switched off by the pause alone.
    std::map<std::string, orrery::Phase> m_customPhases;
};

} // namespace flecs
