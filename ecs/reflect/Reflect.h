#pragma once

#include "ecs/reflect/Callable.h"
#include "ecs/reflect/Containers.h"
#include "ecs/reflect/Ref.h"

#include <array>
#include <bit>
#include <typeinfo>

namespace orrery {

namespace detail {

struct Method {
    std::string name;
    Callable callable;
    bool isConst = false;
};

/// What the library knows of a C++ type, in any registry.
struct NativeType {
    std::string name;
    TypePtr type;
    std::size_t slot = 0; ///< The same in every shared library of the process.
    std::vector<Method> methods = {};
    const NativeType* base = nullptr;
    std::size_t baseOffset = 0;
};

struct Description {
    std::string name;
    std::vector<Field> fields;
    std::vector<Constant> constants;
    bool isFlags = false;
    std::vector<Method> methods;
};

std::size_t nativeSlotOf(const std::type_info& type);
std::string sourceNameOf(const std::type_info& type);

/// Completes a type whose size and lifetime are set with the fields that were described.
void adoptFields(Type& type, std::vector<Field> fields, bool isPolymorphic);

template <class T>
concept HasBase = requires { orreryBaseOf(std::type_identity<T>()); };

template <HasBase T>
using BaseOf = decltype(orreryBaseOf(std::type_identity<T>()))::type;

/// Where a member or a non-virtual base lies in a T. It takes addresses only, so T need not be constructible.
template <class T, class Locate>
std::size_t offsetIn(const Locate& locate)
{
    const AlignedBytes room(static_cast<std::byte*>(::operator new(sizeof(T), std::align_val_t(alignof(T)))),
                            {alignof(T)});
    const void* whole = room.get();
    const void* part = locate(static_cast<const T*>(whole));
    return std::bit_cast<std::uintptr_t>(part) - std::bit_cast<std::uintptr_t>(room.get());
}

template <class T, class Member, class Owner>
std::size_t offsetOfMember(Member Owner::* member)
{
    return offsetIn<T>([member](const T* whole) { return std::addressof(whole->*member); });
}

template <HasBase T>
std::size_t offsetOfBase()
{
    static_assert(
        requires(BaseOf<T>* base) { static_cast<T*>(base); } && !std::same_as<T, BaseOf<T>>,
        "ORRERY_BASE needs a public, non-virtual base class of the type.");
    return offsetIn<T>([](const BaseOf<T>* base) { return base; });
}

} // namespace detail

/// Describes a C++ type. Declare `void describe(orrery::TypeBuilder<T>&)` beside T, or use ORRERY_REFLECT.
/// Members that are left out are copied with the rest, but neither shown nor saved.
template <class T>
class TypeBuilder {
public:
    explicit TypeBuilder(detail::Description& description) : m_description(description) {}

    TypeBuilder& name(std::string name)
    {
        m_description.name = std::move(name);
        return *this;
    }

    /// The field's default is what a default-constructed T holds.
    template <class Member, class Owner>
        requires std::is_base_of_v<Owner, T>
    TypeBuilder& field(std::string name, Member Owner::* member)
    {
        m_description.fields.push_back({std::move(name), typeOf<Member>(), {}, detail::offsetOfMember<T>(member)});
        return *this;
    }

    /// Lets `EntityHandle::call` reach a member function by name.
    template <class Result, class Owner, class... Parameters>
    TypeBuilder& method(std::string name, Result (Owner::*function)(Parameters...))
    {
        m_description.methods.push_back(
            {std::move(name), detail::Callable::of<T, Result, Parameters...>(function), false});
        return *this;
    }

    template <class Result, class Owner, class... Parameters>
    TypeBuilder& method(std::string name, Result (Owner::*function)(Parameters...) const)
    {
        m_description.methods.push_back(
            {std::move(name), detail::Callable::of<T, Result, Parameters...>(function), true});
        return *this;
    }

    TypeBuilder& constant(std::string name, T value)
        requires std::is_enum_v<T>
    {
        m_description.constants.push_back({std::move(name), static_cast<std::int64_t>(value)});
        return *this;
    }

    /// The constants are bits that combine.
    TypeBuilder& flags()
        requires std::is_enum_v<T>
    {
        m_description.isFlags = true;
        return *this;
    }

private:
    detail::Description& m_description;
};

namespace detail {

template <class T>
Description descriptionOf()
{
    Description description;
    description.name = sourceNameOf(typeid(T));
    if constexpr (HasBase<T>) {
        description.fields = descriptionOf<BaseOf<T>>().fields;
        for (Field& field : description.fields)
            field.offset += offsetOfBase<T>();
    }
    if constexpr (requires(TypeBuilder<T>& builder) { describe(builder); }) {
        TypeBuilder<T> builder(description);
        describe(builder);
    }
    if constexpr (std::is_class_v<T> && std::default_initializable<T>) {
        if (!description.fields.empty()) {
            const auto sample = std::make_unique<const T>();
            for (Field& field : description.fields)
                field.initial = Ref{field.type.get(), offsetBy(sample.get(), field.offset)}.read();
        }
    }
    return description;
}

template <std::integral T>
constexpr Kind integerKind()
{
    return static_cast<Kind>(static_cast<int>(std::is_signed_v<T> ? Kind::I8 : Kind::U8) + std::countr_zero(sizeof(T)));
}

template <class T>
TypePtr makeType(std::type_identity<T> /*selector*/)
{
    if constexpr (std::same_as<T, bool>) {
        return primitiveType(Kind::Bool);
    } else if constexpr (std::integral<T>) {
        return primitiveType(integerKind<T>());
    } else if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
        return primitiveType(std::same_as<T, float> ? Kind::F32 : Kind::F64);
    } else if constexpr (std::same_as<T, std::string>) {
        return primitiveType(Kind::String);
    } else if constexpr (std::same_as<T, Entity>) {
        return primitiveType(Kind::Entity);
    } else if constexpr (std::same_as<T, Value>) {
        return primitiveType(Kind::Any);
    } else if constexpr (std::is_enum_v<T>) {
        Description description = descriptionOf<T>();
        const auto make = description.isFlags ? flagsType : enumType;
        return make(std::move(description.constants), integerKind<std::underlying_type_t<T>>());
    } else if constexpr (std::is_empty_v<T> && std::is_trivially_copyable_v<T>) {
        return structType({});
    } else {
        Type type{.size = sizeof(T),
                  .alignment = alignof(T),
                  .trivial = std::is_trivially_copyable_v<T>,
                  .unpadded = std::has_unique_object_representations_v<T>,
                  .copyable = isCopyable<T>,
                  .lifetime = &nativeLifetime<T>};
        adoptFields(type, descriptionOf<T>().fields, std::is_polymorphic_v<T>);
        if constexpr (isContainer<T> && isCopyable<T>) {
            type.sameContents = [](const void* left, const void* right) {
                return SameContents()(*static_cast<const T*>(left), *static_cast<const T*>(right));
            };
        }
        return std::make_shared<const Type>(std::move(type));
    }
}

/// An array that no file could declare is opaque instead.
template <class Element, std::size_t Count>
    requires(Count != 0 && !std::is_empty_v<Element> && sizeof(Element) * Count <= maxValueSize)
TypePtr makeType(std::type_identity<std::array<Element, Count>> /*selector*/)
{
    return arrayType(typeOf<Element>(), Count);
}

template <class Element>
    requires(!std::same_as<Element, bool> && !std::is_empty_v<Element> && isCopyable<Element> &&
             std::default_initializable<Element>)
TypePtr makeType(std::type_identity<std::vector<Element>> /*selector*/)
{
    using Vector = std::vector<Element>;
    static constexpr ListAccess access{
        .size = [](const void* list) { return static_cast<const Vector*>(list)->size(); },
        .elements = [](const void* list) -> const void* { return static_cast<const Vector*>(list)->data(); },
        .reset = [](const Type&, void* list, std::size_t size) -> void* {
            return (*static_cast<Vector*>(list) = Vector(size)).data();
        }};
    Type type = *listType(typeOf<Element>());
    type.size = sizeof(Vector);
    type.alignment = alignof(Vector);
    type.lifetime = &nativeLifetime<Vector>;
    type.list = &access;
    return std::make_shared<const Type>(std::move(type));
}

template <class T>
const NativeType& nativeType()
{
    static const NativeType native = [] {
        Description description = descriptionOf<T>();
        NativeType made{std::move(description.name), typeOf<T>(), nativeSlotOf(typeid(T)),
                        std::move(description.methods)};
        if constexpr (HasBase<T>) {
            made.base = &nativeType<BaseOf<T>>();
            made.baseOffset = offsetOfBase<T>();
        }
        return made;
    }();
    return native;
}

} // namespace detail

/// The run-time description of a C++ type. A class that nothing describes is opaque, or a tag if it is empty.
template <class T>
const TypePtr& typeOf()
{
    static const TypePtr type = detail::makeType(std::type_identity<T>());
    return type;
}

} // namespace orrery

// Rescans its argument 64 times, which bounds the members of one ORRERY_REFLECT.
#define ORRERY_DETAIL_SCAN(...) ORRERY_DETAIL_SCAN16(ORRERY_DETAIL_SCAN16(ORRERY_DETAIL_SCAN16(__VA_ARGS__)))
#define ORRERY_DETAIL_SCAN16(...)                                                                                      \
    ORRERY_DETAIL_SCAN4(ORRERY_DETAIL_SCAN4(ORRERY_DETAIL_SCAN4(ORRERY_DETAIL_SCAN4(__VA_ARGS__))))
#define ORRERY_DETAIL_SCAN4(...)                                                                                       \
    ORRERY_DETAIL_SCAN1(ORRERY_DETAIL_SCAN1(ORRERY_DETAIL_SCAN1(ORRERY_DETAIL_SCAN1(__VA_ARGS__))))
#define ORRERY_DETAIL_SCAN1(...) __VA_ARGS__
#define ORRERY_DETAIL_PARENS ()
#define ORRERY_DETAIL_EACH(ADD, T, MEMBER, ...)                                                                        \
    ADD(T, MEMBER) __VA_OPT__(ORRERY_DETAIL_AGAIN ORRERY_DETAIL_PARENS(ADD, T, __VA_ARGS__))
#define ORRERY_DETAIL_AGAIN() ORRERY_DETAIL_EACH
#define ORRERY_DETAIL_FIELD(T, MEMBER) .field(#MEMBER, &T::MEMBER)
#define ORRERY_DETAIL_CONSTANT(T, MEMBER) .constant(#MEMBER, T::MEMBER)
#define ORRERY_DETAIL_DESCRIBE(ADD, T, ...)                                                                            \
    [[maybe_unused]] inline void describe(::orrery::TypeBuilder<T>& builder)                                           \
    {                                                                                                                  \
        builder.name(#T) __VA_OPT__(ORRERY_DETAIL_SCAN(ORRERY_DETAIL_EACH(ADD, T, __VA_ARGS__)));                      \
    }

/// Describes a struct by its members, in the struct's namespace: `ORRERY_REFLECT(Velocity, x, y)`.
#define ORRERY_REFLECT(...) ORRERY_DETAIL_DESCRIBE(ORRERY_DETAIL_FIELD, __VA_ARGS__)

/// Describes an enum by its constants: `ORRERY_REFLECT_ENUM(Team, Red, Blue)`.
#define ORRERY_REFLECT_ENUM(...) ORRERY_DETAIL_DESCRIBE(ORRERY_DETAIL_CONSTANT, __VA_ARGS__)

/// Declares the base of a component, an event or an entity class, in its namespace and before its ORRERY_REFLECT,
/// which then lists only the members that it adds: `ORRERY_BASE(Circle, Shape)`.
#define ORRERY_BASE(T, ...)                                                                                            \
    [[maybe_unused]] inline std::type_identity<__VA_ARGS__> orreryBaseOf(std::type_identity<T>)                        \
    {                                                                                                                  \
        return {};                                                                                                     \
    }
