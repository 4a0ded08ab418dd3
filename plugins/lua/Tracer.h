#pragma once

#include "ecs/world/RowTrace.h"
#include "plugins/lua/Plan.h"

#include <map>

namespace orrery::lua {

struct View;

/// Notes what each row of a script does with the world, and which of its statements lead to which.
class Tracer {
public:
    explicit Tracer(RowListener listener) : m_listener(std::move(listener)) {}

    void beginRow(const WorldView& world, const Plan& plan, Entity row);
    /// Hands over what it has noted, if a row has begun.
    void endRow();
    void beginStatement(std::size_t position);

    /// Views of this root show the entity's value of the type, or that of one of its events.
    void noteRoot(const void* root, Entity entity, TypeId type, std::size_t event = 0);
    /// Views of this root show what the other view's place held before it was replaced.
    void noteReplaced(const void* root, const View& place);

    /// Of what the view shows, or of one part of that.
    void read(const View& view, std::optional<std::size_t> part, int line);
    /// Call the result once it has been written.
    [[nodiscard]] std::function<void()> beginWrite(const View& view, std::optional<std::size_t> part, int line);

    void test(Entity entity, TypeId type, bool isThere, int line);
    void readConditions(std::span<const QueryField> fields, Entity match, int line);
    void add(ScriptAccess access);

private:
    [[nodiscard]] ScriptAccess accessTo(const View& view, std::optional<std::size_t> part, int line) const;
    std::uint32_t addStep(std::vector<std::uint32_t> earlier, bool usesHeap = false);
    void charge(std::size_t bytes);

    RowListener m_listener;
    const WorldView* m_world = nullptr;
    const Plan* m_plan = nullptr; // Null between rows.
    RowTrace m_row;
    std::map<const void*, ScriptAccess> m_roots;
    std::vector<std::uint32_t> m_lastSteps; // That of each of the flow's variables.
    std::vector<bool> m_usesHeap;           // For each step. The heap counts as it is when something is written.
    std::uint32_t m_step = 0;
    int m_line = 0; // Where the running statement begins, if that is known.
    std::size_t m_bytes = 0;
};

} // namespace orrery::lua
