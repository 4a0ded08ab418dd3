#pragma once

#include "ecs/world/RecordedMoment.h"

namespace orrery {
namespace detail {
class RegistryObserver;
} // namespace detail

/// Captures every moment of a registry while it lives, which must not be longer than the registry does.
/// The moments are the same whether systems are stepped or run side by side.
class Recorder {
public:
    /// The world as it stands is the first moment. Throws if the registry already has a recorder.
    explicit Recorder(Registry& registry);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    /// The moments since the last call, oldest first. Throws, once, if a moment could not be captured; that leaves a
    /// gap.
    [[nodiscard]] std::vector<MomentPtr> take();

    /// From now on, each call that runs systems ends by handing its moments over, in place of `take`.
    void handTo(std::function<void(std::vector<MomentPtr>)> listener);

    /// Compares every value before each run and each edit, and not only those that were handed out for writing. That
    /// finds writes which cast a `const` away.
    void compareEverything();
    /// For a registry whose owner runs nothing but its systems and edits. It spares a comparison before each run.
    void assumeNoWritesBetweenRuns();
    /// Makes a moment of what has been changed since the last run, as the next run would. Inside one it does nothing.
    void recordChanges();
    /// The one that the registry was last at.
    [[nodiscard]] const MomentPtr& latest() const;

    enum class EditPart : std::uint8_t {
        First,
        Continued, ///< It takes the place of the latest moment, which is the same edit's.
        Always,    ///< A first part that makes a moment even if nothing has changed.
    };

    /// Makes one moment of all that has happened since the last `take`, such as changing a field or running one system.
    /// Returns null if nothing has changed. Changes that it is not told of become an edit when systems next run.
    MomentPtr takeEdit(std::string words, EditPart part = EditPart::First);

    /// Restores the registry, so that the next moment follows this one. Throws as `Registry::restore` does.
    void returnTo(const MomentPtr& moment);

    /// Like `Registry::restore`, but as part of the next edit, and not as a jump.
    void restoreAsEdit(const Snapshot& world);

private:
    std::unique_ptr<detail::RegistryObserver> m_observer;
};

} // namespace orrery
