#include "inspector/panels/timeline/TimelinePanel.h"

#include "inspector/panels/timeline/BatchChart.h"
#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/panels/timeline/FrameSummary.h"
#include "inspector/panels/timeline/MatchFinder.h"
#include "inspector/panels/timeline/MatchLane.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"

#include <QBoxLayout>
#include <QLabel>

namespace orrery {

TimelinePanel::TimelinePanel(Session& session)
    : Panel(session), m_run(new QWidget), m_frames(new FrameChart(session)), m_matches(new MatchFinder(session, this)),
      m_lane(new MatchLane(*m_matches, *m_frames)), m_batches(new BatchChart(session)),
      m_summary(makePlainLabel("frameSummary")), m_hint(makeHintLabel("threadsHint")), m_job(errorReporter())
{
    setShareWhilePlaying(m_job, pictureShare);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusProxy(m_frames);
    m_summary->setContentsMargins(6, 0, 6, 2);
    auto* charts = new QHBoxLayout;
    auto* run = new QVBoxLayout(m_run);
    run->setContentsMargins({});
    run->setSpacing(0);
    run->addWidget(m_lane);
    run->addWidget(m_frames, 1);
    m_lane->hide();
    m_frames->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (const auto& [chart, share] : {std::pair<QWidget*, int>(m_run, 3), {m_batches, 2}}) {
        chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        charts->addWidget(chart, share);
    }
    column().addLayout(charts, 1);
    m_hint->setAlignment(Qt::AlignRight); // Under the threads' lanes.
    column().addWidget(m_hint);
    column().addWidget(m_summary);

    connect(m_frames, &FrameChart::lookChanged, this, &TimelinePanel::requestRefresh);
    connect(m_frames, &FrameChart::frameEntered, this, [this] { enterFrame(true); });
    connect(m_batches, &BatchChart::frameEntered, this, [this] { enterFrame(true); });
    connect(m_batches, &BatchChart::frameLeft, this, [this] { enterFrame(false); });
    connect(m_matches, &MatchFinder::changed, this, &TimelinePanel::showOrHideLane);
    connect(&session, &Session::pickChanged, this, &TimelinePanel::requestRefresh);
    connect(&session, &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_isInsideFrame = false;
        m_frames->showPicture(std::make_shared<const FramePicture>());
        m_frames->showWholeRun();
    });
    makeAction(*this, "fit", tr("Show the Whole Run"), {}, [this] {
        m_isInsideFrame = false;
        m_frames->showWholeRun();
    });
    m_frames->addActions(actions());
    m_batches->addActions(actions());
}

bool TimelinePanel::hasTimings() const
{
    return session().whyNot(Ability::ShowTimings).isEmpty() && !session().world().schedule().systems.empty();
}

bool TimelinePanel::hasFrames() const
{
    const Timeline& timeline = session().moment().timeline;
    return hasTimings() || timeline.front()->frame() != timeline.back()->frame();
}

QSize TimelinePanel::sizeHint() const
{
    if (hasTimings())
        return {0, QWIDGETSIZE_MAX / 2};
    int height = m_frames->minimumHeight();
    for (const QWidget* part : std::array<const QWidget*, 2>{m_lane, m_summary})
        height += part->isHidden() ? 0 : part->sizeHint().height();
    return {0, hasFrames() ? height : 0};
}

/// It stays while the query is broken, so that typing does not make the chart jump.
void TimelinePanel::showOrHideLane()
{
    m_lane->setVisible(m_matches->isOn() && m_matches->hasQuery());
}

void TimelinePanel::enterFrame(bool isInside)
{
    m_isInsideFrame = isInside;
    requestRefresh();
}

void TimelinePanel::refresh()
{
    const Moment& moment = session().moment();
    const bool hasBatches = hasTimings() && session().whyNot(Ability::ShowBatches).isEmpty();
    m_batches->setVisible(hasBatches);
    m_run->setVisible(hasFrames() && !(hasBatches && m_isInsideFrame));
    m_summary->setVisible(!moment.world->schedule().systems.empty());
    showHint(*m_hint, hasBatches ? moment.world->info().provenance.hint("threads") : "");
    if (hasBatches)
        m_batches->followMoment();
    QString note = session().whyNot(Ability::ShowTimings);
    if (const std::shared_ptr<const ScriptPause>& pause = moment.pause) {
        note = tr("Paused in %1, in batch %2 of %3.")
                   .arg(toQt(printable(pause->place.system)), QString::number(pause->place.batch + 1),
                        QString::number(pause->place.batchCount));
    }
    m_job.refresh([this, timeline = moment.timeline, index = moment.index, note, look = m_frames->nextLook(),
                   earlier = m_frames->sharedPicture()](const std::stop_token& stop) {
        return
            [this, summary = note.isEmpty() ? frameSummary(timeline, index) : note,
             picture = std::make_shared<const FramePicture>(FramePicture::paint(timeline, look, stop, earlier.get()))] {
                m_frames->showPicture(picture);
                m_lane->update();
                m_summary->setText(summary);
            };
    });
}

} // namespace orrery
