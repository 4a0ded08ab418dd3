#pragma once

#include "ecs/stream/RecordingReader.h"

#include <deque>

namespace orrery::detail {

/// For the forms that have no keyframes, so that damage costs all that follows it.
class SequentialReader : public RecordingReader {
public:
    MomentPtr next() final;
    [[nodiscard]] RecordingState state() const final { return m_state; }
    [[nodiscard]] double share() const final
    {
        return static_cast<double>(offset()) / static_cast<double>(m_source->size());
    }
    bool readMore() final;

    /// Throws if there is no moment.
    void readFirst();

protected:
    enum class Outcome : std::uint8_t { More, CutShort, Ended };

    explicit SequentialReader(std::shared_ptr<ByteSource> source) : m_source(std::move(source)) {}

    [[nodiscard]] ByteSource& source() const { return *m_source; }

private:
    /// Reads a frame or so. Throws for damage.
    virtual Outcome decode() = 0;
    virtual std::vector<MomentPtr> take(bool isSound) = 0;
    /// Where the damage begins, or what follows the end.
    [[nodiscard]] virtual std::uint64_t offset() const = 0;
    [[nodiscard]] virtual std::string runningSystem() const { return {}; }

    void readSome();

    std::shared_ptr<ByteSource> m_source;
    std::deque<MomentPtr> m_waiting;
    MomentPtr m_last;
    RecordingState m_state;
    bool m_isHungry = false;
};

std::unique_ptr<SequentialReader> makePlainReader(const std::shared_ptr<ByteSource>& source);
std::unique_ptr<SequentialReader> makeVersion1Reader(const std::shared_ptr<ByteSource>& source);

/// Whether a recording of version 1 was finished.
bool hasVersion1End(ByteSource& source);

} // namespace orrery::detail
