#pragma once

#include "ecs/history/DumpSequence.h"
#include "inspector/sdk/Feed.h"
#include "plugins/flecs/rest/GameSystems.h"
#include "plugins/flecs/rest/WorldPages.h"

#include <QCoreApplication>

namespace flecs {

/// Samples a running Flecs 4 game. It writes only for `apply` and `setPaused`, and to undo a pause on `detach`.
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
    void identify(const std::stop_token& stop);
    News sample(const QString& after, const std::stop_token& stop);
    void pace(News& news);

    RestClient m_client;
    WorldPages m_pages{m_client};
    GameSystems m_systems{m_client};
    orrery::DumpSequence m_sequence;
    orrery::MomentPtr m_latest;
    std::size_t m_latestHash = 0;
    std::set<std::string> m_warned;
    bool m_hasStats = false;
    std::chrono::milliseconds m_rest = State().rest;
};

} // namespace flecs
