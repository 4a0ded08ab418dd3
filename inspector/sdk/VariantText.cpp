#include "inspector/sdk/VariantText.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonText.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/reflect/Convert.h"
#include "ecs/reflect/Variants.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/ValueText.h"

#include <cctype>
#include <numeric>

namespace orrery {
namespace {

template <class Held>
bool anyHolds(const Ref& value)
{
    return value.type->kind == Kind::Any && static_cast<const Value*>(value.data)->as<Held>();
}

bool isListValue(const Ref& value)
{
    return value.type->isSequence() || anyHolds<Value::List>(value);
}

bool isLeafValue(const Ref& value)
{
    return !isListValue(value) && value.type->kind != Kind::Struct && !anyHolds<Value::Object>(value);
}

bool isPlainWord(std::string_view text)
{
    return !text.empty() && std::ranges::all_of(text, detail::isWordCharacter);
}

bool isPosition(const std::string& name)
{
    return detail::parseExactly<std::size_t>(name).has_value();
}

std::vector<std::size_t> spelledParts(const Ref& value)
{
    std::vector<std::size_t> positions(value.childCount());
    std::iota(positions.begin(), positions.end(), 0);
    if (variantName(value))
        positions = carriedParts(value);
    // A variant that is written with empty brackets has them as a part.
    std::erase_if(positions, [&value](std::size_t position) { return value.childName(position) == "()"; });
    return positions;
}

std::string leafText(const Ref& value, const std::function<std::string(Entity)>& spell)
{
    const Value leaf = value.read();
    if (const auto* entity = leaf.as<Entity>())
        return spell(*entity);
    if (value.type->kind == Kind::Enum && leaf.as<std::string>())
        return *leaf.as<std::string>();
    if (!leaf.isNumber())
        return toJson(leaf, {}, OddBytes::SpellOut);
    const std::string digits = numberText(leaf);
    return !leaf.isInteger() && digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
}

/// More than any line has room for, if it holds a list or a map.
std::size_t leavesIn(const Ref& value)
{
    constexpr std::size_t tooMany = 1000;
    if (isLeafValue(value) || isListValue(value))
        return isLeafValue(value) ? 1 : tooMany;
    std::size_t count = 0;
    for (const std::size_t position : spelledParts(value))
        count += isPlainWord(value.childName(position)) ? leavesIn(value.child(position)) : tooMany;
    return count;
}

/// At the commas that lie outside all brackets and quotes.
std::vector<std::string_view> splitArguments(std::string_view text)
{
    std::vector<std::string_view> arguments;
    std::size_t start = 0;
    int depth = 0;
    bool isQuoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') {
            isQuoted = !isQuoted;
        } else if (isQuoted) {
            i += text[i] == '\\' ? 1U : 0U;
        } else if (std::string_view("([{").find(text[i]) != std::string_view::npos) {
            ++depth;
        } else if (std::string_view(")]}").find(text[i]) != std::string_view::npos) {
            --depth;
        } else if (text[i] == ',' && depth == 0) {
            arguments.push_back(text.substr(start, i - start));
            start = i + 1;
        }
    }
    if (!detail::trimmed(text.substr(start)).empty())
        arguments.push_back(text.substr(start));
    return arguments;
}

class VariantParser {
public:
    explicit VariantParser(const WorldView& world) : m_world(world) {}

    Value parse(const Type& type, std::string_view text)
    {
        text = detail::trimmed(text);
        if (type.kind == Kind::Entity)
            return findEntity(m_world, text);
        if (const std::optional<Value> number = parseNumber(text))
            return *number;
        if (type.kind == Kind::Enum)
            return std::string(text);
        if (const std::optional<Entity> entity =
                type.kind == Kind::Any && m_depth != 0 ? entityIfAny(m_world, text) : std::nullopt)
            return *entity;
        const std::size_t bracket = std::min(text.find('('), text.size());
        const std::string name(detail::trimmed(text.substr(0, bracket)));
        if (text == "true" || text == "false" || text == "null" || (!isPlainWord(name) && !text.starts_with('(')))
            return JsonText(std::string(text)).parse();
        // Rust's variants begin with a capital, so this was meant as an entity.
        if (bracket == text.size() && m_depth != 0 && std::isupper(static_cast<unsigned char>(text.front())) == 0)
            return findEntity(m_world, text);
        if (bracket != text.size() && !text.ends_with(')'))
            throw Error("expected ')' at the end of " + detail::inQuotes(text));
        if (++m_depth > Value::maxDepth)
            throw Error("this nests too deeply");
        return parts(type, name, bracket == text.size() ? "" : text.substr(bracket + 1, text.size() - bracket - 2));
    }

private:
    Value parts(const Type& type, const std::string& variant, std::string_view arguments)
    {
        Value value = Value::Object();
        std::vector<const Field*> missing;
        for (const Field& field : type.fields) {
            if (field.name != Node::wordKey && isCarriedBy(field, variant))
                missing.push_back(&field);
        }
        if (!variant.empty()) {
            const Field* names = type.field(Node::wordKey);
            value[Node::wordKey] = names ? makeBox(names->type, variant).ref().read() : Value(variant);
        }
        std::size_t position = 0;
        for (std::string_view argument : splitArguments(arguments)) {
            std::string key = std::to_string(position++);
            if (const std::size_t colon = argument.find(':'); colon != std::string_view::npos &&
                                                              isPlainWord(detail::trimmed(argument.substr(0, colon))) &&
                                                              !argument.substr(colon).starts_with("::")) {
                key = detail::trimmed(argument.substr(0, colon));
                argument.remove_prefix(colon + 1);
            }
            const auto field =
                std::ranges::find_if(missing, [&key](const Field* one) { return writtenName(*one) == key; });
            if (field != missing.end()) {
                const Value part = parse(*(*field)->type, argument);
                const std::optional<Kind> kind = carriedKind(**field, variant);
                value[(*field)->name] = kind ? makeBox(primitiveType(*kind), part).ref().read() : part;
                missing.erase(field);
            } else if (type.kind == Kind::Any) {
                value[key] = parse(type, argument);
            } else {
                throw Error(variant + " has no field " + detail::inQuotes(key));
            }
        }
        if (!missing.empty())
            throw Error(variant + " needs a value for its field " + detail::inQuotes(writtenName(*missing.front())));
        return value;
    }

    const WorldView& m_world;
    std::size_t m_depth = 0;
};

} // namespace

std::string variantText(const Ref& value, const std::function<std::string(Entity)>& spell)
{
    if (isLeafValue(value))
        return leafText(value, spell);
    std::vector<std::string> parts;
    for (const std::size_t position : spelledParts(value)) {
        const std::string name = writtenName(value, position);
        parts.push_back((isPosition(name) ? "" : name + ": ") + variantText(value.child(position), spell));
    }
    if (isListValue(value))
        return '[' + detail::joined(parts, ", ") + ']';
    const std::optional<std::string> name = variantName(value);
    return name && parts.empty() ? *name : name.value_or("") + '(' + detail::joined(parts, ", ") + ')';
}

bool isSmallVariant(const Ref& value)
{
    constexpr std::size_t mostLeaves = 4;
    return variantName(value) && leavesIn(value) <= mostLeaves;
}

Value parseVariant(const WorldView& world, const Type& type, std::string_view text)
{
    return makeBox(std::make_shared<const Type>(type), VariantParser(world).parse(type, text),
                   hooksForTypedValues(world, [](const std::string&) {}))
        .ref()
        .read();
}

} // namespace orrery
