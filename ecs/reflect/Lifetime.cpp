#include "ecs/reflect/Lifetime.h"

#include "ecs/base/Error.h"

#include <algorithm>
#include <cstring>

namespace orrery::detail {
namespace {

/// Calls `visit(part, offset)` for each field of a struct or element of an array.
template <class Visit>
void forEachInlinePart(const Type& type, Visit visit)
{
    for (const Field& field : type.fields)
        visit(*field.type, field.offset);
    for (std::size_t i = 0; i < type.count; ++i)
        visit(*type.element, i * type.element->size);
}

void destroyOne(const Type& type, void* target) noexcept
{
    if (type.lifetime) {
        type.lifetime->destroy(target);
    } else if (type.kind == Kind::List) {
        auto* list = static_cast<RuntimeList*>(target);
        destroyValues(*type.element, list->elements.get(), list->size);
        std::destroy_at(list);
    } else {
        forEachInlinePart(type,
                          [&](const Type& part, std::size_t offset) { destroyValues(part, offsetBy(target, offset)); });
    }
}

void copyOne(const Type& type, void* target, const void* source)
{
    if (type.lifetime) {
        type.lifetime->copy(target, source);
    } else if (type.kind == Kind::List) {
        const auto* list = static_cast<const RuntimeList*>(source);
        AlignedBytes elements = allocateValues(*type.element, list->size);
        copyValues(*type.element, elements.get(), list->elements.get(), list->size);
        new (target) RuntimeList{std::move(elements), list->size};
    } else {
        forEachInlinePart(type, [&](const Type& part, std::size_t offset) {
            copyValues(part, offsetBy(target, offset), offsetBy(source, offset));
        });
    }
}

bool identicalOne(const Type& type, const void* left, const void* right, Unseen unseen)
{
    if (type.sameContents)
        return type.sameContents(left, right);
    if (type.kind == Kind::String)
        return *static_cast<const std::string*>(left) == *static_cast<const std::string*>(right);
    if (type.kind == Kind::Any)
        return *static_cast<const Value*>(left) == *static_cast<const Value*>(right);
    if (type.kind == Kind::Array)
        return identicalValues(*type.element, left, right, type.count, unseen);
    if (type.kind == Kind::List) {
        const std::size_t size = type.list->size(left);
        return size == type.list->size(right) &&
               identicalValues(*type.element, type.list->elements(left), type.list->elements(right), size, unseen);
    }
    return std::ranges::all_of(type.fields, [&](const Field& field) {
        return identicalValues(*field.type, offsetBy(left, field.offset), offsetBy(right, field.offset), 1, unseen);
    });
}

void* resetRuntimeList(const Type& type, void* target, std::size_t size)
{
    const Type& element = *type.element;
    RuntimeList fresh{allocateValues(element, size), size};
    for (std::size_t i = 0; i < size; ++i)
        constructValue(element, fresh.elements.get() + (i * element.size));
    destroyOne(type, target);
    return (new (target) RuntimeList(std::move(fresh)))->elements.get();
}

} // namespace

AlignedBytes allocateValues(const Type& type, std::size_t count)
{
    const std::size_t alignment = std::max(type.alignment, alignof(std::max_align_t));
    return {static_cast<std::byte*>(::operator new(type.size * count, std::align_val_t(alignment))), {alignment}};
}

void constructValue(const Type& type, void* target)
{
    if (type.size == 0)
        return;
    if (type.lifetime) {
        if (!type.lifetime->construct)
            throw Error("its C++ type has no default constructor");
        type.lifetime->construct(target);
    } else if (type.trivial) {
        std::memset(target, 0, type.size);
    } else if (type.kind == Kind::List) {
        new (target) RuntimeList();
    } else {
        forEachInlinePart(
            type, [&](const Type& part, std::size_t offset) { constructValue(part, offsetBy(target, offset)); });
    }
}

void destroyValues(const Type& type, void* first, std::size_t count) noexcept
{
    if (type.trivial)
        return;
    for (std::size_t i = 0; i < count; ++i)
        destroyOne(type, offsetBy(first, i * type.size));
}

void copyValues(const Type& type, void* target, const void* source, std::size_t count)
{
    if (!type.copyable)
        throw Error("its C++ type cannot be copied");
    if (count == 0)
        return;
    if (type.trivial) {
        std::memcpy(target, source, type.size * count);
        return;
    }
    std::size_t copied = 0;
    try {
        for (; copied < count; ++copied)
            copyOne(type, offsetBy(target, copied * type.size), offsetBy(source, copied * type.size));
    } catch (...) {
        destroyValues(type, target, copied);
        throw;
    }
}

void moveValue(const Type& type, void* target, void* source)
{
    if (type.trivial) {
        std::memcpy(target, source, type.size);
    } else if (type.lifetime) {
        if (!type.lifetime->move)
            throw Error("its C++ type cannot be moved");
        type.lifetime->move(target, source);
    } else if (type.kind == Kind::List) {
        new (target) RuntimeList(std::exchange(*static_cast<RuntimeList*>(source), {}));
    } else {
        forEachInlinePart(type, [&](const Type& part, std::size_t offset) {
            moveValue(part, offsetBy(target, offset), offsetBy(source, offset));
        });
    }
}

bool identicalValues(const Type& type, const void* left, const void* right, std::size_t count, Unseen unseen)
{
    if (count == 0 || type.size == 0)
        return true;
    if (type.unpadded || (type.trivial && !type.fullyVisible && unseen != Unseen::NeedsProof))
        return std::memcmp(left, right, type.size * count) == 0;
    if (!type.fullyVisible && unseen == Unseen::Differs)
        return false;
    for (std::size_t i = 0; i < count; ++i) {
        if (!identicalOne(type, offsetBy(left, i * type.size), offsetBy(right, i * type.size), unseen))
            return false;
    }
    return true;
}

const ListAccess& runtimeListAccess()
{
    static constexpr ListAccess access{
        .size = [](const void* list) { return static_cast<const RuntimeList*>(list)->size; },
        .elements = [](const void* list) -> const void* {
            return static_cast<const RuntimeList*>(list)->elements.get();
        },
        .reset = resetRuntimeList};
    return access;
}

} // namespace orrery::detail
