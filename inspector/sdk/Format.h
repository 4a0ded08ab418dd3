#pragma once

#include "ecs/serial/WorldFile.h"

#include <QString>

namespace orrery {

/// The bytes of a file that is being opened.
class FileContent {
public:
    explicit FileContent(std::string bytes) : m_bytes(std::move(bytes)) {}

    [[nodiscard]] const std::string& bytes() const { return m_bytes; }

    /// Prepared once, for all the formats that ask.
    [[nodiscard]] const JsonText& json() const
    {
        if (!m_json)
            m_json.emplace(m_bytes);
        return *m_json;
    }

private:
    std::string m_bytes;
    mutable std::optional<JsonText> m_json;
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

    /// Fills a fresh registry.
    virtual std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const = 0;

    [[nodiscard]] virtual bool canWrite() const { return false; }

    [[nodiscard]] virtual std::vector<std::string> write(const Snapshot& /*world*/, const TextSink& /*sink*/,
                                                         const std::stop_token& /*stop*/) const
    {
        throw Error("the " + name() + " format can only be read");
    }
};

} // namespace orrery
