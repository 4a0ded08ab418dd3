#pragma once

#include "ecs/stream/RecordingFile.h"
#include "tests/support/Recorded.h"

#include <random>

/// A small lockstep game, which can be played with other ids, with rollbacks and with a bug.
namespace orrery::test::peer {

struct Unit {
    int net = 0;
    int hp = 100;
    Entity foe;
    Entity lastShot; ///< It is dead most of the time.
};
ORRERY_REFLECT(Unit, net, hp, foe, lastShot)

struct Shot {
    Entity by;
    int life = 2;
};
ORRERY_REFLECT(Shot, by, life)

/// They begin alike, and the game takes whichever comes first.
struct Pebble {
    int takenAt = 0;
};
ORRERY_REFLECT(Pebble, takenAt)

struct Camera {
    float zoom = 1;
};
ORRERY_REFLECT(Camera, zoom)

struct Clock {
    int now = 0;
};
ORRERY_REFLECT(Clock, now)

struct Tick {
    int number = 0;
};
ORRERY_REFLECT(Tick, number)

struct Input {
    int push = 0;
};
ORRERY_REFLECT(Input, push)

struct Plan {
    int frames = 20;
    int attachAt = 0;        ///< The recorder sees the frames after this one.
    bool countsAnew = false; ///< The recording counts its frames from there.
    unsigned shuffle = 0;    ///< Seeds the order in which the entities are made.
    bool hasCamera = false;
    std::map<int, int> rollbacks = {}; ///< After that frame, so many are run on a wrong input and taken back.
    int wrongInput = 9;
    bool hidesRollbacks = false; ///< They leave the count of frames alone, as in a game on another engine.
    int lastRerun = 0;           ///< It ends with a rollback of this many frames, which are not run again.
    int bugAt = -1;              ///< In this frame Move also lifts unit 2.
    int mendAt = -1;             ///< In this frame it puts that unit back.
    int liftAt = -1;             ///< In this frame Lift, which only such a game has, lifts unit 0.
};

class Game {
public:
    explicit Game(Plan plan) : m_plan(std::move(plan))
    {
        populate();
        addSystems();
        for (int frame = 0; frame < m_plan.frames; ++frame) {
            if (frame == m_plan.attachAt)
                attach();
            if (m_plan.rollbacks.contains(frame))
                mispredict(m_plan.rollbacks.at(frame));
            runFrame(frame % 3);
        }
        if (m_plan.lastRerun != 0)
            mispredict(m_plan.lastRerun);
        m_world.collect();
    }

    [[nodiscard]] Timeline timeline() const { return m_world.timeline(); }

    /// Returns the path.
    [[nodiscard]] QString save(const QString& path) const
    {
        RecordingFile file(path.toStdString());
        const Timeline all = timeline();
        for (std::size_t i = 0; i < all.size(); ++i)
            file.add(all[i]);
        file.finish();
        return path;
    }

private:
    static constexpr int unitCount = 4;

    void populate()
    {
        Registry& registry = m_world.registry;
        registry.addResource<Clock>();
        registry.addResource<Input>();
        if (m_plan.hasCamera)
            registry.spawn(Camera(), Position());
        std::array<Entity, unitCount + 3> entities;
        std::ranges::generate(entities, [&registry] { return registry.createBare(); });
        if (m_plan.shuffle != 0) {
            // Not std::shuffle, which differs between libraries.
            std::minstd_rand random(m_plan.shuffle);
            for (std::size_t i = entities.size(); i > 1; --i)
                std::swap(entities[i - 1], entities[random() % i]);
        }
        for (std::size_t i = 0; i < entities.size(); ++i) {
            if (i >= unitCount) {
                registry.add(entities[i], Pebble());
                continue;
            }
            registry.add(entities[i], Position{10 * static_cast<float>(i), 0});
            registry.add(entities[i], Unit{static_cast<int>(i), 100, entities[(i + 1) % unitCount], {}});
        }
    }

    void addSystems()
    {
        Registry& registry = m_world.registry;
        registry.addSystem("Count", [](ResWrite<Clock> clock) { ++clock->now; });
        registry.addSystem("Move",
                           [this](const Query<Position, const Unit>& rows, ResRead<Clock> clock, ResRead<Input> input) {
                               rows.each([&](Position& at, const Unit& unit) {
                                   at.x += static_cast<float>(input->push);
                                   if (unit.net == 2 && (clock->now == m_plan.bugAt || clock->now == m_plan.mendAt))
                                       at.y = clock->now == m_plan.bugAt ? 0.5F : 0;
                               });
                           });
        registry.addSystem(
            "Fire", [](const Query<Entity, const Position, const Unit>& rows, ResRead<Clock> clock, Commands commands) {
                rows.each([&](Entity entity, const Position& at, const Unit& unit) {
                    if ((clock->now + (unit.net % 2)) % 4 == 0)
                        commands.spawn(Shot{entity}, Position{0, at.y});
                });
            });
        registry.addSystem("Hit",
                           [](const Query<Entity, const Position, Shot>& rows, Write<Unit> units, Commands commands) {
                               rows.each([&](Entity entity, const Position& at, Shot& shot) {
                                   units.require(shot.by).lastShot = entity;
                                   if (--shot.life != 0)
                                       return;
                                   units.require(units.require(shot.by).foe).hp -= at.y == 0 ? 1 : 5;
                                   commands.destroy(entity);
                               });
                           });
        if (m_plan.liftAt >= 0) {
            registry.addSystem("Lift", [this](const Query<Position, const Unit>& rows, ResRead<Clock> clock) {
                rows.each([&](Position& at, const Unit& unit) {
                    at.y += unit.net == 0 && clock->now == m_plan.liftAt ? 1.F : 0.F;
                });
            });
        }
        registry.addSystem("Take", [](const Query<Pebble>& rows, ResRead<Clock> clock) {
            bool wantsOne = clock->now % 7 == 0;
            rows.each([&](Pebble& pebble) {
                if (pebble.takenAt == 0 && std::exchange(wantsOne, false))
                    pebble.takenAt = clock->now;
            });
        });
    }

    void restore(const Snapshot& world, std::uint64_t frame)
    {
        ScheduleState schedule = world.schedule();
        schedule.frame = frame;
        m_world.registry.restore(Snapshot(world, schedule, {}, {}));
    }

    void attach()
    {
        if (m_plan.countsAnew)
            restore(*m_world.registry.capture(), 0);
        m_world.start();
    }

    void mispredict(int frames)
    {
        const SnapshotPtr saved = m_world.registry.capture();
        for (int frame = 0; frame < frames; ++frame)
            runFrame(m_plan.wrongInput);
        restore(*saved, (m_plan.hidesRollbacks ? m_world.registry.capture() : saved)->schedule().frame);
    }

    void runFrame(int push)
    {
        m_world.registry.resource<Input>().push = push;
        m_world.registry.schedule().runFrame();
    }

    Plan m_plan;
    Recorded m_world;
};

} // namespace orrery::test::peer
