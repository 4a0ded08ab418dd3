#pragma once

#include "ecs/runtime/schedule/detail/SystemTask.h"

namespace orrery::detail {

/// Follows a schedule through its moments. None of its functions may throw.
class Observer {
public:
    virtual ~Observer() = default;

    /// These enclose each call that runs systems.
    virtual void beforeRun() = 0;
    virtual void afterRun(FrameTrace& trace) = 0;

    /// The tasks are about to run side by side. They stay in place until the last is merged.
    virtual void beforeSystems(std::span<const SystemTask> tasks) = 0;

    /// These enclose a task, on its thread, before its dependants start.
    virtual void beforeSystem(std::size_t task) = 0;
    virtual void afterSystem(std::size_t task) = 0;

    /// The schedule and the queued commands are now as if the later tasks had not run.
    virtual void afterMerge(std::size_t task) = 0;

    /// `wasIdle` says that there were no tasks and no queued changes to see to.
    virtual void afterFrame(bool wasIdle) = 0;

    /// A command of that origin has changed a type of an entity; a spawn changes `intrinsic::alive`.
    virtual void noteCommand(const std::string& origin, Entity entity, TypeId type) = 0;

    /// These enclose code of that origin which may change anything.
    virtual void beforeCode() = 0;
    virtual void afterCode(const std::string& origin) = 0;

    /// The flush is about to destroy the entity with its descendants.
    virtual void beforeDestroy(Entity entity) = 0;
    virtual void noteFailure(const Failure& failure) = 0;

    /// These enclose `Registry::restore`. The second does not come if that throws.
    virtual void beforeRestore() = 0;
    virtual void afterRestore() = 0;
};

/// Has whatever changes while it lives credited to one origin. The observer may be null.
class ObservedCode {
public:
    ObservedCode(Observer* observer, const std::string& origin) : m_observer(observer), m_origin(origin)
    {
        if (m_observer)
            m_observer->beforeCode();
    }
    ObservedCode(const ObservedCode&) = delete;
    ObservedCode& operator=(const ObservedCode&) = delete;

    ~ObservedCode()
    {
        if (m_observer)
            m_observer->afterCode(m_origin);
    }

private:
    Observer* m_observer;
    const std::string& m_origin;
};

} // namespace orrery::detail
