#include "ecs/storage/PageMask.h"

#include "ecs/base/Vectors.h"

namespace orrery {
namespace {

/// A bit for each word that equals `wanted`.
std::uint64_t wordsEqualTo(const PageMask& mask, std::uint64_t wanted)
{
    std::uint64_t found = 0;
    for (std::uint64_t word = 0; word < pageWords; ++word)
        found |= std::uint64_t{mask.words[word] == wanted} << word;
    return found;
}

template <class Operation>
void combineMasks(PageMask& mask, const PageMask& other, const Operation& operation)
{
    detail::vectorised([&] {
        for (std::uint32_t word = 0; word < pageWords; ++word)
            mask.words[word] = operation(mask.words[word], other.words[word]);
        mask.summary = ~wordsEqualTo(mask, 0);
    });
}

} // namespace

std::uint64_t PageMask::fullWords() const
{
    return detail::vectorised([this] { return wordsEqualTo(*this, ~std::uint64_t{0}); });
}

std::size_t PageMask::count() const
{
    return detail::vectorised([this] {
        std::size_t total = 0;
        for (const std::uint64_t word : words)
            total += static_cast<std::size_t>(std::popcount(word));
        return total;
    });
}

void PageMask::summarise()
{
    summary = ~detail::vectorised([this] { return wordsEqualTo(*this, 0); });
}

void PageMask::intersect(const PageMask& other)
{
    combineMasks(*this, other, std::bit_and());
}

void PageMask::unite(const PageMask& other)
{
    combineMasks(*this, other, std::bit_or());
}

void PageMask::toggle(const PageMask& other)
{
    combineMasks(*this, other, std::bit_xor());
}

void PageMask::subtract(const PageMask& other)
{
    combineMasks(*this, other, [](std::uint64_t kept, std::uint64_t removed) { return kept & ~removed; });
}

} // namespace orrery
