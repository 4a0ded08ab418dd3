#include "inspector/files/DumpOrder.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <map>

namespace orrery {
namespace {

const QRegularExpression& dottedNumbers()
{
    static const QRegularExpression pattern(R"(\d+(\.\d+)*)");
    return pattern;
}

bool namesHaveDecimals(const QStringList& paths)
{
    static const QRegularExpression version(R"((?<![a-z])(v|ver|version)[-_ ]?\d+\.\d)",
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression threeParts(R"(\d\.\d+\.\d)");
    qsizetype withThreeParts = 0;
    // A decimal drops the zero of "1.10", and a counter has none like that of "1.05".
    bool hasTrailingZero = false;
    bool hasLeadingZero = false;
    for (const QString& path : paths) {
        const QString name = QFileInfo(path).fileName();
        if (name.contains(version))
            return false;
        withThreeParts += name.contains(threeParts) ? 1 : 0;
        for (const QRegularExpressionMatch& number : dottedNumbers().globalMatch(name)) {
            if (const QStringList parts = number.captured().split('.'); parts.size() == 2 && parts[1].size() > 1) {
                hasTrailingZero = hasTrailingZero || parts[1].endsWith('0');
                hasLeadingZero = hasLeadingZero || parts[1].startsWith('0');
            }
        }
    }
    // "1.2" beside "1.2.9" is a version too. A date is in every name.
    return (withThreeParts == 0 || withThreeParts == paths.size()) && (hasLeadingZero || !hasTrailingZero);
}

/// QCollator knows no decimals, and ignores its numeric mode in the C locale.
QString dumpSortKey(const QString& path, bool hasDecimals)
{
    constexpr qsizetype width = 20;
    QString key;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& number : dottedNumbers().globalMatch(path)) {
        key += path.mid(end, number.capturedStart() - end);
        end = number.capturedEnd();
        QStringList parts = number.captured().split('.');
        if (parts.size() == 1)
            parts << "0";
        if (hasDecimals && parts.size() == 2)
            parts[1] = parts[1].leftJustified(width, '0');
        for (const QString& part : std::as_const(parts))
            key += part.rightJustified(width, '0');
        key += '\1'; // So that a number comes before one that goes on.
    }
    return key + path.mid(end);
}

} // namespace

QStringList inDumpOrder(QStringList paths)
{
    const bool hasDecimals = namesHaveDecimals(paths);
    std::multimap<QString, QString> sorted;
    for (const QString& path : std::as_const(paths))
        sorted.emplace(dumpSortKey(path, hasDecimals), path);
    std::ranges::transform(sorted, paths.begin(), &decltype(sorted)::value_type::second);
    return paths;
}

} // namespace orrery
