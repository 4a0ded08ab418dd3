#include "ecs/serial/detail/ReadLog.h"

#include "ecs/detail/Text.h"

namespace orrery::detail {

Value ReadLog::keep(Value rest, const std::string& owner, const std::vector<std::string>& known)
{
    if (const auto* members = rest.as<Value::Object>()) {
        for (const auto& [key, member] : *members) {
            // What an importer had no other place for is no surprise.
            if (key != "imported")
                warn(owner + " has the unknown key " + inQuotes(key) + ", which is kept but not used" +
                     suggestion(key, known));
        }
    }
    return rest;
}

} // namespace orrery::detail
