#include "inspector/import/SharedGuesses.h"

#include <algorithm>

namespace orrery {
namespace {

/// True of a file whose references all happen to be empty or to lead nowhere.
bool couldBeReferences(const Shape& shape, const NumberStyle& style)
{
    constexpr std::uint64_t beyondCoincidence = std::uint64_t{1} << 31U;
    const auto isId = [&style](std::uint64_t number) {
        return style.writesNoneAsZero ? number == 0 : number >= beyondCoincidence;
    };
    return std::ranges::all_of(shape.someIntegers, isId) &&
           std::ranges::all_of(shape.someTexts, [](const std::string& text) { return text.starts_with('#'); });
}

/// Only a file's own reader knows its ids and sizes, so what it concluded from them is kept with the values.
void noteVerdicts(Shape& shape, const Type& type, const NumberStyle& style)
{
    if (type.kind == Kind::Entity)
        shape.verdicts.isReference = true;
    else if (!shape.verdicts.namesEntities && !couldBeReferences(shape, style))
        shape.verdicts.isNoReference = true;
    shape.verdicts.isNarrow = !style.isExact() && type.isNumber() && type.size == 4 && !shape.showsSinglePrecision;
    for (auto& [name, part] : shape.fields) {
        if (const Field* field = type.field(name))
            noteVerdicts(part, *field->type, style);
    }
    if (shape.element && type.isSequence())
        noteVerdicts(*shape.element, *type.element, style);
}

} // namespace

TypeGuess SharedGuesses::share(const std::string& name, const Shape& own, const Type& ownType, const NumberStyle& style)
{
    Shape seen;
    seen.merge(own, style, Shape::Fields::OfBoth);
    noteVerdicts(seen, ownType, style);
    Shape& all = m_shapes[{style.quoting, name}];
    all.merge(seen, style, Shape::Fields::OfBoth);
    // A field that only another file has is a real difference, and not a guess.
    seen.merge(all, style, Shape::Fields::Own);
    return guessType(
        seen, {style, [](const Shape& part) { return part.verdicts.isReference && !part.verdicts.isNoReference; }});
}

} // namespace orrery
