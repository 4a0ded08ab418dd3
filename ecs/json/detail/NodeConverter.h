#pragma once

#include "ecs/json/Tree.h"
#include "ecs/reflect/Convert.h"

namespace orrery::detail {

/// Converts parsed nodes exactly as `makeBox` converts Values. What is plain goes straight into place, and only the
/// rest by way of a Value.
class NodeConverter {
public:
    explicit NodeConverter(const ConvertHooks& hooks) : m_hooks(hooks) {}

    /// The target is already constructed.
    void convert(const Type& type, void* target, const Node& node);

private:
    /// A field, or else a position in a list.
    struct Step {
        const Field* field = nullptr;
        std::size_t position = 0;
    };

    void write(const Type& type, void* target, const Node& node);
    bool writePlainly(const Type& type, void* target, const Node& node);
    bool writeFields(const Type& type, void* target, const Node& node);
    bool writeElements(const Type& type, void* target, const Node& node);
    [[nodiscard]] bool writeSingle(void* target, double real) const;

    const ConvertHooks& m_hooks;
    std::vector<Step> m_steps;
};

} // namespace orrery::detail
