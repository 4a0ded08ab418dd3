#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Plugin.h"
#include "plugins/entt/SnapshotReader.h"

namespace enttreader {
namespace {

using namespace orrery;

class EnttFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return QObject::tr("EnTT snapshots (*.json)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().hasTopLevelKey("value0");
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        return readSnapshot(file.json(), SnapshotSchema::forFile(file), registry, host);
    }
};

} // namespace

/// Reads the snapshots that EnTT writes through cereal's JSON archive. The namespace `entt` is left to EnTT.
class EnttPlugin final : public QObject, public Plugin {
    Q_OBJECT
    Q_PLUGIN_METADATA(IID ORRERY_PLUGIN_IID FILE "plugin.json")
    Q_INTERFACES(orrery::Plugin)

public:
    void extend(Catalog& catalog) const override { catalog.formats.push_back(std::make_unique<EnttFormat>()); }
};

} // namespace enttreader

#include "EnttPlugin.moc"
