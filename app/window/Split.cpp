#include "app/window/Split.h"

#include <algorithm>

namespace orrery {

Split::Split(const QString& name, Qt::Orientation orientation, std::vector<Part> parts, SizeOf sizeOf)
    : QSplitter(orientation), m_parts(std::move(parts)), m_sizeOf(std::move(sizeOf))
{
    setObjectName(name);
    setChildrenCollapsible(false);
    setHandleWidth(3);
    for (const Part& part : m_parts)
        addWidget(part.widget);
    connect(this, &QSplitter::splitterMoved, this, [this] {
        const QList<int> pixels = sizes();
        for (int part = 0; part < count(); ++part) {
            // One that is as small as its contents says nothing of how large it may grow.
            if (!widget(part)->isHidden() &&
                (m_parts[static_cast<std::size_t>(part)].fit != Fit::Snug || pixels[part] != m_shared.value(part)))
                Q_EMIT partResized(widget(part)->objectName(),
                                   static_cast<double>(pixels[part]) / fontMetrics().height());
        }
        m_shared = pixels;
    });
}

void Split::arrange()
{
    for (const Part& part : m_parts) {
        if (auto* inner = qobject_cast<Split*>(part.widget))
            inner->arrange();
    }
    setHidden(std::ranges::all_of(m_parts, &QWidget::isHidden, &Part::widget));
    shareOut();
}

void Split::resizeEvent(QResizeEvent* event)
{
    QSplitter::resizeEvent(event);
    m_shared.clear();
    shareOut();
}

int Split::along(QSize size) const
{
    return orientation() == Qt::Horizontal ? size.width() : size.height();
}

void Split::shareOut()
{
    constexpr double widestSide = 0.38;
    std::vector<double> wanted;
    double room = along(size()) + handleWidth();
    double fixed = 0;
    double elastic = 0;
    bool isSetByUser = false;
    for (const Part& part : m_parts) {
        const Size size = m_sizeOf(part.widget->objectName(), part.size);
        isSetByUser = isSetByUser || size.isSetByUser;
        double pixels = part.widget->isHidden() ? 0 : size.lines * fontMetrics().height();
        if (part.fit == Fit::Snug && pixels != 0)
            pixels = std::min<double>(pixels, along(part.widget->sizeHint()));
        if (part.fit == Fit::Fixed && !size.isSetByUser && orientation() == Qt::Horizontal)
            pixels = std::min(pixels, width() * widestSide);
        (part.fit == Fit::Elastic ? elastic : fixed) += pixels;
        room -= pixels == 0 ? 0 : handleWidth();
        wanted.push_back(pixels);
    }
    const double mostFixed = orientation() == Qt::Horizontal ? 0.7 : 0.45;
    const double forFixed = elastic == 0 ? room : std::min(fixed, room * (isSetByUser ? 0.95 : mostFixed));
    QList<int> pixels;
    for (std::size_t part = 0; part < m_parts.size(); ++part) {
        const bool isElastic = m_parts[part].fit == Fit::Elastic;
        pixels << (wanted[part] == 0
                       ? 0
                       : qRound(wanted[part] * (isElastic ? (room - forFixed) / elastic : forFixed / fixed)));
    }
    if (!isSetByUser)
        raiseToLeast(pixels);
    if (std::exchange(m_shared, pixels) != pixels)
        setSizes(pixels);
}

void Split::raiseToLeast(QList<int>& pixels) const
{
    for (int part = 0; part + 1 < count(); ++part) {
        const int lacking =
            qRound(m_parts[static_cast<std::size_t>(part)].least * fontMetrics().height()) - pixels[part];
        const int taken = std::min(lacking, pixels[part + 1] - along(widget(part + 1)->minimumSizeHint()));
        if (taken > 0 && pixels[part] != 0) {
            pixels[part] += taken;
            pixels[part + 1] -= taken;
        }
    }
}

} // namespace orrery
