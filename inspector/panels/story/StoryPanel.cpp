#include "inspector/panels/story/StoryPanel.h"

#include "ecs/base/Text.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QLabel>
#include <QVBoxLayout>

namespace orrery {

StoryPanel::StoryPanel(Session& session)
    : Panel(session), m_title(makePlainLabel("storyTitle")),
      m_view(new OutlineView(session, "story", tr("The entity's story"),
                             {tr("Event"), tr("Frame"), tr("System"), tr("Old"), tr("New")},
                             {QString(46, '0'), "00000 to 00000", "", "", ""})),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    m_job.setTitle(tr("Reading the entity's story"), [this] {
        forget();
        m_isGivenUp = true;
    });
    m_view->setOpenDepth(0);
    addTitleAction(widgetAction(*this, m_title));
    column().addWidget(m_view);

    connect(&session, &Session::worldOpened, this, &StoryPanel::forget);
    connect(&session, &Session::selectionChanged, this, [this] {
        if (this->session().current() != m_entity)
            forget();
    });
}

void StoryPanel::forget()
{
    m_job.cancel();
    m_entity = session().current();
    m_scanned = {};
    m_told.reset();
    m_isGivenUp = m_seeksDeath = m_hasRevealed = false;
    requestRefresh();
}

void StoryPanel::goTo(const Place& place)
{
    m_seeksDeath = place.findsOrigin;
    m_isGivenUp = m_hasRevealed = false;
    requestRefresh();
}

StoryPanel::Told StoryPanel::tell(const Timeline& timeline, Entity entity, const std::stop_token& stop)
{
    Told told{storyOf(timeline, entity, stop, BackgroundJob::reportProgress), {}, {}, {}, {}};
    told.runs = foldStory(told.story);
    told.takenAlong.reserve(told.story.deaths.size());
    told.candidates.reserve(told.story.deaths.size());
    for (const Death& death : told.story.deaths) {
        told.takenAlong.push_back(death.takenAlong());
        told.candidates.push_back(death.candidates());
        told.alive = death.last;
    }
    if (timeline.back()->isAlive(entity))
        told.alive = timeline.back();
    return told;
}

void StoryPanel::refresh()
{
    const Timeline& timeline = session().moment().timeline;
    if (const std::pair wanted(timeline.back()->id(), timeline.size());
        !m_entity.isNull() && !m_isGivenUp && std::exchange(m_scanned, wanted) != wanted) {
        m_job.refresh([this, timeline, entity = m_entity](const std::stop_token& stop) {
            return [this, told = freedInBackground(tell(timeline, entity, stop))] {
                m_told = told;
                showRows();
            };
        });
    }
    showRows();
}

QString StoryPanel::title() const
{
    if (m_entity.isNull())
        return {};
    const Timeline& timeline = session().moment().timeline;
    QString name = referenceText(m_told && m_told->alive ? *m_told->alive : *session().moment().recorded(), m_entity);
    if (!m_told || (timeline.back()->isAlive(m_entity) && !m_told->story.isThereAtFirst))
        return name;
    if (timeline.back()->isAlive(m_entity))
        return tr("%1, there from the start").arg(name);
    return tr("%1, %2").arg(name, storyEndText(timeline, m_told->story));
}

OutlineRow StoryPanel::eventsRow(const Story& story, std::span<const std::size_t> events) const
{
    const StoryEvent& first = story.events[events.front()];
    const StoryEvent& last = story.events[events.back()];
    const RecordedMoment& now = *session().moment().recorded();
    const Death* death = story.deathAt(first);
    OutlineRow row{.cells = {storyEventText(first, events.size()), storyFramesText(first, last),
                             authorText(death ? *death->last : now, first.author), valueSummary(now, first.before),
                             valueSummary(now, last.after)},
                   .onClick = [this, position = first.position] { session().submit(request::Seek{position}); }};
    if (first.position > now.position)
        row.tone = OutlineRow::Tone::Muted;
    else if (first.kind == StoryEvent::Kind::Dropped)
        row.tone = OutlineRow::Tone::Warning;
    else if (first.kind == StoryEvent::Kind::Spawned || first.kind == StoryEvent::Kind::Destroyed)
        row.tone = OutlineRow::Tone::Heading;
    return row;
}

std::vector<OutlineRow> StoryPanel::cascadeRows(const Told& told, const Death& death)
{
    std::vector<OutlineRow> rows;
    if (const Entity first = death.author().cascadeFrom; !first.isNull())
        rows.push_back({.cells = {tr("taken along by %1").arg(referenceText(*death.last, first))}, .entity = first});
    const auto which = static_cast<std::size_t>(&death - told.story.deaths.data());
    for (const std::string& system : told.candidates[which])
        rows.push_back({{tr("candidate: its query matched"), "", toQt(printable(system))}, OutlineRow::Tone::Muted});
    const std::vector<Entity>& taken = told.takenAlong[which];
    const auto takenRow = [last = death.last](Entity other) {
        return OutlineRow{.cells = {tr("took %1 along").arg(referenceText(*last, other))}, .entity = other};
    };
    constexpr std::size_t mostListed = 20;
    if (taken.size() <= mostListed)
        std::ranges::transform(taken, std::back_inserter(rows), takenRow);
    else
        rows.push_back(
            OutlineRow{{tr("took %1 along").arg(Counts::entities(taken.size()))}}.withChildrenOf(taken, takenRow));
    return rows;
}

OutlineRow StoryPanel::runRow(const ToldPtr& told, std::size_t which) const
{
    const std::span run(told->runs[which]);
    const StoryEvent& first = told->story.events[run.front()];
    const bool isSpawn = first.kind == StoryEvent::Kind::Spawned;
    OutlineRow row = eventsRow(told->story, isSpawn ? run.first(1) : run);
    if (const Death* death = told->story.deathAt(first)) {
        row.withChildren(cascadeRows(*told, *death));
    } else if (run.size() > 1) {
        const std::span parts = run.subspan(isSpawn ? 1 : 0);
        row.withChildren(parts.size(),
                         [this, told, parts](std::size_t i) { return eventsRow(told->story, parts.subspan(i, 1)); });
    }
    return row;
}

void StoryPanel::showRows()
{
    m_title->setText(title());
    if (!m_told) {
        const bool isIdle = m_entity.isNull() || m_isGivenUp;
        m_view->showRows({}, isIdle ? tr("Select an entity to see all that happened to it.") : tr("Searching…"));
        return;
    }
    const Moment& moment = session().moment();
    const Story& story = m_told->story;
    std::vector<OutlineRow> notes;
    if (moment.timeline.firstUnbroken() != 0)
        notes.push_back(
            {{tr("%1: events there may be missing.").arg(gapText(moment.timeline))}, OutlineRow::Tone::Warning});
    if (!story.unseenTypes.empty()) {
        notes.push_back({{tr("Only the coming and going of these is recorded, not their values: %1")
                              .arg(toQt(printable(detail::joined(story.unseenTypes, ", "))))},
                         OutlineRow::Tone::Warning});
    }
    const std::size_t count = m_told->runs.size();
    const OutlineRow listed =
        OutlineRow().withChildren(count, [this, told = m_told](std::size_t i) { return runRow(told, i); });
    OutlineRow root{.childCount = notes.size() + listed.childCount};
    root.childAt = [notes, listed](std::size_t i) {
        return i < notes.size() ? notes[i] : listed.childAt(i - notes.size());
    };
    m_view->showRows(std::move(root), tr("Nothing has happened to it."));
    if (std::exchange(m_hasRevealed, true) || count == 0)
        return;
    // It opens at the death that has led here, or else at the last run to begin by the moment on show.
    const std::uint64_t now = moment.recorded()->position;
    std::size_t shown = 0;
    const Death* death = nullptr;
    for (std::size_t i = 0; i < count && story.events[m_told->runs[i].front()].position <= now; ++i) {
        const Death* own =
            moment.world->isAlive(m_entity) ? nullptr : story.deathAt(story.events[m_told->runs[i].front()]);
        shown = own || !death ? i : shown;
        death = own ? own : death;
    }
    const auto first = static_cast<int>(notes.size());
    if (death && OutlineRow::groupSizeFor(count) == 1)
        m_view->expand(m_view->model()->index(first + static_cast<int>(shown), 0));
    m_view->revealChild(first, death ? std::min(shown + 1, count - 1) : shown, count);
    m_view->revealChild(first, shown, count);
    if (std::exchange(m_seeksDeath, false) && death)
        session().submit(request::Seek{death->moment->position});
}

} // namespace orrery
