#pragma once

#include "inspector/sdk/Moment.h"

#include <QAbstractTableModel>
#include <QColor>
#include <QPointF>

namespace orrery {

/// One line of the timing chart: milliseconds over frame numbers, for the frames in which it ran.
struct TimingSeries {
    QString name;
    QColor color; ///< Invalid for the totals, which are not drawn.
    QList<QPointF> points;
};

/// The ends of the 600 frames to chart: the latest, or else those around the moment. Oldest first.
std::vector<MomentPtr> timedFramesOf(const Moment& moment);

/// A series for each system in run order, then one for whole frames and one for recording.
std::vector<TimingSeries> timingSeriesOf(std::span<const MomentPtr> frames, const ScheduleState& schedule);

class TimingsModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, LastColumn, MeanColumn, P95Column, MaxColumn, ColumnCount };

    void setSeries(const std::vector<TimingSeries>& series);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row {
        QString name;
        QColor color;
        std::vector<double> figures; ///< Last, mean, p95 and max; empty if it has not run.
    };

    std::vector<Row> m_rows;
};

} // namespace orrery
