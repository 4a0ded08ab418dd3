#include "ecs/stream/RecordingFile.h"

#include "ecs/stream/detail/ChunkIndex.h"
#include "ecs/stream/detail/SequentialReader.h"

namespace orrery {
namespace {

bool isUnfinishedRecording(const std::filesystem::path& path)
try {
    if (!std::filesystem::is_regular_file(path))
        return false;
    const std::shared_ptr<ByteSource> source = ByteSource::inFile(path);
    switch (detail::readHeader(*source)) {
    case detail::Form::Packed:
        return source->size() > detail::headerSize && !detail::hasEndBlock(*source);
    case detail::Form::Plain:
        return source->read(source->size() - 2, 2) != std::string{static_cast<char>(detail::MessageTag::End), '\0'};
    default:
        return !detail::hasVersion1End(*source);
    }
} catch (const Error&) {
    return false;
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

RecordingFile::RecordingFile(const std::filesystem::path& path, const std::vector<Mark>& bookmarks, bool isCrash)
    : m_writer(open(path, isCrash), bookmarks)
{
}

std::vector<std::string> RecordingFile::finish()
{
    std::vector<std::string> warnings = m_writer.finish();
    m_file.reset();
    return warnings;
}

TextSink RecordingFile::open(const std::filesystem::path& path, bool isCrash)
try {
    m_file.emplace(path);
    const std::filesystem::path target = std::filesystem::is_symlink(path) ? weakly_canonical(path) : path;
    if (isCrash || isUnfinishedRecording(path)) {
        const std::filesystem::path kept = nameForCrash(target);
        std::filesystem::rename(target, kept);
        m_keptCrash = "the last recording in " + path.string() +
                      (isCrash ? " ends in a crash" : " was never finished") + ", and is kept as " + kept.string();
        m_file.emplace(path);
    } else if (is_regular_file(target) && file_size(target) != 0) {
        // A window may be reading the old one on demand, and can go on with it once it has lost its name.
        const std::filesystem::perms mode = status(target).permissions();
        if (std::error_code stays; remove(target, stays)) {
            m_file.emplace(path);
            permissions(target, mode, stays);
        }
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
