#include "ecs/query/detail/Evaluator.h"

#include "ecs/base/Text.h"
#include "ecs/json/Tree.h"
#include "ecs/query/detail/Arithmetic.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// For values whose types may differ, as when an importer guessed anew. NaN is the same as NaN.
bool meanTheSame(const Value& left, const Value& right)
{
    if (left.isNumber() && right.isNumber()) {
        const auto readsAs = [](const Value& single, const Value& real) {
            return single.as<float>() && real.as<double>() && readsBackAs(*single.as<float>(), *real.as<double>());
        };
        return std::is_eq(compareValues(left, right)) || readsAs(left, right) || readsAs(right, left) ||
               (std::isnan(left.toDouble().value_or(0)) && std::isnan(right.toDouble().value_or(0)));
    }
    if (left.as<Value::List>() && right.as<Value::List>())
        return std::ranges::equal(*left.as<Value::List>(), *right.as<Value::List>(), meanTheSame);
    const auto* members = left.as<Value::Object>();
    if (!members || !right.as<Value::Object>())
        return left == right;
    return members->size() == right.as<Value::Object>()->size() &&
           std::ranges::all_of(*members, [&right](const auto& member) {
               return right.find(member.first) && meanTheSame(member.second, *right.find(member.first));
           });
}

bool areTheSame(const Ref& left, const Ref& right)
{
    if (!left || !right)
        return !left && !right;
    if (left.type == right.type && identicalValues(*left.type, left.data, right.data, 1, Unseen::IsSame))
        return true;
    const bool hasUnseenBytes =
        left.type == right.type && (!left.type->fullyVisible || left.type->kind == Kind::Opaque);
    return !hasUnseenBytes && meanTheSame(left.read(), right.read());
}

/// An imported enum's variant goes by its name, whatever it carries.
Value comparableIn(Value value)
{
    const Value* variant = value.find(Node::wordKey);
    return variant && variant->as<std::string>() ? Value(*variant) : std::move(value);
}

/// For a past that had fewer types.
Lookup withinSchema(Lookup lookup, const Schema& schema)
{
    const auto isUnknown = [&schema](TypeId type) { return indexOf(type) >= schema.size(); };
    for (std::vector<TypeId>* types : {&lookup.types, &lookup.along, &lookup.prefabs})
        std::erase_if(*types, isUnknown);
    if (lookup.switches && isUnknown(*lookup.switches))
        lookup.switches.reset();
    if (lookup.singleton && isUnknown(lookup.singleton->type))
        lookup.singleton.reset();
    return lookup;
}

std::string framesText(std::uint64_t count)
{
    return std::to_string(count) + (count == 1 ? " frame" : " frames");
}

} // namespace

MissingHistory withoutFrameTime(std::size_t offset)
{
    return {offset, "this world does not tell how long its frames take; give a number of frames, such as 300"};
}

NoAnswer overflowOf(const Expression& expression, const std::string& whose)
{
    return {expression.offset,
            excerpt(expression.text) + " overflows 64 bits" + (whose.empty() ? "" : " for " + whose)};
}

Entity Evaluator::referredBy(const Expression& field) const
{
    if (field.source == Expression::Source::Match)
        return m_search->valueOf(matchVariable);
    const std::optional<Value> reference = value(field.operands.front());
    return reference && reference->as<Entity>() ? *reference->as<Entity>() : Entity();
}

std::optional<Held> Evaluator::holderOf(const Expression& field) const
{
    const TypeId type = field.field.fetch.type;
    const Schema& schema = m_world->schema();
    if (field.source == Expression::Source::Resource)
        return indexOf(type) < schema.size() && m_world->hasAt(type, 0) ? std::optional(Held{type, 0}) : std::nullopt;
    if (field.source == Expression::Source::Term && !m_moment)
        return m_search->heldBy(m_search->term(field.field.fetch.term));

    Entity entity;
    Lookup::Wanted targets;
    bool isWorld = false;
    if (field.source == Expression::Source::Term) {
        const Step& term = m_search->term(field.field.fetch.term);
        const Lookup::Wanted sources = m_search->entitiesAt(term.source);
        entity = sources.empty() ? Entity() : sources.front();
        isWorld = !sources.empty() && entity.isNull();
        // Only a pair's data goes by its target. The rest of the component was there whatever it pointed at.
        targets = field.field.isPairData ? m_search->entitiesAt(term.target) : Lookup::Wanted();
    } else {
        entity = referredBy(field);
    }
    if (!isWorld && !m_world->isAlive(entity))
        return std::nullopt;
    if (schema.size() < m_search->world().schema().size())
        return withinSchema(*field.lookup, schema).find(*m_world, entity.index, targets);
    return field.lookup->find(*m_world, entity.index, targets);
}

Ref Evaluator::place(const Expression& expression) const
{
    if (expression.op == Expression::Op::Was)
        return earlier(expression, framesOf(expression)).place(expression.operands.front());
    const std::optional<Held> held = holderOf(expression);
    const Ref found = expression.field.in(*m_world, held);
    if (held && !found && m_moment) {
        const TypeInfo& then = m_world->schema()[held->type];
        if (then.origin == Origin::Declared && !typeAt(*then.type, expression.field.path))
            throw MissingHistory(expression.offset, "in frame " + std::to_string(m_moment->frame()) +
                                                        " the type had no field " + expression.text);
    }
    return found;
}

std::uint64_t Evaluator::framesOf(const Expression& looker) const
{
    const std::optional<std::uint64_t> frames = framesIn(looker.back, m_search->world());
    if (!frames)
        throw withoutFrameTime(looker.offset);
    return *frames;
}

Evaluator Evaluator::earlier(const Expression& looker, std::uint64_t frames) const
{
    const Past* past = looker.past.get();
    if (!past || past->empty())
        throw MissingHistory(looker.offset, excerpt(looker.text) + " looks back in time, and there is no history here");
    const std::uint64_t now = m_moment ? m_moment->frame() : past->frame();
    Evaluator then = *this;
    then.m_moment = frames <= now ? past->endOf(now - frames) : nullptr;
    then.m_world = then.m_moment.get();
    if (then.m_moment)
        return then;
    std::string cause =
        excerpt(looker.text) + " looks " + framesText(framesOf(looker)) + " back from frame " + std::to_string(now);
    if (frames > now || now - frames < past->firstFrame())
        cause += ", but the history begins at frame " + std::to_string(past->firstFrame());
    else
        cause += ", but the end of frame " + std::to_string(now - frames) + " was not kept";
    throw MissingHistory(looker.offset, cause);
}

void Evaluator::requireHistory(const Expression& expression) const
{
    if (expression.op != Expression::Op::Was) {
        for (const Expression& operand : expression.operands)
            requireHistory(operand);
    }
    // What `ever` needs on the way is asked for when it gets there.
    if (expression.looksBack())
        earlier(expression, framesOf(expression)).requireHistory(expression.operands.front());
}

bool Evaluator::isThere(const Expression& expression) const
{
    return !m_moment || !expression.readsRow || !expression.variables.empty() ||
           m_world->isAlive(m_search->valueOf(matchVariable));
}

std::optional<Value> Evaluator::value(const Expression& expression) const
{
    using enum Expression::Op;
    if (expression.isPlace()) {
        const Ref found = place(expression);
        return found ? std::optional(found.readComparable()) : std::nullopt;
    }
    switch (expression.op) {
    case Operand:
        if (expression.isConstant())
            return expression.constant;
        if (expression.source == Expression::Source::Variable) {
            const Entity entity = m_search->valueOf(expression.slot);
            return entity.isNull() ? std::nullopt : std::optional<Value>(entity);
        }
        return m_slots[expression.slot].isNull() ? std::nullopt : std::optional(m_slots[expression.slot]);
    case Tuple: {
        Value::List parts;
        parts.reserve(expression.operands.size());
        for (const Expression& operand : expression.operands)
            parts.push_back(value(operand).value_or(Value()));
        return parts;
    }
    case Length:
    case Distance:
        return measured(expression);
    case Size:
        return sizeOf(expression.operands.front());
    case Was: {
        const Evaluator then = earlier(expression, framesOf(expression));
        return then.isThere(expression) ? then.value(expression.operands.front()) : std::nullopt;
    }
    default:
        return expression.sort == Expression::Sort::Truth ? holds(expression) : calculated(expression);
    }
}

std::optional<Value> Evaluator::shown(const Expression& expression) const
{
    if (!expression.isPlace())
        return value(expression);
    const Ref found = place(expression);
    if (!found)
        return std::nullopt;
    return found.type->size == 0 || found.type->kind == Kind::Opaque ? Value(true) : found.read();
}

bool Evaluator::holds(const Expression& condition) const
{
    using enum Expression::Op;
    const std::vector<Expression>& operands = condition.operands;
    const auto operandHolds = [this](const Expression& operand) { return holds(operand); };
    switch (condition.op) {
    case Or:
        return std::ranges::any_of(operands, operandHolds);
    case And:
        return std::ranges::all_of(operands, operandHolds);
    case Not:
        return !holds(operands.front());
    case Compare:
        return compares(condition);
    case Contains: {
        const Value text = value(operands[0]).value_or(Value());
        const Value part = value(operands[1]).value_or(Value());
        return text.as<std::string>() && part.as<std::string>() &&
               text.as<std::string>()->find(*part.as<std::string>()) != std::string::npos;
    }
    case Finite: {
        const std::optional<Value> found = value(operands.front());
        return found && !containsNonFinite(*found);
    }
    case Has:
        return operands.front().isPlace() ? static_cast<bool>(place(operands.front()))
                                          : value(operands.front()).has_value();
    case Changed:
        return hasChanged(condition);
    case Ever:
        return hasEverHeld(condition);
    default:
        return value(condition) == Value(true);
    }
}

bool Evaluator::compares(const Expression& comparison) const
{
    std::optional<Value> left = value(comparison.operands[0]);
    std::optional<Value> right = value(comparison.operands[1]);
    return left && right &&
           detail::holds(comparison.comparison,
                         compareValues(comparableIn(std::move(*left)), comparableIn(std::move(*right))));
}

std::optional<Value> Evaluator::calculated(const Expression& expression) const
{
    const std::optional<Value> left = asNumber(value(expression.operands.front()));
    const std::optional<Value> right =
        expression.operands.size() == 1 ? left : asNumber(value(expression.operands.back()));
    if (!left || !right)
        return std::nullopt;
    if (std::optional<Value> result = calculate(expression.op, *left, *right))
        return result;
    const std::string whose =
        expression.readsRow ? entityLabel(m_search->world(), m_search->valueOf(matchVariable)) : "";
    if (expression.op == Expression::Op::Remainder)
        throw NoAnswer(expression.offset, excerpt(expression.text) + " divides a whole number by zero" +
                                              (whose.empty() ? "" : " for " + whose));
    throw overflowOf(expression, whose);
}

std::optional<std::vector<double>> Evaluator::numbersIn(const Expression& vector) const
{
    const Ref whole = vector.isPlace() ? place(vector) : Ref();
    std::vector<double> numbers(whole ? whole.childCount() : vector.operands.size());
    if (vector.isPlace() && (!whole || numbers.empty()))
        return std::nullopt;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::optional<Value> part = asNumber(whole ? whole.child(i).read() : value(vector.operands[i]));
        if (!part)
            return std::nullopt;
        numbers[i] = part->toDouble().value_or(0);
    }
    return numbers;
}

std::optional<Value> Evaluator::measured(const Expression& expression) const
{
    const std::optional<std::vector<double>> from = numbersIn(expression.operands.front());
    const std::optional<std::vector<double>> to = expression.op == Expression::Op::Length
                                                      ? std::vector<double>(from ? from->size() : 0)
                                                      : numbersIn(expression.operands.back());
    if (!from || !to || from->size() != to->size())
        return std::nullopt;
    double squares = 0;
    for (std::size_t i = 0; i < from->size(); ++i)
        squares += ((*from)[i] - (*to)[i]) * ((*from)[i] - (*to)[i]);
    return std::sqrt(squares);
}

std::optional<Value> Evaluator::sizeOf(const Expression& list) const
{
    if (const Ref found = list.isPlace() ? place(list) : Ref(); found && found.type->isSequence())
        return found.childCount();
    const Value whole = value(list).value_or(Value());
    if (const auto* text = whole.as<std::string>())
        return characterCount(*text);
    if (const auto* members = whole.as<Value::Object>())
        return members->size();
    return whole.as<Value::List>() ? std::optional<Value>(whole.as<Value::List>()->size()) : std::nullopt;
}

bool Evaluator::hasChanged(const Expression& expression) const
{
    const Expression& operand = expression.operands.front();
    const Evaluator then = earlier(expression, framesOf(expression));
    if (operand.isPlace())
        return !areTheSame(then.place(operand), place(operand));
    const std::optional<Value> old = then.isThere(operand) ? then.value(operand) : std::nullopt;
    const std::optional<Value> fresh = value(operand);
    return old && fresh ? !meanTheSame(*old, *fresh) : old.has_value() != fresh.has_value();
}

bool Evaluator::hasEverHeld(const Expression& expression) const
{
    const Expression& condition = expression.operands.front();
    bool hasHeld = holds(condition);
    for (std::uint64_t back = 1, frames = framesOf(expression); back <= frames && !hasHeld; ++back) {
        const Evaluator then = earlier(expression, back);
        hasHeld = then.isThere(condition) && then.holds(condition);
    }
    return hasHeld;
}

} // namespace orrery::detail
