#include "ecs/storage/HugePage.h"

#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace orrery::detail {

#ifdef MADV_HUGEPAGE

// Advice about the heap's memory would outlast the block, and give huge pages to whatever is put there next.
HugePage::HugePage()
    : m_block(mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)), m_start(m_block)
{
    if (m_block == MAP_FAILED)
        throw std::bad_alloc();
    std::size_t room = 2 * size;
    madvise(std::align(size, size, m_start, room), size, MADV_HUGEPAGE);
}

HugePage::~HugePage()
{
    munmap(m_block, 2 * size);
}

#else

HugePage::HugePage() : m_block(::operator new(size, std::align_val_t(4096))), m_start(m_block) {}

HugePage::~HugePage()
{
    ::operator delete(m_block, std::align_val_t(4096));
}

#endif

} // namespace orrery::detail
