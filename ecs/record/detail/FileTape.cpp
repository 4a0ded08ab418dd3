#include "ecs/record/detail/FileTape.h"

#include "ecs/record/Tape.h"

#include <iostream>

namespace orrery::detail {

FileTape::FileTape(const std::filesystem::path& path)
    : m_file(path), m_thread([this](const std::stop_token& stop) { writeAll(stop); })
{
    if (!m_file.keptCrash().empty())
        std::cerr << "orrery: note: " << m_file.keptCrash() << '\n';
}

void FileTape::add(Frame frame)
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [this] { return m_waiting.size() < Tape::mostWaiting; });
    if (!m_failure)
        m_waiting.push_back(std::move(frame));
    m_changed.notify_all();
}

std::vector<std::string> FileTape::finish()
{
    awaitWriting();
    return m_file.finish();
}

void FileTape::abandon()
{
    awaitWriting();
    m_file.abandon();
}

void FileTape::awaitWriting()
{
    m_thread.request_stop();
    m_thread.join();
    if (m_failure)
        std::rethrow_exception(m_failure);
}

void FileTape::writeAll(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, stop, [this] { return !m_waiting.empty(); })) {
        const Frame frame = std::move(m_waiting.front());
        lock.unlock();
        std::exception_ptr failure;
        try {
            for (const MomentPtr& moment : frame())
                m_file.add(moment);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        m_waiting.pop_front();
        if (failure) {
            m_failure = failure;
            m_waiting.clear();
        }
        m_changed.notify_all();
    }
}

} // namespace orrery::detail
