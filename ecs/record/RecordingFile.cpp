#include "ecs/record/RecordingFile.h"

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

RecordingFile::RecordingFile(std::filesystem::path path, const std::vector<Mark>& bookmarks)
    : m_path(std::move(path)), m_stream(open()), m_writer(
                                                     [this](std::string_view piece) {
                                                         m_stream << piece << std::flush;
                                                         requireGood();
                                                     },
                                                     bookmarks)
{
}

std::vector<std::string> RecordingFile::finish()
{
    std::vector<std::string> warnings = m_writer.finish();
    m_stream.close();
    m_claim.reset();
    requireGood();
    return warnings;
}

std::ofstream RecordingFile::open()
{
    try {
        m_claim.emplace(m_path, FileClaim::IfMissing::Create);
        if (isUnfinishedRecording(m_path)) {
            const std::filesystem::path target = std::filesystem::is_symlink(m_path) ? canonical(m_path) : m_path;
            const std::filesystem::path kept = nameForCrash(target);
            std::filesystem::rename(target, kept);
            m_keptCrash =
                "the last recording in " + m_path.string() + " was never finished, and is kept as " + kept.string();
            m_claim.emplace(m_path, FileClaim::IfMissing::Create);
        }
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error("Cannot write " + m_path.string() + ": " + error.code().message());
    } catch (const Error& error) {
        throw Error("Cannot write " + m_path.string() + ": " + error.what());
    }
    return std::ofstream{m_path, std::ios::binary};
}

void RecordingFile::requireGood() const
{
    if (const int cause = errno; m_stream.fail())
        throw Error("Cannot write " + m_path.string() + ": " + std::generic_category().message(cause));
}

} // namespace orrery
