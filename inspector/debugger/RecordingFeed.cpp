#include "inspector/debugger/RecordingFeed.h"

#include "inspector/sdk/ValueText.h"

#include <QFile>

namespace orrery {

using namespace std::chrono_literals;

RecordingFeed::RecordingFeed(QString path, std::unique_ptr<RecordingReader> reader)
    : m_path(std::move(path)), m_reader(std::move(reader))
{
}

Feed::State RecordingFeed::state() const
{
    if (m_stage >= Stage::Ended)
        return {.rest = 1s, .isOutdated = m_stage == Stage::Replaced, .hasEnded = true};
    const bool isGrowing = m_lastGrowth && Clock::now() - *m_lastGrowth < 2s;
    const std::chrono::milliseconds rest = isGrowing ? 30ms : 250ms;
    return {.text = isGrowing ? tr("following a recording") : tr("a recording that has no end yet"),
            .rest = m_isBehind ? 0ms : rest};
}

Feed::News RecordingFeed::poll(const std::stop_token& stop)
{
    News news;
    if (m_stage == Stage::Opened) {
        m_stage = Stage::Following;
        news.notices.push_back({Notice::Level::Info, tr("This recording has no end: its game is still running, or was "
                                                        "killed. Frames that it adds will appear here.")});
    }
    const bool isHungry = m_stage == Stage::Ended || m_reader->wantsMore();
    m_isBehind = m_stage != Stage::Replaced && (!isHungry || readMoreBytes());
    if (m_isBehind)
        takeMoments(news, stop);
    return news;
}

bool RecordingFeed::readMoreBytes()
{
    constexpr qint64 mostAtOnce = qint64{16} << 20;
    QFile file(m_path);
    if (!file.open(QIODevice::ReadOnly))
        return false; // A game that starts anew may have removed it first.
    const QByteArrayView known(m_reader->lastBytes());
    if (!file.seek(static_cast<qint64>(m_reader->byteCount()) - known.size()) || file.read(known.size()) != known)
        m_stage = Stage::Replaced;
    if (m_stage != Stage::Following)
        return false;
    const QByteArray more = file.read(mostAtOnce);
    if (more.isEmpty())
        return false;
    m_reader->append({more.constData(), static_cast<std::size_t>(more.size())});
    m_lastGrowth = Clock::now();
    return true;
}

void RecordingFeed::takeMoments(News& news, const std::stop_token& stop)
{
    // A little at a time, so that the history can thin them before they all are in memory.
    for (const Clock::time_point end = Clock::now() + 50ms; Clock::now() < end && !stop.stop_requested();) {
        MomentPtr moment = m_reader->next();
        if (moment) {
            news.moments.push_back(std::move(moment));
            continue;
        }
        m_isBehind = false;
        if (!m_reader->wantsMore()) {
            m_stage = Stage::Ended;
            news.notices.push_back(m_reader->problem().empty()
                                       ? Notice{Notice::Level::Info, tr("The game has ended its recording.")}
                                       : Notice{Notice::Level::Error, m_path + ": " + toQt(m_reader->problem())});
        }
        return;
    }
}

} // namespace orrery
