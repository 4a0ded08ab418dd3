#include "ecs/history/Blame.h"
#include "inspector/analysis/hints/FlowRule.h"
#include "inspector/sdk/CountText.h"

#include <QRegularExpression>

#include <algorithm>

namespace orrery {
namespace {

/// A read of what only a later system changes, where nothing that the reader writes leads back to that one.
class LateReadRule final : public FlowRule {
public:
    explicit LateReadRule(FlowReader& reader) : FlowRule(reader)
    {
        const std::vector<SystemInfo>& systems = reader.systems();
        for (std::size_t early = 0; early < systems.size(); ++early) {
            if (systems[early].canRun() && !systems[early].isBuiltIn && !systems[early].access.runsAlone() &&
                !keepsOldValues(early))
                addCandidatesOf(early);
        }
    }

    void look() override
    {
        m_fed.clear();
        std::erase_if(m_candidates, [this](Candidate& candidate) { return !holds(candidate); });
    }

    [[nodiscard]] bool hasCandidates() const override { return !m_candidates.empty(); }

    void addHints(const QString& frames, std::vector<Problem>& hints) const override
    {
        for (const Candidate& late : m_candidates) {
            // Which fields compiled code reads is not known, so each must be late.
            if (late.frames < fewestFrames || late.keepsCopy ||
                (!flow().scriptOf(late.reader) && late.leaves.size() != flow().leavesOf(late.type).size()))
                continue;
            const QString message =
                tr("In %1, %2 read %3 just before %4 changed it (%5), so it is always a frame behind. It could run "
                   "after %4.")
                    .arg(frames, nameOf(late.reader), fieldsText(late.type, late.leaves), nameOf(late.writer),
                         Counts::times(late.frames));
            hints.push_back({.kind = Problem::Kind::LateRead,
                             .message = message.toStdString(),
                             .field = fieldOf(late.type, late.leaves),
                             .system = flow().systems()[late.reader].name,
                             .evidence = late.evidence});
        }
    }

private:
    struct Candidate {
        std::size_t reader = 0;
        std::size_t writer = 0;
        TypeId type = {};
        std::size_t frames = 0;
        bool keepsCopy = true; ///< In each of them, as `copiesForLater` says.
        std::set<std::size_t> leaves = {};
        std::vector<Problem::Evidence> evidence = {};
    };

    /// A system such as SavePrevious, or one that writes LastPosition, is early on purpose.
    [[nodiscard]] bool keepsOldValues(std::size_t system) const
    {
        static const QRegularExpression old("(^|[^A-Za-z])(prev|previous|last|old)(?![a-z])|(Prev|Previous|Last|Old)"
                                            "(?![a-z])");
        QStringList names{nameOf(system)};
        for (const TypeId type : flow().valuesWrittenBy(system)) {
            for (const FieldPath& path : flow().leavesOf(type))
                names << QString::fromStdString(FieldRef{type, path}.text(flow().schema()));
        }
        return names.join(' ').contains(old);
    }

    void addCandidatesOf(std::size_t reader)
    {
        const std::vector<SystemInfo>& systems = flow().systems();
        for (std::size_t writer = reader + 1; writer < systems.size(); ++writer) {
            if (!systems[writer].canRun() || systems[writer].schedule != systems[reader].schedule)
                continue;
            if (systems[writer].access.runsAlone())
                return;
            for (const TypeId type : flow().valuesWrittenBy(writer)) {
                if (!systems[writer].isBuiltIn && flow().mayRead(reader, type))
                    m_candidates.push_back({reader, writer, type});
            }
        }
    }

    bool holds(Candidate& late)
    {
        const std::vector<std::size_t>& reading = flow().stepsOf(late.reader);
        const std::vector<std::size_t>& writing = flow().stepsOf(late.writer);
        if (reading.empty() || writing.empty())
            return true;
        if (reading.size() != 1 || writing.front() < reading.front())
            return false;
        const FlowStep& write = flow().steps()[writing.front()];
        if (!write.mayChange(late.type))
            return true;
        if (fedBy(late.reader)[late.writer])
            return false;
        const FlowStep& read = flow().steps()[reading.front()];
        const FlowStep sinceStart{flow().steps().front().before, read.before, std::nullopt};
        bool isLate = false;
        bool keepsCopy = false;
        const std::vector<FlowStep::Touch> reads = readsOf(late, reading.front(), write);
        for (const FlowStep::Touch& touch : reads) {
            const FieldRef field{late.type, flow().leavesOf(late.type)[touch.leaf]};
            if (!write.changes(touch.entity, field))
                continue;
            if (sinceStart.changes(touch.entity, field)) // It did get something of this frame.
                return false;
            isLate = true;
            keepsCopy = keepsCopy || (late.keepsCopy && copiesForLater(late, {touch.entity, field}, read));
            late.leaves.insert(touch.leaf);
            if (!late.evidence.empty())
                continue;
            late.evidence = {
                evidenceOf(read, flow().scriptOf(late.reader) ? tr("%1 reads %2: %3.") : tr("%1 may read %2: %3."),
                           nameAt(late.reader, touch.line), touch.entity, field, *read.before),
                evidenceOf(write, tr("%1 then sets %2 to %3."), nameOf(late.writer), touch.entity, field,
                           *write.after)};
        }
        late.frames += isLate ? 1 : 0;
        late.keepsCopy = isLate ? keepsCopy : late.keepsCopy;
        return isLate || flow().frameCount() <= warmUpFrames || (late.frames == 0 && reads.empty());
    }

    /// Whether the reader left the value in another type, which a system after the writer reads along with the field.
    /// It is then early on purpose, so that the old value can be compared with the new.
    [[nodiscard]] bool copiesForLater(const Candidate& late, const Subject& source, const FlowStep& read) const
    {
        const Ref original = source.in(*read.before);
        if (!original)
            return false;
        const Value old = original.read();
        const auto holdsCopy = [&](TypeId type) {
            const Entity holder = flow().schema()[type].role == Role::Resource ? Entity() : source.entity;
            return std::ranges::any_of(flow().leavesOf(type), [&](const FieldPath& path) {
                const Ref copy = Subject{holder, {type, path}}.in(*read.after);
                return copy && (old.isNumber() ? copy.read().toDouble() == old.toDouble() : copy.read() == old);
            });
        };
        const auto isCompared = [&](TypeId type) {
            for (std::size_t later = late.writer + 1; later < flow().systems().size(); ++later) {
                if (const SystemInfo& system = flow().systems()[later]; system.canRun() && !system.access.runsAlone() &&
                                                                        flow().mayRead(later, type) &&
                                                                        flow().mayRead(later, late.type))
                    return true;
            }
            return false;
        };
        return std::ranges::any_of(flow().valuesWrittenBy(late.reader), [&](TypeId type) {
            return type != late.type && isCompared(type) && holdsCopy(type);
        });
    }

    /// Of compiled code, the first of its own rows that the writer changed stand for all.
    std::vector<FlowStep::Touch> readsOf(const Candidate& late, std::size_t step, const FlowStep& write)
    {
        constexpr std::size_t mostRows = 1000;
        std::vector<FlowStep::Touch> reads;
        if (flow().scriptOf(late.reader)) {
            if (const std::vector<FlowStep::Touch>* touches = flow().touchesIn(step)) {
                std::ranges::copy_if(*touches, std::back_inserter(reads), [&late](const FlowStep::Touch& touch) {
                    return touch.type == late.type && !touch.isWrite;
                });
            }
            return reads;
        }
        RowSet changed = write.changedRows(late.type);
        if (flow().schema()[late.type].role != Role::Resource) {
            const FlowReader::Rows* rows = flow().rowsOf(late.reader);
            const Fetch* fetch = rows ? fetchOf(rows->query.fetches, late.type) : nullptr;
            changed = fetch && fetch->prefersOwn ? changed.without(changed.without(rows->matches)) : RowSet();
        }
        const std::vector<EntityIndex> indices = changed.indices();
        for (const EntityIndex index : std::span(indices).first(std::min(indices.size(), mostRows))) {
            for (std::size_t leaf = 0; leaf < flow().leavesOf(late.type).size(); ++leaf)
                reads.push_back({write.entityAt(index), late.type, leaf});
        }
        return reads;
    }

    /// The systems that the system's writes may reach, in this frame or a later one, however indirectly.
    const std::vector<bool>& fedBy(std::size_t source)
    {
        const std::vector<SystemInfo>& systems = flow().systems();
        const auto [place, isNew] = m_fed.try_emplace(source, systems.size());
        std::vector<bool>& fed = place->second;
        for (std::vector<std::size_t> open(isNew ? 1 : 0, source); !open.empty();) {
            const std::size_t from = open.back();
            open.pop_back();
            for (std::size_t to = 0; to < systems.size(); ++to) {
                if (!fed[to] && systems[to].canRun() && !systems[to].access.runsAlone() && feeds(from, to)) {
                    fed[to] = true;
                    open.push_back(to);
                }
            }
        }
        return fed;
    }

    bool feeds(std::size_t from, std::size_t to)
    {
        return std::ranges::any_of(flow().systems()[from].access.writes, [&](TypeId type) {
            return flow().mayWrite(from, type) && flow().mayRead(to, type) && !keepApart(from, to, type);
        });
    }

    /// Whether each uses the component only on its own rows, and they have none in common.
    bool keepApart(std::size_t writer, std::size_t reader, TypeId type)
    {
        const Schema& schema = flow().schema();
        const ScriptReach* script = flow().scriptOf(reader);
        if (schema[type].role != Role::Component || flow().mayWriteOthers(writer) || !script || script->mayReadOthers())
            return false;
        const FlowReader::Rows* written = flow().rowsOf(writer);
        const FlowReader::Rows* read = flow().rowsOf(reader);
        return written && read && !read->mayTest(schema, type) &&
               std::ranges::none_of(
                   read->query.fetches,
                   [&](const Fetch& fetch) { return fetch.search && schema.overlap(type, fetch.type); }) &&
               read->matches.without(written->matches).count() == read->matches.count();
    }

    std::vector<Candidate> m_candidates;
    std::map<std::size_t, std::vector<bool>> m_fed; // In this frame.
};

} // namespace

std::unique_ptr<FlowRule> makeLateReadRule(FlowReader& flow)
{
    return std::make_unique<LateReadRule>(flow);
}

} // namespace orrery
