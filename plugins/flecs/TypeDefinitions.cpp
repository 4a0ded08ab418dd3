#include "plugins/flecs/TypeDefinitions.h"

#include "ecs/reflect/Convert.h"

#include <algorithm>
#include <limits>

namespace flecs {

using namespace orrery;
using Seen = Shape::Seen;

namespace {

constexpr std::string_view metaPrefix = "flecs.meta.";
constexpr std::string_view constantPrefix = "(flecs.core.constant,";

std::string textIn(const Value& object, std::string_view key)
{
    const Value* member = object.find(key);
    return member && member->as<std::string>() ? *member->as<std::string>() : std::string();
}

std::size_t countIn(const Value& object, std::string_view key)
{
    const Value* member = object.find(key);
    const double count = member ? member->toDouble().value_or(0) : 0;
    return count > 0 && count <= std::numeric_limits<std::int32_t>::max() ? static_cast<std::size_t>(count) : 0;
}

std::optional<Kind> primitiveNamed(std::string_view path)
{
    if (!path.starts_with(metaPrefix))
        return std::nullopt;
    path.remove_prefix(metaPrefix.size());
    static const std::map<std::string_view, Kind> aliases = {
        {"char", Kind::String}, {"byte", Kind::U8}, {"uptr", Kind::U64}, {"iptr", Kind::I64}, {"id", Kind::String}};
    const std::optional<Kind> kind = aliases.contains(path) ? aliases.at(path) : parseKind(path);
    return kind && *kind <= Kind::Entity ? kind : std::nullopt;
}

bool holdsAll(const TypePtr& type, const Shape& shape)
{
    if (shape.seen.empty())
        return true;
    if (type->kind == Kind::Bool)
        return shape.isOnly({Seen::Boolean});
    if (type->kind == Kind::String || type->kind == Kind::Entity)
        return shape.isOnly({Seen::Integer, Seen::Real, Seen::Text}) && !shape.hasBareNumber;
    if (!shape.isOnly({Seen::Integer, type->isReal() ? Seen::Real : Seen::Integer,
                       type->hasConstants() ? Seen::Text : Seen::Integer}))
        return false;
    try {
        for (const Value& extreme : {shape.lowest, shape.highest})
            makeBox(type, extreme.isNull() ? Value(0) : extreme);
        for (const std::string& text : shape.someTexts)
            makeBox(type, text);
        return true;
    } catch (const PathError&) {
        return false;
    }
}

} // namespace

class TypeDefinitions::Resolver {
public:
    /// `narrow` says that the type's size leaves four bytes for each scalar.
    Resolver(const TypeDefinitions& owner, bool narrow) : m_definitions(owner.m_definitions), m_narrow(narrow) {}

    [[nodiscard]] bool guessed() const { return m_guessed; }

    TypePtr resolve(const Shape& shape, const Use& use, std::string_view fieldName = {})
    {
        static const Definition unknown;
        const auto found = m_definitions.find(use.type);
        const Definition& definition = found == m_definitions.end() ? unknown : found->second;
        if (shape.isOnly({Seen::Object}) && !shape.keysVary) {
            std::vector<Field> fields;
            for (const auto& [name, field] : shape.fields) {
                const auto member = definition.members.find(name);
                fields.push_back(
                    {name, resolve(*field, member == definition.members.end() ? Use() : member->second, name)});
            }
            return structType(std::move(fields));
        }
        if (shape.isOnly({Seen::List}))
            return sequence(shape, use.count > 1 ? use : definition.element.value_or(Use()));
        if (TypePtr defined = scalar(use, definition); defined && holdsAll(defined, shape))
            return defined;
        m_guessed = true;
        return primitiveType(guess(shape, fieldName));
    }

private:
    TypePtr sequence(const Shape& shape, const Use& elements)
    {
        TypePtr element = resolve(*shape.element, {elements.type});
        constexpr std::size_t largestInlineBytes = 1024;
        const std::size_t bytes = elements.count * element->size;
        if (shape.lengths == std::set{elements.count} && bytes != 0 && bytes <= largestInlineBytes)
            return arrayType(std::move(element), elements.count);
        return listType(std::move(element));
    }

    static TypePtr scalar(const Use& use, const Definition& definition)
    {
        if (const std::optional<Kind> kind = primitiveNamed(use.type))
            return primitiveType(*kind);
        if (!definition.constantsKind)
            return nullptr;
        try {
            return (definition.constantsKind == Kind::Enum ? enumType : flagsType)(definition.constants,
                                                                                   definition.constantsInteger);
        } catch (const Error&) {
            return nullptr; // A definition that makes no sense is no better than none.
        }
    }

    [[nodiscard]] Kind guess(const Shape& shape, std::string_view fieldName) const
    {
        if (shape.isOnly({Seen::Boolean}))
            return Kind::Bool;
        if (shape.isOnly({Seen::Integer, Seen::Real}) && (shape.hasBareNumber || m_narrow))
            return guessNumber(shape, fieldName);
        if (shape.isOnly({Seen::Integer, Seen::Real, Seen::Text}) && !shape.hasBareNumber)
            return shape.allTextsResolve ? Kind::Entity : Kind::String;
        return Kind::Any;
    }

    [[nodiscard]] Kind guessNumber(const Shape& shape, std::string_view fieldName) const
    {
        // Whole floats are written without a point, and a coordinate is far more often a float than not.
        const bool isCoordinate =
            fieldName.size() == 1 && std::string_view("xyzw").find(fieldName) != std::string_view::npos;
        if (shape.seen.contains(Seen::Real) || (isCoordinate && shape.fitsSingle))
            return m_narrow && shape.fitsSingle ? Kind::F32 : Kind::F64;
        for (const Kind kind : {Kind::I32, Kind::U32, Kind::I64, Kind::U64}) {
            if ((m_narrow || primitiveType(kind)->size == 8) && holdsAll(primitiveType(kind), shape))
                return kind;
        }
        return Kind::Any;
    }

    const std::map<std::string, Definition>& m_definitions;
    bool m_narrow;
    bool m_guessed = false;
};

void TypeDefinitions::note(const std::string& path, const std::string& parentPath, const std::string& name,
                           const std::string& component, const Value& value)
{
    const auto useIn = [](const Value& member) { return Use{textIn(member, "type"), countIn(member, "count")}; };
    if (component == "flecs.core.Component") {
        m_definitions[path].size = countIn(value, "size");
    } else if (component == "flecs.meta.member") {
        m_definitions[parentPath].members[name] = useIn(value);
    } else if (const Value* members = value.find("members");
               component == "flecs.meta.struct" && members && members->as<Value::List>()) {
        for (const Value& member : *members->as<Value::List>())
            m_definitions[path].members[textIn(member, "name")] = useIn(member);
    } else if (component == "flecs.meta.array" || component == "flecs.meta.vector") {
        m_definitions[path].element = useIn(value);
    } else if (component == "flecs.meta.enum" || component == "flecs.meta.bitmask") {
        m_definitions[path].constantsKind = component == "flecs.meta.enum" ? Kind::Enum : Kind::Flags;
    } else if (const auto* number = value.as<std::int64_t>(); number && component.starts_with(constantPrefix)) {
        Definition& owner = m_definitions[parentPath];
        owner.constants.push_back({name, *number});
        const std::string integer =
            component.substr(constantPrefix.size(), component.size() - constantPrefix.size() - 1);
        owner.constantsInteger = primitiveNamed(integer).value_or(Kind::I32);
    }
}

TypeInfo TypeDefinitions::typeOf(const std::string& path, const Shape& shape) const
{
    if (shape.isOnly({Seen::Null}))
        return {path, primitiveType(Kind::Opaque)};
    const auto definition = m_definitions.find(path);
    Resolver resolver(*this, definition != m_definitions.end() && definition->second.size != 0 &&
                                 definition->second.size == shape.leafCount().value_or(0) * 4);
    TypePtr type = resolver.resolve(shape, {path});
    return {.name = path, .type = std::move(type), .origin = resolver.guessed() ? Origin::Inferred : Origin::Declared};
}

} // namespace flecs
