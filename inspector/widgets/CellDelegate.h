#pragma once

#include <QCoreApplication>
#include <QStyledItemDelegate>

namespace orrery {

/// The base of delegates that edit a model which a new moment may reset at any time.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// Return commits by a queued call, which must not come after the editor's row has gone.
    void destroyEditor(QWidget* editor, const QModelIndex& index) const override
    {
        QCoreApplication::removePostedEvents(const_cast<CellDelegate*>(this), QEvent::MetaCall);
        QStyledItemDelegate::destroyEditor(editor, index);
    }
};

} // namespace orrery
