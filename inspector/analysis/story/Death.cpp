#include "inspector/analysis/story/Death.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/detail/ChangedRows.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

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

QString unseenDeathText(const Timeline& timeline, Entity entity)
{
    return hasDied(*timeline.front(), entity) ? DeathWords::tr("destroyed before this history begins")
                                              : DeathWords::tr("alive at no moment that is kept");
}

} // namespace orrery
