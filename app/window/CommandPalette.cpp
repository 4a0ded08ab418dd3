#include "app/window/CommandPalette.h"

#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace orrery {
namespace {

QString withoutMnemonic(QString text)
{
    for (qsizetype at = text.indexOf('&'); at >= 0; at = text.indexOf('&', at + 1))
        text.remove(at, 1);
    return text;
}

} // namespace

CommandPalette::CommandPalette(const QMenuBar& menus, QWidget* parent)
    : QDialog(parent), m_search(new QLineEdit), m_list(new QTreeWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Commands"));
    for (const QAction* title : menus.actions())
        collect(*title->menu(), withoutMnemonic(title->text()));
    m_search->setObjectName("commandSearch");
    m_search->setPlaceholderText(tr("Type a command"));
    m_search->setAccessibleName(m_search->placeholderText());
    m_search->installEventFilter(this);
    m_list->setObjectName("commandList");
    m_list->setAccessibleName(tr("Commands"));
    m_list->setColumnCount(3);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_search);
    layout->addWidget(m_list);
    resize(columnWidthFor(*this, QString(76, '0')), fontMetrics().height() * 24);

    connect(m_search, &QLineEdit::textChanged, this, &CommandPalette::showMatches);
    connect(m_search, &QLineEdit::returnPressed, this, &CommandPalette::runCurrent);
    connect(m_list, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
        if (item == m_list->currentItem()) // A disabled one is clicked without becoming current.
            runCurrent();
    });
    showMatches();
}

bool CommandPalette::eventFilter(QObject* object, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent&>(*event).key() : 0;
    if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        QApplication::sendEvent(m_list, event);
        return true;
    }
    return QDialog::eventFilter(object, event);
}

void CommandPalette::collect(QMenu& menu, const QString& place)
{
    Q_EMIT menu.aboutToShow(); // Some menus fill or enable their items only then.
    for (QAction* action : menu.actions()) {
        if (action->menu() && action->isEnabled())
            collect(*action->menu(), place + " › " + withoutMnemonic(action->text()));
        else if (!action->isSeparator() && action->isVisible())
            m_commands.push_back({action, place});
    }
}

void CommandPalette::showMatches()
{
    const QString typed = m_search->text().trimmed();
    const QStringList words = typed.split(' ', Qt::SkipEmptyParts);
    std::multimap<int, QTreeWidgetItem*> ranked;
    for (std::size_t i = 0; i < m_commands.size(); ++i) {
        const auto& [action, place] = m_commands[i];
        const QString name = action ? withoutMnemonic(action->text()) : QString();
        if (!action || !std::ranges::all_of(words, [whole = place + ' ' + name](const QString& word) {
                return whole.contains(word, Qt::CaseInsensitive);
            }))
            continue;
        auto* item = new QTreeWidgetItem({name, place, action->shortcut().toString(QKeySequence::NativeText)});
        item->setData(0, Qt::UserRole, static_cast<qulonglong>(i));
        item->setDisabled(!action->isEnabled());
        if (!action->statusTip().isEmpty())
            item->setToolTip(0, plainToolTip(action->statusTip()));
        ranked.emplace((action->isEnabled() ? 0 : 2) + (name.startsWith(typed, Qt::CaseInsensitive) ? 0 : 1), item);
    }
    m_list->clear();
    for (const auto& [rank, item] : ranked)
        m_list->addTopLevelItem(item);
    m_list->setCurrentItem(m_list->topLevelItem(0));
}

void CommandPalette::runCurrent()
{
    const QTreeWidgetItem* item = m_list->currentItem();
    if (!item || item->isDisabled())
        return;
    // After this has closed, so that the command finds the focus where it was.
    if (QAction* action = m_commands[item->data(0, Qt::UserRole).toULongLong()].action)
        QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
    accept();
}

} // namespace orrery
