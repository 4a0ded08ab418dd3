#pragma once

#include "ecs/detail/Versioned.h"
#include "ecs/reflect/Box.h"
#include "ecs/reflect/Reflect.h"
#include "ecs/reflect/Schema.h"
#include "ecs/storage/Column.h"

namespace orrery {

struct TypeOptions {
    std::string name = {}; ///< The type's described or C++ name when empty.
    std::optional<StorageKind> storage = {};
};

namespace detail {

/// A schema, and which of its types the C++ types are bound to.
struct BoundSchema {
    struct Binding {
        std::optional<TypeId> type;
        bool fits = false; ///< False when the world's type of that name has another layout.
        const NativeType* native = nullptr;
    };

    Schema schema;
    std::array<std::vector<Binding>, 3> bindings; ///< By role, then by NativeType::slot.
};

struct FrozenTables {
    std::shared_ptr<const BoundSchema> types;
    std::vector<std::shared_ptr<const FrozenColumn>> columns;

    friend bool operator==(const FrozenTables&, const FrozenTables&) = default;
};

/// Where the values of a subtype are, and where the base that was asked for lies in each.
struct Subtype {
    TypeId type = {};
    Column* column = nullptr;
    std::optional<std::size_t> offset; ///< Empty when it was declared at run time and is laid out otherwise.

    friend bool operator==(const Subtype&, const Subtype&) = default;
};

/// A world's types and a column for each.
class Tables {
public:
    Tables();

    [[nodiscard]] const Schema& schema() const { return m_types->schema; }
    [[nodiscard]] Column& operator[](TypeId type) const { return *m_columns.at(indexOf(type)); }

    /// Adds a type made at run time. It may take the place of a built-in type that no entity has.
    TypeId declare(TypeInfo info);

    /// Gives a type that no C++ type is bound to another layout. `convert` makes each value anew.
    void redefine(TypeId type, TypeInfo info, const std::function<Box(const Ref&)>& convert);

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
    FrozenTables freeze();

    /// Empty unless values that cannot be copied have changed since.
    [[nodiscard]] std::string whyNotThaw(const FrozenTables& frozen);

    /// Throws, having changed nothing, where `whyNotThaw` has a reason.
    void thaw(const FrozenTables& frozen);

private:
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
};

/// Empty if `info`, which is or will be `type`, may have that base.
std::string whyNotBase(const Schema& schema, const TypeInfo& info, std::optional<TypeId> type, TypeId base);

/// Whether C++ code can use values of the declared type as they lie. Both have the same shape.
bool sameBytes(const Type& declared, const Type& native);

} // namespace detail
} // namespace orrery
