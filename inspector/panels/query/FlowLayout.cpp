#include "inspector/panels/query/FlowLayout.h"

namespace orrery {

QLayoutItem* FlowLayout::itemAt(int index) const
{
    return index >= 0 && index < count() ? m_items[static_cast<std::size_t>(index)].get() : nullptr;
}

QLayoutItem* FlowLayout::takeAt(int index)
{
    if (!itemAt(index))
        return nullptr;
    QLayoutItem* item = m_items[static_cast<std::size_t>(index)].release();
    m_items.erase(m_items.begin() + index);
    return item;
}

int FlowLayout::heightForWidth(int width) const
{
    int height = 0;
    for (const QRect& place : placesWithin(width))
        height = std::max(height, place.bottom() + 1);
    return height;
}

QSize FlowLayout::minimumSize() const
{
    QSize size(0, 0);
    for (const auto& item : m_items)
        size = size.expandedTo(item->sizeHint());
    return size;
}

void FlowLayout::setGeometry(const QRect& area)
{
    QLayout::setGeometry(area);
    const std::vector<QRect> places = placesWithin(area.width());
    for (std::size_t i = 0; i < places.size(); ++i)
        m_items[i]->setGeometry(places[i].translated(area.topLeft()));
}

std::vector<QRect> FlowLayout::placesWithin(int width) const
{
    // One height for all lines keeps their items centred on each other.
    const int lineHeight = minimumSize().height();
    std::vector<QRect> places;
    QPoint next;
    for (const auto& item : m_items) {
        const QSize size = item->sizeHint();
        if (next.x() > 0 && next.x() + size.width() > width)
            next = {0, next.y() + lineHeight + m_gap};
        places.emplace_back(next + QPoint(0, (lineHeight - size.height()) / 2), size);
        next.rx() += size.width() + m_gap;
    }
    return places;
}

} // namespace orrery
