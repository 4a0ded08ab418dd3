#pragma once

// Ways to spell out what a world holds, so that a test can write the expected answer as text.

#include "tests/support/Worlds.h"

namespace orrery::test {

/// As "2,4v1,5".
inline QString ids(const std::vector<Entity>& entities)
{
    QStringList texts;
    for (const Entity entity : entities)
        texts << QString::fromStdString(toText(entity));
    return texts.join(',');
}

template <class... Terms>
QString ids(const Query<Terms...>& query)
{
    return ids(query.entities());
}

/// The message of the Error that the work throws, provided that the world saves as it did before.
inline QString refusalOf(Registry& registry, const std::function<void()>& work)
{
    const QString before = saved(registry);
    const QString message = errorOf(work);
    return saved(registry) == before ? message : "the world changed";
}

/// The failures since the last call, one a line.
inline QString failuresOf(Registry& registry)
{
    QStringList texts;
    for (const Failure& failure : registry.schedule().takeFailures())
        texts << QString::fromStdString(failure.text());
    return texts.join('\n');
}

inline void runFrames(Registry& registry, int count = 1)
{
    for (int frame = 0; frame < count; ++frame)
        registry.schedule().runFrame();
}

/// The events of a type with a `value`, as "entity:value" in the order they are read.
template <class T>
QString eventsIn(const EventRead<T>& events)
{
    QStringList texts;
    events.each([&](Entity entity, const T& event) { texts << QString("%1:%2").arg(ids({entity})).arg(event.value); });
    return texts.join(' ');
}

/// What left a persistent query, as "entity:value".
template <class T>
QString lastValues(const std::vector<Removed<T>>& removed)
{
    QStringList texts;
    for (const Removed<T>& gone : removed)
        texts << QString("%1:%2").arg(ids({gone.entity})).arg(gone.value->value);
    return texts.join(' ');
}

} // namespace orrery::test

/// The statement must throw an Error that contains the text, and leave the world as it was.
#define VERIFY_REFUSED(registry, part, ...)                                                                            \
    VERIFY_CONTAINS(::orrery::test::refusalOf(registry, [&] { static_cast<void>(__VA_ARGS__); }), part)
