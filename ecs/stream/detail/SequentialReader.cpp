#include "ecs/stream/detail/SequentialReader.h"

#include "ecs/base/Error.h"

namespace orrery::detail {

void SequentialReader::readFirst()
{
    while (m_waiting.empty() && !m_state.hasEnded && !m_isHungry)
        readSome();
    if (!m_last)
        throw Error(m_state.problems.empty() ? "the recording holds no moment" : m_state.problems.front());
}

MomentPtr SequentialReader::next()
{
    readFirst();
    if (m_waiting.empty())
        return nullptr;
    MomentPtr moment = std::move(m_waiting.front());
    m_waiting.pop_front();
    return moment;
}

bool SequentialReader::readMore()
{
    if (m_state.hasEnded || m_source->isReplaced() || !m_source->grow())
        return false;
    m_isHungry = false;
    m_state = {};
    return true;
}

void SequentialReader::readSome()
{
    std::string flaw;
    try {
        const Outcome outcome = decode();
        m_isHungry = outcome == Outcome::CutShort;
        m_state.hasEnded = outcome == Outcome::Ended;
        if (outcome == Outcome::CutShort)
            flaw = "is cut short at byte " + std::to_string(m_source->size());
        if (outcome == Outcome::CutShort && !runningSystem().empty())
            flaw += ", while " + runningSystem() + " was running";
    } catch (const Error& error) {
        flaw = "is damaged after byte " + std::to_string(offset()) + " (" + error.what() + ')';
        m_state.hasEnded = m_state.isDamaged = true;
    }
    for (const MomentPtr& moment : take(!m_state.isDamaged))
        m_waiting.push_back(m_last = moment);
    if (!flaw.empty()) {
        m_state.problems.push_back(
            "the recording " + flaw +
            (m_last ? "; it is read up to frame " + std::to_string(m_last->frame()) : ", before its first moment"));
    } else if (m_state.hasEnded && offset() != m_source->size()) {
        m_state.problems.push_back("the recording ends at byte " + std::to_string(offset()) +
                                   "; what follows is not read");
    }
}

} // namespace orrery::detail
