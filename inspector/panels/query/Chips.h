#pragma once

#include <QString>

#include <functional>

class QBoxLayout;
class QColor;
class QFrame;
class QLineEdit;
class QMenu;
class QToolButton;

/// The small buttons and frames that the query composer is made of.
namespace orrery {

/// A button whose menu is filled each time it opens.
QToolButton* makeChip(const QString& objectName, const QString& text, const std::function<void(QMenu&)>& fillMenu);

/// Like `makeChip`, with a plus sign.
QToolButton* makeAddChip(const QString& objectName, const QString& text, const QString& toolTip,
                         const std::function<void(QMenu&)>& fillMenu);

/// Like `makeChip`, but flat and with an icon alone.
QToolButton* makeIconChip(const QString& objectName, const QString& icon, const QString& toolTip,
                          const std::function<void(QMenu&)>& fillMenu);

/// A small cross.
QToolButton* makeRemoveChip(const QString& objectName, const QString& toolTip, const std::function<void()>& remove);

/// A line that is as wide as its text. `take` gets what was typed, once that is finished.
QLineEdit* makeChipLine(const QString& objectName, const QString& accessibleName, const QString& text,
                        const std::function<void(const QString&)>& take);

/// A submenu that is filled when it first opens.
void addLazyMenu(QMenu& menu, const QString& title, const std::function<void(QMenu&)>& fill);

/// A tinted frame around the layout.
QFrame* makeGroupFrame(QBoxLayout* layout, const QColor& color);

} // namespace orrery
