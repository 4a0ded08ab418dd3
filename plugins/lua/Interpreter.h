#pragma once

#include "plugins/lua/Run.h"
#include "plugins/lua/Sandbox.h"
#include "plugins/lua/Tracer.h"
#include "plugins/lua/Values.h"

#include <deque>

namespace orrery::lua {

/// Runs scripts on one thread at a time. Nothing that a script does in one row can be seen in another.
class Interpreter final : public Sandbox {
public:
    /// With a listener, it takes only plans that are traced.
    explicit Interpreter(const RowListener& listener);

    static Interpreter& of(lua_State* state) { return static_cast<Interpreter&>(Sandbox::of(state)); }

    /// Without rows it runs the code once. Throws an Error that names the line and the entity.
    void runRows(Run& shared, const RowSet* rows, RowRange range);

    // For the functions that scripts call.

    [[nodiscard]] Run& run() const { return *m_run; }
    [[nodiscard]] Entity entity() const { return m_entity; }
    [[nodiscard]] Tracer* tracer() const { return m_tracer.get(); } ///< Usually null.
    RandomStream& random();
    void print(std::string text);
    void draw(DebugShape shape);

    /// Counts memory that the script makes the world hold.
    void charge(std::size_t bytes);

    /// Throw unless the system has declared it, and doing so here cannot depend on the threads.
    void requireReadable(TypeId type, bool onOwnRow) const;
    [[nodiscard]] bool declaresWrite(TypeId type) const;

    /// Pushes a view of a component that any entity owns or inherits, or of a resource, or nil.
    void pushValueOf(TypeId type, Entity owner);

    /// Likewise, for what a query gives for one of its matches.
    void pushFetched(const Fetch& fetch, Entity match);

    /// Of this row.
    std::deque<Replacement>& replacements() { return m_replacements; }
    void keepReplaced(Replacement replacement);

    const Layout& layoutOf(TypeId type);
    const TextQuery& compiled(std::string_view text);

protected:
    void checkRun() override;
    void atLine(int line) override;

private:
    /// A variable, with the one view that stands for it in every row.
    struct Slot {
        ColumnAccess values;
        View* view;
        bool isResource;
        const Fetch* elsewhere;
        std::optional<TypeId> type = {};
    };

    static int runProtected(lua_State* state);
    static int noteLine(lua_State* state);
    void pushHeld(Held held, bool onOwnRow, bool isInherited);
    void pushAbsent(TypeId type, Entity owner);
    void pushChunk();
    std::vector<Slot> pushSlots();
    void runEach(const RowSet* rows, RowRange range);
    void callRow(std::span<Slot> slots, Entity entity);
    [[nodiscard]] Writing writingOf(TypeId type, bool onOwnRow) const;
    [[nodiscard]] Value::Object locals();

    std::unique_ptr<Tracer> m_tracer;
    Run* m_run = nullptr;
    Entity m_entity;
    std::optional<RandomStream> m_random;
    int m_failedLine = 0;
    bool m_yields = false; // To another batch that has hit a limit.
    ScriptPlace m_place;
    std::vector<LogLine> m_log;
    std::size_t m_printed = 0;
    std::vector<RowShape> m_shapes;
    std::size_t m_drawn = 0;
    std::deque<Replacement> m_replacements;
    std::size_t m_replacedBytes = 0;
    std::string m_loadedSource;
    std::map<TypeId, Layout> m_layouts;
    std::map<std::pair<TypeId, Use>, ColumnAccess> m_columns;
    std::map<std::string, TextQuery, std::less<>> m_queries;
};

} // namespace orrery::lua
