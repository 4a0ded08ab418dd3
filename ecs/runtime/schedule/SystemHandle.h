#pragma once

#include "ecs/reflect/Callable.h"
#include "ecs/world/SystemInfo.h"

namespace orrery {

class Registry;
class Schedule;

namespace detail {

template <class Signature>
struct Handler;

template <class Result, class... Parameters>
struct Handler<std::function<Result(Parameters...)>> {
    template <class Function>
    static Callable of(Function function)
    {
        return Callable::of<Registry, void, Parameters...>(
            [function = std::move(function)](Registry&, auto&... arguments) mutable { function(arguments...); });
    }
};

template <class Result, class... Parameters>
struct Handler<std::function<Result(Registry&, Parameters...)>> {
    template <class Function>
    static Callable of(Function function)
    {
        return Callable::of<Registry, void, Parameters...>(std::move(function));
    }
};

} // namespace detail

/// Configures one system; copies refer to the same one. Valid while its registry lives.
/// Once the system is removed, everything but `exists`, `name` and `remove` throws.
class SystemHandle {
public:
    SystemHandle(Schedule& schedule, const SystemInfo& system)
        : m_schedule(&schedule), m_name(system.name), m_lease(system.lease)
    {
    }

    [[nodiscard]] bool exists() const;
    [[nodiscard]] const std::string& name() const { return m_name; }

    /// Valid until the schedule next changes.
    [[nodiscard]] const SystemInfo& info() const;

    /// It runs after the systems already in that phase.
    SystemHandle& inPhase(Phase phase);

    /// The size that `Query::splitThreads` uses, which users can then change.
    SystemHandle& inBatchesOf(std::uint32_t rows);

    /// It and its batches run on that worker group, if the executor has one of the name.
    SystemHandle& inGroup(std::string group);

    /// It runs in one of every so many runs of its phase, starting with the next.
    SystemHandle& atRate(std::uint32_t rate);

    /// At least this much simulated time passes between its runs.
    SystemHandle& atInterval(double seconds);

    /// It runs in the next frame, and is then removed.
    SystemHandle& once();

    SystemHandle& setEnabled(bool enabled);

    /// Adds or replaces what `notifySystems` calls by that name. It may take a `Registry&` before the arguments.
    template <detail::HasOneSignature Function>
    SystemHandle& on(std::string_view handler, Function function)
    {
        return setHandler(handler, detail::Handler<detail::SignatureOf<Function>>::of(std::move(function)));
    }

    void remove();

private:
    SystemHandle& change(const std::function<void(SystemSettings&)>& edit);
    SystemHandle& setHandler(std::string_view handler, detail::Callable callable);

    Schedule* m_schedule;
    std::string m_name;
    std::weak_ptr<const void> m_lease;
};

} // namespace orrery
