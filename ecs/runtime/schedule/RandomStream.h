#pragma once

#include <cstdint>

namespace orrery {

/// SplitMix64. The standard distributions differ between libraries, so they cannot give the same world everywhere.
class RandomStream {
public:
    explicit constexpr RandomStream(std::uint64_t key) : m_state(key) {}

    /// Folds one more number into a key.
    static constexpr std::uint64_t mixed(std::uint64_t key, std::uint64_t number)
    {
        return RandomStream(RandomStream(key).next() ^ number).next();
    }

    /// Random bits as a number from 0 up to, but not including, 1.
    static constexpr double fractionOf(std::uint64_t bits) { return static_cast<double>(bits >> 11U) * 0x1p-53; }

    constexpr std::uint64_t next()
    {
        std::uint64_t bits = m_state += 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
        return bits ^ (bits >> 31U);
    }

    constexpr float between(float low, float high)
    {
        return low + ((high - low) * (static_cast<float>(next() >> 40U) * 0x1p-24F));
    }

private:
    std::uint64_t m_state;
};

} // namespace orrery
