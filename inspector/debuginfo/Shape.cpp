#include "inspector/debuginfo/Shape.h"

#include "ecs/json/JsonWriter.h"

#include <algorithm>
#include <bit>
#include <set>

namespace orrery::debuginfo {
namespace {

constexpr std::size_t largestShape = maxValueSize - 1024; // The rest is for fields that the game declares.
constexpr int deepestShape = 32;

std::string jsonText(std::string_view text)
{
    return toJson(Value(std::string(text)), {}, OddBytes::SpellOut);
}

std::size_t roundedUp(std::size_t size, std::size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

bool isSignedKind(Kind kind)
{
    return kind >= Kind::I8 && kind <= Kind::I64;
}

Shape primitiveShape(Kind kind, orrery_kind part, std::size_t offset, std::size_t size)
{
    const Type& type = *primitiveType(kind);
    return {.kind = kind,
            .declaration = R"("type":)" + jsonText(kindName(kind)),
            .parts = {{part, offset, size, 0, 0, nullptr, nullptr}},
            .members = {},
            .extent = offset + size,
            .size = type.size,
            .alignment = type.alignment,
            .isOneInteger = (kind >= Kind::I8 && kind <= Kind::U64) || kind == Kind::Entity};
}

void appendParts(Shape& whole, const Shape& inner, std::size_t offset)
{
    for (orrery_part part : inner.parts) {
        part.offset += offset;
        orrery_part* last = whole.parts.empty() ? nullptr : &whole.parts.back();
        if (last && last->kind == ORRERY_BYTES && part.kind == ORRERY_BYTES && last->offset + last->size == part.offset)
            last->size += part.size;
        else
            whole.parts.push_back(part);
    }
    whole.extent = std::max(whole.extent, offset + inner.extent);
    whole.alignment = std::max(whole.alignment, inner.alignment);
    whole.depth = std::max(whole.depth, inner.depth + 1);
}

/// A member keeps its name before one that it hides, which takes that of its class too.
void nameApart(std::vector<Member>& members)
{
    std::set<std::string> taken;
    std::vector<Member*> hidden;
    for (std::size_t i = members.size(); i-- > 0;) {
        if (!taken.insert(members[i].name).second)
            hidden.push_back(&members[i]);
    }
    for (Member* member : hidden) {
        const std::string stem = member->base.empty() ? member->name : member->base + '_' + member->name;
        member->name = stem;
        for (int number = 2; !taken.insert(member->name).second; ++number)
            member->name = stem + std::to_string(number);
    }
}

} // namespace

std::string Shape::fields() const
{
    std::string text;
    for (const Member& member : members) {
        text += text.empty() ? "" : ",";
        text += R"({"name":)" + jsonText(member.name) + ',' + member.shape.declaration + '}';
    }
    return text;
}

std::size_t Shape::recordedBits() const
{
    std::size_t bits = 0;
    for (const orrery_part& part : parts)
        bits += part.bit_count != 0 ? part.bit_count : part.size * 8;
    return bits;
}

Shape numberShape(Kind kind)
{
    return primitiveShape(kind, kind == Kind::Bool ? ORRERY_BOOL : ORRERY_BYTES, 0, primitiveType(kind)->size);
}

Shape integerShape(std::size_t size, bool isSigned)
{
    if (!std::has_single_bit(size) || size > 8)
        return {};
    return numberShape(static_cast<Kind>(static_cast<int>(isSigned ? Kind::I8 : Kind::U8) + std::countr_zero(size)));
}

Shape enumShape(const Shape& integer, const std::vector<Constant>& constants)
{
    if (integer.isEmpty())
        return {};
    const std::size_t unusedBits = 64 - (integer.size * 8);
    std::set<std::string> names;
    std::string values;
    for (const Constant& constant : constants) {
        const std::uint64_t raised = static_cast<std::uint64_t>(constant.value) << unusedBits;
        const std::int64_t value = isSignedKind(integer.kind) ? static_cast<std::int64_t>(raised) >> unusedBits
                                                              : static_cast<std::int64_t>(raised >> unusedBits);
        const std::string name = jsonText(constant.name);
        // A declaration has no room for the upper half of u64.
        if ((value >= 0 || isSignedKind(integer.kind)) && !constant.name.empty() && names.insert(name).second)
            values += (values.empty() ? "" : ",") + name + ':' + std::to_string(value);
    }
    Shape shape = integer;
    if (!values.empty())
        shape.declaration =
            R"("type":"enum","of":)" + jsonText(kindName(integer.kind)) + R"(,"values":{)" + values + '}';
    return shape;
}

Shape entityShape(std::size_t offset, std::size_t size)
{
    return primitiveShape(Kind::Entity, ORRERY_ENTITY, offset, size);
}

Shape textShape(std::size_t size)
{
    return size == 0 ? Shape() : primitiveShape(Kind::String, ORRERY_CHARS, 0, size);
}

Shape bitFieldShape(Shape whole, unsigned firstBit, std::size_t bitCount)
{
    if (whole.kind == Kind::Entity)
        whole = integerShape(whole.parts.front().size, false);
    if (whole.kind > Kind::U64 || bitCount == 0 || bitCount > whole.size * 8 || firstBit + bitCount > 64)
        return {};
    orrery_part& part = whole.parts.front();
    part.kind = isSignedKind(whole.kind) ? ORRERY_SIGNED_BITS : ORRERY_BITS;
    part.first_bit = firstBit;
    part.bit_count = static_cast<unsigned>(bitCount);
    whole.extent = (firstBit + bitCount + 7) / 8;
    whole.isOneInteger = false;
    return whole;
}

Shape arrayShape(const Shape& element, std::size_t count, std::size_t stride)
{
    if (element.isEmpty() || count == 0 || count > largestShape / element.size || element.depth >= deepestShape ||
        stride < element.extent || stride > UINT32_MAX)
        return {};
    Shape shape{.kind = Kind::Array,
                .declaration =
                    R"("type":"array","count":)" + std::to_string(count) + R"(,"of":{)" + element.declaration + '}',
                .members = {},
                .size = element.size * count};
    for (std::size_t i = 0; i < count; ++i)
        appendParts(shape, element, i * stride);
    return shape;
}

Shape structShape(std::vector<Member> members)
{
    Shape shape;
    for (Member& member : members) {
        const std::size_t end = roundedUp(shape.size, member.shape.alignment) + member.shape.size;
        if (member.shape.isEmpty() || end > largestShape || member.shape.depth >= deepestShape)
            continue;
        shape.size = end;
        appendParts(shape, member.shape, member.offset);
        member.name = withOddBytesSpelled(member.name);
        shape.members.push_back(std::move(member));
    }
    nameApart(shape.members);
    shape.size = roundedUp(shape.size, shape.alignment);
    shape.declaration = R"("type":"struct","fields":[)" + shape.fields() + ']';
    shape.isOneInteger = shape.members.size() == 1 && shape.members.front().shape.isOneInteger;
    return shape;
}

} // namespace orrery::debuginfo
