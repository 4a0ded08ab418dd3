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
class NumberField {
public:
    NumberField(const Schema& schema, FieldRef field) : m_field(std::move(field))
    {
        const Type* type = schema.subtypesOf(m_field.type).empty() ? schema[m_field.type].type.get() : nullptr;
        for (const std::string& step : m_field.path) {
            const Field* part = type ? type->field(step) : nullptr;
            type = part ? part->type.get() : nullptr;
            m_offset += part ? part->offset : 0;
        }
        m_fixedType = type;
    }

    [[nodiscard]] std::optional<double> at(const Snapshot& world, EntityIndex index) const
    {
        if (!m_fixedType)
            return m_field.at(world, index).read().toDouble();
        const void* value = world.valueAt(m_field.type, index);
        return value ? Ref{m_fixedType, detail::offsetBy(value, m_offset)}.read().toDouble() : std::nullopt;
    }

private:
    FieldRef m_field;
    const Type* m_fixedType = nullptr; // Null unless the field is at the same offset in every value.
    std::size_t m_offset = 0;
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

Scene Scene::build(SnapshotPtr world, const SceneSettings& settings, const std::stop_token& stop)
{
    Scene scene;
    scene.world = std::move(world);
    const Snapshot& snapshot = *scene.world;
    const Schema& schema = snapshot.schema();
    const std::vector<QRgb> colors = colorsByIndex(snapshot);
    const std::optional<RowSet> matches = matchesOf(snapshot, settings.highlightQuery, settings.definitions, stop);
    scene.highlighting = matches.has_value();
    std::vector<NumberField> angles;
    for (const TypeId type : typesCalled(schema, "Rotation"))
        angles.emplace_back(schema, FieldRef{type, {"angle"}});
    const std::vector<TypeId> screenSpace = typesCalled(schema, "ScreenSpace");

    scene.projections = settings.projections.empty() ? Projection::automatic(snapshot) : settings.projections;
    for (std::size_t i = 0; i < scene.projections.size(); ++i) {
        const Projection& projection = scene.projections[i];
        const NumberField across(schema, projection.across);
        const NumberField down(schema, projection.down);
        const RowSet rows = selectRows(snapshot, Filter::has(projection.across.type), settings.definitions, stop);
        rows.forEach(rows.whole(), [&](EntityIndex index) {
            const std::optional<double> x = across.at(snapshot, index);
            const std::optional<double> y = down.at(snapshot, index);
            if (!x || !y)
                return;
            Marker marker{snapshot.entityAt(index), i, {*x, projection.isFlipped ? -*y : *y}, {}, colors[index]};
            for (const NumberField& field : angles) {
                if (const std::optional<double> angle = field.at(snapshot, index);
                    angle && std::isfinite(static_cast<float>(*angle)))
                    marker.angle = static_cast<float>(projection.isFlipped ? -*angle : *angle);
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
