#include "ecs/base/Text.h"
#include "ecs/reflect/ObjectReader.h"
#include "ecs/runtime/Registry.h"
#include "ecs/serial/detail/EntityCodec.h"

#include <limits>

namespace orrery::detail {
namespace {

/// The ids that new entities would get. Creating them to find out would spend generations on a load that then fails.
std::vector<Entity> nextFreeIds(const WorldView& world, std::size_t count)
{
    std::vector<Entity> ids;
    for (EntityIndex index = 1; ids.size() < count;) {
        if (index > maxEntityIndex)
            throw Error("a world holds at most " + std::to_string(maxEntityIndex) + " entities");
        const PageMask* mask = world.presence(intrinsic::alive, pageOf(index));
        const int taken = mask ? std::countr_one(mask->words[slotOf(index) / wordBits] >> (index % wordBits)) : 0;
        if (taken == 0 && world.entityAt(index).generation != std::numeric_limits<std::uint32_t>::max())
            ids.push_back(world.entityAt(index));
        index += static_cast<EntityIndex>(std::max(taken, 1));
    }
    return ids;
}

/// Reads saved entities aside, so that the world changes only when all of them have been understood.
class EntityDecoder {
public:
    EntityDecoder(const Codec& codec, Registry& registry, OutsideLinks links)
        : m_codec(codec.mapping([this](Entity saved) { return linkTo(saved); })), m_registry(registry), m_links(links)
    {
    }
    EntityDecoder(const EntityDecoder&) = delete;
    EntityDecoder& operator=(const EntityDecoder&) = delete;

    /// Every entity must be introduced before any is read, since links may point forwards.
    void introduce(const Value& tree, Entity target)
    {
        const Value* id = tree.find("id");
        if (!id || id->isNull())
            return;
        underPath("id", [&] {
            const Entity saved = savedEntity(*id);
            if (saved.isNull() || !m_targets.emplace(saved, target).second)
                throw Error("the id " + toText(saved) + " does not name one entity alone");
        });
    }

    void read(const Value& tree, Entity target)
    {
        ObjectReader record(tree);
        record.take("id");
        Draft draft{.target = target, .name = record.take<std::string>("name").value_or("")};
        if (const std::optional<Value> parent = record.take("parent"))
            draft.parent = underPath("parent", [&] { return linkTo(savedEntity(*parent)); });
        record.eachMember("components", [&](const std::string& name, const Value& value) {
            const TypeId type = componentNamed(name);
            draft.components.emplace_back(type, readComponent(target, type, value));
        });
        if (const Value rest = record.rest(); const auto* unknown = rest.as<Value::Object>())
            throw PathError({unknown->front().first}, "a saved entity has only an id, name, parent and components");
        m_drafts.push_back(std::move(draft));
    }

    void create()
    {
        requireNoCycle();
        for (const Draft& draft : m_drafts)
            m_registry.createAt(draft.target);
        apply();
    }

    /// The parent goes first, because that is the one step that the registry may refuse after allowing others.
    void apply()
    {
        for (Draft& draft : m_drafts) {
            if (m_registry.isAlive(draft.parent))
                m_registry.setParent(draft.target, draft.parent);
            for (auto& [type, value] : draft.components)
                m_registry.addValue(draft.target, type, std::move(value));
            if (!draft.name.empty())
                m_registry.setName(draft.target, std::move(draft.name));
        }
    }

private:
    struct Draft {
        Entity target;
        std::string name;
        Entity parent = {};
        std::vector<std::pair<TypeId, Box>> components = {};
    };

    [[nodiscard]] Entity linkTo(Entity saved) const
    {
        if (const auto inside = m_targets.find(saved); inside != m_targets.end())
            return inside->second;
        // An id that is yet to be given out would come to mean a stranger, perhaps one of those being loaded.
        const bool givenOut =
            m_registry.isAlive(saved) || saved.generation < m_registry.entityAt(saved.index).generation;
        return m_links == OutsideLinks::Keep && givenOut ? saved : Entity();
    }

    [[nodiscard]] TypeId componentNamed(const std::string& name) const
    {
        const Schema& schema = m_registry.schema();
        if (const std::optional<TypeId> type = schema.find(name))
            return *type;
        std::vector<std::string> names;
        for (const TypeId type : schema.withRole(Role::Component))
            names.push_back(schema[type].name);
        throw Error("the world has no component of this name" + suggestion(name, names));
    }

    [[nodiscard]] Box readComponent(Entity target, TypeId id, const Value& value) const
    {
        const TypePtr type = m_registry.schema()[id].type;
        if (type->lifetime && !type->lifetime->move)
            throw Error("its C++ type cannot be moved into the world");
        const Ref existing = m_registry.valueOf(target, id);
        if (!existing || !type->copyable || type->size == 0)
            return m_codec.decode(type, value);
        Box draft = Box::copyOf(type, existing.data);
        m_codec.decodeInto(type, draft.data(), value);
        return draft;
    }

    void requireNoCycle() const
    {
        std::map<Entity, std::size_t> positions;
        for (std::size_t i = 0; i < m_drafts.size(); ++i)
            positions[m_drafts[i].target] = i;
        std::vector<std::optional<std::size_t>> reachedFrom(m_drafts.size());
        for (std::size_t start = 0; start < m_drafts.size(); ++start) {
            auto step = positions.find(m_drafts[start].target);
            for (; step != positions.end() && !reachedFrom[step->second];
                 step = positions.find(m_drafts[step->second].parent))
                reachedFrom[step->second] = start;
            if (step != positions.end() && reachedFrom[step->second] == start)
                throw Error("the saved entity at position " + std::to_string(step->second) + " is its own ancestor");
        }
    }

    Codec m_codec;
    Registry& m_registry;
    OutsideLinks m_links;
    std::map<Entity, Entity> m_targets; // By saved id.
    std::vector<Draft> m_drafts;
};

} // namespace

Entity decodeEntity(const Codec& codec, Registry& registry, const Value& tree, OutsideLinks links)
{
    const Entity target = nextFreeIds(registry, 1).front();
    EntityDecoder decoder(codec, registry, links);
    decoder.introduce(tree, target);
    decoder.read(tree, target);
    decoder.create();
    return target;
}

std::vector<Entity> decodeEntities(const Codec& codec, Registry& registry, const Value& tree, OutsideLinks links)
{
    const Value::List& trees = elementsOf(tree);
    std::vector<Entity> targets = nextFreeIds(registry, trees.size());
    EntityDecoder decoder(codec, registry, links);
    for (std::size_t i = 0; i < trees.size(); ++i)
        underPath(std::to_string(i), [&] { decoder.introduce(trees[i], targets[i]); });
    for (std::size_t i = 0; i < trees.size(); ++i)
        underPath(std::to_string(i), [&] { decoder.read(trees[i], targets[i]); });
    decoder.create();
    return targets;
}

void decodeEntityInto(const Codec& codec, Registry& registry, Entity target, const Value& tree, OutsideLinks links)
{
    requireLiving(registry, target);
    EntityDecoder decoder(codec, registry, links);
    decoder.introduce(tree, target);
    decoder.read(tree, target);
    decoder.apply();
}

} // namespace orrery::detail
