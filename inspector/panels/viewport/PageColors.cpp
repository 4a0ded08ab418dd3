#include "inspector/panels/viewport/PageColors.h"

#include "ecs/runtime/schedule/RandomStream.h"
#include "inspector/widgets/Appearance.h"

namespace orrery {

QColor markerColor(std::uint8_t category, Emphasis emphasis)
{
    if (emphasis == Emphasis::Selected)
        return Qt::white;
    return emphasis == Emphasis::Dimmed ? categoryColor(category).darker(190) : categoryColor(category).lighter(118);
}

PageColors::PageColors(const Snapshot& world) : m_world(world)
{
    for (const TypeId type : world.schema().withRole(Role::Component))
        m_parts.push_back({type, static_cast<std::uint32_t>(RandomStream(indexOf(type)).next()),
                           categoryNamedBy(world.schema()[type])});
}

void PageColors::fill(PageIndex page, const PageMask& rows)
{
    std::vector<Part> present;
    for (Part part : m_parts) {
        part.holders = m_world.presence(part.type, page);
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
        const std::uint8_t color = named.value_or(static_cast<std::uint8_t>((key >> 8U) % categoryCount));
        if (waiting == rows)
            std::ranges::fill(colors, color);
        else
            forEachBit(alike, [&](std::uint32_t position) { colors[position] = color; });
        waiting &= ~alike;
    }
}

} // namespace orrery
