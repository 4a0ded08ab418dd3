#include "ecs/base/Text.h"

#ifdef __EMSCRIPTEN__

#include <cerrno>
#include <cmath>
#include <cstdlib>

namespace orrery::detail {

template <>
std::optional<double> parseExactly<double>(std::string_view text)
{
    // `strtod` would also take leading space, a plus sign and hexadecimal. Its decimal point is always '.' here.
    if (text.empty() || text.starts_with('+') || text.find_first_of(" \t\n\v\f\rxX") != std::string_view::npos)
        return std::nullopt;
    const std::string terminated(text);
    char* end = nullptr;
    errno = 0;
    const double number = std::strtod(terminated.c_str(), &end);
    // It reports subnormal numbers as out of range too, but those are fine.
    const bool outOfRange = errno == ERANGE && (number == 0 || std::isinf(number));
    if (outOfRange || end != terminated.c_str() + terminated.size())
        return std::nullopt;
    return number;
}

} // namespace orrery::detail

#endif
