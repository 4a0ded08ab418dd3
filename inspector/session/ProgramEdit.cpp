#include "inspector/session/ProgramEdit.h"

#include "ecs/runtime/Registry.h"
#include "ecs/world/Snapshot.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

namespace orrery {
namespace {

template <class Kind, class... Kinds>
concept OneOf = (std::same_as<Kind, Kinds> || ...);

template <class Kind>
concept EditOfOneSystem =
    OneOf<Kind, edit::DefineSystem, edit::ConfigureSystem, edit::PaceSystem, edit::MoveSystem, edit::RemoveSystem>;

class Translator {
public:
    Translator(const Snapshot& from, const Registry& to) : m_from(from), m_to(to) {}

    void operator()(edit::DefineType& define) const { translate(define.info.base); }
    void operator()(edit::DeleteType& remove) const { translate(remove.type); }
    void operator()(edit::Attach& attach) const { translate(attach.type); }
    void operator()(edit::MoveSystem& move) const { move.position = placeOf(move.position); }
    void operator()(edit::AddSync& add) const { add.position = add.position == 0 ? 0 : placeOf(add.position - 1) + 1; }
    void operator()(auto& /*other*/) const {}

    void operator()(edit::Spawn& spawn) const
    {
        for (TypeId& type : spawn.components)
            translate(type);
        for (edit::Spread& spread : spawn.spreads)
            translate(spread.type);
    }

    void operator()(edit::SpawnClass& spawn) const
    {
        for (edit::Spread& spread : spawn.spreads)
            translate(spread.type);
    }

    void operator()(edit::RedefineType& redefine) const
    {
        translate(redefine.change.type);
        translate(redefine.change.base);
    }

private:
    void translate(TypeId& type) const
    {
        const TypeInfo& info = m_from.schema()[type];
        const std::optional<TypeId> found = m_to.schema().find(info.name, info.role);
        if (!found)
            throw Error("There is no " + roleName(info.role) + " named " + info.name + " at this moment.");
        type = *found;
    }

    void translate(std::optional<TypeId>& type) const
    {
        if (type)
            translate(*type);
    }

    /// That of the same system, or else of the nearest one before it that both worlds have.
    [[nodiscard]] std::size_t placeOf(std::size_t position) const
    {
        const std::vector<SystemInfo>& old = m_from.schedule().systems;
        const ScheduleState& now = m_to.schedule().state();
        if (position >= old.size())
            return position - old.size() + now.systems.size();
        for (std::size_t i = position + 1; i-- > 0;) {
            if (const SystemInfo* same = now.find(old[i].name))
                return static_cast<std::size_t>(same - now.systems.data());
        }
        return 0;
    }

    const Snapshot& m_from;
    const Registry& m_to;
};

} // namespace

bool isProgramEdit(const Edit& edit)
{
    using namespace edit;
    return std::visit(
        []<class Kind>(const Kind&) {
            return EditOfOneSystem<Kind> || OneOf<Kind, DefineType, RedefineType, DeleteType, DefineClass, RemoveClass,
                                                  AddSync, SaveQuery, RemoveQuery, SetPlots, TrackQuery, UntrackQuery>;
        },
        edit);
}

Edit translated(Edit edit, const Snapshot& from, const Registry& to)
{
    std::visit(Translator(from, to), edit);
    return edit;
}

ProgramEdit::ProgramEdit(Edit edit, const Snapshot& world, const Snapshot& start) : m_edit(std::move(edit))
{
    const auto types =
        std::make_shared<const detail::FrozenTables>(detail::FrozenTables{world.sharedTables()->types, {}});
    m_names = std::make_shared<const Snapshot>(FrozenView(types, world.sharedInfo()), world.schedule(),
                                               detail::Queues(), Snapshot::PersistentStates());
    std::visit(
        [&]<class Kind>(const Kind& change) {
            if constexpr (EditOfOneSystem<Kind>) {
                if (world.schedule().find(change.name) || start.schedule().find(change.name))
                    m_system = change.name;
            }
        },
        m_edit);
}

EditOutcome ProgramEdit::applyTo(Registry& registry, const Catalog* catalog) const
{
    if (!m_system.empty() && !registry.schedule().state().find(m_system))
        return {.label = QCoreApplication::translate("ProgramEdit", "Change %1").arg(toQt(m_system)),
                .warnings = {QCoreApplication::translate("ProgramEdit",
                                                         "%1 has already left this run. Restart runs it as it is now.")
                                 .arg(toQt(m_system))}};
    return applyEdit(registry, translated(m_edit, *m_names, registry), catalog);
}

} // namespace orrery
