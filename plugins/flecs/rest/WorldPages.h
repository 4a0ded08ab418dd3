#pragma once

#include "plugins/flecs/rest/RestClient.h"

namespace flecs {

/// Reads a running game's entities a page at a time, since one large reply would stall it.
class WorldPages {
public:
    explicit WorldPages(RestClient& client) : m_client(client) {}

    /// The text of a dump, with each entity once. The game runs on between pages.
    std::string read(const std::stop_token& stop);

private:
    RestClient& m_client;
    std::array<std::size_t, 2> m_pageCounts{1, 1}; // That each query had the last time.
};

} // namespace flecs
