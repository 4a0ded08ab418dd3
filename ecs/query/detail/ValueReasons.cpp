#include "ecs/query/detail/ValueReasons.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/detail/Arithmetic.h"
#include "ecs/query/detail/Evaluator.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// Six digits of a computed number, unless that would change how it compares with another.
Value rounded(const Value& value, const std::optional<Value>& other = {})
{
    const auto* real = value.as<double>();
    if (!real || !std::isfinite(*real))
        return value;
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), *real, std::chars_format::general, 6).ptr;
    const Value shorter = parseExactly<double>({digits.data(), end}).value_or(*real);
    return other && compareValues(shorter, *other) != compareValues(value, *other) ? value : shorter;
}

class ValueReasons {
public:
    explicit ValueReasons(const Search& search) : m_search(search), m_world(search.world()), m_now(search) {}

    std::string of(const Expression& condition)
    {
        const std::string outcome = condition.op == Expression::Op::Compare ? ofComparison(condition) : "";
        addParts(condition);
        return outcome + (outcome.empty() || m_texts.empty() ? "" : "; ") + joined(m_texts, ", ");
    }

private:
    static bool isComputed(const Expression& side) { return side.op != Expression::Op::Operand && !side.isPlace(); }

    /// "distance is 12.3, not < 10"
    std::string ofComparison(const Expression& comparison)
    {
        const bool isSwapped = !isComputed(comparison.operands[0]);
        const Expression& side = comparison.operands[isSwapped ? 1 : 0];
        const Expression& otherSide = comparison.operands[isSwapped ? 0 : 1];
        const std::optional<Value> value = isComputed(side) ? m_now.value(side) : std::nullopt;
        const std::optional<Value> other = value ? m_now.value(otherSide) : std::nullopt;
        if (!value || !other)
            return {};
        m_told = &side;
        const Value shown = rounded(*value, other);
        const bool goesByName = side.op >= Expression::Op::Abs && !side.looksBack() && side.op != otherSide.op;
        return (goesByName ? std::string(queryFunction(side.op).name) : excerpt(side.text)) + " is " +
               reasonValue(m_world, shown) + (m_now.holds(comparison) ? ", which is " : ", not ") +
               std::string(toText(isSwapped ? mirrored(comparison.comparison) : comparison.comparison)) + ' ' +
               reasonValue(m_world, isComputed(otherSide) ? rounded(*other, shown) : *other);
    }

    void add(std::string text)
    {
        if (std::ranges::count(m_texts, text) == 0)
            m_texts.push_back(std::move(text));
    }

    void addParts(const Expression& part)
    {
        using enum Expression::Op;
        if (part.isField()) {
            add(ofField(part));
        } else if (part.op == Ever) {
            add(ofEver(part));
        } else if (part.looksBack()) {
            const Expression& operand = part.operands.front();
            if (part.op == Changed && operand.op != Operand)
                add(ofValue(operand));
            if (part.op == Changed)
                addParts(operand);
            const Evaluator then = m_now.earlier(part, m_now.framesOf(part));
            const std::optional<Value> old = then.isThere(operand) ? then.shown(operand) : std::nullopt;
            add(operand.text + " was " +
                (old ? reasonValue(m_world, operand.isPlace() ? *old : rounded(*old)) : "not there") + " in frame " +
                std::to_string(then.moment()->frame()));
        } else {
            const bool isVectorField = part.op == Tuple && !part.text.starts_with('(');
            if (isVectorField && m_now.value(part.operands.front())) {
                add(ofValue(part));
                return;
            }
            if (part.source == Expression::Source::Variable ||
                (part.op >= Add && part.sort != Expression::Sort::Truth && &part != m_told))
                add(ofValue(part));
            for (const Expression& operand : part.operands)
                addParts(operand);
        }
    }

    /// One that an `or` or an `and` does not get to may have no answer, and that decides nothing.
    [[nodiscard]] std::string ofValue(const Expression& part) const
    try {
        const std::optional<Value> value = m_now.shown(part);
        return excerpt(part.text) + (value ? " is " + reasonValue(m_world, rounded(*value)) : " is not there");
    } catch (const NoAnswer& error) {
        return error.what();
    }

    [[nodiscard]] std::string ofEver(const Expression& ever) const
    {
        const Expression& condition = ever.operands.front();
        if (m_now.holds(condition))
            return "it holds now";
        const std::uint64_t frames = m_now.framesOf(ever);
        for (std::uint64_t back = 1; back <= frames; ++back) {
            if (const Evaluator then = m_now.earlier(ever, back); then.isThere(condition) && then.holds(condition))
                return "it last held in frame " + std::to_string(then.moment()->frame());
        }
        return "it has not held since frame " + std::to_string(m_now.earlier(ever, frames).moment()->frame());
    }

    [[nodiscard]] std::string ofField(const Expression& part) const
    {
        const QueryField& field = part.field;
        const bool isOfTerm = part.source == Expression::Source::Term;
        const std::string type = fieldText(m_world.schema().displayName(field.fetch.type), {}, field.fetch.source);
        const std::optional<Held> held = m_now.holderOf(part);
        if (!held && part.source == Expression::Source::Resource)
            return "the world has no resource " + type;
        if (!held && part.source == Expression::Source::Through) {
            const Expression& reference = part.operands.front();
            const Entity entity = m_now.referredBy(part);
            if (m_world.isAlive(entity))
                return reasonLabel(m_world, entity) + " has no " + type;
            if (reference.isConstant())
                return reference.text + " is not alive";
            if (entity.isNull() && !reference.isField())
                return ofValue(reference);
            return entity.isNull() ? ofField(reference)
                                   : reference.text + " is " + reasonLabel(m_world, entity) + ", which is not alive";
        }
        if (!held)
            return "has no " + type;
        const Ref value = field.in(m_world, held);
        std::string text = (isOfTerm ? field.text(m_world.schema()) : part.text) +
                           (value ? " is " + reasonValue(m_world, value.read()) : " is not there");
        if (isOfTerm && held->index != 0 && held->index != m_search.valueOf(matchVariable).index)
            text += (field.fetch.source.empty() ? ", inherited from " : ", on ") +
                    reasonLabel(m_world, m_world.entityAt(held->index));
        return text;
    }

    const Search& m_search;
    const WorldView& m_world;
    Evaluator m_now;
    const Expression* m_told = nullptr;
    std::vector<std::string> m_texts;
};

} // namespace

std::string reasonFor(const Search& search, const Expression& condition)
{
    return ValueReasons(search).of(condition);
}

std::string reasonLabel(const WorldView& world, Entity entity)
{
    return entity.isUnresolved() ? idText(world, entity).substr(1) : entityLabel(world, entity);
}

std::string reasonValue(const WorldView& world, const Value& value)
{
    if (value.isNumber())
        return numberText(value);
    const auto spell = [&world](Entity entity) { return idText(world, entity); };
    return excerpt(toJson(value, spell, OddBytes::SpellOut));
}

} // namespace orrery::detail
