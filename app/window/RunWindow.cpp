#include "app/RunWindow.h"
#include "app/commands/Output.h"
#include "app/window/BuiltInPanels.h"
#include "app/window/MainWindow.h"
#include "app/window/StopSignals.h"
#include "inspector/files/Outputs.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/lessons/Lesson.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "inspector/sdk/ValueText.h"

#include <QApplication>
#include <QFileInfo>
#include <QImageReader>
#include <QImageWriter>
#include <QLibraryInfo>
#include <QSaveFile>
#include <QSettings>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QTranslator>

namespace orrery {
namespace {

bool dependsOnANamedDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
#else
    return false;
#endif
}

bool lacksDisplay()
{
    return dependsOnANamedDisplay() && qEnvironmentVariableIsEmpty("DISPLAY") &&
           qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
}

void renderOffscreen()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // That platform lists the window features that it lacks, none of which a picture needs.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
        if (!message.startsWith("This plugin does not support") && !message.startsWith("QStandardPaths"))
            cli::report("warning", message.toStdString());
    });
}

void installTranslations()
{
    const QStringList own = QStandardPaths::locateAll(QStandardPaths::GenericDataLocation, "orrery/translations",
                                                      QStandardPaths::LocateDirectory);
    for (const QString& folder : own) {
        auto translator = std::make_unique<QTranslator>();
        if (!translator->load(QLocale(), "orrery", "_", folder))
            continue;
        // Qt's own buttons follow only then, or the window would be in two languages.
        auto* ofQt = new QTranslator(QCoreApplication::instance());
        if (ofQt->load(QLocale(), "qtbase", "_", QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
            QCoreApplication::installTranslator(ofQt);
        translator->setParent(QCoreApplication::instance());
        QCoreApplication::installTranslator(translator.release());
        return;
    }
}

/// Asks for a few frames at a time, so that the window can still be paused, edited and closed.
void stepFrames(Debugger& debugger, std::uint64_t frames)
{
    const std::uint64_t now = std::min<std::uint64_t>(frames, 50);
    for (std::uint64_t i = 0; i < now; ++i)
        debugger.submit(request::StepFrame{});
    if (frames > now)
        debugger.whenSettled([&debugger, rest = frames - now] { stepFrames(debugger, rest); });
}

void showRecordedFrame(Debugger& debugger, std::optional<std::uint64_t> frame)
{
    const Timeline& timeline = debugger.moment().timeline;
    const MomentPtr moment = frame ? timeline.factsAt(timeline.indexAtFrame(*frame)) : timeline.back();
    if (frame && moment->frame() != *frame) {
        debugger.notify(
            Notice::Level::Warning,
            MainWindow::tr("The recording has no frame %1, so frame %2 is shown.").arg(*frame).arg(moment->frame()));
    }
    debugger.submit(request::Seek{moment->position, request::Stride::Frame});
}

/// Opening a world clears the messages, so these wait until the first try has succeeded or failed.
void warnAfterOpening(MainWindow& window, const QStringList& warnings)
{
    Debugger& debugger = window.debugger();
    const auto warnOnce = [&debugger, waiting = std::make_shared<QStringList>(warnings)] {
        for (const QString& warning : std::exchange(*waiting, {}))
            debugger.notify(Notice::Level::Warning, warning);
    };
    // Queued, to come after whatever else answers the same signal.
    QObject::connect(&debugger, &Session::worldOpened, &debugger, warnOnce, Qt::QueuedConnection);
    QObject::connect(&window.document(), &Document::failed, &debugger, warnOnce);
    QObject::connect(&window.document(), &Document::schemaNeeded, &debugger, warnOnce);
}

void savePicture(QWidget& window, const QString& path)
{
    const QByteArray suffix = QFileInfo(path).suffix().toLower().toLatin1();
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) ||
        !window.grab().save(&file,
                            QImageWriter::supportedImageFormats().contains(suffix) ? suffix.constData() : "png") ||
        !file.flush() || !file.commit())
        throw Error("Cannot save " + path.toStdString() + ": " + file.errorString().toStdString());
}

int takeScreenshot(MainWindow& window, const QString& path)
{
    int status = cli::exitSuccess;
    bool opened = true;
    const QObject scope;
    QObject::connect(&window.document(), &Document::failed, &scope, [&opened](const QString&, const QString& output) {
        opened = false;
        for (const QString& line : output.split('\n', Qt::SkipEmptyParts))
            std::cerr << printable(line.toStdString()) << '\n';
    });
    QObject::connect(&window.document(), &Document::schemaNeeded, &scope, [&opened] { opened = false; });
    QObject::connect(&window.debugger(), &Session::noticed, &scope, [&status](const Notice& notice) {
        if (notice.level != Notice::Level::Info)
            cli::report(notice.level == Notice::Level::Error ? "error" : "warning", notice.text.toStdString());
        status = notice.level == Notice::Level::Error ? cli::exitError : status;
    });
    // Laying out can start more work, so the window must be idle several times in a row.
    QTimer poll;
    int idleTicks = 0;
    auto* viewport = window.findChild<ViewportPanel*>();
    QObject::connect(&poll, &QTimer::timeout, [&] {
        idleTicks = window.isIdle() ? idleTicks + 1 : 0;
        // The frames that were asked for may have taken the entities elsewhere.
        if (idleTicks == 2 && viewport) {
            std::exchange(viewport, nullptr)->fit();
            idleTicks = 0;
        }
        if (idleTicks == 4)
            QCoreApplication::exit();
    });
    poll.start(50);
    QApplication::exec();
    if (opened)
        savePicture(window, path);
    return status;
}

void refuseScreenshotOverInput(const cli::Invocation& invocation)
{
    for (const std::string& input : invocation.windowFiles) {
        if (invocation.screenshot &&
            isAmong(toQt(*invocation.screenshot), {toQt(input), toQt(invocation.common.schema)}) &&
            QImageReader::imageFormat(toQt(*invocation.screenshot)).isEmpty())
            throw Error("Cannot write " + *invocation.screenshot + ": it is one of the files being read.");
    }
}

Document::Files filesToOpen(const cli::Invocation& invocation)
{
    if (const GameCommand& game = invocation.record.game; !game.words.empty())
        return {.paths = {toQt(game.words.front())}, .game = game};
    Document::Files files{{}, toQt(invocation.common.schema)};
    std::ranges::transform(invocation.windowFiles, std::back_inserter(files.paths), toQt);
    if (files.paths.isEmpty())
        files.paths << examplePath("motion");
    return files;
}

int runWindow(const cli::Invocation& invocation, char* programName)
{
    if (lacksDisplay() && !invocation.screenshot)
        throw Error("there is no display to open the window on. The subcommands and --screenshot need none; see orrery "
                    "--help.");
    // A display that is named may be long gone, and a screenshot has no use for one.
    if (invocation.screenshot && dependsOnANamedDisplay())
        renderOffscreen();
    refuseScreenshotOverInput(invocation);
    int argumentCount = 1;
    const QApplication application(argumentCount, &programName);
    QGuiApplication::setDesktopFileName("orrery");
    installTranslations();
    std::optional<StopSignals> stopSignals; // Before the window, so that it outlives it.
    if (!invocation.screenshot)
        stopSignals.emplace();

    Catalog catalog;
    QStringList warnings = fillCatalog(catalog);
    addBuiltInPanels(catalog);

    // A screenshot neither uses nor changes the user's settings.
    const QTemporaryDir scratch;
    const auto settings = invocation.screenshot
                              ? std::make_unique<QSettings>(scratch.filePath("settings.ini"), QSettings::IniFormat)
                              : std::make_unique<QSettings>("Orrery", "Orrery");
    MainWindow window(catalog, *settings);
    Debugger& debugger = window.debugger();
    const cli::CommonOptions& options = invocation.common;
    debugger.setDefinitions(options.definitions ? Definitions::Shown : Definitions::Hidden);
    debugger.submit(request::SetThreads{options.threads});

    const GameCommand& game = invocation.record.game;
    const bool isExample = invocation.windowFiles.empty() && game.words.empty();
    const auto start = [&] {
        constexpr std::uint64_t framesForCharts = 120;
        const std::uint64_t frames = options.frames.value_or(0);
        if (isExample && !invocation.screenshot)
            window.learning().greet();
        if (!game.words.empty())
            return;
        if (!debugger.status().feed.isEmpty() && (!options.frames || !debugger.whyNot(Ability::Step).isEmpty()))
            return; // It follows the game.
        if (debugger.moment().timeline.size() > 1)
            showRecordedFrame(debugger, options.frames);
        else if (isExample && frames == 0 && !invocation.screenshot)
            debugger.submit(request::SetPlaying{true});
        else
            stepFrames(debugger, isExample && frames == 0 ? framesForCharts : frames);
    };
    const Document::Files files = filesToOpen(invocation);
    if (options.frames && files.paths.size() == 1 && !lessonAt(files.paths.front()).isEmpty())
        warnings << MainWindow::tr("--frames was not used: a lesson chooses its own first frame.");
    warnAfterOpening(window, warnings);
    window.files().open(files, start);
    window.show();
    window.offerRecovery();
    if (invocation.screenshot)
        return takeScreenshot(window, toQt(*invocation.screenshot));
    const int status = QApplication::exec();
    if (StopSignals::received())
        window.keepUnsavedWork();
    return status;
}

} // namespace
} // namespace orrery

int orreryRunWindow(const orrery::cli::Invocation& invocation, char* programName)
{
    return orrery::runWindow(invocation, programName);
}
