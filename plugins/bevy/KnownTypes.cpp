#include "plugins/bevy/KnownTypes.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Convert.h"

#include <algorithm>
#include <set>

namespace bevy {

using namespace orrery;

namespace {

/// Such as "(hash: number, name: text)".
std::string formOf(const Node& value, Meaning meaning)
{
    if (value.form == Node::Form::List)
        return "list";
    if (value.form == Node::Form::Object) {
        std::set<std::string> parts;
        for (const Node& part : value)
            parts.insert((part.key == "0" ? "" : std::string(part.key) + ": ") + formOf(part, meaning));
        return '(' + detail::joined(std::vector(parts.begin(), parts.end()), ", ") + ')';
    }
    if (value.form == Node::Form::Text && meaning == Meaning::Name)
        return "text";
    try {
        makeBox(primitiveType(Kind::U64), value.toValue());
        return "number";
    } catch (const PathError&) {
        return value.form == Node::Form::Text ? "text" : "something else";
    }
}

} // namespace

Meaning meaningOfType(const std::string& path)
{
    static const std::map<std::string, Meaning> meanings = {{"Name", Meaning::Name},
                                                            {"Parent", Meaning::Parent},
                                                            {"ChildOf", Meaning::Parent},
                                                            {"Children", Meaning::Children}};
    if (path == disabledType)
        return Meaning::Inactive;
    const auto found = meanings.find(shortName(path));
    if (found == meanings.end())
        return Meaning::None;
    const auto isIn = [&path](std::string_view crate) { return path.starts_with(crate); };
    const bool isBevys =
        found->first == path ||
        std::ranges::any_of(std::array{"bevy_ecs::", "bevy_core::", "bevy_hierarchy::", "bevy_transform::"}, isIn);
    return isBevys ? found->second : Meaning::None;
}

const Node& KnownTypes::checked(std::string_view type, const Node& value)
{
    auto entry = m_types.find(type);
    // A type without a path may well be the game's own.
    if (entry == m_types.end())
        entry =
            m_types.emplace(type, Known{type.starts_with("bevy_") ? meaningOfType(std::string(type)) : Meaning::None})
                .first;
    auto& [meaning, expected] = entry->second;
    if (meaning == Meaning::None || meaning == Meaning::Inactive || value.form == Node::Form::Null)
        return value; // NOLINT(bugprone-return-const-ref-from-parameter): nodes lie in trees, never in temporaries.
    const Node* unnamed = &value;
    if (const Node* name = value.find(Node::wordKey); name && name->text == shortName(type)) {
        m_unnamed.clear();
        m_unnamed.open(Node::Form::Object);
        for (const Node& part : value) {
            m_unnamed.setKey(part.key);
            if (&part != name)
                m_unnamed.addCopy(part);
        }
        m_unnamed.close();
        unnamed = &m_unnamed.root();
    }
    const std::string form = formOf(*unnamed, meaning);
    const char* otherCore = meaning == Meaning::Parent ? "number" : "list";
    const std::string core = meaning == Meaning::Name ? "text" : otherCore;
    if (expected.empty() && form.find(core) != std::string::npos)
        expected = form;
    if (form != expected)
        throw PathError({},
                        "expected " +
                            (expected.empty() ? "a " + core + " in it" : expected + ", as the first of its type has") +
                            ", found " + detail::excerpt(form));
    return *unnamed;
}

} // namespace bevy
