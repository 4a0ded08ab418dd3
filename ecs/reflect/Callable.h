#pragma once

#include <any>
#include <array>
#include <functional>
#include <span>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

namespace orrery::detail {

struct Argument {
    const std::type_info* type = nullptr;
    void* data = nullptr;
    bool isConst = false;
};

/// A function that is found by name at run time: a component's method, or a system's handler.
class Callable {
public:
    /// Wraps `function(Self&, Parameters...)`.
    template <class Self, class Result, class... Parameters, class Function>
    static Callable of(Function function)
    {
        static_assert(!(std::is_rvalue_reference_v<Parameters> || ...),
                      "A method or handler takes its arguments by value or by lvalue reference.");
        Callable callable;
        callable.m_parameters = {{&typeid(Parameters), nullptr, !isMutableReference<Parameters>}...};
        callable.m_result = &typeid(Result);
        callable.m_call = [function = std::move(function)](void* self, std::span<const Argument> given) mutable {
            return [&]<std::size_t... I>(std::index_sequence<I...>) {
                const auto call = [&]() -> decltype(auto) {
                    return std::invoke(function, *static_cast<Self*>(self),
                                       *static_cast<std::remove_reference_t<Parameters>*>(given[I].data)...);
                };
                if constexpr (std::is_void_v<Result>) {
                    call();
                    return std::any();
                } else {
                    return std::any(call());
                }
            }(std::index_sequence_for<Parameters...>());
        };
        return callable;
    }

    /// Throws, naming `subject`, unless the arguments are of exactly the parameters' types.
    /// A `result` of void accepts whatever the function returns.
    void check(const std::string& subject, std::span<const Argument> arguments, const std::type_info& result) const;

    /// The arguments must have passed `check`.
    std::any operator()(void* self, std::span<const Argument> arguments) const { return m_call(self, arguments); }

private:
    template <class T>
    static constexpr bool isMutableReference = std::is_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>;

    std::vector<Argument> m_parameters;
    const std::type_info* m_result = nullptr;
    std::function<std::any(void*, std::span<const Argument>)> m_call;
};

template <class T>
decltype(auto) literalAsString(T&& value)
{
    if constexpr (std::is_same_v<std::decay_t<T>, const char*>)
        return std::string(value);
    else
        return std::forward<T>(value);
}

/// Calls `use` with a span that describes the values.
template <class Use, class... Values>
decltype(auto) withArguments(const Use& use, Values&&... values)
{
    return [&]<class... Held>(Held&&... held) -> decltype(auto) {
        // `isConst` keeps a mutable parameter from receiving what the cast lets through.
        const std::array<Argument, sizeof...(Held)> arguments{
            Argument{&typeid(Held), const_cast<std::remove_cvref_t<Held>*>(std::addressof(held)),
                     std::is_const_v<std::remove_reference_t<Held>>}...};
        return use(std::span<const Argument>(arguments));
    }(literalAsString(std::forward<Values>(values))...);
}

/// The result and parameters of a function, or of an object with one call operator.
template <class Function>
using SignatureOf = decltype(std::function(std::declval<Function>()));

template <class Function>
concept HasOneSignature = requires { typename SignatureOf<Function>; };

} // namespace orrery::detail
