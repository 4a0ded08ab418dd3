#include "inspector/panels/viewport/Tracks.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/ChangedRows.h"
#include "inspector/panels/viewport/Placer.h"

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
        if (std::deque<Tracks::Step>& trail = tracks.trails[i]; trail.empty() || trail.back().position != position)
            trail.push_back({moment.frame(), position});
    }
}

void noteDeaths(Tracks& tracks, const RecordedMoment& earlier, const RecordedMoment& moment)
{
    const std::vector<Entity> dead = detail::aliveOnlyIn(earlier, moment);
    if (dead.empty() || moment.cause.kind == Cause::Kind::Jump)
        return;
    Placer placer(earlier, tracks.question.layers);
    std::size_t added = 0;
    for (const Entity entity : dead) {
        // The parts of a thing die with it.
        const Entity parent = placer.parentOf(entity.index);
        const bool isPart = !moment.isAlive(parent) && placer.positionOf(parent);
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
        return Placer(moment, tracks.question.layers).types();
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
    return tracks;
}

Legend Tracks::paint(Canvas& canvas) const
{
    const SceneLook& look = canvas.look();
    canvas.painter().setRenderHint(QPainter::Antialiasing);
    Legend legend;
    const QColor trailColor(look.theme.isDark() ? 0xFFD866 : 0xD9480F);
    bool hasTrail = false;
    for (const std::deque<Step>& trail : trails) {
        for (std::size_t i = 1; i < trail.size(); ++i) {
            const std::optional<glm::dvec3>& from = trail[i - 1].position;
            const std::optional<glm::dvec3>& to = trail[i].position;
            if (from && to) {
                canvas.setPen(fadedBy(trailColor, frame - trail[i].frame, trailFrames), 2);
                canvas.line(*from, *to);
                hasTrail = true;
            }
        }
    }
    if (hasTrail)
        legend.push_back({TrackWords::tr("its way in %1 frames").arg(trailFrames), LegendLine::Sign::Line, trailColor});
    for (const Death& death : deaths) {
        const QPointF at = look.camera.toScreen(death.position);
        const QRectF cross = canvas.squareAround(at, look.selection->contains(death.entity) ? 7 : 3);
        canvas.setPen(fadedBy(look.theme.alarm, frame - death.frame, deathFrames), 1.4);
        if (canvas.area().intersects(cross))
            canvas.painter().drawLines(
                {QLineF(cross.topLeft(), cross.bottomRight()), {cross.topRight(), cross.bottomLeft()}});
    }
    if (!deaths.empty())
        legend.push_back({lastCrowdedFrame != 0 && lastCrowdedFrame + deathFrames > frame
                              ? TrackWords::tr("%1 of the latest to die").arg(deaths.size())
                              : TrackWords::tr("died within %1 frames").arg(deathFrames),
                          LegendLine::Sign::Cross, look.theme.alarm});
    return legend;
}

} // namespace orrery
