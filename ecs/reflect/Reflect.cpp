#include "ecs/reflect/Reflect.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <typeindex>
#include <unordered_map>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace orrery::detail {

std::size_t nativeSlotOf(const std::type_info& type)
{
    static std::mutex mutex;
    static std::unordered_map<std::type_index, std::size_t> slots;
    const std::scoped_lock lock(mutex);
    return slots.try_emplace(type, slots.size()).first->second;
}

std::string sourceNameOf(const std::type_info& type)
{
#if __has_include(<cxxabi.h>)
    const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr),
                                                      std::free);
    if (name)
        return name.get();
#endif
    return type.name();
}

void adoptFields(Type& type, std::vector<Field> fields, bool isPolymorphic)
{
    type.fullyVisible = false;
    if (fields.empty())
        return;
    // The fields cover the struct if, laid out alone, they fall where the compiler put them.
    std::vector<Field> inMemoryOrder = fields;
    std::ranges::sort(inMemoryOrder, {}, &Field::offset);
    if (isPolymorphic)
        inMemoryOrder.insert(inMemoryOrder.begin(), {"(virtual table)", typeOf<std::uintptr_t>()});
    const TypePtr natural = structType(inMemoryOrder);
    const bool covered = natural->size == type.size &&
                         std::ranges::equal(natural->fields, inMemoryOrder, {}, &Field::offset, &Field::offset);
    type.kind = Kind::Struct;
    type.fields = std::move(fields);
    type.fullyVisible = covered && natural->fullyVisible;
    type.unpadded = type.unpadded || (covered && natural->unpadded && type.trivial);
}

} // namespace orrery::detail
