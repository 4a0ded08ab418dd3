#include "inspector/files/RecordingFormat.h"

#include "ecs/base/Text.h"
#include "ecs/stream/RecordingReader.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace orrery {

namespace {

using namespace std::chrono_literals;

std::shared_ptr<ByteSource> sourceOf(const FileContent& file)
{
    return file.staysOnDisk ? ByteSource::inFile(QFileInfo(file.path).filesystemFilePath())
                            : ByteSource::inMemory(file.sharedBytes());
}

/// Reads a recording, and then follows it if a game may still be writing it.
class RecordingFeed final : public Feed {
    Q_DECLARE_TR_FUNCTIONS(RecordingFeed)

public:
    explicit RecordingFeed(const FileContent& file)
        : m_path(file.path), m_source(sourceOf(file)), m_reader(RecordingReader::open(m_source))
    {
    }

    [[nodiscard]] State state() const override
    {
        const RecordingState known = m_reader->state();
        // Looking for damage must leave time for what the user is waiting for.
        const std::chrono::milliseconds whenBehind = m_givesMoments ? 0ms : 20ms;
        State state{.rest = m_isBehind ? whenBehind : 1s,
                    .isOutdated = m_stage == Stage::Replaced,
                    .hasEnded = m_stage >= Stage::Ended,
                    .isBehind = m_isBehind,
                    .problem = detail::joined(known.problems, "; also, "),
                    .isDamaged = known.isDamaged,
                    .revision = recording() ? recording()->revision() : 0,
                    .share = m_reader->share()};
        if (state.hasEnded)
            return state;
        const bool isGrowing = m_lastGrowth && Clock::now() - *m_lastGrowth < 2s;
        state.text = isGrowing ? tr("following a recording") : tr("a recording that has no end yet");
        state.rest = isGrowing ? 30ms : 250ms;
        if (m_isBehind || m_stage == Stage::Opened)
            state.rest = whenBehind;
        return state;
    }

    News poll(const std::stop_token& stop) override
    {
        News news;
        if (m_stage == Stage::Opening) {
            news.bookmarks = m_reader->bookmarks();
            // One that may grow says with an empty poll that this is all for now.
            if (!takeMoments(news, stop) && (news.moments.empty() || !mayGrow()))
                endOpening();
            return news;
        }
        if (m_stage == Stage::Opened) {
            m_stage = Stage::Following;
            news.notices.push_back(
                {Notice::Level::Info, tr("This recording has no end: its game is still running, or was "
                                         "killed. Frames that it adds will appear here.")});
        }
        if (m_source->isReplaced())
            m_stage = Stage::Replaced;
        try {
            if (!m_givesMoments)
                recording()->retryBookmarks();
        } catch (const std::exception& error) {
            news.notices.push_back({Notice::Level::Warning,
                                    tr("The bookmarks could not be added to %1: %2.").arg(m_path, toQt(error.what()))});
        }
        const bool hasGrown = m_stage == Stage::Following && m_reader->readMore();
        if (hasGrown)
            m_lastGrowth = Clock::now();
        m_isBehind = m_givesMoments ? (m_isBehind || hasGrown) && takeMoments(news, stop) : recording()->checkMore();
        if (m_stage == Stage::Following && !mayGrow() && !(m_givesMoments && m_isBehind)) {
            m_stage = Stage::Ended;
            // Whoever reads on demand tells of the damage.
            const std::string problem = m_givesMoments ? state().problem : "";
            news.notices.push_back(problem.empty()
                                       ? Notice{Notice::Level::Info, tr("The game has ended its recording.")}
                                       : Notice{Notice::Level::Error, m_path + ": " + toQt(problem)});
        }
        return news;
    }

    [[nodiscard]] std::shared_ptr<Recording> recording() const override { return m_reader->packed(); }

    void stopGivingMoments() override
    {
        m_givesMoments = false;
        m_isBehind = true;
        endOpening();
    }

private:
    using Clock = std::chrono::steady_clock;
    enum class Stage : std::uint8_t { Opening, Opened, Following, Ended, Replaced };

    [[nodiscard]] bool mayGrow() const { return !m_source->path().empty() && !m_reader->state().hasEnded; }
    void endOpening() { m_stage = mayGrow() ? Stage::Opened : Stage::Ended; }

    /// A little at a time, so that they need not all be in memory. False at the last.
    bool takeMoments(News& news, const std::stop_token& stop)
    {
        const Clock::time_point end = Clock::now() + 50ms;
        while (MomentPtr moment = m_reader->next()) {
            news.moments.push_back(std::move(moment));
            // A packed one is mostly read on demand, and then needs only its first.
            if (!std::exchange(m_hasBegun, true) || Clock::now() >= end || stop.stop_requested())
                return true;
        }
        return m_isBehind = false;
    }

    QString m_path;
    std::shared_ptr<ByteSource> m_source;
    std::unique_ptr<RecordingReader> m_reader;
    Stage m_stage = Stage::Opening;
    bool m_givesMoments = true;
    bool m_hasBegun = false;
    bool m_isBehind = true;
    std::optional<Clock::time_point> m_lastGrowth;
};

class RecordingFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return std::string(recordingFormatName); }
    [[nodiscard]] bool recognises(const FileContent& file) const override { return isRecording(file.bytes()); }

    [[nodiscard]] QString fileFilter() const override
    {
        return QCoreApplication::translate("WorldFiles", "Orrery recordings (*.orrery)");
    }

    [[nodiscard]] bool holdsMoments() const override { return true; }

    [[nodiscard]] std::unique_ptr<Feed> readMoments(const FileContent& file) const override
    {
        return std::make_unique<RecordingFeed>(file);
    }

    [[nodiscard]] std::vector<std::string> write(const Snapshot& /*world*/, const TextSink& /*sink*/,
                                                 const std::stop_token& /*stop*/) const override
    {
        throw Error("a recording is written by \"orrery run --record\", or by File > Save Recording");
    }
};

} // namespace

std::unique_ptr<Format> makeRecordingFormat()
{
    return std::make_unique<RecordingFormat>();
}

} // namespace orrery
