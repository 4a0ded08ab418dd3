#pragma once

#include "inspector/files/PluginLoader.h"
#include "inspector/sdk/Catalog.h"
#include "tests/support/Recorded.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

/// Small Lua worlds, for tests of how data flows between systems.
namespace orrery::test::flow {

inline const Catalog& catalog()
{
    static const std::unique_ptr<Catalog> filled = [] {
        auto made = std::make_unique<Catalog>();
        if (!fillCatalog(*made).isEmpty())
            throw Error("a plugin did not load");
        return made;
    }();
    return *filled;
}

/// Without a query it runs once in each frame. `writes` has spaces between its names.
inline QJsonObject script(const QString& name, const QString& query, const QString& writes, const QString& code,
                          QJsonObject settings = {})
{
    settings["name"] = name;
    if (!query.isEmpty())
        settings["query"] = query;
    settings["writes"] = QJsonArray::fromStringList(writes.split(' ', Qt::SkipEmptyParts));
    settings["lua"] = code;
    return settings;
}

inline QJsonObject syncPoint()
{
    return {{"name", "Sync"}, {"sync", true}};
}

/// The entities are 1{Old, A, B, C, P}, 2{Old, A, B} and 3{Old, A, Mark}. R is a resource and E an event.
inline QByteArray worldOf(const QJsonArray& systems)
{
    return R"({"orrery": 1, "plugins": ["lua"], "components": [{"name": "Old"}, {"name": "Mark"},
        {"name": "A", "fields": [{"name": "v", "type": "i32"}]}, {"name": "B", "fields": [{"name": "v", "type": "i32"}]},
        {"name": "C", "fields": [{"name": "v", "type": "i32"}]}, {"name": "To", "fields": [{"name": "e", "type": "entity"}]},
        {"name": "P", "fields": [{"name": "x", "type": "i32"}, {"name": "y", "type": "i32"}]}],
      "resourceTypes": [{"name": "R", "fields": [{"name": "v", "type": "i32"}]}], "resources": {"R": {}},
      "eventTypes": [{"name": "E", "fields": [{"name": "v", "type": "i32"}]}],
      "entities": [
        {"id": 1, "name": "one", "components": {"Old": {}, "A": {"v": 1}, "B": {"v": 10}, "C": {}, "P": {}}},
        {"id": 2, "components": {"Old": {}, "A": {"v": 2}, "B": {"v": 20}}},
        {"id": 3, "components": {"Old": {}, "A": {"v": 3}, "Mark": {}}}],
      "systems": )" +
           QJsonDocument(systems).toJson() + '}';
}

struct Run : Recorded {
    Run(const QByteArray& text, int frames, std::size_t budget = History::defaultBudget)
    {
        if (const QString warnings = load(registry, text.toStdString(), catalog().host({})); !warnings.isEmpty())
            throw Error(warnings.toStdString());
        registry.schedule().setExecutor(makeExecutor(1));
        start(budget);
        run(frames);
    }
};

} // namespace orrery::test::flow
