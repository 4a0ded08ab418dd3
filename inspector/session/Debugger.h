#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"
#include "inspector/session/Source.h"

#include <QElapsedTimer>
#include <QThreadPool>
#include <QTimer>

#include <map>

namespace orrery {

/// Stands between one source and all the panels: it hands them the newest moment at display rate.
class Debugger final : public Session {
    Q_OBJECT

public:
    /// Without a source it starts on an empty world.
    explicit Debugger(const Catalog& catalog, std::unique_ptr<Source> source = {});

    void setSource(std::unique_ptr<Source> source);
    /// The same, but Undo brings the old source back, and then calls `onReturn`. It is offered under that label once
    /// `finishReplacing` has been called, when the edits made after that have been undone. With `onRedo`, Redo
    /// then returns to the new source, and calls that.
    void replaceSource(std::unique_ptr<Source> source, const QString& label, std::function<void()> onReturn,
                       std::function<void()> onRedo = {});
    void finishReplacing();

    /// True when the moment on show reflects every request made so far.
    [[nodiscard]] bool isSettled() const { return m_update.handledRequests == m_submittedRequests; }

    /// Runs the action as soon as that is so, unless another world is opened first.
    void whenSettled(std::function<void()> action);

    void setDefinitions(Definitions definitions);

    /// One for the world, or one for each frame.
    void setFiles(std::vector<FileBehind> files);

    [[nodiscard]] const Catalog& catalog() const override { return m_catalog; }
    [[nodiscard]] const Moment& moment() const override { return m_update.moment; }
    [[nodiscard]] const SourceStatus& status() const override { return m_update.status; }
    [[nodiscard]] QString whyNot(Ability ability) const override { return m_source->whyNot(ability); }
    void submit(Request request) override;
    [[nodiscard]] std::uint64_t beginGesture() override { return ++m_lastGesture; }
    [[nodiscard]] const SelectionPtr& sharedSelection() const override { return m_selection; }
    void select(std::vector<Entity> entities) override;
    [[nodiscard]] const std::string& highlightQuery() const override { return m_highlightQuery; }
    void setHighlightQuery(std::string text) override;
    [[nodiscard]] Definitions definitions() const override { return m_definitions; }
    [[nodiscard]] const std::vector<Breakpoint>& breakpoints() const override { return m_breakpoints; }
    void setBreakpoints(std::vector<Breakpoint> breakpoints) override;
    void findBreakpoint(Direction direction) override;
    void findFirstMatch(const std::string& query) override;
    [[nodiscard]] FileBehind fileBehind() const override;
    [[nodiscard]] std::vector<Mark> hits() const override;
    void holdMoment(std::chrono::milliseconds span) override { m_held = std::max(m_held, span); }

Q_SIGNALS:
    /// Nothing was done. Submit AllowDropping and then the requests again, if the user agrees.
    void questionRaised(const orrery::Question& question);

private:
    struct Replaced {
        std::unique_ptr<Source> source;
        QString label;
        std::function<void()> onReturn;
        std::function<void()> onRedo;
        std::optional<std::size_t> editCount = {}; ///< Of the edits in its successor that are part of replacing it.
    };

    void adoptSource(std::unique_ptr<Source> source);
    void dispose(std::unique_ptr<Source> source);
    [[nodiscard]] bool undoesReplacing() const;
    void undo();
    void redoReplacing(Replaced undone);
    void showReplacing();
    void dropUndone();
    void follow(const Renaming& renaming);
    void scheduleRefresh();
    void refresh();
    void announce(const BreakpointHit& hit);
    void goTo(const BreakpointHit& hit);
    /// False if there is nothing to show: no hit, and no frame that could not be tested.
    bool showSearch(const BreakpointSearch& search);

    const Catalog& m_catalog;
    QThreadPool m_disposal; // Ending a source waits for its frame, which the GUI thread must not do.
    std::unique_ptr<Source> m_source;
    std::vector<Replaced> m_replaced;
    std::optional<Replaced> m_undone; // Here the source is the successor.
    SourceUpdate m_update;
    std::uint64_t m_submittedRequests = 0;
    std::vector<std::function<void()>> m_whenSettled;
    QTimer m_refreshTimer;
    QElapsedTimer m_sinceRefresh;
    std::chrono::milliseconds m_held{};

    SelectionPtr m_selection;
    std::string m_highlightQuery;
    Definitions m_definitions = Definitions::Hidden;
    std::uint64_t m_lastGesture = 0;
    std::vector<Breakpoint> m_breakpoints;
    std::map<std::uint64_t, std::pair<MomentId, std::string>> m_hits; // By position.
    std::vector<FileBehind> m_files;
    BackgroundJob m_search;
};

} // namespace orrery
