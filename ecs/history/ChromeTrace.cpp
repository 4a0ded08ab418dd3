#include "ecs/history/ChromeTrace.h"

#include "ecs/base/Error.h"
#include "ecs/json/JsonWriter.h"

namespace orrery {
namespace {

/// Past every thread's.
constexpr unsigned frameLane = maxThreadCount;

double microseconds(Duration duration)
{
    return std::chrono::duration<double, std::micro>(duration).count();
}

} // namespace

ChromeTraceWriter::ChromeTraceWriter(TextSink sink) : m_sink(std::move(sink))
{
    m_sink(R"({"displayTimeUnit": "ms", "traceEvents": [)");
    nameLane(frameLane, "Frames");
}

void ChromeTraceWriter::add(const MomentPtr& moment)
{
    if (moment->cause.kind == Cause::Kind::Start || moment->cause.isOutsideSystems())
        return;
    if (m_pending && m_pending->frame() != moment->frame())
        writePending();
    m_pending = moment;
    if (moment->endsFrame())
        writePending();
}

void ChromeTraceWriter::finish()
{
    if (m_pending)
        writePending();
    m_sink("\n]}\n");
}

void ChromeTraceWriter::writePending()
{
    const std::shared_ptr<const FrameTrace> trace = std::exchange(m_pending, {})->trace();
    for (; m_namedThreads < trace->threadCount; ++m_namedThreads)
        nameLane(m_namedThreads, "Thread " + std::to_string(m_namedThreads));
    writeSpan("Frame " + std::to_string(trace->frame), "frame", {frameLane, {}, trace->duration},
              Value::Object{{"frame", trace->frame}, {"stepped", trace->stepped}});
    for (const SystemRun& run : trace->runs) {
        writeSpan(run.name, "system", run.time, Value::Object{{"frame", trace->frame}, {"rows", run.rows}});
        for (const BatchRun& batch : run.batches) {
            // A system that does not split its rows has itself as its one batch.
            if (batch.time.start != run.time.start || batch.time.duration != run.time.duration)
                writeSpan(run.name + " batch", "batch", batch.time, Value::Object{{"rows", batch.range.count}});
        }
    }
    m_frameStart += trace->duration;
}

void ChromeTraceWriter::writeEvent(const Value& event)
{
    m_sink((std::exchange(m_isFirst, false) ? "\n" : ",\n") + toJson(event, {}, OddBytes::SpellOut));
}

void ChromeTraceWriter::writeSpan(const std::string& name, const char* category, const TimeSpan& time, Value arguments)
{
    Value event = Value::Object{{"name", name},
                                {"cat", category},
                                {"ph", "X"},
                                {"pid", 1},
                                {"tid", time.thread},
                                {"ts", microseconds(m_frameStart + time.start)},
                                {"dur", microseconds(time.duration)}};
    event["args"] = std::move(arguments);
    writeEvent(event);
}

void ChromeTraceWriter::nameLane(unsigned lane, const std::string& name)
{
    writeEvent(Value::Object{
        {"name", "thread_name"}, {"ph", "M"}, {"pid", 1}, {"tid", lane}, {"args", Value::Object{{"name", name}}}});
}

void writeChromeTrace(const Timeline& timeline, const TextSink& sink, const std::stop_token& stop)
{
    ChromeTraceWriter writer(sink);
    timeline.scan({.stop = stop}, [&writer](const MomentPtr&, const MomentPtr& moment) {
        writer.add(moment);
        return true;
    });
    writer.finish();
}

} // namespace orrery
