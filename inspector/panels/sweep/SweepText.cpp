#include "inspector/panels/sweep/SweepText.h"

#include "ecs/base/Text.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QStringList>

#include <algorithm>

namespace orrery {
namespace {

bool tiesWith(const SweepReport& report, const SweepPoint& point, const SweepPoint& winner)
{
    return &point != &winner && !point.times.empty() && !report.beats(winner, point);
}

} // namespace

QString SweepText::threads(unsigned count)
{
    return tr("%n threads", nullptr, static_cast<int>(count));
}

QString SweepText::setting(const SweepReport& report, const SweepPoint& point)
{
    if (!report.isSplit)
        return threads(point.threads);
    return point.batchSize == 0 ? tr("one batch on %1").arg(threads(point.threads))
                                : tr("batches of %1 on %2").arg(point.batchSize).arg(threads(point.threads));
}

QString SweepText::scope(const SweepReport& report)
{
    const QString name = toQt(printable(report.system));
    const QString what = report.isSplit ? tr("%1, with %2.").arg(name, Counts::rows(report.rows))
                                        : tr("%1 has no rows to split, so these are whole frames.").arg(name);
    return what + ' ' +
           tr("Each setting ran frames %1 to %2 of a copy, %3.")
               .arg(report.firstFrame)
               .arg(report.firstFrame + report.frames - 1)
               .arg(Counts::times(report.rounds()));
}

QString SweepText::verdict(const SweepReport& report, const SweepPoint* current)
{
    const auto failed = std::ranges::find_if(report.points, [](const SweepPoint& one) { return !one.failure.empty(); });
    const QString failure =
        failed == report.points.end()
            ? QString()
            : ' ' + tr("With %1 it fails: %2").arg(setting(report, *failed), toQt(printable(failed->failure)));
    if (report.rounds() < SweepReport::fewestRounds)
        return tr("Time ran out, with too few repeats to name the fastest.") + failure;
    const bool isKnown = current && !current->times.empty();
    const SweepPoint* winner = report.winnerOver(current);
    if (!winner) {
        return (isKnown ? tr("No setting beats the current one by more than the noise.")
                        : tr("The settings differ by no more than the noise.")) +
               failure;
    }
    const auto timeOf = [&report](const SweepPoint& point) {
        return timeText(quantileOf(report.comparedTimes(point), 0.5));
    };
    QString text = tr("Fastest: %1, at %2").arg(setting(report, *winner), timeOf(*winner));
    text += isKnown ? tr(" against the current %1.").arg(timeOf(*current)) : ".";
    if (const auto ties = std::ranges::count_if(
            report.points, [&](const SweepPoint& point) { return tiesWith(report, point, *winner); }))
        text += ' ' + tr("%n others are as fast, within the noise.", nullptr, static_cast<int>(ties));
    return text + failure;
}

QString SweepText::note(const SweepReport& report, const SweepPoint& point, const SweepPoint* current)
{
    QStringList parts;
    if (&point == current)
        parts << tr("current");
    if (const SweepPoint* winner = report.winnerOver(current); &point == winner)
        parts << tr("fastest");
    else if (winner && tiesWith(report, point, *winner))
        parts << tr("as fast");
    if (point.times.empty())
        parts << (point.failure.empty() ? tr("not reached") : tr("fails"));
    return parts.join(", ");
}

} // namespace orrery
