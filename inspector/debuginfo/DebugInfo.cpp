#include "inspector/debuginfo/DebugInfo.h"

#include "inspector/debuginfo/ShapeReader.h"

#include <algorithm>

namespace orrery {
namespace debuginfo {
namespace {

/// The language's own types, which need no debug info.
std::optional<Shape> builtInShape(const TypeName& name)
{
    static const std::map<std::string_view, Kind> kinds = {{"bool", Kind::Bool},
                                                           {"char", std::is_signed_v<char> ? Kind::I8 : Kind::U8},
                                                           {"signed char", Kind::I8},
                                                           {"unsigned char", Kind::U8},
                                                           {"char8_t", Kind::U8},
                                                           {"char16_t", Kind::U16},
                                                           {"char32_t", Kind::U32},
                                                           {"wchar_t", Kind::I32},
                                                           {"short", Kind::I16},
                                                           {"unsigned short", Kind::U16},
                                                           {"int", Kind::I32},
                                                           {"unsigned int", Kind::U32},
                                                           {"long", sizeof(long) == 8 ? Kind::I64 : Kind::I32},
                                                           {"unsigned long", sizeof(long) == 8 ? Kind::U64 : Kind::U32},
                                                           {"long long", Kind::I64},
                                                           {"unsigned long long", Kind::U64},
                                                           {"float", Kind::F32},
                                                           {"double", Kind::F64}};
    const auto found = kinds.find(name.last());
    if (found == kinds.end() || name.scopes.size() != 1 || !(name.decoration.empty() || name.decoration == "const"))
        return std::nullopt;
    return numberShape(found->second);
}

TypeLayout refusal(std::string problem, bool lacksDebugInfo = false)
{
    return {.name = {}, .problem = std::move(problem), .lacksDebugInfo = lacksDebugInfo};
}

TypeLayout wrongSize(std::size_t described, const TypeQuestion& question)
{
    return refusal("it has " + std::to_string(question.size) + " bytes in the game, but " + std::to_string(described) +
                   " in the debug info");
}

TypeLayout layoutOf(const Shape& shape, std::size_t size, const TypeQuestion& question)
{
    std::vector<Member> members = shape.kind == Kind::Struct ? shape.members : std::vector<Member>{{"value", 0, shape}};
    std::erase_if(members,
                  [&](const Member& member) { return std::ranges::count(question.leftOut, member.name) != 0; });
    Shape whole = structShape(std::move(members));
    TypeLayout layout{.name = {}, .size = size, .fields = whole.fields(), .parts = std::move(whole.parts)};
    if (shape.isEmpty() && size != 0 && question.leftOut.empty())
        layout.problem = "it holds only pointers, huge arrays, or strings and containers, which orrery_field declares";
    return layout;
}

bool isSameLayout(const TypeLayout& left, const TypeLayout& right)
{
    const auto place = [](const orrery_part& part) {
        return std::tuple(part.kind, part.offset, part.size, part.first_bit, part.bit_count);
    };
    return left.size == right.size && left.fields == right.fields &&
           std::ranges::equal(left.parts, right.parts, {}, place, place);
}

TypeLayout layoutNamed(const Process& process, TypeName name, const TypeQuestion& question)
{
    const bool knowsSize = question.size != ORRERY_UNKNOWN_SIZE;
    if (const std::optional<Shape> shape = builtInShape(name)) {
        return knowsSize && question.size != shape->extent ? wrongSize(shape->extent, question)
                                                           : layoutOf(*shape, shape->extent, question);
    }
    if (name.decoration.find('*') != std::string::npos)
        return refusal("it is a pointer");
    if (name.decoration == "const")
        name.decoration.clear();

    ShapeReader reader(process, question);
    std::optional<TypeLayout> found;
    std::optional<std::size_t> otherSize;
    // Only the size can bear out a name that lacks its namespace.
    for (const Die& type : process.find(name, knowsSize ? Fit::Unqualified : Fit::Shortened)) {
        const std::optional<std::size_t> size = reader.sizeOf(type);
        if (!size)
            continue;
        const std::size_t used = reader.isEmptyClass(type) ? 0 : *size;
        if (knowsSize && question.size != *size && question.size != used) {
            otherSize = size;
            continue;
        }
        TypeLayout layout = layoutOf(reader.shapeOf(type), used, question);
        if (found && !isSameLayout(*found, layout))
            return refusal("several different types have that name");
        found = std::move(layout);
    }
    if (found)
        return std::move(*found);
    if (otherSize)
        return wrongSize(*otherSize, question);
    return refusal(process.hasDebugInfo() ? "it is not in the debug info" : "the game has no debug info", true);
}

} // namespace
} // namespace debuginfo

class DebugInfo::Reader : public debuginfo::Process {
    using Process::Process;
};

DebugInfo::DebugInfo(int pid) : m_reader(std::make_unique<Reader>(pid)) {}

DebugInfo::~DebugInfo() = default;

TypeLayout DebugInfo::find(const TypeQuestion& question)
{
    using namespace debuginfo;
    const bool isRunning = m_reader->refresh();
    std::string name = question.symbol;
    if (question.vtable != 0) {
        const std::string symbol = m_reader->symbolAt(question.vtable);
        name = symbol.starts_with("vtable for ") ? withPlainNumbers(firstArgumentOf(question.holder, symbol)) : "";
    }
    TypeLayout layout;
    if (!isRunning)
        layout = refusal("the game's process cannot be read");
    else if (name.empty())
        layout = refusal("the game has no symbol that names it", true);
    else
        layout = layoutNamed(*m_reader, TypeName::parse(name), question);
    layout.name = std::move(name);
    return layout;
}

std::string DebugInfo::functionAt(std::uint64_t address)
{
    return m_reader->refresh() ? m_reader->functionAt(address) : "";
}

} // namespace orrery
