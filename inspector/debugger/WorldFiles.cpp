#include "inspector/debugger/WorldFiles.h"

#include "ecs/detail/Text.h"
#include "ecs/entity/Imported.h"
#include "ecs/history/Recorder.h"
#include "ecs/import/SourceText.h"
#include "ecs/record/FileClaim.h"
#include "inspector/debugger/DumpSeries.h"
#include "inspector/debugger/Feeds.h"
#include "inspector/debugger/FileIndex.h"
#include "inspector/debugger/Outputs.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QSaveFile>

#include <cerrno>
#include <filesystem>
#include <system_error>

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

    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(file.errorString().toStdString());
    constexpr qint64 chunkSize = qint64{1} << 20;
    std::string bytes;

    for (QByteArray chunk = file.read(chunkSize); !chunk.isEmpty(); chunk = file.read(chunkSize)) {
        throwIfStopped(stop);
        const std::size_t size = std::max(static_cast<std::size_t>(file.size()), bytes.size());
        if (size > JsonText::maxSize && !isRecording(bytes.empty() ? chunk.toStdString() : bytes))
            throw Error("a file can hold at most 4 GiB of text");
        bytes.reserve(size);
        bytes.append(chunk.constData(), static_cast<std::size_t>(chunk.size()));
    }
    if (file.error() != QFile::NoError)
        throw Error(file.errorString().toStdString());
    return bytes;
}

[[noreturn]] void explainUnknownContent(const Catalog& catalog, const FileContent& file)
{
    const JsonText& json = file.json();
    const std::string_view text = detail::trimmed(json.text());
    if (text.empty())
        throw UnknownFormat("the file is empty");
    if (text.starts_with("version https://git-lfs"))
        throw UnknownFormat("this is a Git LFS pointer; run \"git lfs pull\" to fetch the real file");
    std::vector<std::string> names;
    names.reserve(catalog.formats.size());
    for (const auto& format : catalog.formats) {
        if (const std::string reason = format->whyNotAWorld(file); !reason.empty())
            throw UnknownFormat(reason);
        names.push_back(format->name());
    }
    const std::string unknown = "this is not a world in a known format (" + detail::joined(names, ", ") + ')';
    if (json.root().form != JsonParts::Form::Object)
        throw UnknownFormat(unknown + ": it does not begin as any of them does");
    // Damage may be what hides the key that names the format, so report that first.
    if (const std::vector<OffsetError>& flaws = json.root().flaws; !flaws.empty())
        throw FileError::after(json.text().substr(0, flaws.front().offset()), flaws.front().what());
    throw UnknownFormat(unknown + "; an Orrery world has the key \"orrery\": 1");
}

std::string placedText(const QString& path, const std::optional<TextPlace>& place, const std::string& cause)
{
    return path.toStdString() + (place ? ':' + std::to_string(place->line) + ':' + std::to_string(place->column) : "") +
           ": " + cause;
}

const Format* formatOf(const Catalog& catalog, const FileContent& file)
{
    const auto format =
        std::ranges::find_if(catalog.formats, [&file](const auto& one) { return one->recognises(file); });
    return format == catalog.formats.end() ? nullptr : format->get();
}

/// What kind of extract the world was read from, such as "query result", or null if its file held a whole world.
Value extractKindOf(const WorldView& world)
{
    return importedFact(world, "extract");
}

/// A damaged file is written anew, so that the copy is sound.
void keepSource(const FileContent& file, const Format& format, bool isSound, Registry& registry)
{
    const bool canBeUpdated = isSound && format.name() != orreryFormatName && format.writesOwnDialect(registry);
    if (canBeUpdated || !extractKindOf(registry).isNull()) {
        registry.editInfo().source = std::make_shared<const SourceText>(
            SourceText{format.name(), file.sharedBytes(), QFileInfo(file.path).absoluteFilePath().toStdString()});
    }
}

/// `damage` begins with that of the file's compression.
void readContent(const Catalog& catalog, const FileContent& file, WorldHost host, bool makesIndex,
                 std::vector<PlacedProblem> damage, LoadedWorld& loaded)
{
    loaded.format = formatOf(catalog, file);
    if (!loaded.format)
        explainUnknownContent(catalog, file);

    std::vector<FileIndex::Entry> entries;
    Entity damaged;
    host.onDamagedEntity = [&damaged](Entity entity) { damaged = entity; };
    host.onDamage = [&](const FileError& error) {
        damage.push_back({{Problem::Kind::Unreadable, error.cause(), std::exchange(damaged, {})}, error.place()});
    };
    if (makesIndex) {
        host.onPlace = [&entries](Entity entity, TypeId type, std::size_t offset) {
            entries.push_back({entity.index, type, static_cast<std::uint32_t>(offset)});
        };
    }

    loaded.registry = std::make_unique<Registry>();
    loaded.report->warnings = loaded.format->read(file, *loaded.registry, host);
    loaded.report->files << file.path;
    keepSource(file, *loaded.format, damage.empty(), *loaded.registry);
    std::ranges::stable_sort(damage, {}, [](const PlacedProblem& one) {
        return one.place ? std::pair(one.place->line, one.place->column) : std::pair<std::size_t, std::size_t>();
    });
    for (const auto& [problem, place] : damage)
        loaded.report->damage.push_back(placedText(file.path, place, problem.message));
    if (makesIndex)
        loaded.index = std::make_shared<const FileIndex>(
            FileIndex{file.json(), loaded.registry->capture(), std::move(entries), std::move(damage)});
}

LoadedWorld loadFile(const Catalog& catalog, const QString& path, const LoadOptions& options)
{
    LoadedWorld loaded;
    WorldHost host = catalog.host(options.stop);
    Unpacked contents{readBytes(path, options.stop), {}};
    host.onProgress = options.onProgress;
    host.storedSize = contents.bytes.size();
    loaded.compression = compressionOf(contents.bytes);
    if (loaded.compression != Compression::None)
        contents = unpack(contents.bytes, options.stop);
    std::vector<PlacedProblem> damage;
    if (!contents.damage.empty())
        damage.push_back({{Problem::Kind::Unreadable, contents.damage}});
    try {
        if (isRecording(contents.bytes)) {
            loaded.recording = std::make_unique<RecordingReader>(std::move(contents.bytes));
            loaded.format = &catalog.format("recording");
            for (const auto& [problem, place] : damage)
                loaded.report->damage.push_back(placedText(path, place, problem.message));
        } else {
            readContent(catalog, FileContent(std::move(contents.bytes), path, options.schema), std::move(host),
                        options.makesIndex, std::move(damage), loaded);
        }
    } catch (const Error&) {
        if (contents.damage.empty() || options.stop.stop_requested())
            throw;
        throw Error(contents.damage);
    }
    return loaded;
}

LoadedWorld loadFolder(const Catalog& catalog, const QString& folder, const LoadOptions& options)
{
    const std::vector<std::string> leftOut = unreadableNamesIn(folder);
    const QStringList dumps = dumpsIn(folder);
    if (dumps.isEmpty() && !leftOut.empty())
        throw Error(leftOut.front());
    LoadedWorld loaded = loadDumpSeries(catalog, dumps, options);
    std::ranges::copy(leftOut, std::back_inserter(loaded.report->damage));
    return loaded;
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

LoadedWorld loadWorld(const Catalog& catalog, const QString& path, const LoadOptions& options)
{
    const auto named = [&path](const std::string& cause) { return path.toStdString() + ": " + cause; };
    const bool isFolder = QFileInfo(path).isDir();
    try {
        if (isAddress(path))
            return attachTo(catalog, path, options);
        return isFolder ? loadFolder(catalog, path, options) : loadFile(catalog, path, options);
    } catch (const Cancelled&) {
        throw;
    } catch (const FileError& error) {
        throw Error(placedText(path, error.place(), error.cause()));
    } catch (const SchemaNeeded& error) {
        throw SchemaNeeded(isFolder ? error.what() : named(error.what()));
    } catch (const UnknownFormat& error) {
        throw UnknownFormat(named(error.what()));
    } catch (const std::bad_alloc&) {
        throw Error(named("there is not enough memory to open it"));
    } catch (const std::exception& error) {
        throw Error(named(error.what()));
    }
}

const Format* formatOfFile(const Catalog& catalog, const QString& path, const std::stop_token& stop)
{
    try {
        std::string bytes = readBytes(path, stop);
        if (compressionOf(bytes) != Compression::None)
            bytes = unpack(bytes, stop).bytes;
        return formatOf(catalog, FileContent(std::move(bytes)));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        return nullptr;
    }
}

LoadedWorld loadWorlds(const Catalog& catalog, const QStringList& paths, const LoadOptions& options)
{
    return paths.size() == 1 ? loadWorld(catalog, paths.front(), options) : loadDumpSeries(catalog, paths, options);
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
    std::size_t failures = 0;
    const auto noteFailures = [&](const RecordedMoment& moment, const RecordedMoment* earlier) {
        constexpr std::size_t mostListed = 20;
        for (const std::string& failure : moment.failuresSince(earlier)) {
            if (++failures <= mostListed)
                loaded.report->warnings.push_back(failure);
            else if (failures == mostListed + 1)
                loaded.report->warnings.emplace_back("there are more failures; \"orrery run\" lists them all");
        }
    };
    markLast();
    noteFailures(*history.last(), nullptr);
    for (; const MomentPtr moment = loaded.recording->next(); ++count) {
        throwIfStopped(stop);
        noteFailures(*moment, history.last().get());
        history.append(moment);
        markLast();
    }
    if (!loaded.recording->problem().empty())
        loaded.report->warnings.push_back(loaded.recording->problem());
    if (const std::size_t kept = history.timeline().size(); kept != count) {
        loaded.report->warnings.push_back("the memory budget holds only " + std::to_string(kept) + " of the " +
                                          std::to_string(count) +
                                          " moments; raise it and open the file again to see them all");
    }
    return history;
}

std::vector<std::string> saveWorld(const Snapshot& world, const Format& format, const QString& path,
                                   const SaveChoices& choices)
{
    return saveFile(path, [&](const TextSink& file) {
        const Value extract = extractKindOf(world);
        if (const auto& source = world.info().source;
            source && extract.as<std::string>() && isSameFile(QString::fromStdString(source->path), path))
            throw Error("a world would replace the " + *extract.as<std::string>() + " in it; choose another name");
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
