#include "plugins/flecs/QuickJson.h"

#include <simdjson.h>

#include <bit>

namespace flecs {
namespace {

using orrery::Node;

void addElement(simdjson::dom::element element, orrery::Tree& tree)
{
    using Type = simdjson::dom::element_type;
    switch (element.type()) {
    case Type::OBJECT: {
        const simdjson::dom::object members = element.get_object().value_unsafe();
        tree.open(Node::Form::Object);
        for (const simdjson::dom::key_value_pair member : members) {
            tree.setKey(member.key);
            addElement(member.value, tree);
        }
        tree.close();
        break;
    }
    case Type::ARRAY: {
        const simdjson::dom::array items = element.get_array().value_unsafe();
        tree.open(Node::Form::List);
        for (const simdjson::dom::element item : items)
            addElement(item, tree);
        tree.close();
        break;
    }
    case Type::STRING:
        tree.add(Node::Form::Text, 0, element.get_string().value_unsafe());
        break;
    case Type::INT64:
        tree.add(Node::Form::Integer, static_cast<std::uint64_t>(element.get_int64().value_unsafe()));
        break;
    case Type::UINT64:
        tree.add(Node::Form::Unsigned, element.get_uint64().value_unsafe());
        break;
    case Type::DOUBLE:
        tree.add(Node::Form::Real, std::bit_cast<std::uint64_t>(element.get_double().value_unsafe()));
        break;
    case Type::BOOL:
        tree.add(Node::Form::Boolean, element.get_bool().value_unsafe() ? 1 : 0);
        break;
    default:
        tree.add(Node::Form::Null);
    }
}

} // namespace

orrery::JsonReader::QuickParser makeQuickParser()
{
    return [parser = std::make_shared<simdjson::dom::parser>(), padded = std::string()](std::string_view json,
                                                                                        orrery::Tree& tree) mutable {
        padded.reserve(json.size() + simdjson::SIMDJSON_PADDING);
        padded = json;
        simdjson::dom::element root;
        if (parser->parse(padded.data(), padded.size(), false).get(root) != simdjson::SUCCESS)
            return false;
        addElement(root, tree);
        return true;
    };
}

} // namespace flecs
