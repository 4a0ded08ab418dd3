#pragma once

#include <QLocale>

namespace orrery {

/// "5,000" in every locale, since the values beside it always have a decimal point.
inline QString countText(std::uint64_t count)
{
    return QLocale(QLocale::English).toString(static_cast<qulonglong>(count));
}

} // namespace orrery
