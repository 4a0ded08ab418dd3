#include "plugins/flecs/TypeDefinitions.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace flecs {

using namespace orrery;

namespace {

std::string textIn(const Node& object, std::string_view key)
{
    const Node* member = object.find(key);
    return member ? std::string(member->text) : std::string();
}

std::optional<std::int64_t> wholeNumberIn(const Node* node)
{
    if (!node || node->form >= Node::Form::List)
        return std::nullopt;
    const Value number = node->form == Node::Form::Text ? parseNumber(node->text).value_or(Value()) : node->toValue();
    if (const auto* real = number.as<double>(); real && std::abs(*real) < 0x1p53)
        return static_cast<std::int64_t>(*real);
    if (const auto* large = number.as<std::uint64_t>())
        return static_cast<std::int64_t>(*large);
    return number.isInteger() ? std::optional(*number.as<std::int64_t>()) : std::nullopt;
}

std::size_t countIn(const Node& object, std::string_view key)
{
    const std::int64_t count = wholeNumberIn(object.find(key)).value_or(0);
    return count > 0 && std::in_range<std::int32_t>(count) ? static_cast<std::size_t>(count) : 0;
}

std::optional<Kind> primitiveNamed(std::string_view path)
{
    constexpr std::string_view metaPrefix = "flecs.meta.";
    if (!path.starts_with(metaPrefix))
        return std::nullopt;
    path.remove_prefix(metaPrefix.size());
    static const std::map<std::string_view, Kind> aliases = {
        {"char", Kind::String}, {"byte", Kind::U8}, {"uptr", Kind::U64}, {"iptr", Kind::I64}, {"id", Kind::String}};
    const std::optional<Kind> kind = aliases.contains(path) ? aliases.at(path) : parseKind(path);
    return kind && *kind <= Kind::Entity ? kind : std::nullopt;
}

/// The constants' numbers are not given, so they are numbered in order.
TypePtr constantsIn(std::span<const Value> names, bool areFlags)
{
    std::vector<Constant> constants;
    for (const Value& name : names) {
        if (!name.as<std::string>() || (areFlags && constants.size() == 32))
            return nullptr;
        constants.push_back(
            {*name.as<std::string>(), areFlags ? std::int64_t{1} << constants.size() : std::ssize(constants)});
    }
    try {
        return areFlags ? flagsType(std::move(constants)) : enumType(std::move(constants));
    } catch (const Error&) {
        return nullptr;
    }
}

/// Flecs writes a char of 0 as that number, and any other as text.
TypePtr typeForChars(const Shape& shape)
{
    const bool hasZero = shape.has(Node::Form::Integer) && shape.lowest == 0 && shape.highest == 0;
    return primitiveType(hasZero ? Kind::Any : Kind::String);
}

void applySchema(Shape& shape, const Value& schema)
{
    for (auto& [name, field] : shape.fields) {
        if (const Value* member = schema.find(name))
            applySchema(field, *member);
    }
    const auto* words = schema.as<Value::List>();
    if (!words || words->empty() || shape.declared)
        return;
    const Value& kind = words->front();
    if (kind == Value("float"))
        shape.hasReals = true; // Or a float that happens to be whole everywhere would pass for an integer.
    else if (kind == Value("text") || kind == Value("entity"))
        shape.declared = kind == Value("text") ? typeForChars(shape) : primitiveType(Kind::Entity);
    else if (kind == Value("enum") || kind == Value("bitmask"))
        shape.declared = constantsIn(std::span(*words).subspan(1), kind == Value("bitmask"));
    else if (shape.element && words->size() > 1)
        applySchema(*shape.element, (*words)[1]);
    if (kind == Value("array") && shape.shortest == shape.longest)
        shape.declaredCount = shape.longest;
}

} // namespace

bool marksPartOfType(std::string_view type)
{
    return std::ranges::any_of(std::array{"flecs.meta.member", "flecs.core.constant", "flecs.meta.constant"},
                               [type](const char* name) { return detail::equalIgnoringCase(type, name); });
}

void TypeDefinitions::note(const Owner& owner, std::string_view type, std::optional<std::string_view> target,
                           const Node* value)
{
    // Flecs 3 spells these with capitals.
    const auto is = [type](std::string_view name) { return detail::equalIgnoringCase(type, name); };
    const auto own = [&]() -> Definition& { return m_definitions[std::string(owner.path)]; };
    const auto parents = [&]() -> Definition& { return m_definitions[std::string(owner.parentPath)]; };
    if (is("flecs.core.OnInstantiate"))
        own().isInherited = target == "flecs.core.Inherit";
    else if (is("flecs.meta.enum") || is("flecs.meta.bitmask"))
        own().constantsKind = is("flecs.meta.enum") ? Kind::Enum : Kind::Flags;
    if (!value)
        return;
    if (is("flecs.core.Component")) {
        own().size = countIn(*value, "size");
    } else if (is("flecs.meta.member")) {
        parents().members[std::string(owner.name)] = useIn(*value);
    } else if (const Node* members = value->find("members"); members && is("flecs.meta.struct")) {
        for (const Node& member : *members)
            own().members[textIn(member, "name")] = useIn(member);
    } else if (is("flecs.meta.array") || is("flecs.meta.vector")) {
        own().element = useIn(*value);
    } else if (const std::optional<std::int64_t> number = wholeNumberIn(value);
               number && target && (is("flecs.core.constant") || is("flecs.meta.constant"))) {
        parents().constants.push_back({std::string(owner.name), *number});
        parents().constantsInteger = primitiveNamed(*target).value_or(Kind::I32);
    }
}

TypeDefinitions::Use TypeDefinitions::useIn(const Node& member)
{
    return {textIn(member, "type"), countIn(member, "count")};
}

const TypeDefinitions::Definition& TypeDefinitions::definitionOf(const std::string& path) const
{
    static const Definition unknown;
    const auto found = m_definitions.find(path);
    return found == m_definitions.end() ? unknown : found->second;
}

TypePtr TypeDefinitions::withConstantsAsDefaults(const TypePtr& type, Shape& shape) const
{
    const auto isConstant = [this](const std::string& text) {
        return std::ranges::any_of(m_definitions, [&text](const auto& entry) {
            return std::ranges::count(entry.second.constants, text, &Constant::name) != 0;
        });
    };
    std::vector<Field> fields = type->fields;
    bool hasChanged = false;
    for (Field& field : fields) {
        Shape* part = shape.field(field.name);
        if (!part)
            continue;
        const TypePtr plain = std::exchange(field.type, withConstantsAsDefaults(field.type, *part));
        if (plain->kind == Kind::String && !part->declared && !part->someTexts.empty() &&
            isConstant(*part->someTexts.begin()))
            field.initial = *part->someTexts.begin();
        hasChanged = hasChanged || plain != field.type || !field.initial.isNull();
    }
    return hasChanged ? structType(std::move(fields)) : type;
}

void TypeDefinitions::declareIn(Shape& shape, const std::string& path) const
{
    declareIn(shape, Use{path});
    if (const Value* schema = m_schemas.find(path))
        applySchema(shape, *schema);
}

void TypeDefinitions::declareIn(Shape& shape, const Use& use) const
{
    const Definition& definition = definitionOf(use.type);
    if (const std::optional<Use> elements = use.count > 1 ? use : definition.element) {
        shape.declaredCount = elements->count;
        if (shape.element)
            declareIn(*shape.element, Use{elements->type});
    } else if (const std::optional<Kind> kind = primitiveNamed(use.type)) {
        shape.declared = use.type == "flecs.meta.char" ? typeForChars(shape) : primitiveType(*kind);
    } else if (definition.constantsKind) {
        try {
            shape.declared = (definition.constantsKind == Kind::Enum ? enumType : flagsType)(
                definition.constants, definition.constantsInteger);
        } catch (const Error&) {
            shape.declared = nullptr; // A definition that makes no sense is no better than none.
        }
    }
    shape.declaredFields.clear();
    for (const auto& member : definition.members) {
        if (use.count <= 1 && !shape.isEmpty())
            shape.declaredFields.push_back(member.first);
    }
    for (auto& [name, field] : shape.fields) {
        if (const auto member = definition.members.find(name); member != definition.members.end())
            declareIn(field, member->second);
    }
}

} // namespace flecs
