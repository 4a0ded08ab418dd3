#pragma once

#include "ecs/serial/JsonText.h"

namespace orrery::detail {

class JsonSyntaxError : public Error {
public:
    JsonSyntaxError(std::size_t offset, const std::string& cause) : Error(cause), m_offset(offset) {}

    [[nodiscard]] std::size_t offset() const { return m_offset; }

private:
    std::size_t m_offset;
};

/// Parses strict JSON. Throws JsonSyntaxError, or PathError for a repeated key, deep nesting or a failed element.
Value buildJsonTree(std::string_view text, const JsonText::Stream& stream);

} // namespace orrery::detail
