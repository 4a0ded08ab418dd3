#include "app/commands/EntityFinder.h"

#include "app/commands/Output.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/analysis/story/Death.h"

namespace orrery::cli {
namespace {

std::optional<Entity> deadEntityWithId(const WorldView& world, std::string_view text)
{
    const std::string_view id = text.substr(text.starts_with('#') ? 1 : 0);
    const std::size_t mark = std::min(id.find('v'), id.size());
    const std::optional<Entity> own = parseEntity(id);
    // An engine that counts from zero has each entity one index further on, and its 0 is no id of ours.
    const std::optional<Entity> first =
        id.substr(0, mark) == "0" ? parseEntity('1' + std::string(id.substr(mark))) : std::nullopt;
    for (const std::optional<Entity>& entity :
         {own, own ? std::optional(Entity{own->index + 1, own->generation}) : first}) {
        if (entity && hasDied(world, *entity) && hasId(world, *entity, id))
            return entity;
    }
    return std::nullopt;
}

} // namespace

const std::optional<Entity>& EntityFinder::find(const RecordedMoment* neighbour, const RecordedMoment& moment)
{
    const auto isSame = [&](TypeId type) { return neighbour && moment.sharesColumn(*neighbour, type); };
    if (m_entity ||
        std::ranges::all_of(std::array{intrinsic::alive, intrinsic::generation, intrinsic::name, intrinsic::parent},
                            isSame))
        return m_entity;
    try {
        m_entity = findEntity(moment, m_text);
    } catch (const AmbiguousName&) {
        m_error = std::current_exception();
        m_wasAmbiguous = true;
    } catch (const Error& error) {
        // That speaks of one moment, and this looks at all.
        const QString message = toQt(error.what()).replace("no living entity", "no entity, living or dead,");
        if (!m_wasAmbiguous)
            m_error = std::make_exception_ptr(Error(message.toStdString()));
    }
    return m_entity;
}

const std::optional<Entity>& EntityFinder::findIn(const Timeline& timeline, Direction direction)
{
    const bool isForwards = direction == Direction::Forwards;
    if (find(nullptr, *(isForwards ? timeline.front() : timeline.back())))
        return m_entity;
    const std::exception_ptr firstError = m_error;
    const Interest names = Interest::inChangesOf(
        {intrinsic::alive, intrinsic::generation, intrinsic::name, intrinsic::parent, intrinsic::sourceId});
    timeline.scan({.interest = names, .begin = 1, .direction = direction},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      return !(isForwards ? find(earlier.get(), *moment) : find(moment.get(), *earlier));
                  });
    if (!isForwards && !m_wasAmbiguous)
        m_error = firstError; // Its suggestions are of the living.
    if (!m_entity)
        m_entity = deadEntityWithId(*timeline.back(), m_text);
    return m_entity;
}

Entity EntityFinder::require() const
{
    if (!m_entity)
        std::rethrow_exception(m_error);
    return *m_entity;
}

void EntityFinder::warnOfNamesake(const WorldView& last) const
{
    if (const std::optional<Entity> now = entityIfAny(last, m_text); now && m_entity && now != m_entity) {
        report("warning", "this is about " + idText(last, *m_entity) + ", the first entity called \"" + m_text +
                              "\"; by the end that is " + idText(last, *now));
    }
}

} // namespace orrery::cli
