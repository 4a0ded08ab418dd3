#pragma once

#include "ecs/world/RecordedMoment.h"
#include "inspector/analysis/order/OrderPair.h"

#include <map>

namespace orrery {

/// Finds the pairs of systems that changed the same field of the same entity in one frame.
class SharedWrites {
public:
    /// With a name, only that system's pairs.
    explicit SharedWrites(std::string system) : m_system(std::move(system)) {}

    /// Takes the moments in order.
    void add(const MomentPtr& earlier, const MomentPtr& moment);

    /// In the order they were found, each with its first such field.
    [[nodiscard]] const std::vector<OrderPair>& pairs() const { return m_pairs; }
    /// The first frame with changes that no single system is known to have made.
    [[nodiscard]] std::optional<std::uint64_t> firstUnattributed() const { return m_firstUnattributed; }

private:
    struct Write {
        std::string system;
        MomentPtr before;
        MomentPtr after;
        RowSet rows = {};
        bool hasRows = false; ///< They are worked out when first needed.
    };

    static const RowSet& rowsOf(Write& write, TypeId type);
    void addWrite(TypeId type, Write write);
    void compare(TypeId type, Write& first, Write& second);

    std::string m_system;
    std::uint64_t m_frame = 0;
    std::map<TypeId, std::vector<Write>> m_writes; // In that frame.
    std::vector<OrderPair> m_pairs;
    std::set<std::pair<std::string, std::string>> m_found;
    std::optional<std::uint64_t> m_firstUnattributed;
};

} // namespace orrery
