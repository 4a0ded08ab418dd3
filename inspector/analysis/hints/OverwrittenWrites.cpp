#include "inspector/analysis/hints/FlowRule.h"

#include <algorithm>

namespace orrery {
namespace {

/// Only a script is known to write without reading. What lasts to the frame's end may be read by whatever draws it.
class OverwrittenWriteRule final : public FlowRule {
public:
    explicit OverwrittenWriteRule(FlowReader& reader) : FlowRule(reader)
    {
        const std::vector<SystemInfo>& systems = reader.systems();
        for (std::size_t later = 0; later < systems.size(); ++later) {
            for (const TypeId type : reader.scriptOf(later) ? reader.valuesWrittenBy(later) : std::vector<TypeId>()) {
                for (std::size_t writer = 0; writer < later; ++writer) {
                    if (reader.mayWrite(writer, type) && !systems[writer].access.runsAlone())
                        m_candidates[{writer, type}].resize(reader.leavesOf(type).size());
                }
            }
        }
    }

    void look() override
    {
        for (std::size_t step = 0; step < flow().steps().size(); ++step) {
            if (const std::optional<std::size_t> system = flow().steps()[step].system)
                lookAt(step, *system);
            else
                readAll([](TypeId) { return true; });
        }
        readAll([](TypeId) { return true; });
        std::erase_if(m_candidates,
                      [](const auto& candidate) { return std::ranges::all_of(candidate.second, &Fate::isRead); });
    }

    [[nodiscard]] bool hasCandidates() const override { return !m_candidates.empty(); }

    void addHints(const QString& frames, std::vector<Problem>& hints) const override
    {
        for (const auto& [key, fields] : m_candidates) {
            const auto [writer, type] = key;
            std::set<std::size_t> leaves;
            std::set<std::size_t> overwriters;
            for (std::size_t leaf = 0; leaf < fields.size(); ++leaf) {
                if (!fields[leaf].isRead && fields[leaf].frames >= fewestFrames) {
                    leaves.insert(leaf);
                    overwriters.insert(fields[leaf].overwriters.begin(), fields[leaf].overwriters.end());
                }
            }
            if (leaves.empty())
                continue;
            QStringList names;
            for (const std::size_t system : overwriters)
                names << nameOf(system);
            const QString message = tr("In %1, whatever %2 wrote to %3 was overwritten by %4 before anything read it.")
                                        .arg(frames, nameOf(writer), fieldsText(type, leaves), names.join(tr(" or ")));
            hints.push_back({.kind = Problem::Kind::OverwrittenWrite,
                             .message = message.toStdString(),
                             .field = fieldOf(type, leaves),
                             .system = flow().systems()[writer].name,
                             .evidence = fields[*leaves.begin()].evidence});
        }
    }

private:
    /// What became of one system's writes of one field.
    struct Fate {
        bool isRead = false;
        std::size_t frames = 0; ///< In which one was overwritten.
        std::size_t lastFrame = 0;
        std::set<std::size_t> overwriters = {};
        std::vector<Problem::Evidence> evidence = {};
    };

    struct Write {
        Fate* field = nullptr;
        std::size_t step = 0;
        std::size_t system = 0;
        int line = 0;
    };
    using Unread = std::map<std::pair<Entity, std::size_t>, Write>; // By entity and leaf.

    void lookAt(std::size_t step, std::size_t system)
    {
        const FlowStep& way = flow().steps()[step];
        std::vector<TypeId> written = flow().valuesWrittenBy(system);
        std::erase_if(written,
                      [&](TypeId type) { return !way.mayChange(type) || !m_candidates.contains({system, type}); });
        const auto mayRead = [&](TypeId type) { return flow().mayRead(system, type); };
        if (written.empty() &&
            std::ranges::none_of(m_unread, [&](const auto& one) { return !one.second.empty() && mayRead(one.first); }))
            return;
        const std::vector<FlowStep::Touch>* touches = flow().touchesIn(step);
        if (!touches) {
            readAll(mayRead);
            for (const TypeId type : written)
                addChanges(step, system, type);
            return;
        }
        const FlowReader::Rows* rows = flow().rowsOf(system);
        readAll([&](TypeId type) {
            return (flow().scriptOf(system)->mayTestOthers() && mayRead(type)) ||
                   (rows && rows->mayTest(flow().schema(), type));
        });
        for (const FlowStep::Touch& touch : *touches)
            add(touch, step, system);
    }

    void addChanges(std::size_t step, std::size_t system, TypeId type)
    {
        constexpr std::size_t mostRows = 20'000;
        const FlowStep& way = flow().steps()[step];
        const RowSet rows = way.changedRows(type);
        const std::vector<FieldPath>& leaves = flow().leavesOf(type);
        // A script that could not be traced may have read its own writes.
        if (rows.count() > mostRows || flow().scriptOf(system)) {
            for (Fate& field : m_candidates[{system, type}])
                field.isRead = true;
            return;
        }
        for (const EntityIndex index : rows.indices()) {
            for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
                if (way.changes(way.entityAt(index), {type, leaves[leaf]}))
                    add({way.entityAt(index), type, leaf, true}, step, system);
            }
        }
    }

    void add(const FlowStep::Touch& touch, std::size_t step, std::size_t system)
    {
        Unread& unread = m_unread[touch.type];
        if (const auto found = unread.find({touch.entity, touch.leaf}); found != unread.end()) {
            if (!touch.isWrite)
                found->second.field->isRead = true;
            else if (found->second.system != system)
                noteOverwritten(found->second, touch, step, system);
            unread.erase(found);
        }
        const auto candidate = m_candidates.find({system, touch.type});
        if (touch.isWrite && candidate != m_candidates.end() && !candidate->second[touch.leaf].isRead)
            unread[{touch.entity, touch.leaf}] = {&candidate->second[touch.leaf], step, system, touch.line};
    }

    void noteOverwritten(const Write& write, const FlowStep::Touch& touch, std::size_t step, std::size_t system)
    {
        Fate& field = *write.field;
        field.overwriters.insert(system);
        if (std::exchange(field.lastFrame, flow().frameCount()) == flow().frameCount() || field.frames++ != 0)
            return;
        const FieldRef part{touch.type, flow().leavesOf(touch.type)[touch.leaf]};
        const FlowStep& first = flow().steps()[write.step];
        const FlowStep& second = flow().steps()[step];
        field.evidence = {evidenceOf(first, tr("%1 sets %2 to %3."), nameAt(write.system, write.line), touch.entity,
                                     part, *first.after),
                          evidenceOf(second, tr("%1 sets %2 to %3, without reading it."), nameAt(system, touch.line),
                                     touch.entity, part, *second.after)};
    }

    void readAll(const std::function<bool(TypeId)>& isRead)
    {
        for (auto& [type, unread] : m_unread) {
            if (!isRead(type))
                continue;
            for (const auto& write : std::exchange(unread, {}))
                write.second.field->isRead = true;
        }
    }

    std::map<std::pair<std::size_t, TypeId>, std::vector<Fate>> m_candidates; // By writer; one for each leaf.
    std::map<TypeId, Unread> m_unread;
};

} // namespace

std::unique_ptr<FlowRule> makeOverwrittenWriteRule(FlowReader& flow)
{
    return std::make_unique<OverwrittenWriteRule>(flow);
}

} // namespace orrery
