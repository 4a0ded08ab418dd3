#include "plugins/flecs/rest/GameFeed.h"

#include "ecs/base/Text.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/rest/GameEditor.h"
#include "plugins/flecs/rest/SystemTimings.h"
#include "plugins/flecs/rest/WorldSampler.h"

namespace flecs {

using namespace orrery;
using namespace std::chrono_literals;

namespace {

constexpr std::chrono::milliseconds slowPace = 1500ms;

} // namespace

Feed::State GameFeed::state() const
{
    using enum Ability;
    const QString noSteps =
        tr("Flecs's protocol has no exact step: a game that is resumed and paused runs several frames.");
    State state{(m_systems.isPaused() ? tr("%1 is paused") : tr("attached to %1")).arg(m_client.name()),
                {{Restructure, GameEditor::whyNotOtherEdits()},
                 {Step, noSteps},
                 {StepScript, noSteps},
                 {ChooseSpeed, tr("The game's own loop sets the speed.")},
                 {ChooseThreads, tr("The game chooses its own threads.")},
                 {ShowBatches, tr("Flecs's protocol tells nothing of batches or threads.")}},
                m_rest,
                m_systems.isPaused()};
    if (m_runningInPause != 0)
        state.text += tr(", but has switched on %1").arg(Counts::systems(m_runningInPause));
    else if (m_changesInPause > 1) // The first may be what was under way.
        state.text += tr(", but code outside its pipeline still changes the world");
    if (m_rest >= slowPace)
        state.text +=
            tr(", resting %1 s between samples").arg(std::chrono::round<std::chrono::seconds>(m_rest).count());
    if (!m_hasStats)
        state.limits[ShowTimings] = tr("This game keeps no timings. For those it must import the FlecsStats module.");
    return state;
}

Feed::News GameFeed::poll(const std::stop_token& stop)
{
    constexpr int pollsOfTrust = 50;
    int trust = std::exchange(m_pollsUntilDoubt, 0); // So a poll that fails ends it.
    if (trust == 0) {
        m_build = GameBuild::identify(m_client, stop);
        m_client.expect(m_build.names());
        m_systems.forgetQueries();
        trust = pollsOfTrust;
    }
    const bool wasPaused = m_stillSince.has_value();
    News news = sample({}, stop);
    m_pollsUntilDoubt = trust - 1;
    if (wasPaused && !m_systems.isPaused()) {
        m_ownsPause = false;
        news.notices.push_back(
            {Notice::Level::Warning, tr("The game runs again: it was restarted, or resumed by someone else.")});
    } else if (!wasPaused && m_systems.isPaused() && !m_ownsPause) {
        news.notices.push_back(
            {Notice::Level::Warning,
             tr("This game was left paused by another Orrery, which may have crashed. Play resumes it.")});
    }
    return news;
}

Feed::News GameFeed::apply(const Edit& edit, const RecordedMoment& seen, const std::stop_token& stop)
{
    GameEditor::Outcome outcome;
    if (const auto* system = std::get_if<edit::ConfigureSystem>(&edit); system && system->enabled) {
        const bool enabled = *system->enabled;
        m_systems.setEnabled(system->name, enabled, stop);
        outcome = {(enabled ? tr("Enable %1") : tr("Disable %1")).arg(toQt(system->name)),
                   [this, system, enabled](const FrozenView&) {
                       const SystemInfo* now = m_latest->system(system->name);
                       return now && now->settings.enabled == enabled ? QString() : tr("the game has switched it back");
                   }};
    } else {
        // What a changed list gains and loses is told from the one that the user saw.
        const bool isStill = m_stillSince && seen.frame() >= *m_stillSince && m_changesInPause <= 1;
        const EditGuards guards(m_client, m_build, isStill, stop);
        outcome = std::visit(
            GameEditor(m_client, std::holds_alternative<edit::SetFields>(edit) ? seen : *m_latest, guards, stop), edit);
    }
    News news;
    try {
        news = sample(outcome.words, stop);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw Error(
            tr("%1 was sent, but could not be read back. %2").arg(outcome.words, toQt(error.what())).toStdString());
    }
    const QString mismatch = outcome.findMismatch(*m_latest);
    news.notices.push_back(
        mismatch.isEmpty()
            ? Notice{Notice::Level::Info, tr("%1: done, and read back from the game.").arg(outcome.words)}
            : Notice{Notice::Level::Warning, tr("%1 was sent, but %2.").arg(outcome.words, mismatch)});
    for (const std::string& id : outcome.createdIds) {
        if (const std::optional<Entity> entity = entityWithId(*m_latest, id))
            news.created.push_back(*entity);
    }
    return news;
}

Feed::News GameFeed::setPaused(bool paused, const std::stop_token& stop)
{
    m_ownsPause = true; // Before sending, since a request that gets no answer may still be carried out.
    if (paused)
        m_systems.pause(stop);
    else
        m_systems.resume(stop);
    m_ownsPause = paused;
    return sample(paused ? tr("Pause") : tr("Resume"), stop);
}

void GameFeed::detach()
{
    try {
        if (m_ownsPause)
            m_systems.resume({});
    } catch (const Error& error) {
        throw Error(tr("The game could not be resumed, so its systems may still be switched off. %1")
                        .arg(toQt(error.what()))
                        .toStdString());
    }
}

Feed::News GameFeed::sample(const QString& after, const std::stop_token& stop)
{
    News news;
    m_systems.refresh(stop);
    m_systems.readQueries(stop);
    std::ignore = m_client.takeBurden();
    WorldSample world = sampleWorld(m_client, m_pages, m_build, stop);
    world.rows.hidePause(GameSystems::pauseMark);
    GameSystems::Listing listing = m_systems.list(world.rows);
    std::optional<FrameTrace> timings = readTimings(m_client, listing, stop);
    m_hasStats = timings.has_value();
    pace(news);
    const JsonText text(world.rows.dump(m_pages.schemas()));
    const std::size_t hash = std::hash<std::string_view>()(text.text());
    const bool hasChanged = !m_latest || hash != m_latestHash;
    watchPause(listing, hasChanged && after.isEmpty(), news);
    if (m_systems.isPaused() && after.isEmpty() && !hasChanged)
        return news;

    std::vector<std::string> damage;
    WorldHost host;
    host.stop = stop;
    host.onDamage = [&damage](const FileError& error) { damage.push_back(error.cause()); };
    Registry dump;
    for (const std::string& warning : readDump(text, dump, host))
        warnOnce(warning, news);
    noteUnreadValues(dump, world.unread);
    // Which row is damaged changes from sample to sample, so that is told only once.
    if (!damage.empty() && m_warned.emplace().second)
        warnOnce("parts of the game's reply cannot be read, and are left out of its samples; the first is " +
                     damage.front(),
                 news);
    if (!world.unread.empty())
        warnOnce("Flecs cannot write some values, which are left empty and listed as problems", news);
    if (text.text().find(replacementCharacter) != std::string_view::npos)
        warnOnce("some of the game's names or texts are not UTF-8; their odd bytes show as " +
                     std::string(replacementCharacter),
                 news);
    const MomentPtr moment =
        m_sequence.addSample(dump, {}, std::move(timings).value_or(FrameTrace()), after.toStdString());
    m_latest = withQueries(*moment, std::move(listing.systems));
    m_latestHash = hash;
    if (m_systems.isPaused() && !m_stillSince)
        m_stillSince = m_latest->frame();
    news.moments.push_back(m_latest);
    return news;
}

/// The types that systems use have their numbers only once the sample is in the sequence.
MomentPtr GameFeed::withQueries(const RecordedMoment& moment, std::vector<SystemInfo> systems)
{
    ScheduleState schedule;
    schedule.frame = moment.frame();
    schedule.systems = std::move(systems);
    for (SystemInfo& system : schedule.systems)
        m_systems.describe(system, moment);
    auto described = std::make_shared<RecordedMoment>(moment);
    described->state.schedule = m_schedules.store(schedule);
    return described;
}

/// A pause reaches only what the pipeline runs. Whatever else goes on is told.
void GameFeed::watchPause(const GameSystems::Listing& listing, bool hasChanged, News& news)
{
    const bool isPaused = m_systems.isPaused();
    m_runningInPause = isPaused ? listing.running.size() : 0;
    m_changesInPause = isPaused && hasChanged ? m_changesInPause + 1 : 0;
    if (!isPaused || hasChanged)
        m_stillSince.reset();
    if (!listing.unsure.empty())
        warnOnce("A pause cannot stop a system that the game runs with ecs_run. These are in no phase: " +
                     detail::joined(listing.unsure, ", ") + '.',
                 news);
}

void GameFeed::warnOnce(const std::string& warning, News& news)
{
    if (m_warned.insert(warning).second)
        news.notices.push_back({Notice::Level::Warning, toQt(warning)});
}

/// The game writes its replies inside its frames. Resting keeps that to about a twentieth of its time.
void GameFeed::pace(News& news)
{
    constexpr std::size_t bytesWrittenPerMillisecond = 80'000;
    const RestClient::Burden burden = m_client.takeBurden();
    const std::chrono::milliseconds writing(static_cast<std::int64_t>(burden.bytes / bytesWrittenPerMillisecond));
    const std::chrono::milliseconds rest =
        std::clamp<std::chrono::milliseconds>(std::max(20 * writing, 5 * burden.delay), State().rest, 30s);
    if (std::exchange(m_rest, rest) < slowPace && rest >= slowPace)
        news.notices.push_back(
            {Notice::Level::Info, tr("Sampling slows the game, so samples are now taken less often.")});
}

} // namespace flecs
