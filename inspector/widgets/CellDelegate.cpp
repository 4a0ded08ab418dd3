#include "inspector/widgets/CellDelegate.h"

#include <QCoreApplication>
#include <QPainter>

namespace orrery {

void CellDelegate::destroyEditor(QWidget* editor, const QModelIndex& index) const
{
    QCoreApplication::removePostedEvents(const_cast<CellDelegate*>(this), QEvent::MetaCall);
    QStyledItemDelegate::destroyEditor(editor, index);
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    constexpr qsizetype longestKept = 200;
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    const QStyle& style = *cell.widget->style();
    const bool isOneLine = cell.text.size() <= longestKept && !cell.text.contains(QChar::LineSeparator) &&
                           !cell.features.testFlag(QStyleOptionViewItem::WrapText);
    const QString text = isOneLine ? std::exchange(cell.text, {}) : QString();
    style.drawControl(QStyle::CE_ItemViewItem, &cell, painter, cell.widget);
    if (text.isEmpty())
        return;
    const int margin = style.pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, cell.widget) + 1;
    const QRect room =
        style.subElementRect(QStyle::SE_ItemViewItemText, &cell, cell.widget).adjusted(margin, 0, -margin, 0);
    const QStaticText& line = shaped(text, cell, room.width());
    const QPalette::ColorGroup inUse =
        cell.state.testFlag(QStyle::State_Active) ? QPalette::Active : QPalette::Inactive;
    painter->save();
    painter->setFont(cell.font);
    painter->setPen(
        cell.palette.color(cell.state.testFlag(QStyle::State_Enabled) ? inUse : QPalette::Disabled,
                           cell.state.testFlag(QStyle::State_Selected) ? QPalette::HighlightedText : QPalette::Text));
    painter->drawStaticText(
        QStyle::alignedRect(cell.direction, cell.displayAlignment, line.size().toSize(), room).topLeft(), line);
    painter->restore();
}

const QStaticText& CellDelegate::shaped(const QString& text, const QStyleOptionViewItem& cell, int width) const
{
    const Look look{{text, cell.font}, {width, cell.textElideMode}};
    if (const QStaticText* known = m_shaped.object(look))
        return *known;
    auto* line = new QStaticText(text);
    line->setTextFormat(Qt::PlainText);
    line->prepare({}, cell.font);
    if (line->size().width() > width) {
        line->setText(QFontMetrics(cell.font).elidedText(text, cell.textElideMode, width));
        line->prepare({}, cell.font);
    }
    m_shaped.insert(look, line);
    return *line;
}

void CellDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const
{
    QStyledItemDelegate::initStyleOption(option, index);
    const QString& text = option->text;
    if (text.isEmpty())
        return;
    if (text.contains(' '))
        option->textElideMode = text.back().isDigit() ? Qt::ElideMiddle : option->textElideMode; // Keeps its figure.
    else if (!text.front().isLetter())
        option->textElideMode = Qt::ElideMiddle; // A number without its exponent would be another.
    else if (index.column() == 0 || text.contains('.') || text.contains("::"))
        option->textElideMode = Qt::ElideLeft;
}

} // namespace orrery
