#pragma once

#include "ecs/reflect/Value.h"

#include <cstddef>
#include <memory>

namespace orrery {

enum class Kind : std::uint8_t {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
    String,
    Entity,
    Any,    ///< Holds a Value.
    Opaque, ///< Present, with no value to show.
    Enum,
    Flags,
    Struct,
    Array,
    List,
};

/// The most bytes that one value of a type made at run time may take, apart from its strings and lists.
inline constexpr std::size_t maxValueSize = std::size_t{64} * 1024;

struct Type;
using TypePtr = std::shared_ptr<const Type>;

/// What another engine's file says of a field, beyond its type. "ecs/reflect/Variants.h" explains the variants.
struct FieldProvenance {
    std::string writtenName;                         ///< Where the engine has another, such as `0` for a tuple's `x`.
    std::vector<std::string> variants;               ///< Those that carry it. Empty for all.
    std::vector<std::pair<std::string, Kind>> kinds; ///< The single value that each variant has in an `any`.
    std::vector<std::string> bracketed;              ///< Of an enum: the variants that are written with empty brackets.
};

struct Field {
    std::string name;
    TypePtr type;
    Value initial = {}; ///< What an omitted field takes; null stands for the type's own default.
    std::size_t offset = 0;
    Value extra = {}; ///< Keys of its declaration that were not understood, kept for saving.
    FieldProvenance provenance = {};
};

struct Constant {
    std::string name;
    std::int64_t value = 0;

    friend bool operator==(const Constant&, const Constant&) = default;
};

namespace detail {

/// The special members of a C++ type. Those that it lacks are null.
struct NativeLifetime {
    void (*construct)(void* target) = nullptr;
    void (*destroy)(void* target) = nullptr;
    void (*copy)(void* target, const void* source) = nullptr;
    void (*move)(void* target, void* source) = nullptr;
};

struct ListAccess {
    std::size_t (*size)(const void* list) = nullptr;
    const void* (*elements)(const void* list) = nullptr;
    void* (*reset)(const Type& type, void* list, std::size_t size) = nullptr; ///< Returns the fresh elements.
};

} // namespace detail

/// The layout of a value, whether it came from C++, a file or an importer. Immutable once shared.
struct Type {
    Kind kind = Kind::Opaque;
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::vector<Field> fields = {};
    TypePtr element = {}; ///< Of an array or list; for an enum or flags, the integer type behind it.
    std::size_t count = 0;
    std::vector<Constant> constants = {};

    bool trivial = true;      ///< Copied as bytes.
    bool unpadded = true;     ///< Compared as bytes.
    bool fullyVisible = true; ///< False when part of the value is not reflected.
    bool copyable = true;
    const detail::NativeLifetime* lifetime = nullptr;
    const detail::ListAccess* list = nullptr;
    std::vector<std::uint32_t> fieldsByName = {};                        ///< Their positions, for a type that has many.
    bool (*sameContents)(const void* left, const void* right) = nullptr; ///< Of a container that is opaque.

    [[nodiscard]] bool isInteger() const { return kind >= Kind::I8 && kind <= Kind::U64; }
    [[nodiscard]] bool isReal() const { return kind == Kind::F32 || kind == Kind::F64; }
    [[nodiscard]] bool isNumber() const { return isInteger() || isReal(); }
    [[nodiscard]] bool isSequence() const { return kind == Kind::Array || kind == Kind::List; }
    [[nodiscard]] bool hasConstants() const { return kind == Kind::Enum || kind == Kind::Flags; }
    [[nodiscard]] bool isTag() const { return kind == Kind::Struct && size == 0; }
    [[nodiscard]] const Field* field(std::string_view name) const;
};

/// For the kinds from Bool to Opaque, which need no further description.
const TypePtr& primitiveType(Kind kind);

/// Lays the fields out as a C++ compiler would. No fields make a tag.
TypePtr structType(std::vector<Field> fields);
TypePtr arrayType(TypePtr element, std::size_t count);
TypePtr listType(TypePtr element);
TypePtr enumType(std::vector<Constant> constants, Kind integer = Kind::I32);
TypePtr flagsType(std::vector<Constant> constants, Kind integer = Kind::U32);

/// The integer type behind an enum or flags, unless another is named.
constexpr Kind usualInteger(Kind kind)
{
    return kind == Kind::Enum ? Kind::I32 : Kind::U32;
}

/// The spelling in world files: "f32", "struct".
std::string_view kindName(Kind kind);
std::optional<Kind> parseKind(std::string_view name);

/// A one-line description: "f32", "list of i32", "{x: f32, y: f32}".
std::string typeText(const Type& type);

/// Whether two types have the same fields, of the same types, in the same order. Defaults do not count.
bool sameShape(const Type& left, const Type& right);

} // namespace orrery
