#pragma once

#include "ecs/runtime/schedule/detail/SystemSignature.h"

namespace orrery::detail {

template <class Function>
class FunctionSystem final : public System {
    static_assert(HasOneSignature<Function>,
                  "A system's parameters declare its access, so they must be spelled out, not auto.");
    using Signature = SystemSignature<SignatureOf<Function>>;

public:
    explicit FunctionSystem(Function function) : m_function(std::move(function)) {}

    void declare(SystemDeclaration& declaration) override { Signature::declare(declaration); }
    void run(SystemContext& context) override { Signature::run(m_function, context); }

private:
    Function m_function;
};

template <class Result, class Owner, class... Parameters>
SystemSignature<std::function<Result(Parameters...)>> signatureOfMember(Result (Owner::*member)(Parameters...));

template <class Result, class Owner, class... Parameters>
SystemSignature<std::function<Result(Parameters...)>> signatureOfMember(Result (Owner::*member)(Parameters...) const);

template <class Result, class... Parameters>
SystemSignature<std::function<Result(Parameters...)>> signatureOfMember(Result (*member)(Parameters...));

template <class Class>
concept HasUpdate = requires { signatureOfMember(&Class::update); };

/// Completes a class that has an `update`.
template <class Class>
class ClassSystem final : public Class {
    static_assert(HasUpdate<Class>, "A system class needs one public update function, or must override run.");
    using Signature = decltype(signatureOfMember(&Class::update));

public:
    using Class::Class;

    void declare(SystemDeclaration& declaration) override { Signature::declare(declaration); }

    void run(SystemContext& context) override
    {
        auto callUpdate = [this](auto&... arguments) { return this->update(arguments...); };
        Signature::run(callUpdate, context);
    }
};

} // namespace orrery::detail
