#include "app/commands/Subcommands.h"

#include "app/commands/Output.h"
#include "inspector/sdk/ValueText.h"

namespace orrery::cli {

CommandWorld::CommandWorld(const Catalog& catalog, const CommonOptions& options)
    : m_catalog(catalog), m_options(options), m_loaded(loadWorld(catalog, toQt(options.file)))
{
    for (const std::string& warning : warnings())
        report("warning", options.file + ": " + warning);
    registry().schedule().setExecutor(makeExecutor(options.threads));
}

void CommandWorld::runFrames()
{
    for (std::uint64_t frame = 0; frame < m_options.frames; ++frame) {
        registry().schedule().runFrame();
        for (const Failure& failure : registry().schedule().takeFailures()) {
            report("error", failure.text());
            m_failed = true;
        }
    }
}

void CommandWorld::save(const SaveOptions& options)
{
    if (!options.path)
        return;
    for (const std::string& warning :
         saveWorld(*registry().capture(), m_catalog.format(options.format), toQt(*options.path)))
        report("warning", *options.path + ": " + warning);
}

} // namespace orrery::cli
