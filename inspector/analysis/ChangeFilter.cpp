#include "inspector/analysis/ChangeFilter.h"

#include "ecs/history/Blame.h"
#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"

#include <algorithm>

namespace orrery {
namespace {

/// A name may stand for a component and for a resource, and a base stands for its subtypes too.
std::map<TypeId, std::vector<FieldPath>> chosenPathsIn(const Schema& schema, std::span<const std::string> texts)
{
    std::map<TypeId, std::vector<FieldPath>> paths;
    for (const std::string& text : texts) {
        for (const Entity holder : {Entity{1}, Entity()}) {
            try {
                const FieldRef field = Subject::named(schema, holder, text).field;
                for (const TypeId type : schema.familyOf(field.type))
                    paths[type].push_back(field.path);
            } catch (const Error&) {
                continue;
            }
        }
    }
    return paths;
}

/// A change of something larger, such as a component that was added, counts if that has the chosen part.
bool touchesPath(const FieldChange& change, const FieldPath& chosen)
{
    const auto [inChange, inChosen] = std::ranges::mismatch(change.path, chosen);
    const std::span<const std::string> rest(inChosen, chosen.end());
    return rest.empty() || (inChange == change.path.end() &&
                            ((change.before && change.before.at(rest)) || (change.after && change.after.at(rest))));
}

bool asksAnything(const QuerySyntax& syntax)
{
    return !syntax.terms.empty() || !syntax.conditions.empty();
}

} // namespace

bool ChangeFilter::empty() const
{
    return fields.empty() && query.find_first_not_of(" \t\r\n") == std::string::npos;
}

QuerySyntax ChangeFilter::syntax() const
{
    QuerySyntax parsed = parseQuery(query);
    parsed.columns.clear();
    parsed.groups.clear();
    return parsed;
}

void ChangeFilter::requireKnownNames(const WorldView& before, const WorldView& after) const
{
    const QuerySyntax parsed = syntax();
    try {
        checkQuery(before, parsed, QueryUse::Search);
    } catch (const QueryError&) {
        checkQuery(after, parsed, QueryUse::Search);
    }
}

void ChangeFilter::requireKnownFields(const Schema& before, const Schema& after) const
{
    for (const std::string& field : fields) {
        if (!chosenPathsIn(before, {&field, 1}).empty() || !chosenPathsIn(after, {&field, 1}).empty())
            continue;
        try {
            const FieldPath words = parseOperand(field).words;
            const bool isResource = !words.empty() && !after.candidates(words.front(), Role::Resource).empty();
            Subject::named(after, isResource ? Entity() : Entity{1}, field);
        } catch (const Error& error) {
            throw Error("cannot choose " + field + ": " + error.what());
        }
    }
}

void FilteredDiff::Side::ask(const FrozenView& world, const QuerySyntax& syntax, const Asking& asking,
                             Definitions definitions, const std::stop_token& stop)
{
    matches.emplace();
    try {
        matches = selectRows(world, compileQuery(world, syntax, asking).filter, definitions, stop);
    } catch (const MissingHistory& cause) {
        if (asking.past->empty())
            throw;
        error = cause;
        lacksHistory = true;
    } catch (const NoAnswer&) {
        throw;
    } catch (const QueryError& cause) {
        error = cause;
    }
}

std::span<const FieldPath> FilteredDiff::Side::pathsIn(std::optional<TypeId> type) const
{
    const auto found = type ? fields.find(*type) : fields.end();
    return found == fields.end() ? std::span<const FieldPath>() : found->second;
}

FilteredDiff::FilteredDiff(Diff whole, const ChangeFilter& filter, const SidePasts& pasts, const std::stop_token& stop,
                           Excuses excuses)
    : m_whole(std::move(whole)), m_excuses(std::move(excuses)), m_agreesUnfiltered(m_whole.empty()),
      m_keepsAll(filter.empty() && !m_excuses.entity && !m_excuses.reference), m_choosesFields(!filter.fields.empty())
{
    if (m_keepsAll)
        return;
    if (const QuerySyntax syntax = filter.syntax(); asksAnything(syntax)) {
        m_sides[1].ask(after(), syntax, pasts.after, filter.definitions, stop);
        m_sides[0].ask(before(), syntax, pasts.before, filter.definitions, stop);
        // An entity that it names may be on one side only, and the rest of the query still counts on the other.
        for (const bool isAfter : {false, true}) {
            Side& side = m_sides[isAfter ? 1 : 0];
            if (!side.error || side.lacksHistory || !wasAsked())
                continue;
            side.error.reset();
            side.ask(isAfter ? after() : before(), syntax, {isAfter ? pasts.after : pasts.before, QueryUse::Search},
                     filter.definitions, stop);
        }
    }
    m_sides[0].fields = chosenPathsIn(before().schema(), filter.fields);
    m_sides[1].fields = chosenPathsIn(after().schema(), filter.fields);
    const std::vector<Entity> added = unexcused(true);
    const std::vector<Entity> removed = unexcused(false);
    m_agreesUnfiltered = added.empty() && removed.empty();
    m_added = keptOf(added, true);
    m_removed = keptOf(removed, false);
    for (const Diff::Entry& entry : m_whole.changed()) {
        throwIfStopped(stop);
        if (isExcused(entry))
            continue;
        m_agreesUnfiltered = false;
        if (keeps(entry))
            m_changed.push_back(entry);
    }
}

std::vector<Entity> FilteredDiff::unexcused(bool areInAfter) const
{
    std::vector<Entity> entities = areInAfter ? m_whole.added() : m_whole.removed();
    if (m_excuses.entity)
        std::erase_if(entities, [&](Entity entity) { return m_excuses.entity(entity, areInAfter); });
    return entities;
}

std::vector<FieldChange> FilteredDiff::unexcusedFields(const Diff::Entry& entry) const
{
    std::vector<FieldChange> changes = m_whole.fieldsOf(entry);
    const auto isReference = [](const Ref& value) { return value && value.type->kind == Kind::Entity; };
    std::erase_if(changes, [&](const FieldChange& change) {
        return m_excuses.reference && isReference(change.before) && isReference(change.after) &&
               m_excuses.reference(*static_cast<const Entity*>(change.before.data),
                                   *static_cast<const Entity*>(change.after.data));
    });
    return changes;
}

bool FilteredDiff::isExcused(const Diff::Entry& entry) const
{
    return m_excuses.reference && entry.type && holdsReferences(*after().schema()[*entry.type].type) &&
           unexcusedFields(entry).empty();
}

std::vector<Entity> FilteredDiff::keptOf(const std::vector<Entity>& entities, bool areInAfter) const
{
    const Side& side = m_sides[areInAfter ? 1 : 0];
    const FrozenView& world = areInAfter ? after() : before();
    std::vector<Entity> kept;
    std::ranges::copy_if(entities, std::back_inserter(kept), [&](Entity entity) {
        const auto isHeld = [&](const auto& chosen) {
            return world.schema()[chosen.first].role != Role::Resource && world.hasAt(chosen.first, entity.index);
        };
        return side.has(entity) && (!m_choosesFields || std::ranges::any_of(side.fields, isHeld));
    });
    return kept;
}

bool FilteredDiff::keeps(const Diff::Entry& entry) const
{
    if (!entry.entity.isNull() && !m_sides[0].has(entry.entityBefore) && !m_sides[1].has(entry.entity))
        return false;
    if (!m_choosesFields)
        return true;
    const std::span<const FieldPath> old = m_sides[0].pathsIn(entry.typeBefore);
    const std::span<const FieldPath> fresh = m_sides[1].pathsIn(entry.type);
    return std::ranges::any_of(fresh, &FieldPath::empty) ||
           ((!old.empty() || !fresh.empty()) && !fieldsOf(entry).empty());
}

std::vector<FieldChange> FilteredDiff::fieldsOf(const Diff::Entry& entry) const
{
    std::vector<FieldChange> changes = unexcusedFields(entry);
    if (m_choosesFields) {
        std::erase_if(changes, [&](const FieldChange& change) {
            const auto isTouched = [&change](const FieldPath& path) { return touchesPath(change, path); };
            return std::ranges::none_of(m_sides[0].pathsIn(entry.typeBefore), isTouched) &&
                   std::ranges::none_of(m_sides[1].pathsIn(entry.type), isTouched);
        });
    }
    return changes;
}

std::vector<TypeId> FilteredDiff::chosenComponents(Entity entity, bool isInAfter) const
{
    std::vector<TypeId> types = (isInAfter ? after() : before()).componentsOf(entity);
    const Side& side = m_sides[isInAfter ? 1 : 0];
    std::erase_if(types, [&](TypeId type) { return m_choosesFields && !side.fields.contains(type); });
    return types;
}

std::size_t FilteredDiff::countHidden(Definitions counted, const std::stop_token& stop) const
{
    if (m_keepsAll)
        return 0;
    const auto counts = [counted](const FrozenView& world, Entity entity) {
        return counted == Definitions::Shown || !world.hasType(entity, intrinsic::definition);
    };
    const auto countIn = [&](const FrozenView& world, const std::vector<Entity>& entities) {
        return static_cast<std::size_t>(
            std::ranges::count_if(entities, [&](Entity one) { return counts(world, one); }));
    };
    std::size_t hidden = countIn(after(), unexcused(true)) - countIn(after(), m_added) +
                         countIn(before(), unexcused(false)) - countIn(before(), m_removed);
    for (const Diff::Entry& entry : m_whole.changed()) {
        throwIfStopped(stop);
        const bool isKept = keeps(entry);
        if (counts(after(), entry.entity) && (!isKept || m_choosesFields))
            hidden += unexcusedFields(entry).size() - (isKept ? fieldsOf(entry).size() : 0);
    }
    return hidden;
}

void FilteredDiff::requireAsked() const
{
    if (const std::optional<QueryError>& error = m_sides[1].error; error && !wasAsked())
        throw QueryError(*error);
}

std::string FilteredDiff::note() const
{
    const std::optional<QueryError>& old = m_sides[0].error;
    const std::optional<QueryError>& fresh = m_sides[1].error;
    if (old && !fresh)
        return std::string("The query is asked only of the new side. On the old one, ") + old->what();
    if (fresh && !old)
        return std::string("The query is asked only of the old side. On the new one, ") + fresh->what();
    return fresh ? std::string("The query cannot be asked at every moment here: ") + fresh->what() : std::string();
}

} // namespace orrery
