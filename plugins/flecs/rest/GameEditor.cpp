#include "plugins/flecs/rest/GameEditor.h"

#include "ecs/history/Blame.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/reflect/Convert.h"
#include "ecs/reflect/References.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Prefabs.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "plugins/flecs/BuiltInModules.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/ValueWriter.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace flecs {

using namespace orrery;

namespace {

[[noreturn]] void refuse(const QString& reason)
{
    throw Error(reason.toStdString());
}

/// Flecs prints ten decimals, of what may be a 32-bit float.
bool readsBackAlike(const Value& sent, const Value& read)
{
    if (const auto *list = sent.as<Value::List>(), *other = read.as<Value::List>(); list && other)
        return std::ranges::equal(*list, *other, readsBackAlike);
    if (const auto *object = sent.as<Value::Object>(), *other = read.as<Value::Object>(); object && other)
        return std::ranges::equal(*object, *other, readsBackAlike, &Value::Object::value_type::second,
                                  &Value::Object::value_type::second);
    if (!sent.isNumber() || !read.isNumber() || (sent.isInteger() && read.isInteger()))
        return sent == read;
    const double wanted = sent.toDouble().value_or(0);
    const double found = read.toDouble().value_or(0);
    return std::isfinite(wanted) ? std::abs(wanted - found) <= (std::abs(wanted) * 2e-7) + 1e-10
                                 : numberText(sent) == numberText(read);
}

std::optional<Entity> entityAtPath(const WorldView& world, std::string_view path)
{
    std::optional<Entity> found;
    world.forEachHolder(intrinsic::name, [&](EntityIndex index) {
        const Entity entity = world.entityAt(index);
        if (path.ends_with(world.nameOf(entity)) && entityPath(world, entity) == path)
            found = entity;
    });
    return found;
}

/// A mismatch for `Outcome`, unless all of the entities pass the test.
template <class Test>
auto expectOfAll(std::vector<Entity> entities, Test test, QString otherwise)
{
    return [entities = std::move(entities), test, otherwise = std::move(otherwise)](const FrozenView& world) {
        return std::ranges::all_of(entities, [&](Entity entity) { return test(world, entity); }) ? QString()
                                                                                                 : otherwise;
    };
}

} // namespace

QString GameEditor::whyNotOtherEdits()
{
    return tr("Flecs's protocol cannot do that. It sets values, adds and removes components, spawns, reparents and "
              "destroys, and has no undo.");
}

GameEditor::Outcome GameEditor::operator()(const edit::SetFields& set) const
{
    const TypeInfo& info = m_world.schema()[set.type];
    const std::string component = componentOf(set.type);
    const bool isSingleton = info.role == Role::Resource;
    const Entity owner = isSingleton ? entityAtPath(m_world, info.name).value_or(Entity()) : set.entity;
    const Ref before = isSingleton ? m_world.resourceValue(set.type) : m_world.valueOf(owner, set.type);
    if (!before || owner.isNull())
        refuse(tr("The game has no such %1.").arg(toQt(info.name)));
    Box after = Box::copyOf(info.type, before.data);
    std::vector<FieldPath> paths;
    for (const auto& [path, value] : set.values) {
        underPath(info.name, [&, &part = path, &given = value] { assignPart(after, part, given); });
        paths.push_back(path);
    }
    const Value row = verify({owner}).front();
    if (relationshipIn(info.name).empty() || info.type->element->field("data"))
        m_guards.requireWritable(info.name);
    if (const std::string_view relationship = relationshipIn(info.name); !relationship.empty()) {
        const FieldPath& first = paths.at(0);
        if (first.size() > 1 && first[1] == "data")
            writePairData(owner, row, relationship, after.ref().at(FieldPath{first[0]}),
                          {first.begin() + 2, first.end()});
        else
            std::ranges::for_each(pairCalls(owner, relationship, before, after.ref()),
                                  [this](const Call& call) { write({call}); });
    } else if (const Value* held = row.find("components"); held && held->find(info.name)) {
        write({componentCall("PUT", owner, component, jsonOfParts(after.ref(), paths))});
    } else {
        refuse(tr("%1 no longer has %2.").arg(subject({owner}), toQt(info.name))); // Writing would add it again.
    }

    std::vector<std::pair<Subject, Value>> expected;
    expected.reserve(paths.size());
    for (const FieldPath& path : paths)
        expected.emplace_back(Subject{isSingleton ? Entity() : owner, {set.type, path}}, after.ref().at(path).read());
    const FieldRef changed{set.type, paths.size() == 1 ? paths.front() : FieldPath()};
    return {tr("Set %1 of %2").arg(toQt(changed.text(m_world.schema())), subject({owner})),
            [expected](const FrozenView& world) {
                for (const auto& [field, sent] : expected) {
                    if (const Ref now = field.in(world); !readsBackAlike(sent, now.read())) {
                        return tr("%1 reads back as %2, not %3. A system may have changed it since, or it did not fit")
                            .arg(toQt(field.field.text(world.schema())), now ? valueSummary(world, now) : tr("absent"),
                                 valueSummary(world, sent));
                    }
                }
                return QString();
            }};
}

GameEditor::Outcome GameEditor::operator()(const edit::Attach& attach) const
{
    const TypeInfo& info = m_world.schema()[attach.type];
    const std::string component = componentOf(attach.type);
    if (!relationshipIn(info.name).empty())
        refuse(tr("In Flecs a relationship cannot be added without a target."));
    const Value row = verify({attach.entity}).front();
    const std::vector<InheritedComponent> inherited = inheritedComponents(m_world, attach.entity);
    const auto source = std::ranges::find(inherited, attach.type, &InheritedComponent::type);
    const Box value = source == inherited.end()
                          ? makeBox(info.type)
                          : Box::copyOf(info.type, m_world.valueOf(source->from, attach.type).data);
    // Without a value, a C struct would be left uninitialised.
    const Value* held = row.find("components");
    const bool needsValue = info.type->size != 0 && info.type->kind != Kind::Opaque && !(held && held->find(info.name));
    if (needsValue)
        m_guards.requireWritable(info.name);
    write({componentCall("PUT", attach.entity, component, needsValue ? jsonOfParts(value.ref(), {{}}) : "")});
    return {tr("Attach %1 to %2").arg(toQt(info.name), subject({attach.entity})),
            expectOfAll(
                {attach.entity},
                [type = attach.type](const FrozenView& world, Entity entity) { return world.hasType(entity, type); },
                tr("it is not there"))};
}

GameEditor::Outcome GameEditor::operator()(const edit::Detach& detach) const
{
    const std::string component = componentOf(detach.type);
    std::ignore = verify({detach.entity});
    write({componentCall("DELETE", detach.entity, component)});
    return {tr("Remove %1 from %2").arg(toQt(m_world.schema()[detach.type].name), subject({detach.entity})),
            expectOfAll(
                {detach.entity},
                [type = detach.type](const FrozenView& world, Entity entity) { return !world.hasType(entity, type); },
                tr("it is still there"))};
}

GameEditor::Outcome GameEditor::operator()(const edit::Spawn& spawn) const
{
    if (spawn.count > mostAtOnce)
        refuse(tr("At most %1 entities can be spawned in a game at once.").arg(mostAtOnce));
    if (!spawn.parent.isNull())
        std::ignore = verify({spawn.parent});
    // The protocol creates only by name, and would hand back an entity that has it already.
    std::set<std::string_view> taken;
    m_world.forEachHolder(intrinsic::name,
                          [&](EntityIndex index) { taken.insert(m_world.nameOf(m_world.entityAt(index))); });
    std::vector<Call> calls;
    for (int number = 1; calls.size() < spawn.count; ++number) {
        if (const std::string name = "spawned_" + std::to_string(number); !taken.contains(name))
            calls.push_back({"GET", "entity/" + name});
    }
    if (std::ranges::count(m_client.sendAll(calls, m_stop), 404, &Reply::status) != std::ssize(calls))
        refuse(tr("The game has just made an entity of the name that a new one would get. Try again."));
    for (Call& call : calls)
        call.method = "PUT";
    std::vector<std::string> ids;
    std::vector<Call> adoptions;
    for (const Reply& reply : m_client.sendAll(calls, m_stop)) {
        const Value id = reply.json().take("id").value_or(Value());
        if (!id.as<std::string>())
            reply.throwUnexpected();
        ids.push_back(*id.as<std::string>());
        if (!spawn.parent.isNull())
            adoptions.push_back(
                {"PUT", "component/#" + ids.back(), {{"component", "(ChildOf," + referenceTo(spawn.parent) + ')'}}});
    }
    write(adoptions);
    const auto findMismatch = [ids](const FrozenView& world) {
        return std::ranges::all_of(ids, [&world](const std::string& id) { return entityWithId(world, id).has_value(); })
                   ? QString()
                   : tr("it is not there");
    };
    return {tr("Spawn %1").arg(Counts::entities(spawn.count)), findMismatch, ids};
}

GameEditor::Outcome GameEditor::operator()(const edit::Destroy& destroy) const
{
    const std::set<Entity> chosen(destroy.entities.begin(), destroy.entities.end());
    const auto goesWithAncestor = [&](Entity entity) {
        while (!(entity = m_world.parentOf(entity)).isNull() && !chosen.contains(entity)) {
        }
        return !entity.isNull();
    };
    m_world.forEachHolder(intrinsic::definition, [&](EntityIndex index) {
        if (const Entity type = m_world.entityAt(index); chosen.contains(type) || goesWithAncestor(type))
            requireOrdinary(type);
    });
    std::ignore = verify(destroy.entities);
    std::vector<Call> calls;
    for (const Entity entity : destroy.entities) {
        if (!goesWithAncestor(entity))
            calls.push_back({"DELETE", "entity/" + referenceTo(entity)});
    }
    write(calls);
    return {tr("Destroy %1").arg(subject(destroy.entities)),
            expectOfAll(
                destroy.entities, [](const FrozenView& world, Entity entity) { return !world.isAlive(entity); },
                tr("its id is in use again"))};
}

GameEditor::Outcome GameEditor::operator()(const edit::Reparent& reparent) const
{
    requireRoomUnder(reparent.parent, reparent.entities);
    std::vector<Entity> concerned = reparent.entities;
    if (!reparent.parent.isNull())
        concerned.push_back(reparent.parent);
    std::ignore = verify(concerned);
    std::vector<Call> calls;
    calls.reserve(reparent.entities.size());
    for (const Entity entity : reparent.entities) {
        calls.push_back(reparent.parent.isNull()
                            ? componentCall("DELETE", entity, "(ChildOf,*)")
                            : componentCall("PUT", entity, "(ChildOf," + referenceTo(reparent.parent) + ')'));
    }
    write(calls);
    return {tr("Reparent %1").arg(subject(reparent.entities)),
            expectOfAll(
                reparent.entities,
                [parent = reparent.parent](const FrozenView& world, Entity entity) {
                    return world.parentOf(entity) == parent;
                },
                tr("it has another parent"))};
}

std::vector<Value> GameEditor::verify(const std::vector<Entity>& entities) const
{
    if (entities.size() > mostAtOnce)
        refuse(tr("At most %1 entities of a game can be changed at once.").arg(mostAtOnce));
    std::vector<Call> calls;
    calls.reserve(entities.size());
    for (const Entity entity : entities)
        calls.push_back({"GET", "entity/" + referenceTo(entity), {{"entity_id", "true"}, {"values", "false"}}});
    std::vector<Value> rows;
    for (const Reply& reply : m_client.sendAll(calls, m_stop)) {
        const Entity entity = entities[rows.size()];
        Value& row = rows.emplace_back(reply.status == 404 ? Value() : reply.json());
        if (row.take("name") != Value(entityLabel(m_world, entity)) ||
            row.take("version").value_or(Value()) !=
                m_world.valueOf(entity, intrinsic::extra).at(sourceVersionPath()).read())
            refuse(tr("%1 no longer exists in the game, so nothing was changed.").arg(subject({entity})));
    }
    return rows;
}

void GameEditor::requireOrdinary(Entity entity) const
{
    if (m_world.hasType(entity, intrinsic::definition))
        refuse(tr("%1 defines a type. Moving or destroying it could crash the game.").arg(subject({entity})));
}

void GameEditor::requireRoomUnder(Entity parent, const std::vector<Entity>& children) const
{
    const std::optional<TypeId> parentComponent = m_world.schema().find("flecs.core.Parent");
    std::set<std::string_view> names;
    m_world.forEachHolder(intrinsic::name, [&](EntityIndex index) {
        if (const Entity other = m_world.entityAt(index);
            m_world.parentOf(other) == parent && std::ranges::count(children, other) == 0)
            names.insert(m_world.nameOf(other));
    });
    for (const Entity child : children) {
        requireOrdinary(child);
        if (parentComponent && m_world.hasType(child, *parentComponent))
            refuse(tr("%1 has its parent through flecs.core.Parent, which only the game can change.")
                       .arg(subject({child})));
        for (Entity above = parent; !above.isNull(); above = m_world.parentOf(above)) {
            if (above == child)
                refuse(tr("%1 cannot become its own ancestor.").arg(subject({child})));
        }
        if (const std::string_view name = m_world.nameOf(child); !name.empty() && !names.insert(name).second)
            refuse(tr("In Flecs two siblings cannot both be named %1.").arg(toQt(name)));
    }
}

void GameEditor::write(const std::vector<Call>& calls) const
{
    for (const Reply& reply : m_client.sendAll(calls, m_stop))
        reply.requireSuccess();
}

void GameEditor::writePairData(Entity entity, const Value& row, std::string_view relationship, const Ref& pair,
                               const FieldPath& path) const
{
    const Entity target = referencesIn(pair.at(FieldPath{"target"})).at(0);
    const std::string key = '(' + std::string(relationship) + ',' +
                            (target.isUnresolved() ? referenceTo(target) : entityPath(m_world, target)) + ')';
    if (const Value* held = row.find("components"); !held || !held->find(key))
        refuse(tr("%1 no longer has %2.").arg(subject({entity}), toQt(key)));
    write({componentCall("PUT", entity, '(' + identifierOf(relationship) + ',' + referenceTo(target) + ')',
                         jsonOfParts(pair.at(FieldPath{"data"}), {path}))});
}

Call GameEditor::componentCall(const char* method, Entity entity, std::string component, const std::string& value) const
{
    Call call{method, "component/" + referenceTo(entity), {{"component", std::move(component)}}};
    if (!value.empty())
        call.parameters.emplace_back("value", EditGuards::sendable(value));
    return call;
}

std::vector<Call> GameEditor::pairCalls(Entity entity, std::string_view relationship, const Ref& before,
                                        const Ref& after) const
{
    const auto pairsIn = [&](const Ref& list) {
        std::map<std::string, std::string> pairs;
        for (std::size_t i = 0; i < list.childCount(); ++i) {
            const Value target = list.child(i).at(FieldPath{"target"}).read();
            if (!target.as<Entity>() || target.as<Entity>()->isNull())
                refuse(tr("In Flecs a pair needs a target."));
            const Ref data = list.child(i).at(FieldPath{"data"});
            pairs['(' + identifierOf(relationship) + ',' + referenceTo(*target.as<Entity>()) + ')'] =
                data.read().isNull() ? "" : jsonOfParts(data, {{}});
        }
        return pairs;
    };
    const std::map<std::string, std::string> old = pairsIn(before);
    const std::map<std::string, std::string> wanted = pairsIn(after);
    std::vector<Call> calls;
    for (const auto& [pair, data] : wanted) {
        if (!old.contains(pair) || old.at(pair) != data)
            calls.push_back(componentCall("PUT", entity, pair, data));
    }
    for (const auto& [pair, data] : old) {
        if (!wanted.contains(pair))
            calls.push_back(componentCall("DELETE", entity, pair));
    }
    return calls;
}

std::string GameEditor::componentOf(TypeId type) const
{
    const TypeInfo& info = m_world.schema()[type];
    const std::string_view relationship = relationshipIn(info.name);
    const std::string_view path = relationship.empty() ? info.name : relationship;
    if (info.origin == Origin::BuiltIn)
        refuse(tr("%1 is Orrery's own, and no part of the game.").arg(toQt(info.name)));
    if ((isBuiltIn(path) && path != "flecs.core.Disabled") || std::ranges::count(idFlags, path) != 0)
        refuse(tr("%1 belongs to Flecs itself. Changing it could crash the game.").arg(toQt(info.name)));
    return relationship.empty() ? identifierOf(path) : '(' + identifierOf(path) + ",*)";
}

/// Flecs reads it as a term of a query, in which many names would not parse.
std::string GameEditor::identifierOf(std::string_view path) const
{
    static const QRegularExpression plain(R"(^[A-Za-z_][A-Za-z0-9_.]*$)");
    const std::optional<Entity> entity =
        plain.match(toQt(path)).hasMatch() ? std::nullopt : entityAtPath(m_world, path);
    return entity ? referenceTo(*entity) : std::string(path);
}

std::string GameEditor::referenceTo(Entity entity) const
{
    if (entity.isUnresolved())
        return idText(m_world, entity).substr(1);
    if (!entity.isNull() && !m_world.isAlive(entity))
        refuse(tr("That entity no longer exists in the game, so nothing was changed."));
    if (!entity.isNull())
        m_guards.requireCertainIdentity(m_world, entity);
    return entity.isNull() ? "#0" : '#' + idText(m_world, entity);
}

/// Flecs sets only the members that it is given, so the game keeps whatever it has written to the others since.
std::string GameEditor::jsonOfParts(const Ref& value, const std::vector<FieldPath>& paths) const
{
    if (value.type->kind != Kind::Struct || std::ranges::any_of(paths, &FieldPath::empty))
        return flecsJson(value, [this](Entity entity) { return referenceTo(entity); });
    std::string members;
    for (const Field& field : value.type->fields) {
        std::vector<FieldPath> within;
        for (const FieldPath& path : paths) {
            if (path.front() == field.name)
                within.emplace_back(path.begin() + 1, path.end());
        }
        if (!within.empty())
            members += (members.empty() ? "" : ",") + toJson(field.name) + ':' +
                       jsonOfParts(value.at(FieldPath{field.name}), within);
    }
    return '{' + members + '}';
}

QString GameEditor::subject(const std::vector<Entity>& entities) const
{
    return entities.size() == 1 ? toQt(entityLabel(m_world, entities.front())) : Counts::entities(entities.size());
}

} // namespace flecs
