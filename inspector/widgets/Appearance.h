#pragma once

#include "ecs/world/SystemInfo.h"

#include <QColor>
#include <QIcon>

namespace orrery {

inline constexpr std::size_t categoryCount = 12;

/// One of a dozen colours that are easy to tell apart, on light and on dark.
QColor categoryColor(std::size_t position);

/// The same in every panel, and whatever the run order.
QColor systemColor(const ScheduleState& schedule, std::string_view name);

/// Likewise for a component or a resource.
QColor typeColor(const Schema& schema, TypeId type);

/// For a tag such as Red.
std::optional<std::uint8_t> categoryNamedBy(const TypeInfo& type);

QColor errorColor();
QColor warningColor();
QColor goodColor();
QColor mutedColor();

/// The background of what says that the moment on show is not the latest. Text on it is black.
QColor pastColor();

/// The background of a value that the last step changed.
QColor changedColor();

/// Today's shade of one of the colours above, which was asked for under another theme. Any other stays as it is.
QColor inThisTheme(const QColor& color);

/// An icon from resources/icons, in the text colour unless another is given.
QIcon namedIcon(const QString& name, QColor color = {});

/// "120 µs", "3.25 ms": three digits, in the unit that suits.
QString timeText(double milliseconds);

/// How much larger than usual marks and lines are to be drawn, as the text is.
double presentationScale();
void setPresentationScale(double scale);

} // namespace orrery
