#include "inspector/panels/systems/ScheduleHeadings.h"

#include "inspector/widgets/Appearance.h"

#include <QPainter>

namespace orrery {

QSize ScheduleHeadings::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    return CellDelegate::sizeHint(option, index) +
           QSize(0, m_headings.contains(index.row()) ? option.fontMetrics.height() : 0);
}

void ScheduleHeadings::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    QStyleOptionViewItem cell = option;
    if (const auto heading = m_headings.find(index.row()); heading != m_headings.end()) {
        QRect strip = option.rect;
        strip.setHeight(option.fontMetrics.height());
        cell.rect.setTop(strip.bottom() + 1);
        painter->save();
        painter->fillRect(strip, option.palette.alternateBase());
        painter->setPen(mutedColor());
        strip.adjust(4, 0, 0, 0);
        if (index.column() == 0)
            painter->drawText(strip, Qt::AlignLeft | Qt::TextSingleLine,
                              option.fontMetrics.elidedText(heading->second, Qt::ElideMiddle, strip.width()));
        painter->restore();
    }
    CellDelegate::paint(painter, cell, index);
}

} // namespace orrery
