#include "inspector/panels/viewport/Annotations.h"

#include "ecs/reflect/References.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QCoreApplication>

#include <cmath>

namespace orrery {
namespace {

constexpr std::size_t mostLinked = 20'000;
constexpr std::size_t mostMoving = 5000;
constexpr std::size_t mostSmooth = 2000;
constexpr std::size_t mostLabelled = 300;
constexpr std::size_t mostNamed = 10;

struct AnnotationWords {
    Q_DECLARE_TR_FUNCTIONS(Annotations)
};

/// Reals get four digits or their whole part, since a label has little room.
QString labelFor(const WorldView& world, const Ref& value)
{
    const std::vector<NumberPart> parts = hasFixedParts(*value.type) ? numberParts(value) : std::vector<NumberPart>();
    if (parts.empty() || parts.size() != std::max<std::size_t>(value.childCount(), 1))
        return valueSummary(world, value);
    QStringList texts;
    for (const NumberPart& part : parts) {
        const double number = numberIn(part.number);
        const int digits = std::abs(number) >= 1e4 ? 9 : 4;
        texts << (part.number.type->isReal() ? QString::number(digits == 4 ? number : std::round(number), 'g', digits)
                                             : valueSummary(world, part.number));
    }
    return texts.join(", ");
}

} // namespace

Annotations::Annotations(Canvas& canvas, const Scene& scene, Placer& placer,
                         std::optional<std::vector<EntityIndex>> inView, Legend& legend)
    : m_canvas(canvas), m_scene(scene), m_placer(placer), m_inView(std::move(inView)), m_legend(legend)
{
}

std::vector<Entity> Annotations::subjects(std::size_t most) const
{
    if (m_scene.rows.count() <= most)
        return m_scene.rows.entities(*m_scene.world);
    if (m_inView && m_inView->size() <= most)
        return RowSet::of(*m_inView).entities(*m_scene.world);
    const std::vector<Entity>& selected = m_canvas.look().selection->entities();
    return selected.size() <= most ? selected : std::vector<Entity>();
}

QString Annotations::noteOnSubjects(std::size_t most) const
{
    if (m_scene.rows.count() <= most)
        return {};
    return m_inView && m_inView->size() <= most ? AnnotationWords::tr(", of those in view")
                                                : AnnotationWords::tr(", of the selection; zoom in for more");
}

std::optional<glm::dvec3> Annotations::positionOf(Entity entity)
{
    return m_scene.rows.contains(entity.index) && !m_scene.isInScreenSpace(entity.index) ? m_placer.positionOf(entity)
                                                                                         : std::nullopt;
}

void Annotations::paintLines()
{
    m_canvas.painter().setRenderHint(QPainter::Antialiasing, m_inView && m_inView->size() <= mostSmooth);
    paintMovement();
    paintLinks();
    paintArrows();
}

void Annotations::paintMovement()
{
    const SceneLook& look = m_canvas.look();
    if (!look.earlier || std::ranges::all_of(m_placer.types(), [&](TypeId type) {
            return look.earlier->knows(type) && look.earlier->sharesColumn(*m_scene.world, type);
        }))
        return;
    Placer before(*look.earlier, m_scene.settings.layers);
    QColor color = look.theme.text;
    color.setAlpha(150);
    m_canvas.setPen(color);
    bool hasAny = false;
    for (const Entity entity : subjects(mostMoving)) {
        const std::optional<glm::dvec3> now = positionOf(entity);
        const std::optional<glm::dvec3> then = now ? before.positionOf(entity) : std::nullopt;
        if (now && then && (look.camera.toScreen(*now) - look.camera.toScreen(*then)).manhattanLength() >= 2) {
            m_canvas.line(*then, *now);
            hasAny = true;
        }
    }
    if (hasAny)
        m_legend.push_back({AnnotationWords::tr("moved in the last step") + noteOnSubjects(mostMoving),
                            LegendLine::Sign::Line, color});
}

void Annotations::paintLinks()
{
    const auto paint = [this](const QString& text, const QColor& color, const auto& targetsOf) {
        m_legend.push_back({text + noteOnSubjects(mostLinked), LegendLine::Sign::Line, color});
        m_canvas.setPen(color, m_scene.rows.count() <= mostMoving ? 1.5 : 1);
        for (const Entity entity : subjects(mostLinked)) {
            const std::optional<glm::dvec3> from = positionOf(entity);
            for (const Entity target : from ? targetsOf(entity) : std::vector<Entity>()) {
                if (const std::optional<glm::dvec3> to = positionOf(target); from && to)
                    m_canvas.line(*from, *to);
            }
        }
    };
    const ViewChoice& choice = m_scene.settings.choice;
    if (choice.hasParentLines)
        paint(AnnotationWords::tr("to the parent"), categoryColor(4),
              [this](Entity entity) { return std::vector{m_placer.parentOf(entity.index)}; });
    if (const FieldReader field(*m_scene.world, choice.lineField); field)
        paint(toQt(printable(field.text())), categoryColor(5),
              [&field](Entity entity) { return referencesIn(field.at(entity.index)); });
}

void Annotations::paintArrows()
{
    const ViewChoice& choice = m_scene.settings.choice;
    FieldReader field(*m_scene.world, choice.arrowField);
    if (!field)
        return;
    const QColor color = categoryColor(1);
    const QString factor = choice.arrowFactor == 1 ? "" : QString(" × %1").arg(choice.arrowFactor);
    m_legend.push_back(
        {toQt(printable(field.text())) + factor + noteOnSubjects(mostLinked), LegendLine::Sign::Arrow, color});
    m_canvas.setPen(color);
    for (const Entity entity : subjects(mostLinked)) {
        const std::optional<glm::dvec3> from = positionOf(entity);
        if (!from)
            continue;
        const std::vector<Entity> targets = referencesIn(field.at(entity.index));
        for (const Entity target : targets) {
            if (const std::optional<glm::dvec3> to = positionOf(target))
                m_canvas.arrow(*from, *to);
        }
        if (const Numbers way = field.numbersAt(entity.index); targets.empty() && way.count >= 2)
            m_canvas.arrow(*from, *from + (way.vector() * choice.arrowFactor));
    }
}

/// A label lies on a large solid, and above a small one.
std::map<EntityIndex, double> Annotations::gapsFor(std::span<const Entity> entities) const
{
    constexpr double leastGap = 6;
    constexpr double mostGap = 45;
    std::map<EntityIndex, double> gaps;
    for (const Entity entity : entities)
        gaps[entity.index] = leastGap;
    const Camera& camera = m_canvas.look().camera;
    for (const Solid& solid : m_scene.solids) {
        if (const auto gap = gaps.find(solid.index); gap != gaps.end()) {
            const double pixels = Solid{{}, camera.turn() * glm::dmat3(solid.axes)}.reach().y * camera.zoom;
            gap->second = pixels < mostGap ? std::max(pixels, leastGap) : leastGap;
        }
    }
    return gaps;
}

QString Annotations::afterName(Entity entity) const
{
    const Ref value = FieldReader(*m_scene.world, m_scene.settings.choice.labelField).at(entity.index);
    return value ? ": " + labelFor(*m_scene.world, value) : QString();
}

void Annotations::paintLabels()
{
    const SceneLook& look = m_canvas.look();
    const Snapshot& world = *m_scene.world;
    const FieldReader field(world, m_scene.settings.choice.labelField);
    std::vector<Entity> entities = m_inView ? RowSet::of(*m_inView).entities(world) : look.selection->entities();
    std::erase_if(entities, [&](Entity entity) {
        return !world.isAlive(entity) || (field ? !field.at(entity.index) : world.nameOf(entity).empty());
    });
    const bool areTooMany = entities.size() > (field ? mostLabelled : mostNamed) || (!field && !m_inView);
    if (areTooMany)
        std::erase_if(entities,
                      [&](Entity entity) { return look.selection->isLarge() || !look.selection->contains(entity); });
    const std::map<EntityIndex, double> gaps = gapsFor(entities);
    std::size_t crowdedOut = 0;
    for (const Entity entity : entities) {
        const std::optional<glm::dvec3> at = m_placer.positionOf(entity);
        if (!at ||
            (look.selection->contains(entity) && (!field || look.selection->entities().size() <= mostNamedSelected)))
            continue;
        const QPointF pixel = m_scene.isInScreenSpace(entity.index) ? QPointF(at->x, at->y) : look.camera.toScreen(*at);
        const QString text = field ? labelFor(world, field.at(entity.index)) : toQt(printable(world.nameOf(entity)));
        if (!m_canvas.label(text, pixel, gaps.at(entity.index), look.theme.text) && !text.isEmpty() &&
            m_canvas.area().contains(pixel))
            ++crowdedOut;
    }
    if (!field)
        return;
    QString note = crowdedOut == 0 ? "" : AnnotationWords::tr(", but for %1").arg(countText(crowdedOut));
    if (areTooMany || !m_inView)
        note = AnnotationWords::tr(", of the selection; zoom in for more");
    m_legend.push_back({AnnotationWords::tr("Labels: %1").arg(toQt(printable(field.text()))) + note});
}

} // namespace orrery
