#pragma once

#include <concepts>

namespace orrery {

class Serializer;

/// Specialise this to serialize a type your own way, with `save` and either or both of the others:
///
///     static void save(Serializer& out, const T& value);
///     static void update(Serializer& in, T& value);
///     static T load(Serializer& in);
///
/// The serializer that a hook gets holds the parts of this one value, and reading must take them all.
template <class T>
struct SerialHooks {};

namespace detail {

template <class T>
concept HasSaveHook = requires(Serializer& out, const T& value) { SerialHooks<T>::save(out, value); };

template <class T>
concept HasUpdateHook = requires(Serializer& in, T& value) { SerialHooks<T>::update(in, value); };

template <class T>
concept HasLoadHook = requires(Serializer& in) {
    { SerialHooks<T>::load(in) } -> std::same_as<T>;
};

template <class T>
concept HasHooks = HasSaveHook<T> || HasUpdateHook<T> || HasLoadHook<T>;

} // namespace detail
} // namespace orrery
