#include "inspector/widgets/Controls.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/CellDelegate.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QHelpEvent>
#include <QLabel>
#include <QPainter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextLayout>
#include <QToolButton>
#include <QToolTip>
#include <QTreeView>
#include <QWidgetAction>

namespace orrery {

namespace {

class ElidingLabel final : public QLabel {
protected:
    bool event(QEvent* event) override
    {
        if (event->type() != QEvent::ToolTip || fits() || !toolTip().isEmpty())
            return QLabel::event(event);
        QToolTip::showText(dynamic_cast<QHelpEvent&>(*event).globalPos(), plainToolTip(text()), this);
        return true;
    }

    void paintEvent(QPaintEvent* event) override
    {
        if (fits()) {
            QLabel::paintEvent(event);
            return;
        }
        QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()),
                                fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
    }

private:
    [[nodiscard]] bool fits() const { return wordWrap() || sizeHint().width() <= width(); }
};

class Caption final : public QLabel {
public:
    Caption()
    {
        setWordWrap(true);
        fitHeight();
    }

protected:
    void changeEvent(QEvent* event) override
    {
        QLabel::changeEvent(event);
        fitHeight();
    }

    /// What two lines cannot hold is cut from the end of the second.
    void paintEvent(QPaintEvent* event) override
    {
        const QRect room = contentsRect();
        if (fontMetrics().boundingRect(room, Qt::TextWordWrap, text()).height() <= room.height()) {
            QLabel::paintEvent(event);
            return;
        }
        QTextLayout layout(text(), font());
        layout.beginLayout();
        QTextLine first = layout.createLine();
        first.setLineWidth(room.width());
        layout.endLayout();
        const QString rest = fontMetrics().elidedText(text().mid(first.textLength()), Qt::ElideRight, room.width());
        QPainter(this).drawText(room, static_cast<int>(alignment()), text().left(first.textLength()) + '\n' + rest);
    }

private:
    void fitHeight() { setFixedHeight((2 * fontMetrics().lineSpacing()) + 2); }
};

QLabel* setUpLabel(QLabel* label, const QString& objectName, const QMargins& margins)
{
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    label->setContentsMargins(margins);
    return label;
}

} // namespace

QLabel* makePlainLabel(const QString& objectName)
{
    return setUpLabel(new ElidingLabel, objectName, {6, 3, 6, 3});
}

QLabel* makeCaption(const QString& objectName)
{
    return setUpLabel(new Caption, objectName, {6, 0, 6, 0});
}

QLabel* makeHintLabel(const QString& objectName)
{
    QLabel* label = makePlainLabel(objectName);
    label->setWordWrap(true);
    label->setContentsMargins(6, 0, 6, 2);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setTextColor(*label, mutedColor());
    label->hide();
    return label;
}

void showHint(QLabel& label, const std::string& hint)
{
    label.setText(toQt(printable(hint)));
    label.setHidden(hint.empty());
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
    view.setItemDelegate(new CellDelegate(&view));
    view.setUniformRowHeights(true);
    view.setRootIsDecorated(false);
    view.setAllColumnsShowFocus(true);
    view.header()->setStretchLastSection(false);
    view.header()->setMinimumSectionSize(20);
}

int columnWidthFor(const QWidget& view, const QString& sample)
{
    return view.fontMetrics().horizontalAdvance(sample) + 12;
}

QToolButton* makeTextButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QAction* widgetAction(QWidget& scope, QWidget* widget)
{
    auto* action = new QWidgetAction(&scope);
    action->setDefaultWidget(widget);
    return action;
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
