#pragma once

#include "ecs/runtime/query/Query.h"

namespace orrery::detail {

template <class T>
concept IsSpecialTerm = Modifier<T> || IsCondition<T> || isInstanceOf<Exactly, T> || std::same_as<T, Entity>;

/// The term that one parameter of a visitor stands for.
template <class Parameter>
struct VisitorParameter {
    using Plain = std::remove_cvref_t<Parameter>;
    static constexpr bool isMutable =
        std::is_reference_v<Parameter> && !std::is_const_v<std::remove_reference_t<Parameter>>;

    static_assert(!std::is_rvalue_reference_v<Parameter>, "A visitor takes a component by value or lvalue reference.");
    static_assert(!isMutable || !IsSpecialTerm<Plain>,
                  "A visitor takes Entity, Maybe, Require and Not by value or const reference.");
    static_assert(!isMutable || IsSpecialTerm<Plain> || !Tag<Plain>,
                  "A tag has no value to write; take it by value or const reference.");

    using Type = std::conditional_t<isMutable || IsSpecialTerm<Plain>, Plain, const Plain>;

    template <std::size_t Position, class Iterator>
    static decltype(auto) argument([[maybe_unused]] const Iterator& row)
    {
        if constexpr (isInstanceOf<Maybe, Plain>) {
            static_assert(!wrapsModifier(typename Plain::Operands()),
                          "A visitor's Maybe holds a component, not another Maybe, Require or Not.");
            return Plain(row.template get<Position>());
        } else if constexpr (IsSpecialTerm<Plain> && !std::same_as<Plain, Entity>) {
            static_assert(std::same_as<typename AsFilter<Plain>::type, Plain>,
                          "A visitor cannot receive what this modifier yields; loop over a query instead.");
            return Plain();
        } else {
            return row.template get<Position>();
        }
    }

private:
    template <class T>
    static consteval bool wrapsModifier(TermList<T> /*operand*/)
    {
        return Modifier<std::remove_const_t<T>>;
    }
};

template <class Result, class... Parameters>
struct Visitor<std::function<Result(Parameters...)>> {
    template <class Function>
    static void run(Registry& registry, Function&& function)
    {
        const Query<typename VisitorParameter<Parameters>::Type...> query(registry);
        for (auto row = query.begin(); row != query.end(); ++row) {
            [&]<std::size_t... Position>(std::index_sequence<Position...>) {
                function(VisitorParameter<Parameters>::template argument<Position>(row)...);
            }(std::index_sequence_for<Parameters...>());
        }
    }
};

} // namespace orrery::detail
