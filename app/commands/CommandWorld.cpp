#include "app/commands/Output.h"
#include "app/commands/Subcommands.h"
#include "ecs/base/Text.h"
#include "ecs/world/EntityNames.h"
#include "inspector/files/FileIndex.h"
#include "inspector/files/GuessingTogether.h"
#include "inspector/files/Outputs.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/session/RecordingDriver.h"
#include "inspector/session/RegistryDriver.h"

#include <QFileInfo>

namespace orrery::cli {

namespace {

void printLog(const WorldView& world, const std::vector<LogLine>& lines, std::uint64_t frame)
{
    for (const LogLine& line : lines) {
        report("log", "frame " + std::to_string(frame) + ", " + line.system +
                          (line.entity.isNull() ? "" : ", #" + shownId(world, line.entity)) + ": " + line.text);
    }
}

} // namespace

CommandWorld::CommandWorld(const Catalog& catalog, CommonOptions options, GuessingTogether* together)
    : m_catalog(catalog), m_options(std::move(options))
{
    const QString path = toQt(m_options.file);
    const LoadOptions how{.schema = toQt(m_options.schema),
                          .onProgress = terminalProgress(),
                          .makesIndex = m_options.damage == Damage::IsAFinding,
                          .laterSamples = m_options.frames.value_or(0)};
    m_loaded = together ? together->load(path, how) : loadWorld(catalog, path, how);
    reportNews();
    if (!m_loaded.registry)
        return;
    m_loaded.registry->schedule().setExecutor(makeExecutor(m_options.threads));
    for (const SystemInfo& system : m_loaded.registry->schedule().state().systems) {
        if (m_options.frames.value_or(0) != 0 && !system.failure.empty())
            report("warning", "system " + detail::inQuotes(system.name) +
                                  " is disabled, since it failed before the world was saved: " + system.failure);
    }
}

void CommandWorld::startSource()
{
    std::unique_ptr<Driver> driver;
    if (isRecording())
        driver = std::make_unique<RecordingDriver>(History(m_loaded.recording->next()),
                                                   [this] { return m_loaded.recording->next(); });
    else
        driver = std::make_unique<RegistryDriver>(std::shared_ptr<Registry>(m_loaded.registry.get(), [](Registry*) {}));
    m_waiting.push_back(driver->playback.playhead.current());
    driver->playback.reader = [this](const MomentPtr& moment) { m_waiting.push_back(moment); };
    m_source = std::make_unique<Source>(std::move(driver), Source::Turns::ByTheCaller);
}

MomentPtr CommandWorld::takeMoment(bool stepped)
{
    if (!m_source) {
        startSource();
    } else if (m_waiting.empty() && (isRecording() || hasFramesLeft())) {
        m_source->submit(stepped && !isRecording() ? Request(request::StepSystem{}) : request::StepFrame{});
        m_source->takeTurn();
        const SourceUpdate update = m_source->takeUpdate();
        for (const Notice& notice : update.notices) {
            if (notice.level != Notice::Level::Error)
                continue;
            if (isRecording())
                throw Error(notice.text.toStdString());
            report("error", notice.text.toStdString());
            m_failed = true;
        }
        if (!isRecording())
            noteStep(update.moment.world->schedule());
    }
    if (m_waiting.empty())
        return nullptr;
    MomentPtr moment = std::move(m_waiting.front());
    m_waiting.pop_front();
    return moment;
}

MomentPtr CommandWorld::nextMoment(bool stepped)
{
    const MomentPtr moment = m_ended ? nullptr : takeMoment(stepped);
    if (m_ended || (isRecording() ? !acceptRecorded(moment) : !moment))
        return nullptr;
    if (!isRecording())
        printLog(*moment, moment->log, moment->frame());
    m_world.reset();
    return m_reached = moment;
}

void CommandWorld::runFrames()
{
    if (canSeek()) {
        seekAfter([](const Timeline&) { return std::nullopt; });
        return;
    }
    if (m_source || isRecording()) {
        while (nextMoment()) {
        }
        return;
    }
    // Nothing will look at the moments, so none are made.
    m_world.reset();
    for (Schedule& schedule = m_loaded.registry->schedule(); hasFramesLeft(); noteStep(schedule.state())) {
        schedule.runFrame();
        printLog(*m_loaded.registry, schedule.takeLog(), schedule.state().frame);
        for (const Failure& failure : schedule.takeFailures())
            reportFailure(failure.text());
    }
}

Past CommandWorld::runFramesKeeping(const TimeBack& reach)
{
    Past past;
    if (reach.empty()) {
        runFrames();
    } else if (canSeek()) {
        seekAfter([&past](const Timeline& timeline) {
            past = {timeline, timeline.back()->frame()};
            return std::nullopt;
        });
    } else {
        MomentPtr earlier;
        while (const MomentPtr moment = nextMoment())
            past.follow(std::exchange(earlier, moment), moment, reach);
    }
    return past;
}

void CommandWorld::runsUpTo(std::uint64_t frame)
{
    if (isRecording() || m_options.frames)
        return;
    const ScheduleState& now = m_loaded.registry->schedule().state();
    const std::uint64_t ended = now.frame - (now.inFrame ? 1 : 0);
    m_options.frames = frame - std::min(frame, ended);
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

void CommandWorld::requireSeparate(const std::string& output) const
{
    const QString input = toQt(m_options.file);
    if (!isAmong(toQt(output), {input, toQt(m_options.schema)}))
        return;
    if (!isSameFile(toQt(output), input))
        throw Error("Cannot write " + output + ": it is one of the files being read.");
    throw Error("Cannot write " + output +
                (isRecording() ? ": that would replace the recording being read." : ": it is the file being read."));
}

void CommandWorld::requireSavable(const SaveOptions& options) const
{
    if (!options.path)
        return;
    if (options.format)
        std::ignore = m_catalog.format(*options.format);
    if (isRecording() || !isSameFile(toQt(*options.path), toQt(m_options.file))) {
        requireSeparate(*options.path);
        return;
    }
    if (!damage().empty())
        throw Error("Cannot write " + *options.path + ": that would lose the parts of it that could not be read.");
    const bool staysAsItIs = m_options.frames.value_or(0) == 0 && format().name() != orreryFormatName &&
                             format().writesOwnDialect(*m_loaded.registry);
    if (!options.format && !staysAsItIs)
        throw Error("Cannot write " + *options.path +
                    ": it is the file being read. To replace it all the same, name the format with --format.");
}

void CommandWorld::save(const SaveOptions& options)
{
    if (!options.path)
        return;
    const auto list = [&options](const std::vector<std::string>& warnings) {
        for (const std::string& warning : warnings)
            report("warning", *options.path + ": " + warning);
    };
    const QString path = toQt(*options.path);
    const Format* kept = options.format ? nullptr : engineFormatFor(m_catalog, path);
    saveWorld(world(), kept ? *kept : m_catalog.format(options.format.value_or(std::string(orreryFormatName))), path,
              {isSameFile(path, toQt(m_options.file)) ? m_loaded.compression : compressionForName(path), {}, list});
}

std::string CommandWorld::fileOnShow() const
{
    const QStringList& files = m_loaded.report->files;
    return isRecording() && m_reached && !files.isEmpty()
               ? files.at(static_cast<qsizetype>(m_reached->frame())).toStdString()
               : m_options.file;
}

std::shared_ptr<const FileIndex> CommandWorld::index() const
{
    if (!isRecording() || m_loaded.report->files.isEmpty())
        return m_loaded.index;
    return loadWorld(m_catalog, toQt(fileOnShow()), {.schema = toQt(m_options.schema), .makesIndex = true}).index;
}

void CommandWorld::reportNews()
{
    for (; m_reportedWarnings < warnings().size(); ++m_reportedWarnings)
        report("warning", m_options.file + ": " + warnings()[m_reportedWarnings]);
    const std::span news = std::span(damage()).subspan(std::exchange(m_reportedDamage, damage().size()));
    const bool isCutShort = (isRecording() || m_loaded.registry->count(intrinsic::alive) != 0) &&
                            std::ranges::all_of(news, [](const std::string& message) {
                                return message.find(endsTooEarly) != std::string::npos;
                            });
    const bool isError = m_options.damage == Damage::IsAnError && !news.empty() && !isCutShort;
    for (const std::string& message : news) {
        if (m_options.damage != Damage::IsAFinding)
            report(isError ? "error" : "warning", message);
    }
    if (isError)
        throw Error(m_options.file + " is damaged; --partial goes on with what can be read");
}

std::vector<Mark> CommandWorld::bookmarks() const
{
    return isRecording() ? m_loaded.recording->bookmarks : std::vector<Mark>();
}

bool CommandWorld::hasFramesLeft() const
{
    return m_isWithinFrame || m_framesRun < m_options.frames.value_or(0);
}

void CommandWorld::noteStep(const ScheduleState& schedule)
{
    m_framesRun += std::exchange(m_isWithinFrame, schedule.inFrame) ? 0U : 1U;
    if (!m_isWithinFrame || m_framesRun == 1)
        reportIdleSystems(schedule.systems, true);
}

void CommandWorld::reportIdleSystems(const std::vector<SystemInfo>& systems, bool isError)
{
    for (const SystemInfo& system : systems) {
        if (!system.settings.enabled || system.problem.empty() || !m_cannotRun.insert(system.name).second)
            continue;
        report(isError ? "error" : "warning",
               "system " + detail::inQuotes(system.name) + " cannot run: " + system.problem);
        m_failed = m_failed || isError;
    }
}

void CommandWorld::reportFailure(const std::string& text)
{
    report("error", text);
    m_failed = true;
}

bool CommandWorld::confirmNothing(const std::string& doubt)
{
    if (!m_thinnedUpTo)
        return true;
    report("error", m_options.file + " is " + gapText() + ", so " + doubt);
    m_failed = true;
    return false;
}

} // namespace orrery::cli
