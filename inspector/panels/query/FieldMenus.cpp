#include "inspector/panels/query/FieldMenus.h"

#include "ecs/query/FieldRef.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/panels/query/Chips.h"
#include "inspector/panels/query/ComposerPart.h"
#include "inspector/panels/query/EntityWord.h"
#include "inspector/panels/query/ExpressionShapes.h"
#include "inspector/sdk/Session.h"
#include "inspector/sdk/ValueText.h"

#include <QMenu>

#include <set>

namespace orrery {
namespace {

std::function<bool(const Type&)> typesFitting(FieldMenus::Wanted wanted)
{
    return [wanted](const Type& type) {
        switch (wanted) {
        case FieldMenus::Wanted::Values:
            return isVectorType(type) || (type.kind != Kind::Struct && type.kind != Kind::Opaque);
        case FieldMenus::Wanted::Numbers:
            return type.isNumber() || type.isSequence() || isVectorType(type) || type.kind == Kind::Any;
        case FieldMenus::Wanted::Vectors:
            return isVectorType(type);
        case FieldMenus::Wanted::Lists:
            return type.isSequence() || type.kind == Kind::Any;
        case FieldMenus::Wanted::Texts:
            return type.kind == Kind::String || type.kind == Kind::Any;
        default:
            return type.size != 0 && type.kind != Kind::Opaque;
        }
    };
}

/// The whole type, its leaves and all between them, each before its parts.
std::vector<FieldPath> fittingPaths(const Type& type, const std::function<bool(const Type&)>& fits)
{
    std::vector<FieldPath> paths;
    std::set<FieldPath> seen;
    for (const FieldPath& leaf : leafPaths(type)) {
        for (std::ptrdiff_t steps = 0; steps <= std::ssize(leaf); ++steps) {
            FieldPath path(leaf.begin(), leaf.begin() + steps);
            if (seen.insert(path).second && fits(*typeAt(type, path)))
                paths.push_back(std::move(path));
        }
    }
    return paths;
}

/// The sources of the terms that give that type a value, as a condition spells them. A plain term's is empty.
void collectSources(const std::vector<TermSyntax>& terms, const Schema& schema, TypeId type,
                    std::vector<std::string>& sources)
{
    for (const TermSyntax& term : terms) {
        if (term.op != TermSyntax::Op::Not)
            collectSources(term.operands, schema, type, sources);
        const std::string name = term.op == TermSyntax::Op::Relationship ? relationshipTypeName(term.name) : term.name;
        if (!term.namesType() || schema.candidates(name, schema[type].role) != std::vector{type})
            continue;
        std::string source = term.source.up || term.source.entity ? toText(term.source) : "";
        if (std::ranges::count(sources, source) == 0)
            sources.push_back(std::move(source));
    }
}

OperandSyntax operandAfter(OperandSyntax start, const OperandSyntax& rest)
{
    start.words.insert(start.words.end(), rest.words.begin(), rest.words.end());
    return start;
}

OperandSyntax entityOperand(const WorldView& world, Entity entity)
{
    OperandSyntax operand;
    operand.words = {entityWord(world, entity)};
    operand.namesEntity = true;
    return operand;
}

/// Empty unless it is a field of the match itself.
std::optional<TypeId> componentReadBy(const Schema& schema, const ExpressionSyntax& expression)
{
    if (expression.op != ExpressionSyntax::Op::Operand || expression.operand.namesEntity)
        return std::nullopt;
    try {
        return resolveField(schema, expression.operand).type;
    } catch (const QueryError&) {
        return std::nullopt;
    }
}

/// Says so where a vector or a list stands for a number.
QString numberTitle(const Schema& schema, TypeId holder, const OperandSyntax& field, const QString& title)
{
    const Type* type = typeAt(*schema[holder].type, std::span(field.words).subspan(1));
    if (type && isVectorType(*type))
        return FieldMenus::tr("Length of %1").arg(title);
    return type && type->isSequence() ? FieldMenus::tr("Size of %1").arg(title) : title;
}

} // namespace

FieldMenus::FieldMenus(ComposerPart& part, const Session& session, QuerySyntax& query, Use use)
    : m_part(part), m_session(session), m_query(query), m_use(use)
{
}

TypePtr FieldMenus::typeOf(const ExpressionSyntax& expression) const
{
    return expressionType(m_session.world(), m_query, expression);
}

void FieldMenus::addAll(QMenu& menu, Wanted wanted, const Choose& choose) const
{
    addLazyMenu(menu, tr("Of a Resource"), [*this, wanted, choose](QMenu& fields) {
        addAfter(fields, {}, offeredTypes(m_session.world(), Role::Resource), wanted, choose);
    });
    addLazyMenu(menu, tr("Of Another Entity"), [*this, wanted, choose](QMenu& entities) {
        addEntities(entities, std::nullopt, [&](const QString& title, const SnapshotPtr& world, Entity entity) {
            addLazyMenu(entities, title, [*this, wanted, choose, world, entity](QMenu& fields) {
                if (const WorldView& now = m_session.world(); now.isAlive(entity))
                    addAfter(fields, entityOperand(*world, entity), now.componentsOf(entity), wanted, choose);
            });
        });
    });
    addLazyMenu(menu, tr("Through a Reference"), [*this, wanted, choose](QMenu& references) {
        addEachOwn(
            references, [](const Type& type) { return type.kind == Kind::Entity; },
            [*this, wanted, choose](QMenu& into, const QString& title, const OperandSyntax& field,
                                    const Holder& holder) {
                addLazyMenu(into, title, [*this, wanted, field, then = withTermOf(holder, choose)](QMenu& fields) {
                    addFieldsBehind(fields, field, wanted, then);
                });
            });
    });
    menu.addSeparator();
    addOwn(menu, wanted, choose);
}

void FieldMenus::addOwn(QMenu& menu, Wanted wanted, const Choose& choose) const
{
    if (wanted == Wanted::Components) {
        addAfter(menu, {}, offeredTypes(m_session.world(), Role::Component), wanted, choose);
        return;
    }
    addEachOwn(
        menu, typesFitting(wanted),
        [*this, wanted, choose](QMenu& into, const QString& title, const OperandSyntax& field, const Holder& holder) {
            m_part.addChange(
                into,
                wanted == Wanted::Numbers ? numberTitle(m_session.world().schema(), holder.type, field, title) : title,
                [field, then = withTermOf(holder, choose)] { then(ExpressionSyntax::of(field)); });
        });
}

void FieldMenus::addFieldsBehind(QMenu& menu, const OperandSyntax& reference, Wanted wanted, const Choose& choose) const
{
    addAfter(menu, reference, offeredTypes(m_session.world(), Role::Component), wanted, choose);
}

void FieldMenus::addDistances(QMenu& menu, const Choose& choose) const
{
    addEachOwn(menu, isVectorType,
               [*this, choose](QMenu& into, const QString& title, const OperandSyntax& field, const Holder& holder) {
                   addLazyMenu(into, title, [*this, field, then = withTermOf(holder, choose)](QMenu& ends) {
                       addDistancesFrom(ends, ExpressionSyntax::of(field), then);
                   });
               });
}

void FieldMenus::addDistancesFrom(QMenu& menu, const ExpressionSyntax& vector, const Choose& choose) const
{
    const auto measureTo = [vector, choose](const ExpressionSyntax& end) {
        choose(ExpressionSyntax::of(ExpressionSyntax::Op::Distance, {vector, end}));
    };
    m_part.addChange(menu, tr("To a Point"), [*this, vector, measureTo] {
        const TypePtr type = typeOf(vector);
        const std::size_t parts = type && isVectorType(*type) ? std::max(type->fields.size(), type->count) : 2;
        measureTo(ExpressionSyntax::of(ExpressionSyntax::Op::Tuple, std::vector(parts, constantExpression(0))));
    });
    if (const std::optional<TypeId> type = componentReadBy(m_session.world().schema(), vector)) {
        addEntities(menu, type, [&](const QString& title, const SnapshotPtr& world, Entity entity) {
            m_part.addChange(menu, title, [world, entity, measureTo, field = vector.operand] {
                measureTo(ExpressionSyntax::of(operandAfter(entityOperand(*world, entity), field)));
            });
        });
    }
}

void FieldMenus::addEntityNames(QMenu& menu, const Choose& choose) const
{
    addEntities(menu, std::nullopt, [&](const QString& title, const SnapshotPtr& world, Entity entity) {
        m_part.addChange(menu, title,
                         [world, entity, choose] { choose(constantExpression(entityWord(*world, entity))); });
    });
}

std::vector<FieldMenus::Holder> FieldMenus::ownHolders() const
{
    const Schema& schema = m_session.world().schema();
    std::vector<TypeId> all(schema.withRole(Role::Component).begin(), schema.withRole(Role::Component).end());
    std::vector<TypeId> offered = offeredTypes(m_session.world(), Role::Component);
    for (const TypeId type : {intrinsic::name, intrinsic::parent}) {
        if (schema.candidates(shortName(schema[type].name)).empty()) {
            all.push_back(type);
            offered.push_back(type);
        }
    }
    std::vector<Holder> holders;
    for (const TypeId type : all) {
        std::vector<std::string> sources;
        collectSources(m_query.terms, schema, type, sources);
        for (const std::string& source : sources)
            holders.push_back({.type = type, .source = sources.size() > 1 ? source : ""});
    }
    for (const TypeId type : offered) {
        if (std::ranges::count(holders, type, &Holder::type) == 0)
            holders.push_back({.type = type, .lacksTerm = true});
    }
    return holders;
}

FieldMenus::Choose FieldMenus::withTermOf(const Holder& holder, const Choose& choose) const
{
    if (!holder.lacksTerm || m_use != Use::Condition)
        return choose;
    return
        [&query = m_query, choose,
         term = TermSyntax::component(m_session.world().schema().displayName(holder.type))](ExpressionSyntax chosen) {
            query.terms.push_back(term);
            choose(std::move(chosen));
        };
}

/// The components that the terms name come first.
void FieldMenus::addEachOwn(QMenu& menu, const std::function<bool(const Type&)>& fits, const AddField& add) const
{
    const std::vector<Holder> holders = ownHolders();
    const auto others = std::ranges::find(holders, true, &Holder::lacksTerm);
    addEach(menu, {holders.begin(), others}, fits, add);
    for (const Holder& holder : std::span(holders.begin(), others))
        addPairData(menu, holder, fits, add);
    menu.addSeparator();
    addEach(menu, {others, holders.end()}, fits, add);
}

/// For a relationship, the fields of the pair that its term finds.
void FieldMenus::addPairData(QMenu& menu, const Holder& holder, const std::function<bool(const Type&)>& fits,
                             const AddField& add) const
{
    const Schema& schema = m_session.world().schema();
    const std::string name = schema.displayName(holder.type);
    const Type* data =
        relationshipIn(name).empty() ? nullptr : typeAt(*schema[holder.type].type, FieldPath{"0", "data"});
    for (FieldPath& path : data ? fittingPaths(*data, fits) : std::vector<FieldPath>()) {
        OperandSyntax field;
        field.words = std::move(path);
        field.words.emplace(field.words.begin(), relationshipIn(name));
        field.source = holder.source;
        add(menu, plainMenuText(toText(field)), field, holder);
    }
}

/// Where the fields are many, each holder gets a submenu.
void FieldMenus::addEach(QMenu& menu, const std::vector<Holder>& holders, const std::function<bool(const Type&)>& fits,
                         const AddField& add) const
{
    constexpr std::size_t mostListed = 40;
    const Schema& schema = m_session.world().schema();
    std::vector<std::vector<FieldPath>> paths;
    paths.reserve(holders.size());
    std::size_t count = 0;
    for (const Holder& holder : holders)
        count += paths.emplace_back(fittingPaths(*schema[holder.type].type, fits)).size();
    for (std::size_t i = 0; i < holders.size(); ++i) {
        const std::string name = schema.displayName(holders[i].type);
        const bool folds = count > mostListed && holders.size() > 1 && paths[i].size() > 1;
        QMenu& into = folds ? *menu.addMenu(plainMenuText(fieldText(name, {}, holders[i].source))) : menu;
        for (const FieldPath& path : paths[i]) {
            OperandSyntax field;
            field.words = path;
            field.words.insert(field.words.begin(), name);
            field.source = holders[i].source;
            add(into, plainMenuText(toText(field)), field, holders[i]);
        }
    }
}

void FieldMenus::addAfter(QMenu& menu, const OperandSyntax& start, const std::vector<TypeId>& types, Wanted wanted,
                          const Choose& choose) const
{
    const auto add = [&](QMenu& into, const QString& title, const OperandSyntax& field, const Holder& /*holder*/) {
        m_part.addChange(into, title,
                         [choose, whole = operandAfter(start, field)] { choose(ExpressionSyntax::of(whole)); });
    };
    std::vector<Holder> holders;
    holders.reserve(types.size());
    for (const TypeId type : types)
        holders.push_back({.type = type});
    if (wanted != Wanted::Components) {
        addEach(menu, holders, typesFitting(wanted), add);
        return;
    }
    for (const Holder& holder : holders) {
        OperandSyntax component;
        component.words = {m_session.world().schema().displayName(holder.type)};
        add(menu, plainMenuText(toText(component)), component, holder);
    }
}

/// The selected one, and then those with names.
void FieldMenus::addEntities(QMenu& menu, std::optional<TypeId> held, const AddEntity& add) const
{
    constexpr std::size_t mostListed = 200;
    const SnapshotPtr& world = m_session.moment().world;
    if (world->isAlive(m_session.current()))
        add(tr("The Selected Entity"), world, m_session.current());
    else
        menu.addAction(tr("The Selected Entity"))->setEnabled(false);
    menu.addSeparator();
    std::vector<Entity> named;
    for (PageIndex page = 0; page < world->pageCount() && named.size() <= mostListed; ++page) {
        if (const PageMask* names = world->presence(intrinsic::name, page)) {
            names->forEachSlot([&](std::uint32_t slot) {
                if (const EntityIndex index = (page * pageSize) + slot; !held || world->actualType(*held, index))
                    named.push_back(world->entityAt(index));
            });
        }
    }
    const bool areTooMany = named.size() > mostListed;
    named.resize(std::min(named.size(), mostListed));
    std::ranges::stable_sort(named, {}, [&world](Entity entity) { return world->nameOf(entity); });
    for (const Entity entity : named)
        add(plainMenuText(referenceText(*world, entity).toStdString()), world, entity);
    if (areTooMany)
        menu.addAction(tr("For any other, select it first"))->setEnabled(false);
}

} // namespace orrery
