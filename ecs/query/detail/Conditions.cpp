#include "ecs/query/detail/Conditions.h"

#include "ecs/base/Named.h"
#include "ecs/json/Tree.h"
#include "ecs/query/detail/RangeTest.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/EntityNames.h"

#include <cmath>

namespace orrery::detail {
namespace {

using Reader = CompiledCondition::Reader;

struct BoundOperand {
    std::optional<QueryField> field = {};
    const Type* type = nullptr; ///< Of the field.
    Value constant = {};

    [[nodiscard]] std::optional<Value> at(const Reader& read) const
    {
        if (!field)
            return constant;
        const Ref value = read(*field);
        return value ? std::optional(value.readComparable()) : std::nullopt;
    }

    /// An imported enum's variant goes by its name, whatever it carries.
    [[nodiscard]] std::optional<Value> comparableAt(const Reader& read) const
    {
        const std::optional<Value> value = at(read);
        const Value* variant = value ? value->find(Node::wordKey) : nullptr;
        return variant && variant->as<std::string>() ? *variant : value;
    }
};

bool holds(Comparison comparison, std::partial_ordering order)
{
    switch (comparison) {
    case Comparison::Equal:
        return std::is_eq(order);
    case Comparison::NotEqual:
        return std::is_neq(order);
    case Comparison::Less:
        return std::is_lt(order);
    case Comparison::LessOrEqual:
        return std::is_lteq(order);
    case Comparison::Greater:
        return std::is_gt(order);
    case Comparison::GreaterOrEqual:
        break;
    }
    return std::is_gteq(order);
}

/// What says the same with its sides swapped.
Comparison mirrored(Comparison comparison)
{
    for (const auto& [one, other] :
         {std::pair(Comparison::Less, Comparison::Greater), {Comparison::LessOrEqual, Comparison::GreaterOrEqual}}) {
        if (comparison == one || comparison == other)
            return comparison == one ? other : one;
    }
    return comparison;
}

bool isVariant(const Type& type)
{
    return type.field(Node::wordKey) && type.field(Node::wordKey)->type->kind == Kind::String;
}

/// What an operand can be compared with. Empty for an `any`, which is only known row by row.
std::string_view familyOf(const BoundOperand& operand)
{
    const Kind kind = operand.type ? operand.type->kind : Kind::Opaque;
    if (kind == Kind::Any || (operand.type && isVariant(*operand.type)))
        return {};
    if (operand.type ? operand.type->isNumber() || operand.type->hasConstants() : operand.constant.isNumber())
        return "a number";
    if (kind == Kind::Bool || operand.constant.as<bool>())
        return "true or false";
    if (kind == Kind::String || operand.constant.as<std::string>())
        return "text";
    return kind == Kind::Entity || operand.constant.as<Entity>() ? "an entity" : "null";
}

class ConditionCompiler {
public:
    ConditionCompiler(const WorldView& world, std::span<const Fetch> fetches) : m_world(world), m_fetches(fetches) {}

    [[nodiscard]] CompiledCondition compile(const ConditionSyntax& condition) const
    {
        CompiledCondition compiled{condition.op, toText(condition)};
        if (condition.op == ConditionSyntax::Op::Compare) {
            comparison(condition, compiled);
        } else if (condition.op == ConditionSyntax::Op::Finite) {
            const BoundOperand operand = bind(condition.left);
            noteField(operand, compiled);
            compiled.test = [operand](const Reader& read) {
                const std::optional<Value> value = operand.at(read);
                return value && !containsNonFinite(*value);
            };
        }
        for (const ConditionSyntax& operand : condition.operands)
            std::ranges::copy(compiled.operands.emplace_back(compile(operand)).fields,
                              std::back_inserter(compiled.fields));
        return compiled;
    }

private:
    static void noteField(const BoundOperand& operand, CompiledCondition& compiled)
    {
        if (operand.field)
            compiled.fields.push_back(*operand.field);
    }

    [[nodiscard]] BoundOperand bind(const OperandSyntax& operand) const
    {
        if (operand.words.empty())
            return {.constant = operand.constant};
        const Schema& schema = m_world.schema();
        QueryField field = resolveField(schema, m_fetches, operand);
        if (!field.fetch.isRequired) {
            throw QueryError(operand.offset, "a condition can use only components that every match has; add " +
                                                 fieldText(schema.displayName(field.fetch.type), {}, operand.source) +
                                                 " as a plain term before \"where\"");
        }
        const Type* type = &field.type(schema);
        return {std::move(field), type};
    }

    [[nodiscard]] BoundOperand bindComparable(const OperandSyntax& syntax) const
    {
        BoundOperand operand = bind(syntax);
        // Where a variant's names are known, a word is checked against them.
        if (const Field* variant = operand.type ? operand.type->field(Node::wordKey) : nullptr;
            operand.field && variant && variant->type->kind == Kind::Enum) {
            operand.field->path.push_back(variant->name);
            operand.type = variant->type.get();
        }
        const Type* type = operand.type;
        if (type && !isVariant(*type) &&
            (type->kind == Kind::Struct || type->kind == Kind::Opaque || type->isSequence())) {
            const std::string text = toText(syntax);
            std::string cause = text + " is " + excerpt(typeText(*type)) + ", which cannot be compared";
            if (!type->fields.empty() || type->isSequence())
                cause +=
                    "; name a part, such as " + text + '.' + (type->isSequence() ? "0" : type->fields.front().name);
            throw QueryError(syntax.offset, cause);
        }
        return operand;
    }

    /// One word that names none of the query's components may be an enum constant, or an entity.
    [[nodiscard]] bool isLoneWord(const OperandSyntax& operand) const
    {
        const auto isNamed = [&](const Fetch& fetch) {
            const std::string& name = m_world.schema()[fetch.type].name;
            return fetch.isRequired && (name == operand.words.front() || shortName(name) == operand.words.front() ||
                                        shortName(relationshipIn(name)) == operand.words.front());
        };
        return operand.words.size() == 1 && operand.source.empty() && std::ranges::none_of(m_fetches, isNamed);
    }

    /// Reads an operand in the light of the field on the other side.
    [[nodiscard]] BoundOperand bindAgainst(const OperandSyntax& syntax, const BoundOperand& other) const
    {
        const Type* type = other.type;
        if (type && type->kind == Kind::Entity && syntax.words.size() > 1 &&
            m_world.schema().candidates(syntax.words.front()).empty()) {
            if (const std::optional<Entity> byPath = entityIfAny(m_world, joined(syntax.words, ".")))
                return {.constant = *byPath};
        }
        if (!type || (!syntax.words.empty() && !isLoneWord(syntax)))
            return bindComparable(syntax);
        if (syntax.constant.isNumber() && other.field && !other.field->path.empty() &&
            other.field->path.back() == Node::wordKey) {
            throw QueryError(syntax.offset, "a variant goes by its name, such as " +
                                                excerpt(joined(namesOf(type->constants), " or ")) +
                                                "; what it carries is a field of it, such as .0");
        }
        if (syntax.words.empty())
            return {.constant = constantFor(*type, syntax.constant, syntax.offset)};
        if (type->kind == Kind::String)
            throw QueryError(syntax.offset, "text needs quotes: " + inQuotes(syntax.words.front()));
        if (isVariant(*type) || (type->kind == Kind::Any && m_world.schema().candidates(syntax.words.front()).empty()))
            return {.constant = syntax.words.front()};
        if (type->hasConstants() || type->kind == Kind::Entity)
            return {.constant = constantFor(*type, syntax.words.front(), syntax.offset)};
        return bindComparable(syntax);
    }

    [[nodiscard]] Value constantFor(const Type& type, const Value& constant, std::size_t offset) const
    {
        const auto* text = constant.as<std::string>();
        try {
            if (type.hasConstants() && text)
                return makeBox(std::make_shared<const Type>(type), constant).ref().readComparable();
            if (type.kind == Kind::Entity && (text || constant.isInteger()))
                return entityNamed(text ? *text : numberText(constant));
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

    /// A dead id is worth asking about too: it finds dangling references.
    [[nodiscard]] Entity entityNamed(const std::string& text) const
    {
        const std::optional<Entity> id = parseEntity(text);
        return id && idText(m_world, *id) == text && !m_world.isAlive(*id) ? *id : findEntity(m_world, text);
    }

    void comparison(const ConditionSyntax& condition, CompiledCondition& compiled) const
    {
        BoundOperand left;
        BoundOperand right;
        if (condition.left.words.empty() || (isLoneWord(condition.left) && !condition.right.words.empty())) {
            right = bindComparable(condition.right);
            left = bindAgainst(condition.left, right);
        } else {
            left = bindComparable(condition.left);
            right = bindAgainst(condition.right, left);
        }
        if (!familyOf(left).empty() && !familyOf(right).empty() && familyOf(left) != familyOf(right)) {
            throw QueryError(condition.right.offset, "cannot compare " + toText(condition.left) + ", which is " +
                                                         std::string(familyOf(left)) + ", with " +
                                                         std::string(familyOf(right)));
        }
        noteField(left, compiled);
        noteField(right, compiled);
        compiled.test = [left, right, comparison = condition.comparison](const Reader& read) {
            const std::optional<Value> first = left.comparableAt(read);
            const std::optional<Value> second = right.comparableAt(read);
            return first && second && holds(comparison, compareValues(*first, *second));
        };
        const Schema& schema = m_world.schema();
        if (left.field && !right.field)
            compiled.testPage = rangeTest(schema, left.field->own(), condition.comparison, right.constant);
        else if (right.field && !left.field)
            compiled.testPage = rangeTest(schema, right.field->own(), mirrored(condition.comparison), left.constant);
    }

    const WorldView& m_world;
    std::span<const Fetch> m_fetches;
};

} // namespace

bool CompiledCondition::holds(const Reader& read) const
{
    if (test)
        return test(read);
    const auto operandHolds = [&read](const CompiledCondition& operand) { return operand.holds(read); };
    if (op == ConditionSyntax::Op::And)
        return std::ranges::all_of(operands, operandHolds);
    return std::ranges::any_of(operands, operandHolds) == (op == ConditionSyntax::Op::Or);
}

CompiledCondition compileCondition(const WorldView& world, const ConditionSyntax& condition,
                                   std::span<const Fetch> fetches)
{
    return ConditionCompiler(world, fetches).compile(condition);
}

} // namespace orrery::detail
