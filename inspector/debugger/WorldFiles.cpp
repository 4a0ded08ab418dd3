#include "inspector/debugger/WorldFiles.h"

#include "ecs/detail/Text.h"
#include "ecs/history/Recorder.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QSaveFile>

namespace orrery {
namespace {

class OrreryFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return std::string(orreryFormatName); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().hasTopLevelKey("orrery");
    }
    [[nodiscard]] bool canWrite() const override { return true; }

    [[nodiscard]] QString fileFilter() const override
    {
        return QCoreApplication::translate("WorldFiles", "Orrery worlds (*.world.json)");
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        return readWorld(file.json(), registry, host);
    }

    [[nodiscard]] std::vector<std::string> write(const Snapshot& world, const TextSink& sink,
                                                 const std::stop_token& stop) const override
    {
        return writeWorld(world, sink, stop);
    }
};

/// `loadWorld` reads it, since it makes no registry.
class RecordingFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return "recording"; }
    [[nodiscard]] bool recognises(const FileContent& file) const override { return isRecording(file.bytes()); }

    [[nodiscard]] QString fileFilter() const override
    {
        return QCoreApplication::translate("WorldFiles", "Orrery recordings (*.orrery)");
    }

    std::vector<std::string> read(const FileContent& /*file*/, Registry& /*registry*/,
                                  const WorldHost& /*host*/) const override
    {
        throw Error("a recording holds many moments, and no code to run them with");
    }

    [[nodiscard]] std::vector<std::string> write(const Snapshot& /*world*/, const TextSink& /*sink*/,
                                                 const std::stop_token& /*stop*/) const override
    {
        throw Error("a recording is written by \"orrery run --record\", or by File > Save Recording");
    }
};

std::string readBytes(const QString& path, const std::stop_token& stop)
{
    if (QFileInfo(path).isDir())
        throw Error("this is a folder, not a file");
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(file.errorString().toStdString());
    constexpr qint64 chunkSize = qint64{1} << 20;
    std::string bytes;
    bytes.reserve(static_cast<std::size_t>(file.size()));
    for (QByteArray chunk = file.read(chunkSize); !chunk.isEmpty(); chunk = file.read(chunkSize)) {
        throwIfStopped(stop);
        bytes.append(chunk.constData(), static_cast<std::size_t>(chunk.size()));
    }
    if (file.error() != QFile::NoError)
        throw Error(file.errorString().toStdString());
    return bytes;
}

[[noreturn]] void explainUnknownContent(const Catalog& catalog, const FileContent& file)
{
    const std::string_view text = detail::trimmed(file.bytes());
    if (text.empty())
        throw Error("the file is empty");
    if (text.starts_with("version https://git-lfs"))
        throw Error("this is a Git LFS pointer; run \"git lfs pull\" to fetch the real file");
    if (text.starts_with("\x1F\x8B") || text.starts_with("\x28\xB5\x2F\xFD"))
        throw Error("the file is compressed; unpack it first");
    std::vector<std::string> names;
    names.reserve(catalog.formats.size());
    for (const auto& format : catalog.formats)
        names.push_back(format->name());
    const std::string unknown = "this is not a world in a known format (" + detail::joined(names, ", ") + ')';
    if (text.substr(0, 8).find('{') == std::string_view::npos)
        throw Error(unknown + ": it does not begin as a JSON object does");
    // Damage may be what hides the key that names the format, so report that first.
    std::ignore = file.json().parse({"entities", [](std::size_t, const Value&) {}, true});
    throw Error(unknown + "; an Orrery world has the key \"orrery\": 1");
}

} // namespace

std::unique_ptr<Format> makeOrreryFormat()
{
    return std::make_unique<OrreryFormat>();
}

std::unique_ptr<Format> makeRecordingFormat()
{
    return std::make_unique<RecordingFormat>();
}

LoadedWorld loadWorld(const Catalog& catalog, const QString& path, const std::stop_token& stop)
{
    try {
        std::string bytes = readBytes(path, stop);
        if (isRecording(bytes))
            return {nullptr, std::make_unique<RecordingReader>(std::move(bytes)), &catalog.format("recording"), {}};
        const FileContent file(std::move(bytes));
        for (const auto& format : catalog.formats) {
            if (format->recognises(file)) {
                auto registry = std::make_unique<Registry>();
                std::vector<std::string> warnings = format->read(file, *registry, catalog.host(stop));
                return {std::move(registry), nullptr, format.get(), std::move(warnings)};
            }
        }
        explainUnknownContent(catalog, file);
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError& error) {
        throw Error(path.toStdString() + ':' + std::to_string(error.line()) + ':' + std::to_string(error.column()) +
                    ": " + error.cause());
    } catch (const std::bad_alloc&) {
        throw Error(path.toStdString() + ": there is not enough memory to open it");
    } catch (const std::exception& error) {
        throw Error(path.toStdString() + ": " + error.what());
    }
}

History historyOf(LoadedWorld& loaded, std::size_t budget, const std::stop_token& stop)
{
    if (!loaded.recording)
        return History(Recorder(*loaded.registry).latest(), budget);
    History history(loaded.recording->next(), budget);
    std::size_t count = 1;
    std::vector<Mark> bookmarks = loaded.recording->bookmarks();
    const auto markLast = [&] {
        const auto mark = std::ranges::find(bookmarks, history.last()->position, &Mark::position);
        if (mark != bookmarks.end())
            history.setBookmark(mark->position, mark->label);
    };
    markLast();
    for (; const MomentPtr moment = loaded.recording->next(); ++count) {
        throwIfStopped(stop);
        history.append(moment);
        markLast();
    }
    if (!loaded.recording->problem().empty())
        loaded.warnings.push_back(loaded.recording->problem());
    if (const std::size_t kept = history.timeline().size(); kept != count) {
        loaded.warnings.push_back("the memory budget holds only " + std::to_string(kept) + " of the recording's " +
                                  std::to_string(count) + " moments; raise it and open the file again to see them all");
    }
    return history;
}

std::vector<std::string> saveWorld(const Snapshot& world, const Format& format, const QString& path,
                                   const std::stop_token& stop)
{
    return saveFile(path, [&](const TextSink& sink) { return format.write(world, sink, stop); });
}

std::vector<std::string> saveFile(const QString& path, const FileWriter& write)
{
    try {
        QSaveFile file(path);
        const auto require = [&file](bool succeeded) {
            if (!succeeded)
                throw Error(file.errorString().toStdString());
        };
        require(file.open(QIODevice::WriteOnly));
        const auto sink = [&](std::string_view piece) {
            const QByteArrayView bytes(piece);
            require(file.write(bytes.data(), bytes.size()) == bytes.size());
        };
        std::vector<std::string> warnings = write(sink);
        // Some Qt versions commit even when their last flush fails, as it does on a full disk.
        require(file.flush() && file.commit());
        return warnings;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw Error("Cannot save " + path.toStdString() + ": " + error.what());
    }
}

} // namespace orrery
