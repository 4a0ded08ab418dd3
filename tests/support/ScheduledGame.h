#pragma once

#include "ecs/base/Bytes.h"
#include "ecs/base/Entity.h"

#include <vector>

namespace orrery::test {

/// Writes the plain recording of a game whose engine has schedules, and systems of its own.
class ScheduledGame {
public:
    enum class Type : std::uint8_t { Alive = 1, Health, Enemy, Brain, Clock };

    // The engine prints these as 12v0, 13v0 and 20v3.
    static constexpr Entity hero{13};
    static constexpr Entity orc{14};
    static constexpr Entity imp{21, 3};

    ScheduledGame()
    {
        message(1, text(R"({"imported": {"countsFromZero": true, "idPacking": "inverted index",
            "queries": {"hasNoMainQuery": true},
            "hints": {"threads": "One <b>at a time</b>.", "places": "Turn on places.", "names": "Turn on names.",
                      "fields": "It is not reflected."}}})"));
        declare(Type::Alive, 3, R"({"name": "orrery.Entity"})");
        declare(Type::Health, 0, R"({"name": "engine::Health", "fields": [{"name": "hp", "type": "u8"}],
                                     "imported": {"builtIn": true}})");
        declare(Type::Enemy, 0, R"({"name": "game::Enemy"})");
        declare(Type::Brain, 0, R"({"name": "game::Brain", "type": "opaque"})");
        declare(Type::Clock, 1, R"({"name": "engine::Clock<()>", "fields": [{"name": "ticks", "type": "u8"}]})");
        message(3, text(R"json({"systems": [
            {"name": "tick", "schedule": "First", "builtIn": true, "path": "engine::tick"},
            {"name": "idle", "schedule": "First", "builtIn": true, "path": "engine::idle", "exclusive": true},
            {"name": "hurt", "schedule": "Update", "path": "game::combat::strike", "writes": [2], "queries": [
                {"text": "Health, Not(Enemy)"}, {"text": "Health, Enemy", "needsCode": ["Changed<Health>"]}]},
            {"name": "heal", "schedule": "Update", "path": "game::heal", "queries": [{"text": "Health"}]},
            {"name": "spawn", "schedule": "Update", "path": "game::heal"},
            {"name": "rest", "schedule": "Last", "builtIn": true, "queries": [{"text": "Enemy, Brain"}]}]})json"));
        row(Type::Health, hero, "\x09");
        row(Type::Brain, hero);
        row(Type::Health, orc, "\x09");
        row(Type::Enemy, orc);
    }

    std::string bytes{"\x89ORRERY\r\n\x1A\n\2\0\0\0\0", 16};

    /// `hurt` writes at a place of its own for the orc. `heal` is skipped in frames 2 and 3. The commands of `spawn`
    /// make the imp in frame 1, and destroy it in frame 2.
    static std::string threeFrames()
    {
        ScheduledGame game;
        for (char frame = 1; frame <= 3; ++frame) {
            game.message(4, {frame});
            game.row(Type::Clock, {}, {frame});
            game.place(Type::Clock, "time.rs:1:1", {Entity()});
            game.endSystem("tick");
            game.endSystem("idle");
            game.row(Type::Health, hero, {static_cast<char>(9 - frame)});
            game.row(Type::Health, orc, {static_cast<char>(9 + frame)});
            game.place(Type::Health, "main.rs:5:9", {orc});
            game.place(Type::Health, "main.rs:4:9");
            game.endSystem("hurt");
            game.skip("heal", frame == 1 ? "" : "its run condition was false");
            if (frame == 1)
                game.endSystem("heal");
            game.endSystem("spawn");
            if (frame == 1)
                game.row(Type::Health, imp, "\x01");
            else
                game.message(7, id(imp));
            game.place(Type::Alive, frame == 1 ? "spawn.rs:7:5" : "spawn.rs:8:5", {imp});
            if (frame != 1)
                game.place(Type::Health, "only for writes");
            game.endSystem("commands of spawn", "spawn");
            game.endSystem("rest");
            game.endSystem("commands of rest", "rest");
            game.message(10, "");
        }
        game.message(15, "");
        return game.bytes;
    }

    void message(std::uint64_t tag, const std::string& payload)
    {
        detail::ByteWriter out;
        out.varint(tag);
        out.text(payload);
        bytes += out.bytes;
    }

    void declare(Type type, char role, std::string_view json) { message(2, number(type) + role + text(json)); }
    void row(Type type, Entity entity, const std::string& value = {}) { message(5, number(type) + id(entity) + value); }
    void skip(const std::string& system, const std::string& reason) { message(19, text(system) + text(reason)); }

    void place(Type type, const std::string& where, const std::vector<Entity>& entities = {})
    {
        std::string payload = number(type) + text(where);
        for (const Entity entity : entities)
            payload += id(entity);
        message(18, payload);
    }

    void endSystem(const std::string& name, const std::string& origin = {}, char thread = 0)
    {
        message(9, text(name) + std::string{'\0', '\x64', thread, '\0', '\0'} + text(origin));
    }

private:
    static std::string number(Type type) { return {static_cast<char>(type)}; }

    static std::string text(std::string_view content)
    {
        detail::ByteWriter out;
        out.text(content);
        return out.bytes;
    }

    static std::string id(Entity entity)
    {
        detail::ByteWriter out;
        out.fixed(entity);
        return out.bytes;
    }
};

} // namespace orrery::test
