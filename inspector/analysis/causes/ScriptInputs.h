#pragma once

#include "inspector/analysis/causes/OpenInput.h"

namespace orrery {

/// Finds what a script did to make a change, and what it had read for that. `run` is the index of the moment after it.
class ScriptInputs {
public:
    using Output = ScriptOutputs::Output;

    ScriptInputs(const Timeline& timeline, SystemMaker makeScript, const CauseSearch& search)
        : m_timeline(timeline), m_outputs(timeline, std::move(makeScript), search.stop), m_most(search.most)
    {
    }

    /// Empty if the replay does not show it. `event` says which of the run's events of its type the value is part of.
    std::vector<Output> outputsBehind(const CausedValue& value, std::optional<std::size_t> event, std::size_t run);
    /// `leftOut` counts those that are too many to look at.
    std::vector<OpenInput> readsBehind(std::span<const Output> writes, std::size_t run, const SystemInfo& system,
                                       std::size_t& leftOut);

    [[nodiscard]] bool isSpent() const { return m_outputs.isSpent(); }

private:
    std::vector<Output> commandBehind(const CausedValue& value, std::size_t run);
    void addParts(std::vector<OpenInput>& inputs, const ScriptAccess& access, std::size_t run, const SystemInfo& system,
                  std::pair<std::size_t, std::size_t> readAt);
    void findWriteInRun(OpenInput& input, std::size_t run, std::pair<std::size_t, std::size_t> readAt);

    Timeline m_timeline;
    ScriptOutputs m_outputs;
    std::size_t m_most;
};

} // namespace orrery
