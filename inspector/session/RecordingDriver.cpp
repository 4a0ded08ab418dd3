#include "inspector/session/RecordingDriver.h"

#include "inspector/sdk/ValueText.h"

namespace orrery {

QString RecordingDriver::whyNot(Ability ability) const
{
    using enum Ability;
    if (ability == Change || ability == Restructure || ability == StepScript || ability == ChooseThreads ||
        ability == Restart)
        return tr("A recording can only be looked at. Time > Run From Here makes a world of this moment.");
    return ability == Detach ? tr("No game is attached.") : QString();
}

bool RecordingDriver::advance(request::Stride /*stride*/)
{
    Playhead& playhead = playback.playhead;
    if (playhead.advance())
        return true;
    if (const MomentPtr moment = m_more()) {
        playback.append(moment);
        playhead.followToEnd();
        return true;
    }
    playhead.seek(playhead.current()->position);
    playback.notify(Notice::Level::Info,
                    waitsAtEnd() ? tr("The recording has no more yet.") : tr("The recording ends here."));
    return false;
}

void RecordingDriver::reportFailures(const RecordedMoment* earlier, const RecordedMoment& moment)
{
    for (const std::string& failure : moment.failuresSince(earlier))
        playback.notify(Notice::Level::Error, toQt(failure));
}

void RecordingDriver::describe(SourceUpdate& update)
{
    update.status.threads = playback.playhead.current()->frameTrace->threadCount;
    update.status.cannotFork = RecordingDriver::whyNot(Ability::Change);
}

} // namespace orrery
