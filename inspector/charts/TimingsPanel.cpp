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
}

void TimingsPanel::refresh()
{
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
