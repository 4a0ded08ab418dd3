#include "inspector/analysis/desync/DivergenceText.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

struct DivergenceWords {
    Q_DECLARE_TR_FUNCTIONS(DivergenceWords)
};

QString safeDivergenceText(std::string_view text)
{
    return toQt(printable(text));
}

} // namespace

QString recordedFrameText(const RunComparison& runs, const RunPlace& place, OpenSide side)
{
    const auto isRenumbered = [&](std::size_t of) {
        return std::cmp_not_equal(place.recorded[of], frameIn(runs, place.frame, side.value_or(0)));
    };
    if (side)
        return isRenumbered(*side) ? QString::number(place.recorded[*side]) : QString();
    return isRenumbered(0) || isRenumbered(1)
               ? DivergenceWords::tr("%1 and %2").arg(place.recorded[0]).arg(place.recorded[1])
               : QString();
}

QString placeFrameText(const RunComparison& runs, const RunPlace& place, OpenSide side)
{
    const QString frame = QString::number(frameIn(runs, place.frame, side.value_or(0)));
    const QString recorded = recordedFrameText(runs, place, side);
    return recorded.isEmpty() ? frame : DivergenceWords::tr("%1 (recorded as %2)").arg(frame, recorded);
}

QString reachMomentText(const RunComparison& runs, const Reach& reach, OpenSide side)
{
    const QString frame = placeFrameText(runs, reach.place, side);
    switch (reach.cause.kind) {
    case Cause::Kind::Start:
        return DivergenceWords::tr("the start, frame %1").arg(frame);
    case Cause::Kind::Sample:
        return DivergenceWords::tr("sample %1").arg(frame);
    default:
        break;
    }
    const QString cause = safeDivergenceText(reach.cause.text());
    QString text = DivergenceWords::tr("end of frame %1").arg(frame);
    if (reach.cause.isOutsideSystems())
        text = DivergenceWords::tr("frame %1, after \"%2\"").arg(frame, cause);
    else if (reach.cause.kind != Cause::Kind::FrameEnd)
        text = DivergenceWords::tr("frame %1, after %2").arg(frame, cause);
    return reach.system.empty() || reach.system == reach.cause.system
               ? text
               : DivergenceWords::tr("%1, queued by %2").arg(text, safeDivergenceText(reach.system));
}

QString reachAuthorText(const Reach& reach)
{
    if (!reach.exact)
        return DivergenceWords::tr("unknown");
    return safeDivergenceText(reach.system.empty() ? reach.cause.text() : reach.system);
}

bool differsFromTheOutset(const RunComparison& runs)
{
    return runs.first && !runs.reached.empty() && runs.reached.front().place.step == runs.first->step &&
           !runs.reached.front().exact;
}

QStringList alignmentNotes(const RunComparison& runs, const std::array<QString, 2>& names, std::size_t side)
{
    QStringList notes;
    const auto number = [&](std::int64_t frame, std::size_t of) { return QString::number(frameIn(runs, frame, of)); };
    if (!runs.frameField.empty())
        notes << DivergenceWords::tr("Frames are counted by %1.").arg(safeDivergenceText(runs.frameField));
    if (runs.offset != 0 && runs.first) {
        QString words = DivergenceWords::tr("Frame %1 of %2 is frame %3 of %4: an offset of %5.");
        if (runs.isOffsetFound && runs.closestOffset) {
            words =
                DivergenceWords::tr("Frame %1 of %2 is taken for frame %3 of %4: no frames are equal, but they come "
                                    "closest with an offset of %5.");
        } else if (runs.isOffsetFound) {
            words = DivergenceWords::tr(
                "Frame %1 of %2 is frame %3 of %4: an offset of %5, found from a frame in which they are equal.");
        }
        notes << words.arg(number(runs.first->frame, 1), names[1], number(runs.first->frame, 0), names[0],
                           QString::number(runs.offset));
    } else if (runs.closestOffset && runs.agreesAtClosest) {
        notes << DivergenceWords::tr("Frames are compared by their numbers. If one recording only began later, give an "
                                     "offset of %1: the runs then agree.")
                     .arg(*runs.closestOffset);
    } else if (runs.closestOffset) {
        notes << DivergenceWords::tr(
                     "Frames are compared by their numbers; the runs would come closest with an offset of %1.")
                     .arg(*runs.closestOffset);
    }
    if (const auto& [left, right] = runs.rollbacks; left != 0 && right != 0) {
        notes << DivergenceWords::tr("%1 rolled back %2, and %3 %4; the last run of each frame counts.")
                     .arg(names[0], Counts::times(left), names[1], Counts::times(right));
    } else if (left + right != 0) {
        notes << DivergenceWords::tr("%1 rolled back %2; the last run of each frame counts.")
                     .arg(names[left == 0 ? 1 : 0], Counts::times(left + right));
    }
    if (!runs.first || !runs.last) {
        notes << DivergenceWords::tr("The runs have no frame in common.");
    } else if (runs.lastFrames[0] != runs.lastFrames[1] || runs.firstFrames[0] != runs.firstFrames[1]) {
        notes << DivergenceWords::tr("Frames %1 to %2 are compared, which both have.")
                     .arg(number(runs.first->frame, side), number(runs.last->frame, side));
    }
    if (!runs.reordered.empty()) {
        notes << DivergenceWords::tr("Systems run in another order, first those from %1 to %2 in frame %3, and are "
                                     "compared once both runs have run them all.")
                     .arg(safeDivergenceText(runs.reordered.front()), safeDivergenceText(runs.reordered.back()),
                          number(runs.reorderedFrame, side));
    }
    for (const std::string& type : runs.localTypes) {
        notes << DivergenceWords::tr("Entities with %1 that only one run has are left out.")
                     .arg(safeDivergenceText(shortName(type)));
    }
    return notes;
}

QString spreadText(const RunComparison& runs, std::size_t side)
{
    if (runs.spread.empty())
        return {};
    const auto number = [&](std::int64_t frame) { return QString::number(frameIn(runs, frame, side)); };
    const Spread& widest = *std::ranges::max_element(runs.spread, {}, &Spread::fields);
    QStringList sentences;
    if (widest.fields != 0) {
        sentences << DivergenceWords::tr("It is widest in frame %1: %2 of %3.")
                         .arg(number(widest.place.frame),
                              widest.fields == 1 ? DivergenceWords::tr("1 field")
                                                 : DivergenceWords::tr("%1 fields").arg(countText(widest.fields)),
                              widest.entities == 0 ? DivergenceWords::tr("resources")
                                                   : Counts::entities(widest.entities));
    }
    if (const std::optional<std::int64_t> frame = runs.meetsAgain()) {
        const bool partsAgain = std::ranges::any_of(
            runs.spread, [&](const Spread& one) { return one.place.frame > *frame && one.fields != 0; });
        QString words = partsAgain ? DivergenceWords::tr("The runs meet again in frame %1, and part again later.")
                                   : DivergenceWords::tr("The runs meet again in frame %1.");
        words = runs.lasting ? DivergenceWords::tr("The runs meet again in frame %1, and part for good in frame %2.")
                                   .arg(number(*frame), number(runs.reached[*runs.lasting].place.frame))
                             : words.arg(number(*frame));
        sentences << words;
    } else {
        sentences << DivergenceWords::tr("The runs do not meet again.");
    }
    return sentences.join(' ');
}

QString pairingText(const std::string& pairedBy, const PairBy& chosen)
{
    if (pairedBy == "id")
        return {};
    return (chosen.kind == PairBy::Kind::Automatic
                ? DivergenceWords::tr("Entities are paired by %1, since they have other ids now.")
                : DivergenceWords::tr("Entities are paired by %1."))
        .arg(safeDivergenceText(pairedBy));
}

} // namespace orrery
