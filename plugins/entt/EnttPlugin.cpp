#include "plugins/entt/EnttPlugin.h"

#include "inspector/sdk/Catalog.h"
#include "plugins/entt/SnapshotReader.h"

namespace enttreader {
namespace {

using namespace orrery;

class EnttFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return formatName; }
    [[nodiscard]] QString fileFilter() const override { return EnttPlugin::tr("EnTT snapshots (*.json)"); }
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

void EnttPlugin::extend(Catalog& catalog) const
{
    catalog.formats.push_back(std::make_unique<EnttFormat>());
}

} // namespace enttreader
