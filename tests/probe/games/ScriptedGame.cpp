// A game with an ECS of its own: FRAMES [slow|wide|again|crash|exit|endless|unframed|nonsense|engine|draw
// [FILE]]. FILE gets its result. In each frame, count adds 1 to the steps of every unit, and double sets twice to twice
// that.

#include "orrery_probe.h"

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace {

enum class Mood : std::uint8_t { Calm, Cross };

struct Spot {
    short x = 0;
    short y = 0;
};

struct Unit {
    int steps = 0;
    Mood mood = Mood::Calm;
    int twice = 0;
    const void* scratch = nullptr;
    signed level : 3 = 0;
    char code[4] = "ab"; // NOLINT(modernize-avoid-c-arrays)
};

struct Label {
    std::string text;
    std::vector<Spot> path;
    int rank = 0;
};

struct World {
    std::vector<std::uint32_t> ids;
    std::vector<Unit> units;
    Label label{"first", {{1, 2}}, 7};
};

template <class T>
void addType(const char* symbol, World& world, orrery_scanner* scan)
{
    orrery_type_desc description{};
    description.name = symbol + std::string_view(symbol).rfind(':') + 1;
    description.symbol = symbol;
    description.size = sizeof(T);
    description.scan = scan;
    description.context = &world;
    orrery_add_type(orrery_game, &description);
}

void attach(World& world)
{
    orrery_engine engine{};
    engine.id_size = 4;
    engine.index_bits = 32;
    engine.context = &world;
    engine.scan_entities = [](orrery_type* type, void* from) {
        orrery_rows(type, static_cast<World*>(from)->ids.data(), static_cast<World*>(from)->ids.size(), nullptr);
    };
    if (!orrery_start(&engine))
        return;
    orrery_field("text", &Label::text);
    orrery_field("path", &Label::path);
    addType<Unit>(orrery_detail::type_name<Unit>().c_str(), world, [](orrery_type* type, void* from) {
        const World& all = *static_cast<World*>(from);
        orrery_rows(type, all.ids.data(), all.ids.size(), all.units.data());
    });
    addType<Label>(orrery_detail::type_name<Label>().c_str(), world, [](orrery_type* type, void* from) {
        orrery_rows(type, static_cast<World*>(from)->ids.data(), 1, &static_cast<World*>(from)->label);
    });
}

void misbehave(const std::string& how)
{
    if (how == "crash") {
        std::puts("about to crash");
        std::ignore = std::raise(SIGKILL);
    } else if (how == "exit") {
        std::exit(3); // NOLINT(concurrency-mt-unsafe)
    } else if (how == "endless") {
        for (int turn = 0; turn < 30'000; ++turn)
            orrery_system("again");
        std::this_thread::sleep_for(std::chrono::seconds(15));
    } else if (how == "nonsense") {
        orrery_put_bytes(orrery_game, "\x05\x03\x7F\x01\x02", 5);
    }
}

/// Says what only the adapter of a large engine would, and asks for a function's name.
void speakAsEngine()
{
    const auto send = [](char tag, const std::string& json) {
        const std::string message =
            std::string{tag, static_cast<char>(json.size() + 1), static_cast<char>(json.size())} + json;
        orrery_put_bytes(orrery_game, message.data(), message.size());
    };
    send(1, R"({"imported": {"hints": {"threads": "One at a time.", "names": "No names.", "places": "No places."}}})");
    send(
        3,
        R"({"systems": [{"name": "count", "builtIn": true}, {"name": "point", "builtIn": true}, {"name": "double"}]})");
    std::printf("%s\n", orrery_function_at(orrery_game, reinterpret_cast<const void*>(&addType<Spot>)));
}

/// Two frames with shapes in every place where one can be drawn.
void draw()
{
    orrery_draw_text(0, 0, 0, ORRERY_SYSTEM_COLOR, "before %s", "all");
    orrery_system("aim");
    orrery_draw_line(1, 2, 3, 4, 5, 6, 0x000000);
    std::thread([] { orrery_draw_arrow(0, 0, 0, -1, 0.5, 0, 0xFF8800); }).join();
    orrery_system("hit");
    orrery_draw_box(1, 1, 0, 2, 4, 0, ORRERY_SYSTEM_COLOR);
    orrery_end_system();
    orrery_draw_text(0, 0, 0, ORRERY_SYSTEM_COLOR, "between systems");
    orrery_system("rest");
    orrery_end_system();
    orrery_draw_sphere(7, 8, 9, 2, 0x80FFFFFF);
    orrery_end_frame();
    orrery_draw_text(0, 0, 0, ORRERY_SYSTEM_COLOR, "between frames");
    orrery_system("aim");
    orrery_system("flood");
    for (int count = 0; count < 100'002; ++count)
        orrery_draw_sphere(count, 0, 0, 1, ORRERY_SYSTEM_COLOR);
    orrery_end_frame();
    orrery_draw_text(0, 0, 0, ORRERY_SYSTEM_COLOR, "after all");
}

World makeWorld(std::uint32_t count)
{
    World world;
    for (std::uint32_t id = 1; id <= count; ++id)
        world.ids.push_back(id);
    world.units.resize(count);
    return world;
}

} // namespace

int main(int argc, char** argv)
{
    const std::vector<std::string> words(argv, argv + argc);
    const long frames = std::strtol(argv[1], nullptr, 10);
    const std::string how = argc > 2 ? words[2] : "";
    World world = makeWorld(how == "wide" ? 100'000 : 3);
    World next = makeWorld(2);
    int score = 0;
    attach(world);
    orrery_watch("Score", score);
    if (how == "draw")
        draw();
    for (long frame = 1; frame <= frames; ++frame) {
        World& now = how == "again" && frame > 2 ? next : world;
        if (how == "again" && frame == 3)
            attach(next);
        orrery_system("count");
        for (Unit& unit : now.units)
            ++unit.steps;
        if (frame == 2)
            std::puts("counted <b>two</b>");
        orrery_system("point");
        now.units.back().scratch = &words[static_cast<std::size_t>(frame % 2)];
        if (frame % 4 == 0) {
            orrery_system("rename");
            now.label.text += '!';
            now.label.path.push_back({3, 4});
            orrery_log("renamed in frame %ld", frame);
        }
        orrery_system("double");
        for (Unit& unit : now.units)
            unit.twice = 2 * unit.steps;
        if (frame == 3)
            misbehave(how);
        if (how != "unframed")
            orrery_end_frame();
        if (how == "engine" && frame == 1)
            speakAsEngine();
        score += 10;
        if (how == "slow")
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    std::printf("steps %d\n", world.units.front().steps);
    if (argc > 3)
        std::ofstream(words[3]) << world.units.front().steps;
}
