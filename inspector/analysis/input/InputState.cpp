#include "inspector/analysis/input/InputState.h"

#include "ecs/history/Diff.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/Input.h"

#include <algorithm>

namespace orrery {
namespace {

InputState inputStateIn(const Ref& input)
{
    const auto coordinate = [&input](const char* axis) {
        return static_cast<float>(input.at(FieldPath{"pointer", axis}).read().toDouble().value_or(0));
    };
    InputState state{.x = coordinate("x"), .y = coordinate("y")};
    for (std::uint64_t bit = 1; const std::string& key : inputKeys()) {
        state.held |= input.at(FieldPath{key}).read() == Value(true) ? bit : 0;
        state.pressed |= input.at(FieldPath{"pressed", key}).read() == Value(true) ? bit : 0;
        bit <<= 1U;
    }
    return state;
}

} // namespace

InputState InputState::of(const WorldView& world)
{
    const std::optional<TypeId> type = findInput(world.schema());
    return type && world.hasAt(*type, 0) ? inputStateIn(world.resourceValue(*type)) : InputState();
}

InputState InputState::fromFields(const Value& fields)
{
    return inputStateIn(makeBox(inputLayout(), fields).ref());
}

std::uint64_t InputState::bitOf(std::string_view key)
{
    const auto found = std::ranges::find(inputKeys(), key);
    return found == inputKeys().end() ? 0 : std::uint64_t{1} << static_cast<unsigned>(found - inputKeys().begin());
}

bool InputState::giveTo(Registry& registry) const
{
    const std::optional<TypeId> type = findInput(registry.schema());
    if (!type)
        return false;
    Value::Object fields{{"pointer", Value::Object{{"x", x}, {"y", y}}}};
    Value::Object presses;
    for (std::uint64_t bit = 1; const std::string& key : inputKeys()) {
        fields.emplace_back(key, (held & bit) != 0);
        presses.emplace_back(key, (pressed & bit) != 0);
        bit <<= 1U;
    }
    fields.emplace_back("pressed", std::move(presses));
    Box value = makeBox(registry.schema()[*type].type, std::move(fields));
    if (!valuesDiffer(registry.resourceValue(*type), value.ref()))
        return false;
    registry.setResource(*type, std::move(value));
    return true;
}

} // namespace orrery
