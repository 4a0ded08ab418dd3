#include "inspector/panels/changes/DiffPanel.h"

#include "ecs/history/History.h"
#include "inspector/analysis/desync/DivergenceText.h"
#include "inspector/panels/changes/ChangeFilterBar.h"
#include "inspector/panels/changes/DiffOutline.h"
#include "inspector/panels/changes/DiffSideBox.h"
#include "inspector/panels/changes/SpreadView.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QActionGroup>
#include <QLabel>
#include <QLineEdit>
#include <QRegularExpression>
#include <QToolButton>
#include <QVBoxLayout>

#include <cmath>

namespace orrery {
namespace {

QString placeHeading(const RunComparison& runs, const RunPlace& place, const Reach* reach, OpenSide side)
{
    const QString frame = placeFrameText(runs, place, side);
    if (!reach)
        return DiffPanel::tr("At the end of frame %1").arg(frame);
    const QString moment = reachMomentText(runs, *reach, side);
    if (runs.lasting && reach == &runs.reached[*runs.lasting])
        return (reach->exact ? DiffPanel::tr("They part for good at %1")
                             : DiffPanel::tr("They have parted for good by %1"))
            .arg(moment);
    if (reach != &runs.reached.front())
        return DiffPanel::tr("At %1").arg(moment);
    if (differsFromTheOutset(runs))
        return DiffPanel::tr("They already differ in frame %1, the first that both have").arg(frame);
    return (reach->exact ? DiffPanel::tr("They first differ at %1")
                         : DiffPanel::tr("They differ by %1; history before that is thinned"))
        .arg(moment);
}

/// A file with one world has no history.
Past pastOfSide(const DiffSideBox::Side& side)
{
    return side.isOnTimeline || side.run.size() > 1 ? Past(side.run, side.moment->frame()) : Past();
}

} // namespace

DiffPanel::DiffPanel(Session& session)
    : Panel(session), m_before(new DiffSideBox(session, "diffBefore", DiffSideBox::Choice::Opened)),
      m_after(new DiffSideBox(session, "diffAfter", DiffSideBox::Choice::Current)), m_tolerance(new QLineEdit),
      m_pairBy(new QComboBox), m_ignored(new QLineEdit), m_offset(new QLineEdit), m_frameField(new QLineEdit),
      m_alignment(makeAlignmentRow()),
      m_filter(new ChangeFilterBar(
          session, "diff", column(),
          [this] { return std::vector{m_before->side().moment->schema(), m_after->side().moment->schema()}; })),
      m_moments(makeAction(*this, "", tr("Moments"), {}, [this] { askAnew(); })),
      m_divergence(makeAction(*this, "fork", tr("First Divergence"), {}, [this] { askAnew(); })),
      m_run(makeAction(*this, "play", tr("Run It"), {},
                       [this] { m_before->canRun() ? runSide(*m_before, *m_after) : runSide(*m_after, *m_before); })),
      m_notes(makeHintLabel("diffAlignment")),
      m_view(new OutlineView(session, "diff", tr("Differences"), {tr("What"), tr("Old"), tr("New")}, {""})),
      m_spread(new SpreadView(session)), m_job(errorReporter()), m_placeJob(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    m_before->setAccessibleName(tr("The old side"));
    m_after->setAccessibleName(tr("The new side"));
    m_tolerance->setObjectName("diffTolerance");
    m_tolerance->setPlaceholderText(tr("Tolerance"));
    m_tolerance->setAccessibleName(tr("Tolerance"));
    m_tolerance->setToolTip(tr("Floats that differ by no more than this count as the same"));
    m_tolerance->setFixedWidth(columnWidthFor(*this, tr("Tolerance")));
    m_moments->setToolTip(tr("Compare just the two moments"));
    m_divergence->setToolTip(
        tr("Compare the two runs from their start, and show the first moment at which they differ"));
    m_run->setToolTip(tr("Run that world's systems for as many frames as the other side has, and compare the runs"));
    auto* modes = new QActionGroup(this);
    for (QAction* mode : {m_moments, m_divergence})
        modes->addAction(mode)->setCheckable(true);
    m_moments->setChecked(true);
    QToolButton* run = makeTextButton(m_run);
    run->hide();
    connect(m_run, &QAction::enabledChanged, run, &QWidget::setVisible);
    m_run->setEnabled(false);

    auto* header = new QHBoxLayout;
    header->setContentsMargins(2, 2, 2, 2);
    header->setSpacing(4);
    header->addWidget(m_before, 1);
    header->addWidget(new QLabel("→"));
    header->addWidget(m_after, 1);
    header->addWidget(run);
    header->addWidget(makeTextButton(m_moments));
    header->addWidget(makeTextButton(m_divergence));
    header->addLayout(makeRuleRow(), 2);
    header->addWidget(m_alignment);
    column().addLayout(header);
    column().addWidget(m_notes);
    addTitleAction(widgetAction(*this, m_filter));
    m_job.setTitle(tr("Comparing"), [this] { showOnly(tr("Cancelled.")); });
    auto* answer = new QHBoxLayout;
    answer->setSpacing(2);
    answer->addWidget(m_view, 4);
    answer->addWidget(m_spread, 5);
    column().addLayout(answer, 1);

    followSide(*m_before, *m_after);
    followSide(*m_after, *m_before);
    connect(m_spread, &SpreadView::placeChanged, this, &DiffPanel::showPlace);
    connect(m_filter, &ChangeFilterBar::changed, this, &DiffPanel::askAnew);
    connect(m_tolerance, &QLineEdit::textChanged, this, &DiffPanel::askAnew);
    connect(&session, &Session::worldOpened, this, [this] {
        m_moments->setChecked(true);
        showOnly({});
        askAnew();
    });
}

void DiffPanel::followSide(DiffSideBox& box, const DiffSideBox& other)
{
    connect(&box, &DiffSideBox::sideChanged, this, &DiffPanel::askAnew);
    connect(&box, &DiffSideBox::peerChosen, this, [this, &box, &other] { runSide(box, other); });
    connect(&box, &DiffSideBox::runOpened, this, [this, &other] {
        if (other.side().run.size() > 1)
            m_divergence->setChecked(true);
    });
    connect(&session(), &Session::statusChanged, &box, &DiffSideBox::listChoices);
}

void DiffPanel::runSide(DiffSideBox& box, const DiffSideBox& other)
{
    const Timeline run = other.side().run;
    if (run.back()->frame() == run.front()->frame())
        session().notify(Notice::Level::Warning, tr("The other side has no frames yet. Play it first."));
    if (session().status().playing)
        session().submit(request::Hold{});
    box.runTo(run.back()->state.schedule.frame);
}

void DiffPanel::askAnew()
{
    m_job.cancel();
    m_placeJob.cancel();
    m_askedRuns.reset();
    m_isSameQuestion = false;
    requestRefresh();
}

QWidget* DiffPanel::makeAlignmentRow()
{
    m_offset->setObjectName("diffOffset");
    m_offset->setAccessibleName(tr("Offset in frames"));
    m_offset->setPlaceholderText(tr("Offset"));
    m_offset->setToolTip(tr("The frame of the left run that is frame 0 of the right one. Left empty, it is found"));
    m_offset->setFixedWidth(columnWidthFor(*this, tr("Offset") + '0'));
    m_frameField->setObjectName("diffFrameBy");
    m_frameField->setAccessibleName(tr("Field that counts the game's frames"));
    m_frameField->setPlaceholderText(tr("Frame by"));
    m_frameField->setToolTip(tr("The field in which the game counts its frames, such as Tick.number, or \"recorded\" "
                                "for none. Left empty, it is looked for"));
    m_frameField->setFixedWidth(columnWidthFor(*this, QString(11, '0')));
    auto* widget = new QWidget;
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (QLineEdit* line : {m_offset, m_frameField}) {
        row->addWidget(line);
        connect(line, &QLineEdit::textChanged, this, &DiffPanel::askAnew);
    }
    return widget;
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

std::optional<std::int64_t> DiffPanel::typedOffset() const
{
    const QString typed = m_offset->text().trimmed();
    bool isNumber = false;
    const int offset = typed.toInt(&isNumber);
    if (!typed.isEmpty() && !isNumber)
        throw Error(tr("An offset is a whole number of frames, such as -30; \"%1\" is not.").arg(typed).toStdString());
    return isNumber ? std::optional<std::int64_t>(offset) : std::nullopt;
}

void DiffPanel::goTo(const Place& place)
{
    if (!place.files.isEmpty()) {
        m_moments->setChecked(true);
        m_before->select(DiffSideBox::Choice::Current);
        m_after->load(place.files);
    } else if (place.earlier) {
        m_moments->setChecked(true);
        m_before->showFile(History(place.earlier).timeline(), tr("Before reloading"));
        m_after->select(DiffSideBox::Choice::Latest);
    }
}

std::optional<std::size_t> DiffPanel::ownSide() const
{
    if (m_after->side().isOnTimeline)
        return 1;
    return m_before->side().isOnTimeline ? std::optional<std::size_t>(0) : std::nullopt;
}

void DiffPanel::showOnly(const QString& text)
{
    m_placeJob.cancel();
    m_runs.reset();
    m_spread->clear();
    m_notes->hide();
    m_view->showRows({}, text);
}

void DiffPanel::refresh()
{
    m_before->listChoices();
    m_after->listChoices();
    m_run->setEnabled(m_before->canRun() || m_after->canRun());
    const bool comparesRuns = m_divergence->isChecked();
    const auto heading = [&](const DiffSideBox& box, const QString& usual) {
        const QString run = box.side().isOnTimeline ? tr("This run") : box.currentText();
        return comparesRuns ? run : usual;
    };
    m_alignment->setVisible(comparesRuns);
    setMinimumHeight(comparesRuns ? fontMetrics().height() * 12 : 0); // The drawer is too low for a chart.
    m_view->model()->setHeaderData(1, Qt::Horizontal, heading(*m_before, tr("Old")));
    m_view->model()->setHeaderData(2, Qt::Horizontal, heading(*m_after, tr("New")));
    for (int section = 1; section <= 2 && !m_isSameQuestion; ++section)
        m_view->setColumnWidth(section, columnWidthFor(*this, QString(comparesRuns ? 17 : 20, '0')));
    try {
        const DiffRules rules = typedRules();
        const auto schemaOf = [comparesRuns](const DiffSideBox::Side& side) {
            return (comparesRuns ? side.run.back() : side.moment)->schema();
        };
        rules.requireKnownFields(schemaOf(m_before->side()), schemaOf(m_after->side()));
        comparesRuns ? compareWholeRuns(rules) : compareMoments(rules);
    } catch (const Error& error) {
        m_filter->clearOutcome();
        showOnly(toQt(printable(error.what())));
    }
}

void DiffPanel::compareMoments(const DiffRules& rules)
{
    if (!std::exchange(m_isSameQuestion, true) && (m_runs || !m_notes->isHidden()))
        showOnly({});
    const DiffSideBox::Side before = m_before->side();
    const DiffSideBox::Side after = m_after->side();
    const MomentDiff::Question question{
        .rules = rules, .filter = m_filter->filter(), .pasts = {pastOfSide(before), pastOfSide(after)}};
    const auto compare = [=, this](const std::stop_token& stop) -> BackgroundJob::Finish {
        const auto difference = freedInBackground(MomentDiff(before.moment, after.moment, question, stop));
        difference->diff.requireAsked();
        return [=, this] {
            m_filter->showOutcome(difference->hiddenCount, difference->diff.note());
            std::vector<OutlineRow> rows = differenceRows(difference, {before.isOnTimeline, after.isOnTimeline});
            const QString same = difference->hiddenCount != 0 ? tr("No change passes the filter.")
                                                              : tr("No entity or resource differs.");
            const QString note = pairingText(difference->diff.whole().pairedBy().text(), rules.pairBy);
            if (!rows.empty() && !note.isEmpty())
                rows.insert(rows.begin(), OutlineRow{{note}, OutlineRow::Tone::Muted});
            m_view->showRows(OutlineRow().withChildren(std::move(rows)), (same + ' ' + note).trimmed());
        };
    };
    m_job.refresh(m_filter->showingErrors(compare, [this] { m_view->showRows({}); }));
}

void DiffPanel::compareWholeRuns(const DiffRules& rules)
{
    const DiffSideBox::Side before = m_before->side();
    const DiffSideBox::Side after = m_after->side();
    if (before.run.back() == after.run.back()) {
        throw Error(
            tr("Both sides are of one run. Choose the abandoned future or a recording for one of them.").toStdString());
    }
    RunQuestion question{rules, m_filter->filter(), typedOffset(), m_frameField->text().trimmed().toStdString()};
    if (!before.isRecording && !after.isRecording) {
        question.offset = question.offset.value_or(0);
        question.frameField = question.frameField.empty() ? std::string(recordedFrames) : question.frameField;
    }
    const std::array asked{std::pair(before.run.back()->id(), before.run.size()),
                           std::pair(after.run.back()->id(), after.run.size())};
    if (std::exchange(m_askedRuns, asked) == asked)
        return;
    if (!m_isSameQuestion && !m_job.isBusy())
        showOnly(tr("Comparing…"));
    const auto compare = [=, this](const std::stop_token& stop) -> BackgroundJob::Finish {
        try {
            question.filter.requireKnownNames(*before.run.back(), *after.run.back());
            const auto runs =
                freedInBackground(compareRuns(before.run, after.run, question, stop, BackgroundJob::reportProgress));
            return [this, runs, question] { showRuns(runs, question); };
        } catch (const QueryError&) {
            throw;
        } catch (const Error& error) {
            return [this, text = toQt(printable(error.what()))] { showOnly(text); };
        }
    };
    m_job.refresh(m_filter->showingErrors(compare, [this] { showOnly({}); }));
}

void DiffPanel::showRuns(const std::shared_ptr<const RunComparison>& runs, const RunQuestion& question)
{
    const bool isSameQuestion = std::exchange(m_isSameQuestion, true);
    if (runs->reached.empty()) {
        m_filter->clearOutcome(runs->doubt);
        const QString agreement =
            question.filter.empty()
                ? tr("The runs agree at every moment that both have kept.")
                : tr("In what passes the filter, the runs agree at every moment that both have kept.");
        showOnly(runs->first ? agreement : tr("There is nothing to compare."));
    } else {
        m_runs = runs;
        m_spread->showRuns(runs, ownSide(), isSameQuestion);
    }
    const auto name = [this](int section) { return m_view->model()->headerData(section, Qt::Horizontal).toString(); };
    QStringList notes = alignmentNotes(*runs, {name(1), name(2)}, ownSide().value_or(0));
    const RunPlace place = runs->reached.empty() ? runs->last.value_or(RunPlace()) : runs->reached.front().place;
    notes << pairingText(runs->pairedBy(place), question.rules.pairBy);
    showHint(*m_notes, notes.join(' ').trimmed().toStdString());
}

void DiffPanel::showPlace()
{
    const std::optional<std::size_t> own = ownSide();
    const RunPlace place = m_spread->place();
    const QString heading = placeHeading(*m_runs, place, m_spread->reach(), own);
    const auto load = [=, this, runs = m_runs](const std::stop_token& stop) -> BackgroundJob::Finish {
        const auto difference = freedInBackground(MomentDiff(runs->diffAt(place, stop), stop));
        return [=, this] {
            m_filter->showOutcome(difference->hiddenCount, runs->doubt.empty() ? difference->diff.note() : runs->doubt);
            SelectableSides selects{own == 0, own == 1};
            OutlineRow top{.cells = {heading}, .tone = OutlineRow::Tone::Heading, .icon = namedIcon("fork")};
            if (own) {
                selects.onClick = [this, position = place.positions[*own]] {
                    session().submit(request::Seek{position});
                };
                selects.blame = [this](const Subject& subject) { m_spread->showBlame(subject); };
                top.onClick = [this] { m_spread->goThere(); };
            }
            std::vector<OutlineRow> rows = differenceRows(difference, selects);
            if (rows.empty())
                rows.push_back({{tr("The runs agree here.")}, OutlineRow::Tone::Muted});
            rows.insert(rows.begin(), top);
            if (const std::optional<std::size_t> lasting = runs->lasting;
                lasting && place.step < runs->reached[*lasting].place.step) {
                const Reach& later = runs->reached[*lasting];
                rows.push_back(OutlineRow{.cells = {placeHeading(*runs, later.place, &later, own)},
                                          .tone = OutlineRow::Tone::Heading,
                                          .onClick = [this, lasting] { m_spread->pickReach(*lasting); },
                                          .icon = namedIcon("right")});
            }
            m_view->showRows(OutlineRow().withChildren(std::move(rows)));
        };
    };
    m_placeJob.restart(m_filter->showingErrors(load, [this] { m_view->showRows({}); }));
}

} // namespace orrery
