#include "plugins/bevy/TypeWrappers.h"

#include "ecs/reflect/Convert.h"
#include "ecs/world/Schema.h"
#include "plugins/bevy/Ron.h"

namespace bevy {

using namespace orrery;

namespace {

struct Wrapper {
    std::string_view type;
    std::string_view kind; ///< Such as "struct".
    const Node* content = nullptr;
};

const Node& keyOf(const Node& entry)
{
    return *entry.begin();
}

const Node& valueOf(const Node& entry)
{
    return *++entry.begin();
}

std::optional<Wrapper> asWrapper(const Node& node)
{
    const Node* entries = node.find(mapKey);
    if (!entries || entries->count != 2)
        return std::nullopt;
    Wrapper wrapper;
    for (const Node& entry : *entries) {
        if (keyOf(entry).text == "type")
            wrapper.type = valueOf(entry).text;
        else
            wrapper = {wrapper.type, keyOf(entry).text, &valueOf(entry)};
    }
    return wrapper.type.empty() || !wrapper.content ? std::nullopt : std::optional(wrapper);
}

std::optional<Kind> kindOfRustType(std::string_view type)
{
    const std::string name = shortName(type);
    if (name == "Entity")
        return Kind::Entity;
    if (name == "String" || name == "Cow<str>")
        return Kind::String;
    if (name == "usize" || name == "isize")
        return name == "usize" ? Kind::U64 : Kind::I64;
    const std::optional<Kind> kind = parseKind(type);
    return kind && *kind <= Kind::F64 ? kind : std::nullopt;
}

bool hasOnlyTextKeys(const Node& entries)
{
    bool allText = true;
    for (const Node& entry : entries)
        allText = allText && keyOf(entry).form == Node::Form::Text;
    return allText;
}

void unwrap(const Node& node, Tree& out)
{
    const std::optional<Wrapper> wrapper = asWrapper(node);
    const Node& content = wrapper ? *wrapper->content : node;
    if (content.form < Node::Form::List) {
        out.add(content.form, content.bits, content.text).declared =
            wrapper ? kindOfRustType(wrapper->type) : std::nullopt;
        return;
    }
    const Node* entries = wrapper && wrapper->kind != "value" ? content.find(mapKey) : nullptr;
    const bool isStruct = entries && hasOnlyTextKeys(*entries);
    const bool isTuple = wrapper && wrapper->kind.starts_with("tuple");
    out.open(isTuple ? Node::Form::Object : content.form);
    std::size_t position = 0;
    for (const Node& part : isStruct ? *entries : content) {
        if (isStruct)
            out.setKey(keyOf(part).text);
        else
            out.setKey(isTuple ? out.keep(std::to_string(position++)) : part.key);
        unwrap(isStruct ? valueOf(part) : part, out);
    }
    out.close();
}

} // namespace

std::string_view unwrapComponent(const Node& component, Tree& out)
{
    if (const std::optional<Wrapper> wrapper = asWrapper(component)) {
        unwrap(component, out);
        return wrapper->type;
    }
    const Node* entries = component.find(mapKey);
    if (!entries || entries->count != 1)
        throw PathError({}, "expected a map with a \"type\" and its value, or with a type's name alone");
    out.addCopy(valueOf(*entries->begin()));
    return keyOf(*entries->begin()).require(Node::Form::Text).text;
}

} // namespace bevy
