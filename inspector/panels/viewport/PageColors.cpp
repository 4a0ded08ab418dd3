#include "inspector/panels/viewport/PageColors.h"

#include "ecs/runtime/schedule/RandomStream.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QCoreApplication>

#include <cmath>

namespace orrery {
namespace {

constexpr QRgb colorOfTheRest = 0xFF8C9199;
constexpr std::size_t mostColorClasses = 10; // The next of the categories is too like the rest's grey.

struct ColorWords {
    Q_DECLARE_TR_FUNCTIONS(PageColors)
};

} // namespace

QRgb rampColor(double share)
{
    constexpr std::array<QRgb, 4> stops = {0x5646C8, 0x2190B5, 0x3FB868, 0xE8C020};
    const double place = share * (stops.size() - 1);
    const std::size_t first = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const auto mix = [&](int (*channel)(QRgb)) {
        return static_cast<int>(
            std::lerp(channel(stops[first]), channel(stops[first + 1]), place - static_cast<double>(first)));
    };
    return qRgb(mix(qRed), mix(qGreen), mix(qBlue));
}

PageColors::PageColors(const FrozenView& world, const std::string& field, const RowSet& rows)
    : m_world(&world), m_field(world, field), m_asColor(m_field, false)
{
    if (!m_field) {
        for (const TypeId type : world.schema().withRole(Role::Component))
            m_parts.push_back({type, static_cast<std::uint32_t>(RandomStream(indexOf(type)).next()),
                               categoryNamedBy(world.schema()[type])});
        return;
    }
    bool isColor = false;
    rows.forEach(rows.whole(), [&](EntityIndex index) { isColor = isColor || m_asColor.at(index); });
    if (!isColor)
        m_classes.emplace(world, m_field, rows, mostColorClasses);
    rows.forEach(rows.whole(), [this](EntityIndex index) { m_hasRest = m_hasRest || !colorByField(index); });
}

std::optional<QRgb> PageColors::colorByField(EntityIndex index)
{
    if (!m_classes)
        return m_asColor.at(index);
    if (m_classes->isRange()) {
        const std::optional<double> share = m_classes->shareAt(m_field, index);
        return share ? std::optional(rampColor(*share)) : std::nullopt;
    }
    const std::optional<std::size_t> number = m_classes->classAt(m_field, index);
    return number ? std::optional(categoryColor(*number).rgb()) : std::nullopt;
}

QRgb PageColors::ofSolid(std::uint32_t slot, std::optional<QRgb> own) const
{
    if (!m_field || !own)
        return own.value_or(m_colors[slot]);
    const int lightness = (qGray(*own) * 3 / 4) + 60;
    return m_colors[slot] == colorOfTheRest ? qRgb(lightness, lightness, lightness) : m_colors[slot];
}

void PageColors::takeInRangeOf(const PageColors& other)
{
    if (m_classes && other.m_classes)
        m_classes->takeInRangeOf(*other.m_classes);
}

void PageColors::fill(PageIndex page, const PageMask& rows)
{
    if (m_field) {
        rows.forEachSlot([&](std::uint32_t slot) {
            m_colors[slot] = colorByField((page * pageSize) + slot).value_or(colorOfTheRest);
        });
        return;
    }
    std::vector<Part> present;
    for (Part part : m_parts) {
        part.holders = m_world->presence(part.type, page);
        if (part.holders)
            present.push_back(part);
    }
    forEachBit(rows.summary, [&](std::uint32_t word) { fillWord(present, word, rows.words[word]); });
}

/// Works the colour out once for each set of components among the rows.
void PageColors::fillWord(std::span<const Part> parts, std::uint32_t word, std::uint64_t rows)
{
    const std::span colors = std::span(m_colors).subspan(std::size_t{word} * wordBits, wordBits);
    for (std::uint64_t waiting = rows; waiting != 0;) {
        const std::uint64_t first = waiting & ~(waiting - 1);
        std::uint64_t alike = waiting;
        std::uint32_t key = 0;
        std::optional<std::uint8_t> named;
        for (const Part& part : parts) {
            const std::uint64_t holders = part.holders->words[word];
            const bool isHeld = (holders & first) != 0;
            alike &= isHeld ? holders : ~holders;
            key += isHeld ? part.key : 0;
            if (isHeld && part.named)
                named = part.named;
        }
        const QRgb color = categoryColor(named ? *named : key >> 8U).rgb();
        if (waiting == rows)
            std::ranges::fill(colors, color);
        else
            forEachBit(alike, [&](std::uint32_t position) { colors[position] = color; });
        waiting &= ~alike;
    }
}

Legend PageColors::legend() const
{
    if (!m_field)
        return {};
    Legend lines{{ColorWords::tr("Colour: %1").arg(toQt(printable(m_field.text())))}};
    if (!m_classes)
        return lines;
    if (m_classes->isRange())
        lines.push_back(
            {ColorWords::tr("%1 to %2").arg(m_classes->lowest(), 0, 'g', 4).arg(m_classes->highest(), 0, 'g', 4),
             LegendLine::Sign::Ramp});
    for (const auto& [text, number] : m_classes->classes())
        lines.push_back({text, LegendLine::Sign::Swatch, categoryColor(number)});
    if (m_hasRest)
        lines.push_back({ColorWords::tr("the rest"), LegendLine::Sign::Swatch, QColor(colorOfTheRest)});
    return lines;
}

} // namespace orrery
