#include "inspector/files/GuessingTogether.h"

#include <QFileInfo>

namespace orrery {
namespace {

class SharingFormat final : public Format {
public:
    SharingFormat(const Format& format, SharedGuesses& guesses) : m_format(format), m_guesses(guesses) {}

    [[nodiscard]] std::string name() const override { return m_format.name(); }
    [[nodiscard]] QString fileFilter() const override { return m_format.fileFilter(); }
    [[nodiscard]] bool recognises(const FileContent& file) const override { return m_format.recognises(file); }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        if (name() == orreryFormatName)
            throw Error("an Orrery world declares its types");
        WorldHost sharing = host;
        sharing.guesses = &m_guesses;
        return m_format.read(file, registry, sharing);
    }

private:
    const Format& m_format;
    SharedGuesses& m_guesses;
};

} // namespace

GuessingTogether::GuessingTogether(const Catalog& catalog, const QStringList& paths, const LoadOptions& options)
    : m_catalog(catalog)
{
    for (const auto& format : catalog.formats)
        m_sharing.formats.push_back(std::make_unique<SharingFormat>(*format, m_guesses));
    m_guesses.isSurveying = true;
    for (qsizetype i = 0; i < paths.size(); ++i) {
        try {
            // A pipe can be read only once.
            if (QFileInfo(paths[i]).isFile() && loadWorld(m_sharing, paths[i], {options.schema, options.stop}).registry)
                m_surveyed << paths[i];
        } catch (const Cancelled&) {
            throwIfStopped(options.stop);
            m_surveyed << paths[i];
        } catch (const Error&) {
            continue;
        }
        if (options.onProgress)
            options.onProgress(static_cast<double>(i + 1) / static_cast<double>(paths.size()));
    }
    m_guesses.isSurveying = false;
}

LoadedWorld GuessingTogether::load(const QString& path, const LoadOptions& options)
{
    if (!m_surveyed.contains(path))
        return loadWorld(m_catalog, path, options);
    LoadedWorld loaded = loadWorld(m_sharing, path, options);
    loaded.format = &m_catalog.format(loaded.format->name());
    return loaded;
}

} // namespace orrery
