#pragma once

#include "ecs/reflect/Reflect.h"
#include "ecs/schedule/SystemInfo.h"
#include "ecs/schedule/Trace.h"

namespace orrery {

class Registry;

enum class Use : std::uint8_t { Read, Write };

/// Collects what a system touches, so that the schedule knows which others may run beside it.
class SystemDeclaration {
public:
    SystemDeclaration(Registry& registry, SystemInfo& info) : m_registry(registry), m_info(info) {}

    [[nodiscard]] Registry& registry() const { return m_registry; }

    /// Throws if the system has already declared the type and either use is a write.
    void use(TypeId type, Use use);

    /// Registers T. If it does not fit the world's type of that name, the system is marked as unable to run.
    template <class T>
    TypeId registerType(Role role = Role::Component)
    {
        return registerNative(detail::nativeType<T>(), role);
    }

    /// Publishes a query in text form. The first is the system's main one.
    void publishQuery(std::string text) { m_info.queries.push_back(std::move(text)); }

    void useEverything() { m_info.access.exclusive = true; }

private:
    TypeId registerNative(const detail::NativeType& native, Role role);

    Registry& m_registry;
    SystemInfo& m_info;
};

/// One run of one system.
struct SystemContext {
    Registry& registry;
    const SystemInfo& info;
    std::uint64_t frame = 0;
    SystemRun& record;
    std::chrono::steady_clock::time_point frameStart;
    bool mainQueryClaimed = false;
    std::shared_ptr<const RowSet> mainRows = {};
};

/// Behaviour that runs once a frame. State that must rewind belongs in components and resources, not in here.
class System {
public:
    virtual ~System() = default;

    /// A system that declares nothing may do anything, and runs alone.
    virtual void declare(SystemDeclaration& declaration) { declaration.useEverything(); }

    virtual void run(SystemContext& context) = 0;
};

namespace detail {
template <class Function>
class FunctionSystem;
} // namespace detail

} // namespace orrery
