#include "inspector/panels/Panel.h"

#include "inspector/debugger/BackgroundJob.h"
#include "inspector/models/Appearance.h"

#include <QAction>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QStyledItemDelegate>
#include <QTextBlock>
#include <QTextCursor>
#include <QThread>
#include <QToolBar>
#include <QTreeView>
#include <QVBoxLayout>

namespace orrery {

Panel::Panel(Session& session) : m_session(session), m_column(new QVBoxLayout(this))
{
    m_column->setContentsMargins(0, 0, 0, 0);
    m_column->setSpacing(0);
    connect(&session, &Session::momentChanged, this, &Panel::followMoment);
    m_pacing.setSingleShot(true);
    const auto catchUp = [this] {
        if (m_stale)
            followMoment();
    };
    connect(&m_pacing, &QTimer::timeout, this, catchUp);
    connect(&session, &Session::statusChanged, this, catchUp);
}

void Panel::setExposed(bool exposed)
{
    m_exposed = exposed;
    if (m_stale)
        requestRefresh();
}

QToolBar* Panel::addToolBar()
{
    auto* toolBar = new QToolBar;
    toolBar->setIconSize({16, 16});
    m_column->addWidget(toolBar);
    return toolBar;
}

void Panel::requestRefresh()
{
    m_stale = !m_exposed;
    if (m_stale)
        return;
    m_pacing.stop();
    m_lastRefresh = std::chrono::steady_clock::now();
    refresh();
}

void Panel::setShareWhilePlaying(const BackgroundJob& job, double share)
{
    m_job = &job;
    m_share = share;
}

void Panel::followMoment()
{
    using std::chrono::milliseconds;
    constexpr double withTimeToSpare = 3;
    constexpr milliseconds untilNextLook(30);
    m_stale = true;
    const SourceStatus& status = m_session.status();
    if (!m_exposed || !status.playing) {
        requestRefresh();
        return;
    }
    const double cores = m_share * QThread::idealThreadCount() * (status.isFlatOut ? 1 : withTimeToSpare);
    const auto pace = m_job ? std::max(m_shortestPace, std::chrono::floor<milliseconds>(m_job->lastDuration() / cores))
                            : m_shortestPace;
    const auto wait = std::chrono::ceil<milliseconds>(m_lastRefresh + pace - std::chrono::steady_clock::now());
    if (wait.count() > 0 || (m_job && m_job->isBusy()))
        m_pacing.start(std::max(wait, untilNextLook));
    else
        requestRefresh();
}

void Panel::changeEvent(QEvent* event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &Panel::requestRefresh, Qt::QueuedConnection);
}

std::function<void(const QString&)> Panel::errorReporter() const
{
    return [this](const QString& message) { m_session.notify(Notice::Level::Error, message); };
}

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
