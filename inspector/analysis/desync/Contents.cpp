#include "inspector/analysis/desync/Contents.h"

#include "ecs/base/Error.h"
#include "ecs/history/Blame.h"
#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace orrery {
namespace {

struct ContentWalker {
    Contents& contents;
    std::span<const FieldPath> ignored;
    bool floatsCount = true;
    bool keepsFields = false;
    FieldPath path = {}; // Kept only while something is ignored.

    void walk(const Ref& value, std::uint64_t place, bool hasOrder = true)
    {
        const std::size_t count = value.childCount();
        if (count == 0)
            addLeaf(value, place);
        for (std::size_t i = 0; i < count; ++i) {
            if (!ignored.empty())
                path.push_back(value.childName(i));
            if (const Ref child = value.child(i); child && std::ranges::find(ignored, path) == ignored.end())
                walk(child, mixHashes(place, hasOrder ? i : 0));
            if (!ignored.empty())
                path.pop_back();
        }
    }

    void addLeaf(const Ref& value, std::uint64_t place)
    {
        const Type& type = *value.type;
        std::uint64_t bits = 0;
        if (type.kind == Kind::Entity) {
            if (const Entity target = *static_cast<const Entity*>(value.data); !target.isNull())
                contents.links.push_back({place, target});
        } else if (type.isReal()) {
            const double number = type.kind == Kind::F32 ? static_cast<double>(*static_cast<const float*>(value.data))
                                                         : *static_cast<const double*>(value.data);
            contents.sum +=
                std::isfinite(number) ? number * (1 + (static_cast<double>(place % 1024) / 1024)) / 1024 : 0;
            bits = floatsCount && !std::isnan(number) ? std::bit_cast<std::uint64_t>(number) : 1;
        } else if (type.kind == Kind::String) {
            bits = std::hash<std::string>()(*static_cast<const std::string*>(value.data));
        } else if (type.kind == Kind::Any) {
            bits = std::hash<std::string>()(describeValue(value.read()));
        } else if (type.isInteger() || type.hasConstants() || type.kind == Kind::Bool) {
            std::memcpy(&bits, value.data, std::min(type.size, sizeof bits));
        }
        contents.values += mixHashes(place, bits);
        if (keepsFields)
            contents.fields.push_back(mixHashes(place, bits));
    }
};

} // namespace

std::uint64_t mixHashes(std::uint64_t first, std::uint64_t second)
{
    // The last steps of SplitMix64.
    std::uint64_t bits = (first * 0x9E3779B97F4A7C15U) + second + 0x632BE59BD9B4E019U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
}

std::size_t WorldDigest::distanceTo(const WorldDigest& other) const
{
    std::vector<std::uint64_t> own;
    std::ranges::set_symmetric_difference(entities, other.entities, std::back_inserter(own));
    return own.size();
}

void ContentReader::prepare(const FrozenView& world)
{
    if (std::exchange(m_schema, world.sharedTables()->types) == world.sharedTables()->types)
        return;
    const Schema& schema = world.schema();
    m_columns = {{.type = intrinsic::name}, {.type = intrinsic::parent}};
    for (const Role role : {Role::Component, Role::Resource}) {
        for (const TypeId type : schema.withRole(role))
            m_columns.push_back({.type = type, .isResource = role == Role::Resource});
    }
    std::vector<FieldRef> ignored;
    for (const std::string& text : m_rules.ignored) {
        for (const Entity holder : {Entity{1}, Entity()}) {
            try {
                ignored.push_back(Subject::named(schema, holder, text).field);
            } catch (const Error&) {
                continue;
            }
        }
    }
    for (Column& column : m_columns) {
        column.hash = std::hash<std::string>()(schema[column.type].name);
        column.hasOrder = relationshipIn(schema[column.type].name).empty();
        for (const FieldRef& field : ignored) {
            if (field.type == column.type)
                column.ignored.push_back(field.path);
        }
        column.isIgnored = std::ranges::any_of(column.ignored, &FieldPath::empty);
    }
    // The sums of two runs must round alike, in whatever order they registered their types.
    std::ranges::sort(m_columns, {}, &Column::hash);
}

void ContentReader::add(Contents& contents, const FrozenView& world, const Column& column, EntityIndex index,
                        Detail detail) const
{
    if (const Ref value{world.schema()[column.type].type.get(), world.valueAt(column.type, index)}) {
        ContentWalker{contents, column.ignored, m_rules.tolerance == 0, detail == Detail::Fields}.walk(
            value, column.hash, column.hasOrder);
    }
    if (column.type == intrinsic::name)
        contents.name = std::hash<std::string_view>()(world.nameOf(world.entityAt(index)));
    contents.shape += mixHashes(column.hash, column.type == intrinsic::name ? contents.name : 0);
}

std::vector<Contents> ContentReader::read(const FrozenView& world, std::span<const Entity> entities, Detail detail)
{
    prepare(world);
    std::vector<Contents> all(entities.size());
    for (const Column& column : m_columns) {
        if (column.isIgnored || world.count(column.type) == 0)
            continue;
        for (std::size_t i = 0; i < entities.size(); ++i) {
            if (world.hasAt(column.type, entities[i].index))
                add(all[i], world, column, entities[i].index, detail);
        }
    }
    for (Contents& contents : all) {
        contents.values = mixHashes(contents.shape, contents.values);
        std::ranges::sort(contents.fields);
    }
    return all;
}

WorldDigest ContentReader::digest(const FrozenView& world)
{
    std::vector<Entity> all = world.holdersOf(intrinsic::alive);
    all.emplace_back();
    WorldDigest made;
    made.entities.reserve(all.size());
    for (const Contents& contents : read(world, all, Detail::Sums)) {
        made.entities.push_back(contents.values);
        made.sum += contents.sum;
    }
    std::ranges::sort(made.entities);
    return made;
}

std::vector<TypeId> ContentReader::ignoredComponents(const FrozenView& world)
{
    prepare(world);
    std::vector<TypeId> types;
    for (const Column& column : m_columns) {
        if (column.isIgnored && world.schema()[column.type].role == Role::Component)
            types.push_back(column.type);
    }
    return types;
}

void ContentReader::forEachLink(const FrozenView& world,
                                const std::function<void(Entity, const Contents::Link&)>& visit)
{
    prepare(world);
    Contents contents;
    for (const Column& column : m_columns) {
        if (column.isIgnored || !holdsReferences(*world.schema()[column.type].type))
            continue;
        world.forEachHolder(column.type, [&](EntityIndex index) {
            contents.links.clear();
            add(contents, world, column, index, Detail::Sums);
            for (const Contents::Link& link : contents.links)
                visit(column.isResource ? Entity() : world.entityAt(index), link);
        });
    }
}

} // namespace orrery
