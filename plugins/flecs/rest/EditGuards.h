#pragma once

#include "ecs/world/WorldView.h"
#include "plugins/flecs/rest/GameBuild.h"

#include <QCoreApplication>

namespace flecs {

/// Refuses, by throwing, the edits that are unsafe in this particular game.
class EditGuards {
    Q_DECLARE_TR_FUNCTIONS(EditGuards)

public:
    /// `isStill`: the game is paused, and has not changed by itself since the sample that the user saw.
    EditGuards(RestClient& client, GameBuild build, bool isStill, std::stop_token stop)
        : m_client(client), m_build(std::move(build)), m_isStill(isStill), m_stop(std::move(stop))
    {
    }

    /// Without generations, only a path tells an entity from one that has taken its index.
    void requireCertainIdentity(const orrery::WorldView& world, orrery::Entity entity) const;

    /// Flecs writes a value in place, which bypasses an on_replace hook, and aborts a debug build that has one.
    void requireWritable(std::string_view typeName) const;

    /// Returns the value as Flecs can read it.
    [[nodiscard]] static std::string sendable(std::string_view json);

private:
    RestClient& m_client;
    GameBuild m_build;
    bool m_isStill;
    std::stop_token m_stop;
};

} // namespace flecs
