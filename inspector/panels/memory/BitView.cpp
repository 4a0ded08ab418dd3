#include "inspector/panels/memory/BitView.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QScrollBar>

namespace orrery {
namespace {

constexpr int levelsWithCells = 4;
constexpr int barWidth = 2;
constexpr int indentPerLevel = 10;

QString countNote(const BitRow& row)
{
    return '(' + countText(row.bits.count()) + ')';
}

/// Empty where the index says it all.
QString nameAt(const Snapshot& world, EntityIndex index)
{
    const Entity entity = world.entityAt(index);
    if (index != 0 && hasForeignIds(world))
        return world.isAlive(entity) ? toQt(printable(entityLabel(world, entity))) : QString("–");
    return toQt(printable(world.nameOf(entity)));
}

} // namespace

BitView::BitView(Session& session, QLabel& caption, QString legend)
    : m_session(session), m_caption(caption), m_legend(std::move(legend))
{
    setFrameShape(QFrame::NoFrame);
    viewport()->setMouseTracking(true);
    connect(&session, &Session::selectionChanged, this, &BitView::updateCaption);
    connect(&session, &Session::worldOpened, this, [this] {
        m_level.reset();
        showRows(std::make_shared<BitRows>(), {});
    });
}

void BitView::showRows(std::shared_ptr<const BitRows> picture, Describe describe)
{
    m_picture = std::move(picture);
    m_describe = std::move(describe);
    layOut();
    updateCaption();
}

int BitView::labelWidth() const
{
    int widest = 0;
    for (const BitRow& row : m_picture->rows)
        widest = std::max(widest, (row.depth * indentPerLevel) + fontMetrics().horizontalAdvance(row.label));
    return std::min(widest + fontMetrics().horizontalAdvance(
                                 QString("  (%1)  ").arg(countText(std::uint64_t{m_picture->end} * 10))),
                    viewport()->width() / 2);
}

BitView::Scale BitView::scaleAt(int level) const
{
    if (level < levelsWithCells)
        return {1, std::array{rowHeight() * 2, rowHeight() * 3 / 4, 7, 4}[static_cast<std::size_t>(level)]};
    return {EntityIndex{1} << static_cast<unsigned>(level - levelsWithCells), barWidth};
}

int BitView::fittingLevel() const
{
    const auto room = static_cast<EntityIndex>(std::max(viewport()->width() - m_left, 40));
    int level = 0;
    while (((m_picture->end / scaleAt(level).span) + 1) * static_cast<EntityIndex>(scaleAt(level).width) > room &&
           scaleAt(level).span < m_picture->end)
        ++level;
    return level;
}

QRect BitView::cellOf(std::size_t row, EntityIndex index) const
{
    return {m_left + ((static_cast<int>(index / m_scale.span) - horizontalScrollBar()->value()) * m_scale.width),
            ((static_cast<int>(row) + 1) * rowHeight()) - verticalScrollBar()->value(), m_scale.width, rowHeight()};
}

std::optional<EntityIndex> BitView::indexAt(int x) const
{
    const auto index =
        static_cast<EntityIndex>(((x - m_left) / m_scale.width) + horizontalScrollBar()->value()) * m_scale.span;
    return x >= m_left && index < m_picture->end && index + m_scale.span > 1 ? std::optional(index) : std::nullopt;
}

void BitView::layOut()
{
    m_left = labelWidth();
    m_scale = scaleAt(std::min(m_level.value_or(std::numeric_limits<int>::max()), fittingLevel()));
    const int columns = (viewport()->width() - m_left) / m_scale.width;
    // Index 0 is no entity's, and so has no column of its own.
    const int first = m_scale.span == 1 ? 1 : 0;
    horizontalScrollBar()->setRange(
        first, std::max(static_cast<int>((m_picture->end + m_scale.span - 1) / m_scale.span) - columns, first));
    horizontalScrollBar()->setPageStep(columns);
    verticalScrollBar()->setRange(0, ((static_cast<int>(m_picture->rows.size()) + 1) * rowHeight()) -
                                         viewport()->height());
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setSingleStep(rowHeight());
    viewport()->update();
}

void BitView::zoom(int levels, int x)
{
    const EntityIndex anchor = indexAt(x).value_or(indexAt(m_left).value_or(0));
    const int level = std::max(std::min(m_level.value_or(fittingLevel()), fittingLevel()) - levels, 0);
    m_level = level < fittingLevel() ? std::optional(level) : std::nullopt;
    layOut();
    horizontalScrollBar()->setValue(static_cast<int>(anchor / m_scale.span) -
                                    (std::max(x - m_left, 0) / m_scale.width));
}

void BitView::updateCaption()
{
    viewport()->update();
    const Snapshot* world = m_picture->world.get();
    const Entity entity = world && m_hovered ? world->entityAt(*m_hovered) : m_session.current();
    QString text = m_legend;
    if (const EntityIndex span = m_scale.span; m_hovered && span > 1) {
        QStringList counts;
        for (const BitRow& row : m_picture->rows)
            counts << row.label + ' ' + countText(countBetween(row.bits, *m_hovered, *m_hovered + span));
        text =
            tr("Indices %1 to %2: ").arg(countText(*m_hovered), countText(*m_hovered + span - 1)) + counts.join(" · ");
    } else if (world && world->isAlive(entity)) {
        text = (world->nameOf(entity).empty() ? tr("Entity %1") : "%1").arg(referenceText(*world, entity)) +
               m_describe(*world, entity);
    } else if (world && m_hovered && hasForeignIds(*world)) {
        text = tr("Index %1 is free.").arg(entity.index);
    } else if (world && m_hovered) {
        text = tr("Index %1 is free. Its next entity will be %2.").arg(entity.index).arg(toQt(toText(entity)));
    }
    m_caption.setText(toQt(printable(text.toStdString())));
    viewport()->setToolTip(m_hovered ? plainToolTip(m_caption.text().replace(" · ", "\n")) : QString());
    setAccessibleDescription(m_caption.text());
}

void BitView::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_picture->world)
        return;
    if (m_left != labelWidth())
        layOut(); // The font has changed.
    QPainter painter(viewport());
    for (std::size_t row = 0; row < m_picture->rows.size(); ++row) {
        if (const QRect cell = cellOf(row, 0); cell.bottom() >= 0 && cell.top() < viewport()->height())
            paintRow(painter, row);
    }
    paintHeading(painter);
    const int bottom = std::min(cellOf(m_picture->rows.size(), 0).top(), viewport()->height() - 1);
    const auto outline = [&](EntityIndex index, Qt::PenStyle style) {
        painter.setPen(QPen(palette().color(QPalette::Text), 1, style));
        if (const QRect cell = cellOf(0, index); cell.left() >= m_left)
            painter.drawRect(cell.left() - 1, rowHeight() - 1, cell.width(), bottom - rowHeight());
    };
    if (m_picture->world->isAlive(m_session.current()))
        outline(m_session.current().index, Qt::SolidLine);
    if (m_hovered)
        outline(*m_hovered, Qt::DotLine);
}

void BitView::paintHeading(QPainter& painter) const
{
    painter.fillRect(0, 0, viewport()->width(), rowHeight(), palette().window());
    painter.setPen(mutedColor());
    const auto labelAt = [this](EntityIndex index) {
        const QString name = nameAt(*m_picture->world, index);
        return name.isEmpty() ? QString::number(index) : name;
    };
    bool namesFit = m_scale.span == 1;
    for (int x = m_left; namesFit && x < viewport()->width(); x += m_scale.width)
        namesFit = fontMetrics().horizontalAdvance(labelAt(indexAt(x).value_or(0))) + 2 <= m_scale.width;
    const QString cellTitle = namesFit || !hasForeignIds(*m_picture->world) ? tr("Entity") : tr("Index");
    painter.drawText(QRect(4, 0, m_left - 4, rowHeight()), Qt::AlignVCenter,
                     m_scale.span == 1 ? cellTitle : tr("Index, %1 in a bar").arg(countText(m_scale.span)));
    const auto columns = static_cast<std::size_t>(std::max(viewport()->width() - m_left, 0) / m_scale.width);
    const QString lastIndex = QString::number(indexAt(m_left).value_or(0) + (columns * m_scale.span));
    const bool fits = namesFit || fontMetrics().horizontalAdvance(lastIndex) + 2 <= m_scale.width;
    int free = m_left;
    for (int x = m_left; x < viewport()->width(); x += m_scale.width) {
        const std::optional<EntityIndex> index = indexAt(x);
        if (!index)
            break;
        const bool beginsPage = *index % pageSize == 0 && *index != 0 && m_scale.span * 4 < pageSize;
        if (beginsPage)
            painter.drawLine(x - 1, rowHeight(), x - 1, cellOf(m_picture->rows.size(), 0).top());
        if (x >= free && (fits || *index % (m_scale.span == 1 ? 10 : m_scale.span * 32) == 0)) {
            const QString text = namesFit ? labelAt(*index) : QString::number(*index);
            const int width = fontMetrics().horizontalAdvance(text);
            painter.drawText(QRect(x, 0, std::max(width, m_scale.width), rowHeight()), Qt::AlignCenter, text);
            free = x + (fits ? 0 : width + 10);
        }
    }
}

void BitView::paintRow(QPainter& painter, std::size_t position) const
{
    const BitRow& row = m_picture->rows[position];
    const int top = cellOf(position, 0).top();
    const bool isResult = row.style == BitRow::Style::Result;
    painter.setPen(palette().color(QPalette::Text));
    if (isResult) {
        painter.fillRect(0, top, viewport()->width(), rowHeight(), palette().alternateBase());
        painter.drawLine(0, top, viewport()->width(), top);
    }
    const QRect label(4 + (row.depth * indentPerLevel), top, m_left - 10 - (row.depth * indentPerLevel), rowHeight());
    painter.drawText(label, Qt::AlignVCenter,
                     fontMetrics().elidedText(row.label, Qt::ElideMiddle,
                                              label.width() - fontMetrics().horizontalAdvance(countNote(row) + ' ')));
    painter.setPen(mutedColor());
    painter.drawText(label, Qt::AlignVCenter | Qt::AlignRight, countNote(row));
    for (int x = m_left; x < viewport()->width(); x += m_scale.width) {
        const std::optional<EntityIndex> index = indexAt(x);
        if (!index)
            break;
        const QRect cell(x, top + 2, m_scale.width - (m_scale.width > barWidth ? 1 : 0), label.height() - 3);
        if (m_scale.span == 1) {
            paintCell(painter, row, *index, cell);
            continue;
        }
        if (row.style == BitRow::Style::Places && touchesPage(row.bits, pageOf(*index)))
            painter.fillRect(cell, QBrush(mutedColor(), Qt::Dense6Pattern));
        // A single entity must still show.
        const std::size_t set = countBetween(row.bits, *index, *index + m_scale.span);
        const int height =
            set == 0 ? 0 : std::max(3, static_cast<int>(set * static_cast<std::size_t>(cell.height()) / m_scale.span));
        painter.fillRect(x, cell.bottom() + 1 - height, cell.width(), height, row.color);
    }
}

void BitView::paintCell(QPainter& painter, const BitRow& row, EntityIndex index, const QRect& cell) const
{
    const bool isSet = row.bits.contains(index);
    if (isSet)
        painter.fillRect(cell, row.color);
    else if (row.style == BitRow::Style::Places && touchesPage(row.bits, pageOf(index)))
        painter.fillRect(cell, QBrush(mutedColor(), Qt::Dense6Pattern));
    if (row.style == BitRow::Style::Places || row.style == BitRow::Style::Loose)
        return;
    const bool isGeneration = row.style == BitRow::Style::Generations;
    const QString text =
        QString::number(isGeneration ? m_picture->world->entityAt(index).generation : std::uint32_t{isSet});
    if (fontMetrics().horizontalAdvance(text) <= cell.width()) {
        painter.setPen(isSet ? QColor(Qt::black) : mutedColor());
        painter.drawText(cell, Qt::AlignCenter, text);
    }
}

void BitView::resizeEvent(QResizeEvent* /*event*/)
{
    layOut();
}

void BitView::mouseMoveEvent(QMouseEvent* event)
{
    if (const std::optional<EntityIndex> index = indexAt(event->pos().x()); std::exchange(m_hovered, index) != index)
        updateCaption();
}

void BitView::mousePressEvent(QMouseEvent* event)
{
    const std::optional<EntityIndex> index = indexAt(event->pos().x());
    if (index && m_scale.span > 1)
        zoom(2, event->pos().x());
    else if (index && m_picture->world->hasAt(intrinsic::alive, *index))
        m_session.select({m_picture->world->entityAt(*index)});
}

void BitView::wheelEvent(QWheelEvent* event)
{
    if (event->position().x() < m_left || event->angleDelta().y() == 0) {
        QAbstractScrollArea::wheelEvent(event);
        return;
    }
    m_wheelRest += event->angleDelta().y();
    zoom(m_wheelRest / QWheelEvent::DefaultDeltasPerStep, static_cast<int>(event->position().x()));
    m_wheelRest %= QWheelEvent::DefaultDeltasPerStep;
    m_hovered = indexAt(static_cast<int>(event->position().x()));
    updateCaption();
}

void BitView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Plus || event->key() == Qt::Key_Minus) {
        zoom(event->key() == Qt::Key_Plus ? 1 : -1, cellOf(0, m_session.current().index).left());
    } else if (m_picture->world && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
        EntityIndex index = m_session.current().index;
        do {
            index = event->key() == Qt::Key_Left ? index - 1 : index + 1;
        } while (index < m_picture->end && !m_picture->world->hasAt(intrinsic::alive, index));
        if (index >= m_picture->end)
            return;
        m_hovered.reset();
        m_session.select({m_picture->world->entityAt(index)});
        QScrollBar& bar = *horizontalScrollBar();
        const auto column = static_cast<int>(index / m_scale.span);
        bar.setValue(std::min(std::max(bar.value(), column - bar.pageStep() + 1), column));
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void BitView::leaveEvent(QEvent* /*event*/)
{
    m_hovered.reset();
    updateCaption();
}

} // namespace orrery
