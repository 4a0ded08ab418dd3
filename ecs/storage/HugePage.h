#pragma once

#include <cstddef>
#include <span>

namespace orrery::detail {

/// A block of memory that the system may back with one large page. Where it has none, an ordinary allocation.
class HugePage {
public:
    static constexpr std::size_t size = std::size_t{2} << 20U;

    HugePage();
    HugePage(const HugePage&) = delete;
    HugePage& operator=(const HugePage&) = delete;
    ~HugePage();

    [[nodiscard]] std::span<std::byte> bytes() const { return {static_cast<std::byte*>(m_start), size}; }

private:
    void* m_block = nullptr;
    void* m_start = nullptr;
};

} // namespace orrery::detail
