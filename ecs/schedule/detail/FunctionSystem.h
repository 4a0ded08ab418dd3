#pragma once

#include "ecs/Registry.h"

#include <tuple>

namespace orrery::detail {

template <class T>
concept DeclaringParameter =
    std::constructible_from<T, SystemContext&> && requires(SystemDeclaration& declaration) { T::declare(declaration); };

template <class Parameter>
struct SystemParameter {
    using Held = std::remove_cvref_t<Parameter>;
    static_assert(DeclaringParameter<Held>, "A system's parameters must be Query, Commands, Read, Write, ResRead, "
                                            "ResWrite, EventRead, EventWrite, Random or Registry&.");

    static void declare(SystemDeclaration& declaration) { Held::declare(declaration); }
    static Held make(SystemContext& context) { return Held(context); }
};

template <>
struct SystemParameter<Registry&> {
    using Held = Registry&;

    static void declare(SystemDeclaration& declaration) { declaration.useEverything(); }
    static Registry& make(SystemContext& context) { return context.registry; }
};

template <class Signature>
struct SystemSignature;

template <class Result, class... Parameters>
struct SystemSignature<std::function<Result(Parameters...)>> {
    static void declare(SystemDeclaration& declaration)
    {
        // With no parameters, whatever it touches it reaches some other way.
        if (sizeof...(Parameters) == 0)
            declaration.useEverything();
        (SystemParameter<Parameters>::declare(declaration), ...);
    }

    template <class Function>
    static void call(Function& function, [[maybe_unused]] SystemContext& context)
    {
        // Braces make the parameters in order, so the first query is the main one.
        std::tuple<typename SystemParameter<Parameters>::Held...> arguments{
            SystemParameter<Parameters>::make(context)...};
        std::apply(function, arguments);
    }
};

template <class Function>
class FunctionSystem final : public System {
public:
    explicit FunctionSystem(Function function) : m_function(std::move(function)) {}

    void declare(SystemDeclaration& declaration) override { Signature::declare(declaration); }
    void run(SystemContext& context) override { Signature::call(m_function, context); }

private:
    using Signature = SystemSignature<decltype(std::function(std::declval<Function>()))>;

    Function m_function;
};

} // namespace orrery::detail
