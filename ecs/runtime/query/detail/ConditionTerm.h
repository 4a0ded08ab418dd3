#pragma once

#include "ecs/runtime/query/Condition.h"

namespace orrery::detail {

/// The components that every row of these terms has, as a tuple of pointers.
template <class... Terms>
auto requiredBy(TermList<Terms...> terms);

template <class T>
auto requiredByTerm()
{
    if constexpr (modifierKind<T> == TermKind::Every)
        return requiredBy(typename T::Operands());
    else
        return std::tuple<std::add_pointer_t<T>>();
}

template <class... Terms>
auto requiredBy(TermList<Terms...> /*terms*/)
{
    return std::tuple_cat(requiredByTerm<std::remove_const_t<Terms>>()...);
}

/// The required component that a member of Owner is read from: Owner itself, or else one that inherits it.
template <class Owner, class... Required>
auto holderOf(std::tuple<Required*...> /*required*/)
{
    constexpr std::array<bool, sizeof...(Required) + 1> inherits{std::is_base_of_v<Owner, Required>..., true};
    constexpr auto first = static_cast<std::size_t>(std::ranges::find(inherits, true) - inherits.begin());
    static_assert(first < sizeof...(Required), "A condition can use only components that every row has; "
                                               "add this one to the query as a top-level term.");
    if constexpr ((std::same_as<Owner, Required> || ...))
        return std::type_identity<Owner>();
    else
        return std::type_identity<std::tuple_element_t<first, std::tuple<Required..., Owner>>>();
}

template <class Pointer>
struct MemberPointer;

template <class Pointee, class Class>
struct MemberPointer<Pointee Class::*> {
    using Member = Pointee;
    using Owner = Class;
};

/// A constant side of a condition.
template <auto Side, class Required>
class ConditionSide {
public:
    explicit ConditionSide(const QueryCore& /*query*/) {}

    static constexpr auto at(EntityIndex /*index*/)
    {
        if constexpr (requires { Side.letters; })
            return std::string_view(Side.letters.data(), Side.letters.size() - 1);
        else
            return Side;
    }

    static TermPlan plan()
    {
        using Constant = decltype(at(0));
        TermPlan made{TermKind::Constant};
        if constexpr (std::same_as<Constant, std::string_view>)
            made.constant = std::string(at(0));
        else if constexpr (std::same_as<Constant, bool> || std::same_as<Constant, float> ||
                           std::same_as<Constant, double>)
            made.constant = Side;
        else if constexpr (std::is_enum_v<Constant>)
            made.constant = +static_cast<std::underlying_type_t<Constant>>(Side);
        else if constexpr (std::is_integral_v<Constant>)
            made.constant = +Side;
        return made;
    }
};

template <auto Side, class Required>
    requires std::is_member_pointer_v<decltype(Side)>
class ConditionSide<Side, Required> {
    using Pointer = MemberPointer<std::remove_const_t<decltype(Side)>>;
    using Component = decltype(holderOf<typename Pointer::Owner>(Required()))::type;
    static_assert(std::is_invocable_v<decltype(Side), const Component&>,
                  "A condition's getter must be const and take no arguments.");

public:
    explicit ConditionSide(const QueryCore& query) : m_component(query) {}

    [[nodiscard]] decltype(auto) at(EntityIndex index) const
    {
        // An id is fetched by value, so a reference into it would dangle.
        if constexpr (std::is_reference_v<typename Term<const Component>::Value>)
            return std::invoke(Side, m_component.fetch(index));
        else
            return std::remove_cvref_t<std::invoke_result_t<decltype(Side), const Component&>>(
                std::invoke(Side, m_component.fetch(index)));
    }

    static TermPlan plan()
    {
        TermPlan made = Term<const Component>::plan();
        if constexpr (std::is_member_object_pointer_v<decltype(Side)>) {
            for (const Field& field : typeOf<Component>()->fields) {
                if (field.offset == offsetOfMember<Component>(Side) && field.type->kind <= Kind::Flags &&
                    field.type->kind != Kind::Opaque)
                    made.field = field.name;
            }
        }
        return made;
    }

private:
    Term<const Component> m_component;
};

template <class AnyCondition, class Required>
class ConditionTerm;

template <auto Left, class Compare, auto Right, class Required>
class ConditionTerm<Condition<Left, Compare, Right>, Required> : public PagelessTerm {
    using LeftSide = ConditionSide<Left, Required>;
    using RightSide = ConditionSide<Right, Required>;

public:
    using Value = void;

    explicit ConditionTerm(const QueryCore& query) : m_left(query), m_right(query) {}

    static TermPlan plan()
    {
        TermPlan made{TermKind::Compares, {LeftSide::plan(), RightSide::plan()}, true, &typeid(Compare)};
        if constexpr (requires { made.comparison = Compare::comparison; })
            made.comparison = Compare::comparison;
        // Query text reads a decimal as the field's own type would hold it, which C++ does not.
        using LeftValue = std::remove_cvref_t<decltype(std::declval<LeftSide>().at(0))>;
        using RightValue = std::remove_cvref_t<decltype(std::declval<RightSide>().at(0))>;
        if constexpr (std::floating_point<LeftValue> && std::floating_point<RightValue> &&
                      !std::same_as<LeftValue, RightValue>) {
            for (TermPlan& side : made.operands)
                keepOnlyIfUnambiguous(side.constant);
        }
        return made;
    }

    [[nodiscard]] bool accepts(EntityIndex index) const { return Compare()(m_left.at(index), m_right.at(index)); }

private:
    LeftSide m_left;
    RightSide m_right;
};

template <class T, class Required>
struct TopLevelTerm : std::type_identity<Term<T>> {};

template <IsCondition T, class Required>
struct TopLevelTerm<T, Required> : std::type_identity<ConditionTerm<std::remove_const_t<T>, Required>> {};

} // namespace orrery::detail
