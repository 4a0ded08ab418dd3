#include "inspector/panels/blame/BlamePanel.h"

#include "ecs/record/ScriptReplay.h"
#include "inspector/panels/blame/FieldChart.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QLabel>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {
namespace {

constexpr int placeColumn = 4;

std::optional<double> plottedValue(const std::optional<Value>& value)
{
    if (const bool* truth = value ? value->as<bool>() : nullptr)
        return *truth ? 1 : 0;
    return value ? value->toDouble() : std::nullopt;
}

std::vector<FieldChart::Sample> samplesOf(const Timeline& timeline, const Subject& subject,
                                          const std::vector<Revision>& revisions)
{
    const RecordedMoment& start = *timeline.front();
    Revision first;
    first.position = start.position;
    first.frame = start.frame();
    first.author.kind = Author::Kind::Start;
    first.after = subject.in(start).read();
    std::vector<const Revision*> plotted;
    std::vector<double> values;
    for (std::size_t i = 0; i <= revisions.size(); ++i) {
        const Revision& revision = i == 0 ? first : revisions[i - 1];
        if (const std::optional<double> value = plottedValue(revision.after)) {
            plotted.push_back(&revision);
            values.push_back(*value);
        }
    }
    std::vector<FieldChart::Sample> samples;
    for (const std::size_t i : FieldChart::worthPlotting(values)) {
        const Revision& revision = *plotted[i];
        samples.push_back({static_cast<double>(revision.frame), values[i], revision.position,
                           BlamePanel::tr("Frame %1, %2: %3")
                               .arg(frameText(revision.author, revision.sinceFrame, revision.frame),
                                    toQt(printable(revision.author.text())), valueSummary(start, revision.after))});
    }
    return samples;
}

} // namespace

BlamePanel::BlamePanel(Session& session)
    : Panel(session), m_title(makePlainLabel("blameTitle")),
      m_findOrigin(makeAction(*this, "origin", tr("Find Origin"), {}, [this] { findOrigin(); })),
      m_why(makeAction(*this, "why", tr("Why This Value?"), {},
                       [this] { this->session().show({.panel = "causes", .field = m_subject}); })),
      m_watch(makeAction(*this, "breakpoint", tr("Break When It Changes"), {},
                         [this] {
                             if (m_subject)
                                 this->session().watch(*m_subject);
                         })),
      m_chart(new FieldChart), m_view(new OutlineView(session, "blame", tr("Changes of the field"),
                                                      {tr("Frame"), tr("System"), tr("Old"), tr("New"), tr("Place")},
                                                      {"000000000", "", "", "", ""})),
      m_hint(makeHintLabel("placesHint")), m_job(errorReporter()), m_originJob(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    m_job.setTitle(tr("Searching the field's history"), [this] { setSubject(std::nullopt); });
    m_originJob.setTitle(tr("Looking for the origin"));
    addTitleAction(widgetAction(*this, m_title));
    addTitleAction(widgetAction(*this, makeTextButton(m_findOrigin)));
    addTitleAction(widgetAction(*this, makeTextButton(m_why)));
    addTitleAction(m_watch);
    auto* splitter = new QSplitter;
    splitter->addWidget(m_view);
    splitter->addWidget(m_chart);
    splitter->setSizes({600, 400});
    column().addWidget(splitter, 1);
    column().addWidget(m_hint);
    m_view->setColumnHidden(placeColumn, true);

    connect(m_chart, &FieldChart::positionPicked, this, [this](quint64 position) { jumpTo(position)(); });
    connect(&session, &Session::worldOpened, this, [this] { setSubject(std::nullopt); });
}

void BlamePanel::setSubject(std::optional<Subject> subject)
{
    m_job.cancel();
    m_originJob.cancel();
    m_subject = std::move(subject);
    m_scanned = {};
    m_revisions.reset();
    m_origin.reset();
    m_revealed.reset();
    requestRefresh();
}

void BlamePanel::goTo(const Place& place)
{
    if (place.field)
        setSubject(place.field);
    if (place.findsOrigin)
        findOrigin();
}

void BlamePanel::refresh()
{
    const Moment& moment = session().moment();
    const Timeline& timeline = moment.timeline;
    if (m_subject && !timeline.back()->knows(m_subject->field.type))
        m_subject.reset(); // It belonged to another future.
    if (m_origin && !timeline.holds(m_originAskedAt))
        m_origin.reset();

    m_findOrigin->setEnabled(m_subject && holdsNonFinite(m_subject->in(*moment.world)));
    showHint(*m_hint, moment.world->info().provenance.hint("places"));
    m_why->setEnabled(m_subject.has_value());
    m_watch->setEnabled(m_subject.has_value());
    m_chart->setVisible(m_subject.has_value());
    if (m_subject && moment.world->knows(m_subject->field.type))
        m_chart->setLineColor(typeColor(moment.world->schema(), m_subject->field.type));
    m_chart->setCurrentFrame(static_cast<double>(moment.recorded()->frame()));
    m_title->setText(
        !m_subject ? QString()
                   : subjectText(m_subject->in(*moment.world) ? *moment.recorded() : *timeline.back(), *m_subject));
    showRows();
    if (!m_subject || m_scanned == std::pair(timeline.back()->id(), timeline.size()))
        return;
    m_scanned = {timeline.back()->id(), timeline.size()};
    m_job.refresh([this, timeline, subject = *m_subject](const std::stop_token& stop) {
        const auto revisions = std::make_shared<const std::vector<Revision>>(
            blame(timeline, subject, stop, BackgroundJob::reportProgress));
        // The plot spans the time in which the field was there.
        const bool comes = !revisions->empty() && !revisions->front().before;
        const bool goes = !revisions->empty() && !revisions->back().after;
        const bool hasPlaces =
            std::ranges::any_of(*revisions, [](const Revision& revision) { return !revision.author.place.empty(); });
        return [this, revisions, hasPlaces, samples = samplesOf(timeline, subject, *revisions),
                first = comes ? revisions->front().frame : timeline.front()->frame(),
                last = goes ? revisions->back().frame : timeline.back()->frame()] {
            m_revisions = revisions;
            m_view->setColumnHidden(placeColumn, !hasPlaces);
            m_revealed.reset();
            m_chart->setSamples(samples, static_cast<double>(first), static_cast<double>(last));
            showRows();
        };
    });
}

void BlamePanel::findOrigin()
{
    if (!m_subject)
        return;
    m_originAskedAt = session().moment().recorded()->id();
    m_originJob.restart([this, moment = session().moment(), subject = *m_subject,
                         makeScript = session().catalog().host({}).makeSystem](const std::stop_token& stop) {
        return [this, timeline = moment.timeline,
                trail = orrery::findOrigin(moment.timeline, moment.index, subject, stop, scriptReplayer(makeScript))] {
            showOrigin(trail, timeline);
        };
    });
}

void BlamePanel::showOrigin(const OriginTracker::Trail& trail, const Timeline& timeline)
{
    if (trail.steps.empty()) {
        m_origin = {{tr("It is finite at this moment, so there is no origin to find.")}, OutlineRow::Tone::Muted};
        showRows();
        return;
    }
    std::vector<OutlineRow> steps;
    for (const Appearance& step : trail.steps) {
        const MomentPtr world = timeline.at(step.position);
        if (&step == &trail.steps.back() && trail.leftOut != 0)
            steps.push_back({{tr("… %1 more steps …").arg(trail.leftOut)}, OutlineRow::Tone::Muted});
        steps.push_back(
            {.cells = {appearanceText(*world, step)}, .entity = step.subject.entity, .onClick = jumpTo(step.position)});
    }
    m_origin = steps.back();
    const Author& author = trail.steps.back().author;
    QString heading =
        std::ranges::any_of(trail.steps, &Appearance::isGuess) ? tr("Likely origin: %1") : tr("Origin: %1");
    if (author.kind == Author::Kind::Unknown && author.among.empty())
        heading = tr("The trail ends in thinned history: %1");
    m_origin->cells = QStringList{heading.arg(steps.back().cells.front())};
    m_origin->tone = OutlineRow::Tone::Heading;
    m_origin->icon = namedIcon("origin", errorColor());
    m_origin->withChildren(std::move(steps));
    showRows();
    m_view->scrollToTop();
}

void BlamePanel::showRows()
{
    const Moment& moment = session().moment();
    std::vector<OutlineRow> sections;
    if (m_origin)
        sections.push_back(*m_origin);
    if (m_revisions && moment.timeline.firstUnbroken() != 0) {
        sections.push_back(
            {{tr("%1: changes there may be missing.").arg(gapText(moment.timeline))}, OutlineRow::Tone::Warning});
    }
    if (const QString caveat =
            m_subject && m_revisions ? unseenValueText(*moment.world, m_subject->field.type) : QString();
        !caveat.isEmpty())
        sections.push_back({{caveat}, OutlineRow::Tone::Warning});
    const std::size_t count = m_revisions ? m_revisions->size() : 0;
    const auto revisionRow = [this, revisions = m_revisions, now = moment.recorded()](std::size_t i) {
        const Revision& revision = (*revisions)[i];
        OutlineRow row{.cells = {frameText(revision.author, revision.sinceFrame, revision.frame),
                                 authorText(*now, revision.author), valueSummary(*now, revision.before),
                                 valueSummary(*now, revision.after), toQt(printable(revision.author.place))},
                       .onClick = jumpTo(revision.position)};
        if (revision.position > now->position)
            row.tone = OutlineRow::Tone::Muted;
        else if (i + 1 == revisions->size() || (*revisions)[i + 1].position > now->position)
            row.tone = OutlineRow::Tone::Heading; // The change that gave it the value on show.
        return row;
    };
    const OutlineRow listed = OutlineRow().withChildren(count, revisionRow);
    OutlineRow root{.childCount = sections.size() + listed.childCount};
    root.childAt = [sections, listed](std::size_t i) {
        return i < sections.size() ? sections[i] : listed.childAt(i - sections.size());
    };
    QString whenEmpty = tr("Click the clock beside a field in the Selection to see who changed it.");
    if (m_subject)
        whenEmpty = m_revisions ? tr("Nothing has changed it.") : tr("Searching…");
    m_view->showRows(std::move(root), whenEmpty);
    const std::uint64_t now = moment.recorded()->position;
    if (count == 0 || std::exchange(m_revealed, now) == now || m_origin)
        return;
    const auto later = std::ranges::upper_bound(*m_revisions, now, {}, &Revision::position);
    m_view->revealChild(static_cast<int>(sections.size()),
                        static_cast<std::size_t>(std::max<std::ptrdiff_t>(later - m_revisions->begin() - 1, 0)), count);
}

std::function<void()> BlamePanel::jumpTo(std::uint64_t position) const
{
    return [this, position] { session().submit(request::Seek{position}); };
}

} // namespace orrery
