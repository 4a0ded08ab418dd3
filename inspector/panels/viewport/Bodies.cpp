#include "inspector/panels/viewport/Bodies.h"

#include "inspector/panels/viewport/Camera.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>
#include <QStringList>

#include <glm/geometric.hpp>

namespace orrery {
namespace {

constexpr std::array shapesForClasses = {Figure::Box, Figure::Sphere, Figure::Cone, Figure::Capsule, Figure::Cylinder};

struct BodyWords {
    Q_DECLARE_TR_FUNCTIONS(Bodies)

public:
    static QString ofClass(std::size_t number)
    {
        return QStringList{tr("box"), tr("sphere"), tr("cone"), tr("capsule"), tr("cylinder")}.value(
            static_cast<qsizetype>(number));
    }
};

QString shownField(const FieldReader& field)
{
    return toQt(printable(field.text()));
}

} // namespace

Bodies::Bodies(const FrozenView& world, std::span<const Layer> layers, const ViewChoice& choice, const RowSet& rows,
               Placer& placer)
    : m_world(world), m_choice(choice), m_placer(placer), m_shapeField(world, choice.shapeField),
      m_sizeField(world, choice.sizeField)
{
    if (m_shapeField) {
        BodyReader reader(m_shapeField, false);
        bool isShape = false;
        rows.forEach(rows.whole(), [&](EntityIndex index) { isShape = isShape || reader.at(index); });
        if (isShape)
            m_readers.push_back(std::move(reader));
        else
            m_shapeClasses.emplace(world, m_shapeField, rows, shapesForClasses.size());
    }
    if (m_sizeField && hasAnyWord(nameInWords(m_sizeField.text()), {"radius", "half", "range", "reach"}))
        m_halfOfSize = 1;
    for (const Layer& layer : layers) {
        for (const std::string& text : layer.placement.shapes)
            m_readers.emplace_back(FieldReader(world, text), false);
        for (const std::string& text : layer.placement.colors)
            m_colors.emplace_back(FieldReader(world, text), layer.placement.colorsAreLinear);
    }
    for (BodyReader& guess : BodyReader::guess(world)) {
        const auto isSame = [&guess](const BodyReader& other) {
            return other.field().field() == guess.field().field();
        };
        if (std::ranges::none_of(m_readers, isSame))
            m_readers.push_back(std::move(guess));
    }
    std::ranges::move(ColorReader::guess(world), std::back_inserter(m_colors));
    m_areUsed.resize(m_readers.size());
}

RowSet Bodies::candidates(const RowSet& rows) const
{
    if (m_choice.shape)
        return m_choice.shape == Figure::Point ? RowSet() : rows;
    RowSet points = rows;
    for (const BodyReader& reader : m_readers)
        points = points.without(reader.field().holders());
    for (const FieldReader* field : {&m_shapeField, &m_sizeField}) {
        if (*field)
            points = points.without(field->holders());
    }
    return rows.without(points);
}

bool Bodies::hasChildren(EntityIndex index)
{
    if (!m_parents) {
        std::vector<EntityIndex> parents;
        const RowSet children = m_placer.children();
        children.forEach(children.whole(), [&](EntityIndex child) {
            if (const Entity parent = m_placer.parentOf(child); m_world.isAlive(parent))
                parents.push_back(parent.index);
        });
        m_parents = RowSet::of(std::move(parents));
    }
    return m_parents->contains(index);
}

std::optional<Bodies::Found> Bodies::foundAt(EntityIndex index, const glm::dmat4& place)
{
    for (std::size_t i = 0; i < m_readers.size(); ++i) {
        std::optional<Body> body = m_readers[i].at(index);
        if (!body)
            continue;
        m_areUsed[i] = true;
        // Some games keep bounds in the world's coordinates.
        if (m_readers[i].isGuessed() &&
            glm::distance(body->centre, glm::dvec3(place[3])) < glm::length(body->centre) / 4)
            body->centre = glm::inverse(place) * glm::dvec4(body->centre, 1);
        return Found{*body};
    }
    // A parent's scale is that of its parts.
    if (!m_placer.isScaled(index) || hasChildren(index))
        return std::nullopt;
    m_isScaleUsed = true;
    return Found{{}, true};
}

std::optional<Figure> Bodies::chosenShapeAt(EntityIndex index)
{
    const std::optional<std::size_t> number =
        m_shapeClasses ? m_shapeClasses->classAt(m_shapeField, index) : std::nullopt;
    return number ? shapesForClasses[*number] : m_choice.shape;
}

std::optional<glm::dvec3> Bodies::chosenHalfAt(EntityIndex index)
{
    const Numbers size = m_sizeField.numbersAt(index);
    const glm::dvec3 half = glm::abs(size.count == 1 ? glm::dvec3(size.values[0]) : size.vector()) * m_halfOfSize;
    return size.count != 0 && isFinite(half) ? std::optional(half) : std::nullopt;
}

std::optional<Bodies::Found> Bodies::at(EntityIndex index, const glm::dmat4& place)
{
    const std::optional<Figure> shape = chosenShapeAt(index);
    if (shape == Figure::Point)
        return std::nullopt;
    std::optional<Found> found = foundAt(index, place);
    if (const std::optional<glm::dvec3> half = chosenHalfAt(index)) {
        const Figure usual = half->x == half->z ? Figure::Sphere : Figure::Box;
        found = Found{{found ? found->body.shape : usual, *half}};
    } else if (shape && !found) {
        found = Found{{}, false, true};
    }
    if (found && shape) {
        found->body.shape = *shape;
        found->isByScale = false;
    }
    if (found)
        found->body.half *= m_choice.sizeFactor;
    return found;
}

std::optional<QRgb> Bodies::colorAt(EntityIndex index)
{
    for (ColorReader& reader : m_colors) {
        if (const std::optional<QRgb> color = reader.at(index))
            return color;
    }
    return std::nullopt;
}

Legend Bodies::legend() const
{
    Legend lines;
    std::array<QStringList, 2> sources;
    for (std::size_t i = 0; i < m_readers.size(); ++i) {
        if (m_areUsed[i])
            sources[m_readers[i].isGuessed() ? 1 : 0] << shownField(m_readers[i].field());
    }
    if (m_isScaleUsed)
        sources[1] << BodyWords::tr("scale");
    if (!sources[0].isEmpty())
        lines.push_back({BodyWords::tr("Shapes: %1").arg(sources[0].join(", "))});
    if (!sources[1].isEmpty())
        lines.push_back({BodyWords::tr("Shapes guessed from %1").arg(sources[1].join(", "))});
    if (m_shapeClasses) {
        lines.push_back({BodyWords::tr("Shape: %1").arg(shownField(m_shapeField))});
        for (const auto& [text, number] : m_shapeClasses->classes())
            lines.push_back({BodyWords::ofClass(number) + ": " + text});
        const double step = (m_shapeClasses->highest() - m_shapeClasses->lowest()) / shapesForClasses.size();
        for (std::size_t number = 0; m_shapeClasses->isRange() && number < shapesForClasses.size(); ++number)
            lines.push_back({BodyWords::tr("%1: from %2")
                                 .arg(BodyWords::ofClass(number))
                                 .arg(m_shapeClasses->lowest() + (step * static_cast<double>(number)), 0, 'g', 4)});
    }
    const QString factor = m_choice.sizeFactor == 1 ? "" : QString(" × %1").arg(m_choice.sizeFactor);
    if (m_sizeField || !factor.isEmpty())
        lines.push_back({(m_halfOfSize == 1 ? BodyWords::tr("Radius: %1") : BodyWords::tr("Size: %1"))
                             .arg(((m_sizeField ? shownField(m_sizeField) : "") + factor).trimmed())});
    return lines;
}

} // namespace orrery
