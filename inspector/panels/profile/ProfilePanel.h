#pragma once

#include "inspector/panels/profile/ProfileModel.h"
#include "inspector/sdk/Panel.h"

namespace orrery {

class ProfileView;

/// One table of the systems' timings, settings and dependencies.
class ProfilePanel final : public Panel {
    Q_OBJECT

public:
    explicit ProfilePanel(Session& session);

    void goTo(const Place& place) override;

protected:
    void refresh() override;

private:
    void showSummary(const Profile& profile, const std::optional<FrameRange>& range);

    ProfileModel m_model;
    ProfileView* m_view;
    QLabel* m_scope;
    QLabel* m_criticalPath;
    BackgroundJob m_job;
};

} // namespace orrery
