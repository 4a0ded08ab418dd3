#include "inspector/sdk/HistoryText.h"

#include "ecs/world/EntityNames.h"
#include "ecs/world/Input.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

namespace orrery {
namespace {

struct HistoryWords {
    Q_DECLARE_TR_FUNCTIONS(HistoryText)
};

} // namespace

QString momentText(const RecordedMoment& moment)
{
    const QString frame = QString::number(moment.frame());
    if (moment.cause.kind == Cause::Kind::Start)
        return HistoryWords::tr("the start, frame %1").arg(frame);
    if (moment.cause.kind == Cause::Kind::Sample)
        return HistoryWords::tr("sample %1").arg(frame);
    if (isInputMoment(moment))
        return HistoryWords::tr("the input for frame %1").arg(moment.frame() + 1);
    if (moment.cause.kind == Cause::Kind::FrameEnd)
        return HistoryWords::tr("end of frame %1").arg(frame);
    return (moment.cause.isOutsideSystems() ? HistoryWords::tr("frame %1, after \"%2\"")
                                            : HistoryWords::tr("frame %1, after %2"))
        .arg(frame, toQt(printable(moment.cause.text())));
}

QString resolutionText(std::uint64_t stride)
{
    if (stride <= 1)
        return stride == 0 ? HistoryWords::tr("every moment") : HistoryWords::tr("frame ends");
    return HistoryWords::tr("every %1 frames").arg(stride);
}

QString gapText(const Timeline& timeline)
{
    return (timeline.damage().empty() ? HistoryWords::tr("History before frame %1 is thinned")
                                      : HistoryWords::tr("The recording is damaged before frame %1"))
        .arg(timeline.factsAt(timeline.firstUnbroken())->frame());
}

QString frameText(const Author& author, std::uint64_t sinceFrame, std::uint64_t frame)
{
    const bool isRange = author.kind == Author::Kind::Unknown && sinceFrame != frame;
    return isRange ? HistoryWords::tr("%1 to %2").arg(sinceFrame).arg(frame) : QString::number(frame);
}

QString unseenValueText(const WorldView& world, TypeId type)
{
    if (indexOf(type) >= world.schema().size())
        return {};
    if (const Type& held = *world.schema()[type].type; held.kind != Kind::Opaque || held.sameContents)
        return {};
    const QString hint = toQt(printable(world.info().provenance.hint("fields")));
    return (HistoryWords::tr("Its value is not recorded, so only its coming and going can be told.") + ' ' + hint)
        .trimmed();
}

QString authorText(const WorldView& world, const Author& author)
{
    const QString name = toQt(printable(author.text()));
    return author.cascadeFrom.isNull()
               ? name
               : HistoryWords::tr("%1, with #%2").arg(name, toQt(printable(shownId(world, author.cascadeFrom))));
}

QString subjectText(const WorldView& world, const Subject& subject)
{
    const QString field = toQt(printable(subject.field.text(world.schema())));
    return subject.entity.isNull() ? field
                                   : HistoryWords::tr("%1 of %2").arg(field, referenceText(world, subject.entity));
}

QString appearanceText(const WorldView& world, const Appearance& appearance)
{
    QString text = HistoryWords::tr("%1, frame %2, %3")
                       .arg(authorText(world, appearance.author),
                            frameText(appearance.author, appearance.sinceFrame, appearance.frame),
                            subjectText(world, appearance.subject));
    if (!appearance.author.place.empty())
        text = HistoryWords::tr("%1, at %2").arg(text, toQt(printable(appearance.author.place)));
    return appearance.isGuess ? HistoryWords::tr("%1 (a guess from what the next system may read)").arg(text) : text;
}

} // namespace orrery
