#pragma once

#include "ecs/reflect/Lifetime.h"
#include "ecs/reflect/Ref.h"

#include <array>
#include <bit>
#include <typeinfo>

namespace orrery {

template <class T>
const TypePtr& typeOf();

namespace detail {

/// What the library knows of a C++ type, in any registry.
struct NativeType {
    std::string name;
    TypePtr type;
    std::size_t slot = 0; ///< The same in every shared library of the process.
};

struct Description {
    std::string name;
    std::vector<Field> fields;
    std::vector<Constant> constants;
    bool isFlags = false;
};

std::size_t nativeSlotOf(const std::type_info& type);
std::string sourceNameOf(const std::type_info& type);

/// Completes a type whose size and lifetime are set with the fields that were described.
void adoptFields(Type& type, std::vector<Field> fields);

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
        requires std::is_base_of_v<Owner, T> && std::default_initializable<T>
    TypeBuilder& field(std::string name, Member Owner::* member)
    {
        const T sample{};
        const Ref part{typeOf<Member>().get(), &(sample.*member)};
        const auto offset = std::bit_cast<std::uintptr_t>(part.data) - std::bit_cast<std::uintptr_t>(&sample);
        m_description.fields.push_back({std::move(name), typeOf<Member>(), part.read(), offset});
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
    if constexpr (requires(TypeBuilder<T>& builder) { describe(builder); }) {
        TypeBuilder<T> builder(description);
        describe(builder);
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
                  .copyable = std::is_copy_constructible_v<T>,
                  .lifetime = &nativeLifetime<T>};
        adoptFields(type, descriptionOf<T>().fields);
        return std::make_shared<const Type>(std::move(type));
    }
}

template <class Element, std::size_t Count>
TypePtr makeType(std::type_identity<std::array<Element, Count>> /*selector*/)
{
    return arrayType(typeOf<Element>(), Count);
}

template <class Element>
    requires(!std::same_as<Element, bool> && !std::is_empty_v<Element> && std::copy_constructible<Element> &&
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
    static const NativeType native{descriptionOf<T>().name, typeOf<T>(), nativeSlotOf(typeid(T))};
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
