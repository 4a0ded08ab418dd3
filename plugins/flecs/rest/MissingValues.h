#pragma once

#include "ecs/runtime/Registry.h"
#include "plugins/flecs/rest/GameRows.h"

namespace flecs {

struct UnreadValue {
    std::uint64_t entity = 0;
    std::string key;       ///< "Mind", or "(Owes,Bob)".
    std::string typeName;  ///< As Orrery names it: "Mind", or "(Owes,*)".
    bool isCertain = true; ///< Otherwise it only lies among too many that Flecs cannot write.
};

/// Reads the components of the rows that lack their values. Returns those that stay null though their type is known.
std::vector<UnreadValue> readMissingValues(GameRows& rows, RestClient& client, QueryPages& pages,
                                           const std::stop_token& stop);

/// Makes each a problem of the world that was read from those rows.
void noteUnreadValues(orrery::Registry& world, const std::vector<UnreadValue>& unread);

} // namespace flecs
