#include "ecs/stream/RecordingFile.h"

#include "ecs/base/Error.h"

namespace orrery {
namespace {

bool isUnfinishedRecording(const std::filesystem::path& path)
{
    constexpr std::streamsize length = 32;
    if (!std::filesystem::is_regular_file(path))
        return false;
    std::ifstream file(path, std::ios::binary);
    std::string first(length, '\0');
    std::string last = first;
    return file.read(first.data(), length) && isRecording(first) &&
           file.seekg(-length, std::ios::end).read(last.data(), length) && !endsRecording(last);
}

/// "game.crash-1.orrery" for "game.orrery", with the lowest number that is free.
std::filesystem::path nameForCrash(const std::filesystem::path& path)
{
    for (int number = 1;; ++number) {
        std::filesystem::path name = path;
        name.replace_extension(".crash-" + std::to_string(number) + path.extension().string());
        if (!std::filesystem::exists(name))
            return name;
    }
}

} // namespace

RecordingFile::RecordingFile(const std::filesystem::path& path, const std::vector<Mark>& bookmarks)
    : m_writer(open(path), bookmarks)
{
}

std::vector<std::string> RecordingFile::finish()
{
    std::vector<std::string> warnings = m_writer.finish();
    m_file.reset();
    return warnings;
}

TextSink RecordingFile::open(const std::filesystem::path& path)
try {
    m_file.emplace(path);
    if (isUnfinishedRecording(path)) {
        const std::filesystem::path target = std::filesystem::is_symlink(path) ? canonical(path) : path;
        const std::filesystem::path kept = nameForCrash(target);
        std::filesystem::rename(target, kept);
        m_keptCrash = "the last recording in " + path.string() + " was never finished, and is kept as " + kept.string();
        m_file.emplace(path);
    }
    m_file->startAnew();
    return [this](std::string_view piece) {
        if (!m_file)
            throw Error("The recording has ended.");
        m_file->write(piece);
        m_file->flush();
    };
} catch (const std::filesystem::filesystem_error& error) {
    throw Error("Cannot write " + path.string() + ": " + error.code().message());
}

} // namespace orrery
