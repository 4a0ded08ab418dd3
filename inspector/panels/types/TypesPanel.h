#pragma once

#include "inspector/sdk/Panel.h"

namespace orrery {

class OutlineView;

/// What the world declares, as a section of the outline: types, entity types, classes, scenes and contexts.
class TypesPanel final : public Panel {
    Q_OBJECT

public:
    explicit TypesPanel(Session& session);

protected:
    void refresh() override;

private:
    OutlineView* m_view;
    QAction* m_create;
};

} // namespace orrery
