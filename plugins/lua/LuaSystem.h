#pragma once

#include "ecs/runtime/schedule/System.h"
#include "inspector/sdk/ScriptDefinition.h"

#include <mutex>

namespace orrery::lua {

class Interpreter;
struct Run;

class LuaSystem final : public System {
public:
    explicit LuaSystem(ScriptDefinition script);
    LuaSystem(const LuaSystem&) = delete;
    LuaSystem& operator=(const LuaSystem&) = delete;
    ~LuaSystem() override;

    void declare(SystemDeclaration& declaration) override;
    void setUp(SystemHandle& self) override;
    void run(SystemContext& context) override { runPiece(context, {}); }

private:
    void runPiece(SystemContext& context, const std::string& handler);
    void runBatch(Run& run, const RowSet* rows, RowRange range);

    ScriptDefinition m_script;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<Interpreter>> m_idle; // They keep nothing that a script can see, so any will do.
};

} // namespace orrery::lua
