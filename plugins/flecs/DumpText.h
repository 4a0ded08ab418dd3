#pragma once

#include "plugins/flecs/MendedJson.h"
#include "plugins/flecs/RowSource.h"

#include <map>

namespace flecs {

/// The "results" of a dump, entity by entity: Flecs 4 lists them so, and Flecs 3 in tables.
class DumpText final : public RowSource {
public:
    DumpText(orrery::Reading& reading, MendedJson& json);

    [[nodiscard]] bool isFlecs3() const override { return m_hasTables; }
    void walk(orrery::Reading::Pass pass, RowVisitor& visitor) override;
    [[nodiscard]] orrery::Value otherMembers() override;

private:
    struct TableColumn {
        std::string key;
        std::optional<std::string> target;
        std::optional<orrery::JsonParts> values;
    };

    template <class Work>
    bool attempt(orrery::TextSpan span, std::initializer_list<std::string_view> steps, const Work& work);

    /// Tries again if the work fails and the text can be mended.
    template <class Work>
    void mendingIfNeeded(const Work& work);
    void findResults();
    bool mend();

    const orrery::Node& readRow();

    /// The row is read from its text unless it is given.
    void walkRow(const orrery::Node* row, RowVisitor& visitor);
    void walkItems(const orrery::Node& row, RowVisitor& visitor);
    void walkTable(RowVisitor& visitor);
    std::vector<TableColumn> columnsOf(const orrery::JsonParts& table, std::size_t entityCount);
    [[nodiscard]] orrery::JsonParts listIn(const orrery::JsonParts& table, std::string_view key) const;
    [[nodiscard]] const orrery::JsonText& text() const { return m_json.outline(); }
    [[nodiscard]] orrery::TextSpan current() const { return m_results[std::min(m_position, m_results.size() - 1)]; }

    orrery::Reading& m_reading;
    MendedJson& m_json;
    std::span<const orrery::TextSpan> m_results;
    bool m_hasTables = false;
    orrery::Reading::Pass m_pass = {};
    std::size_t m_position = 0;
    std::map<std::size_t, orrery::OffsetError> m_unreadableRows; // So that the next walk need not parse them again.
};

} // namespace flecs
