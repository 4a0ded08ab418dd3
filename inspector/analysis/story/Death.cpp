#include "inspector/analysis/story/Death.h"

#include "ecs/query/TextQuery.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/detail/ChangedRows.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

struct DeathWords {
    Q_DECLARE_TR_FUNCTIONS(Death)
};

} // namespace

Author Death::author() const
{
    return moment->authorOf(*last, entity, intrinsic::alive);
}

std::vector<Entity> Death::takenAlong() const
{
    // A cascade is credited to its first entity, also below one that it passed through.
    const Entity first = author().cascadeFrom;
    const auto liesBelow = [this](Entity other) {
        while (last->isAlive(other) && other != entity)
            other = last->parentOf(other);
        return other == entity;
    };
    std::vector<Entity> taken = detail::aliveOnlyIn(*last, *moment);
    std::erase_if(taken, [&](Entity other) {
        const Entity from = moment->authorOf(*last, other, intrinsic::alive).cascadeFrom;
        return other == entity || from.isNull() || (from != entity && (from != first || !liesBelow(other)));
    });
    return taken;
}

std::vector<std::string> Death::candidates() const
{
    std::vector<std::string> names;
    const Author by = author();
    if (const SystemInfo* merge = moment->system(by.system); !merge || !merge->isSync || by.queued)
        return names;
    const auto matches = [this](const PublishedQuery& query) {
        try {
            const RowSet rows = selectRows(*last, compileQuery(*last, query.text, QueryUse::System).filter);
            for (Entity one = entity; last->isAlive(one) && !moment->isAlive(one); one = last->parentOf(one)) {
                if (rows.contains(one.index))
                    return true;
            }
        } catch (const QueryError&) {
            return false; // A game's query may name what Orrery cannot see.
        }
        return false;
    };
    const std::shared_ptr<const FrameTrace> trace = last->trace();
    for (const SystemRun& run : std::views::reverse(trace->runs)) {
        const SystemInfo* system = last->system(run.name);
        if (system && system->isSync)
            break;
        if (system && std::ranges::any_of(system->queries, matches) && std::ranges::count(names, run.name) == 0)
            names.insert(names.begin(), run.name);
    }
    return names;
}

QString Death::text() const
{
    const Author by = author();
    const QString frame = frameText(by, last->frame(), moment->frame());
    if (by.kind == Author::Kind::Sample)
        return DeathWords::tr("destroyed between samples %1 and %2").arg(last->frame()).arg(moment->frame());
    if (by.kind == Author::Kind::Jump)
        return DeathWords::tr("taken away by a restore in frame %1").arg(frame);
    if (by.kind == Author::Kind::Unknown && by.among.empty())
        return DeathWords::tr("destroyed in frame %1, where moments are missing").arg(frame);
    QString words = DeathWords::tr("destroyed in frame %1 by %2").arg(frame, toQt(printable(by.text())));
    if (!by.place.empty())
        words = DeathWords::tr("%1, at %2").arg(words, toQt(printable(by.place)));
    return by.cascadeFrom.isNull()
               ? words
               : DeathWords::tr("%1, with its ancestor %2").arg(words, referenceText(*last, by.cascadeFrom));
}

bool hasDied(const WorldView& world, Entity entity)
{
    return entity.index != 0 && !entity.isPlaceholder() && world.entityAt(entity.index).generation > entity.generation;
}

std::optional<Death> deathOf(const Timeline& timeline, Entity entity, std::size_t index, const std::stop_token& stop)
{
    std::optional<Death> death;
    timeline.scan({.interest = Interest::inChangesOf({intrinsic::alive, intrinsic::generation}, entity.index),
                   .begin = 1,
                   .end = index + 1,
                   .direction = Direction::Backwards,
                   .stop = stop},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      if (earlier->isAlive(entity) && !moment->isAlive(entity))
                          death = {entity, timeline.at(earlier->position), timeline.at(moment->position)};
                      return !death;
                  });
    return death;
}

std::optional<PastEntity> searchPast(const Timeline& timeline, const QString& search, const std::stop_token& stop)
{
    const std::string id = search.mid(search.startsWith('#') ? 1 : 0).toStdString();
    std::optional<PastEntity> found;
    const auto lookAt = [&](const MomentPtr& earlier, const MomentPtr& moment) {
        for (const bool dies : {true, false}) {
            const RecordedMoment& world = dies ? *earlier : *moment;
            for (const Entity entity : detail::aliveOnlyIn(world, dies ? *moment : *earlier)) {
                if (!hasId(world, entity, id) && !toQt(world.nameOf(entity)).contains(search, Qt::CaseInsensitive))
                    continue;
                const QString form =
                    dies ? DeathWords::tr("%1, died in frame %2") : DeathWords::tr("%1, spawned in frame %2");
                const QString frame =
                    frameText(moment->authorOf(*earlier, entity, intrinsic::alive), earlier->frame(), moment->frame());
                found = {entity, moment->id(), form.arg(referenceText(world, entity), frame)};
                return false;
            }
        }
        return true;
    };
    timeline.scan({.interest = Interest::inChangesOf(
                       {intrinsic::alive, intrinsic::generation, intrinsic::name, intrinsic::sourceId}),
                   .begin = 1,
                   .direction = Direction::Backwards,
                   .stop = stop},
                  lookAt);
    return found;
}

} // namespace orrery
