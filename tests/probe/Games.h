#pragma once

#include "ecs/json/JsonWriter.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "tests/support/Program.h"

namespace orrery::test {

inline QString testGame(const QString& name)
{
    return ORRERY_GAMES "/" + name;
}

/// A component's value, or without an entity a resource's.
inline QString recordedJson(const WorldView& world, const std::string& entity, std::string_view name)
{
    const TypeId type = world.schema().require(name, entity.empty() ? Role::Resource : Role::Component);
    const Ref value{world.schema()[type].type.get(),
                    world.valueAt(type, entity.empty() ? 0 : findEntity(world, entity).index)};
    return QString::fromStdString(toJson(value.read()));
}

/// Waits until the game has written its result there, which it does as it ends.
inline QByteArray resultIn(const QString& path)
{
    if (!QTest::qWaitFor([&path] { return QFile(path).size() > 0; }, 120'000))
        throw Error("the game did not run to its end");
    return contentsOf(path);
}

} // namespace orrery::test
