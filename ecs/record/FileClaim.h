#pragma once

#include <filesystem>

namespace orrery {

/// Keeps every other recorder, in this process or another, from a file. It ends with the process.
class FileClaim {
public:
    /// Throws if the file is claimed. One that does not exist is made if that is asked for, or else not claimed.
    enum class IfMissing : bool { Nothing, Create };
    explicit FileClaim(const std::filesystem::path& path, IfMissing ifMissing = IfMissing::Nothing);
    FileClaim(const FileClaim&) = delete;
    FileClaim& operator=(const FileClaim&) = delete;
    ~FileClaim();

private:
    int m_descriptor = -1;
};

} // namespace orrery
