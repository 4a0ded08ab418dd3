#pragma once

#include "ecs/storage/PageMask.h"

#include <functional>
#include <memory>

namespace orrery {

struct Type;

/// Finds room for the values of one type. The column above it tracks presence and runs constructors and destructors.
/// An address must stay valid until its index is released.
class Storage {
public:
    virtual ~Storage() = default;

    virtual void* allocate(EntityIndex index) = 0;
    virtual void release(EntityIndex index) noexcept = 0;

    /// Called only for allocated indices, and from several threads at once. It must not throw.
    [[nodiscard]] virtual void* find(EntityIndex index) const = 0;

    /// A storage that keeps a page as one array returns its start. The column then addresses that page by itself
    /// and calls nothing else for it.
    virtual std::byte* pageArray(PageIndex /*page*/) { return nullptr; }

    /// A hint, before `pageArray`, that about this many more pages will be asked for and filled.
    virtual void expectPages(std::size_t /*count*/) {}
};

struct StorageKind {
    std::string name;
    std::function<std::unique_ptr<Storage>(const Type&)> create;
};

/// An array for each page: the fastest to iterate, and the default.
const StorageKind& vectorStorage();

/// Packed values behind a hash map, for types that few entities have.
const StorageKind& mapStorage();

/// Presence alone; the default for types without data.
const StorageKind& markerStorage();

} // namespace orrery
