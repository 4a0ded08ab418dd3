#pragma once

#include "ecs/reflect/Lifetime.h"

#include <algorithm>

/// Compares the standard's containers, which have no value to show. Their own `==` does not compile for every element,
/// and takes a NaN for a change.
namespace orrery {

template <class T>
const TypePtr& typeOf();

namespace detail {

/// A JSON value looks like one too, and is its own element.
template <class T>
concept Collection = requires {
    typename T::allocator_type;
    requires std::forward_iterator<typename T::const_iterator>;
    requires !std::same_as<T, typename T::value_type>;
};

/// Its order tells nothing.
template <class T>
concept HashedCollection = Collection<T> && requires(const T& whole, const T::key_type& key) {
    typename T::hasher;
    whole.equal_range(key);
};

template <class T>
inline constexpr bool isContainer = Collection<T>;
template <class T>
inline constexpr bool isContainer<std::optional<T>> = true;
template <class First, class Second>
inline constexpr bool isContainer<std::pair<First, Second>> = true;
template <class... Parts>
inline constexpr bool isContainer<std::tuple<Parts...>> = true;
template <class... Parts>
inline constexpr bool isContainer<std::variant<Parts...>> = true;

/// What is not reflected in an element counts as the same, unless its bytes prove otherwise.
struct SameContents {
    template <class T>
    bool operator()(const T& left, const T& right) const
    {
        if constexpr (std::is_array_v<T>)
            return std::equal(std::begin(left), std::end(left), std::begin(right), *this);
        else
            return identicalValues(*typeOf<T>(), std::addressof(left), std::addressof(right), 1, Unseen::NeedsProof);
    }

    template <Collection T>
    bool operator()(const T& left, const T& right) const
    {
        return std::equal(left.begin(), left.end(), right.begin(), right.end(), ofElements<T>());
    }

    template <HashedCollection T>
    bool operator()(const T& left, const T& right) const
    {
        const auto hasPartners = [&](const T::value_type& element) {
            const auto own = left.equal_range(keyOf<T>(element));
            const auto other = right.equal_range(keyOf<T>(element));
            return std::is_permutation(own.first, own.second, other.first, other.second, ofElements<T>());
        };
        return left.size() == right.size() && std::ranges::all_of(left, hasPartners);
    }

    template <class T>
    bool operator()(const std::optional<T>& left, const std::optional<T>& right) const
    {
        return left && right ? (*this)(*left, *right) : !left && !right;
    }

    template <class First, class Second>
    bool operator()(const std::pair<First, Second>& left, const std::pair<First, Second>& right) const
    {
        return (*this)(left.first, right.first) && (*this)(left.second, right.second);
    }

    template <class... Parts>
    bool operator()(const std::tuple<Parts...>& left, const std::tuple<Parts...>& right) const
    {
        return [&]<std::size_t... At>(std::index_sequence<At...>) {
            return ((*this)(std::get<At>(left), std::get<At>(right)) && ...);
        }(std::index_sequence_for<Parts...>());
    }

    template <class... Parts>
    bool operator()(const std::variant<Parts...>& left, const std::variant<Parts...>& right) const
    {
        return left.index() == right.index() && [&]<std::size_t... At>(std::index_sequence<At...>) {
            return ((left.index() != At || (*this)(std::get<At>(left), std::get<At>(right))) && ...);
        }(std::index_sequence_for<Parts...>());
    }

private:
    /// An iterator may give a stand-in, as that of `std::vector<bool>` does.
    template <class T>
    [[nodiscard]] auto ofElements() const
    {
        return [this](const T::value_type& left, const T::value_type& right) { return (*this)(left, right); };
    }

    template <class T>
    static const T::key_type& keyOf(const T::value_type& element)
    {
        if constexpr (requires { typename T::mapped_type; })
            return element.first;
        else
            return element; // NOLINT(bugprone-return-const-ref-from-parameter): it lies in the collection.
    }
};

} // namespace detail
} // namespace orrery
