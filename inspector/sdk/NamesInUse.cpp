#include "inspector/sdk/NamesInUse.h"

#include "ecs/query/Renaming.h"
#include "ecs/query/TextQuery.h"
#include "ecs/runtime/Registry.h"
#include "ecs/storage/FrozenColumn.h"
#include "ecs/world/Snapshot.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>
#include <QRegularExpression>

namespace orrery {
namespace {

struct NamesWords {
    Q_DECLARE_TR_FUNCTIONS(NamesInUse)
};

/// Each with what a message calls it.
std::vector<std::pair<QString, std::string>> queriesIn(const Snapshot& world, const Catalog* catalog)
{
    std::vector<std::pair<QString, std::string>> queries;
    for (const SavedQuery& query : world.info().queries)
        queries.emplace_back(NamesWords::tr("The saved query %1").arg(toQt(query.name)), query.text);
    for (const auto& query : world.persistentQueries())
        queries.emplace_back(NamesWords::tr("The persistent query %1").arg(toQt(query->name)), query->query.text);
    for (const SystemInfo& system : world.schedule().systems) {
        if (catalog && catalog->scriptKindOf(system) && !system.queries.empty())
            queries.emplace_back(NamesWords::tr("The query of %1").arg(toQt(system.name)), system.queries.front().text);
    }
    return queries;
}

std::string problemOf(const WorldView& world, const std::string& query)
{
    try {
        checkQuery(world, parseQuery(query), QueryUse::Search);
        return {};
    } catch (const QueryError& error) {
        return error.what();
    }
}

/// For asking what a query means once one type is otherwise. It has no values of that type.
FrozenView withType(const Snapshot& world, TypeId type, TypeInfo info)
{
    detail::BoundSchema types = *world.sharedTables()->types;
    types.schema.replace(type, std::move(info));
    detail::FrozenTables tables{std::make_shared<const detail::BoundSchema>(std::move(types)),
                                world.sharedTables()->columns};
    tables.columns[indexOf(type)] = std::make_shared<const detail::FrozenColumn>();
    return {std::make_shared<const detail::FrozenTables>(std::move(tables)), world.sharedInfo()};
}

QStringList brokenQueries(const Snapshot& before, const WorldView& after, const Renaming* renaming,
                          const Catalog* catalog)
{
    QStringList sentences;
    for (const auto& [name, text] : queriesIn(before, catalog)) {
        if (const std::string problem = problemOf(after, renaming ? renaming->inQuery(text) : text);
            !problem.empty() && problemOf(before, text).empty())
            sentences << NamesWords::tr("%1 no longer works: %2.").arg(name, toQt(problem));
    }
    return sentences;
}

} // namespace

ScriptDefinition renamedScript(ScriptDefinition script, const SystemKind& kind, const Renaming& renaming)
{
    if (kind.rename && !renaming.empty())
        kind.rename(script, renaming);
    return script;
}

QStringList namesLeftBehind(const Snapshot& world, const Redefinition& change, const Catalog* catalog)
{
    const Renaming renaming = renamingOf(world, change);
    QStringList sentences = brokenQueries(
        world, withType(world, change.type, detail::planMigrations(world, change).front().info), &renaming, catalog);
    for (const SystemInfo& system : world.schedule().systems) {
        const SystemKind* kind = catalog && !renaming.empty() ? catalog->scriptKindOf(system) : nullptr;
        if (!kind)
            continue;
        const QString name = toQt(system.name);
        if (!kind->rename) {
            sentences << NamesWords::tr("%1 keeps the old names, since its language cannot change them.").arg(name);
            continue;
        }
        ScriptDefinition script = ScriptDefinition::of(system.definition, kind->key);
        for (const ScriptProblem& left : kind->rename(script, renaming)) {
            const QString piece =
                left.handler.empty() ? name : NamesWords::tr("%1, handler %2").arg(name, toQt(left.handler));
            sentences << NamesWords::tr("%1, line %2: %3.").arg(piece, QString::number(left.line), toQt(left.message));
        }
    }
    return sentences;
}

QStringList usesOf(const Snapshot& world, TypeId type, const Catalog* catalog)
{
    QStringList sentences =
        brokenQueries(world, withType(world, type, Schema::deletedType(world.schema()[type].role)), nullptr, catalog);
    // A script declares no access to a type that it only queues.
    const QRegularExpression word("\\b" + QRegularExpression::escape(toQt(world.schema().displayName(type))) +
                                  R"((\s*=[^=]|["']))");
    for (const SystemInfo& system : world.schedule().systems) {
        const SystemKind* kind = catalog ? catalog->scriptKindOf(system) : nullptr;
        if (std::ranges::count(system.access.reads, type) + std::ranges::count(system.access.writes, type) != 0 ||
            (kind && toQt(ScriptDefinition::of(system.definition, kind->key).body).contains(word)))
            sentences
                << NamesWords::tr("The system %1 uses %2.").arg(toQt(system.name), toQt(world.schema()[type].name));
    }
    return sentences;
}

} // namespace orrery
