#include "plugins/bevy/BevyPlugin.h"

#include "ecs/entity/Imported.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "plugins/bevy/JsonScene.h"
#include "plugins/bevy/SceneReader.h"
#include "plugins/bevy/SceneText.h"
#include "plugins/bevy/SceneWriter.h"

#include <QRegularExpression>

namespace bevy {
namespace {

using namespace orrery;

class BevyFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return BevyPlugin::tr("Bevy scenes (*.scn.ron *.scn)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return looksLikeScene(file.json().text()) || looksLikeJsonScene(file.json()) ||
               looksLikeRemoteReply(file.json());
    }

    [[nodiscard]] std::string whyNotAWorld(const FileContent& file) const override
    {
        // An entity's name or a type's path, and then a component with its fields.
        static const QRegularExpression notation(
            R"(\A(\s|//.*\n)*+(bsn(_list)?!|(#[A-Z]\w*\s+\w+(::\w+)*|\w+(::\w+)+)\s*[{(]))");
        const QString start = toQt(file.json().text().substr(0, 4096));
        if (!file.path.endsWith(".bsn", Qt::CaseInsensitive) && !notation.match(start).hasMatch())
            return {};
        return "this is Bevy Scene Notation (.bsn), which is source code: only the game knows its types and their "
               "defaults. Spawn it in the game, and open what DynamicWorld::serialize (DynamicScene before 0.19) "
               "writes, or the remote protocol's reply to world.query";
    }

    [[nodiscard]] bool canWrite() const override { return true; }

    [[nodiscard]] bool writesOwnDialect(const WorldView& world) const override
    {
        const Value name = importedFact(world, "dialect");
        return name != Value(dialect::entityList) && name != Value(dialect::json) &&
               name != Value(dialect::remoteReply);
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
