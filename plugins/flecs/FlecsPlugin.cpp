#include "plugins/flecs/FlecsPlugin.h"

#include "inspector/sdk/Catalog.h"
#include "plugins/flecs/DumpReader.h"

namespace flecs {
namespace {

using namespace orrery;

class FlecsFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return "flecs"; }
    [[nodiscard]] QString fileFilter() const override { return FlecsPlugin::tr("Flecs dumps (*.json)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().hasTopLevelKey("results");
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        // Flecs 4.0 escapes a dot in a path with a single backslash, which JSON does not allow.
        return readDump(JsonText(file.bytes(), JsonText::Escapes::AllowBackslashDot), registry, host.stop);
    }
};

} // namespace

void FlecsPlugin::extend(Catalog& catalog) const
{
    catalog.formats.push_back(std::make_unique<FlecsFormat>());
}

} // namespace flecs
