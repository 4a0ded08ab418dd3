#pragma once

#include "ecs/query/FieldRef.h"

#include <stop_token>

namespace orrery {

struct UntypedReference {
    Entity holder; ///< Null for a resource.
    FieldPath path;
    std::string target;
};

/// The references inside a type's `any` values that lead nowhere. An imported number or text counts as one where the
/// same field holds nothing but ids, some of them those of living entities.
std::vector<UntypedReference> danglingInAny(const WorldView& world, TypeId type,
                                            const std::function<bool(std::string_view id)>& isSourceId,
                                            const std::stop_token& stop);

} // namespace orrery
