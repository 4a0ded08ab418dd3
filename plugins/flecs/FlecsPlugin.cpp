#include "plugins/flecs/FlecsPlugin.h"

#include "ecs/entity/Imported.h"
#include "inspector/sdk/Catalog.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/DumpWriter.h"
#include "plugins/flecs/rest/GameFeed.h"

namespace flecs {
namespace {

using namespace orrery;

class FlecsFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return FlecsPlugin::tr("Flecs dumps (*.json)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().hasTopLevelKey("results");
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        return readDump(file.json(), registry, host);
    }

    [[nodiscard]] bool canWrite() const override { return true; }
    [[nodiscard]] bool writesOwnDialect(const WorldView& world) const override
    {
        return importedFact(world, "dialect") != Value(3);
    }

    [[nodiscard]] std::vector<std::string> write(const Snapshot& world, const TextSink& sink,
                                                 const std::stop_token& stop) const override
    {
        return writeDump(world, sink, stop);
    }
};

} // namespace

void FlecsPlugin::extend(Catalog& catalog) const
{
    catalog.formats.push_back(std::make_unique<FlecsFormat>());
    catalog.gameLinks.push_back(
        {formatName,
         {"http", "flecs"},
         "127.0.0.1:" + QString::number(defaultPort),
         tr("A Flecs 4 game answers once it has set EcsRest.\nNothing in it changes until you edit or pause."),
         [](const QUrl& address) { return std::make_unique<GameFeed>(address); }});
}

} // namespace flecs
