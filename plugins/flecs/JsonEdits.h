#pragma once

#include "ecs/serial/WorldFile.h"

#include <map>
#include <set>

namespace flecs {

/// What happens to the members of an object, or to the elements of a list.
struct PartChanges {
    std::set<std::size_t> removed = {};
    std::multimap<std::size_t, std::string> added = {}; ///< By the position of the part that each goes before.
};

/// Changes to a JSON text that leave its other bytes alone, comments and layout included. They must not overlap.
class JsonEdits {
public:
    explicit JsonEdits(std::string_view text) : m_text(text) {}

    void replace(orrery::TextSpan span, std::string json) { m_edits.push_back({span, std::move(json)}); }
    void insert(std::size_t offset, std::string json);

    /// Sees to the commas, and lays new parts out as the last one is. Make the changes inside the parts first.
    void change(orrery::TextSpan container, const orrery::JsonParts& parts, const PartChanges& changes);

    /// The number of edits so far, and a way back to that.
    [[nodiscard]] std::size_t size() const { return m_edits.size(); }
    void truncate(std::size_t size) { m_edits.resize(size); }

    /// Whether the test holds for any of the new texts.
    [[nodiscard]] bool anyWrites(const std::function<bool(std::string_view)>& test) const;

    void write(const orrery::TextSink& sink);

private:
    struct Edit {
        orrery::TextSpan span;
        std::string json;
    };

    void erase(std::size_t begin, std::size_t end);
    void remove(std::size_t opening, const orrery::JsonParts& parts, std::size_t position, bool takesSpaceBefore);
    void append(const orrery::JsonParts& parts, std::size_t last, const std::vector<std::string>& added);
    [[nodiscard]] std::optional<std::size_t> commaAfter(const orrery::JsonParts& parts, std::size_t position) const;
    [[nodiscard]] std::size_t startOfSpaceBefore(std::size_t offset) const;
    [[nodiscard]] std::string gapIn(const orrery::JsonParts& parts) const;

    std::string_view m_text;
    std::vector<Edit> m_edits;
};

} // namespace flecs
