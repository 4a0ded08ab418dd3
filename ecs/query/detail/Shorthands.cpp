#include "ecs/query/detail/Shorthands.h"

#include "ecs/world/BuiltIns.h"

namespace orrery::detail {

std::optional<TermSyntax> withoutSpecialTarget(const TermSyntax& term, const Schema& schema, const EngineRules& rules)
{
    if (term.op != TermSyntax::Op::Relationship)
        return std::nullopt;
    TermSyntax plain = term;
    if (term.target.kind == EntitySyntax::Kind::None) {
        plain.target.kind = EntitySyntax::Kind::AnyOne;
        return TermSyntax::modifier(TermSyntax::Op::Not, {plain});
    }
    if (!rules.namePairs.contains(shortName(term.name) + ',' + shortName(term.target.name)))
        return std::nullopt;
    plain.op = TermSyntax::Op::Component;
    plain.name = schema.displayName(intrinsic::name);
    plain.target = {};
    return plain;
}

TermSyntax withoutPrefix(const TermSyntax& term, const WorldView& world, Entity model)
{
    TermSyntax plain = term;
    plain.prefix.clear();
    std::vector<TermSyntax> terms;
    for (const TypeId type : world.componentsOf(model)) {
        const TypeInfo& info = world.schema()[type];
        plain.name = info.name;
        if (info.meaning != Meaning::Inactive && relationshipIn(info.name).empty())
            terms.push_back(plain);
    }
    const bool needsAll = term.prefix == "and" || terms.empty();
    const bool needsNone = term.prefix == "not" && !terms.empty();
    TermSyntax whole = TermSyntax::modifier(needsAll ? TermSyntax::Op::And : TermSyntax::Op::Or, std::move(terms));
    return needsNone ? TermSyntax::modifier(TermSyntax::Op::Not, {std::move(whole)}) : whole;
}

std::vector<TermSyntax> childLookups(const TermSyntax& term)
{
    std::vector<TermSyntax> lookups;
    for (const EntitySyntax& end : {term.source.entity.value_or(EntitySyntax()), term.target}) {
        const std::string path = end.kind == EntitySyntax::Kind::Variable ? end.name : "";
        for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
            const std::string child = path.substr(0, path.find('.', dot + 1));
            TermSyntax lookup{.op = TermSyntax::Op::Relationship, .name = "ChildOf", .offset = end.offset};
            lookup.source.entity = {EntitySyntax::Kind::Variable, child};
            lookup.target = {EntitySyntax::Kind::Variable, path.substr(0, dot)};
            lookups.push_back(lookup);
            lookup.op = TermSyntax::Op::NameHas;
            lookup.target = {EntitySyntax::Kind::Text, child.substr(dot + 1)};
            lookup.isExact = true;
            lookups.push_back(std::move(lookup));
        }
    }
    return lookups;
}

} // namespace orrery::detail
