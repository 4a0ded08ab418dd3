#include "ecs/query/FieldRef.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/detail/NumberSort.h"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

bool namesComponent(const Schema& schema, std::string_view name)
{
    return !schema.candidates(name).empty() || !schema.candidates(name, Role::Intrinsic).empty();
}

/// The parts of a tuple also go by x, y, z and w, and the other way round. Empty for any other name.
std::string otherSpelling(const std::string& step)
{
    constexpr std::string_view spellings = "xyzw0123";
    const std::size_t position = step.size() == 1 ? spellings.find(step) : std::string_view::npos;
    return position == std::string_view::npos ? ""
                                              : std::string(spellings.substr((position + 4) % spellings.size(), 1));
}

/// Values are sorted within their class, and the classes keep this order in both directions.
enum class SortClass : std::uint8_t { Number, Boolean, Text, Reference, Null, NotANumber, Missing };

struct SortKey {
    SortClass group = SortClass::Missing;
    EntityIndex row = 0;
    Value value;
};

SortKey sortKey(EntityIndex row, std::optional<Value> key)
{
    if (!key)
        return {SortClass::Missing, row, {}};
    if (const std::optional<double> number = key->toDouble())
        return {std::isnan(*number) ? SortClass::NotANumber : SortClass::Number, row, std::move(*key)};
    if (key->isNull() || *key == Value(Entity()))
        return {SortClass::Null, row, {}};
    if (key->as<Value::List>() || key->as<Value::Object>())
        return {SortClass::Text, row, toJson(*key, {}, OddBytes::SpellOut)};
    if (key->as<bool>())
        return {SortClass::Boolean, row, std::move(*key)};
    return {key->as<Entity>() ? SortClass::Reference : SortClass::Text, row, std::move(*key)};
}

} // namespace

void requirePath(const Schema& schema, FieldRef& field, std::size_t offset)
{
    const Type* type = schema[field.type].type.get();
    for (auto step = field.path.begin(); step != field.path.end(); ++step) {
        const Type* part = typeAt(*type, {step, 1});
        if (const std::string other = otherSpelling(*step); !part && !other.empty()) {
            part = typeAt(*type, {&other, 1});
            *step = part ? other : *step;
        }
        if (!part) {
            std::vector<std::string> names(type->fields.size());
            std::ranges::transform(type->fields, names.begin(), &Field::name);
            const std::string hint = detail::suggestion(*step, names);
            throw QueryError(offset, FieldRef{field.type, {field.path.begin(), step}}.text(schema) + " has no field " +
                                         detail::inQuotes(*step) +
                                         (hint.empty() ? "; its type is " + detail::excerpt(typeText(*type)) : hint));
        }
        type = part;
    }
}

TypeId resolveComponent(const Schema& schema, std::string_view name, std::size_t offset)
{
    try {
        const bool intrinsic = schema.candidates(name).empty() && namesComponent(schema, name);
        return schema.require(name, intrinsic ? Role::Intrinsic : Role::Component);
    } catch (const Error& error) {
        throw QueryError(offset, error.what());
    }
}

FieldRef resolveField(const Schema& schema, const OperandSyntax& operand)
{
    const std::span words(operand.words);
    if (words.empty())
        throw QueryError(operand.offset, "expected a field such as Position.x");
    std::size_t typeWords = words.size();
    while (typeWords > 1 && !namesComponent(schema, detail::joined(words.first(typeWords), ".")))
        --typeWords;
    const std::span path = words.subspan(typeWords);
    FieldRef field{resolveComponent(schema, detail::joined(words.first(typeWords), "."), operand.offset),
                   {path.begin(), path.end()}};
    requirePath(schema, field, operand.offset);
    return field;
}

FieldRef resolveField(const Schema& schema, std::string_view text)
{
    const OperandSyntax operand = parseOperand(text);
    if (!operand.source.empty())
        throw QueryError(operand.offset, "only a query's conditions and sorting can name a source in brackets");
    return resolveField(schema, operand);
}

std::vector<FieldRef> leafFields(const Schema& schema, std::span<const TypeId> types)
{
    std::vector<FieldRef> fields;
    for (const TypeId type : types) {
        for (FieldPath& path : leafPaths(*schema[type].type))
            fields.push_back({type, std::move(path)});
    }
    return fields;
}

void sortRows(std::vector<EntityIndex>& rows, const std::function<std::optional<Value>(EntityIndex)>& keyOf,
              SortOrder order, const std::stop_token& stop)
{
    std::vector<SortKey> keys;
    keys.reserve(rows.size());
    for (const EntityIndex row : rows)
        keys.push_back(sortKey(row, keyOf(row)));
    std::ranges::stable_sort(keys, [&](const SortKey& left, const SortKey& right) {
        throwIfStopped(stop);
        if (left.group != right.group)
            return left.group < right.group;
        const std::partial_ordering ordering = compareValues(left.value, right.value);
        return order == SortOrder::Ascending ? std::is_lt(ordering) : std::is_gt(ordering);
    });
    std::ranges::transform(keys, rows.begin(), &SortKey::row);
}

void sortRows(std::vector<EntityIndex>& rows, const WorldView& world, const FieldRef& field, SortOrder order,
              const std::stop_token& stop)
{
    if (const std::optional<detail::NumberColumn> numbers = detail::NumberColumn::of(world.schema(), field)) {
        detail::sortByNumber(rows, world, *numbers, order, stop);
        return;
    }
    const auto keyOf = [&](EntityIndex index) {
        const Ref value = field.at(world, index);
        return value ? std::optional(value.readComparable()) : std::nullopt;
    };
    sortRows(rows, keyOf, order, stop);
}

} // namespace orrery
