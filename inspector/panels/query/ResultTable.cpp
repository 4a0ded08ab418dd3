#include "inspector/panels/query/ResultTable.h"

#include "inspector/panels/query/CellPlots.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/CellDelegate.h"
#include "inspector/widgets/Controls.h"

#include <QApplication>
#include <QClipboard>
#include <QDrag>
#include <QHeaderView>
#include <QMenu>
#include <QMouseEvent>

namespace orrery {

ResultTable::ResultTable(Session& session, const QString& objectName, const QString& accessibleName, bool isTinted)
    : m_session(session), m_model(session, isTinted),
      m_plot(makeAction(*this, "", tr("P&lot"), {},
                        [this] {
                            if (const std::string text = cellPlotQuery(result(), m_pointed.column, m_pointed.entity);
                                !text.empty())
                                m_session.show({"plots", toQt(text)});
                        })),
      m_why(makeAction(*this, "", tr("Why Is It This Value?"), {},
                       [this] { m_session.show({.panel = "causes", .field = subjectOf(m_pointed)}); })),
      m_copyValue(makeAction(*this, "", tr("Copy &Value"), {}, [this] { copyValue(indexOf(m_pointed)); })),
      m_copyAll(makeAction(*this, "", tr("Copy All as CSV"), {}, [this] { copyAll(); })),
      m_copying([&session](const QString& error) { session.notify(Notice::Level::Error, error); })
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
    setContextMenuPolicy(Qt::CustomContextMenu);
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
                   order == Qt::AscendingOrder ? SortOrder::Ascending : SortOrder::Descending, section};
        Q_EMIT orderChanged();
    });
    connect(&session, &Session::worldOpened, this, [this] {
        m_order = {};
        clear();
    });
    connect(this, &QWidget::customContextMenuRequested, this, [this] {
        m_pointed = cellAt(currentIndex());
        m_plot->setEnabled(canPlotColumn(result(), m_pointed.column));
        m_why->setEnabled(subjectOf(m_pointed).has_value());
        m_copyValue->setEnabled(currentIndex().isValid());
        m_copyAll->setEnabled(result().world != nullptr);
    });
}

void ResultTable::serveCellsAlone()
{
    setSelectionMode(QAbstractItemView::SingleSelection);
    setItemDelegate(new CellDelegate(this));
    makeAction(*this, "", tr("Copy"), QKeySequence::Copy, [this] { copyValue(currentIndex()); });
    auto* menu = new QMenu(this);
    menu->addActions(cellActions());
    connect(this, &QWidget::customContextMenuRequested, menu,
            [this, menu](QPoint point) { menu->popup(viewport()->mapToGlobal(point)); });
}

void ResultTable::showResult(const std::shared_ptr<QueryResult>& result)
{
    swapResult(*result);
}

void ResultTable::clear()
{
    m_model.clear();
}

void ResultTable::swapResult(QueryResult& result)
{
    const bool newColumns = result.headings != m_model.result().headings;
    m_model.swapResult(result);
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

void ResultTable::mousePressEvent(QMouseEvent* event)
{
    m_pointed = cellAt(indexAt(event->pos()));
    const bool mayDrag = event->button() == Qt::LeftButton && canPlotColumn(result(), m_pointed.column);
    m_dragStart = mayDrag ? std::optional(event->pos()) : std::nullopt;
    QTableView::mousePressEvent(event);
}

/// Qt would drag whole rows, and then none could be selected by dragging over the names.
void ResultTable::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_dragStart || !event->buttons().testFlag(Qt::LeftButton)) {
        QTableView::mouseMoveEvent(event);
        return;
    }
    if ((event->pos() - *m_dragStart).manhattanLength() < QApplication::startDragDistance())
        return;
    m_dragStart.reset();
    const QModelIndex index = indexOf(m_pointed);
    if (QMimeData* plot = m_model.mimeData({index})) {
        auto* drag = new QDrag(this);
        drag->setMimeData(plot);
        drag->setPixmap(viewport()->grab(visualRect(index)));
        drag->exec(Qt::CopyAction);
    }
}

ResultTable::Cell ResultTable::cellAt(const QModelIndex& index) const
{
    return {m_model.entityAt(index), index.row(), index.column()};
}

QModelIndex ResultTable::indexOf(const Cell& cell) const
{
    return m_model.index(cell.entity.isNull() ? cell.row : m_model.indexOfEntity(cell.entity).row(), cell.column);
}

std::optional<Subject> ResultTable::subjectOf(const Cell& cell) const
{
    const QueryField* field = result().fieldAt(cell.column);
    const SnapshotPtr& world = result().world;
    const std::optional<Held> held =
        field && world->isAlive(cell.entity) ? field->fetch.at(*world, cell.entity.index) : std::nullopt;
    if (!held)
        return std::nullopt;
    Subject subject{held->index == 0 ? Entity() : world->entityAt(held->index), {held->type, field->path}};
    if (field->isPairData)
        subject.field.path.front() = std::to_string(held->pair);
    return subject;
}

void ResultTable::fitColumns()
{
    QHeaderView* header = horizontalHeader();
    header->setSortIndicatorShown(false); // Or every column would keep room for it.
    const int widest = columnWidthFor(*this, QString(32, '0'));
    for (int section = 0; section < header->count(); ++section) {
        // Room for numbers to grow as the world runs, but not for one long text to push the rest away.
        const int least = columnWidthFor(*this, m_model.holdsNumbers(section) ? "-000.00000" : "000v0");
        const bool fitsContent = !m_model.holdsNumbers(section) || result().table != nullptr;
        const int content = fitsContent ? std::clamp(sizeHintForColumn(section), least, widest) : least;
        header->resizeSection(section, std::max(content, header->sectionSizeHint(section)));
    }
    header->setSortIndicatorShown(true);
}

void ResultTable::copyValue(const QModelIndex& index) const
{
    if (index.isValid())
        QGuiApplication::clipboard()->setText(m_model.fullText(index));
}

void ResultTable::copyAll()
{
    m_copying.restart([this, copied = result()](const std::stop_token& stop) {
        QString text;
        copied.writeCsv([&](std::string_view piece) {
            throwIfStopped(stop);
            text += toQt(piece);
        });
        return [this, text, count = copied.rowCount()] {
            QGuiApplication::clipboard()->setText(text);
            m_session.notify(Notice::Level::Info, tr("Copied %1 as CSV.").arg(Counts::rows(count)));
        };
    });
}

} // namespace orrery
