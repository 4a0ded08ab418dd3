// Shows DebugInfoTest a value of each kind of type, and waits. For each line of input it loads or unloads a plugin.

#include "Layouts.h"
#include "orrery_probe.h"

#include <dlfcn.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <map>
#include <optional>
#include <vector>

namespace maths {
enum Precision { High, Low, Usual = High };

template <int Count, class T, Precision Kind = Usual>
struct Vector {
    union {
        T x, r;
    };
    union {
        __extension__ struct {
            T y, z;
        };
        T rest[2];
    };
};

inline namespace v2 {
struct Angle {
    float turns = 0.25F;
};
} // namespace v2
} // namespace maths

namespace ecs {
enum class Entity : std::uint32_t {};

struct Id {
    void* world = nullptr;
    std::uint32_t id = 7;
};
struct View : Id {};
struct Handle : View {};
} // namespace ecs

namespace game {
struct Numbers {
    bool flag = true;
    signed char tiny = -3;
    unsigned short small = 60'000;
    long long large = -5'000'000'000;
    float single = 1.5F;
    double twice = -0.25;
    long double unrecorded = 1;
};

struct Named {
    int id = 1;
    int rank = 2;
};
struct Counted {
    int id = 3;
};
struct Tag {};
struct DerivedTag : Tag {
    static int count;
};

class Unit : Tag, public Named, protected Counted {
public:
    virtual ~Unit() = default;
    static constexpr int most = 10;
    int rank = 4;

private:
    [[maybe_unused]] int m_secret = 5;
};

struct Shared : virtual Named {
    int own = 6;
};

enum class Mood : std::int8_t { Sad = -2, Glad = 100 };
enum Mask : std::uint64_t { Lowest = 1, Highest = 1ULL << 63U };
enum class Shade : std::uint8_t { Dark, Light = 200 };

struct Choices {
    Mood mood = Mood::Sad;
    Mask mask = Lowest;
    Shade shade = Shade::Light;
    std::byte raw{9};
};

struct Bits {
    unsigned low : 3;
    int negative : 7;
    bool flag : 1;
    unsigned : 2;
    Shade shade : 8;
    std::uint64_t wide : 40;
};

struct Arrays {
    short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    std::array<std::array<std::uint8_t, 2>, 2> pairs = {{{7, 8}, {9, 10}}};
    char name[8] = "Juno";
    char words[2][4] = {"ab", "cde"};
    struct {
        char letter;
        int number;
    } padded[2] = {{1, 2}, {3, 4}};
    std::array<int, 0> none = {};
};

struct Owner {
    std::string text = "text";
    std::vector<int> list;
    std::optional<int> maybe;
    std::map<int, int> table;
    std::function<void()> call;
    int* pointer = nullptr;
    int Named::* member = nullptr;
    struct {
        const char* only;
    } inner = {};
    std::pair<int, float> both = {1, 2.5F};
    std::chrono::milliseconds wait{30};
};

struct Pointers {
    void* only = nullptr;
};

struct Links : ecs::Handle {
    ecs::Entity plain{3};
    ecs::Handle wrapped;
    std::array<ecs::Entity, 2> several = {ecs::Entity{4}, ecs::Entity{5}};
    std::uint32_t number = 6;
};

struct Huge {
    int before = 1;
    std::uint8_t tooLarge[70'000] = {};
    std::uint8_t fits[40'000] = {};
    std::uint8_t noRoom[40'000] = {};
    int after = 2;
};

struct Car {
    Engine engine;
    int wheels = 4;
};

struct Outer {
    struct Inner;
};
struct Outer::Inner {
    int depth = 2;
};

template <class T, std::size_t Count = 1>
struct Box {
    T items[Count];
};

template <class... Types>
struct Pack {
    int count = sizeof...(Types);
};

template <class Owner>
struct Registry {
    template <class Component, class Other>
    struct Pool {
        virtual ~Pool() = default;
        Component value = {};
    };
};
} // namespace game

namespace {

struct Hidden {
    int value = 8;
};
struct Twin {
    int count = 1;
};
struct Cousin {
    int count = 2;
};

template <class T>
void show(const char* label, const T& value)
{
    ::show(label, orrery_detail::type_name<T>(), &value, sizeof value);
}

void showLocal(int value)
{
    struct Local {
        int inFunction;
    };
    show("local", Local{value});
    [value] {
        struct Deeper {
            int inLambda;
        };
        show("lambda", Deeper{value});
    }();
}

namespace deep::down {
template <class T>
int twice(T number)
{
    return 2 * static_cast<int>(number);
}
} // namespace deep::down

} // namespace

int main()
{
    using namespace game;
    show("numbers", Numbers());
    show("bases", Unit());
    show("virtual base", Shared());
    show("tag", DerivedTag());
    show("enums", Choices());
    show("enum", Mood::Glad);
    show("bits", Bits{5, -9, true, Shade::Light, 1ULL << 39U});
    show("arrays", Arrays());
    show("std::array", std::array<long unsigned, 2>{1, 2});
    show("owner", Owner());
    show("pointers", Pointers());
    show("string", std::string());
    show("links", Links());
    show("handle", ecs::Handle());
    show("huge", Huge());
    show("declared", Car());
    show("nested", Outer::Inner());
    show("unions", maths::Vector<3, float>{{1}, {{2, 3}}});
    show("enum argument", maths::Vector<3, short, maths::Low>{{4}, {{5, 6}}});
    show("other enum argument", maths::Vector<3, short, maths::High>{{4}, {{5, 6}}});
    show("inline namespace", maths::Angle());
    show("default argument", Box<unsigned long>{{1}});
    show("given argument", Box<unsigned long, 2>{{1, 2}});
    show("only given argument", Box<float, 2>{{1, 2}});
    show("inner arguments", Box<Box<Hidden>>{});
    show("pack", Pack<const char*, std::vector<int>>());
    show("anonymous", Hidden());
    show("own twin", Twin());
    show("own cousin", Cousin());
    show("int", 42);
    show("unsigned long", 43UL);
    show("pool", Registry<Tag>::Pool<Box<maths::Vector<3, short, maths::Low>, 2>, int>());
    show("function", reinterpret_cast<std::uintptr_t>(&deep::down::twice<float>));
    showLocal(9);
    showLibraryTypes();

    void* plugin = nullptr;
    std::string path;
    while (std::cout << "ready\n" << std::flush && std::getline(std::cin, path)) {
        if (plugin)
            dlclose(plugin);
        plugin = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_NOW);
    }
}
