#pragma once

#include "inspector/analysis/causes/Causes.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "tests/analysis/FlowWorlds.h"
#include "tests/support/Recorded.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace orrery::test {

/// A Lua world whose scripts may write anything. P, Q and R and the resource G have x and y, as has the event Hit.
struct CausedWorld : Recorded {
    /// The systems are called S0, S1 and so on. Each is a query, which may be empty, and a body.
    CausedWorld(const QString& entities, const QList<std::pair<QString, QString>>& scripts)
    {
        QJsonArray systems;
        for (const auto& [query, body] : scripts) {
            QJsonObject system{{"name", QString("S%1").arg(systems.size())},
                               {"lua", body},
                               {"writes", QJsonArray{"P", "Q", "R", "G", "Hit", "Bag"}}};
            if (!query.isEmpty())
                system["query"] = query;
            systems << system;
        }
        const QString text = R"({"orrery": 1, "plugins": ["lua"],
            "components": [{"name": "P", %1}, {"name": "Q", %1}, {"name": "R", %1}, {"name": "Tag"},
                {"name": "Bag", "fields": [{"name": "items", "type": "list", "of": {%1}}]}],
            "resourceTypes": [{"name": "G", %1}], "eventTypes": [{"name": "Hit", %1}],
            "resources": {"G": {"x": 3, "y": 4}}, "entities": [%2], "systems": %3})";
        const QString fields = R"("fields": [{"name": "x", "type": "i32"}, {"name": "y", "type": "i32"}])";
        const QString warnings =
            load(registry, text.arg(fields, entities, QJsonDocument(systems).toJson()).toStdString(),
                 flow::catalog().host({}));
        if (!warnings.isEmpty())
            throw Error(warnings.toStdString());
        start();
    }

    void runWithoutFailure(int frames)
    {
        run(frames);
        if (const QString failures = failuresOf(registry); !failures.isEmpty())
            throw Error(failures.toStdString());
    }

    [[nodiscard]] std::vector<CausedValue> causesOf(Entity entity, std::string_view field) const
    {
        return findCauses(flow::catalog(), timeline(), timeline().size() - 1, subject(entity, field),
                          {.most = 100'000});
    }

    /// "2.P.x", with 0 for a resource.
    [[nodiscard]] QString nameOf(const CausedValue& cause) const
    {
        return QString::number(cause.subject.entity.index) + '.' + toQt(cause.subject.field.text(registry.schema()));
    }

    /// "2.P.x=5 S0@3", where frame 0 is the start.
    [[nodiscard]] QString labelOf(const CausedValue& cause) const
    {
        return QString("%1=%2 %3@%4")
            .arg(nameOf(cause), toQt(valueJson(registry, cause.change.after.value_or(Value()))),
                 toQt(cause.change.author.system))
            .arg(cause.change.frame);
    }
};

} // namespace orrery::test
