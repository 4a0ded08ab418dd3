#pragma once

#include "inspector/analysis/story/Death.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"

#include <QWidget>

class QLabel;

namespace orrery {

/// Says when and by whom a selected entity was destroyed, and leads there.
class DeathNote final : public QWidget {
    Q_OBJECT

public:
    explicit DeathNote(Session& session);

    /// It hides unless the entity has died by the moment on show.
    void showFor(Entity entity);

private:
    void showDeath(std::optional<Death> death, const QString& text);

    Session& m_session;
    QLabel* m_text;
    QWidget* m_links;
    Entity m_entity;
    MomentId m_askedAt;
    std::optional<Death> m_death;
    BackgroundJob m_job;
};

} // namespace orrery
