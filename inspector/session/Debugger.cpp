#include "inspector/session/Debugger.h"

#include "ecs/world/Input.h"
#include "inspector/files/PlotList.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/RegistryDriver.h"

#include <QThread>

namespace orrery {
namespace {

qint64 refreshIntervalMs(bool isFlatOut, double speed)
{
    constexpr int usual = 30;
    // A refresh takes its time from the simulation, which feels that the less the more cores it has.
    // Whoever asks for the highest speed cares more for that than for a smooth picture.
    return isFlatOut ? std::max(usual, (speed == 0 ? 400 : 200) / QThread::idealThreadCount()) : usual;
}

bool isPlainChange(const Edit& change)
{
    using namespace edit;
    if (const auto* destroy = std::get_if<Destroy>(&change))
        return destroy->when == Destroy::When::Now;
    if (const auto* system = std::get_if<ConfigureSystem>(&change))
        return !system->phase && !system->batchSize;
    if (const auto* spawn = std::get_if<Spawn>(&change))
        return spawn->hasDefaults && spawn->components.empty() && spawn->spreads.empty();
    return std::holds_alternative<SetFields>(change) || std::holds_alternative<Attach>(change) ||
           std::holds_alternative<Detach>(change) || std::holds_alternative<Reparent>(change);
}

Ability abilityFor(const Request& request)
{
    using namespace request;
    if (const auto* apply = std::get_if<Apply>(&request))
        return isPlainChange(apply->edit) ? Ability::Change : Ability::Restructure;
    if (isAnyOf<Undo, Redo>(request))
        return Ability::Restructure;
    if (isAnyOf<SetPlaying, Stop>(request))
        return Ability::Play;
    if (isAnyOf<SetSpeed>(request))
        return Ability::ChooseSpeed;
    if (isAnyOf<StepFrame, StepSystem, SetInput>(request))
        return Ability::Step;
    if (isAnyOf<StepScript>(request))
        return Ability::StepScript;
    if (isAnyOf<Restart>(request))
        return Ability::Restart;
    if (isAnyOf<Detach>(request))
        return Ability::Detach;
    return isAnyOf<SetThreads>(request) ? Ability::ChooseThreads : Ability::Travel;
}

} // namespace

Debugger::Debugger(const Catalog& catalog, std::unique_ptr<Source> source)
    : m_catalog(catalog), m_search([this](const QString& message) { notify(Notice::Level::Error, message); })
{
    m_search.setTitle(tr("Searching the history"));
    m_refreshTimer.setSingleShot(true);
    connect(&m_refreshTimer, &QTimer::timeout, this, &Debugger::refresh);
    m_sinceRefresh.start();
    if (!source)
        source = std::make_unique<Source>(
            std::make_unique<RegistryDriver>(std::make_shared<Registry>(), Budgets(), &catalog));
    setSource(std::move(source));
}

void Debugger::setSource(std::unique_ptr<Source> source)
{
    for (Replaced& replaced : std::exchange(m_replaced, {}))
        dispose(std::move(replaced.source));
    dropUndone();
    adoptSource(std::move(source));
}

void Debugger::replaceSource(std::unique_ptr<Source> source, const QString& label, std::function<void()> onReturn,
                             std::function<void()> onRedo)
{
    dropUndone();
    m_source->submit(request::SetPlaying{false});
    m_source->disconnect(this);
    m_replaced.push_back({std::move(m_source), label, std::move(onReturn), std::move(onRedo)});
    adoptSource(std::move(source));
}

void Debugger::finishReplacing()
{
    if (m_replaced.empty() || m_replaced.back().editCount)
        return;
    m_replaced.back().editCount = moment().work->edits.size();
    refresh();
}

bool Debugger::undoesReplacing() const
{
    return !m_replaced.empty() && moment().work && m_replaced.back().editCount >= moment().work->edits.size();
}

/// Which edit it is about is known only when the requests before it have been handled.
void Debugger::undo()
{
    whenSettled([this] {
        if (!isSettled()) {
            undo();
        } else if (undoesReplacing()) {
            Replaced replaced = std::move(m_replaced.back());
            m_replaced.pop_back();
            dropUndone();
            if (replaced.onRedo) {
                m_source->submit(request::SetPlaying{false});
                m_source->disconnect(this);
                m_undone = {std::move(m_source), replaced.label, replaced.onReturn, replaced.onRedo,
                            replaced.editCount};
            }
            adoptSource(std::move(replaced.source));
            replaced.onReturn();
            notify(Notice::Level::Info, tr("Undid: %1.").arg(replaced.label));
        } else {
            ++m_submittedRequests;
            m_source->submit(request::Undo{});
        }
    });
}

void Debugger::redoReplacing(Replaced undone)
{
    m_undone.reset();
    replaceSource(std::move(undone.source), undone.label, undone.onReturn, undone.onRedo);
    m_replaced.back().editCount = undone.editCount;
    undone.onRedo();
    refresh();
    notify(Notice::Level::Info, tr("Redid: %1.").arg(undone.label));
}

void Debugger::dropUndone()
{
    if (std::optional<Replaced> undone = std::exchange(m_undone, std::nullopt))
        dispose(std::move(undone->source));
}

void Debugger::showReplacing()
{
    if (undoesReplacing())
        m_update.status.undoText = m_replaced.back().label;
    if (m_undone)
        m_update.status.redoText = m_undone->label;
}

void Debugger::dispose(std::unique_ptr<Source> source)
{
    if (!source)
        return;
    source->disconnect(this);
    // With no thread of its own, it may be deleted on any.
    source->moveToThread(nullptr);
    m_disposal.start([old = source.release()] { delete old; });
}

void Debugger::adoptSource(std::unique_ptr<Source> source)
{
    dispose(std::move(m_source));
    m_source = std::move(source);
    connect(m_source.get(), &Source::updateReady, this, &Debugger::scheduleRefresh, Qt::QueuedConnection);
    m_update = m_source->takeUpdate();
    const std::vector<Notice> notices = std::exchange(m_update.notices, {});
    m_submittedRequests = m_update.handledRequests;
    showReplacing();
    m_whenSettled.clear();
    m_selection = std::make_shared<const Selection>();
    m_highlightQuery.clear();
    m_hits.clear();
    forgetChoices();
    m_breakpoints.clear();
    m_files.clear();
    m_search.cancel();
    Q_EMIT worldOpened();
    Q_EMIT momentChanged();
    Q_EMIT statusChanged();
    Q_EMIT selectionChanged();
    Q_EMIT breakpointsChanged();
    for (const Notice& notice : notices)
        Q_EMIT noticed(notice);
}

void Debugger::whenSettled(std::function<void()> action)
{
    if (isSettled())
        action();
    else
        m_whenSettled.push_back(std::move(action));
}

void Debugger::setDefinitions(Definitions definitions)
{
    if (std::exchange(m_definitions, definitions) != definitions)
        Q_EMIT momentChanged();
}

void Debugger::submit(Request request)
{
    if (isAnyOf<request::Redo>(request) && m_undone) {
        redoReplacing(std::move(*m_undone));
        return;
    }
    // The source would make a moment of it, and so fork the run.
    auto* change = std::get_if<request::Apply>(&request);
    if (auto* set = change ? std::get_if<edit::SetPlots>(&change->edit) : nullptr) {
        PlotList::of(*this).edit(std::move(set->plots));
        return;
    }
    if (const QString reason = whyNot(abilityFor(request)); !reason.isEmpty()) {
        notify(Notice::Level::Warning, reason);
        return;
    }
    if (!isAnyOf<request::SetInput>(request))
        m_search.cancel(); // Its answer would be about where the world was.
    if (isAnyOf<request::Undo>(request) && !m_replaced.empty()) {
        undo();
        return;
    }
    if (change)
        change->seen = moment().recorded();
    ++m_submittedRequests;
    m_source->submit(std::move(request));
    if (m_refreshTimer.isActive())
        scheduleRefresh();
}

void Debugger::select(std::vector<Entity> entities)
{
    const bool isNew = entities != selection();
    if (isNew)
        m_selection = std::make_shared<const Selection>(std::move(entities));
    pick({});
    if (isNew)
        Q_EMIT selectionChanged();
}

void Debugger::setHighlightQuery(std::string text)
{
    if (text == m_highlightQuery)
        return;
    m_highlightQuery = std::move(text);
    Q_EMIT highlightChanged();
}

void Debugger::setBreakpoints(std::vector<Breakpoint> breakpoints)
{
    const auto lineCount = [](const std::vector<Breakpoint>& all) {
        return std::ranges::count(all, Breakpoint::Kind::AtLine, &Breakpoint::kind);
    };
    if (const QString reason = whyNot(Ability::StepScript);
        !reason.isEmpty() && lineCount(breakpoints) > lineCount(m_breakpoints)) {
        notify(Notice::Level::Warning, reason);
        return;
    }
    m_breakpoints = std::move(breakpoints);
    submit(request::SetBreakpoints{m_breakpoints});
    Q_EMIT breakpointsChanged();
}

void Debugger::findBreakpoint(Direction direction)
{
    if (std::ranges::none_of(m_breakpoints, &Breakpoint::enabled)) {
        notify(Notice::Level::Info, tr("There is no breakpoint to look for; add one under Breakpoints."));
        return;
    }
    const auto show = [this, direction](const BreakpointSearch& search) {
        if (showSearch(search))
            return;
        const bool backwards = direction == Direction::Backwards;
        const bool hasGaps = moment().timeline.firstUnbroken() > (backwards ? 0 : moment().index);
        if (hasGaps)
            notify(Notice::Level::Warning,
                   tr("No moment that is kept sets off a breakpoint, but one that is missing may have."));
        else
            notify(Notice::Level::Info, backwards ? tr("No earlier moment sets off a breakpoint.")
                                                  : tr("No later moment sets off a breakpoint."));
    };
    submit(request::Hold{});
    whenSettled([this, direction, show] {
        m_search.restart([show, direction, breakpoints = m_breakpoints, from = moment()](const std::stop_token& stop) {
            return [show, search = searchBreakpoints(breakpoints, from.timeline, from.index, direction, stop,
                                                     BackgroundJob::reportProgress)] { show(search); };
        });
    });
}

bool Debugger::showSearch(const BreakpointSearch& search)
{
    if (search.hit)
        goTo(*search.hit);
    if (search.untested) {
        const QString text = search.hit ? tr("%1.") : tr("%1. The other frames have no match.");
        whenSettled([this, text = text.arg(toQt(search.untested->text()))] { notify(Notice::Level::Warning, text); });
    }
    return search.hit || search.untested;
}

void Debugger::findFirstMatch(const std::string& query)
{
    submit(request::Hold{});
    whenSettled([this, query] {
        m_search.restart([this, query, timeline = moment().timeline](const std::stop_token& stop) {
            const std::array wanted{Breakpoint{Breakpoint::Kind::StartsMatching, query}};
            const BreakpointSearch search = searchBreakpoints(wanted, timeline, std::nullopt, Direction::Forwards, stop,
                                                              BackgroundJob::reportProgress);
            if (!search.hit)
                wanted.front().check(*timeline.back()->snapshot());
            return [this, search, wholeFrom = timeline.positionAt(timeline.firstUnbroken()),
                    isThinned = timeline.firstUnbroken() != 0,
                    gaps = tr("%1, so it may have matched there.").arg(gapText(timeline))] {
                const std::optional<BreakpointHit>& hit = search.hit;
                if (showSearch(search) && !hit)
                    return;
                if (hit && isThinned && hit->position > wholeFrom)
                    whenSettled([this, gaps] {
                        notify(Notice::Level::Warning, tr("%1 This is the first match that is kept.").arg(gaps));
                    });
                else if (!hit && isThinned)
                    notify(Notice::Level::Warning, tr("The query matches at no moment that is kept. %1").arg(gaps));
                else if (!hit)
                    notify(Notice::Level::Info, tr("The query matches at no moment."));
            };
        });
    });
}

void Debugger::setFiles(std::vector<FileBehind> files)
{
    m_files = std::move(files);
    Q_EMIT fileChanged();
}

FileBehind Debugger::fileBehind() const
{
    return m_files.empty() ? FileBehind()
                           : m_files[std::min<std::size_t>(moment().recorded()->frame(), m_files.size() - 1)];
}

std::vector<Mark> Debugger::hits() const
{
    std::vector<Mark> marks;
    for (const auto& [position, hit] : m_hits) {
        if (moment().timeline.holds(hit.first))
            marks.push_back({position, hit.second});
    }
    return marks;
}

void Debugger::goTo(const BreakpointHit& hit)
{
    submit(request::Seek{hit.position});
    whenSettled([this, hit] { announce(hit); });
}

void Debugger::announce(const BreakpointHit& hit)
{
    if (!hit.entity.isNull())
        select({hit.entity});
    const MomentPtr found = moment().timeline.factsAt(moment().timeline.indexAt(hit.position));
    m_hits[hit.position] = {found->id(), hit.what};
    const QString place = momentText(*found);
    notify(Notice::Level::Info,
           (hit.exact ? tr("Stopped at %1: %2.") : tr("Stopped at %1: %2, somewhere in the gap before this."))
               .arg(place, toQt(hit.what)));
}

void Debugger::follow(const Renaming& renaming)
{
    using enum Breakpoint::Kind;
    std::vector<Breakpoint> breakpoints = m_breakpoints;
    for (Breakpoint& breakpoint : breakpoints) {
        if (breakpoint.kind == FieldChanges)
            breakpoint.text = renaming.inField(breakpoint.text);
        else if (breakpoint.kind == StartsMatching || breakpoint.kind == Spawn || breakpoint.kind == Destroy)
            breakpoint.text = renaming.inQuery(breakpoint.text);
    }
    if (breakpoints != m_breakpoints)
        setBreakpoints(std::move(breakpoints));
    Q_EMIT renamed(renaming);
}

void Debugger::scheduleRefresh()
{
    qint64 interval = refreshIntervalMs(status().isFlatOut && isSettled(), status().speed);
    if (constexpr qint64 forPlayer = 15; !status().isFlatOut && moment().work && findInput(world().schema()))
        interval = forPlayer;
    if (status().playing && isSettled())
        interval = std::max<qint64>(interval, m_held.count());
    const qint64 wait = std::max<qint64>(interval - m_sinceRefresh.elapsed(), 0);
    if (!m_refreshTimer.isActive() || m_refreshTimer.remainingTime() > wait)
        m_refreshTimer.start(static_cast<int>(wait));
}

void Debugger::refresh()
{
    m_sinceRefresh.restart();
    m_held = {};
    const Moment previous = std::exchange(m_update, m_source->takeUpdate()).moment;
    const std::vector<Notice> notices = std::exchange(m_update.notices, {});
    showReplacing();
    for (const std::shared_ptr<const Renaming>& renaming : std::exchange(m_update.renamings, {}))
        follow(*renaming);
    if (m_update.moment.world != previous.world || m_update.moment.work != previous.work)
        Q_EMIT momentChanged();
    Q_EMIT statusChanged();
    if (!m_update.created.empty())
        select(std::exchange(m_update.created, {}));
    if (const std::optional<BreakpointHit> hit = std::exchange(m_update.hit, {}))
        announce(*hit);
    if (const std::shared_ptr<const ScriptPause> pause = moment().pause; pause && pause != previous.pause) {
        if (!pause->place.entity.isNull())
            select({pause->place.entity});
        show({.panel = "script", .system = toQt(pause->place.system)});
    }
    for (const Notice& notice : notices)
        Q_EMIT noticed(notice);
    if (const std::optional<Question> question = std::exchange(m_update.question, {}))
        Q_EMIT questionRaised(*question);
    if (isSettled()) {
        for (const std::function<void()>& action : std::exchange(m_whenSettled, {}))
            action();
    }
}

} // namespace orrery
