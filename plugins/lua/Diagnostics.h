#pragma once

#include "inspector/sdk/ScriptDefinition.h"
#include "plugins/lua/Plan.h"

namespace orrery::lua {

/// What is wrong with one piece of a script, as far as can be told without running it.
std::optional<ScriptProblem> diagnose(const WorldView& world, const ScriptDefinition& script,
                                      const std::string& handler);

/// Only what keeps it from running at all.
std::optional<ScriptProblem> syntaxProblem(const Plan& plan, const std::string& handler);

/// "line 3, entity hero: cause", as a failed system reports it.
std::string failureText(const ScriptProblem& problem, const std::string& entity = {});

/// The way back from that text.
ScriptProblem explainFailure(const std::string& failure);

std::string undeclaredWriteText(const std::string& type);

/// Takes Lua's own place off a message, and corrects the lines that it mentions.
ScriptProblem problemFrom(const std::string& message);

} // namespace orrery::lua
