#include "ecs/history/Origin.h"

#include "ecs/query/TextQuery.h"
#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

std::vector<TypeId> withSubtypes(const RecordedMoment& world, std::span<const TypeId> declared)
{
    std::vector<TypeId> types;
    for (const TypeId type : declared) {
        if (world.knows(type))
            std::ranges::copy(world.schema().familyOf(type), std::back_inserter(types));
    }
    return types;
}

} // namespace

std::vector<TypeId> rowTypesOf(const RecordedMoment& world, const SystemInfo& system)
{
    if (system.queries.size() != 1)
        return {};
    std::vector<TypeId> own;
    std::vector<TypeId> others;
    try {
        for (const Fetch& fetch : compileQuery(world, system.queries.front().text, QueryUse::System).fetches)
            std::ranges::copy(world.schema().familyOf(fetch.type),
                              std::back_inserter(fetch.source.empty() ? own : others));
    } catch (const QueryError&) {
        return {};
    }
    std::erase_if(own, [&others](TypeId type) { return std::ranges::count(others, type) != 0; });
    return own;
}

bool Dependence::mayBeOn(std::size_t input) const
{
    return (input & ~whereSet) == 0 && (~input & bits & ~whereClear) == 0;
}

std::optional<std::size_t> Dependence::onlyInput() const
{
    return kind == Kind::Inputs && (whereSet ^ whereClear) == bits ? std::optional(whereSet) : std::nullopt;
}

void OriginTracker::add(const MomentPtr& moment)
{
    std::vector<Subject> fresh = newNonFinite(m_last.get(), *moment);
    std::ranges::move(newInEvents(*moment), std::back_inserter(fresh));
    std::ranges::move(replacedByScript(*moment), std::back_inserter(fresh));
    // Sources are looked up before any of this moment's links is in place.
    std::vector<Link> links;
    links.reserve(fresh.size());
    for (Subject& subject : fresh)
        links.push_back(guessedLink(std::move(subject), *moment));
    settleByReplay(links, *moment);
    for (Link& link : links) {
        if (link.source && link.source->depth >= longestTrail) {
            for (; link.source->source; link.source = link.source->source) {
                link.leftOut += link.source->leftOut + 1;
                link.sourceIsGuess = link.sourceIsGuess || link.source->sourceIsGuess;
            }
        }
        link.depth = link.source ? link.source->depth + 1 : 1;
        const Subject& subject = link.appearance.subject;
        LinkPtr& place = m_links[{subject.field.type, subject.entity, subject.field.path}];
        place = std::make_shared<const Link>(std::move(link));
    }
    m_last = moment;
    if (m_links.size() > (2 * m_tidiedSize) + 64) {
        std::erase_if(m_links, [this](const auto& entry) { return !isCurrent(entry.second->appearance.subject); });
        m_tidiedSize = m_links.size();
    }
}

void OriginTracker::addUpTo(const Timeline& timeline, std::size_t index, const std::stop_token& stop)
{
    const auto addOnce = [this](const MomentPtr& moment) {
        if (moment && (!m_last || m_last->position < moment->position))
            add(moment);
    };
    timeline.scan({.interest = {Interest::Sign::NonFinite}, .end = index + 1, .stop = stop},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      addOnce(earlier);
                      addOnce(moment);
                      return true;
                  });
    addOnce(timeline[index]);
}

OriginTracker::Trail OriginTracker::trailOf(const Subject& subject) const
{
    Trail trail;
    const std::vector<FieldPath> parts = m_last ? nonFinitePaths(subject.in(*m_last)) : std::vector<FieldPath>();
    LinkPtr link;
    for (const FieldPath& part : parts) {
        FieldPath path = subject.field.path;
        path.insert(path.end(), part.begin(), part.end());
        const TypeId type = m_last->actualType(subject.field.type, subject.entity.index).value_or(subject.field.type);
        const auto found = m_links.find({type, subject.entity, path});
        if (found != m_links.end() && (!link || found->second->appearance.position < link->appearance.position))
            link = found->second;
    }
    for (bool isGuess = false; link; link = link->source) {
        trail.steps.push_back(link->appearance);
        trail.steps.back().isGuess = std::exchange(isGuess, link->sourceIsGuess);
        trail.leftOut += link->leftOut;
    }
    return trail;
}

std::vector<Subject> OriginTracker::newInEvents(const RecordedMoment& moment) const
{
    const bool sameFrame = m_last && m_last->frame() == moment.frame();
    std::vector<Subject> found;
    for (const auto& log : moment.state.queues.events) {
        for (const Event& event : *log) {
            if (sameFrame && event.order >> 32U <= m_last->state.queues.eventRuns)
                continue;
            for (FieldPath& path : nonFinitePaths(event.value->ref()))
                found.push_back({event.entity, {event.type, std::move(path)}});
        }
    }
    return found;
}

/// Those that were not finite before either, but are now otherwise, as a NaN is in place of an infinity.
std::vector<Subject> OriginTracker::replacedByScript(const RecordedMoment& moment) const
{
    std::vector<Subject> found;
    const SystemInfo* system = m_links.empty() ? nullptr : moment.systemSince(*m_last, moment.cause.system);
    if (!system || system->definition.isNull())
        return found;
    for (const auto& [key, link] : m_links) {
        const Subject& subject = link->appearance.subject;
        if (!moment.knows(subject.field.type) || moment.sharesColumn(*m_last, subject.field.type))
            continue;
        const double before = subject.in(*m_last).read().toDouble().value_or(0);
        const double now = subject.in(moment).read().toDouble().value_or(0);
        if (!std::isfinite(before) && !std::isfinite(now) && std::isnan(before) != std::isnan(now))
            found.push_back(subject);
    }
    return found;
}

OriginTracker::Link OriginTracker::guessedLink(Subject subject, const RecordedMoment& moment) const
{
    Author author = m_last ? authorBetween(*m_last, moment, subject) : Author{Author::Kind::Start};
    const SystemInfo* system =
        author.kind == Author::Kind::System ? moment.systemSince(*m_last, author.system) : nullptr;
    const LinkPtr source = system ? sourceOf(subject, *system) : nullptr;
    return {{std::move(subject), moment.position, moment.frame(), m_last ? m_last->frame() : moment.frame(),
             std::move(author)},
            source,
            source != nullptr};
}

void OriginTracker::settleByReplay(std::span<Link> links, const RecordedMoment& moment) const
{
    std::vector<Link*> written;
    std::vector<Subject> outputs;
    for (Link& link : links) {
        if (link.appearance.author.kind == Author::Kind::System && !link.appearance.author.queued) {
            written.push_back(&link);
            outputs.push_back(link.appearance.subject);
        }
    }
    const SystemInfo* system =
        written.empty() || !m_replay ? nullptr : moment.systemSince(*m_last, moment.cause.system);
    if (!system || system->definition.isNull())
        return;

    std::vector<LinkPtr> sources;
    std::vector<Subject> inputs;
    for (const auto& [key, link] : m_links) {
        const Subject& input = link->appearance.subject;
        if (isCurrent(input) && system->access.allows(m_last->schema(), input.field.type, Use::Read)) {
            sources.push_back(link);
            inputs.push_back(input);
        }
    }
    std::vector<Dependence> dependences;
    try {
        if (!inputs.empty())
            dependences = m_replay(*m_last, moment, *system, inputs, outputs);
    } catch (const Error&) {
        return; // The guesses stand, marked as such.
    }

    for (std::size_t i = 0; i < dependences.size(); ++i) {
        const Dependence& dependence = dependences[i];
        Link& link = *written[i];
        if (dependence.kind == Dependence::Kind::None) {
            link.source = nullptr;
            link.sourceIsGuess = false;
        } else if (const std::size_t only = dependence.onlyInput().value_or(sources.size()); only < sources.size()) {
            // Where it only chose a branch, the script may have made the value by itself.
            link.source = sources[only];
            link.sourceIsGuess = !dependence.flows;
        } else if (dependence.kind == Dependence::Kind::Inputs) {
            // Several would each do. The guess stands if it may be one of them.
            const auto guessed = static_cast<std::size_t>(std::ranges::find(sources, link.source) - sources.begin());
            for (std::size_t input = sources.size();
                 input-- > 0 && (guessed >= sources.size() || !dependence.mayBeOn(guessed));)
                link.source = dependence.mayBeOn(input) ? sources[input] : link.source;
            link.sourceIsGuess = link.source != nullptr;
        }
    }
}

OriginTracker::LinkPtr OriginTracker::sourceOf(const Subject& subject, const SystemInfo& system) const
{
    if (m_links.empty())
        return {};
    const RecordedMoment& world = *m_last;
    std::vector<TypeId> reads = withSubtypes(world, system.access.reads);
    for (std::size_t i = 0; system.access.exclusive && i < world.schema().size(); ++i)
        reads.push_back(static_cast<TypeId>(i));
    // What a system writes it may also read, but that is the less likely source.
    const std::vector<TypeId> writes = withSubtypes(world, system.access.writes);
    std::vector<TypeId> all = reads;
    all.insert(all.end(), writes.begin(), writes.end());

    const FieldPath& like = subject.field.path;
    for (const auto& [types, entity] :
         {std::pair(std::span<const TypeId>(reads), subject.entity), {reads, Entity()}, {writes, subject.entity}}) {
        if (const LinkPtr own = bestAmong(types, entity, like))
            return own;
    }
    const std::vector<TypeId> rowTypes = rowTypesOf(world, system);
    std::vector<TypeId> elsewhere = all;
    if (!subject.entity.isNull() && world.isAlive(subject.entity))
        std::erase_if(elsewhere, [&rowTypes](TypeId type) { return std::ranges::count(rowTypes, type) != 0; });
    std::vector<Entity> referenced{world.parentOf(subject.entity)};
    for (const TypeId type : all)
        std::ranges::copy(
            referencesIn(subject.entity.isNull() ? world.resourceValue(type) : world.valueOf(subject.entity, type)),
            std::back_inserter(referenced));
    for (const Entity other : referenced) {
        if (const LinkPtr linked = world.isAlive(other) ? bestAmong(elsewhere, other, like) : nullptr)
            return linked;
    }
    return bestAmong(elsewhere, std::nullopt, like);
}

OriginTracker::LinkPtr OriginTracker::bestAmong(std::span<const TypeId> types, std::optional<Entity> entity,
                                                const FieldPath& like) const
{
    // A field of the same name is the likeliest source, and then the one that has been non-finite longest.
    const auto rank = [&like](const LinkPtr& link) {
        const FieldPath& path = link->appearance.subject.field.path;
        return std::pair(path.empty() || like.empty() || path.back() != like.back(), link->appearance.position);
    };
    constexpr int mostConsidered = 64;
    LinkPtr best;
    for (const TypeId type : types) {
        int considered = 0;
        for (auto entry = m_links.lower_bound({type, entity.value_or(Entity()), {}});
             entry != m_links.end() && considered < mostConsidered; ++entry) {
            const Subject& subject = entry->second->appearance.subject;
            if (subject.field.type != type || subject.entity != entity.value_or(subject.entity))
                break;
            if (!isCurrent(subject))
                continue;
            ++considered;
            if (!best || rank(entry->second) < rank(best))
                best = entry->second;
        }
    }
    return best;
}

bool OriginTracker::isCurrent(const Subject& subject) const
{
    if (!m_last->knows(subject.field.type) || m_last->schema()[subject.field.type].role != Role::Event)
        return holdsNonFinite(subject.in(*m_last));
    return m_last->inFrame() && std::ranges::any_of(m_last->state.queues.events, [&](const auto& log) {
               return log->front().type == subject.field.type && std::ranges::any_of(*log, [&](const Event& event) {
                          return event.entity == subject.entity &&
                                 holdsNonFinite(event.value->ref().at(subject.field.path));
                      });
           });
}

OriginTracker::Trail findOrigin(const Timeline& timeline, std::size_t index, const Subject& subject,
                                const std::stop_token& stop, const ScriptReplayer& replay)
{
    if (!holdsNonFinite(subject.in(*timeline[index])))
        return {};
    // Nothing after the field last became non-finite bears on it.
    std::size_t since = 0;
    timeline.scan({interestIn({&subject, 1}), 1, index + 1, Direction::Backwards, stop},
                  [&](const MomentPtr& earlier, const MomentPtr& moment) {
                      if (nonFinitePaths(subject.in(*earlier)) != nonFinitePaths(subject.in(*moment)))
                          since = timeline.indexAt(moment->position);
                      return since == 0;
                  });
    OriginTracker tracker(replay);
    tracker.addUpTo(timeline, since, stop);
    return tracker.trailOf(subject);
}

} // namespace orrery
