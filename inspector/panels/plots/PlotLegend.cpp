#include "inspector/panels/plots/PlotLegend.h"

#include "inspector/panels/plots/PlotText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include <cmath>

namespace orrery {

PlotLegend::PlotLegend(Session& session) : m_session(session)
{
    setObjectName("plotLegend");
    setAccessibleName(tr("Legend of the plot"));
    setHeaderLabels({tr("Series"), tr("Value")});
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setFrameShape(QFrame::NoFrame);
    setTextElideMode(Qt::ElideMiddle);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);

    QAction* edit = makeAction(*this, "edit", tr("Edit Its Query"), {}, [this] {
        if (const std::optional<Entry> entry = currentEntry())
            Q_EMIT editWanted(entry->query);
    });
    edit->setShortcuts({Qt::Key_F2, Qt::Key_Return});
    makeAction(*this, "close", tr("Remove From the Plot"), QKeySequence::Delete, [this] {
        if (const std::optional<Entry> entry = currentEntry())
            Q_EMIT removalWanted(entry->query,
                                 entry->series ? std::optional(entry->series->facts().column) : std::nullopt);
    });
    connect(this, &QAbstractItemView::doubleClicked, edit, &QAction::trigger);
    connect(this, &QTreeWidget::itemChanged, this, &PlotLegend::followBox);
    connect(&session, &Session::momentChanged, this, &PlotLegend::showValues);
    connect(&session, &Session::worldOpened, this, [this] { m_hidden.clear(); });
}

std::optional<PlotLegend::Entry> PlotLegend::currentEntry() const
{
    const int row = currentIndex().row();
    return row < 0 ? std::nullopt : std::optional(m_entries.at(static_cast<std::size_t>(row)));
}

void PlotLegend::showQueries(const std::vector<QuerySeriesPtr>& queries)
{
    const QScopedValueRollback filling(m_isFilling, true);
    const std::vector<Entry> before = std::exchange(m_entries, {});
    for (const PlottedSeries& series : seriesOf(queries))
        m_entries.push_back({series.source->text(), series});
    for (const QuerySeriesPtr& query : queries) {
        if (query->series().empty())
            m_entries.push_back({query->text()});
    }
    // Rows stay, so that the current one does while the world plays.
    while (std::cmp_greater(topLevelItemCount(), m_entries.size()))
        delete takeTopLevelItem(topLevelItemCount() - 1);
    for (int row = 0; const auto& [query, series] : m_entries) {
        QTreeWidgetItem* item = row < topLevelItemCount() ? topLevelItem(row) : new QTreeWidgetItem(this);
        ++row;
        const QString name = series ? series->facts().name : toQt(printable(query));
        const QColor color = series ? categoryColor(series->color) : warningColor();
        item->setText(0, name);
        item->setToolTip(0, plainToolTip(name + '\n' + toQt(query)));
        if (item->data(0, Qt::UserRole) != QVariant(color)) {
            item->setData(0, Qt::UserRole, color);
            item->setIcon(0, namedIcon(series ? "swatch" : "warning", color));
        }
        const Qt::CheckState box = series && m_hidden.contains(series->key()) ? Qt::Unchecked : Qt::Checked;
        item->setData(0, Qt::CheckStateRole, series ? QVariant(box) : QVariant());
    }
    const auto added = std::ranges::find_if(m_entries, [&before](const Entry& entry) {
        return std::ranges::count(before, entry.query, &Entry::query) == 0;
    });
    if (added != m_entries.end())
        scrollToItem(topLevelItem(static_cast<int>(added - m_entries.begin())), PositionAtTop);
    setColumnWidth(1, columnWidthFor(*this, "-0.0000000e+00"));
    showValues();
}

void PlotLegend::showValues()
{
    const std::uint64_t frame = m_session.moment().recorded()->frame();
    for (int row = 0; const Entry& entry : m_entries) {
        QTreeWidgetItem& item = *topLevelItem(row++);
        // While the world plays, the frame on show may have yet to be read.
        const bool isRead = entry.series && frame <= entry.series->source->lastFrame();
        const Value* value = isRead ? entry.series->valueAt(frame) : nullptr;
        const QString text = isRead ? plottedValueText(m_session.world(), value) : QString();
        const double* real = value ? value->as<double>() : nullptr;
        item.setText(1, real && std::isfinite(*real) ? QString::number(*real, 'g', 8) : text);
        item.setToolTip(1, plainToolTip(tr("At the end of frame %1: %2").arg(QString::number(frame), text)));
    }
}

void PlotLegend::followBox(const QTreeWidgetItem* item, int column)
{
    if (m_isFilling || column != 0)
        return;
    if (const std::optional<PlottedSeries>& series =
            m_entries.at(static_cast<std::size_t>(indexFromItem(item).row())).series) {
        if (item->checkState(0) == Qt::Checked)
            m_hidden.erase(series->key());
        else
            m_hidden.insert(series->key());
        Q_EMIT hiddenChanged();
    }
}

} // namespace orrery
