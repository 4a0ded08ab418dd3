#include "inspector/debugger/Feeds.h"

#include "inspector/debugger/RecordingFeed.h"

#include <QRegularExpression>

#include <deque>
#include <thread>

namespace orrery {
namespace {

/// Reads a fixed number of a feed's moments, as if they were a recording.
class FeedReader final : public MomentReader {
public:
    FeedReader(std::unique_ptr<Feed> feed, const LoadOptions& options, std::shared_ptr<LoadReport> report)
        : m_feed(std::move(feed)), m_stop(options.stop), m_left(options.laterSamples + 1), m_report(std::move(report))
    {
        poll();
        if (m_waiting.empty())
            throw Error("the game gave no moment");
    }

    MomentPtr next() override
    {
        try {
            while (m_left != 0 && m_waiting.empty()) {
                std::this_thread::sleep_for(m_feed->state().rest);
                poll();
            }
        } catch (const Error& error) {
            m_problem = error.what();
            m_left = 0;
        }
        if (m_left == 0)
            return nullptr;
        --m_left;
        MomentPtr moment = std::move(m_waiting.front());
        m_waiting.pop_front();
        return moment;
    }

    [[nodiscard]] std::string problem() const override { return m_problem; }
    [[nodiscard]] bool isDamaged() const override { return !m_problem.empty(); }

    std::unique_ptr<Feed> release() { return std::move(m_feed); }

private:
    void poll()
    {
        Feed::News news = m_feed->poll(m_stop);
        std::ranges::move(news.moments, std::back_inserter(m_waiting));
        for (const Notice& notice : news.notices) {
            if (notice.level != Notice::Level::Info)
                m_report->warnings.push_back(notice.text.toStdString());
        }
    }

    std::unique_ptr<Feed> m_feed;
    std::stop_token m_stop;
    std::uint64_t m_left;
    std::shared_ptr<LoadReport> m_report;
    std::deque<MomentPtr> m_waiting;
    std::string m_problem;
};

} // namespace

bool isAddress(const QString& path)
{
    static const QRegularExpression scheme("^[A-Za-z][A-Za-z0-9+.-]+://");
    return scheme.match(path).hasMatch();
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
            loaded.recording = std::make_unique<FeedReader>(link.makeFeed(url), options, loaded.report);
            return loaded;
        }
        for (const QString& scheme : link.schemes)
            known << scheme + "://";
    }
    throw Error(known.isEmpty() ? "no plugin can attach to a game"
                                : "a game's address begins with " + known.join(" or ").toStdString());
}

std::unique_ptr<Feed> takeFeed(LoadedWorld& loaded, const QString& path)
{
    if (auto* game = dynamic_cast<FeedReader*>(loaded.recording.get()))
        return game->release();
    const auto* file = dynamic_cast<const RecordingReader*>(loaded.recording.get());
    if (!file || !file->wantsMore() || loaded.compression != Compression::None)
        return nullptr;
    std::erase(loaded.report->warnings, file->problem());
    return std::make_unique<RecordingFeed>(
        path, std::unique_ptr<RecordingReader>(dynamic_cast<RecordingReader*>(loaded.recording.release())));
}

} // namespace orrery
