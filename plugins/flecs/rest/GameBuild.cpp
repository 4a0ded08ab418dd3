#include "plugins/flecs/rest/GameBuild.h"

namespace flecs {

using namespace orrery;

GameBuild GameBuild::identify(RestClient& client, const std::stop_token& stop)
{
    try {
        const Reply reply =
            client.send({"GET", "component/flecs/core/World", {{"component", "flecs.core.BuildInfo"}}}, stop);
        if (Value info = reply.status == 200 ? reply.json() : Value(); info["version_major"] == Value(4)) {
            const auto number = [&info](const char* key) {
                return info[key].as<std::int64_t>() ? *info[key].as<std::int64_t>() : 0;
            };
            return {{number("version_minor"), number("version_patch")}, info["debug"] == Value(true)};
        }
        // Flecs 3 gives this entity a "path" and no "name".
        if (client.send({"GET", "entity/flecs/core/World"}, stop).json().take("name") == Value("World"))
            return {};
    } catch (const NoAnswer& error) {
        throw Error(error.what() + std::string(" The game must be running, with EcsRest set."));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw Error(std::string("what answers there is not a Flecs 4 game. ") + error.what());
    }
    throw Error("what answers there is not a Flecs 4 game. Flecs 3 speaks another protocol; open its dumps instead.");
}

} // namespace flecs
