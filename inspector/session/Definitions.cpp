#include "inspector/session/Definitions.h"

#include "ecs/reflect/Convert.h"
#include "ecs/runtime/Registry.h"
#include "ecs/runtime/schedule/RandomStream.h"

#include <cmath>
#include <random>

namespace orrery {
namespace {

double spreadValue(const edit::Spread& spread, bool isWhole, double fraction)
{
    if (!isWhole)
        return std::lerp(spread.from, spread.to, fraction);
    if (!spread.isRandom)
        return std::round(std::lerp(spread.from, spread.to, fraction));
    const auto [low, high] = std::minmax(spread.from, spread.to);
    return std::min(low + std::floor((high - low + 1) * fraction), high);
}

} // namespace

void defineType(Registry& registry, const TypeInfo& info)
{
    TypeInfo withoutBase = info;
    withoutBase.base.reset();
    const TypeId type = registry.declareType(std::move(withoutBase));
    if (info.base)
        registry.setBase(type, *info.base);
    if (info.role == Role::Resource)
        registry.setResource(type, makeBox(info.type));
}

void defineSystem(Registry& registry, const edit::DefineSystem& define, const SystemMaker& makeSystem)
{
    const std::shared_ptr<System> system = makeSystem ? makeSystem(define.definition) : nullptr;
    if (!system)
        throw Error("No installed plugin runs " + define.language + '.');
    Schedule& schedule = registry.schedule();
    if (!schedule.state().find(define.name))
        schedule.add(define.name, system);
    schedule.replace(define.name, makeSystem(define.definition), define.definition);
    if (define.settings)
        schedule.configure(define.name, *define.settings);
    if (std::ranges::count(registry.info().plugins, define.language) == 0)
        registry.editInfo().plugins.push_back(define.language);
}

void recompileScripts(Registry& registry, const SystemMaker& makeSystem)
{
    const std::vector<SystemInfo> systems = registry.schedule().state().systems;
    for (const SystemInfo& old : systems) {
        if (const std::shared_ptr<System> fresh =
                makeSystem && old.failure.empty() ? makeSystem(old.definition) : nullptr)
            registry.schedule().replace(old.name, fresh, old.definition);
    }
}

void spreadValues(Registry& registry, const std::vector<Entity>& entities, const std::vector<edit::Spread>& spreads)
{
    if (entities.empty())
        return;
    std::mt19937_64 random(registry.info().seed ^ entities.front().index);
    const auto steps = static_cast<double>(std::max<std::size_t>(entities.size() - 1, 1));
    for (const edit::Spread& spread : spreads) {
        if (!registry.hasType(entities.front(), spread.type))
            throw Error("Cannot spread a field of " + registry.schema().displayName(spread.type) +
                        ": the new entities have none.");
        const bool isWhole = registry.valueOf(entities.front(), spread.type).at(spread.path).type->isInteger();
        for (std::size_t i = 0; i < entities.size(); ++i) {
            const double fraction =
                spread.isRandom ? RandomStream::fractionOf(random()) : static_cast<double>(i) / steps;
            registry.setField(entities[i], spread.type, spread.path, spreadValue(spread, isWhole, fraction));
        }
    }
}

} // namespace orrery
