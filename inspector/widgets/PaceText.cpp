#include "inspector/widgets/PaceText.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "inspector/sdk/ValueText.h"

#include <QStringList>

namespace orrery {

QString paceText(const std::optional<Pace>& pace, bool once)
{
    QStringList parts;
    if (once)
        parts << "once";
    if (pace && pace->rate != 1)
        parts << QString("1/%1").arg(pace->rate);
    if (pace && pace->interval != 0)
        parts << toQt(numberText(pace->interval)) + " s";
    return parts.join(", ");
}

edit::PaceSystem parsePace(std::string system, const QString& text)
{
    edit::PaceSystem change{std::move(system)};
    for (const QString& piece : text.toLower().remove(' ').split(',', Qt::SkipEmptyParts)) {
        const std::string part = piece.toStdString();
        const auto rate = detail::parseExactly<std::uint32_t>(part.substr(part.starts_with("1/") ? 2 : 0));
        const auto seconds =
            part.ends_with('s') ? detail::parseExactly<double>(part.substr(0, part.size() - 1)) : std::nullopt;
        if (part == "once")
            change.once = true;
        else if (rate)
            change.pace.rate = *rate;
        else if (seconds)
            change.pace.interval = *seconds;
        else
            throw Error("A pace is \"1/3\" for every third turn, \"0.5 s\" for an interval, \"once\", or nothing for "
                        "every turn; " +
                        detail::inQuotes(part) + " is none of those.");
    }
    return change;
}

} // namespace orrery
