#pragma once

#include "ecs/serial/WorldFile.h"
#include "inspector/sdk/Feed.h"
#include "inspector/sdk/TextEncoding.h"

#include <QString>

namespace orrery {

class WorldView;

/// A file that is being opened, unpacked if it was compressed.
class FileContent {
public:
    explicit FileContent(std::string bytes, QString filePath = {}, QString chosenSchema = {})
        : path(std::move(filePath)), schemaPath(std::move(chosenSchema)),
          m_bytes(std::make_shared<const std::string>(std::move(bytes)))
    {
    }

    QString path;
    QString schemaPath;       ///< What the user chose, for a format whose files do not describe themselves.
    bool staysOnDisk = false; ///< It is a recording, which is read as it is needed. The bytes are only its first.

    [[nodiscard]] const std::string& bytes() const { return *m_bytes; }
    [[nodiscard]] const std::shared_ptr<const std::string>& sharedBytes() const { return m_bytes; }

    /// Decoded once, for all the formats that ask. Its `text()` serves those that are not JSON, too.
    [[nodiscard]] const JsonText& json() const
    {
        if (!m_json)
            m_json = decodedText(m_bytes);
        return *m_json;
    }

private:
    std::shared_ptr<const std::string> m_bytes;
    mutable std::optional<JsonText> m_json;
};

/// The file can be read only with a schema, and none was found. The window then offers to choose one.
class SchemaNeeded : public Error {
public:
    using Error::Error;
};

/// A kind of world file. Its functions are called off the GUI thread; they throw Error and return warnings.
class Format {
public:
    virtual ~Format() = default;

    /// As `convert --format` takes it and `info` prints it.
    [[nodiscard]] virtual std::string name() const = 0;

    /// For file dialogs: "Orrery worlds (*.world.json)".
    [[nodiscard]] virtual QString fileFilter() const = 0;

    /// Goes by content. It should claim a damaged file too, so that `read` can say what is wrong with it.
    [[nodiscard]] virtual bool recognises(const FileContent& file) const = 0;

    /// Asked of a file that no format recognises. For one that belongs to this engine but holds no world, such as a
    /// script, it says what the file is and how to get a world from it.
    [[nodiscard]] virtual std::string whyNotAWorld(const FileContent& /*file*/) const { return {}; }

    /// Fills a fresh registry. "inspector/import/Importer.h" does most of that for another engine's file.
    virtual std::vector<std::string> read(const FileContent& /*file*/, Registry& /*registry*/,
                                          const WorldHost& /*host*/) const
    {
        throw Error("the " + name() + " format holds no single world");
    }

    /// A format whose files hold many moments gives those in place of `read`.
    [[nodiscard]] virtual bool holdsMoments() const { return false; }
    [[nodiscard]] virtual std::unique_ptr<Feed> readMoments(const FileContent& /*file*/) const { return nullptr; }

    [[nodiscard]] virtual bool canWrite() const { return false; }

    /// Whether `write` keeps the dialect of a world that this format has read, so that Save may replace its file.
    [[nodiscard]] virtual bool writesOwnDialect(const WorldView& /*world*/) const { return canWrite(); }

    /// The warnings say what the file cannot hold. The user sees them before it replaces anything.
    [[nodiscard]] virtual std::vector<std::string> write(const Snapshot& /*world*/, const TextSink& /*sink*/,
                                                         const std::stop_token& /*stop*/) const
    {
        throw Error("the " + name() + " format can only be read");
    }
};

} // namespace orrery
