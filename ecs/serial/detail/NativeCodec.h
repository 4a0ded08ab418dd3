#pragma once

#include "ecs/serial/detail/Codec.h"
#include "ecs/serial/detail/Shapes.h"

/// Turns values known by their C++ type into trees and back.
namespace orrery::detail {

template <class T>
Value encodeNative(const Codec& codec, const T& value);
template <class T>
T decodeNative(const Codec& codec, const Value& tree);

template <class T>
void appendElement(const Codec& codec, Value::List& elements, const T& element)
{
    elements.push_back(underPath(std::to_string(elements.size()), [&] { return encodeNative(codec, element); }));
}

template <class T>
std::remove_const_t<T> decodeElement(const Codec& codec, const Value::List& elements, std::size_t position)
{
    return underPath(std::to_string(position),
                     [&] { return decodeNative<std::remove_const_t<T>>(codec, elements[position]); });
}

template <class T>
Value encodeElements(const Codec& codec, const T& whole)
{
    Value::List elements;
    if constexpr (isMadeFrom<T, std::variant>) {
        if (whole.valueless_by_exception())
            throw Error("the variant holds no value");
        elements.emplace_back(whole.index());
        std::visit([&](const auto& held) { appendElement(codec, elements, held); }, whole);
    } else if constexpr (ContainerShaped<T> || isStdArray<T>) {
        for (const auto& element : whole)
            appendElement<typename T::value_type>(codec, elements, element);
        if constexpr (requires { typename T::hasher; })
            sortElements(elements);
    } else {
        static_assert(TupleShaped<T>, "To serialize this type, reflect it or specialise orrery::SerialHooks.");
        std::apply([&](const auto&... parts) { (appendElement(codec, elements, parts), ...); }, whole);
    }
    return elements;
}

template <class T>
Value encodeNative(const Codec& codec, const T& value)
{
    if constexpr (HasHooks<T>) {
        return codec.encodeWith([&value](Serializer& out) { SerialHooks<T>::save(out, value); });
    } else if constexpr (std::same_as<T, char>) {
        return static_cast<signed char>(value); // Platforms disagree on its sign.
    } else if constexpr (ReflectionShaped<T>) {
        return codec.encode({typeOf<T>().get(), std::addressof(value)});
    } else if constexpr (OneOfTypes<std::decay_t<T>, const char*, char*, std::string_view>) {
        return std::string(value);
    } else if constexpr (isMadeFrom<T, std::optional>) {
        if (!value)
            return {};
        if constexpr (MayEncodeAsNull<typename T::value_type>)
            return encodeElements(codec, std::tie(*value));
        else
            return encodeNative(codec, *value);
    } else {
        return encodeElements(codec, value);
    }
}

template <class T, std::size_t Index = 0>
T decodeVariant(const Codec& codec, const Value::List& indexAndValue)
{
    const auto index = decodeElement<std::uint64_t>(codec, indexAndValue, 0);
    if constexpr (Index == std::variant_size_v<T>) {
        throw Error("the variant has no alternative " + std::to_string(index));
    } else {
        if (index != Index)
            return decodeVariant<T, Index + 1>(codec, indexAndValue);
        return T(std::in_place_index<Index>,
                 decodeElement<std::variant_alternative_t<Index, T>>(codec, indexAndValue, 1));
    }
}

template <class T>
T decodeContainer(const Codec& codec, const Value::List& elements)
{
    std::vector<typename MovableElement<T>::Type> decoded;
    decoded.reserve(elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i)
        decoded.push_back(decodeElement<typename MovableElement<T>::Type>(codec, elements, i));
    T container(std::make_move_iterator(decoded.begin()), std::make_move_iterator(decoded.end()));
    if constexpr (requires { typename T::key_type; }) {
        if (container.size() != elements.size())
            throw Error("a key appears twice, and this container holds each only once");
    }
    return container;
}

template <class T>
T decodeTuple(const Codec& codec, const Value::List& elements)
{
    // The loop spares the compiler one expression for each element of a long array.
    if constexpr (isStdArray<T> && std::default_initializable<T> && std::movable<T>) {
        T array{};
        for (std::size_t i = 0; i < elements.size(); ++i)
            array[i] = decodeElement<typename T::value_type>(codec, elements, i);
        return array;
    } else {
        return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            return T{decodeElement<std::tuple_element_t<Index, T>>(codec, elements, Index)...};
        }(std::make_index_sequence<std::tuple_size_v<T>>());
    }
}

template <class T>
concept DecodesInPlace = HasUpdateHook<T> || (ReflectionShaped<T> && !std::same_as<T, char>);

/// After an error a target that decodes in place may be half written.
template <class T>
void decodeNativeInto(const Codec& codec, T& target, const Value& tree)
{
    if constexpr (HasUpdateHook<T>) {
        codec.decodeWith([&target](Serializer& in) { SerialHooks<T>::update(in, target); }, tree);
    } else if constexpr (DecodesInPlace<T>) {
        codec.decodeInto(typeOf<T>(), std::addressof(target), tree);
    } else if constexpr (std::is_move_assignable_v<T>) {
        target = decodeNative<T>(codec, tree);
    } else {
        T fresh = decodeNative<T>(codec, tree);
        std::destroy_at(std::addressof(target));
        std::construct_at(std::addressof(target), std::move(fresh));
    }
}

template <class T>
T decodeNative(const Codec& codec, const Value& tree)
{
    if constexpr (HasLoadHook<T>) {
        std::unique_ptr<T> loaded;
        codec.decodeWith([&loaded](Serializer& in) { loaded = std::make_unique<T>(SerialHooks<T>::load(in)); }, tree);
        return std::move(*loaded);
    } else if constexpr (DecodesInPlace<T>) {
        static_assert(std::default_initializable<T>, "Loading this type needs a default constructor or a load hook.");
        T value{};
        decodeNativeInto(codec, value, tree);
        return value;
    } else if constexpr (std::same_as<T, char>) {
        return static_cast<char>(decodeNative<signed char>(codec, tree));
    } else if constexpr (isMadeFrom<T, std::optional>) {
        if (tree.isNull())
            return std::nullopt;
        if constexpr (MayEncodeAsNull<typename T::value_type>)
            return T(std::in_place, decodeElement<typename T::value_type>(codec, elementsOf(tree, 1), 0));
        else
            return T(std::in_place, decodeNative<typename T::value_type>(codec, tree));
    } else if constexpr (isMadeFrom<T, std::variant>) {
        return decodeVariant<T>(codec, elementsOf(tree, 2));
    } else if constexpr (ContainerShaped<T>) {
        return decodeContainer<T>(codec, elementsOf(tree));
    } else {
        static_assert(TupleShaped<T>, "To read this type, reflect it or give it a load or update hook.");
        return decodeTuple<T>(codec, elementsOf(tree, std::tuple_size_v<T>));
    }
}

/// After an error the target is as it was.
template <class T>
void updateNative(const Codec& codec, T& target, const Value& tree)
{
    if constexpr (!DecodesInPlace<T>) {
        decodeNativeInto(codec, target, tree);
    } else if constexpr (std::copyable<T>) {
        T draft = target;
        decodeNativeInto(codec, draft, tree);
        target = std::move(draft);
    } else {
        const Value before = encodeNative(codec, target);
        try {
            decodeNativeInto(codec, target, tree);
        } catch (...) {
            decodeNativeInto(codec.mapping({}), target, before);
            throw;
        }
    }
}

template <class T>
Codec::Native eraseNative()
{
    Codec::Native native{
        .type = typeOf<T>().get(),
        .encode = [](const Codec& codec,
                     const void* source) { return encodeNative(codec, *static_cast<const T*>(source)); },
        .decodeInto = [](const Codec& codec, void* target,
                         const Value& tree) { decodeNativeInto(codec, *static_cast<T*>(target), tree); }};
    if constexpr (std::move_constructible<T> && (HasLoadHook<T> || std::default_initializable<T> || !HasHooks<T>)) {
        native.decode = [](const Codec& codec, const TypePtr& type, const Value& tree) {
            T value = decodeNative<T>(codec, tree);
            return Box::movedFrom(type, std::addressof(value));
        };
    }
    return native;
}

} // namespace orrery::detail
