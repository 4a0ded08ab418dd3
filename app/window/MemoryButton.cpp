#include "app/window/MemoryButton.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <QInputDialog>
#include <QSettings>

namespace orrery {
namespace {

constexpr const char* budgetKey = "history/budgetMiB";
constexpr unsigned mebibyteShift = 20;
constexpr int largestBudget = 1'000'000;

} // namespace

MemoryButton::MemoryButton(Session& session, QSettings& settings) : m_session(session), m_settings(settings)
{
    setObjectName("memory");
    setAutoRaise(true);
    connect(this, &QToolButton::clicked, this, &MemoryButton::askForBudget);
    connect(&session, &Session::statusChanged, this, &MemoryButton::showState);
    if (const int stored = settings.value(budgetKey).toInt(); stored >= 1 && stored <= largestBudget)
        session.submit(request::SetBudget{static_cast<std::size_t>(stored) << mebibyteShift});
    showState();
}

void MemoryButton::askForBudget()
{
    auto* dialog = new QInputDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Memory Budget"));
    dialog->setLabelText(tr("MiB of history to keep. Lowering it thins the history at once."));
    dialog->setIntRange(1, largestBudget);
    dialog->setIntValue(static_cast<int>(m_session.status().budget >> mebibyteShift));
    connect(dialog, &QInputDialog::intValueSelected, this, [this](int mebibytes) {
        m_settings.setValue(budgetKey, mebibytes);
        m_session.submit(request::SetBudget{static_cast<std::size_t>(mebibytes) << mebibyteShift});
    });
    dialog->open();
}

void MemoryButton::showState()
{
    const Moment& moment = m_session.moment();
    const SourceStatus& status = m_session.status();
    const std::size_t unbroken = moment.timeline.firstUnbroken();
    // The oldest stretch is the coarsest, but an edit or a bookmark may cut it short.
    std::uint64_t stride = 0;
    for (std::size_t index = 1; index <= std::min<std::size_t>(unbroken, 16); ++index)
        stride = std::max(stride, moment.timeline.strideAt(index));
    stride = unbroken == 0 ? 0 : std::max(stride, moment.timeline.strideAt(unbroken));
    setText((stride == 0 ? tr("History: %1 of %2 MiB")
                         : tr("History: %1 of %2 MiB, keeping %3").arg("%1", "%2", resolutionText(stride)))
                .arg(QString::number(static_cast<double>(status.historyBytes) / (1U << mebibyteShift), 'f', 1),
                     QString::number(status.budget >> mebibyteShift)));
    setToolTip(plainToolTip(historyText()));
}

QString MemoryButton::historyText() const
{
    const Timeline& timeline = m_session.moment().timeline;
    QStringList lines{tr("%1 kept.").arg(Counts::moments(timeline.size()))};
    if (const std::size_t unbroken = timeline.firstUnbroken(); unbroken != 0)
        lines << tr("History is thinned before frame %1, and whole from there on.").arg(timeline[unbroken]->frame());
    if (m_session.status().historyBytes > m_session.status().budget)
        lines << tr("The start, the latest moment and the bookmarks always stay, and they alone exceed the budget.");
    lines << tr("Click to set the budget.");
    return lines.join('\n');
}

} // namespace orrery
