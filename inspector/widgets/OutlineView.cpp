#include "inspector/widgets/OutlineView.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

namespace orrery {
namespace {

int depthOf(const QModelIndex& index)
{
    return index.isValid() ? depthOf(index.parent()) + 1 : 0;
}

} // namespace

OutlineView::OutlineView(Session& session, const QString& name, const QString& title, const QStringList& headings,
                         const QStringList& widths)
    : m_session(session), m_model(headings)
{
    setUpRowView(*this, m_model, name, title);
    setRootIsDecorated(true);
    setIndentation(12);
    for (int section = 0; section < widths.size(); ++section) {
        if (widths[section].isEmpty())
            header()->setSectionResizeMode(section, QHeaderView::Stretch);
        else
            setColumnWidth(section, columnWidthFor(*this, widths[section]));
    }
    connect(this, &QAbstractItemView::clicked, this, &OutlineView::follow);
    connect(&session, &Session::worldOpened, this, [this] { showRows({}, m_whenEmpty); });
    // A row of one cell reaches beyond its columns.
    connect(&m_model, &QAbstractItemModel::dataChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&m_model, &QAbstractItemModel::rowsInserted, this, [this](const QModelIndex& parent, int first, int last) {
        if (first == 0 && parent.isValid())
            m_gainedRows.emplace_back(parent);
        for (int row = first; row <= last && depthOf(parent) < m_openDepth; ++row)
            m_gainedRows.emplace_back(m_model.index(row, 0, parent));
    });
}

void OutlineView::showRows(OutlineRow root, const QString& whenEmpty)
{
    if (std::exchange(m_whenEmpty, whenEmpty) != whenEmpty)
        viewport()->update();
    m_model.show(std::move(root));
    for (const QPersistentModelIndex& index : std::exchange(m_gainedRows, {}))
        open(index, depthOf(index));
}

void OutlineView::revealChild(int first, std::size_t number, std::size_t count)
{
    QModelIndex row;
    for (std::size_t groupSize = 0; groupSize != 1; first = 0) {
        groupSize = OutlineRow::groupSizeFor(count);
        row = m_model.index(first + static_cast<int>(number / groupSize), 0, row);
        count = std::min(groupSize, count - (number / groupSize * groupSize));
        number %= groupSize;
    }
    const QRect place = visualRect(row);
    if (!place.isValid() || place.top() < 0 || place.bottom() > viewport()->height())
        scrollTo(row, PositionAtCenter);
}

void OutlineView::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (m_model.rowCount({}) != 0)
        return;
    QPainter painter(viewport());
    painter.setPen(mutedColor());
    painter.drawText(viewport()->rect().adjusted(12, 8, -12, -8), Qt::AlignCenter | Qt::TextWordWrap, m_whenEmpty);
}

void OutlineView::drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    if (m_model.rowAt(index).cells.size() != 1) {
        QTreeView::drawRow(painter, option, index);
        return;
    }
    // Qt's own spanning is kept by row, and would have to be redone whenever the rows change their contents.
    const QModelIndex first = index.siblingAtColumn(0);
    QStyleOptionViewItem whole = option;
    whole.rect = visualRect(first);
    whole.rect.setRight(viewport()->width());
    whole.state.setFlag(QStyle::State_Selected, selectionModel()->isSelected(first));
    drawBranches(painter,
                 {columnViewportPosition(0), whole.rect.top(), depthOf(first) * indentation(), whole.rect.height()},
                 first);
    itemDelegate()->paint(painter, whole, first);
}

void OutlineView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        follow(currentIndex());
    else
        QTreeView::keyPressEvent(event);
}

void OutlineView::contextMenuEvent(QContextMenuEvent* event)
{
    const QModelIndex index = event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    const std::vector<OutlineRow::Action>& offered = m_model.rowAt(index).actions;
    if (offered.empty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const auto& [text, action] : offered)
        menu->addAction(plainMenuText(text.toStdString()), this, action);
    menu->popup(event->globalPos());
}

void OutlineView::open(const QModelIndex& index, int depth)
{
    constexpr int mostOpenedRows = 40;
    if (!index.isValid() || depth > m_openDepth || m_model.rowCount(index) > mostOpenedRows)
        return;
    expand(index);
    for (int row = 0; depth < m_openDepth && row < m_model.rowCount(index); ++row)
        open(m_model.index(row, 0, index), depth + 1);
}

void OutlineView::follow(const QModelIndex& index)
{
    // A copy, since selecting may replace the rows.
    const OutlineRow row = m_model.rowAt(index);
    if (!row.entity.isNull())
        m_session.select({row.entity});
    if (row.onClick)
        row.onClick();
}

} // namespace orrery
