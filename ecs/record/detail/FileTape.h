#pragma once

#include "ecs/stream/RecordingFile.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace orrery::detail {

/// Compresses and writes moments off the game's thread.
class FileTape {
public:
    explicit FileTape(const std::filesystem::path& path);

    using Frame = std::function<std::vector<MomentPtr>()>;

    /// After a failure it takes no more.
    void add(Frame frame);

    /// Waits for what has been added. Throws the failure, if there was one.
    std::vector<std::string> finish();
    /// The same, but the recording gets no end, so that the next one does not replace it.
    void abandon();

private:
    void awaitWriting();
    void writeAll(const std::stop_token& stop);

    RecordingFile m_file;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Frame> m_waiting;
    std::exception_ptr m_failure;
    std::jthread m_thread; // Last, so that it has ended before the rest is destroyed.
};

} // namespace orrery::detail
