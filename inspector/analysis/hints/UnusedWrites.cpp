#include "inspector/analysis/hints/FlowRule.h"

#include <algorithm>

namespace orrery {
namespace {

/// A script's code shows that it never writes a type. Compiled code may just not have come to it, so that must have
/// been busy changing other things for long.
class UnusedWriteRule final : public FlowRule {
public:
    explicit UnusedWriteRule(FlowReader& reader) : FlowRule(reader)
    {
        for (std::size_t system = 0; system < reader.systems().size(); ++system) {
            const SystemInfo& info = reader.systems()[system];
            if (!info.canRun() || info.isBuiltIn || info.access.runsAlone())
                continue;
            for (const TypeId type : info.access.writes) {
                if (reader.scriptOf(system) ? !reader.mayWrite(system, type)
                                            : info.access.writes.size() > 1 && showsEveryChange(type))
                    m_candidates.push_back({system, type});
            }
        }
    }

    void look() override
    {
        std::erase_if(m_candidates, [this](Candidate& candidate) { return !holds(candidate); });
    }

    [[nodiscard]] bool hasCandidates() const override { return !m_candidates.empty(); }

    void addHints(const QString& frames, std::vector<Problem>& hints) const override
    {
        constexpr std::size_t fewestCompiledFrames = 300;
        std::vector<Candidate> unused = m_candidates;
        std::erase_if(unused, [this](const Candidate& one) {
            return one.frames < (flow().scriptOf(one.system) ? fewestFrames : fewestCompiledFrames);
        });
        const std::vector<Access> mended = accessesWithout(unused);
        for (const Candidate& one : unused) {
            const std::optional<std::size_t> other = heldBackBy(one, mended);
            if (!other)
                continue;
            const QString form = flow().scriptOf(one.system)
                                     ? tr("%1 declares that it writes %2, but its code never does, and changed none in "
                                          "%3. That keeps it from running beside %4.")
                                     : tr("%1 declares that it writes %2, but changed none in %3. If it only reads it, "
                                          "declaring so would let it run beside %4.");
            std::vector<Problem::Evidence> evidence{one.firstRun};
            if (one.lastRun.position != one.firstRun.position)
                evidence.push_back(one.lastRun);
            for (Problem::Evidence& run : evidence)
                run.text =
                    tr("%1 runs, and leaves %2 as it is.").arg(nameOf(one.system), nameOf(one.type)).toStdString();
            hints.push_back(
                {.kind = Problem::Kind::UnusedWrite,
                 .message = form.arg(nameOf(one.system), nameOf(one.type), frames, nameOf(*other)).toStdString(),
                 .field = FieldRef{one.type, {}},
                 .system = flow().systems()[one.system].name,
                 .evidence = std::move(evidence)});
        }
    }

private:
    struct Candidate {
        std::size_t system = 0;
        TypeId type = {};
        std::size_t frames = 0; ///< In which it ran.
        Problem::Evidence firstRun = {};
        Problem::Evidence lastRun = {};
    };

    [[nodiscard]] bool showsEveryChange(TypeId declared) const
    {
        return std::ranges::all_of(flow().schema().familyOf(declared), [this](TypeId type) {
            const TypeInfo& info = flow().schema()[type];
            return (info.role == Role::Component || info.role == Role::Resource) && info.type->copyable &&
                   info.type->fullyVisible && info.type->kind != Kind::Opaque && !info.type->isTag();
        });
    }

    [[nodiscard]] bool changesAny(const FlowStep& step, TypeId declared) const
    {
        return std::ranges::any_of(flow().schema().familyOf(declared),
                                   [&step](TypeId type) { return step.mayChange(type); });
    }

    bool holds(Candidate& one) const
    {
        const SystemInfo& info = flow().systems()[one.system];
        const bool isScript = flow().scriptOf(one.system) != nullptr;
        // A game declares what it queues as a write too, and a stray change may be anybody's.
        const auto mayBeItsChange = [&](const FlowStep& step) {
            const detail::Credits* credits = step.after->credits.get();
            const bool mayBeIts = step.after->cause.kind == Cause::Kind::Stray ||
                                  (credits && std::ranges::count(credits->origins, info.name) != 0);
            return (step.system == one.system || (!isScript && mayBeIts)) && changesAny(step, one.type);
        };
        if (std::ranges::any_of(flow().steps(), mayBeItsChange))
            return false;
        if (flow().stepsOf(one.system).empty())
            return true;
        const FlowStep& step = flow().steps()[flow().stepsOf(one.system).front()];
        const auto isChanged = [&](TypeId type) { return changesAny(step, type); };
        if (!isScript && (step.after->count(one.type) == 0 || std::ranges::none_of(info.access.writes, isChanged)))
            return one.frames == 0;
        one.lastRun = {step.after->position, step.after->frame(), {}};
        if (one.frames++ == 0)
            one.firstRun = one.lastRun;
        return true;
    }

    /// Each system's, with those writes made reads, or left out where a script has no use for the type at all.
    [[nodiscard]] std::vector<Access> accessesWithout(const std::vector<Candidate>& unused) const
    {
        std::vector<Access> accesses(flow().systems().size());
        std::ranges::transform(flow().systems(), accesses.begin(), &SystemInfo::access);
        for (const Candidate& one : unused) {
            std::erase(accesses[one.system].writes, one.type);
            if (const ScriptReach* script = flow().scriptOf(one.system);
                !script || script->names(shortName(flow().schema()[one.type].name)))
                accesses[one.system].reads.push_back(one.type);
        }
        return accesses;
    }

    /// The nearest system that uses the type, and that with those accesses would not wait for this one, nor this for
    /// it.
    [[nodiscard]] std::optional<std::size_t> heldBackBy(const Candidate& one, const std::vector<Access>& accesses) const
    {
        const std::vector<SystemInfo>& systems = flow().systems();
        for (const bool looksAhead : {true, false}) {
            std::vector<std::size_t> chained{one.system};
            for (std::size_t other = one.system; looksAhead ? ++other < systems.size() : other-- > 0;) {
                if (!systems[other].canRun() || systems[other].schedule != systems[one.system].schedule)
                    continue;
                const auto conflicts = [&](std::size_t link) {
                    return accesses[link].conflictsWith(accesses[other], flow().schema());
                };
                if (std::ranges::any_of(chained, conflicts))
                    chained.push_back(other);
                else if (flow().mayRead(other, one.type))
                    return other;
            }
        }
        return std::nullopt;
    }

    std::vector<Candidate> m_candidates;
};

} // namespace

std::unique_ptr<FlowRule> makeUnusedWriteRule(FlowReader& flow)
{
    return std::make_unique<UnusedWriteRule>(flow);
}

} // namespace orrery
