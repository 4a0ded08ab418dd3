#include "app/commands/Subcommands.h"

namespace orrery::cli {

void convert(CommandWorld& world, const SaveOptions& options)
{
    world.requireSavable(options);
    world.runFrames();
    world.save(options);
}

} // namespace orrery::cli
