#include "inspector/panels/SelectionLink.h"

#include <QAbstractItemView>
#include <QScopedValueRollback>

namespace orrery {

SelectionLink::SelectionLink(Session& session, QAbstractItemView& view, const EntityRows& rows)
    : QObject(&view), m_session(session), m_view(view), m_rows(rows)
{
    view.setSelectionMode(QAbstractItemView::ExtendedSelection);
    view.setSelectionBehavior(QAbstractItemView::SelectRows);
    connect(view.selectionModel(), &QItemSelectionModel::selectionChanged, this, &SelectionLink::tellSession);
    connect(&session, &Session::selectionChanged, this, [this] {
        if (m_busy)
            return;
        m_mustReveal = true;
        showSelection();
    });
}

void SelectionLink::updateModel(const std::function<void()>& update)
{
    const QScopedValueRollback busy(m_busy, true);
    // Otherwise Qt tracks every selected row through the change, one by one.
    m_view.selectionModel()->clearSelection();
    update();
    showSelection();
}

void SelectionLink::tellSession()
{
    if (m_busy)
        return;
    const QScopedValueRollback busy(m_busy, true);
    std::vector<Entity> entities;
    for (const QItemSelectionRange& range : m_view.selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom() && range.left() == 0; ++row)
            entities.push_back(m_rows.entityAt(m_view.model()->index(row, 0, range.parent())));
    }
    if (const auto current = std::ranges::find(entities, m_rows.entityAt(m_view.currentIndex()));
        current != entities.end())
        std::rotate(current, current + 1, entities.end());
    m_mustReveal = false;
    m_session.select(std::move(entities));
}

void SelectionLink::showSelection()
{
    const QScopedValueRollback busy(m_busy, true);
    std::vector<std::pair<QModelIndex, int>> rows; // (parent, row)
    for (const Entity entity : m_session.selection()) {
        if (const QModelIndex index = m_rows.indexOfEntity(entity); index.isValid())
            rows.emplace_back(index.parent(), index.row());
    }
    std::ranges::sort(rows, std::less());
    const QAbstractItemModel& model = *m_view.model();
    QItemSelection selection;
    for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
        const auto& [parent, top] = rows[first];
        for (end = first + 1; end < rows.size() && rows[end] == std::pair(parent, rows[end - 1].second + 1);)
            ++end;
        selection.select(model.index(top, 0, parent),
                         model.index(rows[end - 1].second, model.columnCount() - 1, parent));
    }
    m_view.selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (const QModelIndex current = m_rows.indexOfEntity(m_session.current()); m_mustReveal && current.isValid()) {
        m_view.selectionModel()->setCurrentIndex(current, QItemSelectionModel::NoUpdate);
        const bool inView = m_view.viewport()->rect().contains(m_view.visualRect(current).topLeft());
        m_view.scrollTo(current, inView && m_view.visualRect(current).isValid() ? QAbstractItemView::EnsureVisible
                                                                                : QAbstractItemView::PositionAtCenter);
        m_mustReveal = false;
    }
}

} // namespace orrery
