#pragma once

#include "ecs/base/TextSink.h"
#include "ecs/json/JsonText.h"

namespace orrery {

/// UTF-8, or what its byte-order mark says. Throws FileError for bytes that are not that.
JsonText decodedText(std::shared_ptr<const std::string> bytes);

/// Takes UTF-8, and writes it with the mark and the encoding of the original.
TextSink encodingLike(std::string_view original, const TextSink& sink);

} // namespace orrery
