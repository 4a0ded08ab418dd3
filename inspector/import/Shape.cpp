#include "inspector/import/Shape.h"

#include "ecs/reflect/detail/Numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace orrery {
namespace {

template <class Set>
void addSamples(Set& samples, const Set& more)
{
    for (auto next = more.begin(); next != more.end() && samples.size() < Shape::mostSamples; ++next)
        samples.insert(*next);
}

} // namespace

void Shape::observe(const Node& value, const NumberStyle& style)
{
    const bool isFirst = !has(value.form);
    m_forms |= bit(value.form);
    ++values;
    bareNumbers += value.form >= Node::Form::Integer && value.form <= Node::Form::Real ? 1 : 0;
    if (value.declared && !declared)
        declared = primitiveType(*value.declared);
    switch (value.form) {
    case Node::Form::Integer:
    case Node::Form::Unsigned:
        observeInteger(value.bits, value.form == Node::Form::Integer);
        if (someIntegers.size() < mostSamples && lowest == 0)
            someIntegers.insert(value.bits);
        break;
    case Node::Form::Real:
        hasReals = true;
        observeReal(std::bit_cast<double>(value.bits), style);
        break;
    case Node::Form::Text:
    case Node::Form::Word:
        observeText(value.text, style);
        break;
    case Node::Form::List:
        shortest = std::min<std::size_t>(shortest, value.count);
        longest = std::max<std::size_t>(longest, value.count);
        if (!element)
            element = std::make_unique<Shape>();
        for (const Node& item : value)
            element->observe(item, style);
        break;
    case Node::Form::Object:
        observeObject(value, style, isFirst);
        break;
    default:
        break;
    }
}

void Shape::merge(const Shape& other, const NumberStyle& style, Fields kept)
{
    const bool takesFields = kept == Fields::OfBoth || !has(Node::Form::Object);
    if (declaredFields.empty() && takesFields)
        declaredFields = other.declaredFields;
    mergeScalars(other);
    for (const auto& [name, theirs] : other.fields) {
        Shape* part = field(name);
        if (!part && takesFields)
            part = &fields.emplace_back(name, Shape()).second;
        if (!part)
            continue;
        part->merge(theirs, style, kept);
        keysVary = keysVary || (style.isExact() && name == Node::wordKey && part->someTexts.size() > 1);
    }
    if (!other.element)
        return;
    if (!element)
        element = std::make_unique<Shape>();
    element->merge(*other.element, style, kept);
}

void Shape::mergeScalars(const Shape& other)
{
    m_forms |= other.m_forms;
    if (!declared)
        declared = other.declared;
    if (declaredCount == 0)
        declaredCount = other.declaredCount;
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    if (std::abs(other.largestReal) > std::abs(largestReal))
        largestReal = other.largestReal;
    for (const auto some : {&Shape::hasReals, &Shape::hasQuotedReals, &Shape::showsSinglePrecision, &Shape::keysVary})
        this->*some = this->*some || other.*some;
    for (const auto all :
         {&Shape::allWhole, &Shape::fitsSingle, &Shape::allTextsAreNumbers, &Shape::allTextsNeededQuotes})
        this->*all = this->*all && other.*all;
    for (const auto some :
         {&Verdicts::isReference, &Verdicts::isNoReference, &Verdicts::namesEntities, &Verdicts::isNarrow})
        verdicts.*some = verdicts.*some || other.verdicts.*some;
    addSamples(someIntegers, other.someIntegers);
    addSamples(someTexts, other.someTexts);
    values += other.values;
    bareNumbers += other.bareNumbers;
    shortest = std::min(shortest, other.shortest);
    longest = std::max(longest, other.longest);
}

Shape* Shape::field(std::string_view name)
{
    const auto found = std::ranges::find(fields, name, &decltype(fields)::value_type::first);
    return found == fields.end() ? nullptr : &found->second;
}

std::optional<std::size_t> Shape::leafCount() const
{
    if (has(Node::Form::List) || keysVary)
        return std::nullopt;
    std::size_t total = has(Node::Form::Object) ? 0 : 1;
    for (const auto& [name, part] : fields) {
        const std::optional<std::size_t> count = part.leafCount();
        if (!count)
            return std::nullopt;
        total += *count;
    }
    return total;
}

void Shape::observeText(std::string_view text, const NumberStyle& style)
{
    if (someTexts.size() < mostSamples && !someTexts.contains(text))
        someTexts.emplace(text);
    const std::optional<Value> number = allTextsAreNumbers && !style.isExact() ? parseNumber(text) : std::nullopt;
    allTextsAreNumbers = number.has_value();
    if (!number)
        return;
    const double real = number->toDouble().value_or(0);
    if (number->isInteger())
        observeInteger(detail::integerBits(*number), number->as<std::int64_t>() != nullptr);
    else
        observeReal(real, style);
    hasReals = hasReals || !std::isfinite(real);
    hasQuotedReals = hasQuotedReals || !number->isInteger();
    allTextsNeededQuotes =
        allTextsNeededQuotes &&
        (std::isfinite(real) ? style.isQuoted && style.isQuoted(text, *number) : text == numberText(*number));
}

void Shape::observeInteger(std::uint64_t bits, bool isSigned)
{
    if (const auto number = static_cast<std::int64_t>(bits); isSigned && number < 0)
        lowest = std::min(lowest, number);
    else
        highest = std::max(highest, bits);
    const std::uint64_t magnitude = isSigned && static_cast<std::int64_t>(bits) < 0 ? 0 - bits : bits;
    fitsSingle = fitsSingle &&
                 std::countl_zero(magnitude) + std::countr_zero(magnitude) >= 64 - std::numeric_limits<float>::digits;
}

void Shape::observeReal(double real, const NumberStyle& style)
{
    allWhole = allWhole && std::isfinite(real) && real == std::trunc(real);
    if (!std::isfinite(real))
        return;
    if (std::abs(real) > std::abs(largestReal))
        largestReal = real;
    if (real < 0)
        lowest = std::min<std::int64_t>(lowest, -1);
    const auto single = static_cast<float>(real);
    const bool isPrintedSingle = style.precision != 0 && std::abs(static_cast<double>(single) - real) <=
                                                             std::max(1.0, std::abs(real)) * style.precision;
    fitsSingle = fitsSingle && (single != 0 || real == 0) && (isPrintedSingle || readsBackAs(single, real));
    // Above 2^24 every float is whole, and so are many doubles that happen to fit one.
    showsSinglePrecision = showsSinglePrecision ||
                           (fitsSingle && isPrintedSingle && real != std::trunc(real) && !readsBackAs(single, real));
}

void Shape::observeObject(const Node& object, const NumberStyle& style, bool isFirst)
{
    constexpr std::size_t mostFields = 1024;
    keysVary = keysVary || object.count > mostFields || (!isFirst && object.count != fields.size());
    std::size_t position = 0;
    for (const Node& member : object) {
        if (keysVary)
            break;
        Shape* part = !isFirst && fields[position].first == member.key ? &fields[position].second : field(member.key);
        ++position;
        keysVary = member.key.empty() || isFirst == (part != nullptr);
        if (keysVary)
            break;
        if (!part)
            part = &fields.emplace_back(member.key, Shape()).second;
        part->observe(member, style);
        keysVary = style.isExact() && member.key == Node::wordKey && part->someTexts.size() > 1;
    }
}

} // namespace orrery
