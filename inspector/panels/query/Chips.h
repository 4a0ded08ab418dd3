#pragma once

#include <QString>

#include <functional>

class QBoxLayout;
class QColor;
class QFrame;
class QMenu;
class QToolButton;

/// The small buttons and frames that the query composer is made of.
namespace orrery {

/// A button whose menu is filled each time it opens.
QToolButton* makeChip(const QString& objectName, const QString& text, const std::function<void(QMenu&)>& fillMenu);

/// Like `makeChip`, with a plus sign.
QToolButton* makeAddChip(const QString& objectName, const QString& text, const QString& toolTip,
                         const std::function<void(QMenu&)>& fillMenu);

/// A tinted frame around the layout.
QFrame* makeGroupFrame(QBoxLayout* layout, const QColor& color);

} // namespace orrery
