#pragma once

#include <atomic>
#include <filesystem>
#include <fstream>
#include <mutex>

namespace orrery {

/// The bytes of a recording, in memory or in a file that is read on demand. Any thread may use it.
/// Errors give the cause, and leave it to the caller to name the file.
class ByteSource {
public:
    static std::shared_ptr<ByteSource> inMemory(std::shared_ptr<const std::string> bytes);
    static std::shared_ptr<ByteSource> inMemory(std::string bytes);
    /// It stays readable if the file is removed, or another is renamed to its name.
    static std::shared_ptr<ByteSource> inFile(const std::filesystem::path& path);

    /// Empty for bytes in memory.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

    /// As of the last `grow`.
    [[nodiscard]] std::uint64_t size() const { return m_size; }
    /// Looks for what has been added to the file. False if nothing has.
    bool grow();
    /// Whether the path now leads to other bytes than these.
    [[nodiscard]] bool isReplaced();

    /// Fewer where the bytes end first.
    [[nodiscard]] std::string read(std::uint64_t offset, std::size_t count);

private:
    std::shared_ptr<const std::string> m_bytes;
    std::filesystem::path m_path;
    std::atomic<std::uint64_t> m_size = 0;
    std::mutex m_mutex;
    std::filebuf m_file;
    std::string m_tail; // The last few bytes, by which to know the file again.
};

} // namespace orrery
