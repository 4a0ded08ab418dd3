#include "inspector/widgets/SelectionLink.h"

#include <QEvent>
#include <QGuiApplication>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTreeView>

namespace orrery {
namespace {

QItemSelection rangesOf(const QModelIndexList& indexes)
{
    std::vector<std::pair<QModelIndex, int>> rows; // (parent, row)
    for (const QModelIndex& index : indexes)
        rows.emplace_back(index.parent(), index.row());
    std::ranges::sort(rows, std::less());
    QItemSelection selection;
    for (std::size_t first = 0, end = 0; first < rows.size(); first = end) {
        const QAbstractItemModel& model = *indexes.front().model();
        const auto& [parent, top] = rows[first];
        for (end = first + 1; end < rows.size() && rows[end] == std::pair(parent, rows[end - 1].second + 1);)
            ++end;
        selection.select(model.index(top, 0, parent),
                         model.index(rows[end - 1].second, model.columnCount() - 1, parent));
    }
    return selection;
}

} // namespace

SelectionLink::SelectionLink(Session& session, QAbstractItemView& view, const EntityRows& rows)
    : QItemSelectionModel(view.model(), &view), m_session(session), m_view(view), m_rows(rows)
{
    view.setSelectionModel(this);
    view.setSelectionMode(QAbstractItemView::ExtendedSelection);
    view.setSelectionBehavior(QAbstractItemView::SelectRows);
    view.viewport()->installEventFilter(this);
    connect(view.verticalScrollBar(), &QScrollBar::valueChanged, this, &SelectionLink::followSight);
    if (const auto* tree = qobject_cast<QTreeView*>(&view)) {
        connect(tree, &QTreeView::expanded, this, &SelectionLink::followSight, Qt::QueuedConnection);
        connect(tree, &QTreeView::collapsed, this, &SelectionLink::followSight, Qt::QueuedConnection);
    }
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
    clearSelection();
    update();
    showSelection();
}

void SelectionLink::select(const QItemSelection& rows, SelectionFlags command)
{
    if (m_busy || !command.testAnyFlags(Clear | Select | Deselect | Toggle)) {
        QItemSelectionModel::select(rows, command);
        return;
    }
    const QScopedValueRollback busy(m_busy, true);
    const bool isNewSpan = command.testFlag(Current) && command.testFlag(Select) &&
                           !QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier);
    std::vector<Entity> entities = command.testFlag(Clear) || isNewSpan ? std::vector<Entity>() : selectedWithoutRow();
    QItemSelectionModel::select(rows, command);
    addEntitiesOf(selection(), entities);
    if (const auto current = std::ranges::find(entities, m_rows.entityAt(currentIndex())); current != entities.end())
        std::rotate(current, current + 1, entities.end());
    m_mustReveal = false;
    m_session.select(std::move(entities));
    if (m_session.sharedSelection()->isLarge())
        showSelection();
}

bool SelectionLink::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Resize)
        QMetaObject::invokeMethod(this, &SelectionLink::followSight, Qt::QueuedConnection);
    return false;
}

bool SelectionLink::isOpenGroup(const QModelIndex& row) const
{
    const auto* tree = qobject_cast<const QTreeView*>(&m_view);
    return tree && m_rows.entityAt(row).isNull() && tree->isExpanded(row);
}

void SelectionLink::addEntitiesOf(const QItemSelection& rows, std::vector<Entity>& entities) const
{
    for (const QItemSelectionRange& range : rows) {
        if (range.left() != 0)
            continue;
        // Siblings are all groups, or none is.
        if (!m_rows.entityAt(range.topLeft()).isNull()) {
            m_rows.addEntitiesOf(range, entities);
            continue;
        }
        for (int row = range.top(); row <= range.bottom(); ++row) {
            if (const QModelIndex group = model()->index(row, 0, range.parent()); !isOpenGroup(group))
                m_rows.addEntitiesOf(QItemSelectionRange(group), entities);
        }
    }
}

std::vector<Entity> SelectionLink::selectedWithoutRow() const
{
    std::vector<Entity> shown;
    addEntitiesOf(selection(), shown);
    std::vector<Entity> others = m_session.selection();
    std::erase_if(others, [withRow = Selection(std::move(shown))](Entity entity) { return withRow.contains(entity); });
    return others;
}

QModelIndexList SelectionLink::selectedRowsInSight() const
{
    const Selection& selected = *m_session.sharedSelection();
    const auto* tree = qobject_cast<const QTreeView*>(&m_view);
    QModelIndexList found;
    std::vector<Entity> entities;
    for (QModelIndex row = m_view.indexAt({0, 0}).siblingAtColumn(0);
         row.isValid() && m_view.visualRect(row).top() < m_view.viewport()->height();
         row = tree ? tree->indexBelow(row) : row.siblingAtRow(row.row() + 1)) {
        entities.clear();
        m_rows.addEntitiesOf(QItemSelectionRange(row), entities);
        if (!isOpenGroup(row) && std::ranges::all_of(entities, [&](Entity one) { return selected.contains(one); }))
            found << row;
    }
    return found;
}

void SelectionLink::showSelection()
{
    const QScopedValueRollback busy(m_busy, true);
    if (const QModelIndex current = m_rows.indexOfEntity(m_session.current()); m_mustReveal && current.isValid()) {
        setCurrentIndex(current, NoUpdate);
        const bool inView = m_view.viewport()->rect().contains(m_view.visualRect(current).topLeft());
        m_view.scrollTo(current, inView && m_view.visualRect(current).isValid() ? QAbstractItemView::EnsureVisible
                                                                                : QAbstractItemView::PositionAtCenter);
        m_mustReveal = false;
    }
    QModelIndexList rows;
    if (m_session.sharedSelection()->isLarge()) {
        rows = selectedRowsInSight();
    } else {
        for (const Entity entity : m_session.selection()) {
            if (const QModelIndex index = m_rows.indexOfEntity(entity); index.isValid())
                rows << index;
        }
    }
    select(rangesOf(rows), ClearAndSelect);
}

void SelectionLink::followSight()
{
    if (!m_busy && m_session.sharedSelection()->isLarge())
        showSelection();
}

} // namespace orrery
