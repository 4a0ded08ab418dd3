#include "inspector/panels/viewport/FieldReader.h"

#include "ecs/query/TextQuery.h"
#include "ecs/reflect/Lifetime.h"
#include "ecs/reflect/Variants.h"
#include "ecs/reflect/detail/Numbers.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

namespace orrery {
namespace {

constexpr int deepestNumber = 5;

void collectNumbers(const Ref& value, FieldPath& path, std::vector<NumberPart>& found)
{
    if (holdsNumber(value))
        found.push_back({path, value});
    if (std::cmp_greater(path.size(), deepestNumber) || value.childCount() > 4 * Numbers::most)
        return;
    std::vector<std::size_t> parts = presentParts(value);
    const auto axisOf = [&value](std::size_t part) {
        const std::string name = nameInWords(value.childName(part));
        return name.size() == 1 && holdsNumber(value.child(part)) ? std::string_view("xyzw").find(name)
                                                                  : std::string_view::npos;
    };
    if (std::ranges::count_if(parts, [&](std::size_t part) { return axisOf(part) < 3; }) >= 2) {
        const bool hasZ = std::ranges::count(parts, std::size_t{2}, axisOf) != 0; // Without, w is a width.
        std::erase_if(parts, [&](std::size_t part) { return axisOf(part) >= (hasZ ? 4 : 2); });
        std::ranges::sort(parts, {}, axisOf);
    }
    for (const std::size_t part : parts) {
        if (found.size() > Numbers::most)
            return;
        path.push_back(value.childName(part));
        collectNumbers(value.child(part), path, found);
        path.pop_back();
    }
}

} // namespace

std::vector<NumberPart> numberParts(const Ref& value)
{
    std::vector<NumberPart> found;
    if (FieldPath path; value)
        collectNumbers(value, path, found);
    return found.size() > Numbers::most ? std::vector<NumberPart>() : found;
}

bool isNumbered(const Ref& value)
{
    return value.type->isSequence() ||
           (value.type->kind == Kind::Any && static_cast<const Value*>(value.data)->as<Value::List>() != nullptr);
}

bool holdsNumber(const Ref& value)
{
    return value && (value.type->isNumber() ||
                     (value.type->kind == Kind::Any && value.childCount() == 0 && value.read().isNumber()));
}

double numberIn(const Ref& number)
{
    if (number.type->kind == Kind::F32)
        return static_cast<double>(detail::loadNumber<float>(number.data));
    if (number.type->kind == Kind::F64)
        return detail::loadNumber<double>(number.data);
    return number.read().toDouble().value_or(NAN);
}

bool hasFixedParts(const Type& type)
{
    if (type.kind == Kind::Any || type.kind == Kind::List)
        return false;
    return (type.kind != Kind::Array || hasFixedParts(*type.element)) &&
           std::ranges::all_of(type.fields, [](const Field& field) {
               return field.provenance.variants.empty() && hasFixedParts(*field.type);
           });
}

Ref samePartOf(const Ref& other, const Ref& whole, const Ref& part)
{
    const std::ptrdiff_t offset = static_cast<const std::byte*>(part.data) - static_cast<const std::byte*>(whole.data);
    return {part.type, detail::offsetBy(other.data, static_cast<std::size_t>(offset))};
}

std::vector<std::size_t> presentParts(const Ref& value)
{
    if (variantName(value))
        return carriedParts(value);
    std::vector<std::size_t> parts(value.childCount());
    std::iota(parts.begin(), parts.end(), 0);
    return parts;
}

std::string nameInWords(std::string_view name)
{
    std::string words;
    unsigned char before = ' ';
    for (const char character : name) {
        const auto letter = static_cast<unsigned char>(character);
        const bool beginsWord = std::isalnum(before) == 0 || (std::isupper(letter) != 0 && std::isupper(before) == 0) ||
                                (std::isdigit(letter) != 0 && std::isdigit(before) == 0);
        if (std::isalnum(letter) != 0)
            words.append(beginsWord && !words.empty() ? " " : "").push_back(static_cast<char>(std::tolower(letter)));
        before = letter;
    }
    return words.starts_with("m ") ? words.substr(2) : words;
}

bool hasAnyWord(const std::string& words, std::initializer_list<std::string_view> wanted)
{
    return std::ranges::any_of(wanted, [&words](std::string_view word) {
        for (std::size_t at = words.find(word); at != std::string::npos; at = words.find(word, at + 1)) {
            if (const std::size_t end = at + word.size();
                (at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
                return true;
        }
        return false;
    });
}

std::optional<FieldRef> fieldIfAny(const Schema& schema, const std::string& text)
{
    try {
        return text.empty() ? std::nullopt : std::optional(resolveField(schema, text));
    } catch (const QueryError&) {
        return std::nullopt;
    }
}

std::string fullFieldText(const Schema& schema, const FieldRef& field)
{
    const TypeInfo& type = schema[field.type];
    return type.origin == Origin::BuiltIn ? field.text(schema) : fieldText(type.name, field.path);
}

FieldReader::FieldReader(const FrozenView& world, const std::string& text)
{
    if (const std::optional<FieldRef> field = fieldIfAny(world.schema(), text))
        *this = FieldReader(world, *field);
}

FieldReader::FieldReader(const FrozenView& world, const FieldRef& field)
    : m_world(&world), m_field(field), m_fetch{field.type}
{
    const TypeInfo& info = world.schema()[field.type];
    if (info.meaning == Meaning::Inherited) {
        const TextQuery query = compileQuery(world, fullFieldText(world.schema(), {field.type, {}}));
        if (const Fetch* fetch = fetchOf(query.fetches, field.type))
            m_fetch = *fetch;
        m_fetch.remember();
    }
    m_partType = info.type.get();
    for (const std::string& step : field.path) {
        const Field* part = m_partType ? m_partType->field(step) : nullptr;
        m_partType = part && part->provenance.variants.empty() ? part->type.get() : nullptr;
        m_offset += part ? part->offset : 0;
    }
}

std::string FieldReader::name() const
{
    return m_field.path.empty() ? shortName(m_world->schema()[m_field.type].name) : m_field.path.back();
}

RowSet FieldReader::holders() const
{
    const Schema& schema = m_world->schema();
    return selectRows(*m_world, compileQuery(*m_world, fullFieldText(schema, {m_field.type, {}})).filter,
                      Definitions::Shown);
}

Ref FieldReader::at(EntityIndex index) const
{
    if (!m_world)
        return {};
    if (const void* own = m_partType ? m_world->valueAt(m_field.type, index) : nullptr)
        return {m_partType, detail::offsetBy(own, m_offset)};
    const std::optional<Held> held = m_fetch.at(*m_world, index);
    return held ? held->in(*m_world).at(m_field.path) : Ref();
}

Numbers FieldReader::numbersAt(EntityIndex index)
{
    Numbers numbers; // NOLINT(cppcoreguidelines-pro-type-member-init): clearing it would take longer than reading.
    const Ref value = at(index);
    if (!value)
        return numbers;
    if (value.type != m_whole.type) {
        m_numbers = numberParts(value);
        m_whole = hasFixedParts(*value.type) ? value : Ref();
    }
    for (const NumberPart& part : m_numbers)
        numbers.values[numbers.count++] = numberIn(m_whole ? samePartOf(value, m_whole, part.number) : part.number);
    return numbers;
}

bool isHeldIn(const WorldView& world, TypeId type)
{
    return std::ranges::any_of(world.schema().familyOf(type), [&world](TypeId one) { return world.count(one) != 0; });
}

std::uint32_t firstSlotOf(const PageMask& mask)
{
    const auto word = static_cast<std::uint32_t>(std::countr_zero(mask.summary));
    return (word * wordBits) + static_cast<std::uint32_t>(std::countr_zero(mask.words[word]));
}

Ref firstValueOf(const WorldView& world, TypeId type)
{
    for (PageIndex page = 0; page < world.pageCount(); ++page) {
        const PageMask* holders = world.presence(type, page);
        if (!holders)
            continue;
        PageMask mask = *holders;
        if (const PageMask* definitions = world.presence(intrinsic::definition, page))
            mask.subtract(*definitions);
        if (mask.empty())
            continue;
        return {world.schema()[type].type.get(), world.valueAt(type, (page * pageSize) + firstSlotOf(mask))};
    }
    return {};
}

} // namespace orrery
