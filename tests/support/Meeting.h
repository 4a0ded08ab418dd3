#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace orrery::test {

/// Lets threads wait for each other, which they can only do if they really run at once.
class Meeting {
public:
    explicit Meeting(std::size_t size) : m_size(size) {}

    void attend()
    {
        std::unique_lock lock(m_mutex);
        m_threads.insert(std::this_thread::get_id());
        m_arrived.notify_all();
        m_arrived.wait_for(lock, std::chrono::seconds(20), [this] { return m_threads.size() >= m_size; });
    }

    [[nodiscard]] std::size_t threadCount() const { return m_threads.size(); }

private:
    std::size_t m_size;
    std::mutex m_mutex;
    std::condition_variable m_arrived;
    std::set<std::thread::id> m_threads;
};

} // namespace orrery::test
