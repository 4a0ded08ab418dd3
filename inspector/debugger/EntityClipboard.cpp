#include "inspector/debugger/EntityClipboard.h"

#include "ecs/entity/EntityNames.h"
#include "ecs/history/Snapshot.h"
#include "ecs/reflect/Convert.h"
#include "ecs/serial/WorldFile.h"

namespace orrery {
namespace {

/// Copies entities into another world, where types go by name.
class Transplant {
public:
    /// `outsider` gives what a reference becomes that leads to none of them.
    Transplant(const WorldView& from, Registry& into, std::function<Entity(Entity)> outsider)
        : m_from(from), m_into(into), m_outsider(std::move(outsider))
    {
    }

    /// Returns the copies of those without a parent among them.
    std::vector<Entity> copy(const std::vector<Entity>& originals)
    {
        for (const Entity original : originals)
            m_copies[original] = m_into.createBare();
        std::vector<Entity> roots;
        for (const Entity original : originals) {
            const Entity copy = m_copies.at(original);
            m_into.setName(copy, std::string(m_from.nameOf(original)));
            if (const auto parent = m_copies.find(m_from.parentOf(original)); parent != m_copies.end())
                m_into.setParent(copy, parent->second);
            else
                roots.push_back(copy);
            for (const TypeId type : m_from.componentsOf(original))
                underPath(m_from.schema()[type].name, [&] { copyValue(original, type); });
        }
        return roots;
    }

private:
    void copyValue(Entity original, TypeId type)
    {
        const TypeInfo& info = m_from.schema()[type];
        const Ref source = m_from.valueOf(original, type);
        if (!info.type->copyable || !info.type->fullyVisible)
            throw Error("it holds data that is not reflected, which JSON would lose; duplicate the entity instead");
        Box value = source ? Box::copyOf(info.type, source.data) : Box(info.type);
        value.forEachEntity([this](Entity& reference) {
            if (!reference.isNull() && !m_copies.contains(reference) && !m_outsiders.contains(reference))
                m_outsiders[reference] = m_outsider(reference);
            if (!reference.isNull())
                reference = (m_copies.contains(reference) ? m_copies : m_outsiders).at(reference);
        });
        const TypeId target = matchType(info);
        const TypePtr layout = m_into.schema()[target].type;
        m_into.addValue(m_copies.at(original), target,
                        sameShape(*layout, *info.type) ? std::move(value) : makeBox(layout, value.ref().read()));
    }

    TypeId matchType(TypeInfo info)
    {
        const std::optional<TypeId> known = m_into.schema().find(info.name);
        if (known && (m_into.schema()[*known].origin != Origin::BuiltIn || m_into.count(*known) != 0 ||
                      info.origin == Origin::BuiltIn || sameShape(*m_into.schema()[*known].type, *info.type)))
            return *known;
        info.base.reset();
        return m_into.declareType(std::move(info));
    }

    const WorldView& m_from;
    Registry& m_into;
    std::function<Entity(Entity)> m_outsider;
    std::map<Entity, Entity> m_copies;
    std::map<Entity, Entity> m_outsiders;
};

} // namespace

std::string entitiesAsJson(const WorldView& world, const std::vector<Entity>& entities)
{
    std::multimap<Entity, Entity> children;
    world.forEachHolder(intrinsic::parent, [&](EntityIndex index) {
        children.emplace(world.parentOf(world.entityAt(index)), world.entityAt(index));
    });
    std::set<Entity> chosen;
    for (std::vector<Entity> waiting = entities; !waiting.empty();) {
        const Entity entity = waiting.back();
        waiting.pop_back();
        if (!chosen.insert(entity).second)
            continue;
        if (chosen.size() > mostCopiedEntities)
            throw Error("At most " + std::to_string(mostCopiedEntities) + " entities can be copied at once.");
        for (auto [child, end] = children.equal_range(entity); child != end; ++child)
            waiting.push_back(child->second);
    }
    Registry fragment;
    const auto keepAsText = [&](Entity other) {
        const std::string text = world.isAlive(other) ? entityPath(world, other) : idText(world, other);
        return fragment.editInfo().addUnresolved(text.substr(other.isUnresolved() ? 1 : 0));
    };
    Transplant(world, fragment, keepAsText).copy({chosen.begin(), chosen.end()});
    return worldText(*fragment.capture());
}

std::vector<Entity> pasteEntities(Registry& registry, const std::string& json)
{
    Registry fragment;
    try {
        const JsonText text(json);
        if (!text.hasTopLevelKey("orrery"))
            throw Error(R"(it is not JSON of the form {"orrery": 1, "entities": […]})");
        if (const std::vector<std::string> warnings = readWorld(text, fragment); !warnings.empty())
            throw Error(warnings.front());
        if (fragment.count(intrinsic::alive) == 0)
            throw Error("it has no entities");
    } catch (const Error& error) {
        throw Error(std::string("Cannot paste the clipboard: ") + error.what());
    }
    std::vector<Entity> originals;
    fragment.forEachHolder(intrinsic::alive, [&](EntityIndex index) { originals.push_back(fragment.entityAt(index)); });
    const SnapshotPtr before = registry.capture(); // So that a pasted namesake is not taken for the one that is meant.
    const auto lookUp = [&](Entity other) {
        const std::string text = idText(fragment, other).substr(other.isUnresolved() ? 1 : 0);
        try {
            return findEntity(*before, text);
        } catch (const Error&) {
            return registry.editInfo().addUnresolved(text); // Problems lists it.
        }
    };
    try {
        return Transplant(fragment, registry, lookUp).copy(originals);
    } catch (const Error& error) {
        throw Error(std::string("Cannot paste the clipboard: ") + error.what());
    }
}

} // namespace orrery
