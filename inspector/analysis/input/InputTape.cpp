#include "inspector/analysis/input/InputTape.h"

#include "ecs/world/Input.h"
#include "inspector/sdk/ScriptDefinition.h"

#include <algorithm>
#include <ranges>

namespace orrery {
namespace {

/// A line of Lua for each of those keys, and of those presses.
std::string inputAssignments(std::uint64_t held, std::uint64_t pressed, const std::string& indent, const char* value)
{
    std::string code;
    for (const std::string& key : inputKeys()) {
        if ((held & InputState::bitOf(key)) != 0)
            code.append(indent).append("input.").append(key).append(" = ").append(value).append("\n");
        if ((pressed & InputState::bitOf(key)) != 0)
            code.append(indent).append("input.pressed.").append(key).append(" = ").append(value).append("\n");
    }
    return code;
}

} // namespace

InputTape InputTape::of(const Timeline& timeline, std::size_t index, std::uint64_t lastFrame,
                        const std::stop_token& stop)
{
    InputTape tape;
    const MomentPtr first = timeline[index];
    if (!findInput(first->schema()))
        return tape;
    tape.m_lastFrame = first->frame() - (first->inFrame() ? 1U : 0U);
    const auto inputAlone = [](const RecordedMoment& moment) {
        const std::optional<TypeId> type = findInput(moment.schema());
        return Interest::Types(type ? std::vector{*type} : std::vector<TypeId>());
    };
    timeline.scan({.interest = {.typesAt = inputAlone}, .begin = index, .stop = stop},
                  [&](const MomentPtr& /*earlier*/, const MomentPtr& moment) {
                      const std::uint64_t frame = moment->frame() + (isInputMoment(*moment) ? 1U : 0U);
                      tape.m_endsAtGap = frame > tape.m_lastFrame + 1 && tape.m_lastFrame < lastFrame;
                      if (tape.m_endsAtGap || frame > lastFrame)
                          return false;
                      if (frame > tape.m_lastFrame || isInputMoment(*moment))
                          tape.record(frame, InputState::of(*moment));
                      return true;
                  });
    return tape;
}

InputState InputTape::at(std::uint64_t frame) const
{
    const auto later = m_changes.upper_bound(frame);
    if (later == m_changes.begin())
        return {};
    const InputState& state = std::prev(later)->second;
    return frame <= m_lastFrame ? state : InputState{.x = state.x, .y = state.y};
}

void InputTape::record(std::uint64_t frame, const InputState& state)
{
    m_changes.erase(m_changes.lower_bound(frame), m_changes.end());
    m_lastFrame = frame;
    if (at(frame) != state)
        m_changes[frame] = state;
}

std::string InputTape::script(const std::string& resource) const
{
    InputState used;
    for (const InputState& state : std::views::values(m_changes)) {
        used.held |= state.held;
        used.pressed |= state.pressed;
    }
    std::string code = "-- The keys and the pointer, as they were recorded.\nlocal input = " + resource + '\n' +
                       inputAssignments(used.held, used.pressed, "", "false");
    const auto addBranch = [&code](const char* keyword, std::uint64_t frame, const InputState& state) {
        code += keyword + (" frame >= " + std::to_string(frame)) +
                " then\n  input.pointer = {x = " + numberText(state.x) + ", y = " + numberText(state.y) + "}\n" +
                inputAssignments(state.held, state.pressed, "  ", "true");
    };
    addBranch("if", m_lastFrame + 1, at(m_lastFrame + 1));
    for (const auto& [frame, state] : std::views::reverse(m_changes))
        addBranch("elseif", frame, state);
    return code + "end\n";
}

void InputTape::buildInto(Registry& registry, const WorldHost& host) const
{
    const std::string name = "RecordedInput";
    const std::optional<TypeId> type = findInput(registry.schema());
    Schedule& schedule = registry.schedule();
    if (!type || schedule.state().find(name))
        return;
    if (m_changes.empty() || !schedule.state().inFrame)
        InputState().giveTo(registry);
    if (m_changes.empty())
        return;
    const std::string resource = registry.schema().displayName(*type);
    ScriptDefinition definition;
    definition.writes = {"resource " + resource};
    definition.body = script("world:resource([[" + resource + "]])");
    const Value entry = definition.entry("lua");
    const std::shared_ptr<System> system = host.makeSystem ? host.makeSystem(entry) : nullptr;
    if (!system)
        throw Error("The recorded input cannot be played without the Lua plugin.");
    schedule.add(name, system);
    schedule.replace(name, host.makeSystem(entry), entry);
    schedule.move(name, 0);
    if (std::ranges::count(registry.info().plugins, "lua") == 0)
        registry.editInfo().plugins.emplace_back("lua");
}

} // namespace orrery
