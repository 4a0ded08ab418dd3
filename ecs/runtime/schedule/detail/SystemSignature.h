#pragma once

#include "ecs/runtime/schedule/Commands.h"

#include <tuple>

namespace orrery::detail {

template <class T>
concept DeclaringParameter =
    std::constructible_from<T, SystemContext&> && requires(SystemDeclaration& declaration) { T::declare(declaration); };

template <class T>
concept OutlivesTheFrame = requires { requires T::outlivesTheFrame; };

template <class Parameter>
struct SystemParameter {
    using Held = std::remove_cvref_t<Parameter>;
    static_assert(DeclaringParameter<Held>,
                  "A system's parameters must be Query, PersistentQuery, Commands, Read, Write, ResRead, ResWrite, "
                  "EventRead, EventWrite, EntWrite, Random or Registry&.");

    static void declare(SystemDeclaration& declaration) { Held::declare(declaration); }
    static Held make(SystemContext& context) { return Held(context); }
};

template <>
struct SystemParameter<Registry&> {
    using Held = Registry&;

    static void declare(SystemDeclaration& declaration) { declaration.useEverything(); }
    static Registry& make(SystemContext& context) { return context.registry; }
};

template <class T>
inline constexpr bool isTask = false;

template <class T>
inline constexpr bool isTask<Task<T>> = true;

template <class Signature>
struct SystemSignature;

/// Turns a function's parameters into a declaration, and calls it with them.
template <class Returned, class... Parameters>
struct SystemSignature<std::function<Returned(Parameters...)>> {
    using Result = Returned;

    static_assert(!isTask<Result> || (OutlivesTheFrame<Parameters> && ...),
                  "An asynchronous system takes only Commands and Random, by value. "
                  "It reaches the world with co_await withAccess(...).");

    static void declare(SystemDeclaration& declaration)
    {
        // With no parameters, whatever it touches it reaches some other way.
        if (sizeof...(Parameters) == 0 && !isTask<Result>)
            declaration.useEverything();
        (SystemParameter<Parameters>::declare(declaration), ...);
    }

    template <class Function>
    static std::remove_cvref_t<Result> call(Function& function, [[maybe_unused]] SystemContext& context)
    {
        // Braces make the parameters in order, so the first query is the main one.
        // NOLINTNEXTLINE(misc-const-correctness): a function may take them by mutable reference.
        std::tuple<typename SystemParameter<Parameters>::Held...> arguments{
            SystemParameter<Parameters>::make(context)...};
        return std::apply(function, arguments);
    }

    /// A coroutine is launched, unless its last launch is still under way.
    template <class Function>
    static void run(Function& function, SystemContext& context)
    {
        if constexpr (!isTask<Result>)
            call(function, context);
        else if (!Scope::isRunningBodyOf(context))
            Scope::launch(context.registry,
                          {context.info.name, Commands(context).rootOf(call(function, context)), true});
    }
};

} // namespace orrery::detail
