#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace orrery::detail {

/// Why some of a game's systems did not run at their last turns. A few reasons flip in every frame while many stand, so
/// a copy shares all but the buckets that are then changed.
class SkipReasons {
public:
    /// Empty for a system that ran.
    [[nodiscard]] std::string_view reasonOf(std::string_view system) const;
    /// Returns the memory that the change took.
    std::size_t set(const std::string& system, const std::string& reason);

    /// Gives each system whose reason is another than before, and its reason now. `earlier` may be null.
    void forEachChange(const SkipReasons* earlier,
                       const std::function<void(const std::string& system, const std::string& reason)>& visit) const;
    /// The memory that this has and `earlier`, which may be null, has not.
    [[nodiscard]] std::size_t bytesBeyond(const SkipReasons* earlier) const;

private:
    struct Entry {
        std::string system;
        std::string reason;
    };
    using Bucket = std::vector<std::shared_ptr<const Entry>>; // Sorted by system.

    [[nodiscard]] std::size_t bucketOf(std::string_view system) const;
    [[nodiscard]] const Bucket& bucket(std::size_t position) const;
    static const Entry* find(const Bucket& bucket, std::string_view system);
    static std::size_t bytesOf(const Entry& entry);

    std::array<std::shared_ptr<const Bucket>, 16> m_buckets;
};

} // namespace orrery::detail
