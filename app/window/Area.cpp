#include "app/window/Area.h"

#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QMenu>
#include <QMouseEvent>
#include <QTabBar>
#include <QToolButton>
#include <QWidgetAction>

namespace orrery {
namespace {

QWidget* makeTitleControls(const QList<QAction*>& actions)
{
    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addStretch();
    for (QAction* action : actions) {
        if (auto* own = qobject_cast<QWidgetAction*>(action)) {
            QWidget* widget = own->requestWidget(controls);
            row->addWidget(widget, widget->inherits("QLabel") ? 1000 : 0);
            widget->show();
            continue;
        }
        QToolButton* button = makeTextButton(action);
        button->setToolButtonStyle(action->icon().isNull() ? Qt::ToolButtonTextOnly : Qt::ToolButtonIconOnly);
        button->setPopupMode(QToolButton::InstantPopup);
        button->setStyleSheet("QToolButton::menu-indicator { image: none; }");
        row->addWidget(button);
    }
    return controls;
}

} // namespace

Area::Area(const QString& id, const QString& title)
    : m_id(id), m_title(title), m_column(new QVBoxLayout(this)), m_row(new QHBoxLayout), m_label(new QLabel(title)),
      m_tabs(new QTabBar), m_elsewhere(new QLabel(tr("This is in a window of its own."))),
      m_restore(makeTextButton(new QAction(namedIcon("fit"), tr("Restore (F12)"), this)))
{
    setObjectName(id + "Area");
    QFont bold;
    bold.setBold(true);
    m_label->setFont(bold);
    m_label->setTextFormat(Qt::PlainText);
    m_label->setContentsMargins(6, 0, 6, 0);
    m_tabs->setDocumentMode(true);
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setAutoHide(true);
    m_elsewhere->setAlignment(Qt::AlignCenter);

    auto* more = new QAction(namedIcon("more"), tr("Options of %1").arg(title), this);
    auto* menu = new QMenu(this);
    more->setMenu(menu);
    menu->addAction(namedIcon("fit"), tr("Maximise or Restore\tF12"), this, &Area::maximiseToggled);
    menu->addAction(namedIcon("float"), tr("Open in Its Own Window"), this, [this] { popOut(currentPage().id); });
    menu->addAction(namedIcon("glossary"), tr("Look It Up in the Glossary"), this,
                    [this] { Q_EMIT glossaryRequested(currentPage().id); });
    m_row->setSpacing(0);
    m_row->addWidget(m_label);
    m_row->addWidget(m_tabs);
    m_row->addWidget(m_restore);
    m_row->addWidget(makeTitleControls({more}));
    m_restore->hide();
    m_column->setContentsMargins({});
    m_column->setSpacing(0);
    m_column->setSizeConstraint(QLayout::SetNoConstraint);
    m_column->addLayout(m_row);
    m_column->addWidget(m_elsewhere, 1);

    connect(m_tabs, &QTabBar::currentChanged, this, &Area::showCurrent);
    connect(m_restore, &QToolButton::triggered, this, &Area::maximiseToggled);
}

const Area::Page& Area::currentPage() const
{
    return m_pages[static_cast<std::size_t>(m_tabs->currentIndex())];
}

void Area::addPage(const QString& id, const QString& title, QWidget* panel)
{
    const auto* own = qobject_cast<Panel*>(panel);
    m_pages.push_back({id, title, panel, makeTitleControls(own ? own->titleActions() : QList<QAction*>())});
    m_row->insertWidget(m_row->indexOf(m_restore), m_pages.back().controls, 1);
    m_column->addWidget(panel, 1);
    m_tabs->addTab(plainMenuText(title.toStdString()));
    m_label->setHidden(m_pages.size() > 1);
    showCurrent();
}

int Area::indexOf(const QString& id) const
{
    return static_cast<int>(std::ranges::find(m_pages, id, &Page::id) - m_pages.begin());
}

void Area::showPage(const QString& id)
{
    m_tabs->setCurrentIndex(indexOf(id));
}

void Area::setCount(const QString& id, std::size_t count)
{
    const QString& title = m_pages[static_cast<std::size_t>(indexOf(id))].title;
    m_tabs->setTabText(indexOf(id), count == 0 ? title : QString("%1 (%2)").arg(title).arg(count));
}

void Area::setHeading(QWidget* heading)
{
    m_label->hide();
    m_row->insertWidget(0, heading, 1000);
}

void Area::showCurrent()
{
    for (const Page& page : m_pages) {
        page.controls->setVisible(&page == &currentPage() || page.ownWindow);
        page.panel->setVisible(&page == &currentPage() || page.ownWindow);
    }
    m_elsewhere->setVisible(currentPage().ownWindow != nullptr);
}

void Area::popOut(const QString& id)
{
    Page& page = m_pages[static_cast<std::size_t>(indexOf(id))];
    if (page.ownWindow)
        return;
    page.ownWindow = new QWidget(this, Qt::Tool); // The main window's keys work in this kind.
    page.ownWindow->setWindowTitle(page.title);
    page.ownWindow->resize(size().expandedTo(QSize(32, 19) * fontMetrics().height()));
    page.ownWindow->installEventFilter(this);
    auto* column = new QVBoxLayout(page.ownWindow);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(page.controls);
    column->addWidget(page.panel, 1);
    showCurrent();
    page.ownWindow->show();
    Q_EMIT pagesMoved();
}

bool Area::eventFilter(QObject* object, QEvent* event)
{
    const auto page = std::ranges::find(m_pages, object, &Page::ownWindow);
    if (event->type() == QEvent::Close && page != m_pages.end()) {
        m_row->insertWidget(m_row->indexOf(m_restore), page->controls, 1);
        m_column->addWidget(page->panel, 1);
        std::exchange(page->ownWindow, nullptr)->deleteLater();
        showCurrent();
        Q_EMIT pagesMoved();
    }
    return false;
}

bool Area::applies(bool isAskedFor) const
{
    return std::ranges::any_of(m_pages, [isAskedFor](const Page& page) {
        const auto* own = qobject_cast<const Panel*>(page.panel);
        return !page.ownWindow && (isAskedFor || !own || own->applies());
    });
}

void Area::setMaximised(bool isMaximised)
{
    m_restore->setVisible(isMaximised);
}

QSize Area::sizeHint() const
{
    const QSize panel = currentPage().ownWindow ? QSize(0, 0) : currentPage().panel->sizeHint();
    return {panel.width(), m_row->sizeHint().height() + panel.height()};
}

QSize Area::minimumSizeHint() const
{
    const int panel = currentPage().ownWindow ? 0 : currentPage().panel->minimumHeight();
    return {fontMetrics().height() * 6, m_row->sizeHint().height() + panel};
}

void Area::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (m_row->geometry().contains(event->position().toPoint()))
        Q_EMIT maximiseToggled();
}

} // namespace orrery
