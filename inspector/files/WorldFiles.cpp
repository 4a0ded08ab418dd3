#include "inspector/files/WorldFiles.h"

#include "ecs/base/Text.h"
#include "ecs/stream/Recording.h"
#include "ecs/world/SourceText.h"
#include "inspector/files/DumpSeries.h"
#include "inspector/files/FileIndex.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

#include <cerrno>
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

const Format* formatOf(const Catalog& catalog, const FileContent& file)
{
    for (const auto& format : catalog.formats) {
        try {
            if (format->recognises(file))
                return format.get();
        } catch (const Error&) {
            continue; // It is no text, which another format may not mind.
        }
    }
    return nullptr;
}

bool holdsMoments(const Format* format)
{
    return format && format->holdsMoments();
}

bool staysOnDisk(const QString& path, std::string_view firstBytes)
{
    const QFileInfo file(path);
    return isRecording(firstBytes) && file.isFile() && file.isNativePath();
}

/// Only the first, where it stays on disk.
std::string readBytes(const Catalog& catalog, const QString& path, const std::stop_token& stop)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error(file.errorString().toStdString());
    constexpr qint64 chunkSize = qint64{1} << 20;
    std::string bytes;

    for (QByteArray chunk = file.read(chunkSize); !chunk.isEmpty(); chunk = file.read(chunkSize)) {
        throwIfStopped(stop);
        if (bytes.empty() && staysOnDisk(path, {chunk.constData(), static_cast<std::size_t>(chunk.size())}))
            return chunk.toStdString();
        const std::size_t size = std::max(static_cast<std::size_t>(file.size()), bytes.size());
        if (size > JsonText::maxSize &&
            !holdsMoments(
                formatOf(catalog, FileContent(bytes.empty() ? chunk.toStdString() : bytes.substr(0, chunkSize)))))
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

/// A damaged file is written anew, so that the copy is sound.
void keepSource(const FileContent& file, const Format& format, bool isSound, Registry& registry)
{
    const bool canBeUpdated = isSound && format.name() != orreryFormatName && format.writesOwnDialect(registry);
    if (canBeUpdated || !registry.info().provenance.extract.empty()) {
        registry.editInfo().source = std::make_shared<const SourceText>(
            SourceText{format.name(), file.sharedBytes(), QFileInfo(file.path).absoluteFilePath().toStdString()});
    }
}

/// `damage` begins with that of the file's compression.
void readContent(const FileContent& file, WorldHost host, bool makesIndex, std::vector<PlacedProblem> damage,
                 LoadedWorld& loaded)
{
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
    Unpacked contents{readBytes(catalog, path, options.stop), {}};
    host.onProgress = options.onProgress;
    host.storedSize = contents.bytes.size();
    loaded.compression = compressionOf(contents.bytes);
    if (loaded.compression != Compression::None)
        contents = unpack(contents.bytes, options.stop);
    std::vector<PlacedProblem> damage;
    if (!contents.damage.empty())
        damage.push_back({{Problem::Kind::Unreadable, contents.damage}});
    try {
        FileContent file(std::move(contents.bytes), path, options.schema);
        file.staysOnDisk = loaded.compression == Compression::None && staysOnDisk(path, file.bytes());
        loaded.format = formatOf(catalog, file);
        if (!loaded.format)
            explainUnknownContent(catalog, file);
        if (loaded.format->holdsMoments()) {
            loaded.recording =
                std::make_unique<FeedReader>(loaded.format->readMoments(file), loaded.report->warnings, options.stop);
            for (const auto& [problem, place] : damage)
                loaded.report->damage.push_back(placedText(path, place, problem.message));
        } else {
            readContent(file, std::move(host), options.makesIndex, std::move(damage), loaded);
        }
    } catch (const Error&) {
        if (contents.damage.empty() || options.stop.stop_requested())
            throw;
        throw Error(contents.damage);
    }
    return loaded;
}

LoadedWorld attachTo(const Catalog& catalog, const QString& address, const LoadOptions& options)
{
    const QUrl url(address, QUrl::StrictMode);
    if (!url.isValid())
        throw Error("this is not an address: " + url.errorString().section(';', 0, 0).toStdString());
    QStringList known;
    for (const GameLink& link : catalog.gameLinks) {
        if (link.schemes.contains(url.scheme())) {
            LoadedWorld loaded;
            loaded.format = &catalog.format(link.format);
            loaded.recording = std::make_unique<FeedReader>(link.makeFeed(url), loaded.report->warnings, options.stop,
                                                            options.laterSamples + 1);
            return loaded;
        }
        for (const QString& scheme : link.schemes)
            known << scheme + "://";
    }
    throw Error(known.isEmpty() ? "no plugin can attach to a game"
                                : "a game's address begins with " + known.join(" or ").toStdString());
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

bool isAddress(const QString& path)
{
    static const QRegularExpression scheme("^[A-Za-z][A-Za-z0-9+.-]+://");
    return scheme.match(path).hasMatch();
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
        std::string bytes = readBytes(catalog, path, stop);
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

} // namespace orrery
