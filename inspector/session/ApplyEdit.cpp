#include "inspector/session/ApplyEdit.h"

#include "ecs/query/FieldRef.h"
#include "ecs/query/Renaming.h"
#include "ecs/reflect/Convert.h"
#include "ecs/runtime/NoteEdits.h"
#include "ecs/runtime/query/PersistentQuery.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Input.h"
#include "ecs/world/Prefabs.h"
#include "ecs/world/Snapshot.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/EntityClipboard.h"
#include "inspector/sdk/NamesInUse.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/Definitions.h"

#include <QCoreApplication>

#include <set>

namespace orrery {
namespace {

class EditApplier {
    Q_DECLARE_TR_FUNCTIONS(EditApplier)

public:
    EditApplier(Registry& registry, const Catalog* catalog)
        : m_registry(registry), m_catalog(catalog), m_makeSystem(catalog ? catalog->host({}).makeSystem : SystemMaker())
    {
    }

    EditOutcome operator()(const edit::Spawn& spawn) const
    {
        EditOutcome outcome{tr("Spawn %1").arg(Counts::entities(spawn.count))};
        for (std::uint32_t i = 0; i < spawn.count; ++i)
            m_registry.setParent(outcome.created.emplace_back(m_registry.create()), spawn.parent);
        for (const Entity entity : outcome.created) {
            for (const TypeId type : spawn.hasDefaults ? std::vector<TypeId>() : m_registry.componentsOf(entity)) {
                if (std::ranges::count(spawn.components, type) == 0)
                    m_registry.removeType(entity, type);
            }
            for (const TypeId type : spawn.components)
                attachTo(entity, type);
        }
        spreadValues(m_registry, outcome.created, spawn.spreads);
        return outcome;
    }

    EditOutcome operator()(const edit::SpawnClass& spawn) const
    {
        EditOutcome outcome{tr("Spawn %1 × %2").arg(spawn.count).arg(toQt(spawn.name))};
        for (std::uint32_t i = 0; i < spawn.count; ++i)
            outcome.created.push_back(m_registry.spawnByName(spawn.name, spawn.arguments));
        spreadValues(m_registry, outcome.created, spawn.spreads);
        return outcome;
    }

    EditOutcome operator()(const edit::DefineType& define) const
    {
        defineType(m_registry, define.info);
        recompileScripts(m_registry, m_makeSystem);
        return {tr("Define %1").arg(toQt(define.info.name))};
    }

    EditOutcome operator()(const edit::RedefineType& redefine) const
    {
        const Redefinition& change = redefine.change;
        const SnapshotPtr before = m_registry.capture();
        const QString oldName = typeName(change.type);
        EditOutcome outcome{.label = tr("Redefine %1").arg(oldName),
                            .renaming = std::make_shared<const Renaming>(renamingOf(*before, change))};
        outcome.warnings = namesLeftBehind(*before, change, m_catalog);
        m_registry.redefineType(change);
        if (isInputType(before->schema()[change.type]) && !isInputType(m_registry.schema()[change.type]))
            outcome.warnings << tr("With other fields, %1 no longer gets the keys and the pointer.").arg(oldName);
        if (outcome.renaming->renames(change.type))
            outcome.label = tr("Rename %1 to %2").arg(oldName, typeName(change.type));

        for (const SystemInfo& system : before->schedule().systems) {
            const SystemKind* kind = m_catalog ? m_catalog->scriptKindOf(system) : nullptr;
            if (!kind)
                continue;
            const ScriptDefinition old = ScriptDefinition::of(system.definition, kind->key);
            if (const ScriptDefinition fresh = renamedScript(old, *kind, *outcome.renaming); fresh != old)
                defineSystem(m_registry, {system.name, kind->key, fresh.entry(kind->key)}, m_makeSystem);
        }
        recompileScripts(m_registry, m_makeSystem);
        return outcome;
    }

    EditOutcome operator()(const edit::DeleteType& remove) const
    {
        EditOutcome outcome{.label = tr("Delete the type %1").arg(typeName(remove.type)),
                            .warnings = usesOf(*m_registry.capture(), remove.type, m_catalog)};
        m_registry.deleteType(remove.type);
        recompileScripts(m_registry, m_makeSystem);
        return outcome;
    }

    EditOutcome operator()(const edit::DefineClass& define) const
    {
        m_registry.defineClass(define.recipe);
        return {tr("Define the class %1").arg(toQt(define.recipe.name))};
    }

    EditOutcome operator()(const edit::RemoveClass& remove) const
    {
        m_registry.removeClass(remove.name);
        return {tr("Remove the class %1").arg(toQt(remove.name))};
    }

    EditOutcome operator()(const edit::DefineSystem& define) const
    {
        const bool exists = m_registry.schedule().state().find(define.name) != nullptr;
        defineSystem(m_registry, define, m_makeSystem);
        return {(exists ? tr("Change the script of %1") : tr("Add the system %1")).arg(toQt(define.name))};
    }

    EditOutcome operator()(const edit::NotifySystems& notify) const
    {
        m_registry.notifySystems(notify.handler);
        return {tr("Notify %1").arg(toQt(notify.handler))};
    }

    EditOutcome operator()(const edit::Duplicate& duplicate) const
    {
        EditOutcome outcome{tr("Duplicate %1").arg(subject(duplicate.entities))};
        for (const Entity entity : topmost(duplicate.entities))
            outcome.created.push_back(m_registry.duplicate(entity));
        return outcome;
    }

    EditOutcome operator()(const edit::Paste& paste) const
    {
        std::vector<Entity> pasted = pasteEntities(m_registry, paste.json);
        recompileScripts(m_registry, m_makeSystem);
        return {tr("Paste %1").arg(subject(pasted)), std::move(pasted)};
    }

    EditOutcome operator()(const edit::Rename& rename) const
    {
        const QString label = tr("Rename %1").arg(subject({rename.entity}));
        m_registry.setName(rename.entity, rename.name);
        return {label};
    }

    EditOutcome operator()(const edit::Reparent& reparent) const
    {
        for (const Entity entity : topmost(reparent.entities))
            m_registry.setParent(entity, reparent.parent);
        return {tr("Reparent %1").arg(subject(reparent.entities))};
    }

    EditOutcome operator()(const edit::Destroy& destroy) const
    {
        const bool now = destroy.when == edit::Destroy::When::Now;
        const QString label = (now ? tr("Destroy %1") : tr("Queue destruction of %1")).arg(subject(destroy.entities));
        for (const Entity entity : destroy.entities) {
            if (now)
                m_registry.destroy(entity);
            else
                m_registry.queueDestroy(entity);
        }
        return {label};
    }

    EditOutcome operator()(const edit::Attach& attach) const
    {
        const std::vector<Entity> entities = entitiesOf(attach);
        for (const Entity entity : entities)
            attachTo(entity, attach.type);
        return {tr("Attach %1 to %2").arg(typeName(attach.type), subject(entities))};
    }

    EditOutcome operator()(const edit::DismissNote& dismiss) const
    {
        removeNote(m_registry, dismiss.entity, dismiss.note);
        return {tr("Accept a problem")};
    }

    EditOutcome operator()(const edit::Detach& detach) const
    {
        const std::vector<Entity> entities = entitiesOf(detach);
        for (const Entity entity : entities)
            m_registry.removeType(entity, detach.type);
        return {tr("Remove %1 from %2").arg(typeName(detach.type), subject(entities))};
    }

    EditOutcome operator()(const edit::SetFields& set) const
    {
        const bool isResource = m_registry.schema()[set.type].role == Role::Resource;
        const std::vector<Entity> entities = entitiesOf(set);
        for (const Entity entity : entities) {
            for (const auto& [path, value] : set.values) {
                if (isResource)
                    m_registry.setResourceField(set.type, path, value);
                else
                    m_registry.setField(entity, set.type, path, value);
            }
        }
        const FieldRef field{set.type, set.values.size() == 1 ? set.values.front().first : FieldPath()};
        const QString name = toQt(printable(field.text(m_registry.schema())));
        return {isResource ? tr("Set %1").arg(name) : tr("Set %1 of %2").arg(name, subject(entities))};
    }

    EditOutcome operator()(const edit::ConfigureSystem& configure) const
    {
        SystemSettings settings = m_registry.schedule().require(configure.name).settings;
        settings.enabled = configure.enabled.value_or(settings.enabled);
        settings.phase = configure.phase.value_or(settings.phase);
        if (configure.batchSize)
            settings.batchSize = configure.batchSize;
        m_registry.schedule().configure(configure.name, settings);
        if (configure.enabled)
            return {(*configure.enabled ? tr("Enable %1") : tr("Disable %1")).arg(toQt(configure.name))};
        return {
            (configure.phase ? tr("Set the phase of %1") : tr("Set the batch size of %1")).arg(toQt(configure.name))};
    }

    EditOutcome operator()(const edit::PaceSystem& change) const
    {
        SystemSettings settings = m_registry.schedule().require(change.name).settings;
        if (change.pace != settings.pace.value_or(Pace()))
            settings.pace = change.pace;
        settings.once = change.once;
        m_registry.schedule().configure(change.name, settings);
        return {tr("Set the pace of %1").arg(toQt(change.name))};
    }

    EditOutcome operator()(const edit::MoveSystem& move) const
    {
        m_registry.schedule().move(move.name, move.position);
        return {tr("Move %1").arg(toQt(move.name))};
    }

    EditOutcome operator()(const edit::RunSystem& run) const
    {
        m_registry.schedule().runSystem(run.name);
        return {tr("Run %1").arg(toQt(run.name))};
    }

    EditOutcome operator()(const edit::RemoveSystem& remove) const
    {
        m_registry.schedule().remove(remove.name);
        return {tr("Remove %1").arg(toQt(remove.name))};
    }

    EditOutcome operator()(const edit::AddSync& add) const
    {
        Schedule& schedule = m_registry.schedule();
        const std::vector<SystemInfo>& systems = schedule.state().systems;
        const std::size_t position = std::min(add.position, systems.size());
        const Phase phase =
            systems.empty() ? Phase::OnUpdate : systems[std::max<std::size_t>(position, 1) - 1].settings.phase;
        schedule.move(schedule.addSync().inPhase(phase).name(), position);
        return {tr("Add a sync point")};
    }

    EditOutcome operator()(const edit::CancelTasks& /*cancel*/) const
    {
        m_registry.schedule().cancelTasks();
        return {tr("Cancel the tasks")};
    }

    EditOutcome operator()(const edit::SwitchScene& change) const
    {
        m_registry.switchScene(change.name);
        return {change.name.empty() ? tr("Unload the scene") : tr("Switch to the scene %1").arg(toQt(change.name))};
    }

    EditOutcome operator()(const edit::ApplyQueues& /*apply*/) const
    {
        m_registry.schedule().applyQueues();
        return {tr("Apply queued changes")};
    }

    EditOutcome operator()(const edit::SaveQuery& save) const
    {
        std::vector<SavedQuery>& queries = m_registry.editInfo().queries;
        if (const auto existing = std::ranges::find(queries, save.name, &SavedQuery::name); existing != queries.end())
            existing->text = save.text;
        else
            queries.push_back({save.name, save.text});
        return {tr("Save the query %1").arg(toQt(save.name))};
    }

    EditOutcome operator()(const edit::SetPlots& set) const
    {
        m_registry.editInfo().plots = set.plots;
        return {tr("Change the plots")};
    }

    EditOutcome operator()(const edit::RemoveQuery& remove) const
    {
        std::erase_if(m_registry.editInfo().queries,
                      [&](const SavedQuery& query) { return query.name == remove.name; });
        return {tr("Remove the query %1").arg(toQt(remove.name))};
    }

    EditOutcome operator()(const edit::TrackQuery& track) const
    {
        const std::string name = track.text.empty() ? "Entity" : track.text;
        m_registry.persistentQuery(name, track.text);
        return {tr("Track %1").arg(toQt(name))};
    }

    EditOutcome operator()(const edit::UntrackQuery& untrack) const
    {
        m_registry.removePersistentQuery(untrack.name);
        return {tr("Stop tracking %1").arg(toQt(untrack.name))};
    }

private:
    void attachTo(Entity entity, TypeId id) const
    {
        const TypePtr type = m_registry.schema()[id].type;
        const std::vector<InheritedComponent> inherited = inheritedComponents(m_registry, entity);
        if (const auto own = std::ranges::find(inherited, id, &InheritedComponent::type); own != inherited.end())
            m_registry.addValue(entity, id, Box::copyOf(type, m_registry.valueOf(own->from, id).data));
        else if (!m_registry.hasType(entity, id))
            m_registry.addValue(entity, id, makeBox(type));
    }

    [[nodiscard]] QString subject(const std::vector<Entity>& entities) const
    {
        if (entities.size() == 1)
            return toQt(printable(entityLabel(m_registry, entities.front())));
        return Counts::entities(entities.size());
    }

    [[nodiscard]] QString typeName(TypeId type) const { return toQt(printable(m_registry.schema().displayName(type))); }

    /// Leaves out those that an ancestor among them already brings along.
    [[nodiscard]] std::vector<Entity> topmost(std::vector<Entity> entities) const
    {
        const std::set<Entity> chosen(entities.begin(), entities.end());
        std::erase_if(entities, [&](Entity entity) {
            do {
                entity = m_registry.parentOf(entity);
            } while (!entity.isNull() && !chosen.contains(entity));
            return !entity.isNull();
        });
        return entities;
    }

    Registry& m_registry;
    const Catalog* m_catalog;
    SystemMaker m_makeSystem;
};

} // namespace

EditOutcome applyEdit(Registry& registry, const Edit& edit, const Catalog* catalog)
{
    return std::visit(EditApplier(registry, catalog), edit);
}

} // namespace orrery
