#pragma once

// Types that Layouts.cpp shares with its library and its plugin.

#include <cstddef>
#include <string>

/// Prints a line with a label, the type's name, its size, and the value's bytes in hexadecimal.
void show(const char* label, const std::string& name, const void* value, std::size_t size);

/// Compilers describe it only in the library, which has its vtable.
struct Engine {
    virtual ~Engine();
    int power = 90;
};

void showLibraryTypes();
