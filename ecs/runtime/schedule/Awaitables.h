#pragma once

// What a Task can await. Each resumes it at the end of a later frame.

#include "ecs/runtime/schedule/detail/SystemSignature.h"

#include <cmath>

namespace orrery {
namespace detail {

// NOLINTBEGIN(readability-identifier-naming): the language calls these.

/// `fill(wait, outcome)` says what to wait for. The outcome lives in the coroutine's frame.
template <class T, class Fill>
class [[nodiscard]] Awaitable {
public:
    explicit Awaitable(Fill fill) : m_fill(std::move(fill)) {}

    [[nodiscard]] bool await_ready() const { return false; }

    template <std::derived_from<PromiseBase> Caller>
    void await_suspend(std::coroutine_handle<Caller> caller)
    {
        Wait& wait = *caller.promise().wait = {.error = &m_outcome.error, .resume = caller};
        m_fill(wait, m_outcome);
    }

    T await_resume() { return m_outcome.take(); }

private:
    Fill m_fill;
    Outcome<T> m_outcome;
};

// NOLINTEND(readability-identifier-naming)

template <class T, class Fill>
auto awaitable(Fill fill)
{
    return Awaitable<T, Fill>(std::move(fill));
}

inline auto countDown(TaskInfo::Awaits kind, double amount)
{
    return awaitable<void>([kind, amount](Wait& wait, Outcome<void>&) {
        wait.kind = kind;
        wait.amount = amount;
    });
}

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
inline constexpr bool awaitDestroysLambdasTwice = true;
#else
inline constexpr bool awaitDestroysLambdasTwice = false;
#endif

/// Copies or moves a function that was given inside a `co_await` expression.
template <class Function>
std::decay_t<Function> keep(Function&& function)
{
    static_assert(!awaitDestroysLambdasTwice || std::is_lvalue_reference_v<Function> ||
                      std::is_trivially_destructible_v<Function>,
                  "GCC 12 destroys the captures of a lambda twice if it is written inside co_await. "
                  "Capture by reference, or put it in a variable and pass that, with std::ref if it cannot be copied.");
    return std::forward<Function>(function);
}

template <class Work>
decltype(auto) callWork(Work& work, [[maybe_unused]] const std::stop_token& stop)
{
    if constexpr (std::invocable<Work&, const std::stop_token&>)
        return work(stop);
    else
        return work();
}

} // namespace detail

inline auto afterFrames(std::uint32_t count = 1)
{
    return detail::countDown(TaskInfo::Awaits::Frames, count);
}

/// Counts simulated time.
inline auto afterSeconds(double seconds)
{
    if (!std::isfinite(seconds))
        throw Error("A task cannot wait for " + numberText(seconds) + " seconds.");
    return detail::countDown(TaskInfo::Awaits::Timer, seconds);
}

/// Runs the function on another thread while frames go on, and gives its result or its exception.
/// It must not touch the world. It may take a std::stop_token, which is stopped if the task is cancelled.
template <class Work>
auto inBackground(Work&& given)
{
    auto kept = detail::keep(std::forward<Work>(given));
    using Result = std::remove_cvref_t<decltype(detail::callWork(kept, {}))>;
    return detail::awaitable<Result>([work = std::move(kept)](detail::Wait& wait, auto& outcome) mutable {
        wait.kind = TaskInfo::Awaits::Work;
        wait.work = [&](const std::stop_token& stop) {
            try {
                outcome.set([&] { return detail::callWork(work, stop); });
            } catch (...) {
                outcome.error = std::current_exception();
            }
        };
    });
}

/// Runs a function with a system's parameters, under the access that they declare and with no system beside it.
/// Gives a copy of its result, or its exception.
template <detail::HasOneSignature Function>
auto withAccess(Function&& given)
{
    using Signature = detail::SystemSignature<detail::SignatureOf<Function>>;
    using Result = std::remove_cvref_t<typename Signature::Result>;
    return detail::awaitable<Result>([function = detail::keep(std::forward<Function>(given))](detail::Wait& wait,
                                                                                              auto& outcome) mutable {
        wait.kind = TaskInfo::Awaits::Grant;
        wait.declare = Signature::declare;
        wait.granted = [&](SystemContext& context) { outcome.set([&] { return Signature::call(function, context); }); };
    });
}

} // namespace orrery
