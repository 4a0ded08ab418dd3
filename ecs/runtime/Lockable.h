#pragma once

#include "ecs/reflect/Storable.h"

#include <memory>
#include <typeinfo>
#include <vector>

namespace orrery {

/// If it also has `lock_shared` and `unlock_shared`, const access uses those.
template <class T>
concept Lockable = requires(std::remove_const_t<T>& object) {
    object.lock();
    object.unlock();
};

namespace detail {

struct LockFunctions {
    const std::type_info* type = nullptr;
    void (*lock)(void*) = nullptr;
    void (*unlock)(void*) = nullptr;
    void (*lockShared)(void*) = nullptr;
    void (*unlockShared)(void*) = nullptr;
};

template <Lockable T>
inline constexpr LockFunctions lockFunctionsOf = [] {
    LockFunctions functions{&typeid(T), [](void* object) { static_cast<T*>(object)->lock(); },
                            [](void* object) { static_cast<T*>(object)->unlock(); }};
    if constexpr (requires(T& object) { object.lock_shared(); }) {
        functions.lockShared = [](void* object) { static_cast<T*>(object)->lock_shared(); };
        functions.unlockShared = [](void* object) { static_cast<T*>(object)->unlock_shared(); };
    }
    return functions;
}();

struct LockRequest {
    void* object = nullptr;
    const LockFunctions* functions = nullptr;
    Use use = Use::Read;
    std::shared_ptr<void> owner = {}; ///< Keeps the object alive, where the library owns it.
};

/// Holds some locks, which it takes in the one order that all sets use. A thread may take a lock that it already has.
/// It must end on the thread that made it.
class LockSet {
public:
    explicit LockSet(std::vector<LockRequest> requests);
    LockSet(const LockSet&) = delete;
    LockSet& operator=(const LockSet&) = delete;
    ~LockSet();

    /// While one lives, this thread counts as holding a set that another thread holds and waits under.
    class Loan {
    public:
        /// `outer` is the loan that the lending thread is under itself.
        Loan(const LockSet* locks, const Loan* outer);
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan();

        static const Loan* current();

        /// Throws if the lock is lent for reading and wanted for writing, which would wait for ever.
        [[nodiscard]] bool covers(const LockRequest& request) const;

    private:
        const LockSet* m_locks;
        const Loan* m_outer;
        const Loan* m_previous;
    };

private:
    void release() noexcept;

    std::vector<LockRequest> m_held;
};

} // namespace detail

/// Holds an object's lock while it or any copy lives: shared for a const T, otherwise exclusive.
/// A thread may have several views of one object. Going from shared to exclusive lets go in between, so what was read
/// may have changed. The last copy must end on the thread that made the view.
template <Lockable T>
class LockableView {
public:
    explicit LockableView(T& object)
        : m_object(&object),
          // Locking is no change to the value, but the standard's lock functions are not const.
          m_lock(std::make_shared<const detail::LockSet>(std::vector<detail::LockRequest>{
              {const_cast<std::remove_const_t<T>*>(m_object), &detail::lockFunctionsOf<std::remove_const_t<T>>,
               std::is_const_v<T> ? Use::Read : Use::Write}}))
    {
    }

    T& operator*() const { return *m_object; }
    T* operator->() const { return m_object; }

private:
    T* m_object;
    std::shared_ptr<const detail::LockSet> m_lock;
};

} // namespace orrery
