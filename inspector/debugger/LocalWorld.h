#pragma once

#include "ecs/Registry.h"
#include "inspector/sdk/Source.h"

#include <QCoreApplication>

namespace orrery {

/// A registry with its undo history: the state that the simulation thread owns.
/// The history is kept here rather than in a QUndoStack so that an undo queues behind the edits before it.
class LocalWorld {
    Q_DECLARE_TR_FUNCTIONS(LocalWorld)

public:
    static constexpr std::size_t timedFrames = 600;

    explicit LocalWorld(std::unique_ptr<Registry> registry);

    /// Never throws: a request that fails leaves the world as it was, and a notice.
    void handle(const Request& request);

    /// Runs the next frame of play.
    void playFrame();

    [[nodiscard]] bool isPlaying() const { return m_status.playing; }

    /// The real time between frames of play.
    [[nodiscard]] Duration framePeriod() const;

    /// The present state, and the notices since the last call.
    SourceUpdate takeUpdate();

private:
    struct UndoEntry {
        Moment moment; ///< To return to.
        std::uint64_t revision = 0;
        QString label;
        std::uint64_t gesture = 0;
    };

    void perform(const request::SetPlaying& request);
    void perform(const request::SetSpeed& request);
    void perform(const request::SetThreads& request);
    void perform(const request::StepFrame& request);
    void perform(const request::StepSystem& request);
    void perform(const request::Undo& request);
    void perform(const request::Redo& request);
    void perform(const request::Apply& request);

    void reportingErrors(const std::function<void()>& work);
    void captureRun();
    void restore(const Moment& moment);
    void collectFailures();
    void swapWith(std::vector<UndoEntry>& from, std::vector<UndoEntry>& to, const QString& report);

    std::unique_ptr<Registry> m_registry;
    Moment m_moment;
    SourceStatus m_status;
    std::vector<UndoEntry> m_undo;
    std::vector<UndoEntry> m_redo;
    std::uint64_t m_lastRevision = 0;
    std::vector<Notice> m_notices;
    std::vector<Entity> m_created;
};

} // namespace orrery
