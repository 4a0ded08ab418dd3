#include "plugins/flecs/DumpWriter.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/world/BuiltIns.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/RowSpeller.h"
#include "plugins/flecs/ValueWriter.h"

namespace flecs {

using namespace orrery;

std::vector<std::string> writeDump(const Snapshot& world, const TextSink& sink, const std::stop_token& stop)
{
    Losses losses(world);
    const bool isFromFlecs = world.info().provenance.format == formatName;
    if (!isFromFlecs)
        losses.add(
            "the types are not defined in the dump; the game must register them, with reflection, before loading it");
    if (isFromFlecs && world.info().provenance.dialect == flecs3Dialect)
        losses.add(
            "the dump is from Flecs 3 and is written as rows for Flecs 4, which spells its own types differently");
    if (const std::string& extract = world.info().provenance.extract; isFromFlecs && !extract.empty())
        losses.add("the " + extract +
                   " is written as a world; loading that takes from its entities all that it does not list");

    RowSpeller speller(world, stop);
    sink("{\"results\":[");
    const char* separator = "\n";
    world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        const Entity entity = world.entityAt(index);
        const SpelledRow row = speller.rowOf(entity);
        const std::string text = row.text();
        for (const std::string& loss : row.losses)
            losses.add(loss, entity);
        if (hasEscapeUnknownToFlecs(text))
            losses.add(controlCharacterLoss, entity);
        sink(std::exchange(separator, ",\n") + text);
    });
    sink("\n]");
    if (const Value rest = world.info().provenance.fromPlugin("rest"); isFromFlecs && rest.as<Value::Object>()) {
        for (const auto& [key, value] : *rest.as<Value::Object>()) {
            if (key != "type_info") // Flecs writes it on request, but cannot load it.
                sink(", " + toJson(key) + ':' + toJson(value));
        }
    }
    sink("}\n");
    speller.addWorldLosses(losses);
    return losses.sentences();
}

} // namespace flecs
