#pragma once

#include "ecs/query/TextQuery.h"
#include "ecs/runtime/schedule/System.h"
#include "ecs/world/RecordedMoment.h"
#include "inspector/analysis/hints/ScriptReach.h"

namespace orrery {

class Catalog;

/// The way from one moment to the next.
struct FlowStep {
    /// A script's read or write of one field.
    struct Touch {
        Entity entity;
        TypeId type = {};
        std::size_t leaf = 0; ///< Among the type's `leafPaths`.
        bool isWrite = false;
        int line = 0;
    };

    MomentPtr before;
    MomentPtr after;
    std::optional<std::size_t> system; ///< Its position in the run order. Empty if no single system ran.

    [[nodiscard]] bool mayChange(TypeId type) const
    {
        return before->knows(type) && !after->sharesColumn(*before, type);
    }
    /// The rows whose values changed. Those that came or went are not among them.
    [[nodiscard]] RowSet changedRows(TypeId type) const;
    /// Null for a resource's row.
    [[nodiscard]] Entity entityAt(EntityIndex index) const { return index == 0 ? Entity() : after->entityAt(index); }
    [[nodiscard]] bool changes(Entity entity, const FieldRef& field) const;
};

/// Tells what the systems of one unchanging program may do, and what they did in a frame. It works out only what is
/// asked for, and counts what that costs.
class FlowReader {
public:
    /// For a system's main query in the frame.
    struct Rows {
        TextQuery query;
        RowSet matches;

        /// Whether a condition may read the type's values, of any entity.
        [[nodiscard]] bool mayTest(const Schema& schema, TypeId type) const;
    };

    FlowReader(const Catalog& catalog, const RecordedMoment& moment, std::stop_token stop);

    [[nodiscard]] const std::vector<SystemInfo>& systems() const { return m_arrangement->systems; }
    /// Whether the moment has the same systems, in the same order and with the same code.
    [[nodiscard]] bool fits(const RecordedMoment& moment) const;
    [[nodiscard]] const Schema& schema() const { return m_types->schema; }
    const std::vector<FieldPath>& leavesOf(TypeId type);

    /// Null for a system that is no Lua script.
    [[nodiscard]] const ScriptReach* scriptOf(std::size_t system) const;
    /// What it declares, without what a script's code never assigns.
    [[nodiscard]] bool mayWrite(std::size_t system, TypeId type) const;
    [[nodiscard]] bool mayWriteOthers(std::size_t system) const;
    [[nodiscard]] bool mayRead(std::size_t system, TypeId type) const;
    /// The components and resources that it may write, with their subtypes.
    [[nodiscard]] std::vector<TypeId> valuesWrittenBy(std::size_t system) const;

    /// The moments follow each other directly, from the end of one frame to that of the next.
    void setFrame(const std::vector<MomentPtr>& moments);
    [[nodiscard]] const std::vector<FlowStep>& steps() const { return m_steps; }
    [[nodiscard]] std::uint64_t frame() const { return m_steps.back().after->frame(); }
    /// How many it has been given, with this one.
    [[nodiscard]] std::size_t frameCount() const { return m_frameCount; }
    /// The system's steps in the frame.
    [[nodiscard]] const std::vector<std::size_t>& stepsOf(std::size_t system) const { return m_stepsOf[system]; }

    /// In order. Null unless it is a script that could be run again.
    const std::vector<FlowStep::Touch>* touchesIn(std::size_t step);
    /// Null if it has no query that can be asked, or did not run.
    const Rows* rowsOf(std::size_t system);

    /// The scripts for which `touchesIn` has been null.
    [[nodiscard]] const std::set<std::string>& untraced() const { return m_untraced; }
    /// What tracing has cost since the last call, in the units of `FlowHints`.
    std::size_t takeCost() { return std::exchange(m_cost, 0); }

private:
    [[nodiscard]] bool isVariable(const std::string& name) const;
    void addTouches(const ScriptAccess& access, std::vector<FlowStep::Touch>& touches);

    SystemMaker m_makeSystem;
    std::stop_token m_stop;
    std::shared_ptr<const detail::Arrangement> m_arrangement;
    std::shared_ptr<const detail::BoundSchema> m_types;
    std::map<std::string_view, std::size_t> m_positions;
    std::vector<std::optional<ScriptReach>> m_scripts;
    std::vector<std::vector<TypeId>> m_writes;
    std::map<TypeId, std::vector<FieldPath>> m_leaves;
    std::size_t m_frameCount = 0;
    std::size_t m_cost = 0;
    std::set<std::string> m_untraced;
    std::vector<FlowStep> m_steps;
    std::vector<std::vector<std::size_t>> m_stepsOf;
    std::map<std::size_t, std::optional<std::vector<FlowStep::Touch>>> m_touches;
    std::map<std::size_t, std::optional<Rows>> m_rows;
};

} // namespace orrery
