#include "plugins/flecs/rest/GameFeed.h"

#include "ecs/detail/Named.h"
#include "ecs/entity/EntityNames.h"
#include "inspector/sdk/ValueText.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/rest/GameEditor.h"

namespace flecs {

using namespace orrery;
using namespace std::chrono_literals;

namespace {

constexpr std::chrono::milliseconds slowPace = 1500ms;

} // namespace

Feed::State GameFeed::state() const
{
    using enum Source::Ability;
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
    if (m_rest >= slowPace)
        state.text +=
            tr(", resting %1 s between samples").arg(std::chrono::round<std::chrono::seconds>(m_rest).count());
    if (!m_hasStats)
        state.limits[ShowTimings] = tr("This game keeps no timings. For those it must import the FlecsStats module.");
    return state;
}

Feed::News GameFeed::poll(const std::stop_token& stop)
{
    if (!m_latest)
        identify(stop);
    const bool wasPaused = m_systems.isPaused();
    News news = sample({}, stop);
    if (wasPaused && !m_systems.isPaused())
        news.notices.push_back(
            {Notice::Level::Warning, tr("The game runs again: it was restarted, or resumed by someone else.")});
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
        outcome = std::visit(
            GameEditor(m_client, std::holds_alternative<edit::SetFields>(edit) ? seen : *m_latest, stop), edit);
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
    if (paused)
        m_systems.pause(stop);
    else
        m_systems.resume(stop);
    return sample(paused ? tr("Pause") : tr("Resume"), stop);
}

void GameFeed::detach()
{
    try {
        m_systems.resume({});
    } catch (const Error& error) {
        throw Error(tr("The game could not be resumed, so its systems may still be switched off. %1")
                        .arg(toQt(error.what()))
                        .toStdString());
    }
}

void GameFeed::identify(const std::stop_token& stop)
{
    try {
        const Reply build =
            m_client.send({"GET", "component/flecs/core/World", {{"component", "flecs.core.BuildInfo"}}}, stop);
        if (build.status == 200 && build.json().take("version_major") == Value(4))
            return;
        // Early releases of Flecs 4 lack that. Flecs 3 gives this entity a "path" and no "name".
        if (m_client.send({"GET", "entity/flecs/core/World"}, stop).json().take("name") == Value("World"))
            return;
    } catch (const NoAnswer& error) {
        throw Error(error.what() + std::string(" The game must be running, with EcsRest set."));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw Error(std::string("what answers there is not a Flecs 4 game. ") + error.what());
    }
    throw Error("what answers there is not a Flecs 4 game. Flecs 3 speaks another protocol; open its dumps instead.");
}

Feed::News GameFeed::sample(const QString& after, const std::stop_token& stop)
{
    News news;
    std::ignore = m_client.takeBurden();
    m_systems.refresh(stop);
    std::optional<FrameTrace> timings = m_systems.readTimings(stop);
    m_hasStats = timings.has_value();
    const JsonText text(m_pages.read(stop));
    pace(news);
    const std::size_t hash = std::hash<std::string_view>()(text.text());
    if (m_systems.isPaused() && after.isEmpty() && hash == m_latestHash)
        return news;

    std::vector<std::string> damage;
    WorldHost host;
    host.stop = stop;
    host.onDamage = [&damage](const FileError& error) { damage.push_back(error.cause()); };
    Registry dump;
    std::vector<std::string> warnings = readDump(text, dump, host);
    // Which row is damaged changes from sample to sample, so that is told only once.
    if (!damage.empty() && m_warned.emplace().second)
        warnings.push_back("parts of the game's reply cannot be read, and are left out of its samples; the first is " +
                           damage.front());
    for (const std::string& warning : warnings) {
        if (m_warned.insert(warning).second)
            news.notices.push_back({Notice::Level::Warning, toQt(warning)});
    }
    m_latest =
        m_sequence.addSample(dump, m_systems.list(), std::move(timings).value_or(FrameTrace()), after.toStdString());
    m_latestHash = hash;
    news.moments.push_back(m_latest);
    return news;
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
