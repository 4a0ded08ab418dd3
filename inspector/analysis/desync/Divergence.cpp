#include "inspector/analysis/desync/Divergence.h"

#include "ecs/base/Error.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/analysis/desync/FrameCounter.h"
#include "inspector/analysis/desync/FrameOffset.h"
#include "inspector/analysis/desync/MomentPairs.h"
#include "inspector/analysis/desync/RunDiffer.h"
#include "inspector/sdk/ValueText.h"

#include <QStringList>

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

/// The system whose run or command changed that type of the entity. Empty for none.
std::string systemThatChanged(const MomentPtr& earlier, const RecordedMoment& now, Entity entity,
                              std::optional<TypeId> type, const FieldPath& path)
{
    if (!earlier || !type || !earlier->knows(*type))
        return {};
    const auto valueIn = [&](const FrozenView& world) {
        return entity.isNull() ? world.resourceValue(*type) : world.valueOf(entity, *type);
    };
    const bool cameOrWent = !entity.isNull() && earlier->hasType(entity, *type) != now.hasType(entity, *type);
    if (!cameOrWent && (type == intrinsic::alive || !valuesDiffer(valueIn(*earlier), valueIn(now))))
        return {};
    return authorBetween(*earlier, now, {entity, {*type, path}}).system;
}

/// Goes by whichever run the value changed in. Of systems that ran in another order, it may be one of several.
void findReachAuthor(Reach& reach, const MomentPair& pair, const std::array<std::optional<TypeId>, 2>& types,
                     const FieldPath& path)
{
    QStringList authors;
    for (const std::size_t side : {1U, 0U}) {
        const std::vector<MomentPtr> moments =
            pair.reordered[side].empty() ? std::vector{pair.earlier[side], pair.moments[side]} : pair.reordered[side];
        for (std::size_t i = 1; i < moments.size(); ++i) {
            const std::string system =
                systemThatChanged(moments[i - 1], *moments[i], reach.entities[side], types[side], path);
            if (system.empty() || authors.contains(toQt(system)))
                continue;
            reach.system = system;
            if (pair.reordered[side].empty())
                return;
            reach.cause = moments[i]->cause;
            authors << toQt(system);
        }
    }
    if (authors.size() > 1)
        reach.cause = {.kind = Cause::Kind::Stray, .edit = authors.join(", ").toStdString()};
    if (authors.size() != 1)
        reach.system = reach.cause.system;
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

    /// For the end of the walk.
    void listLastingParting()
    {
        if (m_open.empty() || !m_haveMet)
            return;
        const Reach& parting = m_open.front().second;
        std::vector<Reach>& reached = result.reached;
        auto found = std::ranges::find_if(reached, [&parting](const Reach& one) {
            return one.place.step > parting.place.step ||
                   (one.place.step == parting.place.step && one.field == parting.field);
        });
        if (found == reached.end() || found->place.step != parting.place.step)
            found = reached.insert(found, parting);
        result.lasting = static_cast<std::size_t>(found - reached.begin());
    }

private:
    struct Passed {
        const MomentPair* pair = nullptr;
        RunPlace place;
        std::shared_ptr<const Pairing> pairing;
    };
    /// A type by its role and name, and a path in it. All empty for an entity that only one run has.
    using FieldKey = std::tuple<Role, std::string, FieldPath>;
    using OpenField = std::pair<FieldKey, Reach>;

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
            noteOrder(pair, place);
            if (!isLast && !m_agreed[0] && isApart() &&
                place.frame > result.reached.back().place.frame + closelyWatched) {
                skipped.push_back({&pair, place, partners.pairing()});
                continue;
            }
            differ->noteIgnoredTypes(pair.moments, localTypes);
            const std::optional<FilteredDiff> diff = compare(pair, place);
            beginsAlike = isFirst ? m_agreed[0] != nullptr : beginsAlike;
            const Spread spread = diff ? survey(*diff, pair, place, skipped.empty()) : Spread{place};
            if (diff && !skipped.empty() && std::exchange(m_hasNews, false)) {
                for (const Passed& one : skipped)
                    survey(differ->diff(one.pair->moments, one.pairing, m_stop), *one.pair, one.place, true);
                survey(*diff, pair, place, true);
            }
            if (spread.fields == 0 && (isLast || !isApart())) {
                m_open.clear();
                m_haveMet = !result.reached.empty();
            }
            if (isLast && !result.reached.empty())
                result.spread.push_back(spread);
        }
    }

    /// Whether they differed at the end of the frame before.
    [[nodiscard]] bool isApart() const { return !result.spread.empty() && result.spread.back().fields != 0; }

    void noteOrder(const MomentPair& pair, const RunPlace& place)
    {
        if (pair.reordered[0].empty() || !result.reordered.empty())
            return;
        result.reorderedFrame = place.frame;
        result.reordered = {pair.reordered[0][1]->cause.text(), pair.reordered[0].back()->cause.text()};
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
        const bool mayPart = !isApart();
        std::set<FieldKey> differing;
        const auto note = [&](const FieldKey& key, const auto& makeReach) {
            m_hasNews = m_hasNews || (!lists && !m_reached.contains(key));
            if (lists && m_reached.insert(key).second)
                result.reached.push_back(makeReach());
            if (mayPart && differing.insert(key).second && std::ranges::count(m_open, key, &OpenField::first) == 0)
                m_open.emplace_back(key, makeReach());
        };
        Entity counted;
        for (const Diff::Entry& entry : diff.changed()) {
            throwIfStopped(m_stop);
            spread.entities += std::exchange(counted, entry.entity) != entry.entity ? 1U : 0U;
            const TypeInfo& type = entry.type ? diff.after().schema()[*entry.type]
                                              : diff.before().schema()[entry.typeBefore.value_or(TypeId())];
            for (const FieldChange& change : diff.fieldsOf(entry)) {
                ++spread.fields;
                note({type.role, type.name, pathUpToList(*type.type, change.path)}, [&] {
                    Reach reach = reachAt(pair, place, {entry.entityBefore, entry.entity},
                                          {entry.typeBefore, entry.type}, change.path);
                    reach.field = diff.whole().fieldName(entry, change.path);
                    return reach;
                });
            }
        }
        if (unpaired != 0)
            note({}, [&] { return reachOfUnpaired(diff, pair, place); });
        if (mayPart)
            std::erase_if(m_open, [&differing](const OpenField& one) { return !differing.contains(one.first); });
        return spread;
    }

    [[nodiscard]] Reach reachOfUnpaired(const FilteredDiff& diff, const MomentPair& pair, const RunPlace& place) const
    {
        const std::size_t side = diff.added().empty() ? 0 : 1;
        std::array<Entity, 2> entities;
        entities[side] = side == 0 ? diff.removed().front() : diff.added().front();
        entities[1 - side] = differ->partners.partnerOf(side, entities[side]);
        Reach reach = reachAt(pair, place, entities, {intrinsic::alive, intrinsic::alive}, {});
        reach.entities[1 - side] = {};
        reach.subjects = {};
        return reach;
    }

    static Reach reachAt(const MomentPair& pair, const RunPlace& place, const std::array<Entity, 2>& entities,
                         const std::array<std::optional<TypeId>, 2>& types, const FieldPath& path)
    {
        Reach reach;
        reach.place = place;
        reach.cause = pair.culprit->cause;
        reach.exact = pair.exact;
        reach.entities = entities;
        if (pair.exact)
            findReachAuthor(reach, pair, types, path);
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
    // The fields that differ, in the order that they came to. It is left alone for as long as frames end apart.
    std::vector<OpenField> m_open;
    bool m_haveMet = false; // Since they first differed.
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

/// A run that merely begins with another value can look like a later stretch of the other, as a countdown does. So
/// frames are shifted unasked only if that explains several unrelated differences at once.
constexpr std::size_t evidenceForOffset = 3;
constexpr std::size_t evidenceWithCounter = 2;

/// Runs without a frame in common have no difference that a shift could hide.
std::size_t evidenceOfShift(const RunComparison& asNumbered, const std::stop_token& stop)
{
    return asNumbered.first ? countDistinctDifferences(asNumbered.diffAt(*asNumbered.first, stop).diff.whole())
                            : evidenceForOffset;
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
    const std::size_t evidence = seemsToDiffer && !question.offset ? evidenceOfShift(walk->result, stop) : 0;
    if (seemsToDiffer && question.frameField.empty() && walk->result.rollbacks == std::array<std::size_t, 2>{}) {
        const bool mayBeShifted =
            evidence >= evidenceWithCounter && std::ranges::any_of(counted.runs, &GameRun::isOnAnotherEngine);
        if (std::optional<CountedRuns> byField = findCountedRuns(timelines, mayBeShifted, stop)) {
            counted = std::move(*byField);
            beginAgain();
        }
    }
    if (seemsToDiffer && !question.offset && counted.field.empty() && !walk->beginsAlike) {
        const auto areEqual = [&](const MomentPtr& one, const MomentPtr& other) {
            return areEqualMoments({one, other}, timelines, question, stop);
        };
        found = findFrameOffset(counted.runs, question.rules, areEqual, stop);
        if (evidence < evidenceForOffset)
            found.fit = FrameOffset::Fit::Closest;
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

    walk->listLastingParting();
    RunComparison result = std::move(walk->result);
    result.isOffsetFound = !question.offset && offset != 0;
    result.closestOffset = !question.offset && found.offset != 0 && found.fit != FrameOffset::Fit::Equal
                               ? std::optional(found.offset)
                               : std::nullopt;
    if (found.offset != offset) {
        RunWalk shifted(counted.runs, found.offset, question, walk->differ->sharedTypes, stop);
        shifted.go(RunWalk::Until::FirstDifference, {});
        result.agreesAtClosest = shifted.result.first && shifted.result.reached.empty();
    }
    result.frameField = counted.field;
    result.localTypes.assign(walk->localTypes.begin(), walk->localTypes.end());
    return result;
}

} // namespace orrery
