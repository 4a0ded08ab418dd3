#include "inspector/files/DumpSeries.h"

#include "ecs/json/JsonWriter.h"
#include "ecs/record/DumpSequence.h"
#include "inspector/files/DumpOrder.h"
#include "inspector/files/GuessingTogether.h"

#include <QDir>

#include <filesystem>

namespace orrery {
namespace {

constexpr double surveyShare = 0.3;

LoadOptions forSurvey(LoadOptions options)
{
    if (options.onProgress)
        options.onProgress = [whole = options.onProgress](double share) { whole(surveyShare * share); };
    return options;
}

class DumpSeries final : public Feed {
public:
    DumpSeries(const Catalog& catalog, QStringList paths, LoadOptions options, std::shared_ptr<LoadReport> report)
        : m_catalog(catalog), m_paths(std::move(paths)), m_options(std::move(options)), m_report(std::move(report)),
          m_together(catalog, m_paths, forSurvey(m_options)), m_format(commonestFormat()), m_first(read())
    {
    }

    /// Null if there is no dump.
    [[nodiscard]] const Format* format() const { return m_report->files.isEmpty() ? nullptr : m_format; }

    [[nodiscard]] State state() const override
    {
        return {.hasEnded = m_next == m_paths.size(), .isBehind = m_next != m_paths.size()};
    }

    News poll(const std::stop_token& /*stop*/) override
    {
        const MomentPtr moment = m_first ? std::exchange(m_first, {}) : read();
        return moment ? News{{moment}} : News();
    }

private:
    /// Of a few files spread over the series, so that a stray one cannot pass for it. Null without a majority.
    [[nodiscard]] const Format* commonestFormat() const
    {
        constexpr qsizetype mostSampled = 5;
        const qsizetype samples = std::min(m_paths.size(), mostSampled);
        std::map<const Format*, qsizetype> votes;
        for (qsizetype i = 0; i < samples; ++i) {
            const Format* format = formatOfFile(m_catalog, m_paths[i * m_paths.size() / samples], m_options.stop);
            if (format && ++votes[format] > samples / 2)
                return format;
        }
        return nullptr;
    }

    MomentPtr read()
    {
        while (m_next < m_paths.size()) {
            const QString& path = m_paths[m_next++];
            try {
                return add(path);
            } catch (const Cancelled&) {
                throw;
            } catch (const SchemaNeeded&) {
                throw;
            } catch (const UnknownFormat& error) {
                m_report->warnings.push_back(std::string("skipped ") + error.what());
            } catch (const Error& error) {
                m_report->damage.push_back(error.what() + std::string("; the file is left out"));
            }
        }
        return nullptr;
    }

    MomentPtr add(const QString& path)
    {
        throwIfStopped(m_options.stop);
        const auto onProgress = [this](double share) {
            const double read = (static_cast<double>(m_next - 1) + share) / static_cast<double>(m_paths.size());
            if (m_options.onProgress)
                m_options.onProgress(1 - ((1 - surveyShare) * (1 - read)));
        };
        const LoadedWorld dump = m_together.load(path, {m_options.schema, m_options.stop, onProgress});
        if (!dump.registry || (m_format && dump.format != m_format)) {
            throw UnknownFormat(path.toStdString() + ": its format is " + dump.format->name() +
                                (m_format ? ", and that of the other dumps is " + m_format->name() : ""));
        }
        m_format = dump.format;
        const std::string name = QFileInfo(path).fileName().toStdString();
        for (const std::string& warning : dump.report->warnings) {
            if (m_warned.insert(warning).second)
                m_report->warnings.push_back((name + ": ").append(warning));
        }
        std::ranges::copy(dump.report->damage, std::back_inserter(m_report->damage));
        m_report->files << path;
        onProgress(1);
        MomentPtr moment = m_sequence.add(*dump.registry, name);
        if (m_sequence.pairedByName() && !std::exchange(m_hasToldOfNames, true))
            m_report->warnings.push_back(name + " has other ids than the file before it; where that is so, entities "
                                                "are paired by name");
        return moment;
    }

    const Catalog& m_catalog;
    QStringList m_paths;
    LoadOptions m_options;
    std::shared_ptr<LoadReport> m_report;
    GuessingTogether m_together;
    DumpSequence m_sequence;
    bool m_hasToldOfNames = false;
    const Format* m_format = nullptr;
    std::set<std::string> m_warned;
    qsizetype m_next = 0;
    MomentPtr m_first;
};

} // namespace

QStringList dumpsIn(const QString& folder)
{
    QStringList paths;
    for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files, QDir::Name)) {
        if (!file.fileName().endsWith(".schema.json"))
            paths << file.filePath();
    }
    return paths;
}

std::vector<std::string> unreadableNamesIn(const QString& folder)
{
    std::vector<std::string> sentences;
    for (const auto& entry : std::filesystem::directory_iterator(QDir(folder).filesystemPath())) {
        if (const std::string path = entry.path().string(); !QByteArrayView(path).isValidUtf8())
            sentences.push_back(withOddBytesSpelled(path) +
                                ": its name is not UTF-8, so the file is left out; rename it");
    }
    return sentences;
}

LoadedWorld loadDumpSeries(const Catalog& catalog, QStringList paths, const LoadOptions& options)
{
    LoadedWorld loaded;
    auto series = std::make_unique<DumpSeries>(catalog, inDumpOrder(std::move(paths)), options, loaded.report);
    loaded.format = series->format();
    if (!loaded.format) {
        const std::vector<std::string>& reasons =
            loaded.report->damage.empty() ? loaded.report->warnings : loaded.report->damage;
        throw Error("none of the files is a dump that can be read" + (reasons.empty() ? "" : ": " + reasons.front()));
    }
    loaded.recording = std::make_unique<FeedReader>(std::move(series), loaded.report->warnings, options.stop);
    return loaded;
}

} // namespace orrery
