#include "inspector/panels/inspect/ValueView.h"

#include "inspector/panels/inspect/ValueDelegate.h"
#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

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
    m_tree->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::SelectedClicked);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->header()->setSectionResizeMode(ValueTreeModel::ValueColumn, QHeaderView::Stretch);
    m_tree->setColumnWidth(ValueTreeModel::TypeColumn, columnWidthFor(*m_tree, "opaque"));
    m_tree->setColumnWidth(ValueTreeModel::ActionColumn, 22);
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
    connect(m_tree, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) {
        if (const auto actions = m_model.actionsAt(index);
            index.column() == ValueTreeModel::ActionColumn && !actions.empty())
            m_model.perform(actions.front(), index);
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

/// In a narrow panel the names and the old values give way, so that the values stay readable.
void ValueView::resizeEvent(QResizeEvent* /*event*/)
{
    m_tree->setColumnWidth(ValueTreeModel::NameColumn,
                           std::min(columnWidthFor(*m_tree, QString(18, '0')), width() / 3));
    m_tree->setColumnWidth(ValueTreeModel::WasColumn, std::min(columnWidthFor(*m_tree, QString(11, '0')), width() / 5));
}

} // namespace orrery
