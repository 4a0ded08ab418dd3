#include "inspector/widgets/Appearance.h"

#include <QFile>
#include <QGuiApplication>
#include <QHash>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace orrery {
namespace {

struct Shades {
    QRgb light;
    QRgb dark;
};

constexpr Shades errorShades{0xC0221A, 0xFF8078};
constexpr Shades warningShades{0x9A5B00, 0xF0B849};
constexpr Shades goodShades{0x1B7A3A, 0x6FD08C};
constexpr Shades mutedShades{0x6B7078, 0x9AA0A8};
constexpr Shades changedShades{0xFFF1B8, 0x413A1E};
constexpr Shades iconShades{0x3A4048, 0xD8DCE2};

QColor shadeOf(Shades shades)
{
    return {QGuiApplication::palette().color(QPalette::Base).lightness() < 128 ? shades.dark : shades.light};
}

double& storedScale()
{
    static double scale = 1;
    return scale;
}

/// Draws at whatever size is asked for, and in the theme of that moment.
class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QString name, QColor color) : m_name(std::move(name)), m_color(color) {}

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(m_name, m_color); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override
    {
        const int side = std::min(rect.width(), rect.height());
        QRect square(0, 0, side, side);
        square.moveCenter(rect.center());
        painter->drawPixmap(square, pixmap(square.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const int side = std::min(size.width(), size.height());
        QColor color = inThisTheme(m_color);
        color.setAlpha(mode == QIcon::Disabled ? 90 : 255);
        const QString key = QString("orrery %1 %2 %3").arg(m_name, color.name(QColor::HexArgb)).arg(side);
        QPixmap picture;
        if (QFile file(":/icons/" + m_name + ".svg");
            side > 0 && !QPixmapCache::find(key, &picture) && file.open(QIODevice::ReadOnly)) {
            picture = QPixmap(side, side);
            picture.fill(Qt::transparent);
            QPainter painter(&picture);
            painter.setOpacity(color.alphaF());
            QSvgRenderer(file.readAll().replace("currentColor", color.name().toLatin1())).render(&painter);
            painter.end();
            QPixmapCache::insert(key, picture);
        }
        return picture;
    }

private:
    QString m_name;
    QColor m_color;
};

} // namespace

QColor categoryColor(std::size_t position)
{
    constexpr std::array<QRgb, categoryCount> colors = {0x3D8FE0, 0xF0922B, 0x3FAE6A, 0xD9539B, 0x9470DB, 0x22B3BD,
                                                        0xC9B020, 0xE0564B, 0x8CBF3F, 0xA9774F, 0x7D8CA3, 0x5B64D6};
    return {colors[position % colors.size()]};
}

QColor systemColor(const ScheduleState& schedule, std::string_view name)
{
    // Among an engine's hundreds, only the game's own have colours, so that they stand out.
    if (const SystemInfo* listed = schedule.find(name);
        listed ? listed->isBuiltIn : std::ranges::any_of(schedule.systems, &SystemInfo::isBuiltIn))
        return QColor::fromHsv(0, 0, 150 + (static_cast<int>(name.size() % 3) * 15));
    const auto earlierNames = std::ranges::count_if(
        schedule.systems, [name](const SystemInfo& system) { return !system.isBuiltIn && system.name < name; });
    // Those that have gone still count, so that the rest keep their colours.
    const auto earlierRemoved = std::distance(schedule.removed.begin(), schedule.removed.lower_bound(name));
    const auto position = static_cast<std::size_t>(earlierNames + earlierRemoved);
    constexpr std::array brightness{100, 58, 145}; // For each further dozen.
    return categoryColor(position).lighter(brightness[position / categoryCount % brightness.size()]);
}

std::optional<std::uint8_t> categoryNamedBy(const TypeInfo& type)
{
    static const std::map<std::string, std::uint8_t> named = {{"Blue", 0},   {"Orange", 1}, {"Green", 2}, {"Pink", 3},
                                                              {"Purple", 4}, {"Yellow", 6}, {"Red", 7}};
    const auto found = type.type->isTag() ? named.find(shortName(type.name)) : named.end();
    return found == named.end() ? std::nullopt : std::optional(found->second);
}

QColor typeColor(const Schema& schema, TypeId type)
{
    if (const std::optional<std::uint8_t> category = categoryNamedBy(schema[type]))
        return categoryColor(*category);
    const std::span peers = schema.withRole(schema[type].role);
    return categoryColor(static_cast<std::size_t>(std::ranges::lower_bound(peers, type) - peers.begin()));
}

QColor errorColor()
{
    return shadeOf(errorShades);
}

QColor warningColor()
{
    return shadeOf(warningShades);
}

QColor goodColor()
{
    return shadeOf(goodShades);
}

QColor mutedColor()
{
    return shadeOf(mutedShades);
}

QColor pastColor()
{
    return {0xF5A623};
}

QColor changedColor()
{
    return shadeOf(changedShades);
}

QColor inThisTheme(const QColor& color)
{
    for (const Shades shades : {errorShades, warningShades, goodShades, mutedShades, changedShades, iconShades}) {
        if (color == QColor(shades.light) || color == QColor(shades.dark))
            return shadeOf(shades);
    }
    return color;
}

QIcon namedIcon(const QString& name, QColor color)
{
    if (!color.isValid())
        color = shadeOf(iconShades);
    static QHash<QString, QIcon> cache;
    QIcon& icon = cache[name + color.name()];
    if (icon.isNull())
        icon = QIcon(new TintedIcon(name, color));
    return icon;
}

QString timeText(double milliseconds)
{
    const auto inUnit = [](double value, const char* unit) {
        const int decimals = (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
        return QString::number(value, 'f', decimals) + ' ' + unit;
    };
    if (milliseconds < 0.9995)
        return inUnit(milliseconds * 1000, "µs");
    return milliseconds < 999.5 ? inUnit(milliseconds, "ms") : inUnit(milliseconds / 1000, "s");
}

double presentationScale()
{
    return storedScale();
}

void setPresentationScale(double scale)
{
    storedScale() = scale;
}

} // namespace orrery
