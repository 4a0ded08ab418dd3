#pragma once

#include "inspector/panels/inspect/FactsPage.h"
#include "inspector/sdk/Session.h"

namespace orrery {

/// The picked component or event type: its fields, its storage, and the systems that touch it.
class TypePage final : public FactsPage {
    Q_OBJECT

public:
    explicit TypePage(Session& session);

    void refresh();

private:
    [[nodiscard]] std::optional<TypeId> typeIn(const Snapshot& world) const;

    Session& m_session;
    QAction* m_holders;
    QAction* m_edit;
    QAction* m_delete;
};

} // namespace orrery
