#include "inspector/debuginfo/ShapeReader.h"

#include <algorithm>
#include <ranges>

namespace orrery::debuginfo {
namespace {

constexpr int longestChain = 256; // Damaged debug info may go round in circles.

enum class Treatment : std::uint8_t { Struct, Unwrapped, LeftOut };

/// Most of the standard library's classes own memory or have storage that may be uninitialised.
Treatment treatmentOf(const TypeName& name)
{
    static const std::set<std::string_view> libraries = {"std", "__gnu_cxx"};
    static const std::set<std::string_view> wrappers = {"array",
                                                        "duration",
                                                        "time_point",
                                                        "bitset",
                                                        "_Base_bitset",
                                                        "atomic",
                                                        "__atomic_base",
                                                        "__atomic_float",
                                                        "__cxx_atomic_impl",
                                                        "__cxx_atomic_base_impl"};
    if (name.scopes.size() < 2 || !libraries.contains(name.scopes.front().name) || name.last() == "pair")
        return Treatment::Struct;
    return wrappers.contains(name.last()) ? Treatment::Unwrapped : Treatment::LeftOut;
}

bool isAlias(const Die& type)
{
    const int tag = type.tag();
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_atomic_type || type.has(DW_AT_signature) || type.has(DW_AT_declaration);
}

bool isDataMember(const Die& child)
{
    return child.tag() == DW_TAG_member && !child.has(DW_AT_declaration) && !child.has(DW_AT_external);
}

bool isSignedEncoding(const Die& type)
{
    const std::uint64_t encoding = type.number(DW_AT_encoding).value_or(0);
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

Shape readNumber(const Die& type)
{
    const std::size_t size = type.size().value_or(0);
    switch (type.number(DW_AT_encoding).value_or(0)) {
    case DW_ATE_boolean:
        return size == 1 ? numberShape(Kind::Bool) : integerShape(size, false);
    case DW_ATE_float:
        if (size != 4 && size != 8)
            return {};
        return numberShape(size == 4 ? Kind::F32 : Kind::F64);
    case DW_ATE_signed:
    case DW_ATE_signed_char:
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
        return integerShape(size, isSignedEncoding(type));
    default:
        return {};
    }
}

/// Outermost first, with 0 for one that is not fixed.
std::vector<std::size_t> dimensionsOf(const Die& array)
{
    std::vector<std::size_t> counts;
    for (const Die& range : array.children()) {
        const std::optional<std::uint64_t> last = range.number(DW_AT_upper_bound);
        if (range.tag() == DW_TAG_subrange_type)
            counts.push_back(range.number(DW_AT_count).value_or(last ? *last + 1 : 0));
    }
    return counts;
}

/// From the start of its class. Empty for a virtual base, which has no fixed place.
std::optional<std::uint64_t> firstBitOf(const Die& member, std::size_t typeSize)
{
    if (member.has(DW_AT_data_bit_offset))
        return member.number(DW_AT_data_bit_offset);
    const std::optional<std::uint64_t> byte =
        member.has(DW_AT_data_member_location) ? member.number(DW_AT_data_member_location) : 0;
    if (!byte || member.number(DW_AT_virtuality).value_or(0) != 0)
        return std::nullopt;
    const std::optional<std::uint64_t> fromTop = member.number(DW_AT_bit_offset);
    if (!fromTop)
        return *byte * 8;
    const std::uint64_t end = *byte + member.number(DW_AT_byte_size).value_or(typeSize);
    return (end * 8) - *fromTop - member.number(DW_AT_bit_size).value_or(0);
}

std::size_t bitsIn(const std::vector<Member>& members)
{
    std::size_t bits = 0;
    for (const Member& member : members)
        bits += member.shape.recordedBits();
    return bits;
}

} // namespace

ShapeReader::ShapeReader(const Process& process, const TypeQuestion& question)
    : m_process(process), m_idSize(question.idSize)
{
    for (const std::string& handle : question.handles)
        m_handles.push_back(TypeName::parse(handle));
}

std::optional<Die> ShapeReader::stepBehind(const Die& type) const
{
    if (type.has(DW_AT_signature))
        return type.target(DW_AT_signature);
    if (!type.has(DW_AT_declaration))
        return type.target(DW_AT_type);

    // Compilers describe some classes only in the file that has their vtable or a constructor.
    const TypeName name = m_process.nameOf(type);
    std::vector<Die> found;
    if (!name.scopes.empty() && treatmentOf(name) != Treatment::LeftOut)
        found = m_process.find(name, Fit::Exact);
    std::erase_if(found, isAlias);
    if (found.empty())
        return type.target(DW_AT_type); // An enum's integer.
    const bool agree = std::ranges::all_of(found, [&](const Die& other) { return other.size() == found[0].size(); });
    return agree ? std::optional(found[0]) : std::nullopt;
}

std::optional<Die> ShapeReader::definitionOf(Die type) const
{
    for (int step = 0; isAlias(type); ++step) {
        const std::optional<Die> next = stepBehind(type);
        if (!next || step == longestChain)
            return std::nullopt;
        type = *next;
    }
    return type;
}

std::optional<std::size_t> ShapeReader::sizeOf(const Die& type, int depth) const
{
    const std::optional<Die> definition = definitionOf(type);
    if (!definition || depth == longestChain)
        return std::nullopt;
    if (definition->tag() != DW_TAG_array_type || definition->has(DW_AT_byte_size))
        return definition->size();
    const std::optional<Die> element = definition->target(DW_AT_type);
    std::optional<std::size_t> size = element ? sizeOf(*element, depth + 1) : std::nullopt;
    for (const std::size_t count : dimensionsOf(*definition))
        size = size ? std::optional(*size * count) : size;
    return size;
}

bool ShapeReader::isEmptyClass(const Die& type, int depth) const
{
    const std::optional<Die> definition = definitionOf(type);
    if (!definition || !definition->isClass() || depth == longestChain)
        return false;
    return std::ranges::none_of(definition->children(), [&](const Die& child) {
        if (child.tag() != DW_TAG_inheritance)
            return isDataMember(child);
        const std::optional<Die> base = child.target(DW_AT_type);
        return !base || !firstBitOf(child, 0) || !isEmptyClass(*base, depth + 1);
    });
}

const Shape& ShapeReader::shapeOf(const Die& type)
{
    const auto [entry, isNew] = m_shapes.try_emplace(type.identity());
    Shape& shape = entry->second;
    if (!isNew || m_depth == longestChain)
        return shape;
    ++m_depth;
    shape = readShape(type);
    --m_depth;
    if (shape.isOneInteger && shape.parts.front().size == m_idSize &&
        std::ranges::any_of(m_handles, [&](const TypeName& handle) { return m_process.isNamed(type, handle); }))
        shape = entityShape(shape.parts.front().offset, m_idSize);
    return shape;
}

Shape ShapeReader::readShape(const Die& type)
{
    if (isAlias(type)) {
        const std::optional<Die> next = stepBehind(type);
        return next ? shapeOf(*next) : Shape();
    }
    switch (type.tag()) {
    case DW_TAG_base_type:
        return readNumber(type);
    case DW_TAG_enumeration_type:
        return readEnum(type);
    case DW_TAG_array_type:
        return readArray(type);
    default:
        return type.isClass() ? readClass(type) : Shape();
    }
}

Shape ShapeReader::readEnum(const Die& type) const
{
    const std::optional<Die> underlying = type.target(DW_AT_type);
    const Die integer = (underlying ? definitionOf(*underlying) : std::nullopt).value_or(type);
    std::vector<Constant> constants;
    for (const Die& child : type.children()) {
        if (const std::optional<std::uint64_t> value = child.number(DW_AT_const_value))
            constants.push_back({std::string(child.name()), static_cast<std::int64_t>(*value)});
    }
    return enumShape(integerShape(type.size().value_or(0), isSignedEncoding(integer)), constants);
}

Shape ShapeReader::readArray(const Die& type)
{
    const std::optional<Die> element = type.target(DW_AT_type);
    std::vector<std::size_t> counts = dimensionsOf(type);
    if (!element || counts.empty())
        return {};
    Shape shape = shapeOf(*element);
    if (shape.isEmpty())
        return {};
    std::size_t stride = sizeOf(*element).value_or(0);
    if (const Die letter = definitionOf(*element).value_or(type); letter.name() == "char") {
        stride = counts.back();
        shape = textShape(stride);
        counts.pop_back();
    }
    for (const std::size_t count : std::views::reverse(counts)) {
        shape = arrayShape(shape, count, stride);
        stride *= count;
    }
    return shape;
}

/// A base, or a struct or union with no name, gives all of its own.
std::vector<Member> ShapeReader::readMembers(const Die& child, std::size_t classSize)
{
    const bool isBase = child.tag() == DW_TAG_inheritance;
    const std::optional<Die> type = isBase || isDataMember(child) ? child.target(DW_AT_type) : std::nullopt;
    if (!type)
        return {};
    Shape shape = shapeOf(*type);
    const std::optional<std::uint64_t> firstBit = firstBitOf(child, shape.extent);
    if (!firstBit)
        return {};
    if (const std::optional<std::uint64_t> bitCount = child.number(DW_AT_bit_size))
        shape = bitFieldShape(std::move(shape), static_cast<unsigned>(*firstBit % 8), *bitCount);
    const std::size_t offset = *firstBit / 8;
    if (shape.isEmpty() || shape.extent > classSize || offset > classSize - shape.extent)
        return {};
    if (!child.name().empty())
        return {{std::string(child.name()), offset, std::move(shape)}};

    const std::string base(isBase ? m_process.nameOf(definitionOf(*type).value_or(*type)).last() : "");
    if (shape.kind != Kind::Struct && !base.empty())
        return {{base, offset, std::move(shape), base}};
    for (Member& member : shape.members) {
        member.offset += offset;
        member.base = member.base.empty() ? base : member.base;
    }
    return std::move(shape.members);
}

Shape ShapeReader::readClass(const Die& type)
{
    const Treatment treatment = treatmentOf(m_process.nameOf(type));
    if (treatment == Treatment::LeftOut)
        return {};
    const std::size_t size = type.size().value_or(0);
    std::vector<Member> members;
    for (const Die& child : type.children()) {
        std::vector<Member> more = readMembers(child, size);
        if (type.tag() != DW_TAG_union_type)
            std::ranges::move(more, std::back_inserter(members));
        else if (bitsIn(more) > bitsIn(members))
            members = std::move(more);
    }
    if (members.size() == 1) {
        Member& only = members.front();
        if (only.shape.kind == Kind::Entity && only.name == only.base)
            return entityShape(only.offset + only.shape.parts.front().offset, m_idSize);
        if (treatment == Treatment::Unwrapped && only.offset == 0)
            return std::move(only.shape);
    }
    return structShape(std::move(members));
}

} // namespace orrery::debuginfo
