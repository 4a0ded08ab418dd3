#pragma once

#include <QCache>
#include <QStaticText>
#include <QStyledItemDelegate>

namespace orrery {

/// The base of delegates that edit a model which a new moment may reset at any time. A long name loses its start.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// Return commits by a queued call, which must not come after the editor's row has gone.
    void destroyEditor(QWidget* editor, const QModelIndex& index) const override;

    /// The style would shape a cell's text three times in each frame, though most texts stay the same.
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;

private:
    using Look = std::pair<std::pair<QString, QFont>, std::pair<int, int>>; // Text, font, width and elision.

    [[nodiscard]] const QStaticText& shaped(const QString& text, const QStyleOptionViewItem& cell, int width) const;

    mutable QCache<Look, QStaticText> m_shaped{2000};
};

} // namespace orrery
