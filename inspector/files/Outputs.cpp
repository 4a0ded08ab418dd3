#include "inspector/files/Outputs.h"

#include "ecs/base/FileClaim.h"
#include "ecs/stream/Recording.h"
#include "ecs/world/Snapshot.h"
#include "ecs/world/SourceText.h"

#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>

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
    const Format* format = QFileInfo(path).isFile() ? formatOfFile(catalog, path, stop) : nullptr;
    if (!format || !format->holdsMoments())
        return;
    const LoadedWorld there = loadWorld(catalog, path, {.stop = stop});
    const std::shared_ptr<Recording> packed = there.recording->packed();
    std::size_t count = packed ? packed->timeline().size() : 0;
    while (!packed && count <= moments && there.recording->next()) {
        throwIfStopped(stop);
        ++count;
    }
    if (count > moments || there.recording->state().isDamaged)
        throw Error("it holds more than the " + std::to_string(moments) +
                    " moments that are open here. Choose another name.");
}

std::vector<std::string> saveWorld(const Snapshot& world, const Format& format, const QString& path,
                                   const SaveChoices& choices)
{
    return saveFile(path, [&](const TextSink& file) {
        const std::string& extract = world.info().provenance.extract;
        if (const auto& source = world.info().source;
            source && !extract.empty() && isSameFile(QString::fromStdString(source->path), path))
            throw Error("a world would replace the " + extract + " in it; choose another name");
        std::vector<std::string> warnings;
        compressInto(file, choices.compression,
                     [&](const TextSink& sink) { warnings = format.write(world, sink, choices.stop); });
        if (world.info().comments && format.name() != orreryFormatName)
            warnings.emplace_back("the comments of the world file are left out");
        if (choices.review)
            choices.review(warnings);
        return warnings;
    });
}

FileWriter writerOf(std::string bytes)
{
    return [bytes = std::move(bytes)](const TextSink& sink) {
        sink(bytes);
        return std::vector<std::string>();
    };
}

std::vector<std::string> saveFile(const QString& path, const FileWriter& write)
{
    try {
        const FileClaim claim(QFileInfo(path).filesystemFilePath());
        if (std::filesystem::is_other(QFileInfo(path).filesystemFilePath()))
            throw Error("it is not a regular file"); // Renaming would put one in the place of a device or a pipe.
        if (!QByteArrayView(std::filesystem::absolute(QFileInfo(path).filesystemFilePath()).string()).isValidUtf8())
            throw Error("the name of the current folder is not UTF-8");
        QSaveFile file(path);
        if (!file.open(QIODevice::WriteOnly))
            throw Error(file.errorString().toStdString());
        // Qt has no words for a write that stopped part of the way.
        const auto require = [](bool succeeded) {
            if (!succeeded)
                throw Error(std::generic_category().message(errno));
        };
        const auto sink = [&](std::string_view piece) {
            const QByteArrayView bytes(piece);
            require(file.write(bytes.data(), bytes.size()) == bytes.size());
        };
        std::vector<std::string> warnings = write(sink);
        // Some Qt versions commit even when their last flush fails, as it does on a full disk.
        require(file.flush());
        if (!file.commit())
            throw Error(file.errorString().toStdString());
        return warnings;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw Error("Cannot save " + path.toStdString() + ": " + error.what());
    }
}

} // namespace orrery
