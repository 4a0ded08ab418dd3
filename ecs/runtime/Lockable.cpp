#include "ecs/runtime/Lockable.h"

#include "ecs/base/Error.h"

#include <algorithm>
#include <span>
#include <utility>

namespace orrery::detail {
namespace {

bool isSameLock(const LockRequest& left, const LockRequest& right)
{
    // An object shares its address with its first member, which may be another lock.
    return left.object == right.object && *left.functions->type == *right.functions->type;
}

bool isExclusive(const LockRequest& request)
{
    return request.use == Use::Write || !request.functions->lockShared;
}

/// What this thread has of one lock. It is taken once, in the strongest mode that any holder wants.
struct Holding {
    LockRequest lock;
    std::size_t shared = 0;
    std::size_t exclusive = 0;
};

std::vector<Holding>& holdingsOfThisThread()
{
    thread_local std::vector<Holding> holdings;
    return holdings;
}

const LockSet::Loan*& loanOfThisThread()
{
    thread_local const LockSet::Loan* loan = nullptr;
    return loan;
}

auto holdingOf(const LockRequest& request)
{
    return std::ranges::find_if(holdingsOfThisThread(),
                                [&](const Holding& holding) { return isSameLock(holding.lock, request); });
}

void takeLock(const LockRequest& request)
{
    const LockFunctions& functions = *request.functions;
    const auto held = holdingOf(request);
    Holding holding = held == holdingsOfThisThread().end() ? Holding{{request.object, &functions}} : *held;
    if (isExclusive(request) && holding.exclusive == 0) {
        if (holding.shared != 0)
            functions.unlockShared(request.object);
        functions.lock(request.object);
    } else if (holding.exclusive + holding.shared == 0) {
        functions.lockShared(request.object);
    }
    ++(isExclusive(request) ? holding.exclusive : holding.shared);
    if (const auto place = holdingOf(request); place != holdingsOfThisThread().end())
        *place = holding;
    else
        holdingsOfThisThread().push_back(holding);
}

void giveUpLock(const LockRequest& request)
{
    const auto held = holdingOf(request);
    if (held == holdingsOfThisThread().end())
        std::terminate(); // Another thread took it, and only that one may unlock it.
    --(isExclusive(request) ? held->exclusive : held->shared);
    const bool stillShared = held->shared != 0;
    const bool stillExclusive = held->exclusive != 0;
    if (!stillShared && !stillExclusive)
        holdingsOfThisThread().erase(held);
    if (isExclusive(request) && !stillExclusive) {
        request.functions->unlock(request.object);
        if (stillShared)
            request.functions->lockShared(request.object);
    } else if (!stillShared && !stillExclusive) {
        request.functions->unlockShared(request.object);
    }
}

} // namespace

LockSet::LockSet(std::vector<LockRequest> requests)
{
    // Writes come first, so that a set never upgrades a lock of its own.
    std::ranges::sort(requests, [](const LockRequest& left, const LockRequest& right) {
        return left.object == right.object ? left.use > right.use : std::less<>()(left.object, right.object);
    });
    m_held.reserve(requests.size());
    try {
        for (LockRequest& request : requests) {
            const auto isThis = [&](const LockRequest& held) { return isSameLock(held, request); };
            if (std::ranges::any_of(m_held, isThis) || (Loan::current() && Loan::current()->covers(request)))
                continue;
            takeLock(request);
            m_held.push_back(std::move(request));
        }
    } catch (...) {
        release();
        throw;
    }
}

LockSet::~LockSet()
{
    release();
}

void LockSet::release() noexcept
{
    for (; !m_held.empty(); m_held.pop_back())
        giveUpLock(m_held.back());
}

LockSet::Loan::Loan(const LockSet* locks, const Loan* outer)
    : m_locks(locks), m_outer(outer), m_previous(std::exchange(loanOfThisThread(), this))
{
}

LockSet::Loan::~Loan()
{
    loanOfThisThread() = m_previous;
}

const LockSet::Loan* LockSet::Loan::current()
{
    return loanOfThisThread();
}

bool LockSet::Loan::covers(const LockRequest& request) const
{
    for (const LockRequest& lent : m_locks ? std::span(m_locks->m_held) : std::span<const LockRequest>()) {
        if (!isSameLock(lent, request))
            continue;
        if (isExclusive(request) && !isExclusive(lent))
            throw Error("Cannot lock for writing, inside a batch, what the batch's query has locked for reading.");
        return true;
    }
    return m_outer && m_outer->covers(request);
}

} // namespace orrery::detail
