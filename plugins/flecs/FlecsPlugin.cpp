#include "ecs/runtime/Registry.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/flecs/DumpDoubts.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/DumpUpdater.h"
#include "plugins/flecs/DumpWriter.h"
#include "plugins/flecs/MendedJson.h"
#include "plugins/flecs/Script.h"
#include "plugins/flecs/rest/GameFeed.h"

namespace flecs {
namespace {

using namespace orrery;

class FlecsFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return QObject::tr("Flecs dumps (*.json)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().hasTopLevelKey("results") ? hasFlecsResults(file.json())
                                                     : extractIn(file.json()).has_value();
    }

    [[nodiscard]] std::string whyNotAWorld(const FileContent& file) const override
    {
        if (!isScript(file.json().text(), file.path))
            return {};
        return "this is a Flecs script, which only Flecs can run; run it with ecs_script_run_file, and then open what "
               "ecs_world_to_json writes, or attach to the game";
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        Reading reading(file.json(), registry, host);
        MendedJson json(file.json(), reading.makeTree());
        const std::optional<Extract> extract = extractIn(file.json());
        std::vector<std::string> warnings = readRows(reading, json, extract);
        if (!extract)
            std::ranges::move(doubtsAboutDump(registry), std::back_inserter(warnings));
        return warnings;
    }

    [[nodiscard]] bool canWrite() const override { return true; }
    [[nodiscard]] bool writesOwnDialect(const WorldView& world) const override
    {
        return world.info().provenance.dialect != flecs3Dialect && world.info().provenance.extract.empty();
    }

    [[nodiscard]] std::vector<std::string> write(const Snapshot& world, const TextSink& sink,
                                                 const std::stop_token& stop) const override
    {
        const std::shared_ptr<const SourceText>& source = world.info().source;
        if (source && source->format == formatName && writesOwnDialect(world))
            return updateDump(world, *source, sink, stop);
        return writeDump(world, sink, stop);
    }
};

/// As the modules of flecs-hub have them. Their transform system works only in three dimensions.
std::vector<Placement> hubTransforms()
{
    const auto part = [](const std::string& path) { return "`flecs.components." + path + '`'; };
    return {{.position = {part("transform.Position3")},
             .rotation = part("transform.Rotation3"),
             .scale = part("transform.Scale3"),
             .space = Placement::Space::Ancestor,
             .global = part("transform.Transform3"),
             .manual = part("transform.TransformManually"),
             .shapes = {part("geometry.Box"), part("geometry.Rectangle"), part("geometry.Circle")},
             .colors = {part("graphics.Rgb")},
             .colorsAreLinear = true},
            {.position = {part("transform.Position2")},
             .rotation = part("transform.Rotation2"),
             .scale = part("transform.Scale2"),
             .shapes = {part("geometry.Rectangle"), part("geometry.Circle")},
             .colors = {part("graphics.Rgb")}}};
}

/// Reads the worlds, query results and entities of Flecs 3 and 4, writes worlds for Flecs 4, and attaches to its games.
class FlecsPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override
    {
        catalog.formats.push_back(std::make_unique<FlecsFormat>());
        std::ranges::move(hubTransforms(), std::back_inserter(catalog.placements));
        catalog.gameLinks.push_back(
            {formatName,
             {"http", "flecs"},
             "127.0.0.1:" + QString::number(defaultPort),
             tr("A Flecs 4 game answers once it has set EcsRest.\nNothing in it changes until you edit or pause."),
             [](const QUrl& address) { return std::make_unique<GameFeed>(address); }});
    }
};

} // namespace
} // namespace flecs

#include "FlecsPlugin.moc"
