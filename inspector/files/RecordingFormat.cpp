#include "inspector/files/RecordingFormat.h"

#include "ecs/stream/Recording.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>
#include <QFile>

namespace orrery {

namespace {

using namespace std::chrono_literals;

/// Reads a recording, and then follows it if a game may still be writing it.
class RecordingFeed final : public Feed {
    Q_DECLARE_TR_FUNCTIONS(RecordingFeed)

public:
    explicit RecordingFeed(const FileContent& file)
        : m_path(file.path), m_canGrow(!file.wasPacked), m_reader(file.sharedBytes())
    {
    }

    [[nodiscard]] State state() const override
    {
        State state{.rest = 1s,
                    .isOutdated = m_stage == Stage::Replaced,
                    .hasEnded = m_stage >= Stage::Ended,
                    .isBehind = m_isBehind,
                    .problem = m_reader.problem(),
                    .isDamaged = m_reader.isDamaged()};
        if (state.hasEnded)
            return state;
        const bool isGrowing = m_lastGrowth && Clock::now() - *m_lastGrowth < 2s;
        state.text = isGrowing ? tr("following a recording") : tr("a recording that has no end yet");
        state.rest = isGrowing ? 30ms : 250ms;
        if (m_isBehind || m_stage == Stage::Opened)
            state.rest = 0ms;
        return state;
    }

    News poll(const std::stop_token& stop) override
    {
        News news;
        if (m_stage == Stage::Opening) {
            news.bookmarks = m_reader.bookmarks();
            // One that may grow says with an empty poll that this is all for now.
            if (!takeMoments(news, stop) && (news.moments.empty() || !m_canGrow || !m_reader.wantsMore()))
                m_stage = m_canGrow && m_reader.wantsMore() ? Stage::Opened : Stage::Ended;
            return news;
        }
        if (m_stage == Stage::Opened) {
            m_stage = Stage::Following;
            news.notices.push_back(
                {Notice::Level::Info, tr("This recording has no end: its game is still running, or was "
                                         "killed. Frames that it adds will appear here.")});
        }
        const bool isHungry = m_stage == Stage::Ended || m_reader.wantsMore();
        m_isBehind = m_stage != Stage::Replaced && (!isHungry || readMoreBytes());
        if (m_isBehind && !takeMoments(news, stop) && !m_reader.wantsMore()) {
            m_stage = Stage::Ended;
            news.notices.push_back(m_reader.problem().empty()
                                       ? Notice{Notice::Level::Info, tr("The game has ended its recording.")}
                                       : Notice{Notice::Level::Error, m_path + ": " + toQt(m_reader.problem())});
        }
        return news;
    }

private:
    using Clock = std::chrono::steady_clock;
    enum class Stage : std::uint8_t { Opening, Opened, Following, Ended, Replaced };

    /// False if there are none.
    bool readMoreBytes()
    {
        constexpr qint64 mostAtOnce = qint64{16} << 20;
        QFile file(m_path);
        if (!file.open(QIODevice::ReadOnly))
            return false; // A game that starts anew may have removed it first.
        const QByteArrayView known(m_reader.lastBytes());
        if (!file.seek(static_cast<qint64>(m_reader.byteCount()) - known.size()) || file.read(known.size()) != known)
            m_stage = Stage::Replaced;
        if (m_stage != Stage::Following)
            return false;
        const QByteArray more = file.read(mostAtOnce);
        if (more.isEmpty())
            return false;
        m_reader.append({more.constData(), static_cast<std::size_t>(more.size())});
        m_lastGrowth = Clock::now();
        return true;
    }

    /// A little at a time, so that the history can thin them before they all are in memory. False at the last.
    bool takeMoments(News& news, const std::stop_token& stop)
    {
        const Clock::time_point end = Clock::now() + 50ms;
        while (MomentPtr moment = m_reader.next()) {
            news.moments.push_back(std::move(moment));
            if (Clock::now() >= end || stop.stop_requested())
                return true;
        }
        return m_isBehind = false;
    }

    QString m_path;
    bool m_canGrow;
    RecordingReader m_reader;
    Stage m_stage = Stage::Opening;
    bool m_isBehind = true;
    std::optional<Clock::time_point> m_lastGrowth;
};

class RecordingFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return "recording"; }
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
