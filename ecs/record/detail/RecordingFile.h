#pragma once

#include "ecs/serial/Recording.h"

#include <filesystem>
#include <fstream>

namespace orrery::detail {

/// A recording on disk. Each frame reaches the operating system as it ends, so it outlives a killed process.
/// Every call throws an Error that names the file.
class RecordingFile {
public:
    explicit RecordingFile(const std::filesystem::path& path);

    void add(const MomentPtr& moment) { m_writer.add(moment); }
    std::vector<std::string> finish();

private:
    void requireGood() const;

    std::filesystem::path m_path;
    std::ofstream m_stream;
    RecordingWriter m_writer;
};

} // namespace orrery::detail
