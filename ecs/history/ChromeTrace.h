#pragma once

#include "ecs/base/TextSink.h"
#include "ecs/world/Timeline.h"

#include <stop_token>

namespace orrery {

/// Writes timings as Chrome trace JSON, which Perfetto opens. Frames lie end to end, without the time between them.
class ChromeTraceWriter {
public:
    explicit ChromeTraceWriter(TextSink sink);

    /// Takes every moment in order, and writes each frame once.
    void add(const MomentPtr& moment);
    void finish();

private:
    void writePending();
    void writeEvent(const Value& event);
    void writeSpan(const std::string& name, const char* category, const TimeSpan& time, Value arguments);
    void nameLane(unsigned lane, const std::string& name);

    TextSink m_sink;
    MomentPtr m_pending; // The latest moment of the frame that is not written yet.
    Duration m_frameStart{};
    unsigned m_namedThreads = 0;
    bool m_isFirst = true;
};

void writeChromeTrace(const Timeline& timeline, const TextSink& sink, const std::stop_token& stop = {});

} // namespace orrery
