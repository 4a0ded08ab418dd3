#include "inspector/panels/viewport/SceneBuilder.h"

#include "ecs/base/Vectors.h"
#include "ecs/query/TextQuery.h"
#include "inspector/panels/viewport/Bodies.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include <cmath>

namespace orrery {
namespace {

RowSet unionOf(const RowSet& left, const RowSet& right)
{
    if (left.count() == 0 || right.count() == 0)
        return left.count() == 0 ? right : left;
    RowSet all;
    for (PageIndex page = 0; page <= std::max(left.pages().back().index, right.pages().back().index); ++page) {
        PageMask mask = left.maskOf(page);
        mask.unite(right.maskOf(page));
        all.append(page, mask);
    }
    return all;
}

EntityIndex firstOf(const RowSet& rows)
{
    const RowSet::Page& page = rows.pages().front();
    return (page.index * pageSize) + firstSlotOf(page.mask);
}

/// Empty unless each can be read a page at a time.
std::vector<detail::NumberColumn> columnsOf(const Schema& schema, std::span<const FieldRef> fields)
{
    std::vector<detail::NumberColumn> columns;
    for (const FieldRef& field : fields) {
        const std::optional<detail::NumberColumn> column = detail::NumberColumn::of(schema, field);
        if (!column)
            return {};
        columns.push_back(*column);
    }
    return columns;
}

/// The rows of a page for which a number passes the test.
PageMask passing(const PageMask& rows, const std::array<double, pageSize>& numbers, const auto& passes)
{
    PageMask passed;
    detail::vectorised([&] {
        forEachBit(rows.summary, [&](std::uint32_t word) {
            std::uint64_t bits = 0;
            for (std::size_t i = 0, first = std::size_t{word} * wordBits; i < wordBits; ++i)
                bits |= std::uint64_t{passes(numbers[first + i])} << i;
            passed.assign(word, rows.words[word] & bits);
        });
    });
    return passed;
}

float bulkOf(const Solid& solid)
{
    return glm::dot(solid.axes[0], solid.axes[0]) + glm::dot(solid.axes[1], solid.axes[1]) +
           glm::dot(solid.axes[2], solid.axes[2]);
}

} // namespace

class SceneBuilder {
public:
    SceneBuilder(Scene& scene, std::stop_token stop)
        : m_scene(scene), m_world(*scene.world), m_stop(std::move(stop)), m_placer(m_world, scene.settings.layers)
    {
    }

    void build(const Past& past, const Scene* before)
    {
        findMatches(past);
        const std::vector<RowSet> rows = rowsOfLayers();
        const std::string& colorField = m_scene.settings.choice.colorField;
        PageColors& colors = m_scene.colors.emplace(m_world, colorField, m_scene.rows);
        if (before && before->colors && before->settings.choice.colorField == colorField)
            colors.takeInRangeOf(*before->colors);
        Bodies bodies(m_world, m_scene.settings.layers, m_scene.settings.choice, m_scene.rows, m_placer);
        const RowSet candidates = bodies.candidates(m_scene.rows);
        m_scene.solids.reserve(candidates.count());
        for (std::size_t layer = 0; layer < rows.size(); ++layer) {
            if (rows[layer].count() != 0)
                addLayer(m_scene.settings.layers[layer].placement, rows[layer], candidates, bodies, colors);
        }
        m_scene.nonFinite = m_nonFinite.size();
        m_scene.rows = m_scene.rows.without(RowSet::of(std::move(m_nonFinite)));
        m_scene.legend = bodies.legend();
        std::ranges::move(colors.legend(), std::back_inserter(m_scene.legend));
        noteMissingFields();
        judgeDepth();
        if (m_scene.solids.size() <= Scene::mostSorted) {
            std::ranges::stable_sort(m_scene.solids, std::greater(), bulkOf);
            findShells();
        }
        findWholes();
        addSolidsToBounds();
    }

private:
    void findMatches(const Past& past)
    {
        const SceneSettings& settings = m_scene.settings;
        if (settings.highlightQuery.empty())
            return;
        try {
            m_scene.matches = selectRows(m_world, compileQuery(m_world, settings.highlightQuery, past).filter,
                                         settings.definitions, m_stop);
        } catch (const NoAnswer& error) {
            m_scene.whyNoMatches = error.what();
        } catch (const QueryError&) {
            return; // It is being typed, and its own panel shows the mistake.
        }
    }

    /// As the engine's own queries find them: with what is inherited, and without prefabs and the disabled.
    std::vector<RowSet> rowsOfLayers()
    {
        const Schema& schema = m_world.schema();
        std::vector<RowSet> rows;
        for (const Layer& layer : m_scene.settings.layers) {
            const TypeId type = resolveField(schema, layer.placement.position.front()).type;
            const Filter filter = compileQuery(m_world, fullFieldText(schema, {type, {}})).filter;
            rows.push_back(selectRows(m_world, filter, m_scene.settings.definitions, m_stop).without(m_scene.rows));
            m_scene.rows = unionOf(m_scene.rows, rows.back());
        }
        for (const TypeId type : schema.withRole(Role::Component)) {
            if (m_world.count(type) != 0 && shortName(schema[type].name) == "ScreenSpace")
                m_scene.m_screenSpace = unionOf(m_scene.m_screenSpace, m_scene.rows.within(m_world, type));
        }
        return rows;
    }

    [[nodiscard]] RowSet withoutScaled(const RowSet& rows, const FieldReader& scale) const
    {
        const RowSet holders = scale ? rows.without(rows.without(scale.holders())) : RowSet();
        if (holders.count() == 0)
            return rows;
        std::vector<FieldRef> fields;
        for (const NumberPart& part : numberParts(scale.at(firstOf(holders)))) {
            FieldPath& path = fields.emplace_back(scale.field()).path;
            path.insert(path.end(), part.path.begin(), part.path.end());
        }
        const std::vector<detail::NumberColumn> columns = columnsOf(m_world.schema(), fields);
        RowSet plain;
        const RowSet own = columns.empty() ? RowSet() : holders.within(m_world, scale.field().type);
        for (RowSet::Page page : own.pages()) {
            for (const detail::NumberColumn& column : columns) {
                column.read(m_world, page.index, page.mask, m_page->axes[0]);
                page.mask = passing(page.mask, m_page->axes[0], [](double number) { return number == 1; });
            }
            plain.append(page.index, page.mask);
        }
        return rows.without(holders.without(plain));
    }

    void addLayer(const Placement& placement, const RowSet& rows, const RowSet& candidates, Bodies& bodies,
                  PageColors& colors)
    {
        const std::vector<FieldRef> axes = m_placer.axesOf(firstOf(rows));
        m_hasZ = m_hasZ || axes.size() > 2;
        Scene::Crowd crowd{{}, columnsOf(m_world.schema(), axes)};
        if (crowd.columns.size() >= 2) {
            crowd.rows = withoutScaled(rows.without(candidates), {m_world, placement.scale});
            for (const FieldRef& axis : axes)
                crowd.rows = crowd.rows.within(m_world, axis.type);
            if (placement.space != Placement::Space::World)
                crowd.rows = crowd.rows.without(m_placer.children());
            if (const FieldReader manual(m_world, placement.manual); manual)
                crowd.rows = crowd.rows.without(manual.holders());
            addCrowd(crowd);
        }
        const RowSet others = rows.without(crowd.rows);
        for (const RowSet::Page& page : others.pages()) {
            if (m_stop.stop_requested())
                return;
            colors.fill(page.index, page.mask);
            page.mask.forEachSlot([&](std::uint32_t slot) { add((page.index * pageSize) + slot, bodies, colors); });
        }
        m_scene.m_crowds.push_back(std::move(crowd));
    }

    /// Leaves out of it those that are not finite.
    void addCrowd(Scene::Crowd& crowd)
    {
        RowSet finite;
        for (RowSet::Page page : crowd.rows.pages()) {
            for (std::size_t axis = 0; axis < crowd.columns.size(); ++axis) {
                crowd.columns[axis].read(m_world, page.index, page.mask, m_page->axes[axis]);
                page.mask = passing(page.mask, m_page->axes[axis], [](double number) {
                    return std::abs(number) <= std::numeric_limits<double>::max();
                });
            }
            finite.append(page.index, page.mask);
            page.mask.subtract(m_scene.m_screenSpace.maskOf(page.index));
            for (std::size_t axis = 0; axis < 3 && !page.mask.empty(); ++axis)
                widenBounds(axis, axis < crowd.columns.size() ? &page.mask : nullptr);
        }
        crowd.rows = std::move(finite);
    }

    /// To the rows of the page at hand, or without any to 0.
    void widenBounds(std::size_t axis, const PageMask* rows)
    {
        double& lowest = m_scene.bounds.low[static_cast<int>(axis)];
        double& highest = m_scene.bounds.high[static_cast<int>(axis)];
        double low = rows ? lowest : std::min(lowest, 0.0);
        double high = rows ? highest : std::max(highest, 0.0);
        if (rows) {
            rows->forEachSlot([&, &numbers = m_page->axes[axis]](std::uint32_t slot) {
                low = std::min(low, numbers[slot]);
                high = std::max(high, numbers[slot]);
            });
        }
        lowest = low;
        highest = high;
    }

    void add(EntityIndex index, Bodies& bodies, const PageColors& colors)
    {
        const std::optional<glm::dmat4> place = m_placer.placeOf(index);
        if (!place)
            return;
        const glm::dvec3 origin = (*place)[3];
        if (!isFinite(origin)) {
            m_nonFinite.push_back(index);
            return;
        }
        const bool isInWorld = !m_scene.m_screenSpace.contains(index);
        const std::optional<Bodies::Found> found = isInWorld ? bodies.at(index, *place) : std::nullopt;
        if (isInWorld)
            m_scene.bounds.add(origin);
        // A scale may be that of a sprite, whose own size is not known.
        if (!found || !addSolid(index, *place, *found) || found->isByScale)
            m_scene.m_spots.push_back({index, origin});
        if (!m_scene.solids.empty() && m_scene.solids.back().index == index) {
            m_scene.solids.back().color = colors.ofSolid(slotOf(index), bodies.colorAt(index));
        }
    }

    bool addSolid(EntityIndex index, const glm::dmat4& place, const Bodies::Found& found)
    {
        const Body& body = found.body;
        Solid solid{place * glm::dvec4(body.centre, 1), {}, index, 0, body.shape, found.isSizeless};
        for (int axis = 0; axis < 3; ++axis)
            solid.axes[axis] = place[axis] * body.half[axis];
        if (!isFinite(solid.centre) || !std::isnormal(bulkOf(solid)))
            return false;
        constexpr double leastTilt = 0.01;
        m_hasDeepBody = m_hasDeepBody || body.isDeep ||
                        std::abs(place[2].x) + std::abs(place[2].y) > leastTilt * std::abs(place[2].z);
        m_scene.solids.push_back(solid);
        return true;
    }

    void noteMissingFields()
    {
        const ViewChoice& choice = m_scene.settings.choice;
        const Placement placement = choice.placement.value_or(Placement());
        std::vector<std::string> texts = placement.position;
        texts.insert(texts.end(),
                     {placement.rotation, placement.scale, placement.family, choice.shapeField, choice.sizeField,
                      choice.colorField, choice.labelField, choice.arrowField, choice.lineField});
        for (const std::string& text : texts) {
            if (!text.empty() && !fieldIfAny(m_world.schema(), text))
                m_scene.legend.push_back({QCoreApplication::translate("Scene", "Chosen, but not in this world: %1")
                                              .arg(toQt(printable(text)))});
        }
    }

    void judgeDepth()
    {
        constexpr double leastDepth = 0.02;
        const glm::dvec3 size = m_scene.bounds.size();
        m_scene.isFlat = !m_hasZ || (!m_hasDeepBody && size.z <= leastDepth * std::max(size.x, size.y));
        for (const Layer& layer : m_scene.settings.layers) {
            for (const std::string& sign : layer.placement.flatSigns)
                m_scene.isFlat = m_scene.isFlat || m_world.count(resolveField(m_world.schema(), sign).type) != 0;
        }
    }

    void findShells()
    {
        constexpr std::size_t mostShells = 8;
        constexpr std::size_t fewestEnclosed = 3;
        std::vector<Solid>& solids = m_scene.solids;
        while (!m_scene.isFlat && !solids.empty() && m_scene.shells.size() < mostShells) {
            const Solid& largest = solids.front();
            const glm::dmat3 inwards = glm::inverse(glm::dmat3(largest.axes));
            const auto enclosed = static_cast<std::size_t>(std::ranges::count_if(solids, [&](const Solid& other) {
                const Solid inside{inwards * (other.centre - largest.centre), inwards * glm::dmat3(other.axes)};
                return glm::all(glm::lessThan(glm::abs(inside.centre) + inside.reach(), glm::dvec3(0.999)));
            }));
            if (enclosed < fewestEnclosed || 2 * enclosed < solids.size())
                return;
            m_scene.shells.push_back(largest);
            solids.erase(solids.begin());
        }
    }

    void findWholes()
    {
        if (m_scene.solids.empty() || m_scene.solids.size() == m_scene.rows.count())
            return;
        std::vector<bool> isWhole(std::size_t{m_world.pageCount()} * pageSize);
        for (const Solid& solid : m_scene.solids) {
            for (Entity parent = m_placer.isRelative(solid.index) ? m_placer.parentOf(solid.index) : Entity();
                 m_world.isAlive(parent) && !isWhole[parent.index]; parent = m_placer.parentOf(parent.index))
                isWhole[parent.index] = true;
        }
        m_scene.m_wholes = m_scene.rows.filtered([&isWhole](EntityIndex index) { return isWhole[index]; });
    }

    void addSolidsToBounds()
    {
        constexpr std::size_t fewestDwarfed = 8;
        constexpr double dwarfing = 4;
        const std::vector<Solid>& solids = m_scene.solids;
        for (std::size_t added = 0; added < solids.size(); ++added) {
            const Solid& solid = solids[solids.size() - 1 - added];
            const glm::dvec3 reach = solid.reach();
            if (added < fewestDwarfed || 2 * glm::length(reach) <= dwarfing * glm::length(m_scene.bounds.size()))
                m_scene.bounds.add(solid.centre, reach);
        }
    }

    Scene& m_scene;
    const Snapshot& m_world;
    std::stop_token m_stop;
    Placer m_placer;
    std::unique_ptr<PointPage> m_page = std::make_unique<PointPage>();
    std::vector<EntityIndex> m_nonFinite;
    bool m_hasZ = false;
    bool m_hasDeepBody = false;
};

Scene buildScene(SnapshotPtr world, SceneSettings settings, const std::stop_token& stop, const Past& past,
                 const Scene* before)
{
    Scene scene;
    scene.world = std::move(world);
    scene.settings = std::move(settings);
    SceneBuilder(scene, stop).build(past, before);
    return scene;
}

} // namespace orrery
