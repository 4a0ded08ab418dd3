#include "inspector/sdk/Session.h"

namespace orrery {

std::vector<Entity> Session::livingSelection() const
{
    std::vector<Entity> living = selection();
    std::erase_if(living, [this](Entity entity) { return !world().isAlive(entity); });
    return living;
}

} // namespace orrery
