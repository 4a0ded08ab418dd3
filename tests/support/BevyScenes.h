#pragma once

#include "inspector/import/Mirrors.h"
#include "inspector/session/ApplyEdit.h"
#include "tests/support/EngineFiles.h"

namespace orrery::test {

inline QString bevyCase(const QString& name)
{
    return smallCase("bevy/" + name);
}

/// Edits an imported world as the window does, with entities and fields by name.
class SceneEdits {
public:
    explicit SceneEdits(const LoadedWorld& world) : m_registry(*world.registry) {}

    /// Returns the first entity that the edit made, if any.
    Entity apply(const Edit& edit)
    {
        const SnapshotPtr before = m_registry.capture();
        const EditOutcome outcome = applyEdit(m_registry, edit, {});
        Mirrors(m_registry.schema()).reconcile(*before, m_registry);
        return outcome.created.empty() ? Entity() : outcome.created.front();
    }

    [[nodiscard]] Entity entity(std::string_view name) const
    {
        return name.empty() ? Entity() : findEntity(m_registry, name);
    }

    void set(std::string_view owner, std::string_view field, Value value)
    {
        const FieldRef place = resolveField(m_registry.schema(), field);
        apply(edit::SetFields{entity(owner), place.type, {{place.path, std::move(value)}}});
    }

    void rename(std::string_view old, const std::string& name) { apply(edit::Rename{entity(old), name}); }
    void reparent(std::string_view child, std::string_view parent)
    {
        apply(edit::Reparent{{entity(child)}, entity(parent)});
    }
    void destroy(std::string_view name) { apply(edit::Destroy{{entity(name)}}); }
    void spawn(const std::string& name, std::string_view parent = {})
    {
        apply(edit::Rename{apply(edit::Spawn{.parent = entity(parent)}), name});
    }
    void attach(std::string_view owner, std::string_view type)
    {
        apply(edit::Attach{entity(owner), m_registry.schema().require(type)});
    }
    void detach(std::string_view owner, std::string_view type)
    {
        apply(edit::Detach{entity(owner), m_registry.schema().require(type)});
    }

private:
    Registry& m_registry;
};

} // namespace orrery::test
