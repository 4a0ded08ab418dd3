#include "inspector/panels/viewport/Tracks.h"

#include "ecs/query/TextQuery.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/detail/ChangedRows.h"
#include "inspector/analysis/story/Death.h"
#include "inspector/panels/viewport/Placer.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

namespace orrery {
namespace {

struct TrackWords {
    Q_DECLARE_TR_FUNCTIONS(Tracks)
};

void noteSteps(Tracks& tracks, const RecordedMoment& moment)
{
    Placer placer(moment, tracks.question.layers);
    for (std::size_t i = 0; i < tracks.trails.size(); ++i) {
        const std::optional<glm::dvec3> position = placer.positionOf(tracks.question.trailed[i]);
        if (moment.isAlive(tracks.question.trailed[i]))
            tracks.ends.erase(tracks.question.trailed[i]);
        if (std::deque<Tracks::Step>& trail = tracks.trails[i]; trail.empty() || trail.back().position != position)
            trail.push_back({moment.frame(), position});
    }
}

/// Empty for none, for one that is being typed, and for one that looks back.
std::optional<TextQuery> queryIn(const WorldView& world, const std::string& text)
{
    try {
        return text.empty() ? std::nullopt : std::optional(compileQuery(world, text, QueryUse::Search));
    } catch (const QueryError&) {
        return std::nullopt;
    }
}

bool matchedOrUnknown(const WorldView& world, const TextQuery& query, Entity entity)
{
    try {
        return passes(world, query.filter, entity.index);
    } catch (const NoAnswer&) {
        return true;
    }
}

std::optional<Tracks::Death> placeOfDeath(const std::optional<Death>& death, std::span<const Layer> layers)
{
    const std::optional<glm::dvec3> position =
        death ? Placer(*death->last, layers).positionOf(death->entity) : std::nullopt;
    return position ? std::optional(Tracks::Death{death->entity, death->moment->frame(), *position}) : std::nullopt;
}

void findEnds(Tracks& tracks, const Timeline& timeline, std::size_t index, const std::stop_token& stop)
{
    const MomentPtr now = tracks.trails.empty() ? nullptr : timeline[index];
    for (const Entity entity : tracks.question.trailed) {
        if (!now->isAlive(entity) && !tracks.ends.contains(entity))
            tracks.ends[entity] = placeOfDeath(deathOf(timeline, entity, index, stop), tracks.question.layers);
    }
}

void noteDeaths(Tracks& tracks, const RecordedMoment& earlier, const RecordedMoment& moment)
{
    const std::vector<Entity> dead = detail::aliveOnlyIn(earlier, moment);
    if (dead.empty() || moment.cause.kind == Cause::Kind::Jump)
        return;
    Placer placer(earlier, tracks.question.layers);
    const std::optional<TextQuery> query = queryIn(earlier, tracks.question.query);
    std::size_t added = 0;
    for (const Entity entity : dead) {
        if (query && !matchedOrUnknown(earlier, *query, entity))
            continue;
        // The parts of a thing die with it.
        const Entity parent = placer.parentOf(entity.index);
        const bool isPart = !query && !moment.isAlive(parent) && placer.positionOf(parent);
        if (const std::optional<glm::dvec3> position = isPart ? std::nullopt : placer.positionOf(entity)) {
            tracks.deaths.push_back({entity, moment.frame(), *position});
            if (++added > Tracks::mostDeaths)
                break;
        }
    }
    for (; tracks.deaths.size() > Tracks::mostDeaths; tracks.deaths.pop_front())
        tracks.lastCrowdedFrame = tracks.deaths.front().frame;
}

void forgetTheOld(Tracks& tracks)
{
    for (std::deque<Tracks::Step>& trail : tracks.trails) {
        while (trail.size() > 1 && trail[1].frame + Tracks::trailFrames <= tracks.frame)
            trail.pop_front();
    }
    std::erase_if(tracks.deaths,
                  [&tracks](const Tracks::Death& death) { return death.frame + Tracks::deathFrames <= tracks.frame; });
}

QColor fadedBy(QColor color, std::uint64_t age, std::uint64_t oldest)
{
    color.setAlphaF(1 - (0.8F * static_cast<float>(std::min(age, oldest)) / static_cast<float>(oldest)));
    return color;
}

/// Steps of a few pixels are joined, since a smooth line takes long. Returns whether it has any length.
bool paintTrail(Canvas& canvas, const std::deque<Tracks::Step>& trail, std::uint64_t frame, const QColor& color)
{
    constexpr double leastPixels = 6;
    const Camera& camera = canvas.look().camera;
    std::optional<glm::dvec3> from;
    bool hasLength = false;
    for (std::size_t i = 0; i < trail.size(); ++i) {
        const std::optional<glm::dvec3>& to = trail[i].position;
        if (from && to) {
            const bool goesOn = i + 1 < trail.size() && trail[i + 1].position;
            if (goesOn && (camera.toScreen(*to) - camera.toScreen(*from)).manhattanLength() < leastPixels)
                continue;
            canvas.setPen(fadedBy(color, frame - trail[i].frame, Tracks::trailFrames), 2);
            canvas.line(*from, *to);
            hasLength = true;
        }
        from = to;
    }
    return hasLength;
}

} // namespace

Tracks Tracks::upToMoment(const Timeline& timeline, std::size_t index, Question question, const Tracks* known,
                          const std::stop_token& stop)
{
    const MomentPtr last = timeline.factsAt(index);
    const std::uint64_t reach = question.trailed.empty() ? deathFrames : trailFrames;
    std::size_t begin = last->frame() < reach ? 0 : timeline.indexAtFrame(last->frame() - reach);
    Tracks tracks{std::move(question), {}, 0, {}, {}};
    if (known && known->question == tracks.question && known->upTo.position <= last->position &&
        timeline.indexAt(known->upTo.position) >= begin && timeline.holds(known->upTo)) {
        tracks = *known;
        begin = timeline.indexAt(known->upTo.position) + 1;
    }
    tracks.upTo = last->id();
    tracks.frame = last->frame();
    tracks.trails.resize(tracks.question.trailed.size());
    const std::vector<TypeId> types = Placer(*last, tracks.question.layers).types();
    Interest interest;
    interest.typesAt = [&tracks](const RecordedMoment& moment) {
        std::vector<TypeId> needed = Placer(moment, tracks.question.layers).types();
        if (const std::optional<TextQuery> query = queryIn(moment, tracks.question.query))
            needed.insert(needed.end(), query->involved.begin(), query->involved.end());
        return needed;
    };
    timeline.scan({.interest = interest, .begin = begin, .end = index + 1, .stop = stop}, [&](const MomentPtr& earlier,
                                                                                              const MomentPtr& moment) {
        const auto isSame = [&](TypeId type) {
            return earlier && earlier->knows(type) && moment->knows(type) && earlier->sharesColumn(*moment, type);
        };
        const bool areSameAlive = isSame(intrinsic::alive) && isSame(intrinsic::generation);
        if (!tracks.trails.empty() &&
            (tracks.trails.front().empty() || !areSameAlive || !std::ranges::all_of(types, isSame)))
            noteSteps(tracks, *moment);
        if (tracks.question.hasDeaths && earlier && !areSameAlive && moment->frame() + deathFrames > tracks.frame)
            noteDeaths(tracks, *earlier, *moment);
        return true;
    });
    forgetTheOld(tracks);
    findEnds(tracks, timeline, index, stop);
    return tracks;
}

Entity Tracks::crossAt(QPointF pixel, const Camera& camera) const
{
    constexpr double reach = 4;
    for (std::size_t i = deaths.size(); i-- > 0;) {
        const Death& death = deaths[i];
        if ((camera.toScreen(death.position) - pixel).manhattanLength() <= reach)
            return death.entity;
    }
    return {};
}

void Tracks::paintEnds(Canvas& canvas, const WorldView& world) const
{
    const SceneLook& look = canvas.look();
    canvas.painter().setRenderHint(QPainter::Antialiasing);
    for (const auto& [entity, end] : ends) {
        const QPointF at = end ? look.camera.toScreen(end->position) : QPointF();
        if (end && canvas.area().contains(at)) {
            canvas.setPen(look.theme.alarm, 2.5);
            canvas.cross(canvas.squareAround(at, 7));
            canvas.label(TrackWords::tr("#%1 died in frame %2")
                             .arg(toQt(printable(shownId(world, entity))), QString::number(end->frame)),
                         at, 10, look.theme.alarm);
        }
    }
}

Legend Tracks::paint(Canvas& canvas) const
{
    const SceneLook& look = canvas.look();
    canvas.painter().setRenderHint(QPainter::Antialiasing);
    Legend legend;
    const QColor trailColor(look.theme.isDark() ? 0xFFD866 : 0xD9480F);
    bool hasTrail = false;
    for (const std::deque<Step>& trail : trails)
        hasTrail = paintTrail(canvas, trail, frame, trailColor) || hasTrail;
    if (hasTrail)
        legend.push_back({TrackWords::tr("the last %1 frames").arg(trailFrames), LegendLine::Sign::Line, trailColor});
    // The latest first, and none on top of another, so that a burst of sparks does not hide the scene.
    for (std::size_t i = deaths.size(); i-- > 0;) {
        const Death& death = deaths[i];
        const QPointF at = look.camera.toScreen(death.position);
        if (!canvas.area().contains(at) || !canvas.isFree(canvas.squareAround(at, 3)))
            continue;
        canvas.reserve(canvas.squareAround(at, 6));
        canvas.setPen(fadedBy(look.theme.alarm, frame - death.frame, deathFrames), 1.4);
        canvas.cross(canvas.squareAround(at, 3));
    }
    if (!deaths.empty())
        legend.push_back({lastCrowdedFrame != 0 && lastCrowdedFrame + deathFrames > frame
                              ? TrackWords::tr("the latest %1 deaths").arg(deaths.size())
                              : TrackWords::tr("died in the last %1 frames").arg(deathFrames),
                          LegendLine::Sign::Cross, look.theme.alarm});
    return legend;
}

} // namespace orrery
