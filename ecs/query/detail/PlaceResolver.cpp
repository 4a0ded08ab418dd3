#include "ecs/query/detail/PlaceResolver.h"

#include "ecs/base/Text.h"
#include "ecs/query/detail/Evaluator.h"
#include "ecs/query/detail/ExpressionParser.h"
#include "ecs/world/EntityNames.h"

#include <algorithm>

namespace orrery::detail {
namespace {

/// Bounds the work of trying each place at which a long run of words could be cut.
constexpr std::size_t mostWordsCut = 64;

OperandSyntax wordsOf(const OperandSyntax& whole, std::size_t begin, std::size_t end)
{
    const std::span words = std::span(whole.words).subspan(begin, end - begin);
    return {.words = {words.begin(), words.end()}, .offset = whole.offset, .source = begin == 0 ? whole.source : ""};
}

} // namespace

Expression PlaceResolver::resolve(const OperandSyntax& operand, bool needsTerm)
{
    Expression place =
        operand.namesEntity ? ofNamedEntity(operand) : withReferences(operand, [&](const OperandSyntax& first) {
            return ofMatch(withPairsSpelled(first, true), needsTerm);
        });
    place.text = toText(operand);
    place.offset = operand.offset;
    return place;
}

Entity PlaceResolver::entityNamed(const std::string& text, std::size_t offset)
{
    const std::optional<Entity> id = parseEntity(text);
    if (id && idText(m_world, *id) == text && !m_world.isAlive(*id))
        return *id;
    return m_terms.entitiesNamed({EntitySyntax::Kind::Named, text, false, offset}).front();
}

bool PlaceResolver::beginsWithComponent(std::span<const std::string> words) const
{
    for (std::size_t count = std::min(words.size(), mostWordsCut); count != 0; --count) {
        const std::string name = joined(words.first(count), ".");
        if (!m_world.schema().candidates(name).empty() || !m_world.schema().candidates(name, Role::Intrinsic).empty())
            return true;
    }
    return false;
}

std::optional<FieldRef> PlaceResolver::resourceIn(std::span<const std::string> words) const
{
    for (std::size_t count = std::min(words.size(), mostWordsCut); count != 0; --count) {
        const std::vector<TypeId> types = m_world.schema().candidates(joined(words.first(count), "."), Role::Resource);
        if (types.size() == 1)
            return FieldRef{types.front(), {words.subspan(count).begin(), words.subspan(count).end()}};
    }
    return std::nullopt;
}

bool PlaceResolver::isOnlyOrrerys(TypeId resource) const
{
    return m_world.info().provenance.isForeign() && m_world.schema()[resource].origin == Origin::BuiltIn &&
           !m_world.hasAt(resource, 0);
}

void PlaceResolver::readsTime(std::size_t offset)
{
    const std::optional<TypeId> time = m_world.schema().find("Time", Role::Resource);
    if (!time || isOnlyOrrerys(*time) || !m_world.schema()[*time].type->field("dt"))
        throw withoutFrameTime(offset);
    m_terms.consulted.push_back(*time);
}

/// A relationship's name stands for the list of its pairs, unless a term has picked one that has data.
OperandSyntax PlaceResolver::withPairsSpelled(OperandSyntax operand, bool mayBePairData) const
{
    const Schema& schema = m_world.schema();
    const std::vector<TypeId> lists = schema.candidates(relationshipTypeName(operand.words.front()));
    if (lists.size() != 1 || beginsWithComponent(operand.words) || resourceIn(operand.words))
        return operand;
    const Fetch* fetch = mayBePairData ? fetchOf(m_terms.fetches, lists.front(), operand.source) : nullptr;
    const bool hasData = typeAt(*schema[lists.front()].type, FieldPath{"0", "data"}) != nullptr;
    if (!fetch || !hasData || (!fetch->isOnePair && operand.words.size() == 1))
        operand.words.front() = relationshipTypeName(operand.words.front());
    return operand;
}

/// Words that go on after a field that holds an entity name a component of that entity.
Expression PlaceResolver::withReferences(const OperandSyntax& operand, const Direct& direct)
{
    try {
        return direct(operand);
    } catch (const QueryError&) {
        for (std::size_t count = 1; count < operand.words.size() && operand.words.size() <= mostWordsCut; ++count) {
            std::optional<Expression> reference;
            try {
                reference = direct(wordsOf(operand, 0, count));
            } catch (const QueryError&) {
                continue;
            }
            if (reference->sort == Expression::Sort::Entity)
                return through(*reference, wordsOf(operand, count, operand.words.size()));
        }
        throw;
    }
}

Expression PlaceResolver::placeOf(Expression::Source source, QueryField field) const
{
    Expression place;
    place.source = source;
    place.setType({m_world.schema()[field.fetch.type].type, &field.type(m_world.schema())});
    place.text = field.text(m_world.schema());
    place.field = std::move(field);
    return place;
}

Expression PlaceResolver::ofMatch(const OperandSyntax& operand, bool needsTerm)
{
    const Schema& schema = m_world.schema();
    std::optional<FieldRef> resource = operand.source.empty() ? resourceIn(operand.words) : std::nullopt;
    std::optional<QueryField> field;
    try {
        field = resolveField(schema, m_terms.fetches, operand);
    } catch (const QueryError&) {
        if (!operand.source.empty() && operand.words.size() == 1 && !beginsWithComponent(operand.words))
            throw QueryError(operand.offset, noSuchFunction(operand.words.front()));
        if (!resource)
            throw;
    }
    if (field && fetchOf(m_terms.fetches, field->fetch.type, operand.source)) {
        const Step& term = *m_steps.terms[field->fetch.term];
        Expression place = placeOf(Expression::Source::Term, std::move(*field));
        place.lookup = std::make_shared<const Lookup>(term.lookup);
        place.variables = term.variables;
        place.readsRow = term.source.variable || !term.variables.empty();
        return place;
    }
    // An engine may have a type both as a component and as a resource.
    if (resource && (!field || m_world.hasAt(resource->type, 0) || m_world.count(field->fetch.type) == 0)) {
        if (isOnlyOrrerys(resource->type))
            throw QueryError(operand.offset, "this engine's world has no resource " + operand.words.front());
        requirePath(schema, *resource, operand.offset);
        m_terms.consulted.push_back(resource->type);
        return placeOf(Expression::Source::Resource, {Fetch{resource->type}, std::move(resource->path)});
    }
    const TypeId type = field.value().fetch.type;
    if (needsTerm) {
        throw QueryError(operand.offset, "a condition can use only components that a term asks for; add " +
                                             quotedName(schema.displayName(type)) +
                                             " as a plain term before \"where\"");
    }
    Expression place = placeOf(Expression::Source::Match, std::move(field.value()));
    place.lookup = std::make_shared<const Lookup>(m_terms.lookupFor(type));
    place.readsRow = true;
    return place;
}

Expression PlaceResolver::ofNamedEntity(const OperandSyntax& operand)
{
    if (!operand.source.empty())
        return ofVariable(operand);
    // A name may have dots, so the entity ends where a component begins, and best where there is such an entity.
    const std::span words(operand.words);
    std::size_t count = 0;
    for (std::size_t i = 1; i <= std::min(words.size(), mostWordsCut); ++i) {
        const bool fits =
            i == words.size() || beginsWithComponent(withPairsSpelled(wordsOf(operand, i, words.size()), false).words);
        if (fits && entityIfAny(m_world, joined(words.first(i), "."))) {
            count = i;
            break;
        }
        count = count == 0 && i < words.size() && fits ? i : count;
    }
    count = std::max<std::size_t>(count, 1);
    const std::string name = joined(words.first(count), ".");
    Expression entity;
    entity.setType(primitiveType(Kind::Entity));
    entity.constant = m_terms.entitiesNamed({EntitySyntax::Kind::Named, name, false, operand.offset}).front();
    entity.text = '@' + name;
    return count == words.size() ? entity : through(entity, wordsOf(operand, count, words.size()));
}

Expression PlaceResolver::ofVariable(const OperandSyntax& operand)
{
    const auto named = std::ranges::find(m_steps.variables, operand.words.front());
    if (named == m_steps.variables.end())
        throw QueryError(operand.offset, "no term has the variable " + operand.source);
    Expression entity;
    entity.source = Expression::Source::Variable;
    entity.setType(primitiveType(Kind::Entity));
    entity.text = operand.source;
    entity.slot = static_cast<std::size_t>(named - m_steps.variables.begin());
    entity.variables = {entity.slot};
    entity.readsRow = true;
    return operand.words.size() == 1 ? entity : through(entity, wordsOf(operand, 1, operand.words.size()));
}

Expression PlaceResolver::through(const Expression& entity, const OperandSyntax& rest)
{
    return withReferences(rest, [&](const OperandSyntax& first) {
        FieldRef field = resolveField(m_world.schema(), withPairsSpelled(first, false));
        Expression place = placeOf(Expression::Source::Through, {Fetch{field.type}, std::move(field.path)});
        place.text = entity.text + '.' + place.text;
        place.lookup = std::make_shared<const Lookup>(m_terms.lookupFor(field.type));
        place.adopt(entity);
        return place;
    });
}

} // namespace orrery::detail
