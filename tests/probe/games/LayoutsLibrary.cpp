#include "Layouts.h"

#include <cstdio>

namespace library {
struct Fuel {
    float litres = 2.5F;
};
} // namespace library

namespace {
// Layouts.cpp has others of these names.
struct Twin {
    float weight = 1;
};
struct Cousin {
    double weight = 2;
};
} // namespace

Engine::~Engine() = default;

void show(const char* label, const std::string& name, const void* value, std::size_t size)
{
    std::printf("%s\t%s\t%zu\t", label, name.c_str(), size);
    for (std::size_t i = 0; i < size; ++i)
        std::printf("%02x", static_cast<const unsigned char*>(value)[i]);
    std::printf("\n");
}

void showLibraryTypes()
{
    const library::Fuel fuel;
    const Twin twin;
    const Cousin cousin;
    show("library", "library::Fuel", &fuel, sizeof fuel);
    show("twin", "{anonymous}::Twin", &twin, sizeof twin);
    show("cousin", "{anonymous}::Cousin", &cousin, sizeof cousin);
}
