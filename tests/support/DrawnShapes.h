#pragma once

#include "ecs/world/Timeline.h"

#include <QStringList>

#include <array>

namespace orrery::test {

/// As "Aim: arrow 1 2 0 to 3 4 0 #ff8800", with the text at the end.
inline QString shapeText(const DebugShape& shape)
{
    constexpr std::array kinds{"line", "arrow", "box", "sphere", "text"};
    const auto spelled = [](const DebugShape::Point& point) {
        return QString("%1 %2 %3").arg(point[0]).arg(point[1]).arg(point[2]);
    };
    QString text = QString::fromStdString(shape.system) + ": " + kinds.at(static_cast<std::size_t>(shape.kind)) + ' ' +
                   spelled(shape.at);
    if (shape.extent != DebugShape::Point{})
        text += " to " + spelled(shape.extent);
    if (shape.color)
        text += QString(" #%1").arg(*shape.color, 6, 16, QChar('0'));
    return shape.text.empty() ? text : text + ' ' + QString::fromStdString(shape.text);
}

inline QStringList shapeTexts(const std::vector<DebugShape>& shapes)
{
    QStringList texts;
    for (const DebugShape& shape : shapes)
        texts << shapeText(shape);
    return texts;
}

/// Each after its frame and its moment's cause, as in "3 Aim, Aim: sphere 0 0 0 to 5 0 0".
inline QStringList shapesIn(const Timeline& timeline)
{
    QStringList texts;
    timeline.scan({Interest::inFacts(Interest::Sign::Drawing)}, [&](const MomentPtr&, const MomentPtr& moment) {
        for (const QString& shape : shapeTexts(moment->shapes))
            texts << QString::number(moment->frame()) + ' ' + QString::fromStdString(moment->cause.text()) + ", " +
                         shape;
        return true;
    });
    return texts;
}

} // namespace orrery::test
