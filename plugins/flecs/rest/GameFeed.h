#pragma once

#include "ecs/record/DumpSequence.h"
#include "inspector/sdk/Feed.h"
#include "plugins/flecs/rest/GameBuild.h"
#include "plugins/flecs/rest/GameSystems.h"

#include <QCoreApplication>

namespace flecs {

/// Samples a running Flecs 4 game. It writes only for `apply` and `setPaused`, and to undo its own pause on `detach`.
class GameFeed final : public orrery::Feed {
    Q_DECLARE_TR_FUNCTIONS(GameFeed)

public:
    explicit GameFeed(const QUrl& address) : m_client(address) {}

    [[nodiscard]] State state() const override;
    News poll(const std::stop_token& stop) override;
    [[nodiscard]] bool controlsGame() const override { return true; }
    News apply(const orrery::Edit& edit, const orrery::RecordedMoment& seen, const std::stop_token& stop) override;
    News setPaused(bool paused, const std::stop_token& stop) override;
    void detach() override;

private:
    News sample(const QString& after, const std::stop_token& stop);
    orrery::MomentPtr withQueries(const orrery::RecordedMoment& moment, std::vector<orrery::SystemInfo> systems);
    void watchPause(const GameSystems::Listing& listing, bool hasChanged, News& news);
    void warnOnce(const std::string& warning, News& news);
    void pace(News& news);

    RestClient m_client;
    QueryPages m_pages{m_client};
    GameSystems m_systems{m_client, m_pages};
    GameBuild m_build;
    int m_pollsUntilDoubt = 0; // The game may be restarted at any time, with other code.
    orrery::DumpSequence m_sequence;
    orrery::detail::ScheduleStore m_schedules;
    orrery::MomentPtr m_latest;
    std::size_t m_latestHash = 0;
    std::set<std::string> m_warned;
    bool m_hasStats = false;
    bool m_ownsPause = false;
    std::optional<std::uint64_t> m_stillSince; // The first sample since which the game has been at rest.
    int m_changesInPause = 0;                  // In so many polls in a row.
    std::size_t m_runningInPause = 0;
    std::chrono::milliseconds m_rest = State().rest;
};

} // namespace flecs
