#pragma once

#include "inspector/models/EntityRows.h"
#include "inspector/sdk/Session.h"

class QAbstractItemView;

namespace orrery {

/// Keeps a view's selected rows and the session's selected entities the same.
class SelectionLink final : public QObject {
public:
    SelectionLink(Session& session, QAbstractItemView& view, const EntityRows& rows);

    /// Changes the model without the view's passing selections being taken for the user's.
    void updateModel(const std::function<void()>& update);

private:
    void tellSession();
    void showSelection();

    Session& m_session;
    QAbstractItemView& m_view;
    const EntityRows& m_rows;
    bool m_busy = false;
    bool m_mustReveal = false; // Until the current entity has a row to scroll to.
};

} // namespace orrery
