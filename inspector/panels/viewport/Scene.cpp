#include "inspector/panels/viewport/Scene.h"

#include "inspector/panels/viewport/Placer.h"

namespace orrery {

std::vector<Bounds> Scene::pieces() const
{
    constexpr std::size_t mostPieces = 5000;
    if (rows.count() > mostPieces || bounds.empty())
        return {bounds};
    std::vector<Bounds> found(1);
    for (const Solid& solid : solids) {
        Bounds piece;
        piece.add(solid.centre, solid.reach());
        if (glm::min(piece.low, bounds.low) == bounds.low && glm::max(piece.high, bounds.high) == bounds.high)
            found.push_back(piece);
    }
    forEachPage([&found](const PointPage& page) {
        page.placed.forEachSlot([&](std::uint32_t slot) {
            if (!page.screenSpace.test(slot))
                found.emplace_back().add(page.position(slot));
        });
    });
    return found;
}

std::optional<glm::dvec3> Scene::middleOf(Entity entity) const
{
    if (!rows.contains(entity.index) || isInScreenSpace(entity.index))
        return std::nullopt;
    Placer placer(*world, settings.layers);
    Bounds parts;
    for (std::size_t i = 0; i < solids.size() && solids.size() <= mostSorted && m_wholes.contains(entity.index); ++i) {
        if (std::ranges::count(placer.movedWith(world->entityAt(solids[i].index)), entity) != 0)
            parts.add(solids[i].centre, solids[i].reach());
    }
    return parts.empty() ? placer.positionOf(entity) : parts.middle();
}

bool Scene::isInScreenSpace(EntityIndex index) const
{
    return m_screenSpace.contains(index);
}

void Scene::markPage(PointPage& page) const
{
    page.screenSpace = m_screenSpace.maskOf(page.index);
    page.highlighted = matches ? matches->maskOf(page.index) : PageMask();
    page.hidden = m_wholes.maskOf(page.index);
    page.hidden.subtract(page.highlighted);
}

void Scene::forEachPage(const std::function<void(const PointPage&)>& visit) const
{
    const auto page = std::make_unique<PointPage>();
    for (const Crowd& crowd : m_crowds) {
        page->axes[2].fill(0);
        for (const RowSet::Page& held : crowd.rows.pages()) {
            page->index = held.index;
            page->placed = held.mask;
            for (std::size_t axis = 0; axis < crowd.columns.size(); ++axis)
                crowd.columns[axis].read(*world, held.index, held.mask, page->axes[axis]);
            markPage(*page);
            visit(*page);
        }
    }
    for (auto spot = m_spots.begin(); spot != m_spots.end();) {
        page->index = pageOf(spot->index);
        page->placed = {};
        for (; spot != m_spots.end() && pageOf(spot->index) == page->index; ++spot) {
            page->placed.set(slotOf(spot->index));
            for (std::size_t axis = 0; axis < 3; ++axis)
                page->axes[axis][slotOf(spot->index)] = spot->position[static_cast<int>(axis)];
        }
        markPage(*page);
        visit(*page);
    }
}

} // namespace orrery
