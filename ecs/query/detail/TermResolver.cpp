#include "ecs/query/detail/TermResolver.h"

#include "ecs/base/Text.h"
#include "ecs/query/detail/Shorthands.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>
#include <limits>

namespace orrery::detail {
namespace {

bool isAboutMatch(const Step& term)
{
    return term.source.variable == matchVariable || term.target.variable == matchVariable ||
           std::ranges::any_of(term.operands, isAboutMatch);
}

bool isTrivial(const Step& term)
{
    const Lookup& lookup = term.lookup;
    const bool isFixedPair = !term.target.entities.empty() && lookup.types != std::vector{intrinsic::parent};
    return term.namesType() && term.source.variable == matchVariable && !lookup.up && lookup.types.size() <= 1 &&
           (!lookup.isPair || isFixedPair);
}

/// Whether a cache could hold its matches: that takes no variable and no chain.
bool isCacheable(const Step& term, bool isFirst)
{
    if (term.op == TermSyntax::Op::Or)
        return std::ranges::all_of(term.operands, [](const Step& operand) { return isCacheable(operand, false); });
    return term.namesType() && term.source.variable == matchVariable && !term.target.variable &&
           !term.lookup.isTransitive && term.lookup.types.size() <= 1 &&
           !(isFirst && term.lookup.types == std::vector{intrinsic::parent});
}

/// The variables on the way from one to another, with both. Empty if no links lead there.
std::vector<std::size_t> wayBetween(const std::set<std::pair<std::size_t, std::size_t>>& links,
                                    std::vector<std::size_t> way, std::size_t goal)
{
    if (way.back() == goal)
        return way;
    for (const auto& [one, other] : links) {
        const std::size_t next = one == way.back() ? other : one;
        if ((one != way.back() && other != way.back()) || std::ranges::count(way, next) != 0)
            continue;
        way.push_back(next);
        if (std::vector<std::size_t> whole = wayBetween(links, way, goal); !whole.empty())
            return whole;
        way.pop_back();
    }
    return {};
}

} // namespace

TermResolver::TermResolver(const WorldView& world, QueryUse use)
    : m_world(world), m_use(use), m_rules(world.info().provenance.queries)
{
    if (!world.info().provenance.isForeign())
        return;
    for (const TypeId type : world.schema().withRole(Role::Component)) {
        const TypeInfo& info = world.schema()[type];
        if (info.meaning == Meaning::Inactive &&
            std::ranges::count(m_rules.skips, info.name, &EngineRules::Skip::type) == 0) {
            m_rules.skips.push_back({info.name});
        } else if (info.meaning == Meaning::SwitchedOff) {
            m_switches = type;
        } else if (info.meaning == Meaning::Prefab) {
            m_rules.transitive.emplace(relationshipIn(info.name));
            m_rules.reflexive.emplace(relationshipIn(info.name));
        }
    }
}

std::vector<std::pair<TypeId, EngineRules::Skip>> TermResolver::skips() const
{
    std::vector<std::pair<TypeId, EngineRules::Skip>> found;
    for (const EngineRules::Skip& skip : m_rules.skips) {
        if (const std::optional<TypeId> type = m_world.schema().find(skip.type);
            type && m_skips && m_count != 0 && !m_named.contains(skip.type))
            found.emplace_back(*type, skip);
    }
    return found;
}

void TermResolver::noteOpening(std::span<Step> terms)
{
    // A cache goes first, and so do two or more terms that masks alone decide, unless the query names a skip.
    const auto fillsCache = [&terms](const Step& term) { return isCacheable(term, &term == terms.data()); };
    if (!m_rules.typesAreEntities || cascade || (m_use == QueryUse::System && std::ranges::any_of(terms, fillsCache)) ||
        (m_named.empty() && std::ranges::count_if(terms, isTrivial) >= 2))
        return;
    const auto opening = std::ranges::find_if(
        terms, [](const Step& term) { return term.op != TermSyntax::Op::Maybe && isAboutMatch(term); });
    if (opening == terms.end() || opening->isModifier())
        return;
    const Lookup& lookup = opening->lookup;
    const bool listsPairs = lookup.isPair && opening->target.entities.empty() && !opening->takesAnyOne;
    const bool listsChildren = listsPairs && lookup.types == std::vector{intrinsic::parent} && !lookup.up;
    // With both its ends unknown, a transitive term starts from the pairs that there are, whoever holds them.
    opening->needsOwnPair = listsPairs && lookup.isTransitive;
    m_skips = opening->namesType() && opening->source.variable == matchVariable && !opening->needsOwnPair &&
              !(listsChildren && m_rules.listsAllChildren);
}

Step TermResolver::resolve(const TermSyntax& term, Place place)
{
    const std::optional<TermSyntax> plain =
        term.prefix.empty()
            ? withoutSpecialTarget(term, m_world.schema(), m_rules)
            : withoutPrefix(term, m_world,
                            entitiesNamed({EntitySyntax::Kind::Named, term.name, false, term.offset}).front());
    const std::vector<TermSyntax> lookups = childLookups(term);
    if (!plain && lookups.empty())
        return resolvePlain(term, place);
    Step step = plain ? resolve(*plain, place) : resolveAfter(lookups, term, place);
    step.text = toText(term);
    return step;
}

Step TermResolver::resolveAfter(std::vector<TermSyntax> lookups, const TermSyntax& term, Place place)
{
    Step step;
    step.number = m_count++;
    lookups.push_back(term);
    for (const TermSyntax& operand : lookups) {
        const Step& added =
            step.operands.emplace_back(resolvePlain(operand, &operand == &lookups.back() ? place : Place::Excluded));
        step.variables.insert(added.variables.begin(), added.variables.end());
    }
    return step;
}

Step TermResolver::resolvePlain(const TermSyntax& term, Place place)
{
    using Op = TermSyntax::Op;
    Step step{.op = term.op, .text = toText(term), .number = m_count++};
    if (term.namesType())
        resolveTyped(term, place, step);
    else if (!term.isModifier())
        resolveComparison(term, step);
    if (term.op != Op::And)
        place = term.op == Op::Not ? Place::Excluded : std::max(place, Place::Optional);
    for (const TermSyntax& operand : term.operands) {
        const Step& added = step.operands.emplace_back(resolve(operand, place));
        step.variables.insert(added.variables.begin(), added.variables.end());
    }
    return step;
}

void TermResolver::resolveComparison(const TermSyntax& term, Step& step)
{
    step.source = endFor(term.source.entity.value_or(EntitySyntax::match()), step);
    step.matchesCase = m_rules.namesMatchCase;
    step.isWholeName = term.isExact;
    if (term.op == TermSyntax::Op::NameHas) {
        step.namePart = term.target.name;
        consulted.push_back(intrinsic::name);
    } else if (term.target.kind == EntitySyntax::Kind::Text) { // Unlike a bare name, it need not be there.
        step.target.entities = {entityIfAny(m_world, term.target.name).value_or(Entity())};
        entityNames.try_emplace(term.target.name);
    } else {
        step.target = endFor(term.target, step);
    }
}

void TermResolver::resolveTyped(const TermSyntax& term, Place place, Step& step)
{
    const bool isPair = term.op == TermSyntax::Op::Relationship;
    const EntitySyntax source = term.source.entity.value_or(EntitySyntax::match());
    if (source.kind == EntitySyntax::Kind::None) {
        step.op = TermSyntax::Op::And; // It only declares what a system touches.
        return;
    }
    const bool isOnWorld = source.kind == EntitySyntax::Kind::Variable && source.name.empty();
    const std::vector<TypeId> resources = m_world.schema().candidates(term.name, Role::Resource);
    const std::optional<FieldRef> member = isPair ? memberNamed(term) : std::nullopt;
    NamedType named;
    if (member) {
        named = {m_world.schema()[member->type].name, member->type};
        step.lookup.member = member->path;
    } else if (isOnWorld && !isPair && resources.size() == 1) {
        named.name = m_world.schema()[resources.front()].name;
        named.type = m_world.schema().find(named.name);
    } else {
        named = typeNamed(term.name, isPair, term.offset);
    }
    step.lookup.name = term.name.empty() ? "*" : shortName(term.name);
    if (member)
        step.lookup.name = member->text(m_world.schema());
    step.lookup.types = typesFor(term, named);
    step.lookup.isPair = isPair;
    step.takesAnyOne = term.target.kind == EntitySyntax::Kind::AnyOne;
    step.lookup.isExact = term.isExact;
    resolveSource(term, named, step);
    if (isPair)
        step.target = endFor(term.target, step);
    resolveReach(term, named, place, step);
    link(term, step);
    noteUse(term, named, place, step);
}

void TermResolver::resolveSource(const TermSyntax& term, const NamedType& named, Step& step)
{
    const EntitySyntax source = term.source.entity.value_or(EntitySyntax::match());
    const bool isSingleton = (source.kind == EntitySyntax::Kind::Variable && source.name.empty()) ||
                             (toText(term.source).empty() && m_rules.singletons.contains(named.name)) ||
                             (source.kind == EntitySyntax::Kind::Named && m_rules.typesAreEntities &&
                              (source.name == named.name || source.name == term.name));
    const std::optional<TypeId> resource = m_world.schema().find(named.name, Role::Resource);
    const bool hasResource = resource && !step.lookup.isPair;
    const Entity owner = m_rules.typesAreEntities && (hasResource || isSingleton)
                             ? entityIfAny(m_world, named.name).value_or(Entity())
                             : Entity();
    if (resource && hasResource && (isSingleton || !owner.isNull())) {
        step.lookup.singleton = Held{*resource, 0};
        step.lookup.singletonOwner = owner.index;
    }
    if (isSingleton) {
        step.source.entities = {owner};
    } else if (source.isWildcard()) {
        step.source.variable = variables.size();
        step.variables.insert(variables.size());
        variables.emplace_back();
    } else {
        step.source = endFor(source, step);
    }
}

void TermResolver::resolveReach(const TermSyntax& term, const NamedType& named, Place place, Step& step) const
{
    const Schema& schema = m_world.schema();
    Lookup& lookup = step.lookup;
    if (!lookup.isPair && !term.name.empty())
        lookup.switches = m_switches;
    const EntitySyntax::Kind target = term.target.kind;
    if (lookup.isPair && m_rules.transitive.contains(named.name) && !term.target.isExact &&
        target != EntitySyntax::Kind::AnyOne && (target != EntitySyntax::Kind::Any || place != Place::Excluded)) {
        lookup.up = lookup.isTransitive = true;
        lookup.along = lookup.types;
        lookup.isReflexive = m_rules.reflexive.contains(named.name);
        return;
    }
    const auto isInherited = [&](TypeId type) { return schema[type].meaning == Meaning::Inherited; };
    const bool isInheritable = !term.name.empty() && std::ranges::any_of(lookup.types, isInherited);
    const std::vector<TypeId> prefabs = isInheritable ? schema.withMeaning(Meaning::Prefab) : std::vector<TypeId>();
    const bool inherits = !prefabs.empty();
    if (!term.source.self && !term.source.up) {
        lookup.up = lookup.isInheriting = inherits;
        lookup.along = prefabs;
        return;
    }
    lookup.self = term.source.self;
    lookup.up = term.source.up;
    if (!lookup.up)
        return;
    const std::optional<TypeId> along =
        term.source.along.empty() ? intrinsic::parent : typeNamed(term.source.along, true, term.offset).type;
    if (along)
        lookup.along = {*along};
    lookup.alongName = along == intrinsic::parent ? "" : shortName(term.source.along);
    lookup.isInheriting = along && schema[*along].meaning == Meaning::Prefab;
    if (inherits && !lookup.isInheriting)
        lookup.prefabs = prefabs;
}

void TermResolver::noteUse(const TermSyntax& term, const NamedType& named, Place place, const Step& step)
{
    const Lookup& lookup = step.lookup;
    const bool isOnMatch = step.source.variable == matchVariable;
    if (const auto skip = std::ranges::find(m_rules.skips, named.name, &EngineRules::Skip::type);
        skip != m_rules.skips.end() && (lookup.self || !skip->needsOwnTerm))
        m_named.insert(named.name);
    if (term.source.cascade && !cascade)
        cascade = {step.number, term.source.desc};
    for (const std::vector<TypeId>* links :
         {&lookup.along, &lookup.prefabs, lookup.isPair ? &lookup.types : &lookup.along})
        consulted.insert(consulted.end(), links->begin(), links->end());
    if (lookup.switches)
        consulted.push_back(*lookup.switches);
    if (lookup.types.size() > 1 && !term.name.empty())
        consulted.insert(consulted.end(), lookup.types.begin(), lookup.types.end());
    if (lookup.singleton)
        consulted.push_back(lookup.singleton->type);

    const std::optional<TypeId> type = !named.type && lookup.singleton ? lookup.singleton->type : named.type;
    if (place == Place::Excluded || !type || type == intrinsic::alive)
        return;
    const bool isTheMatchs =
        isOnMatch && lookup.self && (!term.source.up || lookup.isInheriting || lookup.along.empty());
    SourceSyntax source = term.source;
    if (isOnMatch)
        source.entity.reset();
    const Fetch fetch{.type = *type,
                      .source = isTheMatchs ? "" : toText(source),
                      .isRequired = place == Place::Required,
                      .prefersOwn = isOnMatch && lookup.self && !lookup.switches,
                      .isOnePair = lookup.isPair && lookup.member.empty() && !term.target.isWildcard(),
                      .term = step.number};
    const auto same = std::ranges::find_if(
        fetches, [&fetch](const Fetch& other) { return other.type == fetch.type && other.source == fetch.source; });
    if (same == fetches.end()) {
        fetches.push_back(fetch);
        return;
    }
    if (!same->isRequired && (fetch.isRequired || lookup.up))
        *same = fetch;
    same->isOnePair = false;
}

void TermResolver::link(const TermSyntax& term, const Step& step)
{
    if (!step.source.variable || !step.target.variable ||
        m_links.contains({*step.source.variable, *step.target.variable}))
        return;
    std::vector<std::string> names;
    for (const std::size_t variable : wayBetween(m_links, {*step.target.variable}, *step.source.variable))
        names.push_back('$' + variables[variable]);
    if (!names.empty()) {
        throw QueryError(term.offset, "this term closes a cycle through " + joined(names, ", ") +
                                          "; variables must form a tree, so use a new one here and compare it with ==");
    }
    m_links.emplace(*step.source.variable, *step.target.variable);
}

/// `(Aim.target, orc)` takes a field that holds an entity for a relationship.
std::optional<FieldRef> TermResolver::memberNamed(const TermSyntax& term) const
{
    const Schema& schema = m_world.schema();
    const std::size_t dot = term.name.rfind('.');
    const std::vector<TypeId> types =
        dot == std::string::npos ? std::vector<TypeId>() : schema.candidates(term.name.substr(0, dot));
    const Field* field = types.size() == 1 ? schema[types.front()].type->field(term.name.substr(dot + 1)) : nullptr;
    if (!field || !schema.candidates(relationshipTypeName(term.name)).empty())
        return std::nullopt;
    if (field->type->kind != Kind::Entity)
        throw QueryError(term.offset, term.name + " is " + excerpt(typeText(*field->type)) +
                                          " here, and no entity; compare it after \"where\"");
    return FieldRef{types.front(), {field->name}};
}

TermResolver::NamedType TermResolver::typeNamed(const std::string& name, bool isPair, std::size_t offset) const
{
    if (name.empty())
        return {};
    const Schema& schema = m_world.schema();
    const auto spelled = [isPair](const std::string& type) { return isPair ? relationshipTypeName(type) : type; };
    const auto isMeant = [&name](const std::string& full) { return full == name || shortName(full) == name; };
    const bool isKnown = !schema.candidates(spelled(name)).empty();
    if (const std::size_t scope = name.find("::"); !isKnown && m_rules.typesAreEntities && scope < name.find('<'))
        return typeNamed(std::string(name).replace(scope, 2, scope == 0 ? "" : "."), isPair, offset);
    if (const auto own = std::ranges::find_if(m_rules.builtIn, isMeant);
        own != m_rules.builtIn.end() && !schema.find(spelled(name)))
        return {*own, schema.find(spelled(*own))};
    if (const auto skip = std::ranges::find_if(m_rules.skips, isMeant, &EngineRules::Skip::type);
        skip != m_rules.skips.end() && !isKnown && !isPair)
        return {skip->type};
    if (isPair && !isKnown && shortName(name) == "ChildOf")
        return {name, intrinsic::parent};
    // An entity that nothing holds is still a type there. Written as the other kind, it is more likely a slip.
    const bool isOtherKind = !schema.candidates(isPair ? name : relationshipTypeName(name)).empty();
    if (m_rules.typesAreEntities && !isKnown && schema.candidates(name, Role::Intrinsic).empty()) {
        if (const std::optional<Entity> entity = entityIfAny(m_world, name);
            entity && (!isOtherKind || isPair || m_world.hasType(*entity, intrinsic::definition))) {
            const std::string path = entityPath(m_world, *entity);
            return {path, schema.find(spelled(path))};
        }
        if (m_use == QueryUse::System && m_world.count(intrinsic::name) == 0)
            return {name}; // The world is still being read.
    }
    const TypeId type = resolveComponent(schema, spelled(name), offset);
    return {std::string(isPair ? relationshipIn(schema[type].name) : schema[type].name), type};
}

std::vector<TypeId> TermResolver::typesFor(const TermSyntax& term, const NamedType& named) const
{
    const Schema& schema = m_world.schema();
    const bool isPair = term.op == TermSyntax::Op::Relationship;
    std::vector<TypeId> types;
    if (term.name.empty() && !isPair && term.isExact)
        return {intrinsic::alive};
    if (term.name.empty()) {
        std::ranges::copy_if(schema.withRole(Role::Component), std::back_inserter(types),
                             [&](TypeId type) { return relationshipIn(schema[type].name).empty() != isPair; });
        if (isPair)
            types.push_back(intrinsic::parent);
        if (isPair && !m_rules.namePairs.empty())
            types.push_back(intrinsic::name);
        return types;
    }
    if (named.type)
        types.push_back(*named.type);
    if (const auto subtypes = m_rules.subtypes.find(named.name); subtypes != m_rules.subtypes.end() && !term.isExact) {
        for (const std::string& name : subtypes->second) {
            if (const std::optional<TypeId> type = schema.find(isPair ? relationshipTypeName(name) : name))
                types.push_back(*type);
        }
    }
    return types;
}

/// It may also be something that the file referred to without holding it.
Lookup TermResolver::lookupFor(TypeId type)
{
    const TypeInfo& info = m_world.schema()[type];
    consulted.push_back(type);
    if (info.role != Role::Component || !relationshipIn(info.name).empty()) {
        Lookup own;
        own.types = {type};
        return own;
    }
    TermResolver apart(m_world, QueryUse::Question);
    Lookup lookup = apart.resolve(TermSyntax::component(m_world.schema().displayName(type))).lookup;
    consulted.insert(consulted.end(), apart.consulted.begin(), apart.consulted.end());
    return lookup;
}

std::vector<Entity> TermResolver::entitiesNamed(const EntitySyntax& entity)
{
    std::optional<QueryError>& failure = entityNames[entity.name];
    try {
        return {findEntity(m_world, entity.name)};
    } catch (const Error& error) {
        std::vector<Entity> outside;
        const std::vector<std::string>& unresolved = m_world.info().unresolvedReferences;
        for (std::uint32_t i = 0; i < unresolved.size(); ++i) {
            if (unresolved[i] == entity.name || shortName(unresolved[i]) == entity.name)
                outside.push_back({0, i + 1});
        }
        if (!outside.empty())
            return outside;
        failure.emplace(entity.offset, error.what());
        if (m_use == QueryUse::Question || (m_use == QueryUse::Search && dynamic_cast<const AmbiguousName*>(&error)))
            throw QueryError(*failure);
        return {Entity{maxEntityIndex, std::numeric_limits<std::uint32_t>::max()}};
    }
}

StepEnd TermResolver::endFor(const EntitySyntax& entity, Step& step)
{
    if (entity.isWildcard())
        return {};
    if (entity.kind == EntitySyntax::Kind::None)
        return {.entities = {Entity()}};
    if (entity.kind != EntitySyntax::Kind::Variable)
        return {.entities = entitiesNamed(entity)};
    if (entity.name.empty())
        throw QueryError(entity.offset, "a variable needs a name here");
    const auto variable = static_cast<std::size_t>(std::ranges::find(variables, entity.name) - variables.begin());
    if (variable == variables.size())
        variables.push_back(entity.name);
    if (variable == matchVariable)
        m_mentionsMatch = true;
    else
        step.variables.insert(variable);
    return {variable};
}

} // namespace orrery::detail
