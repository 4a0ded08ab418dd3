#pragma once

#include "ecs/serial/Recording.h"
#include "inspector/sdk/Feed.h"

#include <QCoreApplication>

namespace orrery {

/// Follows a recording that a game may still be writing.
class RecordingFeed final : public Feed {
    Q_DECLARE_TR_FUNCTIONS(RecordingFeed)

public:
    /// The reader has given the moments that the file had when it was opened.
    RecordingFeed(QString path, std::unique_ptr<RecordingReader> reader);

    [[nodiscard]] State state() const override;
    News poll(const std::stop_token& stop) override;

private:
    using Clock = std::chrono::steady_clock;
    enum class Stage : std::uint8_t { Opened, Following, Ended, Replaced };

    /// False if there are none.
    bool readMoreBytes();
    void takeMoments(News& news, const std::stop_token& stop);

    QString m_path;
    std::unique_ptr<RecordingReader> m_reader;
    Stage m_stage = Stage::Opened;
    bool m_isBehind = true;
    std::optional<Clock::time_point> m_lastGrowth;
};

} // namespace orrery
