#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Outline.h"

namespace orrery {

struct CauseLine;
class OutlineView;

/// Why a field had its value at one moment. The answer stays while its links are visited.
class CausesPanel final : public Panel {
    Q_OBJECT

public:
    explicit CausesPanel(Session& session);

    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    struct Asked {
        Subject subject;
        std::optional<MomentId> moment = {}; ///< Empty for the one on show when the panel next comes into sight.
    };

    /// `followsOn` keeps the question before it, to go back to.
    void ask(std::optional<Asked> asked, bool followsOn = false);
    void search(Asked& asked);
    void followFrom(const CauseLine& line);
    [[nodiscard]] OutlineRow rowOf(const std::shared_ptr<const CauseLine>& line);

    QLabel* m_title;
    QAction* m_back;
    QAction* m_follow;
    QAction* m_again;
    OutlineView* m_view;
    std::vector<Asked> m_questions; // The last is on show.
    bool m_isSearched = false;
    std::shared_ptr<const CauseLine> m_clicked;
    BackgroundJob m_job;
};

} // namespace orrery
