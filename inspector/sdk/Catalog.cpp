#include "inspector/sdk/Catalog.h"

#include "ecs/base/Text.h"
#include "ecs/runtime/Registry.h"
#include "inspector/sdk/Plugin.h"

namespace orrery {

const Format& Catalog::format(std::string_view name) const
{
    std::vector<std::string> names;
    for (const auto& candidate : formats) {
        if (candidate->name() == name)
            return *candidate;
        names.push_back(candidate->name());
    }
    throw Error("unknown format " + detail::inQuotes(name) + "; the formats are " + detail::joined(names, ", "));
}

const FieldEditor* Catalog::editorFor(const Type& type) const
{
    const FieldEditor* last = nullptr;
    for (const auto& editor : fieldEditors) {
        if (editor->accepts(type))
            last = editor.get();
    }
    return last;
}

const SystemKind* Catalog::scriptKindOf(const Value& definition) const
{
    const auto found = std::ranges::find_if(
        systemKinds, [&definition](const SystemKind& kind) { return kind.diagnose && definition.find(kind.key); });
    return found == systemKinds.end() ? nullptr : &*found;
}

const SystemKind* Catalog::scriptKindOf(const SystemInfo& system) const
{
    return scriptKindOf(system.definition);
}

WorldHost Catalog::host(std::stop_token stop) const
{
    const auto installPlugin = [this](const std::string& id, Registry& registry) {
        const auto plugin = plugins.find(id);
        if (plugin != plugins.end())
            registry.install(*plugin->second);
        return plugin != plugins.end();
    };
    const auto makeSystem = [this](const Value& definition) -> std::shared_ptr<System> {
        for (const SystemKind& kind : systemKinds) {
            if (definition.find(kind.key))
                return kind.compile(definition);
        }
        return nullptr;
    };
    return {installPlugin, makeSystem, std::move(stop)};
}

} // namespace orrery
