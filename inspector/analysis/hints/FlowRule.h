#pragma once

#include "ecs/history/Problems.h"
#include "inspector/analysis/hints/FlowReader.h"

#include <QCoreApplication>

namespace orrery {

/// Looks for one kind of hint. It begins with all that could be one, and drops each at its first counter-example.
class FlowRule {
    Q_DECLARE_TR_FUNCTIONS(orrery::FlowRule)

public:
    /// "Always" takes at least so many frames.
    static constexpr std::size_t fewestFrames = 3;

    /// The reader must outlive it.
    explicit FlowRule(FlowReader& flow) : m_flow(flow) {}
    virtual ~FlowRule() = default;

    /// Takes the reader's frame.
    virtual void look() = 0;
    [[nodiscard]] virtual bool hasCandidates() const = 0;
    /// `frames` names those that were looked at.
    virtual void addHints(const QString& frames, std::vector<Problem>& hints) const = 0;

protected:
    /// The first frames may still be spawning what the systems work on.
    static constexpr std::size_t warmUpFrames = 2;

    [[nodiscard]] FlowReader& flow() const { return m_flow; }
    [[nodiscard]] QString nameOf(std::size_t system) const;
    [[nodiscard]] QString nameOf(TypeId type) const;
    /// "Move", or "Move, line 3,".
    [[nodiscard]] QString nameAt(std::size_t system, int line) const;
    /// "Position.x and Position.y".
    [[nodiscard]] QString fieldsText(TypeId type, const std::set<std::size_t>& leaves) const;
    /// The leaf if there is only one, or else the whole.
    [[nodiscard]] FieldRef fieldOf(TypeId type, const std::set<std::size_t>& leaves) const;
    /// `form` takes who it was, the field with its entity, and the value that it has in `world`.
    static Problem::Evidence evidenceOf(const FlowStep& step, const QString& form, const QString& who, Entity entity,
                                        const FieldRef& field, const FrozenView& world);

private:
    FlowReader& m_flow;
};

std::unique_ptr<FlowRule> makeOverwrittenWriteRule(FlowReader& flow);
std::unique_ptr<FlowRule> makeLateReadRule(FlowReader& flow);
std::unique_ptr<FlowRule> makeUnusedWriteRule(FlowReader& flow);
std::unique_ptr<FlowRule> makeAddedAndRemovedRule(FlowReader& flow);

} // namespace orrery
