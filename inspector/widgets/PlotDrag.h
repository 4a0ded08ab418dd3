#pragma once

namespace orrery {

/// The type of a drag that a plot takes. Its data is one query with `select`, in UTF-8.
inline constexpr const char* plotMimeType = "application/x-orrery-plot";

} // namespace orrery
