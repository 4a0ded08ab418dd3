#pragma once

#include "ecs/history/Origin.h"

#include <QString>

/// Moments and their authors in words, safe to print.
namespace orrery {

/// "frame 3, after Movement", "end of frame 3".
QString momentText(const RecordedMoment& moment);

/// "every moment", "frame ends" or "every 4 frames", for a stride as `Timeline::strideAt` gives it.
QString resolutionText(std::uint64_t stride);

/// "History before frame 3 is thinned", for a timeline that lacks moments.
QString gapText(const Timeline& timeline);

/// "3", or across a gap "32 to 64".
QString frameText(const Author& author, std::uint64_t sinceFrame, std::uint64_t frame);

/// "Spawner (queued)", or for a cascade "Death (queued), with #7".
QString authorText(const WorldView& world, const Author& author);

/// "Position.x of hero (#3)".
QString subjectText(const WorldView& world, const Subject& subject);

/// "Drag, frame 1, Velocity.x of hero (#3)".
QString appearanceText(const WorldView& world, const Appearance& appearance);

/// What blame must say of a type that is known only as present. Empty for any other.
QString unseenValueText(const WorldView& world, TypeId type);

} // namespace orrery
