#include "plugins/flecs/RowSource.h"

#include "ecs/base/Text.h"

namespace flecs {

using namespace orrery;

namespace {

void readHeadMember(const Node& member, RowHead& head)
{
    if (member.key == "name")
        head.name = member.require(Node::Form::Text).text;
    else if (member.key == "id")
        head.id = idIn(member);
    else if (member.key == "parent")
        head.parent = member.require(Node::Form::Text).text;
    else if (member.key != "components" && member.key != "tags" && member.key != "pairs")
        head.rest[member.key] = member.toValue();
}

} // namespace

std::uint64_t idIn(const Node& node)
{
    const bool isPlain = node.form == Node::Form::Integer && static_cast<std::int64_t>(node.bits) >= 0;
    return isPlain ? node.bits : ObjectReader::convert<std::uint64_t>(node.toValue());
}

RowHead headOf(const Node& row, std::size_t offset)
{
    RowHead head{.offset = offset};
    row.require(Node::Form::Object).requireDistinctKeys();
    for (const Node& member : row) {
        if (member.form != Node::Form::Null)
            underPath(member.key, [&] { readHeadMember(member, head); });
    }
    if (head.name.empty() && !head.id)
        ObjectReader::throwMissing("name");
    if (const auto index =
            head.name.starts_with('#') ? detail::parseExactly<std::uint64_t>(head.name.substr(1)) : std::nullopt) {
        head.id = head.id.value_or(*index);
        head.name = {};
    }
    return head;
}

bool isInHead(std::string_view key, std::optional<std::string_view> target)
{
    return key == "flecs.core.ChildOf" || (key == "flecs.core.Identifier" && target == "flecs.core.Name");
}

} // namespace flecs
