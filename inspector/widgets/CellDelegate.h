#pragma once

#include <QCoreApplication>
#include <QStyledItemDelegate>

namespace orrery {

/// The base of delegates that edit a model which a new moment may reset at any time. A long name loses its start.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// Return commits by a queued call, which must not come after the editor's row has gone.
    void destroyEditor(QWidget* editor, const QModelIndex& index) const override
    {
        QCoreApplication::removePostedEvents(const_cast<CellDelegate*>(this), QEvent::MetaCall);
        QStyledItemDelegate::destroyEditor(editor, index);
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        const QString& text = option->text;
        if (text.isEmpty())
            return;
        if (text.contains(' '))
            option->textElideMode =
                text.back().isDigit() ? Qt::ElideMiddle : option->textElideMode; // Keeps its figure.
        else if (!text.front().isLetter())
            option->textElideMode = Qt::ElideMiddle; // A number without its exponent would be another.
        else if (index.column() == 0 || text.contains('.') || text.contains("::"))
            option->textElideMode = Qt::ElideLeft;
    }
};

} // namespace orrery
