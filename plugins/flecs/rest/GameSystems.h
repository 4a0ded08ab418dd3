#pragma once

#include "plugins/flecs/rest/GameRows.h"
#include "plugins/flecs/rest/SystemQuery.h"

namespace flecs {

/// A running game's own systems. The protocol has no pause, so pausing switches them all off.
/// Those of Flecs itself are never touched: one of them answers our requests.
class GameSystems {
public:
    /// The tag that a pause gives the systems that it switches off. Being in the game, it outlasts a crash of Orrery.
    static constexpr const char* pauseMark = "OrreryPause";

    struct Listing {
        std::vector<orrery::SystemInfo> systems; ///< As Flecs runs them. While paused, as they will be afterwards.
        std::vector<std::string> running;        ///< Those that nothing stops just now.
        std::vector<std::string> unsure;         ///< Held, but in no phase: `ecs_run` runs them all the same.
    };

    GameSystems(RestClient& client, QueryPages& pages) : m_client(client), m_pages(pages) {}

    void refresh(const std::stop_token& stop);

    /// Asks for the queries that are not known yet.
    void readQueries(const std::stop_token& stop);
    void forgetQueries() { m_queries.clear(); }

    [[nodiscard]] Listing list(const GameRows& rows) const;

    /// Gives a listed system its query, and the types of that world which it uses.
    void describe(orrery::SystemInfo& system, const orrery::WorldView& world) const;

    [[nodiscard]] bool isPaused() const;
    void pause(const std::stop_token& stop);
    void resume(const std::stop_token& stop);

    void setEnabled(const std::string& name, bool enabled, const std::stop_token& stop);

private:
    struct Entry {
        GameRow row;
        bool enabled = true;
        bool isMarked = false;

        /// One that runs again was enabled by someone else.
        [[nodiscard]] bool isHeld() const { return isMarked && !enabled; }
    };

    void toggle(const std::vector<std::uint64_t>& ids, bool enabled, const std::stop_token& stop);
    void mark(const char* method, const std::vector<std::uint64_t>& ids, const std::stop_token& stop);
    void deleteMark(const std::stop_token& stop);

    RestClient& m_client;
    QueryPages& m_pages;
    std::vector<Entry> m_systems;                 // By id.
    std::map<std::string, SystemQuery> m_queries; // By path.
};

} // namespace flecs
