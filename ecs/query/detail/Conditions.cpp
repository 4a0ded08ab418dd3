#include "ecs/query/detail/Conditions.h"

#include "ecs/detail/Text.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/query/detail/RangeTest.h"
#include "ecs/reflect/Convert.h"
#include "ecs/serial/Tree.h"

#include <cmath>

namespace orrery::detail {
namespace {

struct BoundOperand {
    std::optional<FieldRef> field = {};
    const Type* type = nullptr; ///< Of the field.
    Value constant = {};

    [[nodiscard]] std::optional<Value> at(const WorldView& world, EntityIndex index) const
    {
        if (!field)
            return constant;
        const Ref value = field->at(world, index);
        return value ? std::optional(value.readComparable()) : std::nullopt;
    }

    /// An imported enum's variant goes by its name, whatever it carries.
    [[nodiscard]] std::optional<Value> comparableAt(const WorldView& world, EntityIndex index) const
    {
        const std::optional<Value> value = at(world, index);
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
    ConditionCompiler(const WorldView& world, std::span<const TypeId> required) : m_world(world), m_required(required)
    {
    }

    [[nodiscard]] Filter compile(const ConditionSyntax& condition) const
    {
        if (condition.op == ConditionSyntax::Op::Compare)
            return comparison(condition);
        if (condition.op == ConditionSyntax::Op::Finite) {
            return Filter::where([operand = bind(condition.left)](const WorldView& world, EntityIndex index) {
                const std::optional<Value> value = operand.at(world, index);
                return value && !containsNonFinite(*value);
            });
        }
        Filter filter{condition.op == ConditionSyntax::Op::And ? Filter::Op::All : Filter::Op::Any};
        for (const ConditionSyntax& operand : condition.operands)
            filter.operands.push_back(compile(operand));
        return condition.op == ConditionSyntax::Op::Not ? Filter::negation(std::move(filter)) : filter;
    }

private:
    [[nodiscard]] BoundOperand bind(const OperandSyntax& operand) const
    {
        if (operand.words.empty())
            return {.constant = operand.constant};
        const Schema& schema = m_world.schema();
        FieldRef field = resolveField(schema, operand);
        if (std::ranges::count(m_required, field.type) == 0) {
            throw QueryError(operand.offset, "a condition can use only components that every match has; add " +
                                                 quotedName(schema.displayName(field.type)) +
                                                 " as a plain term before \"where\"");
        }
        const Type* type = typeAt(*schema[field.type].type, field.path);
        return {std::move(field), type};
    }

    [[nodiscard]] BoundOperand bindComparable(const OperandSyntax& syntax) const
    {
        BoundOperand operand = bind(syntax);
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
        const auto isNamed = [&](TypeId type) {
            const std::string& name = m_world.schema()[type].name;
            return name == operand.words.front() || shortName(name) == operand.words.front();
        };
        return operand.words.size() == 1 && std::ranges::none_of(m_required, isNamed);
    }

    /// Reads an operand in the light of the field on the other side.
    [[nodiscard]] BoundOperand bindAgainst(const OperandSyntax& syntax, const BoundOperand& other) const
    {
        const Type* type = other.type;
        if (!type || (!syntax.words.empty() && !isLoneWord(syntax)))
            return bindComparable(syntax);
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

    [[nodiscard]] Filter comparison(const ConditionSyntax& condition) const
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
        Filter filter =
            Filter::where([left, right, comparison = condition.comparison](const WorldView& world, EntityIndex index) {
                const std::optional<Value> first = left.comparableAt(world, index);
                const std::optional<Value> second = right.comparableAt(world, index);
                return first && second && holds(comparison, compareValues(*first, *second));
            });
        if (left.field && !right.field)
            filter.testPage = rangeTest(m_world.schema(), *left.field, condition.comparison, right.constant);
        else if (right.field && !left.field)
            filter.testPage = rangeTest(m_world.schema(), *right.field, mirrored(condition.comparison), left.constant);
        return filter;
    }

    const WorldView& m_world;
    std::span<const TypeId> m_required;
};

} // namespace

Filter compileCondition(const WorldView& world, const ConditionSyntax& condition, std::span<const TypeId> required)
{
    return ConditionCompiler(world, required).compile(condition);
}

} // namespace orrery::detail
