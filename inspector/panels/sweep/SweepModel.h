#pragma once

#include "inspector/analysis/sweep/SweepReport.h"

#include <QAbstractTableModel>

namespace orrery {

/// A row for each point. Units are in the headings, so that a spreadsheet reads the cells as numbers.
class SweepModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        SizeColumn,
        BatchesColumn,
        ThreadsColumn,
        TimeColumn,
        FrameColumn,
        NoiseColumn,
        NoteColumn,
        ColumnCount
    };

    /// The report may be null. `current` is one of its points, or null. The selection stays while the report does.
    void showReport(std::shared_ptr<const SweepReport> report, const SweepPoint* current);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString cellText(const SweepPoint& point, int column) const;

    std::shared_ptr<const SweepReport> m_report;
    const SweepPoint* m_current = nullptr;
};

} // namespace orrery
