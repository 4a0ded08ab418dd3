#pragma once

#include "ecs/history/Blame.h"
#include "ecs/reflect/ObjectReader.h"
#include "inspector/sdk/Request.h"

namespace orrery {

/// One thing that a lesson does to a world, as edits and steps. Throws if the world lacks what it names.
using LessonAction = std::function<std::vector<Request>(const Snapshot&)>;

/// Throws PathError.
LessonAction parseLessonAction(Value entry);

// For reading a lesson's checks too.

/// The value at "frames", or 0.
std::uint32_t takeFrameCount(ObjectReader& record);

/// The text at that key, which must parse as a query.
std::string takeQueryText(ObjectReader& record, std::string_view key);

/// A field of the named entity, or with no name of a resource.
Subject subjectNamed(const WorldView& world, const std::string& field, const std::optional<std::string>& entity);

/// The position of the one key of these that the object has. Throws unless there is exactly one.
std::size_t kindAmong(const Value& object, const std::vector<std::string>& keys);

} // namespace orrery
