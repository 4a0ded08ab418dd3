#pragma once

#include "ecs/base/Entity.h"
#include "ecs/reflect/Ref.h"

namespace orrery {

class JsonText;

/// A comment in a JSON file, and the part that it stands by.
struct Comment {
    enum class Side : std::uint8_t {
        Before,
        After,  ///< On the line where the part ends.
        Inside, ///< After the last of its own parts.
    };

    FieldPath part; ///< By keys. An element of a list goes by its id, or else its name, step or position.
    Side side = Side::Before;
    std::string text;
};

/// `ids` are those of the file's entities, in its order.
std::vector<Comment> commentsIn(const JsonText& file, std::span<const Entity> ids);

/// A comment whose part has gone stands before the nearest one around it.
std::string withComments(std::string json, std::span<const Comment> comments);

} // namespace orrery
