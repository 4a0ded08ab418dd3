#include "inspector/panels/query/ResultView.h"

#include "inspector/widgets/Controls.h"
#include "inspector/widgets/EntityActions.h"
#include "inspector/widgets/SelectionLink.h"
#include "inspector/widgets/ValueDelegate.h"

#include <QHeaderView>
#include <QTimer>

namespace orrery {

ResultView::ResultView(Session& session, const QString& objectName, const QString& accessibleName, bool isTinted)
    : m_session(session), m_model(session, isTinted)
{
    setObjectName(objectName);
    setAccessibleName(accessibleName);
    setModel(&m_model);
    setShowGrid(isTinted);
    setWordWrap(false);
    setAlternatingRowColors(!isTinted);
    setTabKeyNavigation(false);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    setEditTriggers(DoubleClicked | EditKeyPressed);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    QHeaderView* header = horizontalHeader();
    header->setSortIndicatorShown(true);
    header->setHighlightSections(false);
    header->setMinimumSectionSize(20);
    header->setResizeContentsPrecision(50);
    connect(header, &QHeaderView::sortIndicatorChanged, this, [this](int section, Qt::SortOrder order) {
        m_order = {result().headings.value(section),
                   order == Qt::AscendingOrder ? SortOrder::Ascending : SortOrder::Descending};
        Q_EMIT orderChanged();
    });
    auto* delegate = new ValueDelegate(session.catalog(), m_model, this);
    setItemDelegate(delegate);
    connect(delegate, &ValueDelegate::feedback, this, [&session](const Notice& notice) {
        if (!notice.text.isEmpty())
            session.notify(notice.level, notice.text);
    });
    connect(this, &QAbstractItemView::doubleClicked, this, [this](const QModelIndex& index) {
        if (const Ref value = m_model.refAt(index); value && value.type->kind == Kind::Bool)
            m_model.setValue(index, !*static_cast<const bool*>(value.data));
        else
            attachAt(index);
    });
    connect(&session, &Session::worldOpened, this, [this] {
        m_order = {};
        clear();
    });
    m_link = new SelectionLink(session, *this, m_model);
    const QList<QAction*> onCell{
        makeAction(*this, "add", tr("Attach This Component"), {}, [this] { attachAt(currentIndex()); }),
        makeAction(*this, "close", tr("Remove This Component"), {}, [this] { removeAt(currentIndex()); })};
    connect(this, &QWidget::customContextMenuRequested, this, [this, onCell] {
        const bool isField = m_model.fieldAt(currentIndex().column()) != nullptr;
        const QString obstacle = m_session.whyNot(Ability::Change);
        enableUnless(*onCell[0], obstacle, isField && !m_model.ownFieldAt(currentIndex()));
        enableUnless(*onCell[1], obstacle, isField && m_model.ownFieldAt(currentIndex()));
    });
    (new EntityActions(session, *this))->serveContextMenu(*this, onCell);
}

void ResultView::attachAt(const QModelIndex& index)
{
    const QueryField* field = m_model.fieldAt(index.column());
    if (!field || !field->fetch.source.empty() || field->fetch.at(m_model.world(), m_model.entityAt(index).index))
        return;
    edit::Attach attach{m_model.entityAt(index), field->fetch.type};
    if (m_session.sharedSelection()->contains(attach.entity))
        attach.others = m_session.livingSelection();
    std::erase_if(attach.others, [&](Entity other) {
        return other == attach.entity || m_session.world().hasType(other, attach.type);
    });
    m_session.applyWithTypesOf(result().world, attach);
}

void ResultView::removeAt(const QModelIndex& index)
{
    if (const std::optional<FieldRef> field = m_model.ownFieldAt(index)) {
        const Entity entity = m_model.entityAt(index);
        m_session.apply(edit::Detach{entity, field->type, m_session.selectedWith(entity, field->type)});
    }
}

void ResultView::clear()
{
    m_waiting.reset();
    m_link->updateModel([this] { m_model.clear(); });
}

void ResultView::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint)
{
    QTableView::closeEditor(editor, hint);
    // Later, as the click or key that closed the editor still holds an index of the rows on show.
    QTimer::singleShot(0, this, [this] {
        if (m_waiting)
            showResult(std::exchange(m_waiting, {}));
    });
}

void ResultView::showResult(std::shared_ptr<QueryResult> result)
{
    m_waiting.reset();
    if (state() == EditingState) {
        m_waiting = std::move(result);
        return;
    }
    const bool newColumns = result->headings != m_model.result().headings;
    m_link->updateModel([&] { m_model.swapResult(*result); });
    if (newColumns)
        fitColumns();
    QHeaderView* header = horizontalHeader();
    const int sortColumn = m_model.result().sortColumn;
    const Qt::SortOrder order = m_order.direction == SortOrder::Ascending ? Qt::AscendingOrder : Qt::DescendingOrder;
    if (header->sortIndicatorSection() != sortColumn || header->sortIndicatorOrder() != order) {
        const QSignalBlocker blocker(header);
        header->setSortIndicator(sortColumn, order);
    }
}

void ResultView::fitColumns()
{
    QHeaderView* header = horizontalHeader();
    header->setSortIndicatorShown(false); // Or every column would keep room for it.
    const int widest = columnWidthFor(*this, QString(32, '0'));
    for (int section = 0; section < header->count(); ++section) {
        // Room for numbers to grow as the world runs, but not for one long text to push the rest away.
        const int content = m_model.holdsNumbers(section)
                                ? columnWidthFor(*this, "-000.00000")
                                : std::clamp(sizeHintForColumn(section), columnWidthFor(*this, "000v0"), widest);
        header->resizeSection(section, std::max(content, header->sectionSizeHint(section)));
    }
    header->setSortIndicatorShown(true);
}

} // namespace orrery
