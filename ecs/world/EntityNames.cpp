#include "ecs/world/EntityNames.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <limits>

namespace orrery {
namespace {

/// The ancestor at which `path` begins, if it spells the entity's last names.
std::optional<Entity> pathStart(const WorldView& world, Entity entity, std::string_view path)
{
    for (; world.isAlive(entity); entity = world.parentOf(entity)) {
        std::string label = entityLabel(world, entity);
        if (!path.ends_with(label) && world.nameOf(entity).empty())
            label = '#' + idText(world, entity);
        if (!path.ends_with(label))
            break;
        path.remove_suffix(label.size());
        if (path.empty() || (path == "::" && world.parentOf(entity).isNull()))
            return entity;
        if (!path.ends_with('.') && !path.ends_with('/') && !path.ends_with("::"))
            break;
        path.remove_suffix(path.ends_with("::") ? 2 : 1);
    }
    return std::nullopt;
}

std::optional<Entity> parseIdFromZero(std::string_view id)
{
    const std::size_t digits = std::min(id.find('v'), id.size());
    const std::optional<EntityIndex> index = detail::parseExactly<EntityIndex>(id.substr(0, digits));
    return index ? parseEntity(std::to_string(std::uint64_t{*index} + 1).append(id.substr(digits))) : std::nullopt;
}

std::uint32_t indexMask(IdPacking packing)
{
    return packing == IdPacking::InvertedIndex ? std::numeric_limits<std::uint32_t>::max() : 0;
}

/// The source id that "1v1" or "1v1#4294967297" stands for. Any other text stays as it is.
std::string packedId(const WorldView& world, std::string_view text)
{
    const std::string_view shown = text.substr(0, text.find('#'));
    const std::size_t mark = shown.find('v');
    if (mark == std::string_view::npos)
        return std::string(text);
    const auto index = detail::parseExactly<std::uint32_t>(shown.substr(0, mark));
    const auto generation = detail::parseExactly<std::uint32_t>(shown.substr(mark + 1));
    if (!index || !generation)
        return std::string(text);
    const IdPacking packing = world.info().provenance.idPacking;
    if (packing == IdPacking::Unknown)
        return std::string(text.substr(shown == text ? 0 : shown.size() + 1));
    const std::string id = std::to_string((std::uint64_t{*generation} << 32U) | (*index ^ indexMask(packing)));
    return shown == text || text.substr(shown.size() + 1) == id ? id : std::string(text);
}

/// In a world that counts from zero: "12" or "12v3", and where the packing is known also the engine's number.
std::optional<Entity> parseGameId(const WorldView& world, std::string_view id)
{
    const IdPacking packing = world.info().provenance.idPacking;
    const auto bits =
        packing == IdPacking::Unknown ? std::nullopt : detail::parseExactly<std::uint64_t>(packedId(world, id));
    const std::uint32_t index = static_cast<std::uint32_t>(bits.value_or(0)) ^ indexMask(packing);
    if (bits && index < maxEntityIndex)
        return Entity{index + 1, static_cast<std::uint32_t>(*bits >> 32U)};
    return parseIdFromZero(id);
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
    if (const Provenance& facts = world.info().provenance;
        entity.index != 0 && !entity.isPlaceholder() && facts.countsFromZero) {
        const bool hasGeneration = entity.generation != 0 || facts.idPacking != IdPacking::Unknown;
        return std::to_string(entity.index - 1) + (hasGeneration ? 'v' + std::to_string(entity.generation) : "");
    }
    if (entity.isNull() || world.count(intrinsic::sourceId) == 0)
        return toText(entity);
    const auto* source = static_cast<const std::string*>(world.valueOf(entity, intrinsic::sourceId).data);
    if (const auto& gone = world.info().provenance.destroyedIds;
        !source && !world.isAlive(entity) && gone.contains(toText(entity)))
        return gone.at(toText(entity));
    return source ? *source : '+' + toText(entity);
}

std::string shownId(const WorldView& world, Entity entity)
{
    std::string id = idText(world, entity);
    const IdPacking packing = world.info().provenance.idPacking;
    const auto bits = packing == IdPacking::Unknown ? std::nullopt : detail::parseExactly<std::uint64_t>(id);
    if (!bits)
        return id;
    return std::to_string(static_cast<std::uint32_t>(*bits) ^ indexMask(packing)) + 'v' + std::to_string(*bits >> 32U);
}

bool hasId(const WorldView& world, Entity entity, std::string_view text)
{
    if (world.info().provenance.countsFromZero && parseGameId(world, text) == entity)
        return true;
    return idText(world, entity) == packedId(world, text);
}

bool hasForeignIds(const WorldView& world)
{
    return world.count(intrinsic::sourceId) != 0 || world.info().provenance.countsFromZero;
}

std::string entityLabel(const WorldView& world, Entity entity)
{
    const std::string_view name = world.nameOf(entity);
    return name.empty() ? '#' + shownId(world, entity) : std::string(name);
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
        const std::optional<Entity> entity = world.info().provenance.countsFromZero
                                                 ? parseGameId(world, id)
                                                 : parseEntity(id.substr(id.starts_with('+') ? 1 : 0));
        return entity && world.isAlive(*entity) ? entity : std::nullopt;
    }
    const std::string sourceId = packedId(world, id);
    std::optional<Entity> found;
    world.forEachHolder(intrinsic::sourceId, [&](EntityIndex index) {
        if (!found && *static_cast<const std::string*>(world.valueAt(intrinsic::sourceId, index)) == sourceId)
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
        throw AmbiguousName(std::to_string(found.size()) + " entities are named " + detail::inQuotes(text) +
                            "; give a path of names, or an id such as " + shownId(world, found.front()));
    }
    std::vector<std::string> names;
    world.forEachHolder(intrinsic::name,
                        [&](EntityIndex index) { names.emplace_back(world.nameOf(world.entityAt(index))); });
    throw Error("no living entity has the id or name " + detail::inQuotes(text) + detail::suggestion(text, names));
}

std::optional<Entity> entityIfAny(const WorldView& world, std::string_view text)
{
    try {
        return findEntity(world, text);
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string sourceIdOf(const WorldView& world, Entity entity)
{
    const std::vector<std::string>& unresolved = world.info().unresolvedReferences;
    if (entity.isUnresolved() && entity.generation <= unresolved.size())
        return unresolved[entity.generation - 1];
    const auto* id = static_cast<const std::string*>(world.valueOf(entity, intrinsic::sourceId).data);
    return id ? *id : idText(world, entity);
}

bool isOutsideReference(const WorldView& world, Entity reference)
{
    const std::vector<std::string>& prefixes = world.info().provenance.outside;
    if (!reference.isUnresolved() || reference.generation > world.info().unresolvedReferences.size() ||
        prefixes.empty())
        return false;
    const std::string text = sourceIdOf(world, reference);
    return world.schema().find(text) ||
           std::ranges::any_of(prefixes, [&text](const std::string& prefix) { return text.starts_with(prefix); });
}

} // namespace orrery
