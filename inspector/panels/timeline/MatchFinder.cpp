#include "inspector/panels/timeline/MatchFinder.h"

#include "inspector/sdk/ValueText.h"

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

/// Long enough for the cost of starting a scan not to count, and short enough for results to keep coming.
constexpr std::chrono::milliseconds matchSliceTime(150);

/// A slice ends with a piece of the timeline, since one on disk is decoded from its start.
std::uint64_t lastFrameOfSlice(const Timeline& timeline, std::uint64_t firstFrame, std::size_t momentCount)
{
    const std::size_t index = std::min(timeline.indexAtFrame(firstFrame) + momentCount, timeline.size() - 1);
    const auto piece =
        std::ranges::lower_bound(timeline.pieces(), timeline.positionAt(index), {}, &Piece::lastPosition);
    return std::max(piece == timeline.pieces().end() ? timeline.back()->frame() : piece->lastFrame, firstFrame);
}

/// Throws QueryError unless they mean something at the latest moment, or at the one on show.
void requireNamesIn(const Moment& moment, const QuerySyntax& syntax, QueryUse use)
{
    try {
        checkQuery(*moment.timeline.back(), syntax, use);
    } catch (const QueryError&) {
        checkQuery(*moment.world, syntax, use);
    }
}

/// The slice becomes the whole run if its frames lack an entity that the query names.
MatchMap scanSlice(const Timeline& timeline, const QuerySyntax& syntax, SeriesScan& how)
{
    const std::string text = toText(QuerySyntax{syntax.terms, syntax.conditions});
    try {
        return MatchMap::scan(timeline, text, how);
    } catch (const QueryError&) {
        if (std::exchange(how.lastFrame, timeline.back()->frame()) == timeline.back()->frame())
            throw;
    }
    return MatchMap::scan(timeline, text, how);
}

} // namespace

QString matchFramesText(std::uint64_t first, std::uint64_t last)
{
    return first == last ? MatchFinder::tr("frame %1").arg(first)
                         : MatchFinder::tr("frames %1 to %2").arg(first).arg(last);
}

MatchFinder::MatchFinder(Session& session, QObject* parent)
    : QObject(parent), m_session(session), m_job([this](const QString& message) {
          const std::uint64_t frame = m_progress.nextFrame;
          constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
          m_progress.map.failure = MatchMap::Gap{
              frame, never, {static_cast<double>(frame) - 0.5, static_cast<double>(never)}, message.toStdString()};
          finishSlice();
      })
{
    m_job.giveWay();
    m_rest.setSingleShot(true);
    connect(&m_rest, &QTimer::timeout, this, &MatchFinder::scanOn);
    connect(&session, &Session::shownQueryChanged, this, &MatchFinder::startAnew);
    connect(&session, &Session::worldOpened, this, &MatchFinder::startAnew);
    connect(&session, &Session::momentChanged, this, &MatchFinder::followSession);
    connect(&session, &Session::statusChanged, this, &MatchFinder::followSession);
}

void MatchFinder::setOn(bool isOn)
{
    if (std::exchange(m_isOn, isOn) != isOn)
        startAnew();
}

std::optional<double> MatchFinder::lookingFrom() const
{
    return isDone() ? std::nullopt : std::optional(m_progress.lastPlace);
}

bool MatchFinder::isDone() const
{
    return !m_isOn || !hasQuery() || !m_progress.error.isEmpty() || map().failure ||
           m_progress.lastPosition >= timeline().back()->position;
}

bool MatchFinder::isOutdated() const
{
    if (m_definitions != m_session.definitions() ||
        (timeline().back()->id() != m_newest && !timeline().holds(m_newest)))
        return true;
    // What was found stays true when moments are thinned out, so that can wait until the run stands still.
    return m_progress.lastPosition && !m_session.status().playing && timeline().back()->id() == m_newest &&
           timeline().indexAt(*m_progress.lastPosition) + 1 != m_progress.keptCount;
}

void MatchFinder::startAnew()
{
    m_job.cancel();
    m_rest.stop();
    m_isScanning = false;
    m_search.reset();
    m_progress = {};
    m_text = toQt(m_session.shownQuery()).trimmed();
    m_definitions = m_session.definitions();
    m_newest = timeline().back()->id();
    try {
        m_syntax = parseQuery(m_text.toStdString());
        if (m_syntax.terms.empty() && m_syntax.conditions.empty())
            m_text.clear();
    } catch (const QueryError& error) {
        m_progress.error = toQt(printable(error.what()));
    }
    scanOn();
    Q_EMIT changed();
}

void MatchFinder::followSession()
{
    if (!m_isOn || !hasQuery())
        return;
    if (m_search && m_search->from->id() != m_session.moment().recorded()->id()) {
        m_search->from = m_session.moment().recorded();
        if (!m_search->isComingToRest)
            m_search.reset(); // The user has gone elsewhere.
    }
    if (m_search && !m_session.status().playing)
        m_search->isComingToRest = false;
    if (isOutdated()) {
        std::optional<Search> search = std::move(m_search);
        startAnew();
        m_search = std::move(search);
        return;
    }
    const bool hasGrown = std::exchange(m_newest, timeline().back()->id()) != timeline().back()->id();
    if (!m_session.status().playing)
        m_rest.stop();
    scanOn();
    if (hasGrown)
        Q_EMIT changed();
}

void MatchFinder::scanOn()
{
    const bool mayHaveMeaningNow = m_progress.brokenIn && m_progress.brokenIn != m_session.moment().world;
    if (m_isScanning || m_rest.isActive() || (isDone() && !mayHaveMeaningNow))
        return;
    m_isScanning = true;
    m_job.restart(mayHaveMeaningNow ? checkingNamesAgain() : scanningNextSlice());
}

BackgroundJob::Work MatchFinder::scanningNextSlice()
{
    return [this, moment = m_session.moment(), syntax = m_syntax, first = m_progress.nextFrame,
            size = m_progress.sliceSize, isFirst = !m_progress.lastPosition,
            definitions = m_definitions](const std::stop_token& stop) -> BackgroundJob::Finish {
        const Timeline& run = moment.timeline;
        const std::uint64_t from = std::max(first, run.front()->frame());
        SeriesScan how{from, lastFrameOfSlice(run, from, size), definitions, stop};
        MatchMap slice;
        try {
            if (isFirst) // It spares a mistyped name the scan.
                requireNamesIn(moment, syntax, QueryUse::Search);
            slice = scanSlice(run, syntax, how);
        } catch (const QueryError& error) {
            return [this, cause = toQt(printable(error.what())), world = moment.world] {
                m_progress.error = cause;
                m_progress.brokenIn = world;
                finishSlice();
            };
        }
        const std::size_t end = run.indexAtFrame(how.lastFrame);
        const std::uint64_t next = how.lastFrame + (end + 1 == run.size() ? 0 : 1); // The latest may get more moments.
        return [this, slice, end, next, position = run.positionAt(end), place = placeOnAxis(*run.factsAt(end))] {
            m_progress.map.append(slice);
            m_progress.nextFrame = next;
            m_progress.lastPosition = position;
            m_progress.lastPlace = place;
            m_progress.keptCount = end + 1;
            finishSlice();
        };
    };
}

BackgroundJob::Work MatchFinder::checkingNamesAgain()
{
    return [this, moment = m_session.moment(), syntax = m_syntax](const std::stop_token&) -> BackgroundJob::Finish {
        try {
            requireNamesIn(moment, syntax, QueryUse::Question);
            return [this] { startAnew(); };
        } catch (const QueryError&) {
            return [this, world = moment.world] {
                m_progress.brokenIn = world;
                finishSlice();
            };
        }
    };
}

void MatchFinder::finishSlice()
{
    constexpr std::size_t largestSlice = std::size_t{1} << 20U;
    m_isScanning = false;
    std::size_t& size = m_progress.sliceSize;
    size =
        m_job.lastDuration() < matchSliceTime ? std::min(size * 2, largestSlice) : std::max<std::size_t>(size / 2, 1);
    answerSearch();
    if (const SourceStatus& status = m_session.status(); status.playing && !m_search)
        m_rest.start(std::chrono::ceil<std::chrono::milliseconds>(m_job.lastDuration() * (status.isFlatOut ? 15 : 4)));
    scanOn();
    Q_EMIT changed();
}

void MatchFinder::goToMatch(Direction direction)
{
    setOn(true);
    if (!hasQuery()) {
        m_session.notify(Notice::Level::Info, tr("There is no query to look for; write one in Query (Ctrl+L)."));
        return;
    }
    const bool isPlaying = m_session.status().playing;
    if (isPlaying)
        m_session.submit(request::Hold{});
    m_search = Search{direction, m_session.moment().recorded(), timeline().back()->position, isPlaying};
    answerSearch();
    if (!m_search)
        return;
    m_session.notify(Notice::Level::Info, direction == Direction::Forwards ? tr("Looking for the next match…")
                                                                           : tr("Looking for the previous match…"));
    m_rest.stop();
    scanOn();
}

bool MatchFinder::goTo(const MatchMap::Stretch& stretch)
{
    std::size_t index = timeline().indexAt(stretch.moments.firstPosition);
    if (timeline().positionAt(index) < stretch.moments.firstPosition)
        ++index;
    if (index == timeline().size() || timeline().positionAt(index) > stretch.moments.lastPosition)
        return false;
    m_session.submit(request::Seek{timeline().positionAt(index)});
    return true;
}

void MatchFinder::answerSearch()
{
    if (!m_search)
        return;
    const Search search = *m_search;
    if (const QString cause = error(); !cause.isEmpty()) {
        m_search.reset();
        m_session.notify(Notice::Level::Warning, tr("The query has an error: %1").arg(cause));
        return;
    }
    const bool isForwards = search.direction == Direction::Forwards;
    const std::uint64_t here = search.from->position;
    const bool hasSeenAll = isDone() || m_progress.lastPosition >= (isForwards ? search.endPosition : here);
    const std::vector<MatchMap::Stretch>& all = map().stretches;
    const auto tryGoing = [this](auto&& stretches) -> const MatchMap::Stretch* {
        const auto found = std::ranges::find_if(stretches, [this](const auto& one) { return goTo(one); });
        return found == stretches.end() ? nullptr : &*found;
    };
    const MatchMap::Stretch* found = nullptr;
    if (isForwards) {
        const auto later = std::ranges::partition_point(
            all, [here](const MatchMap::Stretch& one) { return one.moments.firstPosition <= here; });
        found = tryGoing(std::span(later, all.end()));
    } else if (hasSeenAll) {
        const std::size_t index = timeline().indexAt(here);
        const auto later = std::ranges::partition_point(all, [&](const MatchMap::Stretch& one) {
            return index != 0 && one.moments.firstPosition <= timeline().positionAt(index - 1);
        });
        found = tryGoing(std::span(all.begin(), later) | std::views::reverse);
    }
    if (!found && !hasSeenAll)
        return;
    m_search.reset();
    QString text = isForwards ? tr("There is no next match.") : tr("There is no previous match.");
    double reached = placeOnAxis(isForwards ? *timeline().back() : *timeline().front());
    if (found) {
        text = tr("The query has matches in %1.")
                   .arg(matchFramesText(found->moments.firstFrame, found->moments.lastFrame));
        reached = found->span.from;
    }
    const QString doubt = doubtBetween(placeOnAxis(*search.from), reached);
    m_session.notify(doubt.isEmpty() ? Notice::Level::Info : Notice::Level::Warning, (text + ' ' + doubt).trimmed());
}

QString MatchFinder::doubtBetween(double one, double other) const
{
    const auto liesBetween = [from = std::min(one, other), to = std::max(one, other)](const MatchMap::Gap& gap) {
        return gap.span.to > from && gap.span.from < to;
    };
    if (const std::optional<MatchMap::Gap>& failure = map().failure; failure && liesBetween(*failure))
        return tr("The search failed at frame %1: %2.").arg(failure->firstFrame).arg(toQt(printable(failure->cause)));
    for (const std::vector<MatchMap::Gap>* gaps : {&map().missing, &map().unanswered}) {
        if (const auto gap = std::ranges::find_if(*gaps, liesBetween); gap != gaps->end()) {
            return tr("One may have been missed in %1: %2.")
                .arg(matchFramesText(gap->firstFrame, gap->lastFrame), toQt(printable(gap->cause)));
        }
    }
    return {};
}

} // namespace orrery
