#pragma once

#include "ecs/world/RecordedMoment.h"

namespace orrery {

/// The keys and buttons that the Input resource has a field for.
inline const std::vector<std::string>& inputKeys()
{
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all{"left", "right", "up", "down", "space", "enter", "shift", "mouse", "rightMouse"};
        for (char letter = 'a'; letter <= 'z'; ++letter)
            all.emplace_back(1, letter);
        for (char digit = '0'; digit <= '9'; ++digit)
            all.push_back(std::string("digit") + digit);
        return all;
    }();
    return names;
}

/// Stored worlds are recognised by these fields, so they must never change.
inline const TypePtr& inputLayout()
{
    static const TypePtr layout = [] {
        std::vector<Field> keys;
        keys.reserve(inputKeys().size());
        for (const std::string& name : inputKeys())
            keys.push_back({name, primitiveType(Kind::Bool)});
        const TypePtr& real = primitiveType(Kind::F32);
        std::vector<Field> fields{{"pointer", structType({{"x", real}, {"y", real}})}, {"pressed", structType(keys)}};
        fields.insert(fields.end(), keys.begin(), keys.end());
        return structType(std::move(fields));
    }();
    return layout;
}

/// It goes by the fields and not the name, so a world's own type called Input is left alone.
inline bool isInputType(const TypeInfo& info)
{
    return info.role == Role::Resource && info.type->size == inputLayout()->size &&
           sameShape(*info.type, *inputLayout());
}

inline std::optional<TypeId> findInput(const Schema& schema)
{
    for (const TypeId type : schema.withRole(Role::Resource)) {
        if (isInputType(schema[type]))
            return type;
    }
    return std::nullopt;
}

/// A declaration of it, under a name that the world does not use.
inline TypeInfo inputTypeFor(const Schema& schema)
{
    std::string name = "Input";
    for (int tried = 1; !schema.candidates(name).empty() || !schema.candidates(name, Role::Resource).empty() ||
                        !schema.candidates(name, Role::Event).empty();
         ++tried)
        name = "PlayerInput" + (tried == 1 ? std::string() : std::to_string(tried));
    return {name, inputLayout(), Role::Resource};
}

/// The words of the moment between two frames at which the Input changes. Recordings hold them.
inline constexpr std::string_view inputArrived = "Keys and pointer";

/// Such a moment is stored as an edit, but is part of the run, and belongs to the frame that follows it.
inline bool isInputMoment(const RecordedMoment& moment)
{
    return moment.cause.kind == Cause::Kind::Edit && moment.cause.edit == inputArrived;
}

} // namespace orrery
