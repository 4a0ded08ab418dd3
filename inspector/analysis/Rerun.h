#pragma once

#include "ecs/runtime/Registry.h"
#include "ecs/serial/WorldFile.h"
#include "ecs/world/Snapshot.h"

#include <stop_token>

namespace orrery {

/// A registry of its own, to run on from the moments of another on any thread. Entities and types keep their ids.
/// It shares no System with that one: scripts are compiled anew, and plugins installed anew.
class Rerun {
public:
    /// `world` names the plugins. The host's `stop` interrupts scripts. The registry begins empty, with one thread.
    Rerun(const Snapshot& world, WorldHost host);
    Rerun(const Rerun&) = delete;
    Rerun& operator=(const Rerun&) = delete;
    ~Rerun();

    /// Goes to any snapshot of that run, or of this registry, at a cost that follows what differs. Tasks are left out,
    /// and so are values that cannot be copied. A system whose code is not to be had gets a `problem`.
    void restore(const Snapshot& world) { restore(world, world.schedule()); }
    /// Likewise, with the systems arranged otherwise.
    void restore(const Snapshot& world, ScheduleState schedule);

    /// Why running on from there would not be what the world itself does, as a sentence. Empty if it would.
    [[nodiscard]] std::string whyUnfaithful(const Snapshot& world);

    /// Runs a frame, or the rest of one, and returns what failed. Throws once the host's `stop` is requested.
    std::vector<Failure> runFrame();

    [[nodiscard]] Registry& registry() { return m_registry; }

private:
    struct Code {
        Value definition;
        std::shared_ptr<const void> lease; ///< Null where there is no code.
    };

    /// The lease of this registry's own code for a system of that world. It may change the registry.
    std::shared_ptr<const void> leaseFor(const Snapshot& world, const SystemInfo& system);

    WorldHost m_host;
    Registry m_registry;
    std::map<std::string, std::shared_ptr<const void>> m_pluginCode; // By the system's name.
    std::multimap<std::string, Code> m_code;
    std::stop_callback<std::function<void()>> m_interrupt;
};

} // namespace orrery
