#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"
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
    [[nodiscard]] QString fileFilter() const override { return QObject::tr("Bevy scenes (*.scn.ron *.scn)"); }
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
        const std::string& name = world.info().provenance.dialect;
        return name != dialect::entityList && name != dialect::json && name != dialect::remoteReply;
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

Placement transforms()
{
    const std::string local = "`bevy_transform::components::transform::Transform`";
    return {.position = {local + ".translation"},
            .rotation = local + ".rotation",
            .scale = local + ".scale",
            .space = Placement::Space::Parent,
            .family = "`space_prefab::save::ChildrenPrefab`", // The scenes of space_editor have no other hierarchy.
            .global = "`bevy_transform::components::global_transform::GlobalTransform`",
            .shapes = {"`bevy_camera::primitives::Aabb`", "`bevy_render::primitives::Aabb`"},
            .colors = {"`bevy_sprite::sprite::Sprite`.color"},
            .flatSigns = {"Camera2d", "Sprite", "Mesh2d"}};
}

/// Reads the scenes of every version of Bevy and its remote replies, and writes the scenes of 0.9 and later.
class BevyPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override
    {
        catalog.formats.push_back(std::make_unique<BevyFormat>());
        catalog.placements.push_back(transforms());
    }
};

} // namespace
} // namespace bevy

#include "BevyPlugin.moc"
