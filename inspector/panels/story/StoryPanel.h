#pragma once

#include "inspector/analysis/story/StoryRuns.h"
#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

class OutlineView;

/// All that happened to the current entity, from its spawn to its death and after.
class StoryPanel final : public Panel {
    Q_OBJECT

public:
    explicit StoryPanel(Session& session);

    /// With `findsOrigin`, it goes on to the entity's death.
    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    struct Told {
        Story story;
        std::vector<StoryRun> runs;
        std::vector<std::vector<Entity>> takenAlong;      ///< For each death.
        std::vector<std::vector<std::string>> candidates; ///< Likewise.
        MomentPtr alive;                                  ///< The last moment that has the entity, if any does.
    };
    using ToldPtr = std::shared_ptr<const Told>;

    static Told tell(const Timeline& timeline, Entity entity, const std::stop_token& stop);
    void forget();
    void showRows();
    [[nodiscard]] QString title() const;
    [[nodiscard]] OutlineRow runRow(const ToldPtr& told, std::size_t which) const;
    [[nodiscard]] OutlineRow eventsRow(const Story& story, std::span<const std::size_t> events) const;
    [[nodiscard]] static std::vector<OutlineRow> cascadeRows(const Told& told, const Death& death);

    QLabel* m_title;
    OutlineView* m_view;
    Entity m_entity;
    std::pair<MomentId, std::size_t> m_scanned; // The last moment, and how many there were.
    ToldPtr m_told;
    bool m_isGivenUp = false;
    bool m_seeksDeath = false;
    bool m_hasRevealed = false;
    BackgroundJob m_job;
};

} // namespace orrery
