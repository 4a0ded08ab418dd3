#include "inspector/panels/changes/DiffPanel.h"

#include "ecs/history/History.h"
#include "inspector/analysis/Divergence.h"
#include "inspector/panels/changes/ChangeFilterBar.h"
#include "inspector/panels/changes/DiffOutline.h"
#include "inspector/panels/changes/DiffSideBox.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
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

MomentSource momentsWithProgress(const Timeline& run)
{
    return [next = momentsOf(run), taken = 0.0, count = static_cast<double>(run.size())]() mutable {
        BackgroundJob::reportProgress(taken++ / count);
        return next();
    };
}

/// A file with one world has no history.
Past pastOfSide(const DiffSideBox::Side& side)
{
    return side.isOnTimeline || side.run.size() > 1 ? Past(side.run, side.moment->frame()) : Past();
}

/// Empty for the usual pairing by id.
QString pairingNote(const PairBy& used, const PairBy& chosen)
{
    if (used.kind == PairBy::Kind::Id)
        return {};
    return chosen.kind == PairBy::Kind::Automatic
               ? DiffPanel::tr("Entities are paired by name, since they have other ids now.")
               : DiffPanel::tr("Entities are paired by %1.").arg(toQt(printable(used.text())));
}

} // namespace

DiffPanel::DiffPanel(Session& session)
    : Panel(session), m_before(new DiffSideBox(session, "diffBefore", DiffSideBox::Choice::Opened)),
      m_after(new DiffSideBox(session, "diffAfter", DiffSideBox::Choice::Current)), m_tolerance(new QLineEdit),
      m_pairBy(new QComboBox), m_ignored(new QLineEdit),
      m_filter(new ChangeFilterBar(
          session, "diff", column(),
          [this] { return std::vector{m_before->side().moment->schema(), m_after->side().moment->schema()}; })),
      m_divergence(makeAction(*this, "fork", tr("First Divergence"), {}, [this] { askAnew(); })),
      m_view(new OutlineView(session, "diff", tr("Differences"), {tr("What"), tr("Old"), tr("New")},
                             {"", QString(20, '0'), QString(20, '0')})),
      m_job(errorReporter())
{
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
    header->addWidget(divergence);
    header->addLayout(makeRuleRow(), 2);
    column().addLayout(header);
    addTitleAction(widgetAction(*this, m_filter));
    m_job.setTitle(tr("Comparing"), [this] { m_view->showRows({}, tr("Cancelled.")); });
    column().addWidget(m_view);

    for (DiffSideBox* box : {m_before, m_after}) {
        connect(box, &DiffSideBox::sideChanged, this, &DiffPanel::askAnew);
        connect(&session, &Session::statusChanged, box, &DiffSideBox::listChoices);
    }
    connect(m_filter, &ChangeFilterBar::changed, this, &DiffPanel::askAnew);
    connect(m_tolerance, &QLineEdit::textChanged, this, &DiffPanel::askAnew);
    connect(&session, &Session::worldOpened, this, &DiffPanel::askAnew);
}

void DiffPanel::askAnew()
{
    m_job.cancel();
    requestRefresh();
}

QLayout* DiffPanel::makeRuleRow()
{
    m_pairBy->setObjectName("diffPairBy");
    m_pairBy->setAccessibleName(tr("Pair entities by"));
    m_pairBy->setToolTip(tr("What makes two entities the same one. Choose, or type a field such as Guid.value"));
    m_pairBy->addItems({tr("id, or else name"), "id", "name"});
    m_pairBy->setEditable(true);
    m_pairBy->setInsertPolicy(QComboBox::NoInsert);
    m_pairBy->setCompleter(nullptr);
    m_pairBy->lineEdit()->setObjectName("diffPairField");
    m_ignored->setObjectName("diffIgnored");
    m_ignored->setAccessibleName(tr("Fields to ignore"));
    m_ignored->setPlaceholderText(tr("Ignore"));
    m_ignored->setToolTip(tr("Components, resources or fields to leave out, such as Timer, Position.z"));
    connect(m_pairBy, &QComboBox::currentTextChanged, this, &DiffPanel::askAnew);
    connect(m_ignored, &QLineEdit::textChanged, this, &DiffPanel::askAnew);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(8, 0, 0, 0);
    row->setSpacing(4);
    row->addWidget(new QLabel(tr("Pair by")));
    row->addWidget(m_pairBy, 1);
    row->addWidget(m_ignored, 1);
    row->addWidget(m_tolerance);
    return row;
}

DiffRules DiffPanel::typedRules() const
{
    DiffRules rules;
    const QString typed = m_tolerance->text().trimmed();
    rules.tolerance = typed.isEmpty() ? 0 : parseNumber(typed.toStdString()).value_or(Value()).toDouble().value_or(-1);
    if (!std::isfinite(rules.tolerance) || rules.tolerance < 0) {
        throw Error(
            tr("A tolerance is a number that is 0 or more, such as 0.001; \"%1\" is not.").arg(typed).toStdString());
    }
    if (m_pairBy->currentText() != m_pairBy->itemText(0))
        rules.pairBy = PairBy::parse(m_pairBy->currentText().trimmed().toStdString());
    // A comma between brackets or backticks is part of a name.
    static const QRegularExpression field(R"((?:`[^`]*`|\([^)]*\)|<[^>]*>|[^,])+)");
    for (const QRegularExpressionMatch& match : field.globalMatch(m_ignored->text())) {
        if (const QString text = match.captured().trimmed(); !text.isEmpty())
            rules.ignored.push_back(text.toStdString());
    }
    return rules;
}

void DiffPanel::goTo(const Place& place)
{
    if (!place.files.isEmpty()) {
        m_divergence->setChecked(false);
        m_before->select(DiffSideBox::Choice::Current);
        m_after->load(place.files);
    } else if (place.earlier) {
        m_divergence->setChecked(false);
        m_before->showFile(History(place.earlier).timeline(), tr("Before reloading"));
        m_after->select(DiffSideBox::Choice::Latest);
    }
}

void DiffPanel::refresh()
{
    m_before->listChoices();
    m_after->listChoices();
    const DiffSideBox::Side before = m_before->side();
    const DiffSideBox::Side after = m_after->side();
    DiffRules rules;
    try {
        rules = typedRules();
        rules.requireKnownFields(before.moment->schema(), after.moment->schema());
    } catch (const Error& error) {
        m_filter->clearOutcome();
        m_view->showRows({}, toQt(printable(error.what())));
        return;
    }
    const bool findsDivergence = m_divergence->isChecked();
    if (findsDivergence && before.run.back() == after.run.back()) {
        m_filter->clearOutcome();
        m_view->showRows({},
                         tr("Both sides are of one run. Choose the abandoned future or a recording for one of them."));
        return;
    }
    const MomentDiff::Question question{
        .rules = rules, .filter = m_filter->filter(), .pasts = {pastOfSide(before), pastOfSide(after)}};
    const auto compare = [=, this](const std::stop_token& stop) -> BackgroundJob::Finish {
        FilteredDivergence pair{Divergence{before.moment, after.moment}, {}};
        if (findsDivergence) {
            question.filter.requireKnownNames(*before.run.back(), *after.run.back());
            pair = firstFilteredDivergence(momentsWithProgress(before.run), momentsOf(after.run), rules,
                                           question.filter, question.pasts, stop);
        }
        if (!pair.found) {
            return [this, doubt = pair.doubt, isFiltered = !question.filter.empty()] {
                m_filter->clearOutcome(doubt);
                m_view->showRows(
                    {}, isFiltered
                            ? tr("In what passes the filter, the runs agree at every moment that both have kept.")
                            : tr("The runs agree at every moment that both have kept."));
            };
        }
        const auto difference = freedInBackground(MomentDiff(pair.found->left, pair.found->right, question, stop));
        if (!findsDivergence)
            difference->diff.requireAsked();
        return [=, this, divergence = *pair.found, doubt = pair.doubt] {
            m_filter->showOutcome(difference->hiddenCount, doubt.empty() ? difference->diff.note() : doubt);
            std::vector<OutlineRow> rows = differenceRows(difference, {before.isOnTimeline, after.isOnTimeline});
            const QString same = difference->hiddenCount != 0 ? tr("No change passes the filter.")
                                                              : tr("No entity or resource differs.");
            const QString note = pairingNote(difference->diff.whole().pairedBy(), rules.pairBy);
            if (!rows.empty() && !note.isEmpty())
                rows.insert(rows.begin(), OutlineRow{{note}, OutlineRow::Tone::Muted});
            if (findsDivergence)
                rows.insert(rows.begin(), divergenceRow(session(), divergence, before, after));
            m_view->showRows(OutlineRow().withChildren(std::move(rows)), (same + ' ' + note).trimmed());
        };
    };
    m_job.refresh(m_filter->showingErrors(compare, [this] { m_view->showRows({}); }));
}

} // namespace orrery
