#pragma once

#include "ecs/history/Blame.h"
#include "ecs/query/Filter.h"
#include "ecs/query/Renaming.h"
#include "inspector/sdk/Request.h"
#include "inspector/sdk/Selection.h"

#include <QObject>
#include <QStringList>

namespace orrery {

class Catalog;

/// The file that a moment was read from, or last saved to.
struct FileBehind {
    QString path; ///< Empty for none.
    QString schema = {};
    std::size_t damageCount = 0; ///< Of the parts that could not be read.

    friend bool operator==(const FileBehind&, const FileBehind&) = default;
};

/// Somewhere to go in the window: a panel, and what it is to show. Each panel takes the parts that mean something to
/// it.
struct Place {
    QString panel; ///< Its id.
    std::optional<QString> query = {};
    QString system = {};
    std::optional<Subject> field = {};
    bool findsOrigin = false;        ///< Of the field's NaN or infinity.
    std::optional<TypeId> type = {}; ///< With no panel, its definition is edited.
    QStringList files = {};          ///< One world or a series of dumps, to compare with.
    MomentPtr earlier = {};          ///< Of the world that was open before, to compare with.
};

/// What was clicked last, if that was anything but entities.
struct Picked {
    enum class Kind : std::uint8_t { Entities, Batch, System, Type, Resources };

    Kind kind = Kind::Entities;
    std::string name = {}; ///< Of the system or the type. For a batch, whose entities are selected, a line about it.

    friend bool operator==(const Picked&, const Picked&) = default;
};

/// Both ends are included.
struct FrameRange {
    std::uint64_t first = 0;
    std::uint64_t last = 0;

    friend bool operator==(const FrameRange&, const FrameRange&) = default;
};

/// What every panel sees: one moment, one selection, and a way to ask for changes. For the GUI thread only.
class Session : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] virtual const Catalog& catalog() const = 0;

    [[nodiscard]] virtual const Moment& moment() const = 0;
    [[nodiscard]] const Snapshot& world() const { return *moment().world; }
    [[nodiscard]] virtual const SourceStatus& status() const = 0;
    [[nodiscard]] virtual QString whyNot(Ability ability) const = 0;

    /// Takes effect later, with a new moment or a notice.
    virtual void submit(Request request) = 0;
    void apply(Edit edit, std::uint64_t gesture = 0) { submit(request::Apply{std::move(edit), gesture}); }
    /// For an edit whose type ids are those of `Moment::program`.
    void applyWithTypesOf(SnapshotPtr program, Edit edit)
    {
        submit(request::Apply{std::move(edit), 0, {}, std::move(program)});
    }

    /// A fresh number for `apply`.
    [[nodiscard]] virtual std::uint64_t beginGesture() = 0;

    /// The last is the current one. An entity stays selected when it dies, so that undo brings it back selected.
    [[nodiscard]] const std::vector<Entity>& selection() const { return sharedSelection()->entities(); }
    [[nodiscard]] virtual const SelectionPtr& sharedSelection() const = 0;
    virtual void select(std::vector<Entity> entities) = 0;

    [[nodiscard]] Entity current() const { return selection().empty() ? Entity() : selection().back(); }
    [[nodiscard]] std::vector<Entity> livingSelection() const;

    /// Where an edit of one entity's component goes as well: to the rest of the selection that has it, if that entity
    /// is selected.
    [[nodiscard]] std::vector<Entity> selectedWith(Entity entity, TypeId type) const;

    /// Selecting entities puts it back to those.
    [[nodiscard]] const Picked& picked() const { return m_picked; }
    void pick(const Picked& picked);

    /// The frames that are selected on the timeline.
    [[nodiscard]] const std::optional<FrameRange>& range() const { return m_range; }
    void setRange(std::optional<FrameRange> range);

    /// At the end of a frame, "what changed" is then about that whole frame.
    void goToBookmark(const Mark& bookmark);

    /// The query whose matches views should pick out; empty for none.
    [[nodiscard]] virtual const std::string& highlightQuery() const = 0;
    virtual void setHighlightQuery(std::string text) = 0;

    /// The text in whichever panel edits queries, right or wrong.
    [[nodiscard]] const std::string& shownQuery() const { return m_shownQuery; }
    void setShownQuery(std::string text);

    /// Scripts that have been typed and not applied. They count as unsaved work.
    [[nodiscard]] const std::vector<edit::DefineSystem>& drafts() const { return m_drafts; }
    void setDrafts(std::vector<edit::DefineSystem> drafts);

    [[nodiscard]] virtual Definitions definitions() const = 0;
    [[nodiscard]] virtual FileBehind fileBehind() const = 0;

    [[nodiscard]] virtual const std::vector<Breakpoint>& breakpoints() const = 0;
    virtual void setBreakpoints(std::vector<Breakpoint> breakpoints) = 0;

    /// Adds it unless it is there. Throws if it means nothing in this world.
    void addBreakpoint(Breakpoint breakpoint);

    /// Adds a breakpoint on changes of the field, and says so.
    void watch(const Subject& subject);

    /// Where breakpoints have stopped this run, in order.
    [[nodiscard]] virtual std::vector<Mark> hits() const = 0;

    /// Goes to the nearest recorded moment that sets off a breakpoint.
    virtual void findBreakpoint(Direction direction) = 0;

    /// Goes to the first recorded moment at which the query has a match.
    virtual void findFirstMatch(const std::string& query) = 0;

    /// While the world plays, keeps the moment on show for at least that long, so that every view can get to it.
    virtual void holdMoment(std::chrono::milliseconds span) = 0;

    void notify(Notice::Level level, const QString& text) { Q_EMIT noticed({level, text}); }
    void show(const Place& place) { Q_EMIT placeRequested(place); }

Q_SIGNALS:
    /// Another world has taken this one's place, so ids and types mean something else. `momentChanged` follows.
    void worldOpened();
    void momentChanged();
    void statusChanged();
    void selectionChanged();
    void pickChanged();
    void rangeChanged();
    void highlightChanged();
    void shownQueryChanged();
    void draftsChanged();
    /// A type or its fields have other names, which texts that the world does not hold should follow.
    void renamed(const orrery::Renaming& renaming);
    void breakpointsChanged();
    void fileChanged();
    void problemsCounted(std::size_t errors, std::size_t hints);
    void noticed(const orrery::Notice& notice);

    /// The world is about to be saved or closed, so what has been typed and not applied must be now.
    void commitRequested();

    void placeRequested(const orrery::Place& place);

protected:
    /// For another world. It signals nothing, since `worldOpened` follows.
    void forgetChoices();

private:
    Picked m_picked;
    std::optional<FrameRange> m_range;
    std::string m_shownQuery;
    std::vector<edit::DefineSystem> m_drafts;
};

} // namespace orrery
