#include "app/commands/Subcommands.h"

#include "app/commands/Output.h"
#include "inspector/sdk/ValueText.h"

#include <QFileInfo>

namespace orrery::cli {

namespace {

void printLog(const std::vector<LogLine>& lines, std::uint64_t frame)
{
    for (const LogLine& line : lines) {
        report("log", "frame " + std::to_string(frame) + ", " + line.system +
                          (line.entity.isNull() ? "" : ", #" + toText(line.entity)) + ": " + line.text);
    }
}

} // namespace

bool isSameFile(const std::string& left, const std::string& right)
{
    const QFileInfo one(toQt(left));
    const QFileInfo other(toQt(right));
    return one.exists() ? one == other : one.absoluteFilePath() == other.absoluteFilePath();
}

CommandWorld::CommandWorld(const Catalog& catalog, CommonOptions options)
    : m_catalog(catalog), m_options(std::move(options)), m_loaded(loadWorld(catalog, toQt(m_options.file)))
{
    for (const std::string& warning : warnings())
        report("warning", m_options.file + ": " + warning);
    if (m_loaded.registry)
        m_loaded.registry->schedule().setExecutor(makeExecutor(m_options.threads));
}

MomentPtr CommandWorld::nextMoment(bool stepped)
{
    if (isRecording())
        return readMoment();
    if (!m_recorder)
        m_recorder = std::make_unique<Recorder>(*m_loaded.registry);
    else if (m_waiting.empty() && hasFramesLeft())
        advance(stepped);
    std::ranges::move(m_recorder->take(), std::back_inserter(m_waiting));
    if (m_waiting.empty())
        return nullptr;
    m_reached = std::move(m_waiting.front());
    m_waiting.pop_front();
    printLog(m_reached->log, m_reached->frame());
    m_world.reset();
    return m_reached;
}

void CommandWorld::runFrames()
{
    while (isRecording() && readMoment()) {
    }
    if (isRecording())
        return;
    m_recorder.reset();
    m_reached.reset();
    m_world.reset();
    while (hasFramesLeft())
        advance(false);
}

const Snapshot& CommandWorld::world()
{
    if (!m_world)
        m_world = m_reached ? m_reached->snapshot() : m_loaded.registry->capture();
    return *m_world;
}

FrameTrace CommandWorld::trace() const
{
    return m_reached ? *m_reached->trace() : m_loaded.registry->schedule().trace();
}

void CommandWorld::save(const SaveOptions& options)
{
    if (!options.path)
        return;
    if (isRecording() && isSameFile(*options.path, m_options.file))
        throw Error("Cannot write " + *options.path + ": that would replace the recording with one moment of it.");
    for (const std::string& warning : saveWorld(world(), m_catalog.format(options.format), toQt(*options.path)))
        report("warning", *options.path + ": " + warning);
}

std::vector<Mark> CommandWorld::bookmarks() const
{
    return isRecording() ? m_loaded.recording->bookmarks() : std::vector<Mark>();
}

bool CommandWorld::hasFramesLeft() const
{
    return m_isWithinFrame || m_framesRun < m_options.frames.value_or(0);
}

void CommandWorld::advance(bool stepped)
{
    Schedule& schedule = m_loaded.registry->schedule();
    m_framesRun += m_isWithinFrame ? 0 : 1;
    if (stepped)
        schedule.step();
    else
        schedule.runFrame();
    m_isWithinFrame = schedule.state().inFrame;
    printLog(schedule.takeLog(), schedule.state().frame);
    for (const Failure& failure : schedule.takeFailures()) {
        report("error", failure.text());
        m_failed = true;
    }
}

MomentPtr CommandWorld::readMoment()
{
    if (m_ended)
        return nullptr;
    RecordingReader& recording = *m_loaded.recording;
    const MomentPtr moment = recording.next();
    if (moment && moment->frame() <= m_options.frames.value_or(moment->frame())) {
        m_firstFrame = m_reached ? m_firstFrame : moment->frame();
        m_framesRun = moment->frame() - m_firstFrame;
        m_world.reset();
        return m_reached = moment;
    }
    m_ended = true;
    if (!moment && !recording.problem().empty()) {
        m_failed = recording.isDamaged();
        m_loaded.warnings.push_back(recording.problem());
        report(m_failed ? "error" : "warning", m_options.file + ": " + recording.problem());
    }
    if (m_options.frames && (!m_reached || m_reached->frame() != *m_options.frames)) {
        std::string nearest = m_reached ? "ends at frame " + std::to_string(m_reached->frame())
                                        : "begins at frame " + std::to_string(moment->frame());
        if (m_reached && moment)
            nearest = "was thinned there, and goes from frame " + std::to_string(m_reached->frame()) + " to " +
                      std::to_string(moment->frame());
        throw Error(m_options.file + " has no frame " + std::to_string(*m_options.frames) + ": it " + nearest);
    }
    return nullptr;
}

} // namespace orrery::cli
