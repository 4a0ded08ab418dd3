#include "inspector/analysis/desync/Divergence.h"

#include "ecs/base/Error.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/analysis/desync/FrameCounter.h"
#include "inspector/analysis/desync/FrameOffset.h"
#include "inspector/analysis/desync/MomentPairs.h"
#include "inspector/analysis/desync/RunDiffer.h"
#include "inspector/sdk/ValueText.h"

#include <algorithm>

namespace orrery {
namespace {

/// The elements of a list or an array count as one field, or a long one would crowd out the rest.
FieldPath pathUpToList(const Type& type, FieldPath path)
{
    for (std::size_t length = 0; length < path.size(); ++length) {
        if (const Type* part = typeAt(type, std::span(path).first(length)); part && part->isSequence())
            path.resize(length);
    }
    return path;
}

/// The system whose run or command changed that type of the entity, in whichever run it changed.
std::string systemBehindReach(const MomentPair& pair, const std::array<Entity, 2>& entities,
                              const std::array<std::optional<TypeId>, 2>& types)
{
    for (const std::size_t side : {1U, 0U}) {
        const RecordedMoment& now = *pair.moments[side];
        const MomentPtr& earlier = pair.earlier[side];
        const std::optional<TypeId>& type = types[side];
        const Entity entity = entities[side];
        if (!earlier || !type || !earlier->knows(*type))
            continue;
        const auto valueIn = [&](const FrozenView& world) {
            return entity.isNull() ? world.resourceValue(*type) : world.valueOf(entity, *type);
        };
        const bool cameOrWent = !entity.isNull() && earlier->hasType(entity, *type) != now.hasType(entity, *type);
        if (!cameOrWent && (type == intrinsic::alive || !valuesDiffer(valueIn(*earlier), valueIn(now))))
            continue;
        if (std::string system = now.authorOf(*earlier, entity, *type).system; !system.empty())
            return system;
    }
    return pair.culprit->cause.system;
}

/// One pass through two runs.
class RunWalk {
public:
    RunWalk(const std::array<GameRun, 2>& runs, std::int64_t offset, const RunQuestion& question,
            std::set<std::string> sharedTypes, std::stop_token stop)
        : result{.timelines = {runs[0].timeline(), runs[1].timeline()},
                 .offset = offset,
                 .rollbacks = {runs[0].rollbackCount(), runs[1].rollbackCount()},
                 .firstFrames = {runs[0].firstFrame(), runs[1].firstFrame() + offset},
                 .lastFrames = {runs[0].lastFrame(), runs[1].lastFrame() + offset}},
          differ(std::make_shared<RunDiffer>(question, result.timelines)), m_pairs(runs, offset),
          m_stop(std::move(stop))
    {
        differ->sharedTypes = std::move(sharedTypes);
        result.differ = differ;
    }

    enum class Until : std::uint8_t { FirstDifference, End };

    RunComparison result;
    std::shared_ptr<RunDiffer> differ;
    std::set<std::string> localTypes;
    bool beginsAlike = false; ///< Whatever the filter.

    void go(Until until, const std::function<void(double)>& progress)
    {
        while (until == Until::End || result.reached.empty()) {
            const std::vector<MomentPair> pairs = m_pairs.nextFrame();
            if (pairs.empty())
                return;
            addFrame(pairs);
            if (const std::int64_t first = result.first.value_or(RunPlace()).frame; progress) {
                progress(static_cast<double>(m_pairs.frame() - first) /
                         static_cast<double>(std::ranges::min(result.lastFrames) - first + 1));
            }
        }
    }

private:
    struct Passed {
        const MomentPair* pair = nullptr;
        RunPlace place;
        std::shared_ptr<const Pairing> pairing;
    };
    /// A type by its role and name, and a path in it. All empty for an entity that only one run has.
    using FieldKey = std::tuple<Role, std::string, FieldPath>;

    /// Long after the last news only a frame's end is compared, and its systems only if that shows something new.
    void addFrame(const std::vector<MomentPair>& pairs)
    {
        constexpr std::int64_t closelyWatched = 8;
        Partners& partners = differ->partners;
        std::vector<Passed> skipped;
        for (const MomentPair& pair : pairs) {
            throwIfStopped(m_stop);
            partners.advance({pair.moments[0].get(), pair.moments[1].get()}, m_stop);
            const RunPlace place{.frame = m_pairs.frame(),
                                 .recorded = {pair.moments[0]->frame(), pair.moments[1]->frame()},
                                 .positions = {pair.moments[0]->position, pair.moments[1]->position},
                                 .step = partners.step()};
            const bool isFirst = !result.first;
            const bool isLast = &pair == &pairs.back();
            result.first = result.first.value_or(place);
            result.last = place;
            if (!isLast && !m_agreed[0] && !result.reached.empty() &&
                place.frame > result.reached.back().place.frame + closelyWatched) {
                skipped.push_back({&pair, place, partners.pairing()});
                continue;
            }
            differ->noteIgnoredTypes(pair.moments, localTypes);
            const std::optional<FilteredDiff> diff = compare(pair, place);
            beginsAlike = isFirst ? m_agreed[0] != nullptr : beginsAlike;
            Spread spread = diff ? survey(*diff, pair, place, skipped.empty()) : Spread{place};
            if (diff && !skipped.empty() && std::exchange(m_hasNews, false)) {
                for (const Passed& one : skipped)
                    survey(differ->diff(one.pair->moments, one.pairing, m_stop), *one.pair, one.place, true);
                survey(*diff, pair, place, true);
            }
            if (isLast && !result.reached.empty())
                result.spread.push_back(spread);
        }
    }

    /// Empty if they agree.
    std::optional<FilteredDiff> compare(const MomentPair& pair, const RunPlace& place)
    {
        Partners& partners = differ->partners;
        std::optional<FilteredDiff> diff;
        if (!m_agreed[0] || !differ->stillAgree(m_agreed, pair.moments, partners.pairing(), m_stop)) {
            diff.emplace(differ->diff(pair.moments, partners.pairing(), m_stop));
            if (!diff->agreesUnfiltered() && partners.reconsider(m_stop))
                diff.emplace(differ->diff(pair.moments, partners.pairing(), m_stop));
        }
        partners.settle();
        if (!diff || diff->agreesUnfiltered()) {
            m_agreed = pair.moments;
            return std::nullopt;
        }
        m_agreed = {};
        if (!diff->wasAsked() && result.doubt.empty() && result.reached.empty()) {
            result.doubt = "The runs already differ in frame " + std::to_string(place.frame) +
                           ", where the query cannot be asked: " + diff->whyNotAsked();
        }
        return diff;
    }

    /// Counts what differs, and either lists the fields that never did before or only notes that there are such.
    Spread survey(const FilteredDiff& diff, const MomentPair& pair, const RunPlace& place, bool lists)
    {
        const std::size_t unpaired = diff.added().size() + diff.removed().size();
        Spread spread{place, unpaired, unpaired};
        m_hasNews = false;
        const auto isNew = [&](FieldKey key) {
            m_hasNews = m_hasNews || (!lists && !m_reached.contains(key));
            return lists && m_reached.insert(std::move(key)).second;
        };
        Entity counted;
        for (const Diff::Entry& entry : diff.changed()) {
            throwIfStopped(m_stop);
            spread.entities += std::exchange(counted, entry.entity) != entry.entity ? 1U : 0U;
            const TypeInfo& type = entry.type ? diff.after().schema()[*entry.type]
                                              : diff.before().schema()[entry.typeBefore.value_or(TypeId())];
            for (const FieldChange& change : diff.fieldsOf(entry)) {
                ++spread.fields;
                if (isNew({type.role, type.name, pathUpToList(*type.type, change.path)}))
                    addReach(pair, place, {entry.entityBefore, entry.entity}, {entry.typeBefore, entry.type},
                             change.path)
                        .field = diff.whole().fieldName(entry, change.path);
            }
        }
        if (unpaired != 0 && isNew({})) {
            const std::size_t side = diff.added().empty() ? 0 : 1;
            std::array<Entity, 2> entities;
            entities[side] = side == 0 ? diff.removed().front() : diff.added().front();
            entities[1 - side] = differ->partners.partnerOf(side, entities[side]);
            Reach& reach = addReach(pair, place, entities, {intrinsic::alive, intrinsic::alive}, {});
            reach.entities[1 - side] = {};
            reach.subjects = {};
        }
        return spread;
    }

    Reach& addReach(const MomentPair& pair, const RunPlace& place, const std::array<Entity, 2>& entities,
                    const std::array<std::optional<TypeId>, 2>& types, const FieldPath& path)
    {
        Reach& reach = result.reached.emplace_back();
        reach.place = place;
        reach.cause = pair.culprit->cause;
        reach.exact = pair.exact;
        reach.system = pair.exact ? systemBehindReach(pair, entities, types) : std::string();
        reach.entities = entities;
        for (const std::size_t side : {0U, 1U}) {
            const RecordedMoment& world = *pair.moments[side];
            if (const std::optional<TypeId>& type = types[side])
                reach.subjects[side] = Subject{entities[side], {*type, path}};
            if (world.isAlive(entities[side])) {
                reach.entityId = idText(world, entities[side]);
                reach.entityText = referenceText(world, entities[side]).toStdString();
            }
        }
        return reach;
    }

    MomentPairs m_pairs;
    std::stop_token m_stop;
    RunDiffer::Moments m_agreed; // The last that were compared, if they agreed whatever the filter.
    std::set<FieldKey> m_reached;
    bool m_hasNews = false;
};

bool areEqualMoments(const RunDiffer::Moments& moments, const std::array<Timeline, 2>& timelines,
                     const RunQuestion& question, const std::stop_token& stop)
{
    const auto differ = std::make_shared<RunDiffer>(question, timelines);
    differ->partners.advance({moments[0].get(), moments[1].get()}, stop);
    const FilteredDiff diff = differ->diff(moments, differ->partners.pairing(), stop);
    return diff.agreesUnfiltered() || (diff.empty() && diff.wasAsked());
}

} // namespace

std::optional<std::int64_t> RunComparison::meetsAgain() const
{
    const auto alike = std::ranges::find(spread, std::size_t{0}, &Spread::fields);
    return alike == spread.end() ? std::nullopt : std::optional(alike->place.frame);
}

std::string RunComparison::pairedBy(const RunPlace& place) const
{
    return differ->partners.pairedBy(place.step);
}

DiffAtPlace RunComparison::diffAt(const RunPlace& place, const std::stop_token& stop) const
{
    const std::array moments{timelines[0].at(place.positions[0]), timelines[1].at(place.positions[1])};
    const auto pairing = differ->partners.pairingAt(place.step, {moments[0].get(), moments[1].get()});
    return {moments, differ->diff(moments, pairing, stop)};
}

RunComparison compareRuns(const Timeline& left, const Timeline& right, const RunQuestion& question,
                          const std::stop_token& stop, const std::function<void(double)>& progress)
{
    const std::array timelines{left, right};
    CountedRuns counted = question.frameField.empty() || question.frameField == recordedFrames
                              ? CountedRuns{{}, {GameRun(left, stop), GameRun(right, stop)}}
                              : runsCountedBy(timelines, question.frameField, stop);
    FrameOffset found{question.offset.value_or(0)};
    std::int64_t offset = found.offset;
    auto walk = std::make_unique<RunWalk>(counted.runs, offset, question, std::set<std::string>(), stop);
    const auto beginAgain = [&](std::set<std::string> sharedTypes = {}) {
        walk = std::make_unique<RunWalk>(counted.runs, offset, question, std::move(sharedTypes), stop);
    };
    walk->go(RunWalk::Until::FirstDifference, progress);

    // Runs that agree as they are need no lining up.
    const bool seemsToDiffer = !walk->result.reached.empty() || !walk->result.first;
    if (seemsToDiffer && question.frameField.empty() && walk->result.rollbacks == std::array<std::size_t, 2>{}) {
        if (std::optional<CountedRuns> byField = findCountedRuns(timelines, stop)) {
            counted = std::move(*byField);
            beginAgain();
        }
    }
    if (seemsToDiffer && !question.offset && counted.field.empty() && !walk->beginsAlike) {
        const auto areEqual = [&](const MomentPtr& one, const MomentPtr& other) {
            return areEqualMoments({one, other}, timelines, question, stop);
        };
        found = findFrameOffset(counted.runs, question.rules, areEqual, stop);
        if (found.fit != FrameOffset::Fit::Closest && found.offset != 0) {
            offset = found.offset;
            beginAgain();
        }
    }
    walk->go(RunWalk::Until::End, progress);
    // What seemed to mark an entity as local may have turned out to be a component like any other.
    while (std::ranges::any_of(walk->localTypes,
                               [&](const std::string& name) { return walk->differ->sharedTypes.contains(name); })) {
        beginAgain(walk->differ->sharedTypes);
        walk->go(RunWalk::Until::End, progress);
    }

    RunComparison result = std::move(walk->result);
    result.isOffsetFound = !question.offset && offset != 0;
    result.closestOffset = !question.offset && found.offset != 0 && found.fit != FrameOffset::Fit::Equal
                               ? std::optional(found.offset)
                               : std::nullopt;
    result.frameField = counted.field;
    result.localTypes.assign(walk->localTypes.begin(), walk->localTypes.end());
    return result;
}

} // namespace orrery
