#pragma once

#include "ecs/runtime/schedule/ScriptSupport.h"
#include "inspector/sdk/Request.h"

namespace orrery {

/// Decides at which lines scripts pause, and holds them there.
class ScriptStepper final : public ScriptDebugger {
public:
    using Depth = request::StepScript::Depth;

    /// If `whilePaused` returns while the pause still lasts, the script fails.
    explicit ScriptStepper(std::function<void()> whilePaused = {}) : m_whilePaused(std::move(whilePaused)) {}

    void setBreakpoints(std::vector<Breakpoint> breakpoints) { m_breakpoints = std::move(breakpoints); }

    /// Scripts pause only inside this, and so not when an edit runs one.
    void during(const std::function<void()>& running);

    [[nodiscard]] bool isPaused() const { return m_pause != nullptr; }
    void showPauseIn(Moment& moment) const;

    /// Goes on to a breakpoint, or to the next place of that depth.
    void resume(std::optional<Depth> depth);

    /// Goes on to the end of the system, past any breakpoint.
    void finish();
    void abort();

    [[nodiscard]] bool follows(const SystemInfo& system) const override;
    [[nodiscard]] bool stopsAt(const ScriptPlace& place) const override;
    bool pause(const ScriptPlace& place, Value::Object locals, SnapshotPtr world) override;

private:
    std::function<void()> m_whilePaused;
    std::vector<Breakpoint> m_breakpoints;
    std::optional<Depth> m_depth;
    bool m_mayPause = false;
    bool m_aborted = false;
    std::shared_ptr<const ScriptPause> m_pause;
    SnapshotPtr m_world;
};

} // namespace orrery
