#include "inspector/panels/viewport/Scene.h"

#include "ecs/base/Vectors.h"
#include "ecs/query/TextQuery.h"
#include "ecs/query/detail/NumberColumn.h"

#include <cmath>

namespace orrery {
namespace {

constexpr double leastZoom = 1e-9;
constexpr double mostZoom = 1e9;

/// Reads a field for a page of rows, and drops those that have no number there.
void readNumbers(const Snapshot& world, const FieldRef& field, PageIndex page, PageMask& rows,
                 std::span<double, pageSize> numbers)
{
    if (const std::optional<detail::NumberColumn> column = detail::NumberColumn::of(world.schema(), field)) {
        const PageMask* holders = world.presence(field.type, page);
        rows.intersect(holders ? *holders : PageMask());
        column->read(world, page, rows, numbers);
        return;
    }
    PageMask(rows).forEachSlot([&](std::uint32_t slot) {
        if (const std::optional<double> number = field.at(world, (page * pageSize) + slot).read().toDouble())
            numbers[slot] = *number;
        else
            rows.reset(slot);
    });
}

/// Returns how many it dropped.
std::size_t dropNonFinite(PlacedPage& page)
{
    const std::size_t count = page.placed.count();
    detail::vectorised([&page] {
        forEachBit(page.placed.summary, [&page](std::uint32_t word) {
            std::uint64_t finite = 0;
            for (std::size_t i = 0, first = std::size_t{word} * wordBits; i < wordBits; ++i) {
                constexpr double largest = std::numeric_limits<double>::max();
                finite |= (std::uint64_t{std::abs(page.across[first + i]) <= largest} &
                           std::uint64_t{std::abs(page.down[first + i]) <= largest})
                          << i;
            }
            page.placed.assign(word, page.placed.words[word] & finite);
        });
    });
    return count - page.placed.count();
}

/// Also finds a built-in type that has given way to the world's own.
std::vector<TypeId> typesCalled(const Schema& schema, std::string_view name)
{
    std::vector<TypeId> types;
    std::ranges::copy_if(schema.withRole(Role::Component), std::back_inserter(types),
                         [&](TypeId type) { return shortName(schema[type].name) == name; });
    return types;
}

void findMatches(Scene& scene, const SceneSettings& settings, const Past& past, const std::stop_token& stop)
{
    if (settings.highlightQuery.empty())
        return;
    try {
        scene.matches = selectRows(*scene.world, compileQuery(*scene.world, settings.highlightQuery, past).filter,
                                   settings.definitions, stop);
    } catch (const NoAnswer& error) {
        scene.whyNoMatches = error.what();
    } catch (const QueryError&) {
        return; // It is being typed, and its own panel shows the mistake.
    }
}

} // namespace

void Camera::zoomAround(QPointF pixel, double factor)
{
    const QPointF anchor = toWorld(pixel);
    zoom = std::clamp(zoom * factor, leastZoom, mostZoom);
    centre += anchor - toWorld(pixel);
}

void Camera::fit(const QRectF& area)
{
    constexpr double share = 0.88;
    centre = std::isfinite(area.center().manhattanLength()) ? area.center() : QPointF();
    const double fitting = share * std::min(size.width() / area.width(), size.height() / area.height());
    zoom = std::isfinite(fitting) ? std::clamp(fitting, leastZoom, mostZoom) : 1;
}

Scene Scene::build(SnapshotPtr world, const SceneSettings& settings, const std::stop_token& stop, const Past& past)
{
    Scene scene;
    scene.world = std::move(world);
    const Snapshot& snapshot = *scene.world;
    const Schema& schema = snapshot.schema();
    findMatches(scene, settings, past, stop);
    for (const TypeId type : typesCalled(schema, "Rotation"))
        scene.m_angles.push_back({type, {"angle"}});
    scene.m_screenSpaceTags = typesCalled(schema, "ScreenSpace");
    scene.projections = settings.projections.empty() ? Projection::automatic(snapshot) : settings.projections;
    for (const Projection& projection : scene.projections)
        scene.rows.push_back(selectRows(snapshot, Filter::has(projection.across.type), settings.definitions, stop));

    constexpr double far = std::numeric_limits<double>::infinity();
    QPointF low(far, far);
    QPointF high(-far, -far);
    scene.nonFinite = scene.forEachPage([&](const PlacedPage& page) {
        scene.firstUsed = scene.firstUsed.value_or(page.projection);
        PageMask inWorld = page.placed;
        inWorld.subtract(page.screenSpace);
        std::array corners{low.x(), low.y(), high.x(), high.y()};
        inWorld.forEachSlot([&](std::uint32_t slot) {
            corners = {std::min(corners[0], page.across[slot]), std::min(corners[1], page.down[slot]),
                       std::max(corners[2], page.across[slot]), std::max(corners[3], page.down[slot])};
        });
        low = {corners[0], corners[1]};
        high = {corners[2], corners[3]};
    });
    if (low.x() <= high.x())
        scene.bounds = QRectF(low, high);
    return scene;
}

std::size_t Scene::forEachPage(const std::function<void(const PlacedPage&)>& visit) const
{
    std::size_t dropped = 0;
    const auto page = std::make_unique<PlacedPage>();
    for (page->projection = 0; page->projection < projections.size(); ++page->projection) {
        const Projection& projection = projections[page->projection];
        for (const RowSet::Page& held : rows[page->projection].pages()) {
            page->index = held.index;
            page->placed = held.mask;
            readNumbers(*world, projection.across, held.index, page->placed, page->across);
            readNumbers(*world, projection.down, held.index, page->placed, page->down);
            if (projection.isFlipped)
                std::ranges::transform(page->down, page->down.begin(), std::negate());
            dropped += dropNonFinite(*page);
            page->screenSpace = {};
            for (const TypeId tag : m_screenSpaceTags) {
                if (const PageMask* tagged = world->presence(tag, held.index))
                    page->screenSpace.unite(*tagged);
            }
            page->highlighted = matches ? matches->maskOf(held.index) : PageMask();
            if (!page->placed.empty())
                visit(*page);
        }
    }
    return dropped;
}

Marker Scene::markerAt(const PlacedPage& page, std::uint32_t slot) const
{
    const EntityIndex index = (page.index * pageSize) + slot;
    Marker marker{world->entityAt(index), page.projection, page.position(slot), {}};
    for (const FieldRef& field : m_angles) {
        if (const std::optional<double> angle = field.at(*world, index).read().toDouble();
            angle && std::isfinite(static_cast<float>(*angle)))
            marker.angle = static_cast<float>(projections[page.projection].isFlipped ? -*angle : *angle);
    }
    marker.screenSpace = page.screenSpace.test(slot);
    marker.highlighted = page.highlighted.test(slot);
    return marker;
}

std::optional<Marker> Scene::pick(QPointF pixel, const Camera& camera) const
{
    std::optional<Marker> nearest;
    double reachSquared = 100;
    forEachPage([&](const PlacedPage& page) {
        std::optional<std::uint32_t> found;
        page.placed.forEachSlot([&](std::uint32_t slot) {
            // Of several in one place, the last is the one drawn on top.
            if (const QPointF gap = page.pixel(slot, camera) - pixel; QPointF::dotProduct(gap, gap) <= reachSquared) {
                reachSquared = QPointF::dotProduct(gap, gap);
                found = slot;
            }
        });
        if (found)
            nearest = markerAt(page, *found);
    });
    return nearest;
}

} // namespace orrery
