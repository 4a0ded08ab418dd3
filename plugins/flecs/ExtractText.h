#pragma once

#include "plugins/flecs/Extract.h"
#include "plugins/flecs/MendedJson.h"
#include "plugins/flecs/RowSource.h"

#include <deque>

namespace flecs {

/// The entities of an extract. One may come up many times, as a match and as the source of another's value, so they
/// are all gathered first.
class ExtractText final : public RowSource {
public:
    /// Throws Error for a query result that does not name its fields.
    ExtractText(orrery::Reading& reading, MendedJson& json, Extract kind);

    [[nodiscard]] bool isFlecs3() const override { return m_isFlecs3; }
    void walk(orrery::Reading::Pass pass, RowVisitor& visitor) override;
    [[nodiscard]] orrery::Value otherMembers() override { return orrery::Value::Object{{"type_info", m_schemas}}; }

private:
    using Span = std::optional<orrery::TextSpan>;

    struct Item {
        std::string key;
        std::optional<std::string> target = {};
        Span value = {};
        bool isOpaque = false;
    };

    struct Row {
        std::size_t offset = 0;
        std::string parent = {};
        std::string name = {};
        std::optional<std::uint64_t> id = {};
        orrery::Value version = {};
        std::vector<Item> items = {};
    };

    /// What "field_info" says of one field.
    struct Field {
        std::string id;
        bool isExcluded = false;
        bool hasData = false;
        bool isReflected = false;
    };

    void gatherResults();
    void gatherEntities();
    void gatherFieldInfo();
    void gatherSchemas(orrery::TextSpan object);
    void gatherMatch(orrery::TextSpan result);
    void gatherTable(orrery::TextSpan result);
    void gatherEntity(orrery::TextSpan entity);
    void gatherFlecs3Entity(orrery::TextSpan entity);
    void gatherSections(orrery::TextSpan object, Row& row);

    /// Gives each field that is set to its source, or else to the matched entities.
    void gatherFields(orrery::TextSpan lists, std::span<Row* const> matched);
    [[nodiscard]] Item itemFor(std::size_t field, Span id, Span value);
    [[nodiscard]] Item itemNamedBy(orrery::TextSpan id);
    void add(Row& row, Item item);

    Row& rowOf(orrery::TextSpan result);
    Row& rowFor(const RowHead& head);
    Row& rowAt(std::string_view path, std::size_t offset);

    [[nodiscard]] Span member(orrery::TextSpan object, std::string_view key) const;
    [[nodiscard]] std::vector<orrery::TextSpan> elements(Span list) const;
    [[nodiscard]] std::vector<std::pair<std::string, orrery::TextSpan>> members(Span object);
    [[nodiscard]] std::string textAt(orrery::TextSpan span);
    [[nodiscard]] std::string_view spelling(orrery::TextSpan span) const { return m_json.outline().text(span); }

    orrery::Reading& m_reading;
    MendedJson& m_json;
    bool m_isFlecs3 = false;
    std::vector<Field> m_fields;
    Span m_termIds; // Flecs 3 names the fields so.
    orrery::Value m_schemas;
    std::deque<Row> m_rows;
    orrery::TextMap<Row*> m_byPath;
    std::set<std::tuple<const Row*, std::string, std::optional<std::string>>> m_added;
};

} // namespace flecs
