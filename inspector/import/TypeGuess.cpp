#include "inspector/import/TypeGuess.h"

#include "ecs/reflect/Convert.h"
#include "inspector/import/SharedGuesses.h"

#include <algorithm>

namespace orrery {
namespace {

class TypeGuesser {
public:
    using Form = Node::Form;
    enum class Declarations : std::uint8_t { WhereTheyFit, Always };

    TypeGuesser(const GuessRules& rules, Declarations declarations) : m_rules(rules), m_declarations(declarations) {}

    [[nodiscard]] bool guessed() const { return m_guessed; }

    TypePtr typeOf(const Shape& shape, std::string_view fieldName = {}, std::size_t depth = 0)
    {
        // A declaration nests twice as deep as its values, and must still fit a world file.
        constexpr std::size_t deepest = 32;
        if (shape.declared && holdsAll(shape.declared, shape))
            return shape.declared;
        // An unset string is null, which is no mistake but needs an `any`.
        const bool isUnsetText =
            shape.declared && shape.declared->kind == Kind::String && shape.isOnly(Form::Text, Form::Null);
        if (shape.declared && m_declarations == Declarations::Always && !isUnsetText)
            return shape.declared;
        if (m_declarations == Declarations::Always && isNumericButForAFew(shape))
            return primitiveType(Kind::F64);
        const bool isOneStruct = shape.isOnly(Form::Object) && !shape.keysVary;
        try {
            if (m_declarations == Declarations::Always && !isOneStruct && !shape.declaredFields.empty() &&
                depth < deepest)
                return declaredStruct(shape, depth);
            if (isOneStruct && depth < deepest) {
                std::vector<Field> fields;
                fields.reserve(shape.fields.size());
                for (const auto& [name, field] : shape.fields)
                    fields.push_back({name, typeOf(field, name, depth + 1)});
                return structType(std::move(fields));
            }
            if (shape.isOnly(Form::List) && depth < deepest)
                return sequence(shape, typeOf(*shape.element, {}, depth + 1));
        } catch (const Error&) {
            // Too large for a struct, so it is held as it comes.
            m_guessed = true;
            return primitiveType(Kind::Any);
        }
        m_guessed = true;
        if (shape.isOnly(Form::Word) && shape.someTexts.size() < Shape::mostSamples)
            return enumOf(shape);
        return primitiveType(scalarKind(shape, fieldName));
    }

private:
    /// An engine may write no flags and no entity as 0, and the others as text.
    [[nodiscard]] bool isNumericButForAFew(const Shape& shape) const
    {
        return m_rules.style.quoting != NumberStyle::Quoting::Any && shape.bareNumbers * 2 > shape.values &&
               !looksNumeric(shape) &&
               shape.isOnly(Form::Integer, Form::Unsigned, Form::Real, Form::Text, Form::Boolean) &&
               (shape.hasReals || shape.lowest != 0 || shape.highest != 0);
    }

    TypePtr declaredStruct(const Shape& shape, std::size_t depth)
    {
        std::vector<Field> fields;
        fields.reserve(shape.declaredFields.size());
        for (const std::string& name : shape.declaredFields) {
            const auto seen = std::ranges::find(shape.fields, name, &std::pair<std::string, Shape>::first);
            fields.push_back(
                {name, seen == shape.fields.end() ? primitiveType(Kind::Any) : typeOf(seen->second, name, depth + 1)});
        }
        return structType(std::move(fields));
    }

    static bool isNumeric(const Shape& shape)
    {
        return shape.isOnly(Form::Integer, Form::Unsigned, Form::Real, Form::Text) && shape.allTextsAreNumbers;
    }

    /// A text that the format would not have written for a number is a text.
    [[nodiscard]] bool looksNumeric(const Shape& shape) const
    {
        return isNumeric(shape) && (shape.allTextsNeededQuotes ||
                                    (m_rules.style.quoting == NumberStyle::Quoting::Any && !shape.isOnly(Form::Text)));
    }

    [[nodiscard]] bool isNarrow(const Shape& shape) const { return m_rules.isNarrow || shape.verdicts.isNarrow; }

    /// Where whole floats lose their point, a coordinate is far more often a float than not.
    [[nodiscard]] bool isCoordinate(std::string_view fieldName) const
    {
        return m_rules.style.dropsPoint && fieldName.size() == 1 &&
               std::string_view("xyzw").find(fieldName) != std::string_view::npos;
    }

    static bool holdsAll(const TypePtr& type, const Shape& shape)
    {
        if (shape.isEmpty())
            return true;
        if (type->kind == Kind::Bool || type->kind == Kind::String)
            return shape.isOnly(type->kind == Kind::Bool ? Form::Boolean : Form::Text);
        if (type->kind == Kind::Entity)
            return shape.isOnly(Form::Text, Form::Integer, Form::Unsigned, Form::Real) && shape.lowest == 0 &&
                   (shape.allWhole || !shape.has(Form::Real));
        if (type->hasConstants() ? !shape.isOnly(Form::Integer, Form::Unsigned, Form::Text) : !isNumeric(shape))
            return false;
        try {
            for (const Value& extreme : {Value(shape.lowest), Value(shape.highest), Value(shape.largestReal)})
                makeBox(type, extreme);
            for (const std::string& text : shape.someTexts)
                makeBox(type, text);
            return type->isReal() || shape.allWhole;
        } catch (const PathError&) {
            return false;
        }
    }

    [[nodiscard]] TypePtr sequence(const Shape& shape, TypePtr element) const
    {
        constexpr std::size_t largestInlineBytes = 1024;
        const std::size_t bytes = shape.declaredCount * element->size;
        const bool fits = shape.shortest == shape.declaredCount && shape.longest == shape.declaredCount;
        if ((fits || m_declarations == Declarations::Always) && bytes != 0 && bytes <= largestInlineBytes)
            return arrayType(std::move(element), shape.declaredCount);
        return listType(std::move(element));
    }

    static TypePtr enumOf(const Shape& shape)
    {
        std::vector<Constant> constants;
        constants.reserve(shape.someTexts.size());
        for (const std::string& word : shape.someTexts)
            constants.push_back({word, std::ssize(constants)});
        return enumType(std::move(constants));
    }

    [[nodiscard]] Kind scalarKind(const Shape& shape, std::string_view fieldName) const
    {
        if (shape.isOnly(Form::Boolean))
            return Kind::Bool;
        if (m_rules.isReference && holdsAll(primitiveType(Kind::Entity), shape) && !shape.isEmpty() &&
            !shape.has(Form::Real) && m_rules.isReference(shape))
            return Kind::Entity;
        // "1e5" is as good a code as it is a number, so something else must show which.
        const bool mayBeCodes = shape.isOnly(Form::Text) && shape.hasQuotedReals && !shape.hasReals &&
                                !isNarrow(shape) && !isCoordinate(fieldName);
        if (looksNumeric(shape) && !mayBeCodes)
            return numberKind(shape, fieldName);
        return shape.isOnly(Form::Text) ? Kind::String : Kind::Any;
    }

    [[nodiscard]] Kind numberKind(const Shape& shape, std::string_view fieldName) const
    {
        constexpr std::int64_t exactInDoubles = std::int64_t{1} << 53U;
        if (shape.hasReals || shape.hasQuotedReals || (isCoordinate(fieldName) && shape.fitsSingle)) {
            if (shape.fitsSingle && (isNarrow(shape) || shape.showsSinglePrecision || m_rules.style.isExact()))
                return Kind::F32;
            return shape.lowest >= -exactInDoubles && std::cmp_less_equal(shape.highest, exactInDoubles) ? Kind::F64
                                                                                                         : Kind::Any;
        }
        for (const Kind kind : {Kind::I32, Kind::U32, Kind::I64, Kind::U64}) {
            if ((isNarrow(shape) || primitiveType(kind)->size == 8) && holdsAll(primitiveType(kind), shape))
                return kind;
        }
        return Kind::Any;
    }

    const GuessRules& m_rules;
    Declarations m_declarations;
    bool m_guessed = false;
};

} // namespace

TypeGuess guessType(const Shape& shape, const GuessRules& rules)
{
    if (shape.isOnly(Node::Form::Null))
        return {primitiveType(Kind::Opaque), nullptr};
    TypeGuesser guesser(rules, TypeGuesser::Declarations::WhereTheyFit);
    const TypePtr type = guesser.typeOf(shape);
    if (shape.guesses) {
        TypeGuess shared = shape.guesses->share(shape.sharedName, shape, *type, rules.style);
        if (guesser.guessed())
            return shared;
    }
    const TypePtr declared = TypeGuesser(rules, TypeGuesser::Declarations::Always).typeOf(shape);
    return {type, sameShape(*type, *declared) ? nullptr : declared, guesser.guessed()};
}

} // namespace orrery
