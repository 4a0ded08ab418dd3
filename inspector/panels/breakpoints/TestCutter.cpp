#include "inspector/panels/breakpoints/TestCutter.h"

#include "inspector/files/Outputs.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QAbstractButton>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>

namespace orrery {
namespace {

QStringList notesOfTest(const std::vector<std::string>& texts)
{
    QStringList notes;
    for (const std::string& text : texts)
        notes << TestCutter::tr("Note: %1.").arg(toQt(printable(text)).chopped(text.ends_with('.') ? 1 : 0));
    return notes;
}

} // namespace

TestCutter::TestCutter(Session& session, QWidget& owner)
    : QObject(&owner), m_session(session), m_owner(owner), m_job([this](const QString& message) { refuse(message); })
{
    m_job.setTitle(tr("Cutting a test"));
    connect(&session, &Session::worldOpened, this, [this] { m_job.cancel(); });
}

void TestCutter::start()
{
    std::vector<Breakpoint> breakpoints = m_session.breakpoints();
    std::erase_if(breakpoints,
                  [](const Breakpoint& one) { return !one.enabled || one.kind == Breakpoint::Kind::AtLine; });
    if (breakpoints.empty()) {
        refuse(tr("First add a breakpoint that hits when the bug shows. One at a script's line will not do."));
        return;
    }
    m_job.restart([this, breakpoints, moment = m_session.moment(),
                   &catalog = m_session.catalog()](const std::stop_token& stop) -> BackgroundJob::Finish {
        ShrinkQuestion question = shrinkQuestionAt(moment.timeline, moment.index, breakpoints, stop);
        std::vector<std::string> failures;
        question.onFailure = [&failures](const std::string& text) {
            constexpr std::size_t mostNamed = 3;
            if (failures.size() < mostNamed)
                failures.push_back(text);
        };
        std::optional<CutTest> test = cutTest(question, catalog.host(stop), BackgroundJob::reportProgress);
        if (!test) {
            return [this, failures, frames = question.frames, from = question.start->schedule().frame] {
                refuse((QStringList{tr("No breakpoint hits when the world runs on from frame %1 for %2, so there is no "
                                       "test to cut. "
                                       "Play until one hits, and try again there.")
                                        .arg(QString::number(from), Counts::frames(frames))} +
                        notesOfTest(failures))
                           .join("\n\n"));
            };
        }
        test->warnings.insert(test->warnings.begin(), failures.begin(), failures.end());
        if (moment.hasOlderProgram())
            test->warnings.emplace_back("It has the systems as they were at that moment, without your later edits");
        return [this, test = std::move(*test)] { askWhereToSave(test); };
    });
}

void TestCutter::askWhereToSave(const CutTest& test)
{
    const QFileInfo source(m_session.fileBehind().path);
    const bool isOnDisk = source.isFile() && source.isNativePath();
    auto* dialog =
        new QFileDialog(m_owner.window(), tr("Save a Test of %1").arg(Counts::entities(test.entities)),
                        isOnDisk ? source.absolutePath() : QDir::currentPath(), tr("Orrery worlds (*.world.json)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("world.json");
    dialog->selectFile((source.baseName().isEmpty() ? "test" : source.baseName() + "-test") + ".world.json");
    connect(dialog, &QFileDialog::fileSelected, this, [this, test](const QString& path) { save(test, path); });
    dialog->open();
}

void TestCutter::save(const CutTest& test, const QString& path)
{
    m_job.restart([this, test, path, source = m_session.fileBehind(),
                   &catalog = m_session.catalog()](const std::stop_token& stop) -> BackgroundJob::Finish {
        try {
            if (isAmong(path, {source.path, source.schema}))
                throw Error(tr("Cannot write %1: it is the file that is open.").arg(path).toStdString());
            requireNoLongerRecording(catalog, path, 1, stop);
            saveFile(path, [&](const TextSink& file) {
                compressInto(file, compressionForName(path), [&test](const TextSink& sink) { sink(test.text); });
                return std::vector<std::string>();
            });
        } catch (const Error& error) {
            // The test may have taken long to cut, so it is offered again.
            return [this, test, message = toQt(error.what())] {
                QMessageBox* box = makeMessageBox(*m_owner.window(), QMessageBox::Warning, message, QMessageBox::Ok);
                connect(box, &QDialog::finished, this, [this, test] { askWhereToSave(test); });
                box->open();
            };
        }
        return [this, test, path] { offerToOpen(test, path); };
    });
}

void TestCutter::offerToOpen(const CutTest& test, const QString& path)
{
    QStringList lines = QStringList{test.summary()} + notesOfTest(test.warnings);
    if (const QString command = test.command(path); !command.isEmpty()) {
        lines << (test.hasFailure ? tr("This stops there:") : tr("This stops there, with status 1:")) + '\n' + command;
        m_session.notify(Notice::Level::Info, tr("Saved a test: %1").arg(command));
    }
    QMessageBox* box = makeMessageBox(*m_owner.window(), QMessageBox::Information, lines.join("\n\n"),
                                      QMessageBox::Open | QMessageBox::Close);
    box->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    connect(box->button(QMessageBox::Open), &QAbstractButton::clicked, this,
            [this, path, breakpoint = test.breakpoint] { Q_EMIT openingWanted(path, breakpoint); });
    box->open();
}

void TestCutter::refuse(const QString& reason)
{
    makeMessageBox(*m_owner.window(), QMessageBox::Information, reason, QMessageBox::Ok)->open();
}

} // namespace orrery
