#include "inspector/analysis/desync/RunDiffer.h"

#include "ecs/storage/FrozenColumn.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery {
namespace {

/// Without the names, parents, components and resources that are not marked.
FrozenView withOnlyColumns(const FrozenView& world, const std::vector<bool>& isKept)
{
    static const auto empty = std::make_shared<const detail::FrozenColumn>();
    detail::FrozenTables tables = *world.sharedTables();
    for (std::size_t i = 0; i < isKept.size(); ++i) {
        const auto type = static_cast<TypeId>(i);
        if (!isKept[i] &&
            (world.schema()[type].role != Role::Intrinsic || type == intrinsic::name || type == intrinsic::parent))
            tables.columns[i] = empty;
    }
    return {std::make_shared<const detail::FrozenTables>(std::move(tables)), world.sharedInfo()};
}

Diff diffThrough(const FrozenView& left, const FrozenView& right, DiffRules rules,
                 const std::shared_ptr<const Pairing>& pairing, const std::stop_token& stop)
{
    rules.pairBy = {PairBy::Kind::Id};
    return {left, right, rules, pairing ? std::optional(*pairing) : std::nullopt, stop};
}

} // namespace

RunDiffer::RunDiffer(const RunQuestion& question, const std::array<Timeline, 2>& timelines)
    : partners(question.rules), m_rules(question.rules), m_filter(question.filter),
      m_pasts{Past(timelines[0], 0), Past(timelines[1], 0)}
{
    for (const Timeline& timeline : timelines) {
        for (const TypeId type : ContentReader(m_rules).ignoredComponents(*timeline.back()))
            m_ignored.insert(timeline.back()->schema()[type].name);
    }
}

Excuses RunDiffer::excuses(const Moments& moments, bool hasPairing) const
{
    Excuses made;
    if (!m_ignored.empty()) {
        made.entity = [self = shared_from_this(), moments](Entity entity, bool isInAfter) {
            const RecordedMoment& world = *moments[isInAfter ? 1 : 0];
            const std::vector<TypeId> types = world.componentsOf(entity);
            const auto isIgnored = [&](TypeId type) { return self->m_ignored.contains(world.schema()[type].name); };
            return (!types.empty() && std::ranges::all_of(types, isIgnored)) ||
                   std::ranges::any_of(types, [&](TypeId type) {
                       return isIgnored(type) && !self->sharedTypes.contains(world.schema()[type].name);
                   });
        };
    }
    if (hasPairing) {
        made.reference = [self = shared_from_this(), moments](Entity left, Entity right) {
            return left.index != 0 && right.index != 0 && !moments[0]->isAlive(left) && !moments[1]->isAlive(right) &&
                   self->partners.werePartners(left, right);
        };
    }
    return made;
}

FilteredDiff RunDiffer::diff(const Moments& moments, const std::shared_ptr<const Pairing>& pairing,
                             const std::stop_token& stop) const
{
    Diff whole = diffThrough(*moments[0], *moments[1], m_rules, pairing, stop);
    whole.sortByEntity();
    const SidePasts pasts{m_pasts.before.from(moments[0]->frame()), m_pasts.after.from(moments[1]->frame())};
    return {std::move(whole), m_filter, pasts, stop, excuses(moments, pairing != nullptr)};
}

bool RunDiffer::stillAgree(const Moments& earlier, const Moments& moments,
                           const std::shared_ptr<const Pairing>& pairing, const std::stop_token& stop) const
{
    std::array<std::vector<bool>, 2> isChanged{std::vector<bool>(moments[0]->schema().size()),
                                               std::vector<bool>(moments[1]->schema().size())};
    bool hasChanged = false;
    for (const std::size_t side : {0U, 1U}) {
        const RecordedMoment& world = *moments[side];
        if (world.sharedTables() == earlier[side]->sharedTables())
            continue;
        for (std::size_t i = 0; i < isChanged[side].size(); ++i) {
            const auto type = static_cast<TypeId>(i);
            if (earlier[side]->knows(type) && world.sharesColumn(*earlier[side], type))
                continue;
            const TypeInfo& info = world.schema()[type];
            isChanged[side][i] = true;
            hasChanged = true;
            if (const auto other =
                    info.role == Role::Intrinsic ? type : moments[1 - side]->schema().find(info.name, info.role))
                isChanged[1 - side][indexOf(*other)] = true;
        }
    }
    if (!hasChanged)
        return true;
    const FrozenView left = withOnlyColumns(*moments[0], isChanged[0]);
    const FrozenView right = withOnlyColumns(*moments[1], isChanged[1]);
    Diff whole = diffThrough(left, right, m_rules, pairing, stop);
    return whole.empty() || FilteredDiff(std::move(whole), {}, {}, stop, excuses(moments, pairing != nullptr)).empty();
}

void RunDiffer::noteIgnoredTypes(const Moments& moments, std::set<std::string>& local)
{
    for (const std::string& name : m_ignored) {
        for (const std::size_t side : {0U, 1U}) {
            const RecordedMoment& world = *moments[side];
            const std::optional<TypeId> type = sharedTypes.contains(name) ? std::nullopt : world.schema().find(name);
            for (const Entity entity : type ? world.holdersOf(*type) : std::vector<Entity>())
                (partners.partnerOf(side, entity).isNull() ? local : sharedTypes).insert(name);
        }
    }
}

} // namespace orrery
