#pragma once

#include "ecs/reflect/Value.h"

namespace orrery {

/// Turns the values that a Serializer holds into bytes and back. Both directions throw Error for what they cannot do.
class SerialFormat {
public:
    virtual ~SerialFormat() = default;

    [[nodiscard]] virtual std::string encode(const Value::List& values) const = 0;

    /// Entities and numbers may come back as text, as `toText` and `numberText` write them.
    [[nodiscard]] virtual Value::List decode(std::string_view bytes) const = 0;
};

/// Keeps every bit, and gives the same bytes on every platform.
class BinaryFormat final : public SerialFormat {
public:
    [[nodiscard]] std::string encode(const Value::List& values) const override;
    [[nodiscard]] Value::List decode(std::string_view bytes) const override;
};

/// A JSON list with one value a line. It reads what JsonText reads, and cannot write text that is not UTF-8.
class JsonFormat final : public SerialFormat {
public:
    [[nodiscard]] std::string encode(const Value::List& values) const override;
    [[nodiscard]] Value::List decode(std::string_view bytes) const override;
};

} // namespace orrery
