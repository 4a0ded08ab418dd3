#pragma once

#include "inspector/panels/inspect/LastWrites.h"
#include "inspector/sdk/Panel.h"

class QToolButton;

namespace orrery {

class DeathNote;
class SystemPage;
class TypePage;
class ValueView;

/// The Selection: whatever was clicked last, or else the resources.
class InspectorPanel final : public Panel {
    Q_OBJECT

public:
    explicit InspectorPanel(Session& session);

protected:
    void refresh() override;

private:
    QLayout* makeHeading();
    void showEntity();
    void showValues(ValueView& view, std::optional<Entity> entity);
    [[nodiscard]] QString entityTitle() const;

    ValueView* m_components;
    ValueView* m_resources;
    SystemPage* m_system;
    TypePage* m_type;
    QLabel* m_title;
    QLabel* m_note;
    DeathNote* m_death;
    QToolButton* m_story;
    QToolButton* m_parent;
    QToolButton* m_attach;
    QAction* m_showResources;
    std::shared_ptr<const LastWrites> m_writes = std::make_shared<const LastWrites>();
    BackgroundJob m_job;
};

} // namespace orrery
