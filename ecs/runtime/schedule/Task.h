#pragma once

#include "ecs/runtime/schedule/System.h"

#include <coroutine>
#include <stop_token>

namespace orrery {
namespace detail {

/// What a suspended task waits for.
struct Wait {
    TaskInfo::Awaits kind = TaskInfo::Awaits::Start;
    double amount = 0;
    std::function<void(const std::stop_token&)> work = {}; ///< Never throws.
    void (*declare)(SystemDeclaration&) = nullptr;
    std::function<void(SystemContext&)> granted = {};
    std::exception_ptr* error = nullptr; ///< Where a refused grant is reported.
    std::coroutine_handle<> resume = {};
};

/// A result or an exception.
template <class T>
class Outcome {
public:
    std::exception_ptr error;

    template <class Produce>
    void set(Produce&& produce)
    {
        if constexpr (std::is_void_v<T>)
            std::forward<Produce>(produce)();
        else
            m_value.emplace(std::forward<Produce>(produce)());
    }

    T take()
    {
        if (error)
            std::rethrow_exception(error);
        if constexpr (!std::is_void_v<T>)
            return std::move(m_value).value(); // NOLINT(bugprone-unchecked-optional-access): no error means a value.
    }

private:
    std::optional<std::conditional_t<std::is_void_v<T>, bool, T>> m_value;
};

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): the language calls these.

struct PromiseBase {
    Wait* wait = nullptr; ///< The slot of the launched task that this coroutine is part of.
    std::coroutine_handle<> caller = std::noop_coroutine();

    struct ReturnToCaller : std::suspend_always {
        std::coroutine_handle<> caller;
        [[nodiscard]] std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*done*/) const noexcept
        {
            return caller;
        }
    };

    std::suspend_always initial_suspend() noexcept { return {}; }
    [[nodiscard]] ReturnToCaller final_suspend() const noexcept { return {{}, caller}; }
};

template <class T>
struct Promise : PromiseBase {
    Outcome<T> outcome;

    void return_value(T value)
    {
        outcome.set([&] { return std::move(value); });
    }
};

template <>
struct Promise<void> : PromiseBase {
    Outcome<void> outcome;

    void return_void() {}
};

} // namespace detail

/// A coroutine that spans frames. It runs on the thread that runs the frame, one stretch at the end of each, just
/// before queued commands are applied. It may await the functions in "ecs/runtime/schedule/Awaitables.h", and other
/// Tasks. Take its parameters by value: references would not outlive the first `co_await`.
template <class T = void>
class [[nodiscard]] Task {
public:
    struct promise_type : detail::Promise<T> {
        Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
        void unhandled_exception() { this->outcome.error = std::current_exception(); }
    };

    Task(Task&& other) noexcept : m_coroutine(std::exchange(other.m_coroutine, {})) {}
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    Task& operator=(Task&&) = delete;

    ~Task()
    {
        if (m_coroutine)
            m_coroutine.destroy();
    }

    [[nodiscard]] bool await_ready() const { return m_coroutine.done(); }

    template <std::derived_from<detail::PromiseBase> Caller>
    std::coroutine_handle<> await_suspend(std::coroutine_handle<Caller> caller)
    {
        m_coroutine.promise().caller = caller;
        return start(*caller.promise().wait);
    }

    T await_resume() { return m_coroutine.promise().outcome.take(); }

    /// For the schedule: the coroutine will say in `wait` what it waits for.
    std::coroutine_handle<> start(detail::Wait& wait)
    {
        m_coroutine.promise().wait = &wait;
        return m_coroutine;
    }

private:
    explicit Task(std::coroutine_handle<promise_type> coroutine) : m_coroutine(coroutine) {}

    std::coroutine_handle<promise_type> m_coroutine;
};

// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

namespace detail {

struct Launch {
    std::string name;
    std::shared_ptr<Task<>> task;
    bool isSystemBody = false; ///< Its system is a coroutine, which starts again only once this has finished.
};

} // namespace detail
} // namespace orrery
