#include "ecs/base/WholeFile.h"

#include "ecs/base/Error.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <random>

namespace orrery::detail {
namespace {

/// File streams keep no reason of their own, but the system call under them leaves one.
[[noreturn]] void throwSystemCause()
{
    throw Error(std::generic_category().message(errno != 0 ? errno : EIO));
}

void writeNewFile(const std::filesystem::path& path, std::string_view bytes, std::filesystem::file_status old)
{
    errno = 0;
    std::ofstream file(path, std::ios::binary);
    if (!file)
        throwSystemCause();
    if (std::filesystem::exists(old))
        std::filesystem::permissions(path, old.permissions());
    file << bytes;
    file.close();
    if (!file)
        throwSystemCause();
}

} // namespace

std::string readStreamBytes(std::istream& stream)
{
    if (!stream)
        throw Error("the stream cannot be read");
    std::string bytes;
    std::array<char, 4096> chunk{};
    try {
        // Reading the buffer itself does not count the end as a failure, which the stream may be set to throw for.
        while (const std::streamsize count = stream.rdbuf()->sgetn(chunk.data(), std::ssize(chunk)))
            bytes.append(chunk.data(), static_cast<std::size_t>(count));
    } catch (const std::ios::failure& failure) {
        throw Error(failure.code().message());
    }
    return bytes;
}

void writeStreamBytes(std::ostream& stream, std::string_view bytes)
{
    try {
        if (!stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
            throw Error("the stream cannot be written");
    } catch (const std::ios::failure&) {
        throw Error("the stream cannot be written");
    }
}

std::string readFileBytes(const std::filesystem::path& path)
{
    errno = 0;
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throwSystemCause();
    return readStreamBytes(file);
}

void replaceFileBytes(const std::filesystem::path& path, std::string_view bytes)
{
    namespace fs = std::filesystem;
    fs::path draft;
    std::error_code ignored;
    try {
        const fs::path target = fs::weakly_canonical(path); // A link stays a link.
        const fs::file_status old = fs::status(target);
        if (fs::exists(old) && !fs::is_regular_file(old))
            throw Error("it is not a regular file");
        if (fs::exists(old) && !std::ofstream(target, std::ios::app))
            throwSystemCause(); // Renaming would replace even a read-only file.
        draft = target.parent_path() / (".orrery-" + std::to_string(std::random_device()()) + ".tmp");
        writeNewFile(draft, bytes, old);
        fs::rename(draft, target);
    } catch (const fs::filesystem_error& error) {
        fs::remove(draft, ignored);
        throw Error(error.code().message());
    } catch (...) {
        fs::remove(draft, ignored);
        throw;
    }
}

} // namespace orrery::detail
