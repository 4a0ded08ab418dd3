#include "ecs/entity/EntityNames.h"

#include "ecs/BuiltIns.h"
#include "ecs/Error.h"
#include "ecs/detail/Text.h"
#include "ecs/entity/Imported.h"

#include <algorithm>

namespace orrery {
namespace {

/// The ancestor at which `path` begins, if it spells the entity's last names.
std::optional<Entity> pathStart(const WorldView& world, Entity entity, std::string_view path)
{
    for (; world.isAlive(entity); entity = world.parentOf(entity)) {
        const std::string label = entityLabel(world, entity);
        if (!path.ends_with(label))
            break;
        path.remove_suffix(label.size());
        if (path.empty())
            return entity;
        if (!path.ends_with('.') && !path.ends_with('/'))
            break;
        path.remove_suffix(1);
    }
    return std::nullopt;
}

/// A recording of an engine whose first index is 0 has each entity one index further on.
bool countsFromZero(const WorldView& world)
{
    return !world.info().extra.isNull() && importedFact(world, "countsFromZero") == Value(true);
}

std::optional<Entity> parseIdFromZero(std::string_view id)
{
    const std::size_t digits = std::min(id.find('v'), id.size());
    const std::optional<EntityIndex> index = detail::parseExactly<EntityIndex>(id.substr(0, digits));
    return index ? parseEntity(std::to_string(std::uint64_t{*index} + 1).append(id.substr(digits))) : std::nullopt;
}

std::string withoutEscapedDots(std::string_view text)
{
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!text.substr(i).starts_with("\\."))
            plain += text[i];
    }
    return plain;
}

} // namespace

std::string idText(const WorldView& world, Entity entity)
{
    const std::vector<std::string>& unresolved = world.info().unresolvedReferences;
    if (entity.isUnresolved() && entity.generation <= unresolved.size())
        return '?' + unresolved[entity.generation - 1];
    if (entity.index != 0 && !entity.isPlaceholder() && countsFromZero(world))
        return std::to_string(entity.index - 1) +
               (entity.generation == 0 ? "" : 'v' + std::to_string(entity.generation));
    if (entity.isNull() || world.count(intrinsic::sourceId) == 0)
        return toText(entity);
    const auto* source = static_cast<const std::string*>(world.valueOf(entity, intrinsic::sourceId).data);
    if (const Value* facts = source ? nullptr : world.info().extra.find("imported"); facts && !world.isAlive(entity)) {
        const Value* ids = facts->find("destroyedIds");
        const Value* id = ids ? ids->find(toText(entity)) : nullptr;
        source = id ? id->as<std::string>() : nullptr;
    }
    return source ? *source : '+' + toText(entity);
}

bool hasForeignIds(const WorldView& world)
{
    return world.count(intrinsic::sourceId) != 0 || countsFromZero(world);
}

std::string entityLabel(const WorldView& world, Entity entity)
{
    const std::string_view name = world.nameOf(entity);
    return name.empty() ? '#' + idText(world, entity) : std::string(name);
}

std::string entityPath(const WorldView& world, Entity entity)
{
    std::vector<std::string> labels;
    for (bool isNamed = true; isNamed && world.isAlive(entity); entity = world.parentOf(entity)) {
        isNamed = !world.nameOf(entity).empty();
        std::string& label = labels.emplace_back();
        for (const char byte : entityLabel(world, entity))
            label.append(byte == '.' ? "\\" : "").append(1, byte);
    }
    std::ranges::reverse(labels);
    return detail::joined(labels, ".");
}

std::optional<Entity> entityWithId(const WorldView& world, std::string_view id)
{
    if (id.starts_with('#'))
        id.remove_prefix(1);
    if (world.count(intrinsic::sourceId) == 0 || id.starts_with('+')) {
        const std::optional<Entity> entity =
            countsFromZero(world) ? parseIdFromZero(id) : parseEntity(id.substr(id.starts_with('+') ? 1 : 0));
        return entity && world.isAlive(*entity) ? entity : std::nullopt;
    }
    std::optional<Entity> found;
    world.forEachHolder(intrinsic::sourceId, [&](EntityIndex index) {
        if (!found && *static_cast<const std::string*>(world.valueAt(intrinsic::sourceId, index)) == id)
            found = world.entityAt(index);
    });
    return found;
}

Entity findEntity(const WorldView& world, std::string_view text)
{
    if (const std::optional<Entity> entity = entityWithId(world, text))
        return *entity;
    const std::string path = withoutEscapedDots(text);
    std::vector<Entity> fromRoot;
    std::vector<Entity> anywhere;
    world.forEachHolder(intrinsic::name, [&](EntityIndex index) {
        const Entity entity = world.entityAt(index);
        if (const std::optional<Entity> start = pathStart(world, entity, path))
            (world.parentOf(*start).isNull() ? fromRoot : anywhere).push_back(entity);
    });
    const std::vector<Entity>& found = fromRoot.empty() ? anywhere : fromRoot;
    if (found.size() == 1)
        return found.front();
    if (!found.empty()) {
        throw Error(std::to_string(found.size()) + " entities are named " + detail::inQuotes(text) +
                    "; give a path of names, or an id such as " + idText(world, found.front()));
    }
    std::vector<std::string> names;
    world.forEachHolder(intrinsic::name,
                        [&](EntityIndex index) { names.emplace_back(world.nameOf(world.entityAt(index))); });
    throw Error("no living entity has the id or name " + detail::inQuotes(text) + detail::suggestion(text, names));
}

} // namespace orrery
