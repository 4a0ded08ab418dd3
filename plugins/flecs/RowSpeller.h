#pragma once

#include "inspector/import/Losses.h"
#include "plugins/flecs/SpelledRow.h"

#include <stop_token>
#include <unordered_set>

namespace flecs {

/// Says how a world's entities are written in a dump.
class RowSpeller {
public:
    RowSpeller(const orrery::Snapshot& world, std::stop_token stop);

    [[nodiscard]] SpelledRow rowOf(orrery::Entity entity);
    [[nodiscard]] std::string pathOf(orrery::Entity entity);
    [[nodiscard]] std::string valueJson(const orrery::Ref& value, std::string_view type, std::string_view field = {});

    /// Adds what no row tells of. Call it once all the rows are spelled.
    void addWorldLosses(orrery::Losses& losses) const;

private:
    void survey();
    void addPairs(SpelledRow& row, const std::string& relationship, const orrery::Ref& pairs);
    void addComponent(SpelledRow& row, const std::string& type, const orrery::Ref& value);
    [[nodiscard]] orrery::Value::Object headFor(orrery::Entity entity);
    [[nodiscard]] std::optional<std::uint32_t> idInFile(orrery::Entity entity) const;
    [[nodiscard]] std::uint64_t idOf(orrery::Entity entity) const;
    [[nodiscard]] std::string_view nameOf(orrery::Entity entity) const;

    const orrery::Snapshot& m_world;
    const orrery::Schema& m_schema;
    std::stop_token m_stop;
    bool m_isFromFlecs;
    orrery::Value m_numberTexts;
    std::uint64_t m_lastId = 1000; // New ids lie above the file's, and above those of Flecs's own entities.
    std::unordered_set<orrery::EntityIndex> m_nameless;
    std::map<std::string, orrery::TypeId> m_singletons; // Those not yet written, by the path of their type's entity.
    std::set<std::string> m_losses;                     // Of the row being spelled.
};

} // namespace flecs
