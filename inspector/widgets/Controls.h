#pragma once

#include <QAction>
#include <QColor>

#include <functional>

class QAbstractItemModel;
class QLabel;
class QTextDocument;
class QToolButton;
class QTreeView;
class QWidget;

namespace orrery {

/// Shows text as it is, and never makes its panel wider. A line that does not fit ends in dots, and has a tooltip.
QLabel* makePlainLabel(const QString& objectName);

/// The same with room for two lines, whatever it says, so that its neighbours do not jump.
QLabel* makeCaption(const QString& objectName);

/// Muted and wrapped, for a sentence from a game's adapter. It is hidden while it has none.
QLabel* makeHintLabel(const QString& objectName);
void showHint(QLabel& label, const std::string& hint);

void setTextColor(QWidget& widget, const QColor& color);

/// Gives a text's links, code blocks and coloured lines the shades of the present theme.
void followTheme(QTextDocument& document);

/// A view of flat rows in the panels' common style. A name that does not fit loses its start, since the end of a path
/// such as `game.ai.FindTarget` tells it apart.
QTreeView* makeRowView(QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);
void setUpRowView(QTreeView& view, QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);

/// The width of a column that fits this text.
int columnWidthFor(const QWidget& view, const QString& sample);

/// A flat button with the action's icon and text.
QToolButton* makeTextButton(QAction* action);

/// An action that stands for the widget in a row of actions, and owns it.
QAction* widgetAction(QWidget& scope, QWidget* widget);

/// Disables the action, with the reason as its status tip, unless that is empty and it `applies`.
void enableUnless(QAction& action, const QString& reason, bool applies = true);

/// The shortcut works while the focus is inside `scope`, and is named in the tooltip.
QAction* makeAction(QWidget& scope, const QString& icon, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& trigger);

} // namespace orrery
