#pragma once

#include "ecs/reflect/Reflect.h"
#include "ecs/world/RowTrace.h"
#include "ecs/world/SystemInfo.h"
#include "ecs/world/Trace.h"

namespace orrery {

class Registry;
class SystemHandle;

namespace detail {
struct TermPlan;
} // namespace detail

/// Collects what a system touches, so that the schedule knows which others may run beside it.
class SystemDeclaration {
public:
    SystemDeclaration(Registry& registry, SystemInfo& info) : m_registry(registry), m_info(info) {}

    [[nodiscard]] Registry& registry() const { return m_registry; }

    /// Throws if the system has already declared the type, a base or a subtype, and either use is a write.
    void use(TypeId type, Use use);

    /// For the uses of one parameter, which do not conflict among themselves.
    void useTogether(std::span<const std::pair<TypeId, Use>> uses);

    /// A write, or a read for a `const` type.
    template <class T>
    void use(Role role = Role::Component)
    {
        use(registerNative(detail::nativeType<std::remove_const_t<T>>(), role),
            std::is_const_v<T> ? Use::Read : Use::Write);
    }

    /// If the type does not fit the world's of that name, the system is marked as unable to run.
    TypeId registerNative(const detail::NativeType& native, Role role);

    /// The first is the system's main one.
    void publishQuery(PublishedQuery query) { m_info.queries.push_back(std::move(query)); }

    void writeEntities(std::string entityType) { m_info.access.entityTypes.push_back(std::move(entityType)); }
    void useEverything() { m_info.access.exclusive = true; }

    /// The system is listed, with this as the reason why it cannot run.
    void refuse(std::string problem) { m_info.problem = std::move(problem); }

    /// For changes to the world that must not happen if the system is refused.
    void onceAdded(std::function<void(Registry&)> work) { m_onceAdded.push_back(std::move(work)); }
    void finish();

private:
    Registry& m_registry;
    SystemInfo& m_info;
    std::vector<std::function<void(Registry&)>> m_onceAdded;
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
    std::vector<const detail::TermPlan*> queriesRun = {}; ///< Besides its parameters, by an undeclared system.
    std::vector<LogLine> log = {};                        ///< For `Schedule::takeLog`. Batches cannot add to it.
    std::vector<DebugShape> shapes = {};                  ///< Likewise for `Schedule::takeShapes`.
};

/// Behaviour that runs once a frame. State that must rewind belongs in components and resources, not in here.
/// A subclass has an `update` whose parameters declare its access, or else overrides `run` and perhaps `declare`.
class System {
public:
    virtual ~System() = default;

    /// A system that declares nothing may do anything, and runs alone.
    virtual void declare(SystemDeclaration& declaration) { declaration.useEverything(); }

    virtual void run(SystemContext& context) = 0;

    /// Called once it has been added, to choose its phase, its handlers and the like.
    virtual void setUp(SystemHandle& /*self*/) {}

    /// From now on it tells what each row does. False if it cannot, as only a script can.
    virtual bool traceTo(const RowListener& /*listener*/) { return false; }
};

/// Compiles a system's entry in a world file, or returns null if no plugin knows its kind.
using SystemMaker = std::function<std::shared_ptr<System>(const Value& definition)>;

/// The name of the handler that a scene switch calls, with the entities still there.
inline constexpr std::string_view sceneUnloaded = "sceneUnloaded";

namespace detail {
template <class Function>
class FunctionSystem;
template <class Class>
class ClassSystem;
} // namespace detail

} // namespace orrery
