#include "ecs/world/RowTrace.h"

namespace orrery {

std::vector<std::size_t> RowTrace::inputsOf(std::size_t access) const
{
    std::vector<bool> matters(steps.size());
    matters[accesses[access].step] = true;
    for (std::size_t step = accesses[access].step + 1; step-- > 0;) {
        if (!matters[step])
            continue;
        for (const std::uint32_t earlier : steps[step])
            matters[earlier] = true;
    }
    std::vector<std::size_t> inputs;
    for (std::size_t position = 0; position < access; ++position) {
        if (accesses[position].isInput() && matters[accesses[position].step])
            inputs.push_back(position);
    }
    return inputs;
}

} // namespace orrery
