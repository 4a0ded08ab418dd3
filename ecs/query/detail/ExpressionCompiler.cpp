#include "ecs/query/detail/ExpressionCompiler.h"

#include "ecs/base/Named.h"
#include "ecs/json/Tree.h"
#include "ecs/query/detail/ExpressionParser.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace orrery::detail {
namespace {

/// Sets a variable until the end of a scope.
template <class T>
class Meanwhile {
public:
    Meanwhile(T& variable, std::type_identity_t<T> value)
        : m_variable(variable), m_old(std::exchange(variable, std::move(value)))
    {
    }
    Meanwhile(const Meanwhile&) = delete;
    Meanwhile& operator=(const Meanwhile&) = delete;
    ~Meanwhile() { m_variable = std::move(m_old); }

private:
    T& m_variable;
    T m_old;
};

Expression constantExpression(Value value, const ExpressionSyntax& syntax)
{
    Expression constant;
    constant.text = toText(syntax);
    constant.offset = syntax.offset;
    if (value.isNumber())
        constant.setType(primitiveType(value.isInteger() ? Kind::I64 : Kind::F64));
    else if (value.as<bool>() || value.as<Entity>())
        constant.setType(primitiveType(value.as<bool>() ? Kind::Bool : Kind::Entity));
    else
        constant.setType(primitiveType(value.isNull() ? Kind::Any : Kind::String));
    if (value.isNull())
        constant.sort = Expression::Sort::Null;
    if (const auto* whole = value.as<std::int64_t>()) {
        const auto bits = static_cast<std::uint64_t>(*whole);
        constant.bits = static_cast<int>(std::bit_width(*whole < 0 ? ~bits + 1 : bits));
    }
    constant.constant = std::move(value);
    return constant;
}

Expression slotFor(const Expression& value, std::size_t slot)
{
    Expression reader;
    reader.source = Expression::Source::Slot;
    reader.setType(value.type);
    reader.sort = value.sort;
    reader.text = value.text;
    reader.offset = value.offset;
    reader.slot = slot;
    return reader;
}

/// Empty for what is only known row by row.
std::string familyOf(const Expression& value)
{
    if (value.sort == Expression::Sort::Compound)
        return value.op == Expression::Op::Tuple ? "a vector" : excerpt(typeText(*value.type));
    constexpr std::array names = {"a number", "a number", "a number", "true or false", "text", "an entity", "null", ""};
    return names.at(static_cast<std::size_t>(value.sort));
}

/// Says what a value is, though something else is needed.
[[noreturn]] void refuse(const Expression& value, const std::string& complaint)
{
    std::string cause = value.text + " is " + familyOf(value) + ", " + complaint;
    if (value.sort == Expression::Sort::Compound && value.isPlace() &&
        (!value.type->fields.empty() || value.type->isSequence()))
        cause += "; name a part, such as " +
                 value.part(value.type->isSequence() ? "0" : value.type->fields.front().name).text;
    throw QueryError(value.offset, cause);
}

/// The kind of number that comes of these. `bits` is for one that is whole.
void setNumberType(Expression& whole, int bits)
{
    using enum Expression::Sort;
    const auto has = [&whole](Expression::Sort sort) {
        return std::ranges::count(whole.operands, sort, &Expression::sort);
    };
    whole.setType(primitiveType(has(Integer) == std::ssize(whole.operands) ? Kind::I64 : Kind::F64));
    if (whole.sort == Real && has(Real) == 0)
        whole.sort = Number;
    whole.bits = std::min(bits, 64);
}

bool isSingle(const Expression& value)
{
    return value.type->kind == Kind::F32;
}

/// `Name` and `Parent` as columns are what they hold.
Expression asColumn(Expression value)
{
    const TypeId type = value.field.fetch.type;
    const bool wraps =
        value.isField() && value.field.path.empty() && (type == intrinsic::name || type == intrinsic::parent);
    if (!wraps)
        return value;
    Expression held = value.part(value.type->fields.front().name);
    held.text = value.text;
    return held;
}

bool hasTotal(const ExpressionSyntax& syntax)
{
    return syntax.isTotal() || std::ranges::any_of(syntax.operands, hasTotal);
}

/// The innermost part that differs from entity to entity.
const Expression& rowReader(const Expression& value)
{
    const auto inner = std::ranges::find_if(value.operands, &Expression::readsRow);
    return value.isField() || inner == value.operands.end() ? value : rowReader(*inner);
}

} // namespace

Expression ExpressionCompiler::compile(const ExpressionSyntax& syntax)
{
    Expression whole;
    whole.op = syntax.op;
    whole.text = toText(syntax);
    whole.offset = syntax.offset;
    if (m_grouped) {
        const std::vector<Expression>& keys = m_grouped->keys;
        if (const auto key = std::ranges::find(keys, whole.text, &Expression::text); key != keys.end() && key->readsRow)
            return slotFor(*key, static_cast<std::size_t>(key - keys.begin()));
    }
    // A type may have the name of a function.
    if (syntax.isCall() && syntax.operands.size() == 1) {
        const auto isIt = [&](const Fetch& fetch) {
            return fieldText(m_places.world().schema().displayName(fetch.type), {}, fetch.source) == whole.text;
        };
        if (const auto fetch = std::ranges::find_if(m_places.fetches(), isIt); fetch != m_places.fetches().end())
            return m_places.resolve({{std::string(queryFunction(syntax.op).name)}, {}, syntax.offset, fetch->source},
                                    true);
    }
    if (syntax.isTotal()) {
        total(syntax, whole);
    } else if (syntax.looksBack()) {
        lookBack(syntax, whole);
    } else if (syntax.op == Op::Operand) {
        return syntax.operand.words.empty() ? constantExpression(syntax.operand.constant, syntax)
                                            : m_places.resolve(syntax.operand, m_needsTerm);
    } else if (syntax.op == Op::Tuple) {
        for (const ExpressionSyntax& operand : syntax.operands)
            whole.adopt(number(operand));
        whole.setType(arrayType(primitiveType(Kind::F64), whole.operands.size()));
    } else if (whole.joinsConditions()) {
        for (const ExpressionSyntax& operand : syntax.operands)
            whole.adopt(condition(operand));
        whole.setType(primitiveType(Kind::Bool));
    } else if (syntax.op == Op::Compare) {
        compare(syntax, whole);
    } else if (syntax.op <= Op::Max) {
        calculate(syntax, whole);
    } else if (syntax.op <= Op::Distance) {
        measure(syntax, whole);
    } else {
        inspect(syntax, whole);
    }
    return whole;
}

Expression ExpressionCompiler::condition(const ExpressionSyntax& syntax)
{
    const bool isOperand = syntax.op == Op::Operand && !syntax.operand.words.empty() && !syntax.operand.namesEntity;
    const bool isPair = syntax.op == Op::Tuple && syntax.operands.front().op == Op::Operand &&
                        !syntax.operands.front().operand.words.empty();
    const Schema& schema = m_places.world().schema();
    const std::string name = isOperand ? joined(syntax.operand.words, ".") : "";
    const std::vector<TypeId> types =
        schema.candidates(name).empty() ? schema.candidates(name, Role::Intrinsic) : schema.candidates(name);
    if (isPair || (isOperand && !types.empty() && schema[types.front()].type->kind != Kind::Bool)) {
        throw QueryError(syntax.offset,
                         m_needsTerm ? misplacedTerm(toText(syntax))
                                     : toText(syntax) + " is not true or false, but has(" + toText(syntax) + ") is");
    }
    Expression value = compile(syntax);
    if (value.sort != Sort::Truth && value.sort != Sort::Any)
        refuse(value, "not true or false; compare it by one of == != < <= > >=");
    return value;
}

Expression ExpressionCompiler::number(const ExpressionSyntax& syntax)
{
    Expression value = compile(syntax);
    if (!value.isNumber() && (value.type->kind != Kind::Any || value.sort == Sort::Null))
        refuse(value, "not a number");
    return value;
}

/// A tuple of its numbers, or else a place whose parts are only known row by row.
Expression ExpressionCompiler::vector(const ExpressionSyntax& syntax)
{
    const Expression given = compile(syntax);
    Expression value = given;
    // As Velocity(Vec2) does, a struct may only wrap one.
    while (value.isPlace() && value.type->fields.size() == 1 && !value.type->fields.front().type->isNumber())
        value = value.part(value.type->fields.front().name);
    const Type& type = *value.type;
    if (value.op == Op::Tuple ||
        (value.isPlace() && (type.kind == Kind::Any || (type.kind == Kind::List && type.element->isNumber()))))
        return value;
    if (!value.isPlace() || value.sort != Sort::Compound || type.size == 0 ||
        (type.kind != Kind::Struct && type.kind != Kind::Array))
        refuse(given, "not a struct or a tuple of numbers");
    Expression tuple;
    tuple.op = Op::Tuple;
    tuple.setType(value.type);
    tuple.text = given.text;
    tuple.offset = given.offset;
    for (std::size_t i = 0; i < std::max(type.count, type.fields.size()); ++i) {
        tuple.adopt(value.part(type.kind == Kind::Array ? std::to_string(i) : type.fields[i].name));
        if (const Type& part = *tuple.operands.back().type; !part.isNumber() && part.kind != Kind::Any)
            refuse(value, "not a struct or a tuple of numbers");
    }
    return tuple;
}

Expression ExpressionCompiler::comparable(const ExpressionSyntax& syntax)
{
    Expression value = compile(syntax);
    // Where a variant's names are known, a word is checked against them.
    if (const Field* variant = value.type->field(Node::wordKey);
        variant && variant->type->kind == Kind::Enum && value.isPlace())
        return value.part(variant->name);
    if (value.sort == Sort::Compound)
        refuse(value, "which cannot be compared");
    return value;
}

/// One word that names none of the query's components may be an enum constant, or an entity.
bool ExpressionCompiler::isLoneWord(const ExpressionSyntax& syntax) const
{
    const OperandSyntax& operand = syntax.operand;
    const auto isNamed = [&](const Fetch& fetch) {
        const TypeInfo& info = m_places.world().schema()[fetch.type];
        const std::string& word = operand.words.front();
        return (fetch.isRequired || info.type->kind != Kind::Struct) &&
               (info.name == word || shortName(info.name) == word || shortName(relationshipIn(info.name)) == word);
    };
    return operand.words.size() == 1 && operand.source.empty() && !operand.namesEntity &&
           std::ranges::none_of(m_places.fetches(), isNamed);
}

/// Reads one side of a comparison in the light of the other.
Expression ExpressionCompiler::against(const ExpressionSyntax& syntax, const Expression& other)
{
    const OperandSyntax& operand = syntax.operand;
    if (syntax.op != Op::Operand || operand.namesEntity || (other.isConstant() && other.sort != Sort::Entity))
        return comparable(syntax);
    const WorldView& world = m_places.world();
    const Type& type = *other.type;
    const auto constant = [&](const Value& value) {
        return constantExpression(constantFor(type, value, syntax.offset), syntax);
    };
    if (const std::string path = joined(operand.words, "."); type.kind == Kind::Entity && operand.words.size() > 1 &&
                                                             world.schema().candidates(operand.words.front()).empty() &&
                                                             entityIfAny(world, path))
        return constant(path);
    if (operand.words.empty()) {
        if (operand.constant.isNumber() && other.isField() && !other.field.path.empty() &&
            other.field.path.back() == Node::wordKey) {
            throw QueryError(syntax.offset, "a variant goes by its name, such as " +
                                                excerpt(joined(namesOf(type.constants), " or ")) +
                                                "; what it carries is a field of it, such as .0");
        }
        return constant(operand.constant);
    }
    if (!isLoneWord(syntax))
        return comparable(syntax);
    const std::string& word = operand.words.front();
    if (type.kind == Kind::String)
        throw QueryError(syntax.offset, "text needs quotes: " + inQuotes(word));
    const bool isName = isVariant(type) || type.hasConstants() || type.kind == Kind::Entity ||
                        (type.kind == Kind::Any && world.schema().candidates(word).empty());
    return isName ? constant(word) : comparable(syntax);
}

Value ExpressionCompiler::constantFor(const Type& type, const Value& constant, std::size_t offset)
{
    const auto* text = constant.as<std::string>();
    if (type.kind == Kind::Entity && (text || constant.isInteger()))
        return m_places.entityNamed(text ? *text : numberText(constant), offset);
    try {
        if (type.hasConstants() && text)
            return makeBox(std::make_shared<const Type>(type), constant).ref().readComparable();
    } catch (const Error& error) {
        throw QueryError(offset, error.what());
    }
    if (type.kind == Kind::Entity && constant.isNull())
        return Entity();
    // The 0.1 that a user sees in an f32 field is the float nearest to 0.1, so that is what they mean.
    if (const auto* real = constant.as<double>(); real && type.kind == Kind::F32) {
        if (const auto single = static_cast<float>(*real); std::isfinite(single) && single != 0)
            return single;
    }
    return constant;
}

void ExpressionCompiler::compare(const ExpressionSyntax& syntax, Expression& whole)
{
    const auto isConstant = [](const ExpressionSyntax& side) {
        return side.op == Op::Operand && side.operand.words.empty();
    };
    const std::vector<ExpressionSyntax>& sides = syntax.operands;
    const std::size_t first = isConstant(sides[0]) || (isLoneWord(sides[0]) && !isConstant(sides[1])) ? 1 : 0;
    whole.adopt(comparable(sides[first]));
    whole.adopt(against(sides[1 - first], whole.operands.front()));
    std::swap(whole.operands[0], whole.operands[first]);
    const std::string left = familyOf(whole.operands[0]);
    const std::string right = familyOf(whole.operands[1]);
    if (!left.empty() && !right.empty() && left != right) {
        throw QueryError(sides[1].offset,
                         "cannot compare " + toText(sides[0]) + ", which is " + left + ", with " + right +
                             (right == "null" ? "; has(" + toText(sides[0]) + ") tells whether it is there" : ""));
    }
    whole.comparison = syntax.comparison;
    whole.setType(primitiveType(Kind::Bool));
}

void ExpressionCompiler::calculate(const ExpressionSyntax& syntax, Expression& whole)
{
    for (const ExpressionSyntax& operand : syntax.operands)
        whole.adopt(number(operand));
    const int left = whole.operands.front().bits;
    const int right = whole.operands.back().bits;
    if (syntax.op == Op::Divide || syntax.op == Op::Sqrt)
        whole.setType(primitiveType(Kind::F64));
    else if (syntax.op == Op::Multiply)
        setNumberType(whole, left + right);
    else if (syntax.op == Op::Add || syntax.op == Op::Subtract)
        setNumberType(whole, std::max(left, right) + 1);
    else
        setNumberType(whole, std::max(left, right));
    // These only pass a number on.
    if (syntax.op >= Op::Negate && syntax.op != Op::Sqrt && std::ranges::all_of(whole.operands, isSingle))
        whole.setType(primitiveType(Kind::F32));
}

void ExpressionCompiler::measure(const ExpressionSyntax& syntax, Expression& whole)
{
    for (const ExpressionSyntax& operand : syntax.operands)
        whole.adopt(vector(operand));
    const Expression& from = whole.operands.front();
    const Expression& to = whole.operands.back();
    if (from.op == Op::Tuple && to.op == Op::Tuple && from.operands.size() != to.operands.size()) {
        throw QueryError(to.offset, from.text + " has " + std::to_string(from.operands.size()) + " parts, but " +
                                        to.text + " has " + std::to_string(to.operands.size()) +
                                        "; pick some in brackets, as in (A.x, A.y)");
    }
    whole.setType(primitiveType(Kind::F64));
}

void ExpressionCompiler::inspect(const ExpressionSyntax& syntax, Expression& whole)
{
    const Meanwhile anyComponent(m_needsTerm, m_needsTerm && syntax.op != Op::Has);
    whole.setType(primitiveType(syntax.op == Op::Size ? Kind::I64 : Kind::Bool));
    for (const ExpressionSyntax& operand : syntax.operands) {
        Expression value = compile(operand);
        // As Name does, a struct may only wrap it.
        while (syntax.op <= Op::Size && value.isPlace() && value.type->fields.size() == 1)
            value = value.part(value.type->fields.front().name);
        const bool isText = value.sort == Sort::Text || value.type->kind == Kind::Any;
        if (syntax.op == Op::Contains && !isText)
            refuse(value, "not text");
        if (syntax.op == Op::Size && !isText && !(value.type->isSequence() && value.isPlace()))
            refuse(value, "not a list");
        whole.adopt(std::move(value));
    }
    whole.bits = 32;
}

void ExpressionCompiler::lookBack(const ExpressionSyntax& syntax, Expression& whole)
{
    if (m_asking.use == QueryUse::System)
        throw QueryError(syntax.offset, "a system sees only the present, so its query cannot use " +
                                            std::string(queryFunction(syntax.op).name));
    const Meanwhile ungrouped(m_grouped, nullptr);
    const Meanwhile reason(m_whyNoTotal, "a total cannot look back, but what it adds up can, as in sum(was(X))");
    whole.adopt(syntax.op == Op::Ever ? condition(syntax.operands.front()) : compile(syntax.operands.front()));
    const Expression& operand = whole.operands.front();
    if (operand.source == Expression::Source::Variable)
        throw QueryError(
            operand.offset,
            "a variable has no past; name the relationship or the field that it comes from, as in changed(Likes)");
    if (operand.op == Op::Tuple && syntax.op == Op::Was)
        throw QueryError(operand.offset, "was goes around each part, as in (was(A.x), was(A.y))");
    if (syntax.op == Op::Changed && operand.type->kind == Kind::Opaque &&
        (operand.type->size == 0 || !operand.type->trivial))
        throw QueryError(operand.offset, "the value of " + operand.text + " cannot be seen, so neither can a change");
    whole.setType(syntax.op == Op::Was ? operand.type : primitiveType(Kind::Bool));
    whole.sort = syntax.op == Op::Was ? operand.sort : Sort::Truth;
    whole.bits = operand.bits;
    whole.back = syntax.back;
    whole.past = m_asking.past;
    if (syntax.back.seconds != 0)
        m_places.readsTime(syntax.offset);
}

void ExpressionCompiler::total(const ExpressionSyntax& syntax, Expression& whole)
{
    CompiledSelection* const selection = m_grouped;
    if (!selection)
        throw QueryError(syntax.offset,
                         m_whyNoTotal +
                             (syntax.op >= Op::Least ? "; for two numbers, write min(X, Y) or max(X, Y)" : ""));
    const Meanwhile ungrouped(m_grouped, nullptr);
    const Meanwhile reason(m_whyNoTotal, "a total cannot be inside another");
    for (const ExpressionSyntax& operand : syntax.operands)
        whole.adopt(syntax.op == Op::Count ? compile(operand) : number(operand));
    if (syntax.op == Op::Count || syntax.op == Op::Mean)
        whole.setType(primitiveType(syntax.op == Op::Count ? Kind::I64 : Kind::F64));
    else if (syntax.op != Op::Sum && isSingle(whole.operands.front()))
        whole.setType(primitiveType(Kind::F32));
    else
        setNumberType(whole, 64);
    Expression reader = slotFor(whole, selection->keys.size() + selection->totals.size());
    selection->totals.push_back(std::exchange(whole, std::move(reader)));
}

CompiledSelection ExpressionCompiler::selection(const QuerySyntax& query)
{
    CompiledSelection selection;
    const std::size_t start = query.columns.front().value.offset;
    const bool isGrouped = std::ranges::any_of(query.columns, hasTotal, &ColumnSyntax::value);
    if (m_asking.use == QueryUse::System)
        throw QueryError(start, R"(a system's query gives it entities, so it cannot have "select")");
    if (!isGrouped && !query.groups.empty())
        throw QueryError(start, R"("by" needs a total to work out for each group, such as count())");
    const auto add = [&selection](const ColumnSyntax& column, Expression value, bool isKey) {
        if (const QueryColumn* same = findNamed(selection.columns, column.heading())) {
            if (same->isKey &&
                selection.values[static_cast<std::size_t>(same - selection.columns.data())].text == value.text)
                return;
            throw QueryError(value.offset,
                             "two columns are called " + inQuotes(same->name) + R"(; give one another name with "as")");
        }
        selection.columns.push_back({column.heading(), value.type, isKey});
        selection.values.push_back(std::move(value));
    };
    const Meanwhile anyComponent(m_needsTerm, false);
    const Meanwhile reason(m_whyNoTotal, R"(a total cannot follow "by")");
    for (const ColumnSyntax& group : query.groups) {
        const Expression& key = selection.keys.emplace_back(asColumn(compile(group.value)));
        add(group, slotFor(key, selection.keys.size() - 1), true);
    }
    const Meanwhile grouped(m_grouped, isGrouped ? &selection : nullptr);
    for (const ColumnSyntax& column : query.columns) {
        Expression value = asColumn(compile(column.value));
        if (const Expression& reader = rowReader(value); isGrouped && value.readsRow)
            throw QueryError(reader.offset,
                             reader.text + R"( differs from entity to entity; put it inside a total, or after "by")");
        add(column, std::move(value), false);
    }
    selection.listsEntities = !isGrouped && (!query.terms.empty() || !query.conditions.empty() ||
                                             std::ranges::any_of(selection.values, &Expression::readsRow));
    return selection;
}

} // namespace orrery::detail
