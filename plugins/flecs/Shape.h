#pragma once

#include "ecs/reflect/Value.h"
#include "plugins/flecs/EntityPaths.h"

#include <memory>
#include <set>

namespace flecs {

/// What all the values of one component, or of one field, have been seen to be.
struct Shape {
    enum class Seen : std::uint8_t { Null, Boolean, Integer, Real, Text, List, Object };

    std::set<Seen> seen;
    bool hasBareNumber = false;  ///< Flecs writes large and round numbers as strings, which alone prove nothing.
    bool allTextsResolve = true; ///< Every string is the path of an entity.
    bool fitsSingle = true;      ///< Every number could have been printed from a 32-bit float.
    bool keysVary = false;
    orrery::Value lowest;
    orrery::Value highest;
    std::set<std::string> someTexts; ///< Enough to check an enum against.
    std::vector<std::pair<std::string, std::unique_ptr<Shape>>> fields;
    std::unique_ptr<Shape> element;
    std::set<std::size_t> lengths;

    void observe(const orrery::Value& value, const EntityPaths& paths);

    [[nodiscard]] bool isOnly(const std::set<Seen>& kinds) const;

    /// The scalars in one value, or nothing if that number varies.
    [[nodiscard]] std::optional<std::size_t> leafCount() const;

private:
    void observeNumber(const orrery::Value& number);
    void observeObject(const orrery::Value::Object& object, const EntityPaths& paths);
};

} // namespace flecs
