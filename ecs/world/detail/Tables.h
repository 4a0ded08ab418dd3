#pragma once

#include "ecs/base/Versioned.h"
#include "ecs/reflect/Box.h"
#include "ecs/reflect/Reflect.h"
#include "ecs/storage/Column.h"
#include "ecs/world/Schema.h"
#include "ecs/world/detail/FrozenTables.h"

namespace orrery {

struct TypeOptions {
    std::string name = {}; ///< The type's described or C++ name when empty.
    std::optional<StorageKind> storage = {};
};

namespace detail {

/// Where the values of a subtype are, and where the base that was asked for lies in each.
struct Subtype {
    TypeId type = {};
    Column* column = nullptr;
    std::optional<std::size_t> offset; ///< Empty when it was declared at run time and is laid out otherwise.

    friend bool operator==(const Subtype&, const Subtype&) = default;
};

/// A column that has, or has had, values on some page.
struct PageColumn {
    Column* column = nullptr;
    Column::Page* page = nullptr;
    TypeId type = {};
    bool isPlain = false; ///< Erasing its values is no more than clearing their bits.
};

/// A world's types and a column for each.
class Tables {
public:
    Tables();
    Tables(const Tables&) = delete;
    Tables& operator=(const Tables&) = delete;

    [[nodiscard]] const Schema& schema() const { return m_types->schema; }
    [[nodiscard]] Column& operator[](TypeId type) const { return *m_columns.at(indexOf(type)); }

    /// The short way to a component's column. Null unless T is bound to it and has no subtypes, and always until
    /// `cacheSlotOf` has been called for T.
    template <class T>
    [[nodiscard]] Column* directColumn() const
    {
        return m_directColumns[directSlot<T>.load(std::memory_order_relaxed)];
    }

    template <class T>
    static void cacheSlotOf()
    {
        if (const std::size_t slot = nativeType<T>().slot;
            slot < directSlotCount && directSlot<T>.load(std::memory_order_relaxed) != slot)
            directSlot<T>.store(slot, std::memory_order_relaxed);
    }

    /// In order of type, from Name on. Valid until a column gains a page, or the types change.
    [[nodiscard]] std::span<const PageColumn> columnsOn(PageIndex page)
    {
        if (page >= m_pageColumns.size() || m_pageColumns[page].layoutVersion != m_layoutVersion) [[unlikely]]
            listColumnsOn(page);
        return m_pageColumns[page].list;
    }

    /// Adds a type made at run time. It may take the place of a built-in type that no entity has.
    TypeId declare(TypeInfo info);

    /// Gives a type that no C++ type is bound to another layout. `convert` makes each value anew.
    void redefine(TypeId type, TypeInfo info, const std::function<Box(const Ref&)>& convert);
    void erase(TypeId type);

    /// Throws unless the type has all of the base's fields, and the link closes no cycle.
    void setBase(TypeId type, TypeId base);

    /// Registers a C++ type, or binds it to the world's type of that name. A layout that differs is only noted.
    TypeId bind(const NativeType& native, Role role, const TypeOptions& options = {}, Origin origin = Origin::Declared);

    /// Runs work that registers types. If it throws they are forgotten again, unless they are in use by then.
    template <class Work>
    decltype(auto) orUnregister(const Work& work)
    {
        const std::shared_ptr<const BoundSchema> before = m_types.share();
        try {
            return work();
        } catch (...) {
            forgetTypesSince(before);
            throw;
        }
    }

    /// Empty when the world has no such type. Throws when its layout is not the C++ type's.
    [[nodiscard]] std::optional<TypeId> find(const NativeType& native, Role role) const
    {
        const BoundSchema::Binding binding = bindingOf(native, role);
        return binding.fits ? binding.type : findUnbound(native, role);
    }

    /// Asks nothing of the layout, and so never throws.
    [[nodiscard]] std::optional<TypeId> findForPresence(const NativeType& native, Role role) const
    {
        const std::optional<TypeId> bound = bindingOf(native, role).type;
        return bound ? bound : schema().find(native.name, role);
    }

    [[nodiscard]] bool isBound(const NativeType& native, Role role) const
    {
        return bindingOf(native, role).type.has_value();
    }

    /// The C++ type that is bound to this one, or null.
    [[nodiscard]] const NativeType* nativeOf(TypeId type) const;

    /// In order of registration. Valid until the base gains or loses a subtype, or one of them changes.
    [[nodiscard]] std::span<const Subtype> subtypesOf(TypeId base) const
    {
        return indexOf(base) < m_subtypes.size() ? std::span(m_subtypes[indexOf(base)]) : std::span<const Subtype>();
    }

    /// Like `subtypesOf`, but throws unless C++ code can use each of them as the base.
    [[nodiscard]] std::span<const Subtype> nativeSubtypesOf(TypeId base) const;

    /// Changes with every change to the types.
    [[nodiscard]] std::uint64_t version() const { return m_version; }

    void markAllDirty();
    /// As those of Column, for every type.
    void suspectKeptWrites();
    bool findKeptWrites();
    FrozenTables freeze();

    /// Empty unless values that cannot be copied have changed since.
    [[nodiscard]] std::string whyNotThaw(const FrozenTables& frozen);

    /// Throws, having changed nothing, where `whyNotThaw` has a reason.
    void thaw(const FrozenTables& frozen);

private:
    // A table of fixed size, and a slot that needs no guard, make the short way two loads.
    static constexpr std::size_t directSlotCount = 1023;

    template <class T>
    static inline std::atomic<std::size_t> directSlot = directSlotCount;

    struct PageColumns {
        std::uint64_t layoutVersion = 0;
        std::vector<PageColumn> list;
    };

    [[nodiscard]] std::unique_ptr<Column> columnFor(const TypeInfo& info);
    void listColumnsOn(PageIndex page);
    [[nodiscard]] std::optional<TypeId> findUnbound(const NativeType& native, Role role) const;
    [[nodiscard]] BoundSchema::Binding bindingOf(const NativeType& native, Role role) const
    {
        const auto& bindings = m_types->bindings[static_cast<std::size_t>(role)];
        return native.slot < bindings.size() ? bindings[native.slot] : BoundSchema::Binding();
    }

    [[nodiscard]] bool keepsColumn(const Schema& target, TypeId type) const;
    void setBinding(const NativeType& native, Role role, BoundSchema::Binding binding);
    void adoptNativeLayout(TypeId type, const NativeType& native, const TypeOptions& options);

    [[nodiscard]] std::optional<std::size_t> offsetOfDirectBase(TypeId type, TypeId base) const;
    void forgetTypesSince(const std::shared_ptr<const BoundSchema>& before);
    void typesChanged();

    Versioned<BoundSchema> m_types;
    std::vector<std::unique_ptr<Column>> m_columns;
    std::vector<std::vector<Subtype>> m_subtypes; // By base; as long as the last base needs.
    std::uint64_t m_version = 0;
    std::uint64_t m_layoutVersion = 1;                          // Also rises with each page that a column gains.
    std::array<Column*, directSlotCount + 1> m_directColumns{}; // By NativeType::slot; the last is null.
    std::vector<PageColumns> m_pageColumns;                     // By page.
};

const StorageKind& defaultStorage(const TypeInfo& info);

/// Empty if `info`, which is or will be `type`, may have that base.
std::string whyNotBase(const Schema& schema, const TypeInfo& info, std::optional<TypeId> type, TypeId base);

/// Whether C++ code can use values of the declared type as they lie. Both have the same shape.
bool sameBytes(const Type& declared, const Type& native);

} // namespace detail
} // namespace orrery
