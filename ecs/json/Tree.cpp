#include "ecs/json/Tree.h"

#include "ecs/reflect/Convert.h"
#include "ecs/reflect/detail/Numbers.h"

#include <algorithm>
#include <bit>

namespace orrery {

const Node* Node::find(std::string_view name) const
{
    if (form == Form::Object) {
        for (const Node& member : *this) {
            if (member.key == name)
                return &member;
        }
    }
    return nullptr;
}

const Node& Node::require(Form expected) const
{
    if (form == expected)
        return *this;
    const auto describe = [](const Node& node) {
        if (node.form >= Form::List)
            return describeValue(node.form == Form::List ? Value(Value::List()) : Value(Value::Object()));
        return node.form == Form::Word ? std::string(node.text) : describeValue(node.toValue());
    };
    throw PathError({}, "expected " + (expected == Form::Text ? "text" : describe({.form = expected})) + ", found " +
                            describe(*this));
}

void Node::requireDistinctKeys() const
{
    const auto refuse = [](std::string_view repeated) {
        throw PathError({std::string(repeated)}, "this key appears twice in its object; remove one");
    };
    constexpr std::uint32_t fewKeys = 8;
    if (count <= fewKeys) {
        for (const Node& member : *this) {
            if (find(member.key) != &member)
                refuse(member.key);
        }
        return;
    }
    std::vector<std::string_view> keys;
    keys.reserve(count);
    for (const Node& member : *this)
        keys.push_back(member.key);
    std::ranges::sort(keys);
    if (const auto repeated = std::ranges::adjacent_find(keys); repeated != keys.end())
        refuse(*repeated);
}

Value Node::toValue() const
{
    switch (form) {
    case Form::Null:
        return {};
    case Form::Boolean:
        return bits != 0;
    case Form::Integer:
        return static_cast<std::int64_t>(bits);
    case Form::Unsigned:
        return bits;
    case Form::Real:
        return std::bit_cast<double>(bits);
    case Form::Text:
        return std::string(text);
    case Form::Word:
        return Value::Object{{std::string(wordKey), std::string(text)}};
    case Form::List: {
        Value::List list;
        list.reserve(count);
        for (const Node& element : *this)
            underPath(std::to_string(list.size()), [&] { list.push_back(element.toValue()); });
        return list;
    }
    case Form::Object:
        break;
    }
    requireDistinctKeys();
    Value::Object object;
    object.reserve(count);
    for (const Node& member : *this)
        underPath(member.key, [&] { object.emplace_back(member.key, member.toValue()); });
    return object;
}

void Tree::clear()
{
    m_nodes.clear();
    m_open.clear();
    m_key = {};
    m_texts.resize(1);
    m_texts.front().clear();
}

std::string_view Tree::keep(std::string_view text)
{
    constexpr std::size_t blockSize = 1024;
    if (m_texts.empty() || (!m_texts.back().empty() && m_texts.back().capacity() - m_texts.back().size() < text.size()))
        m_texts.emplace_back();
    std::string& block = m_texts.back();
    if (block.empty())
        block.reserve(std::max(blockSize, text.size()));
    return std::string_view(block.append(text)).substr(block.size() - text.size());
}

Node& Tree::addNumber(const Value& number)
{
    if (!number.isInteger())
        return add(Node::Form::Real, std::bit_cast<std::uint64_t>(number.toDouble().value_or(0)));
    return add(number.as<std::int64_t>() ? Node::Form::Integer : Node::Form::Unsigned, detail::integerBits(number));
}

void Tree::addCopy(const Node& node)
{
    if (node.form < Node::Form::List) {
        add(node.form, node.bits, keep(node.text));
        return;
    }
    open(node.form);
    for (const Node& part : node) {
        setKey(keep(part.key));
        addCopy(part);
    }
    close();
}

void Tree::open(Node::Form form)
{
    if (m_open.size() >= Value::maxDepth)
        throw PathError(nextPath(), "values can nest at most " + std::to_string(Value::maxDepth) + " levels deep");
    add(form);
    m_open.push_back(m_nodes.size() - 1);
}

FieldPath Tree::nextPath() const
{
    FieldPath path;
    for (std::size_t depth = 0; depth < m_open.size(); ++depth) {
        const Node& container = m_nodes[m_open[depth]];
        const bool isInnermost = depth + 1 == m_open.size();
        if (container.form == Node::Form::List)
            path.push_back(std::to_string(container.count - (isInnermost ? 0 : 1)));
        else
            path.emplace_back(isInnermost ? m_key : m_nodes[m_open[depth + 1]].key);
    }
    return path;
}

void Tree::throwTooLarge() const
{
    throw PathError({}, "one entry of a file this small can hold at most " + std::to_string(m_maxNodes) + " values");
}

} // namespace orrery
