#include "inspector/debugger/Outputs.h"

#include <QDir>
#include <QRegularExpression>

#include <filesystem>

namespace orrery {

bool isSameFile(const QString& left, const QString& right)
{
    const std::filesystem::path one = QFileInfo(left).filesystemAbsoluteFilePath();
    const std::filesystem::path other = QFileInfo(right).filesystemAbsoluteFilePath();
    std::error_code error;
    if (std::filesystem::equivalent(one, other, error))
        return true;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(one, error);
    return !error && resolved == std::filesystem::weakly_canonical(other, error);
}

bool isAmong(const QString& file, const QStringList& inputs)
{
    return QFileInfo(file).isFile() && std::ranges::any_of(inputs, [&file](const QString& input) {
               const QFileInfo given(input);
               const QFileInfoList members = given.isDir()
                                                 ? QDir(input).entryInfoList(QDir::Files | QDir::Hidden)
                                                 : given.dir().entryInfoList({"*.schema.json"}, QDir::Files) << given;
               return std::ranges::any_of(
                   members, [&file](const QFileInfo& member) { return isSameFile(file, member.filePath()); });
           });
}

const Format* engineFormatFor(const Catalog& catalog, const QString& path, const std::stop_token& stop)
{
    const auto isOfEngine = [](const Format* format) {
        return format && format->canWrite() && format->name() != orreryFormatName;
    };
    if (const Format* existing = QFileInfo(path).isFile() ? formatOfFile(catalog, path, stop) : nullptr;
        isOfEngine(existing))
        return existing;
    const QString suffix =
        QFileInfo(compressionForName(path) == Compression::None ? path : QFileInfo(path).completeBaseName())
            .suffix()
            .toLower();
    if (suffix.isEmpty() || suffix == "json") // Most formats share that one.
        return nullptr;
    const QRegularExpression pattern(QRegularExpression::escape('.' + suffix) + "[ )]");
    const auto named = std::ranges::find_if(catalog.formats, [&](const auto& format) {
        return isOfEngine(format.get()) && format->fileFilter().contains(pattern);
    });
    return named == catalog.formats.end() ? nullptr : named->get();
}

void requireNoLongerRecording(const Catalog& catalog, const QString& path, std::size_t moments,
                              const std::stop_token& stop)
{
    if (!QFileInfo(path).isFile() || formatOfFile(catalog, path, stop) != &catalog.format("recording"))
        return;
    const LoadedWorld there = loadWorld(catalog, path, {.stop = stop});
    std::size_t count = 0;
    while (count <= moments && there.recording->next()) {
        throwIfStopped(stop);
        ++count;
    }
    if (count > moments || there.recording->isDamaged())
        throw Error("it holds more than the " + std::to_string(moments) +
                    " moments that are open here. Choose another name.");
}

} // namespace orrery
