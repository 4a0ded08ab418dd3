#pragma once

#include "ecs/json/Tree.h"

#include <map>
#include <set>

namespace bevy {

/// JSON writes `Idle` as "Idle" and `Walk(2.0)` as {"Walk": 2.0}, which a text and a map could be too. They are taken
/// for variants where all the values of a field have those forms, some carry a value, and they have several names.
class JsonVariants {
public:
    void observe(std::string_view type, const orrery::Node& value);

    /// The value with its variants as RON has them. It lasts until the next call.
    const orrery::Node& rewritten(std::string_view type, const orrery::Node& value);

private:
    struct Field {
        std::set<std::string, std::less<>> names; ///< Two at most.
        bool carries = false;
        bool hasOtherValues = false;
    };

    void observeAt(const std::string& path, const orrery::Node& value);
    void addAt(const std::string& path, const orrery::Node& value);

    std::map<std::string, Field> m_fields;
    orrery::Tree m_tree;
};

} // namespace bevy
