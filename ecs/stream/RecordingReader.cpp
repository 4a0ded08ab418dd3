#include "ecs/stream/RecordingReader.h"

#include "ecs/stream/detail/Blocks.h"
#include "ecs/stream/detail/SequentialReader.h"

namespace orrery {
namespace {

class PackedReader final : public RecordingReader {
public:
    explicit PackedReader(const std::shared_ptr<ByteSource>& source) : m_recording(std::make_shared<Recording>(source))
    {
    }

    MomentPtr next() override
    {
        // Where damage comes to light, the next timeline leads past it.
        for (std::uint64_t revision = 0; std::exchange(revision, m_recording->revision()) != m_recording->revision();) {
            const Timeline timeline = m_recording->timeline();
            const std::size_t index = m_last ? timeline.indexAt(*m_last) + 1 : 0;
            if (MomentPtr moment = index < timeline.size() ? timeline[index] : nullptr;
                moment && moment->position > m_last) {
                m_last = moment->position;
                return moment;
            }
        }
        return nullptr;
    }

    [[nodiscard]] std::vector<Mark> bookmarks() const override { return m_recording->timeline().bookmarks(); }
    [[nodiscard]] RecordingState state() const override { return m_recording->state(); }

    [[nodiscard]] double share() const override
    {
        const Timeline timeline = m_recording->timeline();
        return m_last ? static_cast<double>(timeline.indexAt(*m_last) + 1) / static_cast<double>(timeline.size()) : 0;
    }

    bool readMore() override { return m_recording->readMore(); }
    [[nodiscard]] std::shared_ptr<Recording> packed() const override { return m_recording; }

private:
    std::shared_ptr<Recording> m_recording;
    std::optional<std::uint64_t> m_last;
};

} // namespace

std::unique_ptr<RecordingReader> RecordingReader::open(const std::shared_ptr<ByteSource>& source)
{
    const detail::Form form = detail::readHeader(*source);
    if (form == detail::Form::Packed)
        return std::make_unique<PackedReader>(source);
    auto reader = form == detail::Form::Plain ? detail::makePlainReader(source) : detail::makeVersion1Reader(source);
    reader->readFirst();
    return reader;
}

} // namespace orrery
