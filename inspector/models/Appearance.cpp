#include "inspector/models/Appearance.h"

#include <QFile>
#include <QGuiApplication>
#include <QHash>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace orrery {
namespace {

bool isDarkTheme()
{
    return QGuiApplication::palette().color(QPalette::Base).lightness() < 128;
}

} // namespace

QColor categoryColor(std::size_t position)
{
    constexpr std::array<QRgb, categoryCount> colors = {0x3D8FE0, 0xF0922B, 0x3FAE6A, 0xD9539B, 0x9470DB, 0x22B3BD,
                                                        0xC9B020, 0xE0564B, 0x8CBF3F, 0xA9774F, 0x7D8CA3, 0x5B64D6};
    return {colors[position % colors.size()]};
}

QColor systemColor(const ScheduleState& schedule, std::string_view name)
{
    const auto earlierNames =
        std::ranges::count_if(schedule.systems, [name](const SystemInfo& system) { return system.name < name; });
    // Those that have gone still count, so that the rest keep their colours.
    const auto earlierRemoved = std::distance(schedule.removed.begin(), schedule.removed.lower_bound(name));
    return categoryColor(static_cast<std::size_t>(earlierNames + earlierRemoved));
}

QColor errorColor()
{
    return {isDarkTheme() ? QRgb{0xFF8078} : QRgb{0xC0221A}};
}

QColor warningColor()
{
    return {isDarkTheme() ? QRgb{0xF0B849} : QRgb{0x9A5B00}};
}

QColor goodColor()
{
    return {isDarkTheme() ? QRgb{0x6FD08C} : QRgb{0x1B7A3A}};
}

QColor mutedColor()
{
    return {isDarkTheme() ? QRgb{0x9AA0A8} : QRgb{0x6B7078}};
}

QColor changedColor()
{
    return {isDarkTheme() ? QRgb{0x54481C} : QRgb{0xFFF1B8}};
}

QIcon namedIcon(const QString& name, QColor color)
{
    if (!color.isValid())
        color = isDarkTheme() ? QColor(0xD8DCE2) : QColor(0x3A4048);
    static QHash<QString, QIcon> cache;
    QIcon& icon = cache[name + color.name()];
    if (QFile file(":/icons/" + name + ".svg"); icon.isNull() && file.open(QIODevice::ReadOnly)) {
        QSvgRenderer renderer(file.readAll().replace("currentColor", color.name().toLatin1()));
        for (const int size : {16, 24, 32, 48, 64}) {
            QPixmap pixmap(size, size);
            pixmap.fill(Qt::transparent);
            QPainter painter(&pixmap);
            renderer.render(&painter);
            painter.end();
            icon.addPixmap(pixmap);
        }
    }
    return icon;
}

QString millisecondsText(double milliseconds)
{
    return QString::number(milliseconds, 'f', 3);
}

} // namespace orrery
