#pragma once

#include "ecs/serial/Reading.h"

namespace flecs {

struct RowHead {
    std::size_t offset = 0;
    std::string_view parent; ///< A path, or empty.
    std::string_view name;   ///< Empty for an anonymous entity.
    std::optional<std::uint64_t> id;
    orrery::Value rest; ///< Keys with no place in an Orrery world, such as the generation.
};

/// A tag, a component, or one pair of a relationship.
struct RowItem {
    std::string_view key; ///< In Flecs 4 it may be a whole pair, "(Likes,Bob)", or have a flag, "toggle|Shield".
    std::optional<std::string_view> target = {};
    const orrery::Node* value = nullptr;
    std::optional<std::size_t> offset = {}; ///< Of a value that lies apart from its entity.
};

/// Hears of each entity, and then of all that it has. What it is given lasts only for the call.
class RowVisitor {
public:
    virtual ~RowVisitor() = default;

    virtual void beginRow(const RowHead& head) = 0;

    /// A PathError leaves the item out.
    virtual void addItem(const RowItem& item) = 0;
    virtual void endRow() = 0;
};

/// The "results" of a dump, entity by entity: Flecs 4 lists them so, and Flecs 3 in tables.
class DumpText {
public:
    explicit DumpText(orrery::Reading& reading);

    [[nodiscard]] bool hasTables() const { return m_hasTables; }

    /// Every walk visits the same entities. The one that fills reports the damage.
    void walk(orrery::Reading::Pass pass, RowVisitor& visitor);

private:
    struct TableColumn {
        std::string key;
        std::optional<std::string> target;
        std::optional<orrery::JsonParts> values;
    };

    template <class Work>
    bool attempt(orrery::TextSpan span, std::initializer_list<std::string_view> steps, const Work& work);

    /// The row is read from its text unless it is given.
    void walkRow(orrery::TextSpan span, const orrery::Node* row, RowVisitor& visitor);
    void walkItems(const orrery::Node& row, std::size_t offset, RowVisitor& visitor);
    void walkTable(orrery::TextSpan span, RowVisitor& visitor);
    std::vector<TableColumn> columnsOf(const orrery::JsonParts& table, std::size_t entityCount);
    [[nodiscard]] orrery::JsonParts listIn(const orrery::JsonParts& table, std::string_view key) const;

    orrery::Reading& m_reading;
    const orrery::JsonText& m_text;
    orrery::JsonReader m_reader;
    std::span<const orrery::TextSpan> m_results;
    bool m_hasTables = false;
    orrery::Reading::Pass m_pass = {};
    std::size_t m_position = 0;
};

} // namespace flecs
