#pragma once

#include "ecs/serial/Reading.h"
#include "plugins/flecs/Mends.h"

namespace flecs {

/// A text that Flecs wrote, which need not be JSON. Offsets are always those of the text as it came.
class MendedJson {
public:
    explicit MendedJson(const orrery::JsonText& text, orrery::Tree tree = orrery::Tree());

    /// Looks for odd parts in the objects that follow the offset. That takes a pass over the text, so it waits until
    /// something has failed to parse, and is done once. True if this call found any; `outline` has then changed.
    bool mend(std::size_t from);

    /// For finding where values lie. Its odd parts are blanked out, so that they mislead no search for a bracket.
    [[nodiscard]] const orrery::JsonText& outline() const { return m_blanked ? *m_blanked : m_text; }

    /// As `JsonReader::read`.
    const orrery::Node& read(orrery::TextSpan span);

    [[nodiscard]] bool has(Mend::Cause cause, orrery::TextSpan within) const;

    /// Reports the mends before the offset that have not been reported yet.
    void report(orrery::Reading& reading, std::size_t before = std::string_view::npos);

    bool namesPlaces = true; ///< In warnings. Places in a game's reply mean nothing to the user.
    bool isStrict = false;   ///< Raw quotes and garbled integers count as damage, though they are read all the same.

private:
    [[nodiscard]] std::span<const Mend> mendsIn(orrery::TextSpan span) const;

    const orrery::JsonText& m_text;
    orrery::JsonReader m_reader;
    bool m_hasLooked = false;
    std::vector<Mend> m_mends;
    std::size_t m_reported = 0;
    std::optional<orrery::JsonText> m_blanked;
    std::optional<orrery::JsonText> m_part; // The mended text that was read last, and its reader.
    std::optional<orrery::JsonReader> m_partReader;
};

} // namespace flecs
