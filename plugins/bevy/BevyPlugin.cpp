#include "plugins/bevy/BevyPlugin.h"

#include "ecs/entity/Imported.h"
#include "inspector/sdk/Catalog.h"
#include "plugins/bevy/SceneReader.h"
#include "plugins/bevy/SceneText.h"
#include "plugins/bevy/SceneWriter.h"

namespace bevy {
namespace {

using namespace orrery;

class BevyFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return BevyPlugin::tr("Bevy scenes (*.scn.ron *.scn)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override { return looksLikeScene(file.json().text()); }
    [[nodiscard]] bool canWrite() const override { return true; }

    [[nodiscard]] bool writesOwnDialect(const WorldView& world) const override
    {
        return importedFact(world, "dialect") != Value(dialect::entityList);
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        return readScene(file.json(), registry, host);
    }

    [[nodiscard]] std::vector<std::string> write(const Snapshot& world, const TextSink& sink,
                                                 const std::stop_token& stop) const override
    {
        return writeScene(world, sink, stop);
    }
};

} // namespace

void BevyPlugin::extend(Catalog& catalog) const
{
    catalog.formats.push_back(std::make_unique<BevyFormat>());
}

} // namespace bevy
