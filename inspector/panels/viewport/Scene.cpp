#include "inspector/panels/viewport/Scene.h"

#include "ecs/query/TextQuery.h"
#include "ecs/schedule/RandomStream.h"
#include "inspector/models/Appearance.h"
#include "inspector/sdk/ValueText.h"

#include <QHash>
#include <QLineF>

#include <cmath>

namespace orrery {
namespace {

constexpr double leastZoom = 1e-9;
constexpr double mostZoom = 1e9;

/// A numeric field of a world's own type, whatever its width.
struct NumberField {
    TypeId type = {};
    const Field* field = nullptr;

    static NumberField of(const Schema& schema, TypeId type, std::string_view name)
    {
        const Field* field = schema[type].type->field(name);
        return {type, field && field->type->isNumber() ? field : nullptr};
    }

    [[nodiscard]] std::optional<double> at(const Snapshot& world, EntityIndex index) const
    {
        const void* value = field ? world.valueAt(type, index) : nullptr;
        return value ? Ref{field->type.get(), detail::offsetBy(value, field->offset)}.read().toDouble() : std::nullopt;
    }
};

/// Also finds a built-in type that has given way to the world's own.
std::vector<TypeId> typesCalled(const Schema& schema, std::string_view name)
{
    std::vector<TypeId> types;
    std::ranges::copy_if(schema.withRole(Role::Component), std::back_inserter(types),
                         [&](TypeId type) { return shortName(schema[type].name) == name; });
    return types;
}

/// Entities with the same components share a colour, unless a tag such as Red names one.
std::vector<QRgb> colorsByIndex(const Snapshot& world)
{
    const std::span components = world.schema().withRole(Role::Component);
    std::vector<QRgb> colors(std::size_t{world.pageCount()} * pageSize);
    for (const TypeId type : components) {
        const auto key = static_cast<QRgb>(RandomStream(indexOf(type)).next());
        world.forEachHolder(type, [&](EntityIndex index) { colors[index] += key; });
    }
    for (QRgb& color : colors)
        color = categoryColor(color >> 8U).rgb();
    static const QHash<QString, std::size_t> namedColors = {{"Blue", 0},   {"Orange", 1}, {"Green", 2}, {"Pink", 3},
                                                            {"Purple", 4}, {"Yellow", 6}, {"Red", 7}};
    for (const TypeId type : components) {
        const auto named = namedColors.find(toQt(shortName(world.schema()[type].name)));
        if (named != namedColors.end() && world.schema()[type].type->isTag())
            world.forEachHolder(type, [&](EntityIndex index) { colors[index] = categoryColor(*named).rgb(); });
    }
    return colors;
}

std::optional<RowSet> matchesOf(const Snapshot& world, const std::string& query, Definitions definitions,
                                const std::stop_token& stop)
{
    try {
        return query.empty() ? std::nullopt
                             : std::optional(selectRows(world, compileQuery(world, query).filter, definitions, stop));
    } catch (const QueryError&) {
        return std::nullopt; // The query's own panel shows the error.
    }
}

std::optional<QRectF> boundsOf(const std::vector<Marker>& markers)
{
    std::optional<std::pair<QPointF, QPointF>> corners;
    for (const Marker& marker : markers) {
        if (marker.screenSpace)
            continue;
        const auto [low, high] = corners.value_or(std::pair(marker.position, marker.position));
        corners = {{std::min(low.x(), marker.position.x()), std::min(low.y(), marker.position.y())},
                   {std::max(high.x(), marker.position.x()), std::max(high.y(), marker.position.y())}};
    }
    return corners ? std::optional(QRectF(corners->first, corners->second)) : std::nullopt;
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

Scene Scene::build(SnapshotPtr world, const std::string& highlightQuery, Definitions definitions,
                   const std::stop_token& stop)
{
    Scene scene;
    scene.world = std::move(world);
    const Snapshot& snapshot = *scene.world;
    const Schema& schema = snapshot.schema();
    const std::vector<QRgb> colors = colorsByIndex(snapshot);
    const std::optional<RowSet> matches = matchesOf(snapshot, highlightQuery, definitions, stop);
    scene.highlighting = matches.has_value();
    std::vector<NumberField> angles;
    for (const TypeId type : typesCalled(schema, "Rotation"))
        angles.push_back(NumberField::of(schema, type, "angle"));
    const std::vector<TypeId> screenSpace = typesCalled(schema, "ScreenSpace");

    for (const TypeId type : typesCalled(schema, "Position")) {
        const NumberField x = NumberField::of(schema, type, "x");
        const NumberField y = NumberField::of(schema, type, "y");
        if (!x.field || !y.field)
            continue;
        const RowSet rows = selectRows(snapshot, Filter::has(type), definitions, stop);
        rows.forEach(rows.whole(), [&](EntityIndex index) {
            Marker marker{snapshot.entityAt(index),
                          type,
                          {x.at(snapshot, index).value_or(0), y.at(snapshot, index).value_or(0)},
                          {},
                          colors[index]};
            for (const NumberField& field : angles) {
                if (const std::optional<double> angle = field.at(snapshot, index);
                    angle && std::isfinite(static_cast<float>(*angle)))
                    marker.angle = static_cast<float>(*angle);
            }
            marker.screenSpace =
                std::ranges::any_of(screenSpace, [&](TypeId tag) { return snapshot.hasAt(tag, index); });
            marker.highlighted = matches && matches->contains(index);
            if (std::isfinite(marker.position.x()) && std::isfinite(marker.position.y()))
                scene.markers.push_back(marker);
            else
                ++scene.nonFinite;
        });
    }
    scene.bounds = boundsOf(scene.markers);
    return scene;
}

const Marker* Scene::pick(QPointF pixel, const Camera& camera) const
{
    const Marker* nearest = nullptr;
    double reach = 10;
    for (const Marker& marker : markers) {
        // Of several in one place, the last is the one drawn on top.
        if (const double distance = QLineF(pixel, marker.pixel(camera)).length(); distance <= reach) {
            reach = distance;
            nearest = &marker;
        }
    }
    return nearest;
}

} // namespace orrery
