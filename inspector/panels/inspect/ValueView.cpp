#include "inspector/panels/inspect/ValueView.h"

#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/ValueDelegate.h"

#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QTreeView>
#include <QVBoxLayout>

namespace orrery {

ValueView::ValueView(Session& session, const QString& objectName, const QString& accessibleName)
    : m_model(session), m_tree(makeRowView(m_model, objectName, accessibleName)),
      m_feedback(makePlainLabel(objectName + "Feedback"))
{
    auto* delegate = new ValueDelegate(session.catalog(), m_model, m_tree);
    m_tree->setItemDelegate(delegate);
    m_tree->setRootIsDecorated(true);
    m_tree->setIndentation(12);
    m_tree->setDragDropMode(QAbstractItemView::DragOnly);
    m_tree->setEditTriggers(QAbstractItemView::DoubleClicked);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->header()->setSectionResizeMode(ValueTreeModel::ValueColumn, QHeaderView::Stretch);
    m_tree->header()->moveSection(ValueTreeModel::SetByColumn, ValueTreeModel::TypeColumn);
    m_tree->setFrameShape(QFrame::NoFrame);
    m_feedback->setWordWrap(true);
    m_feedback->hide();

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(m_tree);
    layout->addWidget(m_feedback);

    const auto editCurrent = [this] {
        const QModelIndex value = m_tree->currentIndex().siblingAtColumn(ValueTreeModel::ValueColumn);
        if (value.flags().testFlag(Qt::ItemIsUserCheckable))
            m_model.setValue(value, value.data(Qt::CheckStateRole).toInt() != Qt::Checked);
        else if (value.flags().testFlag(Qt::ItemIsEditable))
            m_tree->edit(value);
    };
    QAction* edit = makeAction(*m_tree, "", tr("Edit"), {}, editCurrent);
    edit->setShortcuts({Qt::Key_F2, Qt::Key_Return});
    edit->setShortcutContext(Qt::WidgetShortcut);

    connect(delegate, &ValueDelegate::feedback, this, &ValueView::showFeedback);
    connect(&m_model, &QAbstractItemModel::modelReset, m_feedback, &QWidget::hide);
    connect(&m_model, &QAbstractItemModel::rowsInserted, this, &ValueView::expandNewRows);
    connect(&session, &Session::worldOpened, &m_model, &ValueTreeModel::clear);
    connect(m_tree, &QWidget::customContextMenuRequested, this, &ValueView::offerActions);
    connect(m_tree, &QAbstractItemView::doubleClicked, this, [this, editCurrent](const QModelIndex& index) {
        if (index.column() == ValueTreeModel::NameColumn && m_model.rowCount(index) == 0)
            editCurrent();
    });
    connect(m_tree, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) {
        if (const auto actions = m_model.actionsAt(index);
            index.column() == ValueTreeModel::ActionColumn && !actions.empty())
            m_model.perform(actions.front(), index);
        else if (index.column() == ValueTreeModel::SetByColumn)
            m_model.perform(ValueTreeModel::Action::ShowCauses, index);
    });
}

void ValueView::expandNewRows(const QModelIndex& parent, int first, int last)
{
    constexpr int mostOpenedRows = 16;
    if (parent.isValid())
        return;
    for (int row = first; row <= last; ++row) {
        const QModelIndex index = m_model.index(row, 0, {});
        if (m_model.rowCount(index) > mostOpenedRows || m_model.isPair(index))
            continue;
        // The fields of a list's elements lie one level further down.
        m_tree->expandRecursively(index, m_model.refAt(index).type->kind == Kind::List ? 1 : 0);
    }
}

void ValueView::offerActions(const QPoint& position)
{
    const QPersistentModelIndex index = m_tree->indexAt(position);
    const std::vector<ValueTreeModel::Action> actions = m_model.actionsAt(index);
    if (actions.empty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const ValueTreeModel::Action action : actions)
        menu->addAction(ValueTreeModel::actionIcon(action), ValueTreeModel::actionText(action), this,
                        [this, action, index] { m_model.perform(action, index); });
    menu->popup(m_tree->viewport()->mapToGlobal(position));
}

void ValueView::showFeedback(const Notice& notice)
{
    m_feedback->setText(notice.text);
    setTextColor(*m_feedback, notice.level == Notice::Level::Error ? errorColor() : warningColor());
    m_feedback->setVisible(!notice.text.isEmpty());
}

void ValueView::showValues(const Moment& moment, std::optional<Entity> entity)
{
    m_model.show(moment, entity);
    m_hasLongNames = !entity;
    if (std::exchange(m_hasHistory, moment.timeline.size() > 1) != (moment.timeline.size() > 1))
        fitColumns();
}

void ValueView::showLastWrites(std::shared_ptr<const LastWrites> writes)
{
    m_model.setLastWrites(std::move(writes));
    m_tree->viewport()->update();
}

void ValueView::resizeEvent(QResizeEvent* /*event*/)
{
    fitColumns();
}

/// In a narrow panel the types and the old values are left to the tooltips, so that the rest stays readable.
void ValueView::fitColumns()
{
    const auto room = [this](int digits) { return columnWidthFor(*m_tree, QString(digits, '0')); };
    int rest = width();
    const auto give = [&](int column, int pixels, bool isShown = true) {
        m_tree->setColumnHidden(column, !isShown);
        m_tree->setColumnWidth(column, pixels);
        rest -= isShown ? pixels : 0;
    };
    give(ValueTreeModel::ActionColumn, fontMetrics().height() + 7);
    give(ValueTreeModel::TypeColumn, columnWidthFor(*m_tree, "opaque"), width() >= room(m_hasHistory ? 78 : 44));
    give(ValueTreeModel::WasColumn, room(11), m_hasHistory && width() >= room(68));
    const bool showsAuthors = m_hasHistory && width() >= room(40);
    const int nameShare = showsAuthors && !m_hasLongNames ? 34 : 42;
    const int authorWidth = std::min(room(28), rest * (m_hasLongNames ? 31 : 35) / 100);
    give(ValueTreeModel::NameColumn, std::min(room(26), rest * nameShare / 100));
    give(ValueTreeModel::SetByColumn, authorWidth, showsAuthors);
}

} // namespace orrery
