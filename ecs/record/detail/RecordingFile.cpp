#include "ecs/record/detail/RecordingFile.h"

#include "ecs/Error.h"

#include <cerrno>

namespace orrery::detail {

RecordingFile::RecordingFile(const std::filesystem::path& path)
    : m_path(path), m_stream(path, std::ios::binary), m_writer([this](std::string_view piece) {
          m_stream << piece << std::flush;
          requireGood();
      })
{
}

std::vector<std::string> RecordingFile::finish()
{
    std::vector<std::string> warnings = m_writer.finish();
    m_stream.close();
    requireGood();
    return warnings;
}

void RecordingFile::requireGood() const
{
    if (const int cause = errno; m_stream.fail())
        throw Error("Cannot write " + m_path.string() + ": " + std::generic_category().message(cause));
}

} // namespace orrery::detail
