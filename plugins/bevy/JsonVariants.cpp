#include "plugins/bevy/JsonVariants.h"

#include <algorithm>
#include <cctype>

namespace bevy {

using namespace orrery;

namespace {

/// Empty unless the value has the form of a variant. Rust's fields begin in lower case, and its variants in upper.
std::string_view nameInJson(const Node& value)
{
    std::string_view name = value.form == Node::Form::Text ? value.text : std::string_view();
    if (value.form == Node::Form::Object && value.count == 1)
        name = value.begin()->key;
    const auto isInWord = [](unsigned char byte) { return byte == '_' || std::isalnum(byte) != 0; };
    const bool isWord =
        !name.empty() && name.front() >= 'A' && name.front() <= 'Z' && std::ranges::all_of(name, isInWord);
    return isWord ? name : std::string_view();
}

std::string pathOfPart(const std::string& path, const Node& part)
{
    return std::string(path).append(1, '\0').append(part.key);
}

} // namespace

void JsonVariants::observe(std::string_view type, const Node& value)
{
    observeAt(std::string(type), value);
}

void JsonVariants::observeAt(const std::string& path, const Node& value)
{
    if (value.form == Node::Form::Text || value.form == Node::Form::Object) {
        Field& field = m_fields[path];
        const std::string_view name = nameInJson(value);
        field.hasOtherValues = field.hasOtherValues || name.empty();
        field.carries = field.carries || value.form == Node::Form::Object;
        if (field.names.size() < 2)
            field.names.emplace(name);
    }
    for (const Node& part : value)
        observeAt(pathOfPart(path, part), part);
}

const Node& JsonVariants::rewritten(std::string_view type, const Node& value)
{
    m_tree.clear();
    addAt(std::string(type), value);
    return m_tree.root();
}

void JsonVariants::addAt(const std::string& path, const Node& value)
{
    const std::string_view name = nameInJson(value);
    const auto field = name.empty() ? m_fields.end() : m_fields.find(path);
    const bool isVariant = field != m_fields.end() && field->second.carries && !field->second.hasOtherValues &&
                           field->second.names.size() > 1;
    if (value.form < Node::Form::List) {
        m_tree.add(isVariant ? Node::Form::Word : value.form, value.bits, value.text);
        return;
    }
    m_tree.open(value.form);
    if (isVariant) {
        m_tree.setKey(Node::wordKey);
        m_tree.add(Node::Form::Text, 0, name);
    }
    // A variant's named fields are its own. Anything else that it carries is its one unnamed field.
    const bool hasNamedFields =
        isVariant && value.begin()->form == Node::Form::Object && nameInJson(*value.begin()).empty();
    const std::string inner = hasNamedFields ? pathOfPart(path, *value.begin()) : path;
    for (const Node& part : hasNamedFields ? *value.begin() : value) {
        m_tree.setKey(isVariant && !hasNamedFields ? "0" : part.key);
        addAt(pathOfPart(inner, part), part);
    }
    m_tree.close();
}

} // namespace bevy
