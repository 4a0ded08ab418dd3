#pragma once

#include "inspector/lessons/making/ProposalList.h"

namespace orrery {

/// What the new systems make of fixed entities, where the old ones made something else. It runs more frames if those
/// show nothing. False if it found no difference; throws if the world does not run.
bool proposeBehaviour(ProposalList& list, std::uint32_t frames);

/// What begins or ceases to change in the student's own entities, such as one that was given a velocity.
void proposeMotion(ProposalList& list, std::uint32_t frames);

} // namespace orrery
