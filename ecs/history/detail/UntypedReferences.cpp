#include "ecs/history/detail/UntypedReferences.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>

namespace orrery {
namespace {

bool holdsAny(const Type& type)
{
    return type.kind == Kind::Any || (type.isSequence() && holdsAny(*type.element)) ||
           std::ranges::any_of(type.fields, [](const Field& field) { return holdsAny(*field.type); });
}

/// "#12", or a number too large to be an id by coincidence. Empty for anything else.
std::string idSpelledBy(const Value& value)
{
    if (const auto* text = value.as<std::string>())
        return text->starts_with('#') && detail::parseExactly<std::uint32_t>(text->substr(1)) ? text->substr(1) : "";
    return value.isInteger() && value.toDouble() >= 0x1p31 ? numberText(value) : "";
}

/// Engines write no entity as 0, or as an index with every bit set.
bool standsForNone(const std::string& id)
{
    const std::uint64_t bits = detail::parseExactly<std::uint64_t>(id).value_or(0);
    return bits == 0 || static_cast<std::uint32_t>(bits) == std::numeric_limits<std::uint32_t>::max();
}

class AnyWalker {
public:
    AnyWalker(const WorldView& world, bool isGuessed, const std::function<bool(std::string_view)>& isSourceId)
        : m_world(world), m_isGuessed(isGuessed), m_isSourceId(isSourceId)
    {
    }

    /// `place` is the path without positions in lists.
    void walk(Entity holder, const Ref& value, const std::string& place)
    {
        if (!holdsAny(*value.type))
            return;
        const auto* tree = value.type->kind == Kind::Any ? static_cast<const Value*>(value.data) : nullptr;
        if (tree && !tree->as<Value::List>() && !tree->as<Value::Object>())
            note(holder, *tree, place);
        const bool isList = tree ? tree->as<Value::List>() != nullptr : value.type->isSequence();
        for (std::size_t i = 0; i < value.childCount(); ++i) {
            m_path.push_back(value.childName(i));
            walk(holder, value.child(i), place + '\n' + (isList ? "" : m_path.back()));
            m_path.pop_back();
        }
    }

    std::vector<UntypedReference> finish()
    {
        for (const auto& [place, seen] : m_places) {
            if (seen.hasLiving && !seen.hasOthers)
                std::ranges::copy(seen.unknown, std::back_inserter(m_dangling));
        }
        return std::move(m_dangling);
    }

private:
    struct Seen {
        bool hasLiving = false;
        bool hasOthers = false;
        std::vector<UntypedReference> unknown;
    };

    void note(Entity holder, const Value& value, const std::string& place)
    {
        if (const auto* target = value.as<Entity>()) {
            if (!target->isNull() && !m_world.isAlive(*target) && !isOutsideReference(m_world, *target))
                m_dangling.push_back({holder, m_path, sourceIdOf(m_world, *target)});
        } else if (m_isGuessed && (value.isInteger() || value.as<std::string>())) {
            Seen& seen = m_places[place];
            if (const std::string id = idSpelledBy(value); id.empty())
                seen.hasOthers = seen.hasOthers || value.isInteger();
            else if (standsForNone(id))
                return;
            else if (m_isSourceId(id))
                seen.hasLiving = true;
            else
                seen.unknown.push_back({holder, m_path, value.isInteger() ? id : '#' + id});
        }
    }

    const WorldView& m_world;
    bool m_isGuessed;
    const std::function<bool(std::string_view)>& m_isSourceId;
    FieldPath m_path;
    std::map<std::string, Seen> m_places;
    std::vector<UntypedReference> m_dangling;
};

} // namespace

std::vector<UntypedReference> danglingInAny(const WorldView& world, TypeId type,
                                            const std::function<bool(std::string_view id)>& isSourceId,
                                            const std::stop_token& stop)
{
    const TypeInfo& info = world.schema()[type];
    if (!holdsAny(*info.type))
        return {};
    AnyWalker walker(world, info.origin == Origin::Inferred, isSourceId);
    world.forEachHolder(type, [&](EntityIndex index) {
        throwIfStopped(stop);
        if (const Ref value{info.type.get(), world.valueAt(type, index)})
            walker.walk(index == 0 ? Entity() : world.entityAt(index), value, {});
    });
    return walker.finish();
}

} // namespace orrery
