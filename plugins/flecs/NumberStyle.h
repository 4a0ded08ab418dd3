#pragma once

#include "inspector/import/Shape.h"

namespace flecs {

/// Flecs quotes a huge integer, and a float that has an exponent, which gets one digit or the sign before its point.
inline bool isQuoted(std::string_view text, const orrery::Value& number)
{
    if (number.isInteger())
        return number.toDouble() >= 0x1p31 && !text.starts_with('0');
    const std::size_t exponent = text.find('e');
    if (exponent == std::string_view::npos || text.substr(exponent).starts_with("e-"))
        return false;
    const std::size_t wholeDigits = std::min(text.find('.'), exponent) - (text.starts_with('-') ? 1 : 0);
    return wholeDigits <= 1 && !text.starts_with('0');
}

inline constexpr orrery::NumberStyle numberStyle{.quoting = orrery::NumberStyle::Quoting::Some,
                                                 .isQuoted = isQuoted,
                                                 .precision = 1e-10,
                                                 .dropsPoint = true,
                                                 .writesNoneAsZero = true};

} // namespace flecs
