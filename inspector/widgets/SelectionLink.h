#pragma once

#include "inspector/sdk/Session.h"
#include "inspector/widgets/EntityRows.h"

#include <QItemSelectionModel>

class QAbstractItemView;

namespace orrery {

/// A view's selection model, which keeps its rows and the session's selected entities the same. Qt's views take time
/// for every selected row, so of a large selection it holds only the rows in sight.
class SelectionLink final : public QItemSelectionModel {
public:
    SelectionLink(Session& session, QAbstractItemView& view, const EntityRows& rows);

    /// Changes the model without the view's passing selections being taken for the user's.
    void updateModel(const std::function<void()>& update);

    using QItemSelectionModel::select;
    void select(const QItemSelection& rows, SelectionFlags command) override;

    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// An open group stands for nothing, since its members have rows of their own.
    [[nodiscard]] bool isOpenGroup(const QModelIndex& row) const;
    void addEntitiesOf(const QItemSelection& rows, std::vector<Entity>& entities) const;
    [[nodiscard]] std::vector<Entity> selectedWithoutRow() const;

    [[nodiscard]] QModelIndexList selectedRowsInSight() const;
    void showSelection();
    void followSight();

    Session& m_session;
    QAbstractItemView& m_view;
    const EntityRows& m_rows;
    bool m_busy = false;
    bool m_mustReveal = false; // Until the current entity has a row to scroll to.
};

} // namespace orrery
