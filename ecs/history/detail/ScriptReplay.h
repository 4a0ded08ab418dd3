#pragma once

#include "ecs/history/Blame.h"
#include "ecs/history/NonFinite.h"

namespace orrery {
class Registry;
class System;
} // namespace orrery

namespace orrery::detail {

/// Which of a script's non-finite inputs made one of its outputs non-finite.
struct Dependence {
    enum class Kind : std::uint8_t {
        Unknown, ///< The replay did not settle it.
        None,    ///< The script makes it from finite values.
        Inputs,
    };

    Kind kind = Kind::Unknown;
    bool flows = false; ///< An input's value goes into it, and does not merely choose what does.
    // For each bit of an input's position: whether those inputs that have it set, or clear, are enough.
    std::size_t whereSet = 0;
    std::size_t whereClear = 0;

    [[nodiscard]] bool mayBeOn(std::size_t input) const;
    /// Empty where several inputs would each do, or none by itself.
    [[nodiscard]] std::optional<std::size_t> onlyInput() const;

    std::size_t bits = 0; ///< Those that were tried.
};

/// Runs a script again on a copy of the moment before it, with some of its inputs made finite, to see which matter.
/// That takes a number of runs that grows with the logarithm of the inputs.
class ScriptReplay {
public:
    /// `after` directly follows `before`, and is the moment after the script.
    ScriptReplay(const RecordedMoment& before, const RecordedMoment& after, const SystemInfo& info,
                 const std::shared_ptr<System>& script, std::vector<Subject> inputs, std::vector<Subject> outputs);
    ScriptReplay(const ScriptReplay&) = delete;
    ScriptReplay& operator=(const ScriptReplay&) = delete;
    ~ScriptReplay();

    /// One for each output.
    std::vector<Dependence> dependences();

private:
    struct StandIns {
        double forNaN = 0;
        double forInfinity = 0;
    };

    /// Finds which inputs matter, and whether their values flow into the outputs.
    void narrowDown(std::vector<Dependence>& found, std::size_t bits, StandIns chosen);

    /// For each output, whether it passes the test. Empty if the script fails where it had not.
    std::optional<std::vector<bool>> run(const std::function<bool(std::size_t)>& isMended, StandIns standIns,
                                         bool (*test)(const Ref&) = holdsNonFinite);

    std::unique_ptr<Registry> m_registry;
    SnapshotPtr m_start;
    std::string m_name;
    bool m_hadFailed;
    std::vector<Subject> m_inputs;
    std::vector<Subject> m_outputs;
};

} // namespace orrery::detail
