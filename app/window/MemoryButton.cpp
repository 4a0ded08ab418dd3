#include "app/window/MemoryButton.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QSettings>
#include <QSpinBox>

namespace orrery {
namespace {

constexpr const char* memoryKey = "history/budgetMiB";
constexpr const char* diskKey = "history/diskBudgetMiB";
constexpr unsigned mebibyteShift = 20;
constexpr int largestBudget = 1'000'000;

std::size_t storedBudget(const QSettings& settings, const char* key, int least, std::size_t fallback)
{
    bool isNumber = false;
    const int stored = settings.value(key).toInt(&isNumber);
    return isNumber && stored >= least && stored <= largestBudget ? static_cast<std::size_t>(stored) << mebibyteShift
                                                                  : fallback;
}

QString mebibytes(std::size_t bytes)
{
    return QString::number(static_cast<double>(bytes) / (1U << mebibyteShift), 'f',
                           bytes >> mebibyteShift < 100 ? 1 : 0);
}

} // namespace

MemoryButton::MemoryButton(Session& session, QSettings& settings) : m_session(session), m_settings(settings)
{
    setObjectName("memory");
    setAutoRaise(true);
    connect(this, &QToolButton::clicked, this, &MemoryButton::askForBudgets);
    connect(&session, &Session::statusChanged, this, &MemoryButton::showState);
    const Budgets usual;
    if (settings.contains(memoryKey) || settings.contains(diskKey)) {
        session.submit(request::SetBudget{
            {storedBudget(settings, memoryKey, 1, usual.memory), storedBudget(settings, diskKey, 0, usual.disk)}});
    }
    showState();
}

void MemoryButton::askForBudgets()
{
    auto* dialog = new QDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("History Budgets"));
    auto* form = new QFormLayout(dialog);
    auto* explanation = new QLabel(tr("History that does not fit the memory goes to disk. When that is full too, the "
                                      "oldest is thinned. Lowering a budget may thin it at once."));
    explanation->setWordWrap(true);
    form->addRow(explanation);
    const auto addBox = [form](const char* name, const QString& label, int least, std::size_t bytes) {
        auto* box = new QSpinBox;
        box->setObjectName(name);
        box->setRange(least, largestBudget);
        box->setSuffix(tr(" MiB"));
        box->setValue(static_cast<int>(bytes >> mebibyteShift));
        form->addRow(label, box);
        return box;
    };
    QSpinBox* memory = addBox("memoryBudget", tr("&Memory:"), 1, m_session.status().budgets.memory);
    const QSpinBox* disk = addBox("diskBudget", tr("&Disk:"), 0, m_session.status().budgets.disk);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, memory, disk] {
        m_settings.setValue(memoryKey, memory->value());
        m_settings.setValue(diskKey, disk->value());
        m_session.submit(request::SetBudget{{static_cast<std::size_t>(memory->value()) << mebibyteShift,
                                             static_cast<std::size_t>(disk->value()) << mebibyteShift}});
    });
    memory->selectAll();
    dialog->open();
}

void MemoryButton::showState()
{
    const Timeline& timeline = m_session.moment().timeline;
    const SourceStatus& status = m_session.status();
    QString text =
        tr("History: %1 of %2 MiB").arg(mebibytes(status.historyBytes)).arg(status.budgets.memory >> mebibyteShift);
    if (status.isReadOnDemand)
        text = tr("History: a file of %1").arg(locale().formattedDataSize(static_cast<qint64>(status.diskBytes), 1));
    else if (status.diskBytes != 0)
        text = tr("%1, and %2 of %3 on disk")
                   .arg(text, mebibytes(status.diskBytes))
                   .arg(status.budgets.disk >> mebibyteShift);
    if (const std::size_t unbroken = timeline.firstUnbroken(); unbroken != 0 && timeline.damage().empty()) {
        // The oldest stretch is the coarsest, but an edit or a bookmark may cut it short.
        std::uint64_t stride = timeline.strideAt(unbroken);
        for (std::size_t index = 1; index <= std::min<std::size_t>(unbroken, 16); ++index)
            stride = std::max(stride, timeline.strideAt(index));
        // A lesson goes on from where it was left, with nothing between that and its start.
        const bool isResumed = unbroken == 1 && timeline[1]->cause.kind == Cause::Kind::Edit;
        text = isResumed ? tr("%1, from frame %2").arg(text).arg(timeline[1]->frame())
                         : tr("%1, keeping %2").arg(text, resolutionText(stride));
    }
    setText(text);
    setToolTip(plainToolTip(historyText()));
    if (!status.diskProblem.isEmpty() && !std::exchange(m_hasToldOfDisk, true))
        m_session.notify(Notice::Level::Warning,
                         tr("History cannot go to disk, so it is thinned: %1").arg(status.diskProblem));
}

QString MemoryButton::historyText() const
{
    const Timeline& timeline = m_session.moment().timeline;
    const SourceStatus& status = m_session.status();
    QStringList lines{tr("%1 kept.").arg(Counts::moments(timeline.size()))};
    if (timeline.firstUnbroken() != 0)
        lines << tr("%1, and whole from there on.").arg(gapText(timeline));
    if (status.isReadOnDemand) {
        lines << tr("They are read from the file as they are needed; %1 MiB are in memory.")
                     .arg(mebibytes(status.historyBytes));
    } else if (!status.diskProblem.isEmpty()) {
        lines << tr("It cannot go to disk: %1").arg(status.diskProblem);
    } else {
        lines << tr("What the memory cannot hold goes to disk: %1 of %2 MiB.")
                     .arg(mebibytes(status.diskBytes))
                     .arg(status.budgets.disk >> mebibyteShift);
    }
    if (!status.isReadOnDemand && status.historyBytes > status.budgets.memory)
        lines << tr("The start, the latest moment and the bookmarks always stay, and they alone exceed the budget.");
    lines << tr("Click to set the budgets.");
    return lines.join('\n');
}

} // namespace orrery
