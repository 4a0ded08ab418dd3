#pragma once

#include "ecs/base/FileClaim.h"
#include "ecs/stream/RecordingWriter.h"

namespace orrery {

/// A recording on disk. Each frame reaches the operating system as it ends, so it outlives a killed process.
/// Every call throws an Error that names the file.
class RecordingFile {
public:
    /// Throws if another recorder is writing the path. If a recording is there that was never finished, as after a
    /// crash, that gets another name first. So does a finished one, with `isCrash`.
    explicit RecordingFile(const std::filesystem::path& path, const std::vector<Mark>& bookmarks = {},
                           bool isCrash = false);

    /// Says where that one went. Empty if there was none.
    [[nodiscard]] const std::string& keptCrash() const { return m_keptCrash; }
    void add(const MomentPtr& moment) { m_writer.add(moment); }
    /// Writes all that it has, and leaves the recording without an end.
    void abandon() { m_writer.flush(); }
    std::vector<std::string> finish();

private:
    TextSink open(const std::filesystem::path& path, bool isCrash);

    std::optional<GrowingFile> m_file;
    std::string m_keptCrash;
    RecordingWriter m_writer;
};

} // namespace orrery
