#include "ecs/query/TextQuery.h"

#include "ecs/BuiltIns.h"
#include "ecs/detail/Text.h"
#include "ecs/entity/EntityNames.h"
#include "ecs/query/detail/Conditions.h"

namespace orrery {
namespace {

class TermCompiler {
public:
    enum class Place : std::uint8_t { Required, Optional, Excluded };

    TermCompiler(const WorldView& world, TextQuery& query) : m_world(world), m_query(query) {}

    Filter compile(const TermSyntax& term, Place place)
    {
        const Place loosened = std::max(place, Place::Optional);
        switch (term.op) {
        case TermSyntax::Op::Component:
            return has(resolveComponent(m_world.schema(), term.name, term.offset), place);
        case TermSyntax::Op::Relationship:
            return relationship(term, place);
        case TermSyntax::Op::Maybe:
            compile(term.operands.front(), loosened);
            return {};
        case TermSyntax::Op::Not:
            return Filter::negation(compile(term.operands.front(), Place::Excluded));
        case TermSyntax::Op::And:
            return Filter::of(Filter::Op::All, compileAll(term.operands, place));
        case TermSyntax::Op::Or:
            return Filter::of(Filter::Op::Any, compileAll(term.operands, loosened));
        case TermSyntax::Op::Xor:
            break;
        }
        return Filter::of(Filter::Op::Odd, compileAll(term.operands, loosened));
    }

    std::vector<Filter> compileAll(const std::vector<TermSyntax>& terms, Place place)
    {
        std::vector<Filter> filters;
        filters.reserve(terms.size());
        for (const TermSyntax& term : terms)
            filters.push_back(compile(term, place));
        return filters;
    }

private:
    static void note(std::vector<TypeId>& types, TypeId type)
    {
        if (std::ranges::find(types, type) == types.end())
            types.push_back(type);
    }

    Filter has(TypeId type, Place place)
    {
        if (place != Place::Excluded && type != intrinsic::alive)
            note(m_query.fetched, type);
        if (place == Place::Required)
            note(m_query.required, type);
        return Filter::has(type);
    }

    Filter relationship(const TermSyntax& term, Place place)
    {
        const std::string typeName = relationshipTypeName(term.name);
        const bool isHierarchy = m_world.schema().candidates(typeName).empty() && shortName(term.name) == "ChildOf";
        const TypeId type = isHierarchy ? intrinsic::parent : resolveComponent(m_world.schema(), typeName, term.offset);
        if (!term.target)
            return has(type, place);
        const auto leadsToTarget = [type, targets = targetsOf(term),
                                    targetField = FieldPath{"target"}](const WorldView& world, EntityIndex index) {
            const auto isTarget = [&targets](const Ref& reference) {
                return reference && reference.type->kind == Kind::Entity &&
                       std::ranges::count(targets, *static_cast<const Entity*>(reference.data)) != 0;
            };
            const Ref pairs = FieldRef{type, {}}.at(world, index);
            for (std::size_t i = 0; pairs && i < pairs.childCount(); ++i) {
                if (isTarget(type == intrinsic::parent ? pairs.child(i) : pairs.child(i).at(targetField)))
                    return true;
            }
            return false;
        };
        return Filter::of(Filter::Op::All, {has(type, place), Filter::where(leadsToTarget)});
    }

    /// A target may also be something that the file referred to without holding it.
    [[nodiscard]] std::vector<Entity> targetsOf(const TermSyntax& term) const
    {
        const std::string name = term.target.value_or("");
        std::vector<Entity> targets;
        const std::vector<std::string>& unresolved = m_world.info().unresolvedReferences;
        for (std::uint32_t i = 0; i < unresolved.size(); ++i) {
            if (unresolved[i] == name || shortName(unresolved[i]) == name)
                targets.push_back({0, i + 1});
        }
        try {
            return {findEntity(m_world, name)};
        } catch (const Error& error) {
            if (targets.empty())
                throw QueryError(term.targetOffset, error.what());
        }
        return targets;
    }

    const WorldView& m_world;
    TextQuery& m_query;
};

} // namespace

TextQuery compileQuery(const WorldView& world, const QuerySyntax& syntax)
{
    TextQuery query;
    query.filter.operands = TermCompiler(world, query).compileAll(syntax.terms, TermCompiler::Place::Required);
    for (const ConditionSyntax& condition : syntax.conditions)
        query.filter.operands.push_back(detail::compileCondition(world, condition, query.required));
    return query;
}

TextQuery compileQuery(const WorldView& world, std::string_view text)
{
    return compileQuery(world, parseQuery(text));
}

} // namespace orrery
