#pragma once

#include "ecs/world/WorldView.h"

#include <stop_token>

namespace orrery {

/// What makes an entity of one world the same as an entity of another.
struct PairBy {
    enum class Kind : std::uint8_t {
        Automatic, ///< Its id, or its name where another engine has given out new ids between two saves.
        Id,
        Name,  ///< Its name under the same parent. Those with one name, or none, go by their values and then by order.
        Field, ///< The value of a field. An entity without it goes by its id or its name, as in `Automatic`.
    };

    Kind kind = Kind::Automatic;
    std::string field = {};

    /// "id", "name", a field, or nothing for `Automatic`.
    static PairBy parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

/// Gives each entity of one world its partner in another, if it has one.
class Pairing {
public:
    Pairing(const WorldView& before, const WorldView& after, const PairBy& by, const std::stop_token& stop = {});
    /// Takes the pairs as given, each of two living entities. `by` is only what it then reports.
    Pairing(const WorldView& before, const WorldView& after, std::span<const std::pair<Entity, Entity>> pairs,
            PairBy by);

    /// Never `Automatic`.
    [[nodiscard]] const PairBy& by() const { return m_by; }

    /// Each takes a living entity of the other world, and gives null if it has no partner.
    [[nodiscard]] Entity inAfter(Entity ofBefore) const { return m_partners[0][ofBefore.index]; }
    [[nodiscard]] Entity inBefore(Entity ofAfter) const { return m_partners[1][ofAfter.index]; }

private:
    PairBy m_by;
    std::array<std::vector<Entity>, 2> m_partners; // By index.
};

} // namespace orrery
