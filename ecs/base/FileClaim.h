#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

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

/// A claimed file that is written as a run goes, so that what is there survives a crash. Its errors name it.
class GrowingFile {
public:
    /// What the file holds stays until `startAnew`.
    explicit GrowingFile(std::filesystem::path path);
    void startAnew();
    void write(std::string_view piece) { require(m_stream << piece); }
    void flush() { require(m_stream.flush()); }

private:
    void require(const std::ostream& stream) const;

    std::filesystem::path m_path;
    std::optional<FileClaim> m_claim;
    std::ofstream m_stream;
};

} // namespace orrery
