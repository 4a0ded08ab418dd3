#include "inspector/charts/TimingsPanel.h"

#include "inspector/charts/TimingChart.h"

#include <QHeaderView>
#include <QSplitter>
#include <QTreeView>
#include <QVBoxLayout>

namespace orrery {

TimingsPanel::TimingsPanel(Session& session) : Panel(session), m_chart(new TimingChart), m_splitter(new QSplitter)
{
    QTreeView* table = makeRowView(m_model, "timingTable", tr("Timing figures"));
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->header()->setSectionResizeMode(TimingsModel::NameColumn, QHeaderView::Stretch);
    for (int section = TimingsModel::LastColumn; section < TimingsModel::ColumnCount; ++section)
        table->setColumnWidth(section, columnWidthFor(*table, "00.000") - 4);
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(table);
    m_splitter->setStretchFactor(0, 1);
    column().addWidget(m_splitter);

    // Redrawing every line at display rate takes a third of a core from the very threads being measured.
    m_pacing.setSingleShot(true);
    m_pacing.setInterval(250);
    const auto catchUp = [this] {
        if (m_behind)
            requestRefresh();
    };
    connect(&m_pacing, &QTimer::timeout, this, catchUp);
    connect(&session, &Session::statusChanged, this, catchUp);
}

void TimingsPanel::refresh()
{
    m_behind = session().status().playing && m_pacing.isActive();
    if (m_behind)
        return;
    m_pacing.start();
    std::vector<TimingSeries> series = timingSeriesOf(session().moment());
    m_model.setSeries(series);
    m_chart->setTimings(std::move(series), session().moment().timings);
}

void TimingsPanel::resizeEvent(QResizeEvent* /*event*/)
{
    const int tableWidth = columnWidthFor(*this, QString(42, '0'));
    const bool sideBySide = width() > height() * 5 / 4;
    m_splitter->setOrientation(sideBySide ? Qt::Horizontal : Qt::Vertical);
    m_splitter->setSizes(sideBySide ? QList{width() - tableWidth, tableWidth} : QList{height() / 2, height() / 2});
}

} // namespace orrery
