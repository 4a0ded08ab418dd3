#pragma once

#include <memory>

class QSettings;
class QWidget;

namespace orrery {

class Registry;

/// Orrery's window on a Qt game's own registry, which must outlive it. The game keeps its loop, and calls `runFrame`
/// where it would call the schedule's.
/// Make and destroy it on the GUI thread, while no other uses the registry.
class EmbeddedInspector {
public:
    /// The layout is kept in `settings`, or else in settings of its own for this application.
    /// Throws if the registry already has a recorder.
    explicit EmbeddedInspector(Registry& registry, QSettings* settings = nullptr);
    EmbeddedInspector(const EmbeddedInspector&) = delete;
    EmbeddedInspector& operator=(const EmbeddedInspector&) = delete;
    ~EmbeddedInspector();

    /// Hidden at first. Closing it lets the game run on, and an error that pauses the game shows it.
    [[nodiscard]] QWidget& window() const;

    // For the thread that uses the registry.

    /// Runs a frame unless the user has paused, and carries out their steps and edits. The registry then holds the
    /// moment on show, so a game that draws from it is seen to rewind.
    void runFrame();

    /// Whether the game's other logic should run too.
    [[nodiscard]] bool isPlaying() const;

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace orrery
