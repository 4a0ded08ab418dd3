#include "inspector/analysis/story/Story.h"

#include "ecs/history/Diff.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>
#include <map>

namespace orrery {
namespace {

struct StoryWords {
    Q_DECLARE_TR_FUNCTIONS(Story)
};

std::vector<TypeId> typesInStories(const Schema& schema)
{
    std::vector<TypeId> types{intrinsic::name, intrinsic::parent};
    const std::span components = schema.withRole(Role::Component);
    types.insert(types.end(), components.begin(), components.end());
    return types;
}

Author authorOfQueued(const std::string& origin)
{
    return {.kind = origin.empty() ? Author::Kind::User : Author::Kind::System, .system = origin, .queued = true};
}

/// Whether the step took the commands that were waiting. It takes all or none.
bool stepTookQueue(const RecordedMoment& earlier, const RecordedMoment& moment)
{
    const auto& before = earlier.state.queues.commands;
    const auto& after = moment.state.queues.commands;
    if (before.empty() || !moment.directlyFollows(earlier) || moment.cause.kind == Cause::Kind::Jump)
        return false;
    if (moment.cause.kind == Cause::Kind::FrameEnd || after.empty())
        return true;
    // Moments that were read apart share nothing.
    const auto isSame = [](const auto& left, const auto& right) {
        return left == right ||
               (left->origin == right->origin &&
                std::ranges::equal(left->commands, right->commands, {}, &Command::entity, &Command::entity));
    };
    return !moment.cause.system.empty() && std::ranges::mismatch(before, after, isSame).in1 != before.end();
}

class StoryTeller {
public:
    StoryTeller(const Timeline& timeline, Entity entity) : m_timeline(timeline), m_entity(entity), m_story{entity}
    {
        m_story.isThereAtFirst = timeline.front()->isAlive(entity);
        for (const TypeId type :
             m_story.isThereAtFirst ? timeline.front()->componentsOf(entity) : std::vector<TypeId>())
            noteIfUnseen(timeline.front()->schema(), type);
    }

    /// The moments must have the queued commands, and the entity's values wherever it is alive.
    void step(const MomentPtr& earlier, const MomentPtr& moment)
    {
        m_earlier = earlier;
        m_moment = moment;
        const bool wasAlive = earlier->isAlive(m_entity);
        const bool isAlive = moment->isAlive(m_entity);
        m_commands = commandsTaken({});
        m_between.clear();
        if (wasAlive && (!isAlive || m_commands.size() > 1))
            readWhole(); // For the ancestors, and for who queued what has left no trace.
        if (wasAlive && !isAlive && !m_commands.empty())
            m_commands = commandsTaken(m_moment->authorOf(*m_earlier, m_entity, intrinsic::alive).cascadeFrom);
        if (!wasAlive && isAlive)
            add(StoryEvent::Kind::Spawned, moment->authorOf(*earlier, m_entity, intrinsic::alive));
        else if (!wasAlive && !hasDied(*earlier, m_entity) && hasDied(*moment, m_entity))
            tellBriefLife();
        if (wasAlive)
            tellOverriddenCommands();
        if (isAlive && (earlier->sharedTables() != moment->sharedTables() || !m_between.empty()))
            tellValues();
        if (wasAlive && !isAlive) {
            m_story.deaths.push_back({m_entity, m_earlier, m_moment});
            add(StoryEvent::Kind::Destroyed, m_story.deaths.back().author());
        }
        if (!isAlive)
            tellDropped();
    }

    Story take() { return std::move(m_story); }

private:
    struct Queued {
        std::string origin;
        Command command;
        bool isLate = false; ///< It came after the entity's death, or after the destroy that led to that.
    };

    StoryEvent& add(StoryEvent::Kind kind, Author author)
    {
        return m_story.events.emplace_back(StoryEvent{.kind = kind,
                                                      .position = m_moment->position,
                                                      .frame = m_moment->frame(),
                                                      .sinceFrame = m_earlier->frame(),
                                                      .author = std::move(author)});
    }

    void readWhole()
    {
        if (MomentPtr whole = m_timeline.at(m_moment->position); whole->position == m_moment->position) {
            m_earlier = m_timeline.at(m_earlier->position);
            m_moment = std::move(whole);
        }
    }

    void noteIfUnseen(const Schema& schema, TypeId type)
    {
        if (schema[type].type->kind == Kind::Opaque &&
            std::ranges::count(m_story.unseenTypes, schema.displayName(type)) == 0)
            m_story.unseenTypes.push_back(schema.displayName(type));
    }

    /// `ancestor` is the one that took it along in this step, if any did.
    [[nodiscard]] std::vector<Queued> commandsTaken(Entity ancestor) const
    {
        std::vector<Queued> taken;
        if (!stepTookQueue(*m_earlier, *m_moment))
            return taken;
        const Entity first = ancestor.isNull() ? m_entity : ancestor;
        const bool endsDead = !m_moment->isAlive(m_entity);
        bool isDoomed = hasDied(*m_earlier, m_entity) || m_earlier->hasType(first, intrinsic::pending);
        for (const auto& group : m_earlier->state.queues.commands) {
            for (const Command& command : group->commands) {
                // A new parent may be the very reason that it was taken along.
                const bool mayBeCause = !ancestor.isNull() && command.type == intrinsic::parent;
                if (command.entity == m_entity)
                    taken.push_back({group->origin, command, isDoomed && endsDead && !mayBeCause});
                isDoomed = isDoomed || (command.action == Command::Action::Destroy && command.entity == first);
            }
        }
        return taken;
    }

    [[nodiscard]] std::span<const detail::Credit> credits() const
    {
        if (!m_moment->credits || !m_moment->directlyFollows(*m_earlier))
            return {};
        return std::ranges::equal_range(m_moment->credits->entries, m_entity, {}, &detail::Credit::entity);
    }

    /// It was spawned and destroyed by one application of the queue.
    void tellBriefLife()
    {
        readWhole();
        if (credits().empty())
            return;
        add(StoryEvent::Kind::Spawned, authorOfQueued(m_moment->credits->origins[credits().front().origin]));
        add(StoryEvent::Kind::Destroyed, m_moment->authorOf(*m_earlier, m_entity, intrinsic::alive));
    }

    /// Adds and removes that took effect, but that no moment shows: a later command or the flush overrode them.
    void tellOverriddenCommands()
    {
        const auto isOfValue = [](const Command& command) {
            return command.action == Command::Action::Add || command.action == Command::Action::Remove;
        };
        // Each that took effect has a credit, and those are in the same order.
        std::vector<const Queued*> applied;
        std::span<const detail::Credit> left = credits();
        std::map<TypeId, bool> holds;
        for (const Queued& queued : m_commands) {
            const Command& command = queued.command;
            if (!isOfValue(command) || queued.isLate)
                continue;
            bool& isHeld = holds.try_emplace(command.type, static_cast<bool>(valueBefore(command.type))).first->second;
            const auto credit = std::ranges::find_if(left, [&](const detail::Credit& one) {
                return one.type == command.type && m_moment->credits->origins[one.origin] == queued.origin;
            });
            if (credit == left.end() || (command.action == Command::Action::Remove && !isHeld))
                continue;
            isHeld = command.action == Command::Action::Add;
            left = {credit + 1, left.end()};
            applied.push_back(&queued);
        }
        for (auto next = applied.begin(); next != applied.end();) {
            const auto& [origin, command, isLate] = **next++;
            const auto isOfType = [type = command.type](const Queued* other) { return other->command.type == type; };
            if (m_moment->isAlive(m_entity) && std::none_of(next, applied.end(), isOfType))
                continue;
            const Ref value = command.value ? command.value->ref() : Ref();
            tellChange(command.type, value, authorOfQueued(origin));
            m_between[command.type] = value;
        }
    }

    [[nodiscard]] Ref valueBefore(TypeId type) const
    {
        if (const auto found = m_between.find(type); found != m_between.end())
            return found->second;
        return m_earlier->knows(type) ? m_earlier->valueOf(m_entity, type) : Ref();
    }

    void tellValues()
    {
        // A restore or an edit may have taken types away.
        std::vector<TypeId> types = typesInStories(m_moment->schema());
        if (&m_earlier->schema() != &m_moment->schema()) {
            for (const TypeId type : m_earlier->schema().withRole(Role::Component)) {
                if (std::ranges::count(types, type) == 0)
                    types.push_back(type);
            }
        }
        const bool isNew = !m_earlier->isAlive(m_entity);
        for (const TypeId type : types) {
            if (!isNew && m_moment->sharesColumn(*m_earlier, type) && !m_between.contains(type))
                continue;
            const Ref after = m_moment->knows(type) ? m_moment->valueOf(m_entity, type) : Ref();
            if (valuesDiffer(valueBefore(type), after))
                tellChange(type, after, m_moment->authorOf(*m_earlier, m_entity, type));
        }
    }

    void tellChange(TypeId type, const Ref& after, const Author& author)
    {
        const Ref before = valueBefore(type);
        const Schema& schema = (after || !m_earlier->knows(type) ? m_moment : m_earlier)->schema();
        const std::string name = schema.displayName(type);
        const auto tell = [&](StoryEvent::Kind kind, const FieldPath& path) {
            StoryEvent& event = add(kind, author);
            event.field = fieldText(name, path);
            if (const Ref part = before ? before.at(path) : Ref())
                event.before = part.read();
            if (const Ref part = after ? after.at(path) : Ref())
                event.after = part.read();
        };
        if (!before || !after) {
            noteIfUnseen(schema, type);
            tell(after ? StoryEvent::Kind::Added : StoryEvent::Kind::Removed, {});
            return;
        }
        const std::size_t told = m_story.events.size();
        for (const FieldPath& path : fieldsOfEither(*before.type, *after.type)) {
            if (valuesDiffer(before.at(path), after.at(path)))
                tell(StoryEvent::Kind::Changed, path);
        }
        if (m_story.events.size() == told && valuesDiffer(before, after))
            tell(StoryEvent::Kind::Changed, {});
    }

    static std::vector<FieldPath> fieldsOfEither(const Type& before, const Type& after)
    {
        std::vector<FieldPath> paths = leafPaths(after);
        for (FieldPath& path : &before == &after ? std::vector<FieldPath>() : leafPaths(before)) {
            if (std::ranges::count(paths, path) == 0)
                paths.push_back(std::move(path));
        }
        return paths;
    }

    void tellDropped()
    {
        // An add fails aloud. That also shows those of tasks and of code, and those that name it as a parent.
        std::vector<Failure> failures;
        for (const Failure& failure : m_moment->failures) {
            if (failure.source == Failure::Source::Command &&
                failure.message.find(" entity " + toText(m_entity) + ": it was destroyed") != std::string::npos)
                failures.push_back(failure);
        }
        for (const auto& [origin, command, isLate] : m_commands) {
            if (!isLate)
                continue;
            StoryEvent& event = add(StoryEvent::Kind::Dropped, authorOfQueued(origin));
            event.command = "destroy";
            if (command.action == Command::Action::Destroy)
                continue;
            event.field = m_earlier->schema().displayName(command.type);
            event.command = command.value ? "add" : "remove";
            if (!command.value)
                continue;
            event.after = command.value->ref().read();
            const auto isOwn = [system = origin](const Failure& failure) {
                return failure.system == system && !failure.message.starts_with("Cannot give a child");
            };
            if (const auto own = std::ranges::find_if(failures, isOwn); own != failures.end())
                failures.erase(own);
        }
        for (const Failure& failure : failures)
            add(StoryEvent::Kind::Dropped, authorOfQueued(failure.system)).command = failure.message;
    }

    const Timeline& m_timeline;
    Entity m_entity;
    Story m_story;

    // Of the step at hand.
    MomentPtr m_earlier;
    MomentPtr m_moment;
    std::vector<Queued> m_commands;
    std::map<TypeId, Ref> m_between; // What commands have made of its values, between the two moments.
};

enum class LifeStage : std::uint8_t { Unborn, Alive, Dead };

LifeStage lifeStageAt(const WorldView& world, Entity entity)
{
    if (world.isAlive(entity))
        return LifeStage::Alive;
    return hasDied(world, entity) ? LifeStage::Dead : LifeStage::Unborn;
}

Interest interestDuring(LifeStage stage, Entity entity)
{
    if (stage == LifeStage::Unborn)
        return Interest::inChangesOf({intrinsic::alive, intrinsic::generation}, entity.index);
    // Commands may change nothing, so any moment can matter. They are read together with `pending`.
    const auto typesAt = [stage](const RecordedMoment& facts) {
        std::vector<TypeId> types = stage == LifeStage::Alive ? typesInStories(facts.schema()) : std::vector<TypeId>();
        types.push_back(intrinsic::pending);
        return Interest::Types(std::move(types));
    };
    return {.sign = Interest::Sign::Any, .typesAt = typesAt, .index = entity.index};
}

} // namespace

const StoryEvent* Story::briefEnd() const
{
    const auto found = std::ranges::find(events, StoryEvent::Kind::Destroyed, &StoryEvent::kind);
    return found == events.end() || !deaths.empty() ? nullptr : &*found;
}

QString storyEndText(const Timeline& timeline, const Story& story)
{
    if (!story.deaths.empty())
        return story.deaths.back().text();
    if (const StoryEvent* end = story.briefEnd()) {
        return StoryWords::tr("destroyed in frame %1 by %2, in the same queue that spawned it")
            .arg(QString::number(end->frame), toQt(printable(end->author.text())));
    }
    return hasDied(*timeline.front(), story.entity) ? StoryWords::tr("destroyed before this history begins")
                                                    : StoryWords::tr("alive at no moment that is kept");
}

const Death* Story::deathAt(const StoryEvent& event) const
{
    const auto found =
        std::ranges::find(deaths, event.position, [](const Death& death) { return death.moment->position; });
    return event.kind != StoryEvent::Kind::Destroyed || found == deaths.end() ? nullptr : &*found;
}

Story storyOf(const Timeline& timeline, Entity entity, const std::stop_token& stop,
              const std::function<void(double)>& progress)
{
    StoryTeller teller(timeline, entity);
    LifeStage stage = lifeStageAt(*timeline.front(), entity);
    // Each stage of its life has a scan of its own, which reads no more than that stage needs.
    for (std::size_t begin = 1; begin < timeline.size();) {
        const std::size_t first = std::exchange(begin, timeline.size());
        const auto report = [&](double share) {
            if (progress)
                progress(std::lerp(static_cast<double>(first) / static_cast<double>(timeline.size()), 1.0, share));
        };
        timeline.scan({.interest = interestDuring(stage, entity), .begin = first, .stop = stop, .progress = report},
                      [&](const MomentPtr& earlier, const MomentPtr& moment) {
                          const LifeStage reached = lifeStageAt(*moment, entity);
                          // The next scan takes a spawn again, with the values.
                          const bool isSpawn = reached == LifeStage::Alive && stage != reached;
                          if (!isSpawn)
                              teller.step(earlier, moment);
                          if (std::exchange(stage, reached) == reached)
                              return true;
                          begin = std::max(timeline.indexAt(moment->position), first) + (isSpawn ? 0 : 1);
                          return false;
                      });
    }
    return teller.take();
}

std::string_view storyKindName(StoryEvent::Kind kind)
{
    constexpr std::array names{"spawned", "added", "changed", "removed", "destroyed", "dropped"};
    return names[static_cast<std::size_t>(kind)];
}

QString storyFramesText(const StoryEvent& first, const StoryEvent& last)
{
    const std::uint64_t from =
        first.author.kind == Author::Kind::Unknown && first.author.among.empty() ? first.sinceFrame : first.frame;
    return from == last.frame ? QString::number(from) : StoryWords::tr("%1 to %2").arg(from).arg(last.frame);
}

QString storyEventText(const StoryEvent& event, std::size_t count)
{
    const std::array verbs{StoryWords::tr("spawned"), StoryWords::tr("added"),     StoryWords::tr("changed"),
                           StoryWords::tr("removed"), StoryWords::tr("destroyed"), StoryWords::tr("dropped:")};
    QStringList words{verbs[static_cast<std::size_t>(event.kind)], toQt(printable(event.command)),
                      toQt(printable(event.field))};
    words.removeAll(QString(""));
    return count == 1 ? words.join(' ') : StoryWords::tr("%1, %2").arg(words.join(' '), Counts::times(count));
}

} // namespace orrery
