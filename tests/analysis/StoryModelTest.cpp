#include "ecs/stream/Recording.h"
#include "ecs/stream/RecordingWriter.h"
#include "inspector/analysis/story/StoryRuns.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"
#include "tests/support/Property.h"
#include "tests/support/Recorded.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>

#include <set>

namespace orrery::test {
namespace {

/// Each script prints the commands that it queues. `t` is the row's target, which may be long dead.
constexpr std::array storyActions{
    R"(world:add(t, "A", {v = n}) print("add " .. t.id .. " A " .. n))",
    R"(world:remove(t, "A") print("remove " .. t.id .. " A"))",
    R"(world:add(t, "T", {}) print("add " .. t.id .. " T 0"))",
    R"(world:remove(t, "T") print("remove " .. t.id .. " T"))",
    R"(world:add(t, "Name", "n" .. n) print("add " .. t.id .. " Name n" .. n))",
    R"(world:destroy(t) print("destroy " .. t.id))",
    R"(world:add(entity, "Parent", t) print("add " .. entity.id .. " Parent " .. t.id))",
    R"(world:spawn{Aim = {at = t}} print("spawn " .. t.id))",
    R"(world:add(world:spawn{Aim = {at = t}}, "Parent", entity) print("spawn " .. t.id) print("add new Parent " .. entity.id))",
    R"(world:destroy(world:spawn{Aim = {at = t}}) print("spawn " .. t.id) print("destroy new"))"};

std::string randomStoryWorld(std::uint32_t seed)
{
    QRandomGenerator random(seed);
    QJsonArray systems{
        QJsonObject{{"name", "Tick"},
                    {"query", "A"},
                    {"writes", QJsonArray{"A"}},
                    {"lua", "if random(2) == 1 then A.v = A.v + 1 end if random(3) == 1 then A.w = frame end"}},
        QJsonObject{{"name", "Look"},
                    {"query", "Aim"},
                    {"writes", QJsonArray{"Aim"}},
                    {"lua", R"(for e in world:query("Aim") do if random(30) == 1 then Aim.at = e end end)"}}};
    for (int i = random.bounded(3, 8); i > 0; --i) {
        QString script = "local t, n = Aim.at, random(3)\n";
        for (int k = 0; k < 2; ++k)
            script +=
                QString("if random(9) == 1 then %1 end\n").arg(storyActions[random.generate() % storyActions.size()]);
        systems << QJsonObject{{"name", QString("Act%1").arg(i)}, {"query", "Aim"}, {"lua", script}};
    }
    systems.insert(random.bounded(static_cast<int>(systems.size()) + 1), QJsonObject{{"name", "Sync"}, {"sync", true}});
    QJsonArray entities;
    constexpr int count = 8;
    for (int id = 1; id <= count; ++id) {
        const int target = random.bounded(1, count + 1);
        QJsonObject entity{{"id", id},
                           {"components", QJsonObject{{"Aim", QJsonObject{{"at", target}}}, {"A", QJsonObject()}}}};
        if (const int parent = random.bounded(-2, id); parent > 0)
            entity["parent"] = parent;
        entities << entity;
    }
    QJsonObject world = QJsonDocument::fromJson(R"({"orrery": 1, "plugins": ["lua"], "components": [
        {"name": "A", "fields": [{"name": "v", "type": "i32"}, {"name": "w", "type": "i32"}]}, {"name": "T"},
        {"name": "Aim", "fields": [{"name": "at", "type": "entity"}]}]})")
                            .object();
    world["seed"] = random.bounded(1'000'000);
    world["systems"] = systems;
    world["entities"] = entities;
    return QJsonDocument(world).toJson().toStdString();
}

QString storyPartsText(const Value& value)
{
    if (const auto* entity = value.as<Entity>())
        return toQt(toText(*entity));
    if (const auto* text = value.as<std::string>())
        return toQt(*text);
    QStringList parts;
    if (const auto* object = value.as<Value::Object>()) {
        for (const auto& [key, part] : *object)
            parts << storyPartsText(part);
    }
    return value.isNumber() ? toQt(numberText(value)) : parts.join(',');
}

/// Works every story out from what the scripts printed, by the rules of the queue. It reads no queue and no credit.
class StoryModel {
public:
    std::map<Entity, QStringList> stories;
    std::map<Entity, std::set<Entity>> taken; ///< By each that was itself destroyed.

    explicit StoryModel(const Timeline& timeline) : m_world(valuesOf(*timeline.front()))
    {
        for (const auto& [entity, values] : m_world)
            stories[entity];
        for (std::size_t i = 1; i < timeline.size(); ++i) {
            const MomentPtr moment = timeline[i];
            m_position = moment->position;
            if (moment->cause.kind == Cause::Kind::FrameEnd || moment->cause.system == "Sync") {
                applyQueue(*timeline[i - 1]);
                RC_ASSERT(m_world == valuesOf(*moment));
            }
            for (const auto& [entity, values] : valuesOf(*moment)) {
                for (const auto& [type, value] : values)
                    put(entity, type, value, toQt(moment->cause.system));
            }
            for (const LogLine& line : moment->log)
                m_queue.emplace_back(toQt(line.system) + " (queued)", toQt(line.text).split(' '));
        }
    }

private:
    using Values = std::map<Entity, std::map<QString, QString>>;

    static Values valuesOf(const WorldView& world)
    {
        Values values;
        for (const Entity entity : world.holdersOf(intrinsic::alive)) {
            std::vector<TypeId> types = world.componentsOf(entity);
            types.insert(types.end(), {intrinsic::name, intrinsic::parent});
            for (const TypeId type : types) {
                if (world.hasType(entity, type))
                    values[entity][toQt(world.schema().displayName(type))] =
                        storyPartsText(world.valueOf(entity, type).read());
            }
        }
        return values;
    }

    static Entity idIn(const QString& text) { return parseEntity(text.toStdString()).value_or(Entity()); }

    void tell(Entity entity, const QString& author, const QString& what)
    {
        stories[entity] << QString("%1 %2: %3").arg(m_position).arg(author, what);
    }

    void put(Entity entity, const QString& type, const QString& value, const QString& author)
    {
        const QHash<QString, QStringList> fields{
            {"A", {"v", "w"}}, {"Aim", {"at"}}, {"Name", {"value"}}, {"Parent", {"entity"}}};
        const auto [held, isNew] = m_world[entity].try_emplace(type, value);
        const QStringList before = std::exchange(held->second, value).split(',');
        const QStringList after = value.split(',');
        if (m_fresh.contains(entity))
            return;
        if (isNew)
            tell(entity, author, QString("added %1 >%2").arg(type, value));
        for (qsizetype i = 0; i < after.size(); ++i) {
            if (before[i] != after[i])
                tell(entity, author, QString("changed %1.%2 %3>%4").arg(type, fields[type][i], before[i], after[i]));
        }
    }

    Entity parentOf(Entity entity)
    {
        return m_world.at(entity).contains("Parent") ? idIn(m_world[entity]["Parent"]) : Entity();
    }

    static QString valueIn(const QStringList& words)
    {
        return words[0] != "add" || words[2] == "T" ? QString() : words[3] + (words[2] == "A" ? ",0" : "");
    }

    void drop(Entity entity, const QStringList& words, const QString& author)
    {
        tell(entity, author, QString("dropped %1 %2 >%3").arg(words[0], words.value(2), valueIn(words)).simplified());
    }

    void add(Entity entity, const QStringList& words, const QString& author)
    {
        const QString& type = words[2];
        const QString value = valueIn(words);
        if (type == "Parent" && !m_world.contains(idIn(value))) {
            tell(idIn(value), author, "dropped child");
            return;
        }
        for (Entity above = type == "Parent" ? idIn(value) : Entity(); !above.isNull(); above = parentOf(above)) {
            if (above == entity)
                return;
        }
        put(entity, type, value, author);
    }

    void applyQueue(const WorldView& before)
    {
        Entity spawned;
        std::map<Entity, QString> doomed;
        for (const auto& [author, words] : std::exchange(m_queue, {})) {
            const Entity entity = words[1] == "new" ? spawned : idIn(words[1]);
            const qsizetype told = stories[entity].size();
            if (words[0] == "spawn") {
                do {
                    spawned = before.entityAt(spawned.index + 1);
                } while (before.isAlive(spawned));
                m_world[spawned]["Aim"] = words[1];
                m_fresh[spawned] = author;
            } else if (!m_world.contains(entity)) {
                drop(entity, words, author);
            } else if (words[0] == "add") {
                add(entity, words, author);
            } else if (words[0] == "destroy") {
                doomed.try_emplace(entity, author);
            } else if (const auto held = m_world[entity].extract(words[2])) {
                tell(entity, author, QString("removed %1 %2>").arg(words[2], held.mapped()));
            }
            if (words[0] != "spawn")
                m_applied.push_back({entity, author, words, stories[entity].mid(told)});
        }
        flush(doomed);
    }

    /// What came behind the destroy of `first` counts as dropped, but for a parent that may have doomed it.
    void dropLate(Entity entity, Entity first)
    {
        bool isLate = false;
        for (const auto& [target, author, words, lines] : m_applied) {
            if (isLate && target == entity && (first == entity || words.value(2) != "Parent")) {
                for (const QString& line : lines)
                    stories[entity].removeOne(line);
                drop(entity, words, author);
            }
            isLate = isLate || (target == first && words[0] == "destroy");
        }
    }

    void flush(const std::map<Entity, QString>& doomed)
    {
        std::vector<Entity> dead;
        for (const auto& [entity, values] : m_world) {
            Entity first = entity;
            while (!first.isNull() && !doomed.contains(first))
                first = parentOf(first);
            if (m_fresh.contains(entity)) {
                tell(entity, m_fresh[entity], "spawned >");
                for (const auto& [type, value] : first.isNull() ? values : std::map<QString, QString>())
                    tell(entity, m_fresh[entity], QString("added %1 >%2").arg(type, value));
            }
            if (first.isNull())
                continue;
            if (!m_fresh.contains(entity))
                dropLate(entity, first);
            tell(entity, doomed.at(first), first == entity ? "destroyed >" : "destroyed > with " + toQt(toText(first)));
            if (first != entity && !m_fresh.contains(entity))
                taken[first].insert(entity);
            dead.push_back(entity);
        }
        for (const Entity entity : dead)
            m_world.erase(entity);
        m_fresh.clear();
        m_applied.clear();
    }

    struct Applied {
        Entity entity;
        QString author;
        QStringList words;
        QStringList lines; ///< What it added to the entity's story.
    };

    Values m_world;
    std::vector<Applied> m_applied;
    std::vector<std::pair<QString, QStringList>> m_queue;
    std::map<Entity, QString> m_fresh; // Spawned by this application of the queue, and by whom.
    std::uint64_t m_position = 0;
};

QStringList storyLines(const Story& story)
{
    QStringList lines;
    for (const StoryEvent& event : story.events) {
        QStringList words{toQt(storyKindName(event.kind)), toQt(event.command), toQt(event.field),
                          storyPartsText(event.before.value_or(Value())) + '>' +
                              storyPartsText(event.after.value_or(Value()))};
        if (event.command.starts_with("Cannot give a child"))
            words = {"dropped child"};
        if (!event.author.cascadeFrom.isNull())
            words << "with " + toQt(toText(event.author.cascadeFrom));
        words.removeAll("");
        lines << QString("%1 %2: %3").arg(event.position).arg(toQt(event.author.text()), words.join(' '));
    }
    return lines;
}

class StoryModelTest : public QObject {
    Q_OBJECT

    /// In many chunks, so that queues wait across their ends.
    static std::string recordingOf(const Timeline& timeline)
    {
        std::string bytes;
        RecordingWriter writer([&bytes](std::string_view piece) { bytes += piece; });
        for (std::size_t i = 0; i < timeline.size(); ++i) {
            if (i % 13 == 12)
                writer.addKeyframe();
            writer.add(timeline[i]);
        }
        writer.finish();
        return bytes;
    }

    static void check(const Timeline& timeline, StoryModel& model, Entity entity)
    {
        const Story story = storyOf(timeline, entity);
        RC_ASSERT(std::ranges::is_sorted(story.events, {}, &StoryEvent::position));
        QStringList told = storyLines(story);
        QStringList& expected = model.stories[entity];
        told.sort();
        expected.sort();
        const auto [wrong, missed] = std::ranges::mismatch(told, expected);
        RC_ASSERT(told.value(wrong - told.begin()).toStdString() ==
                  expected.value(missed - expected.begin()).toStdString());
        const std::optional<Death> death = deathOf(timeline, entity, timeline.size() - 1);
        RC_ASSERT(story.deaths.size() == (death ? 1U : 0U));
        if (death && death->author().cascadeFrom.isNull()) {
            RC_ASSERT(death->moment->position == story.deaths.front().moment->position);
            RC_ASSERT(std::ranges::equal(death->takenAlong(), model.taken[entity]));
        }
        std::vector<std::size_t> folded;
        for (const StoryRun& run : foldStory(story))
            folded.insert(folded.end(), run.begin(), run.end());
        RC_ASSERT(folded.size() == story.events.size());
        RC_ASSERT(std::set(folded.begin(), folded.end()).size() == folded.size());
    }

private Q_SLOTS:
    void everyStoryIsWhatTheRulesOfTheQueueGive()
    {
        Catalog catalog;
        QCOMPARE(fillCatalog(catalog), QStringList());
        QString seen;
        VERIFY_PROPERTY([&] {
            Recorded world;
            load(world.registry,
                 randomStoryWorld(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()))),
                 catalog.host({}));
            world.start();
            for (int frame = 0; frame < 8 && world.registry.count(intrinsic::alive) < 30; ++frame) {
                world.run();
                for (const Failure& failure : world.registry.schedule().takeFailures())
                    RC_ASSERT((failure.source == Failure::Source::Command ? std::string() : failure.text()) ==
                              std::string());
            }
            StoryModel model(world.timeline());
            Recording recording(ByteSource::inMemory(recordingOf(world.timeline())));
            for (const auto& [entity, lines] : model.stories) {
                check(world.timeline(), model, entity);
                if (entity.index % 3 == 1) // Each reads the whole recording.
                    check(recording.timeline(), model, entity);
                seen += lines.join('\n') + '\n';
            }
        });
        for (const char* part :
             {"spawned", "added Name", "changed Name.value", "changed Parent.entity", "changed A.w", "removed T",
              "destroyed > with", "dropped add", "dropped remove", "dropped destroy", "dropped child"})
            QVERIFY2(seen.contains(part), part);
    }
};

ORRERY_SUITE(StoryModelTest)

} // namespace
} // namespace orrery::test

#include "StoryModelTest.moc"
