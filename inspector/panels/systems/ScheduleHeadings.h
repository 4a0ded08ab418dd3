#pragma once

#include "inspector/widgets/CellDelegate.h"

#include <map>

namespace orrery {

/// Draws a schedule's name above the first of its systems. A column for it would leave their names no room.
class ScheduleHeadings final : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    /// By row. False if they are the same as before.
    bool setHeadings(const std::map<int, QString>& headings) { return std::exchange(m_headings, headings) != headings; }
    [[nodiscard]] const std::map<int, QString>& headings() const { return m_headings; }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    std::map<int, QString> m_headings;
};

} // namespace orrery
