#pragma once

#include "inspector/sdk/Edit.h"
#include "inspector/sdk/Moment.h"

#include <QObject>
#include <QString>

namespace orrery {

namespace request {

struct SetPlaying {
    bool playing = false;
};

/// A multiple of real time; 0 runs as fast as possible.
struct SetSpeed {
    double factor = 1;
};

struct SetThreads {
    unsigned count = 1;
};

struct StepFrame {};
struct StepSystem {};
struct Undo {};
struct Redo {};

struct Apply {
    Edit edit;
    std::uint64_t gesture = 0; ///< Edits in a row with the same number, other than 0, are undone as one.
};

} // namespace request

using Request = std::variant<request::SetPlaying, request::SetSpeed, request::SetThreads, request::StepFrame,
                             request::StepSystem, request::Undo, request::Redo, request::Apply>;

/// Something that the user should know. The text is plain, never markup.
struct Notice {
    enum class Level : std::uint8_t { Info, Warning, Error };

    Level level = Level::Info;
    QString text;
};

struct SourceStatus {
    bool playing = false;
    double speed = 1;
    unsigned threads = 1;
    QString undoText; ///< Empty when there is nothing to undo.
    QString redoText;
    std::uint64_t revision = 0; ///< Changes with each edit, and changes back when that is undone.
};

struct SourceUpdate {
    Moment moment;
    SourceStatus status;
    std::uint64_t handledRequests = 0; ///< How many of those submitted the moment reflects.
    std::vector<Notice> notices;       ///< Since the last update.
    std::vector<Entity> created;       ///< By the latest spawn or duplication since the last update.
};

/// Where moments come from and edits go. Its functions are called on the GUI thread, and must not wait.
class Source : public QObject {
    Q_OBJECT

public:
    enum class Ability : std::uint8_t { Change, Play, Step, ChooseThreads };

    /// Empty if the source can do it, otherwise the reason to show.
    [[nodiscard]] virtual QString whyNot(Ability ability) const = 0;

    /// Requests are handled in order. One that fails comes back as a notice.
    virtual void submit(Request request) = 0;

    /// The newest state. Moments that came and went since the last call are skipped.
    [[nodiscard]] virtual SourceUpdate takeUpdate() = 0;

Q_SIGNALS:
    /// Emitted from any thread, once between calls to `takeUpdate`.
    void updateReady();
};

} // namespace orrery
