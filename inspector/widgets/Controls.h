#pragma once

#include <QAction>
#include <QColor>

#include <functional>

class QAbstractItemModel;
class QLabel;
class QTextDocument;
class QTreeView;
class QWidget;

namespace orrery {

/// Shows text as it is, and never makes its panel wider.
QLabel* makePlainLabel(const QString& objectName);

void setTextColor(QWidget& widget, const QColor& color);

/// Gives a text's links, code blocks and coloured lines the shades of the present theme.
void followTheme(QTextDocument& document);

/// A view of flat rows in the panels' common style.
QTreeView* makeRowView(QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);
void setUpRowView(QTreeView& view, QAbstractItemModel& model, const QString& objectName, const QString& accessibleName);

/// Shortens a column of paths, such as `game.ai.FindTarget`, at the start, since their ends tell them apart.
void keepEndsInSight(QTreeView& view, int column);

/// The width of a column that fits this text.
int columnWidthFor(const QWidget& view, const QString& sample);

/// Disables the action, with the reason as its status tip, unless that is empty and it `applies`.
void enableUnless(QAction& action, const QString& reason, bool applies = true);

/// The shortcut works while the focus is inside `scope`, and is named in the tooltip.
QAction* makeAction(QWidget& scope, const QString& icon, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& trigger);

} // namespace orrery
