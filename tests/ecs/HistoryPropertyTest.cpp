#include "ecs/history/Breakpoint.h"
#include "ecs/history/Diff.h"
#include "ecs/json/JsonWriter.h"
#include "tests/support/Property.h"
#include "tests/support/Recorded.h"
#include "tests/support/TapeFiles.h"

namespace orrery::test {
namespace {

/// The recorded world runs freely, rewinds and forks. Its twin only ever steps forwards on one thread, with no
/// recorder, and is copied value by value after each step; for a fork it is built again from the start.
class HistoryPropertyTest : public QObject {
    Q_OBJECT

    using Change = std::function<void(Registry&)>;

    struct DeepCopy {
        std::map<std::pair<Entity, std::string>, Value> values;
        std::string file;
        std::string author; ///< The system that was stepped, "user", or empty for the end of a frame.
        Change change;      ///< What led to it.
    };

    static std::map<std::pair<Entity, std::string>, Value> valuesOf(const WorldView& world)
    {
        std::map<std::pair<Entity, std::string>, Value> values;
        world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            const Entity entity = world.entityAt(index);
            values[{entity, "parent"}] = world.parentOf(entity);
            for (const TypeId type : world.componentsOf(entity))
                values[{entity, world.schema()[type].name}] = world.valueOf(entity, type).read();
        });
        for (const TypeId type : world.schema().withRole(Role::Resource))
            values[{Entity(), world.schema()[type].name}] = world.resourceValue(type).read();
        return values;
    }

    static void stir(int& into, int number) { into = ((into * 3) + number + 1) % 7; }

    static void addSystemOfKind(Registry& registry, int kind, std::uint32_t rate)
    {
        const auto add = [&](const char* name, auto function) {
            registry.addSystem(name, function).inBatchesOf(2).atRate(rate);
        };
        if (kind == 0) {
            add("AFromB", [](const Query<A, const B>& rows) {
                rows.splitThreads([](A& a, const B& b) { stir(a.value, b.value); });
            });
        } else if (kind == 1) {
            add("BFromA", [](const Query<B, const A>& rows) {
                rows.splitThreads([](B& b, const A& a) { stir(b.value, a.value); });
            });
        } else if (kind == 2) {
            add("Count", countUp);
        } else if (kind == 3) {
            add("Note", [](const Query<Link>& rows) {
                rows.each([](Link& link) { link.notes.resize((link.notes.size() + 1) % 3, "note"); });
            });
        } else if (kind == 4) {
            add("Shout", [](const Query<Entity, const A>& rows, EventWrite<B> events) {
                rows.splitThreads([&](Entity entity, const A& a) { events.raise(entity, {a.value}); });
            });
        } else if (kind == 5) {
            add("Listen", [](EventRead<B> events, ResWrite<A> total) {
                events.each([&](Entity, const B& b) { stir(total->value, b.value); });
            });
        } else {
            addStructuralSystem(registry, kind);
        }
    }

    static void addStructuralSystem(Registry& registry, int kind)
    {
        if (kind == 6) {
            registry.addSystem("Breed", [](const Query<Entity, const B>& rows, Commands commands) {
                rows.each([&](Entity parent, const B& b) {
                    if (b.value % 4 == 0)
                        commands.spawn(A{b.value}, Parent{parent});
                });
            });
        } else if (kind == 7) {
            registry.addSystem("Cull", [](const Query<Entity, const A>& rows, Commands commands) {
                rows.each([&](Entity entity, const A& a) {
                    if (a.value % 5 == 4)
                        commands.destroy(entity);
                });
            });
        } else if (kind == 8) {
            registry.schedule().addSync();
        } else if (kind == 9) {
            registry.addSystem("Undeclared", [](Registry& world) { world.visit([](B& b) { stir(b.value, 2); }); });
        } else {
            registry
                .addSystem("Throw",
                           [](const Query<B>& rows, Commands commands) {
                               rows.each([](B& b) { ++b.value; });
                               commands.spawn(A{1});
                               throw Error("on purpose");
                           })
                .once();
        }
    }

    static Change randomWorld()
    {
        const auto kinds = *rc::gen::resize(8, rc::gen::container<std::vector<int>>(number(11)));
        const auto seeds = *rc::gen::resize(12, rc::gen::container<std::vector<int>>(number(64)));
        const bool inMap = *number(2) == 1;
        return [=](Registry& registry) {
            registry.registerComponent<A>();
            registry.registerComponent<B>({.storage = inMap ? mapStorage() : vectorStorage()});
            registry.registerComponent<Link>();
            registry.addResource<A>();
            registry.persistentQuery<const B>();
            for (std::size_t i = 0; i < seeds.size(); ++i) {
                // Every other one lies on a later page.
                const Entity entity{static_cast<EntityIndex>(i % 2 == 0 ? i + 1 : pageSize + i)};
                registry.createAt(entity);
                editOfKind(1 + (seeds[i] % 3), entity, seeds[i])(registry);
                editOfKind(1 + (seeds[i] / 3 % 3), entity, seeds[i] / 2)(registry);
            }
            for (std::size_t i = 0; i < kinds.size(); ++i)
                addSystemOfKind(registry, kinds[i], i % 3 == 2 ? 2 : 1);
        };
    }

    static Change editOfKind(int kind, Entity entity, int value)
    {
        return [=](Registry& registry) {
            if (kind == 0 || !registry.isAlive(entity))
                registry.spawn(A{value}, B{value});
            else if (kind == 1)
                registry.add(entity, A{value});
            else if (kind == 2)
                registry.add(entity, B{value});
            else if (kind == 3)
                registry.add(entity, Link{entity, {std::string(40, 'x')}});
            else if (kind == 4)
                registry.remove<A>(entity);
            else if (kind == 5)
                registry.destroy(entity);
            else
                registry.queueDestroy(entity);
        };
    }

    static rc::Gen<int> number(int limit) { return rc::gen::resize(100, rc::gen::inRange(0, limit)); }

    struct Twin {
        std::unique_ptr<Registry> registry = std::make_unique<Registry>();
        std::vector<DeepCopy> copies = {};

        void apply(const Change& change, std::string author)
        {
            registry->schedule().setExecutor(makeExecutor(1));
            change(*registry);
            copies.push_back({valuesOf(*registry), worldText(*registry->capture()), std::move(author), change});
        }

        void step()
        {
            const SystemInfo* next = registry->schedule().state().next();
            apply([](Registry& world) { world.schedule().step(); }, next ? next->name : "");
        }

        void rebuildUpTo(std::size_t position)
        {
            Twin fresh;
            for (const DeepCopy& copy : std::span(copies).first(position + 1))
                fresh.apply(copy.change, copy.author);
            *this = std::move(fresh);
        }
    };

    static void checkMoments(const Timeline& timeline, const std::vector<DeepCopy>& copies)
    {
        RC_ASSERT(timeline.back()->position + 1 == copies.size());
        for (std::size_t index = 0; index < timeline.size(); ++index) {
            const DeepCopy& copy = copies[timeline[index]->position];
            RC_ASSERT(textOf(timeline[index]) == copy.file);
            RC_ASSERT_FALSE(valuesOf(*timeline[index]) != copy.values);
        }
    }

    static void checkBlame(const Timeline& timeline, const std::vector<DeepCopy>& copies, Entity entity)
    {
        const auto valueIn = [entity](const DeepCopy& copy) {
            const auto found = copy.values.find({entity, "A"});
            return found == copy.values.end() ? "-" : toJson(*found->second.find("value"));
        };
        std::vector<std::string> expected;
        for (std::size_t index = 1; index < timeline.size(); ++index) {
            const DeepCopy& before = copies[timeline[index - 1]->position];
            const DeepCopy& after = copies[timeline[index]->position];
            if (valueIn(before) == valueIn(after))
                continue;
            std::string author = after.author;
            if (&before + 1 != &after)
                author = "unknown";
            else if (author.empty() || author.starts_with("Sync"))
                author = valueIn(before) == "-" ? "Breed" : "a destroy";
            expected.push_back(std::to_string(timeline[index]->position) + ' ' + author + ' ' + valueIn(before) + ' ' +
                               valueIn(after));
        }
        std::vector<std::string> found;
        for (const Revision& revision : blame(timeline, Subject::named(timeline.back()->schema(), entity, "A.value"))) {
            const Author& by = revision.author;
            std::string author = by.text();
            if (by.queued && by.system.starts_with("Breed"))
                author = "Breed";
            else if (by.queued && (by.system.starts_with("Cull") || by.kind == Author::Kind::User))
                author = "a destroy";
            found.push_back(std::to_string(revision.position) + ' ' + author + ' ' +
                            (revision.before ? toJson(*revision.before) : "-") + ' ' +
                            (revision.after ? toJson(*revision.after) : "-"));
        }
        RC_ASSERT(found == expected);
    }

    /// What each step changes, and where the searches stop, as text.
    static std::vector<std::string> answersOf(const Timeline& timeline)
    {
        std::vector<std::string> answers;
        for (std::size_t index = 1; index < timeline.size(); ++index) {
            const MomentPtr earlier = timeline[index - 1];
            const MomentPtr later = timeline[index];
            const Diff step(*earlier, *later);
            std::string& answer = answers.emplace_back(later->cause.text() + " +" + ids(step.added()).toStdString() +
                                                       " -" + ids(step.removed()).toStdString());
            for (const Diff::Entry& change : step.changed())
                answer += ' ' + toText(change.entity) + step.fieldName(change);
            for (const auto trace = later->trace(); const SystemRun& run : trace->runs) {
                for (const BatchRun& batch : run.batches)
                    answer += ' ' + run.name + ids(run.entitiesOf(batch)).toStdString();
            }
        }
        using enum Breakpoint::Kind;
        for (const Breakpoint& breakpoint : std::vector<Breakpoint>{{StartsMatching, "A where A.value == 3"},
                                                                    {StartsMatching, "Not(B)"},
                                                                    {FieldChanges, "B.value", {1}},
                                                                    {Spawn, "A"},
                                                                    {Destroy, "Link"},
                                                                    {AfterSystem, "Count"}}) {
            for (const Direction direction : {Direction::Forwards, Direction::Backwards}) {
                const std::optional<BreakpointHit> hit =
                    searchBreakpoints({&breakpoint, 1}, timeline, timeline.size() / 2, direction).hit;
                answers.push_back(hit ? std::to_string(hit->position) + hit->what : "none");
            }
        }
        return answers;
    }

    static std::vector<std::string> blameIn(const Timeline& timeline, const std::set<Entity>& entities)
    {
        std::vector<std::string> answers;
        for (const Entity entity : entities) {
            for (const char* field : {"A.value", entity.isNull() ? "A" : "Link.notes"}) {
                for (const Revision& change :
                     blame(timeline, Subject::named(timeline.back()->schema(), entity, field))) {
                    answers.push_back(std::to_string(change.position) + change.author.text() +
                                      toText(change.author.cascadeFrom) + toJson(change.before.value_or("-")) +
                                      toJson(change.after.value_or("-")));
                }
            }
        }
        return answers;
    }

    /// Against those moments, all of them in memory.
    static void checkSame(const Timeline& read, std::span<const MomentPtr> moments, const std::set<Entity>& entities)
    {
        const Timeline expected({moments.begin(), moments.end()});
        RC_ASSERT(read.size() == expected.size());
        for (std::size_t index = 0; index < read.size(); ++index) {
            RC_ASSERT(read[index]->position == expected[index]->position);
            RC_ASSERT(textOf(read[index]) == textOf(expected[index]));
            RC_ASSERT(read.indexAtFrame(expected[index]->frame()) == expected.indexAtFrame(expected[index]->frame()));
        }
        RC_ASSERT(read.firstUnbroken() == expected.firstUnbroken());
        RC_ASSERT(answersOf(read) == answersOf(expected));
        RC_ASSERT(blameIn(read, entities) == blameIn(expected, entities));
    }

    /// From the history itself, from a file with many keyframes and no cache, and from a clip of that.
    static void checkRecordings(const Timeline& timeline, const std::set<Entity>& entities)
    {
        std::vector<MomentPtr> moments;
        moments.reserve(timeline.size());
        for (std::size_t index = 0; index < timeline.size(); ++index)
            moments.push_back(timeline[index]);
        checkSame(timeline, moments, entities);

        const auto every = static_cast<std::uint64_t>(2 + *number(12));
        const std::string bytes =
            packed(timeline, [every](const RecordedMoment& moment) { return moment.position % every == 1; });
        const Timeline file = Recording(ByteSource::inMemory(bytes), 0).timeline();
        checkSame(file, moments, entities);

        const auto anyFrame = [&] {
            return moments[static_cast<std::size_t>(*number(static_cast<int>(moments.size())))]->frame();
        };
        const auto [first, last] = std::minmax({anyFrame(), anyFrame()});
        const auto begin = std::ranges::lower_bound(moments, first, {}, &RecordedMoment::frame);
        const auto end = std::ranges::upper_bound(moments, last, {}, &RecordedMoment::frame);
        checkSame(readBack(clipOf(file, first, last)), {begin - (begin == moments.begin() ? 0 : 1), end}, entities);
    }

    static void actAtRandom(Recorded& world, Twin& twin, std::vector<DeepCopy>& abandoned)
    {
        const int action = *number(10);
        if (action < 3) {
            world.run();
            do {
                twin.step();
            } while (twin.registry->schedule().state().inFrame);
        } else if (action < 5) {
            world.step();
            twin.step();
        } else if (action < 8) {
            const int kind = *number(7);
            const Entity entity = world.registry.entityAt(static_cast<EntityIndex>(1 + *number(6)));
            const Change change = editOfKind(kind, entity, *number(9));
            const MomentPtr before = world.history->last();
            world.edit([&] { change(world.registry); });
            if (world.history->last() != before)
                twin.apply(change, "user");
        } else if (action == 8) {
            const std::uint64_t position =
                world.timeline()[static_cast<std::size_t>(*number(static_cast<int>(world.timeline().size())))]
                    ->position;
            abandoned = position + 1 == twin.copies.size() ? abandoned : twin.copies;
            world.forkAt(position);
            twin.rebuildUpTo(position);
        } else if (world.history->abandoned().size() != 0) {
            world.history->swapFutures();
            world.recorder->returnTo(world.history->last());
            std::swap(twin.copies, abandoned);
            twin.rebuildUpTo(twin.copies.size() - 1);
        }
    }

private Q_SLOTS:
    void everyMomentEqualsADeepCopyAndBlameAgrees()
    {
        const auto executor = makeExecutor(3);
        const QTemporaryDir folder;
        int onDisk = 0;
        VERIFY_PROPERTY([&] {
            const Change setUp = randomWorld();
            Recorded world;
            setUp(world.registry);
            world.registry.schedule().setExecutor(executor);
            const int place = *number(3);
            world.start(std::array<std::size_t, 3>{History::defaultBudget, 120'000, 30'000}.at(
                static_cast<std::size_t>(place)));
            if (place == 2)
                world.storeIn(folder.path());
            Twin twin;
            twin.apply(setUp, "");
            std::vector<DeepCopy> abandoned;
            for (int left = *number(20); left > 0; --left)
                actAtRandom(world, twin, abandoned);

            world.history->settle(true);
            RC_ASSERT(place == 1 || world.timeline().size() == twin.copies.size());
            onDisk += world.history->storeState().diskBytes != 0 ? 1 : 0;
            checkMoments(world.timeline(), twin.copies);
            if (const Timeline future = world.history->abandoned(); future.size() != 0)
                checkMoments(future, abandoned);
            std::set<Entity> everAlive;
            for (const DeepCopy& copy : twin.copies) {
                for (const auto& [key, value] : copy.values)
                    everAlive.insert(key.first);
            }
            for (const Entity entity : everAlive)
                checkBlame(world.timeline(), twin.copies, entity);
            checkRecordings(world.timeline(), everAlive);
        });
        QVERIFY(onDisk != 0);
    }
};

ORRERY_SUITE(HistoryPropertyTest)

} // namespace
} // namespace orrery::test

#include "HistoryPropertyTest.moc"
