#include "inspector/panels/activity/ActivityPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/Session.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Outline.h"
#include "inspector/widgets/OutlineView.h"
#include "inspector/widgets/QueuedChanges.h"

#include <QCoreApplication>
#include <QVBoxLayout>

namespace orrery {
namespace {

class ActivityRows {
    Q_DECLARE_TR_FUNCTIONS(ActivityRows)

public:
    explicit ActivityRows(Session& session) : m_session(&session), m_world(session.moment().world) {}

    [[nodiscard]] OutlineRow queuedChanges() const
    {
        // A spawn stands for the components queued with it as well.
        std::vector<Queued> entries;
        for (const CommandGroup& group : m_world->queuedCommands()) {
            std::map<Entity, std::size_t> spawns;
            for (const Command& command : group.commands) {
                if (command.action == Command::Action::Spawn)
                    spawns[command.entity] = entries.size();
                if (const auto spawn = spawns.find(command.entity); isPartOfSpawn(command) && spawn != spawns.end())
                    entries[spawn->second].parts.push_back(&command);
                else
                    entries.push_back({&group, &command, command.entity});
            }
        }
        m_world->forEachHolder(intrinsic::pending,
                               [&](EntityIndex index) { entries.push_back({.entity = m_world->entityAt(index)}); });
        return OutlineRow::heading(tr("Queued changes"), entries.size())
            .withChildrenOf(std::move(entries), [*this](const Queued& entry) { return queuedRow(entry); });
    }

    [[nodiscard]] OutlineRow events() const
    {
        std::vector<Event> raised = m_world->events();
        return OutlineRow::heading(tr("Events"), raised.size())
            .withChildrenOf(std::move(raised), [*this](const Event& event) {
                return OutlineRow{
                    .cells = {typeName(event.type), referenceText(*m_world, event.entity), summary(*event.value)},
                    .entity = event.entity};
            });
    }

    [[nodiscard]] OutlineRow persistentQueries() const
    {
        const std::size_t count = m_world->persistentQueries().size();
        return OutlineRow::heading(tr("Persistent queries"), count).withChildren(count, [*this](std::size_t i) {
            return persistentRow(*m_world->persistentQueries()[i]);
        });
    }

    [[nodiscard]] OutlineRow tasks() const
    {
        const std::vector<TaskInfo>& running = m_world->schedule().tasks;
        return OutlineRow::heading(tr("Tasks"), running.size()).withChildrenOf(running, [*this](const TaskInfo& task) {
            OutlineRow row{{toQt(task.name), originText(task.system),
                            tr("%1; launched in frame %2").arg(waitText(task)).arg(task.frame)}};
            row.actions.emplace_back(tr("Cancel All Tasks"),
                                     [session = m_session] { session->apply(edit::CancelTasks{}); });
            return row;
        });
    }

private:
    /// Without a command, an entity that waits for the destroy flush.
    struct Queued {
        const CommandGroup* group = nullptr;
        const Command* command = nullptr;
        Entity entity;
        std::vector<const Command*> parts = {};
    };

    static QString originText(const std::string& system)
    {
        return system.empty() ? tr("outside systems") : toQt(system);
    }

    static QString waitText(const TaskInfo& task)
    {
        switch (task.awaits) {
        case TaskInfo::Awaits::Frames:
            return tr("waits %1").arg(Counts::frames(static_cast<std::size_t>(task.remaining)));
        case TaskInfo::Awaits::Timer:
            return tr("waits about %1 s").arg(task.remaining, 0, 'f', 2);
        case TaskInfo::Awaits::Work:
            return tr("works in the background");
        case TaskInfo::Awaits::Grant:
            return tr("waits for access to the world");
        default:
            return tr("starts at the end of the frame");
        }
    }

    /// A value that cannot be copied is shared with the running world, which moves from it.
    [[nodiscard]] QString summary(const Box& value) const
    {
        return value.type()->copyable ? valueSummary(*m_world, value.ref()) : QString();
    }

    [[nodiscard]] QString typeName(TypeId type) const { return toQt(m_world->schema().displayName(type)); }

    [[nodiscard]] OutlineRow queuedRow(const Queued& entry) const
    {
        const QString target = referenceText(*m_world, entry.entity);
        if (!entry.command)
            return {.cells = {tr("Destroy"), "", tr("%1, at the flush").arg(target)}, .entity = entry.entity};
        const Command& command = *entry.command;
        OutlineRow row{.cells = {"", originText(entry.group->origin), target},
                       .entity = entry.entity.isPlaceholder() ? Entity() : entry.entity};
        switch (command.action) {
        case Command::Action::Spawn:
            row.cells.front() = tr("Spawn");
            for (const Command* part : entry.parts)
                row.cells.back() += (part == entry.parts.front() ? tr(" with %1") : ", %1").arg(typeName(part->type));
            return row.withChildrenOf(entry.parts, [*this](const Command* part) {
                return OutlineRow{{typeName(part->type), "", summary(*part->value)}};
            });
        case Command::Action::Destroy:
            row.cells.front() = tr("Destroy");
            break;
        case Command::Action::Add:
            row.cells.front() = tr("Add %1").arg(typeName(command.type));
            row.cells.back() += "  " + summary(*command.value);
            break;
        case Command::Action::Remove:
            row.cells.front() = tr("Remove %1").arg(typeName(command.type));
            break;
        case Command::Action::Run:
            row.cells = QStringList{tr("Run"), row.cells[1], tr("a C++ function")};
            break;
        }
        return row;
    }

    [[nodiscard]] OutlineRow persistentRow(const PersistentState& query) const
    {
        const TrackedType& matches = query.tracked.front();
        OutlineRow row{{toQt(query.name), Counts::matches(matches.holders.count()),
                        tr("%1 added, %2 removed").arg(matches.added.size()).arg(matches.removed.size())}};
        if (!query.problem.empty()) {
            row.cells.back() = tr("Not refreshed: %1").arg(toQt(query.problem));
            row.tone = OutlineRow::Tone::Bad;
        }
        if (query.query.needsCode.empty())
            row.actions.emplace_back(tr("Show Its Query"), [session = m_session, text = toQt(query.query.text)] {
                session->show({"query", text});
            });
        if (!query.select)
            row.actions.emplace_back(tr("Stop Tracking"), [session = m_session, name = query.name] {
                session->apply(edit::UntrackQuery{name});
            });
        std::vector<OutlineRow> sets;
        for (const TrackedType& tracked : query.tracked)
            addSets(tracked, sets);
        return row.withChildren(std::move(sets));
    }

    /// The entity sets always show, and a component's only when they hold something.
    void addSets(const TrackedType& tracked, std::vector<OutlineRow>& sets) const
    {
        const bool isEntity = tracked.type == intrinsic::alive;
        const QString name = isEntity ? tr("Entities") : typeName(tracked.type);
        if (isEntity || !tracked.added.empty()) {
            sets.push_back(OutlineRow::heading(tr("%1 added").arg(name), tracked.added.size())
                               .withChildren(tracked.added.size(), [*this, &tracked](std::size_t i) {
                                   return OutlineRow{.cells = {referenceText(*m_world, tracked.added[i])},
                                                     .entity = tracked.added[i]};
                               }));
        }
        if (isEntity || !tracked.removed.empty()) {
            sets.push_back(OutlineRow::heading(tr("%1 removed").arg(name), tracked.removed.size())
                               .withChildren(tracked.removed.size(), [*this, &tracked](std::size_t i) {
                                   const auto& [entity, last] = tracked.removed[i];
                                   return OutlineRow{
                                       .cells = {referenceText(*m_world, entity), "", last ? summary(*last) : ""},
                                       .entity = entity};
                               }));
        }
    }

    Session* m_session;
    SnapshotPtr m_world; // Keeps alive what the rows point into.
};

/// What is under way at the session's moment: queued changes, events, persistent queries and tasks.
/// The columns say what, on which entity or from which system, and the details.
OutlineRow activityOutline(Session& session)
{
    const ActivityRows rows(session);
    return OutlineRow().withChildren({rows.queuedChanges(), rows.events(), rows.persistentQueries(), rows.tasks()});
}

} // namespace

ActivityPanel::ActivityPanel(Session& session)
    : Panel(session),
      m_view(new OutlineView(session, "activity", tr("Activity"), {tr("What"), tr("Who"), tr("Details")},
                             {QString(19, '0'), QString(17, '0'), ""}))
{
    column().addWidget(m_view);
}

void ActivityPanel::refresh()
{
    m_view->showRows(activityOutline(session()));
}

} // namespace orrery
