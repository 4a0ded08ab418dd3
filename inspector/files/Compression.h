#pragma once

#include "ecs/serial/WorldFile.h"

#include <QString>

namespace orrery {

enum class Compression : std::uint8_t { None, Gzip, Zstd };

/// By the first bytes.
Compression compressionOf(std::string_view bytes);

/// By the suffix, ".gz" or ".zst".
Compression compressionForName(const QString& path);

struct Unpacked {
    std::string bytes;
    std::string damage; ///< Why they are only the first part, if they are.
};

/// Throws for a file that would grow out of all proportion.
Unpacked unpack(std::string_view packed, const std::stop_token& stop);

/// Hands `write` a sink that compresses into `out`.
void compressInto(const TextSink& out, Compression compression, const std::function<void(const TextSink&)>& write);

} // namespace orrery
