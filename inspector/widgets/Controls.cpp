#include "inspector/widgets/Controls.h"

#include "inspector/widgets/Appearance.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QStyledItemDelegate>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTreeView>

namespace orrery {

QLabel* makePlainLabel(const QString& objectName)
{
    auto* label = new QLabel;
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setContentsMargins(6, 3, 6, 3);
    return label;
}

void setTextColor(QWidget& widget, const QColor& color)
{
    QPalette palette;
    if (color.isValid())
        palette.setColor(QPalette::WindowText, color);
    widget.setPalette(palette);
}

void followTheme(QTextDocument& document)
{
    const QPalette colors = QGuiApplication::palette();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        if (QTextBlockFormat format = block.blockFormat(); format.hasProperty(QTextFormat::BackgroundBrush)) {
            format.setBackground(colors.alternateBase());
            cursor.setBlockFormat(format);
        }
        for (QTextLayout::FormatRange& range : block.textFormats()) {
            if (!range.format.hasProperty(QTextFormat::ForegroundBrush))
                continue;
            range.format.setForeground(range.format.isAnchor() ? colors.color(QPalette::Link)
                                                               : inThisTheme(range.format.foreground().color()));
            cursor.setPosition(block.position() + range.start);
            cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
            cursor.setCharFormat(range.format);
        }
    }
}

QTreeView* makeRowView(QAbstractItemModel& model, const QString& objectName, const QString& accessibleName)
{
    auto* view = new QTreeView;
    setUpRowView(*view, model, objectName, accessibleName);
    return view;
}

void setUpRowView(QTreeView& view, QAbstractItemModel& model, const QString& objectName, const QString& accessibleName)
{
    view.setObjectName(objectName);
    view.setAccessibleName(accessibleName);
    view.setModel(&model);
    view.setUniformRowHeights(true);
    view.setRootIsDecorated(false);
    view.setAllColumnsShowFocus(true);
    view.header()->setStretchLastSection(false);
    view.header()->setMinimumSectionSize(20);
}

void keepEndsInSight(QTreeView& view, int column)
{
    class Delegate final : public QStyledItemDelegate {
    public:
        using QStyledItemDelegate::QStyledItemDelegate;

    protected:
        void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
        {
            QStyledItemDelegate::initStyleOption(option, index);
            if (option->text.contains('.'))
                option->textElideMode = Qt::ElideLeft;
        }
    };
    view.setItemDelegateForColumn(column, new Delegate(&view));
}

int columnWidthFor(const QWidget& view, const QString& sample)
{
    return view.fontMetrics().horizontalAdvance(sample) + 12;
}

void enableUnless(QAction& action, const QString& reason, bool applies)
{
    action.setStatusTip(reason);
    action.setEnabled(applies && reason.isEmpty());
}

QAction* makeAction(QWidget& scope, const QString& icon, const QString& text, const QKeySequence& shortcut,
                    const std::function<void()>& trigger)
{
    auto* action = new QAction(icon.isEmpty() ? QIcon() : namedIcon(icon), text, &scope);
    action->setShortcut(shortcut);
    action->setShortcutContext(scope.inherits("QMainWindow") ? Qt::WindowShortcut : Qt::WidgetWithChildrenShortcut);
    if (!shortcut.isEmpty())
        action->setToolTip(QString("%1 (%2)").arg(action->toolTip(), shortcut.toString(QKeySequence::NativeText)));
    QObject::connect(action, &QAction::triggered, &scope, trigger);
    scope.addAction(action);
    return action;
}

} // namespace orrery
