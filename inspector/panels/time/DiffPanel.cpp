#include "inspector/panels/time/DiffPanel.h"

#include "ecs/history/Divergence.h"
#include "ecs/history/History.h"
#include "inspector/models/Appearance.h"
#include "inspector/models/DiffOutline.h"
#include "inspector/panels/OutlineView.h"
#include "inspector/panels/time/DiffSideBox.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"

#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <QVBoxLayout>

#include <cmath>

namespace orrery {
namespace {

OutlineRow divergenceRow(Session& session, const Divergence& divergence, const DiffSideBox::Side& before,
                         const DiffSideBox::Side& after)
{
    OutlineRow row{{(divergence.exact ? DiffPanel::tr("They first differ at %1")
                                      : DiffPanel::tr("They differ by %1; history before that is thinned"))
                        .arg(momentText(*divergence.culprit))},
                   OutlineRow::Tone::Heading};
    const MomentPtr& own = after.isOnTimeline ? divergence.right : divergence.left;
    if (before.isOnTimeline || after.isOnTimeline)
        row.onClick = [&session, position = own->position] { session.submit(request::Seek{position}); };
    row.icon = namedIcon("fork");
    return row;
}

} // namespace

DiffPanel::DiffPanel(Session& session)
    : Panel(session), m_before(new DiffSideBox(session, "diffBefore", DiffSideBox::Choice::Start)),
      m_after(new DiffSideBox(session, "diffAfter", DiffSideBox::Choice::Current)), m_tolerance(new QLineEdit),
      m_divergence(makeAction(*this, "fork", tr("First Divergence"), {}, [this] { askAnew(); })),
      m_view(new OutlineView(session, "diff", tr("Differences"), {tr("What"), tr("Old"), tr("New")},
                             {"", QString(20, '0'), QString(20, '0')})),
      m_job(errorReporter())
{
    setPaceWhilePlaying(std::chrono::milliseconds(500));
    setShareWhilePlaying(m_job, detailShare);
    m_before->setAccessibleName(tr("The old side"));
    m_after->setAccessibleName(tr("The new side"));
    m_tolerance->setObjectName("diffTolerance");
    m_tolerance->setPlaceholderText(tr("Tolerance"));
    m_tolerance->setAccessibleName(tr("Tolerance"));
    m_tolerance->setToolTip(tr("Floats that differ by no more than this count as the same"));
    m_tolerance->setFixedWidth(columnWidthFor(*this, tr("Tolerance")));
    m_divergence->setCheckable(true);
    m_divergence->setToolTip(
        tr("Compare the two runs from their start, and show the first moment at which they differ"));
    auto* divergence = new QToolButton;
    divergence->setDefaultAction(m_divergence);
    divergence->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    auto* header = new QHBoxLayout;
    header->setContentsMargins(2, 2, 2, 2);
    header->setSpacing(4);
    header->addWidget(m_before, 1);
    header->addWidget(new QLabel("→"));
    header->addWidget(m_after, 1);
    header->addWidget(m_tolerance);
    header->addWidget(divergence);
    column().addLayout(header);
    column().addWidget(m_view);

    for (DiffSideBox* box : {m_before, m_after}) {
        connect(box, &DiffSideBox::sideChanged, this, &DiffPanel::askAnew);
        connect(&session, &Session::statusChanged, box, &DiffSideBox::listChoices);
    }
    connect(m_tolerance, &QLineEdit::textChanged, this, &DiffPanel::askAnew);
    connect(&session, &Session::worldOpened, this, &DiffPanel::askAnew);
    connect(&session, &Session::fileComparisonRequested, this, [this](const QStringList& paths) {
        m_divergence->setChecked(false);
        m_before->select(DiffSideBox::Choice::Current);
        m_after->load(paths);
    });
    connect(&session, &Session::earlierComparisonRequested, this,
            [this](const MomentPtr& earlier, const QString& name) {
                m_divergence->setChecked(false);
                m_before->showFile(History(earlier).timeline(), name);
                m_after->select(DiffSideBox::Choice::Latest);
            });
}

void DiffPanel::askAnew()
{
    m_job.cancel();
    requestRefresh();
}

void DiffPanel::refresh()
{
    m_before->listChoices();
    m_after->listChoices();
    const QString typed = m_tolerance->text().trimmed();
    const double tolerance =
        typed.isEmpty() ? 0 : parseNumber(typed.toStdString()).value_or(Value()).toDouble().value_or(-1);
    if (!std::isfinite(tolerance) || tolerance < 0) {
        m_view->showRows({}, tr("A tolerance is a number that is 0 or more, such as 0.001; \"%1\" is not.").arg(typed));
        return;
    }
    const DiffSideBox::Side before = m_before->side();
    const DiffSideBox::Side after = m_after->side();
    const bool findsDivergence = m_divergence->isChecked();
    if (findsDivergence && before.run.back() == after.run.back()) {
        m_view->showRows({},
                         tr("Both sides are of one run. Choose the abandoned future or a recording for one of them."));
        return;
    }
    m_job.refresh([=, this](const std::stop_token& stop) -> BackgroundJob::Finish {
        const std::optional<Divergence> pair =
            findsDivergence ? firstDivergence(momentsOf(before.run), momentsOf(after.run), tolerance, stop)
                            : Divergence{before.moment, after.moment};
        if (!pair)
            return [this] { m_view->showRows({}, tr("The runs agree at every moment that both have kept.")); };
        const auto difference = freedInBackground(MomentDiff(pair->left, pair->right, tolerance, stop));
        difference->diff.sortByEntity();
        return [=, this] {
            std::vector<OutlineRow> rows = differenceRows(difference, {before.isOnTimeline, after.isOnTimeline});
            if (findsDivergence)
                rows.insert(rows.begin(), divergenceRow(session(), *pair, before, after));
            m_view->showRows(OutlineRow().withChildren(std::move(rows)), tr("No entity or resource differs."));
        };
    });
}

} // namespace orrery
