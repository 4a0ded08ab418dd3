#include "inspector/panels/viewport/ValueClasses.h"

#include "ecs/reflect/Variants.h"
#include "inspector/sdk/ValueText.h"

#include <glm/geometric.hpp>

#include <cmath>

namespace orrery {
namespace {

double magnitudeAt(FieldReader& field, EntityIndex index)
{
    const Numbers numbers = field.numbersAt(index);
    if (numbers.count == 0 || numbers.count > 3)
        return NAN;
    return numbers.count == 1 ? numbers.values[0] : glm::length(numbers.vector());
}

/// Where the type lists its values, each keeps its class whichever others are there.
std::optional<std::size_t> declaredClassOf(Ref value)
{
    while (value && value.type->kind == Kind::Struct && value.childCount() != 0)
        value = value.child(0);
    if (!value || (!value.type->isInteger() && value.type->kind != Kind::Enum && value.type->kind != Kind::Bool))
        return std::nullopt;
    const Value plain = value.readComparable();
    const double number = plain.toDouble().value_or(plain == Value(true) ? 1 : 0);
    return number >= 0 && number < 1000 ? std::optional(static_cast<std::size_t>(number)) : std::nullopt;
}

} // namespace

ValueClasses::ValueClasses(const FrozenView& world, FieldReader& field, const RowSet& rows, std::size_t most)
    : m_world(&world), m_most(most)
{
    bool areSmallIntegers = true;
    rows.forEach(rows.whole(), [&](EntityIndex index) {
        if (const double number = magnitudeAt(field, index); std::isfinite(number)) {
            m_lowest = std::min(m_lowest, number);
            m_highest = std::max(m_highest, number);
            areSmallIntegers = areSmallIntegers && declaredClassOf(field.at(index)).value_or(most) < most;
        }
    });
    m_isRange = m_lowest <= m_highest && !areSmallIntegers;
    if (m_isRange) {
        // Zero is an end that stays, and most amounts run down to it.
        if (m_lowest > 0 && (m_lowest < 0.8 * m_highest || m_lowest == m_highest))
            m_lowest = 0;
        return;
    }
    bool areDeclared = true;
    rows.forEach(rows.whole(), [&](EntityIndex index) {
        const std::optional<QString> text = m_classes.size() < most ? textAt(field, index) : std::nullopt;
        if (!text || m_classes.contains(*text))
            return;
        const std::size_t number = declaredClassOf(field.at(index)).value_or(most);
        areDeclared = areDeclared && number < most &&
                      std::ranges::none_of(m_classes, [number](const auto& other) { return other.second == number; });
        m_classes.emplace(*text, number);
    });
    for (std::size_t next = 0; auto& [text, number] : m_classes)
        number = areDeclared ? number : next++;
}

void ValueClasses::takeInRangeOf(const ValueClasses& other)
{
    if (other.m_isRange && m_lowest <= m_highest) {
        m_isRange = true;
        m_classes.clear();
        m_lowest = std::min(m_lowest, other.m_lowest);
        m_highest = std::max(m_highest, other.m_highest);
    }
}

std::optional<QString> ValueClasses::textAt(const FieldReader& field, EntityIndex index) const
{
    const TypeId type = field.field().type;
    if (m_world->schema()[type].type->isTag()) {
        const std::optional<TypeId> held = m_world->actualType(type, index);
        return held ? std::optional(toQt(printable(m_world->schema().displayName(*held)))) : std::nullopt;
    }
    Ref value = field.at(index);
    if (!value)
        return std::nullopt;
    if (const std::optional<std::string> variant = variantName(value))
        return toQt(printable(*variant));
    while (value.type->kind == Kind::Struct && value.childCount() == 1)
        value = value.child(0);
    return valueSummary(*m_world, value);
}

std::optional<double> ValueClasses::shareAt(FieldReader& field, EntityIndex index) const
{
    const double number = magnitudeAt(field, index);
    if (!std::isfinite(number))
        return std::nullopt;
    const double share = ((number / 2) - (m_lowest / 2)) / ((m_highest / 2) - (m_lowest / 2));
    return std::isfinite(share) ? std::clamp(share, 0.0, 1.0) : 0.5;
}

std::optional<std::size_t> ValueClasses::classAt(FieldReader& field, EntityIndex index) const
{
    if (m_isRange) {
        const std::optional<double> share = shareAt(field, index);
        return share
                   ? std::optional(std::min(static_cast<std::size_t>(*share * static_cast<double>(m_most)), m_most - 1))
                   : std::nullopt;
    }
    const std::optional<QString> text = textAt(field, index);
    const auto found = text ? m_classes.find(*text) : m_classes.end();
    return found == m_classes.end() ? std::nullopt : std::optional(found->second);
}

} // namespace orrery
