#include "inspector/panels/timings/TimingsPanel.h"

#include "inspector/panels/timings/TimingChart.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QHeaderView>
#include <QLabel>
#include <QSplitter>
#include <QTreeView>
#include <QVBoxLayout>

namespace orrery {
namespace {

bool isSplitAlike(const RecordedMoment& one, const RecordedMoment& other)
{
    const auto sameBatches = [&other](const SystemInfo& system) {
        const SystemInfo* namesake = other.system(system.name);
        return !namesake || namesake->settings.batchSize == system.settings.batchSize;
    };
    const auto& arrangement = one.state.schedule.arrangement;
    return one.frameTrace->threadCount == other.frameTrace->threadCount &&
           (arrangement == other.state.schedule.arrangement || std::ranges::all_of(arrangement->systems, sameBatches));
}

} // namespace

TimingsPanel::TimingsPanel(Session& session)
    : Panel(session), m_chart(new TimingChart), m_splitter(new QSplitter), m_obstacle(makePlainLabel("noTimings"))
{
    QTreeView* table = makeRowView(m_model, "timingTable", tr("Timing figures"));
    table->setSelectionMode(QAbstractItemView::NoSelection);
    keepEndsInSight(*table, TimingsModel::NameColumn);
    table->header()->setSectionResizeMode(TimingsModel::NameColumn, QHeaderView::Stretch);
    for (int section = TimingsModel::LastColumn; section < TimingsModel::ColumnCount; ++section)
        table->setColumnWidth(section, columnWidthFor(*table, "000.000") - 4);
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(table);
    m_splitter->setStretchFactor(0, 1);
    column().addWidget(m_splitter);
    m_obstacle->setAlignment(Qt::AlignCenter);
    m_obstacle->setWordWrap(true);
    setTextColor(*m_obstacle, mutedColor());
    column().addWidget(m_obstacle);

    // Redrawing every line at display rate takes a third of a core from the very threads being measured.
    setPaceWhilePlaying(std::chrono::milliseconds(250));
    connect(m_chart, &TimingChart::momentPicked, &session,
            [&session](const request::Seek& seek) { session.submit(seek); });
}

void TimingsPanel::refresh()
{
    m_obstacle->setText(session().whyNot(Ability::ShowTimings));
    m_obstacle->setVisible(!m_obstacle->text().isEmpty());
    m_splitter->setVisible(m_obstacle->text().isEmpty());
    const Moment& moment = session().moment();
    std::vector<MomentPtr> frames = timedFramesOf(moment);
    std::vector<MomentPtr> sofar = frames;
    std::erase_if(sofar, [&](const MomentPtr& end) { return end->position > moment.recorded()->position; });
    if (moment.recorded()->inFrame())
        sofar.push_back(moment.recorded());
    // Someone who tries batch sizes or thread counts needs figures of the present ones alone.
    const auto other = std::ranges::find_if(
        sofar.rbegin(), sofar.rend(), [&sofar](const MomentPtr& end) { return !isSplitAlike(*end, *sofar.back()); });
    sofar.erase(sofar.begin(), other.base());
    m_model.setSeries(timingSeriesOf(sofar, moment.world->schedule()));
    std::vector<TimingSeries> series = timingSeriesOf(frames, moment.world->schedule());
    m_chart->setTimings(std::move(series), std::move(frames), moment.timeline);
    m_chart->setCurrentFrame(moment.isLatest() ? std::nullopt
                                               : std::optional(static_cast<double>(moment.recorded()->frame())));
}

void TimingsPanel::resizeEvent(QResizeEvent* /*event*/)
{
    const int tableWidth = columnWidthFor(*this, QString(45, '0'));
    const bool sideBySide = width() > height() * 5 / 4;
    m_splitter->setOrientation(sideBySide ? Qt::Horizontal : Qt::Vertical);
    m_splitter->setSizes(sideBySide ? QList{width() - tableWidth, tableWidth} : QList{height() / 2, height() / 2});
}

} // namespace orrery
