#include "inspector/panels/query/Chips.h"

#include "inspector/widgets/Appearance.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

#include <limits>

namespace orrery {
namespace {

void giveChipIcon(QToolButton& chip, const QString& icon, const QString& toolTip)
{
    chip.setIcon(namedIcon(icon));
    chip.setIconSize(QSize(12, 12) * presentationScale());
    chip.setAutoRaise(true);
    chip.setToolTip(toolTip);
    chip.setAccessibleName(toolTip);
}

} // namespace

QToolButton* makeChip(const QString& objectName, const QString& text, const std::function<void(QMenu&)>& fillMenu)
{
    auto* chip = new QToolButton;
    chip->setObjectName(objectName);
    chip->setText(text);
    // QToolButton's own menu runs a nested event loop, inside which the composer would be rebuilt.
    QObject::connect(chip, &QToolButton::clicked, chip, [chip, fillMenu] {
        auto* menu = new QMenu(chip);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->setStyleSheet("QMenu { menu-scrollable: 1; }");
        fillMenu(*menu);
        menu->popup(chip->mapToGlobal(chip->rect().bottomLeft()));
    });
    return chip;
}

QToolButton* makeAddChip(const QString& objectName, const QString& text, const QString& toolTip,
                         const std::function<void(QMenu&)>& fillMenu)
{
    QToolButton* chip = makeChip(objectName, text, fillMenu);
    giveChipIcon(*chip, "add", toolTip);
    chip->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    return chip;
}

QToolButton* makeIconChip(const QString& objectName, const QString& icon, const QString& toolTip,
                          const std::function<void(QMenu&)>& fillMenu)
{
    QToolButton* chip = makeChip(objectName, {}, fillMenu);
    giveChipIcon(*chip, icon, toolTip);
    return chip;
}

QToolButton* makeRemoveChip(const QString& objectName, const QString& toolTip, const std::function<void()>& remove)
{
    auto* chip = new QToolButton;
    chip->setObjectName(objectName);
    giveChipIcon(*chip, "close", toolTip);
    QObject::connect(chip, &QToolButton::clicked, chip, remove);
    return chip;
}

QLineEdit* makeChipLine(const QString& objectName, const QString& accessibleName, const QString& text,
                        const std::function<void(const QString&)>& take)
{
    auto* line = new QLineEdit;
    line->setObjectName(objectName);
    line->setAccessibleName(accessibleName);
    line->setMaxLength(std::numeric_limits<int>::max());
    const auto fit = [line] {
        const QFontMetrics metrics = line->fontMetrics();
        const int digit = metrics.horizontalAdvance('0');
        line->setFixedWidth(std::clamp(metrics.horizontalAdvance(line->text()), 5 * digit, 24 * digit) + (2 * digit));
    };
    line->setText(text);
    fit();
    QObject::connect(line, &QLineEdit::textChanged, line, fit);
    QObject::connect(line, &QLineEdit::editingFinished, line, [line, take] {
        if (!line->isModified())
            return;
        line->setModified(false);
        take(line->text());
    });
    return line;
}

void addLazyMenu(QMenu& menu, const QString& title, const std::function<void(QMenu&)>& fill)
{
    QMenu* submenu = menu.addMenu(title);
    const auto fillOnce = [submenu, fill] {
        fill(*submenu);
        if (submenu->isEmpty())
            submenu->addAction(QMenu::tr("None"))->setEnabled(false);
    };
    QObject::connect(submenu, &QMenu::aboutToShow, submenu, fillOnce, Qt::SingleShotConnection);
}

QFrame* makeGroupFrame(QBoxLayout* layout, const QColor& color)
{
    auto* frame = new QFrame;
    frame->setObjectName("group");
    frame->setStyleSheet(QString("#group { border: 1px solid %1; border-radius: 4px; background: #28%2; }")
                             .arg(color.name(), color.name().mid(1)));
    layout->setContentsMargins(2, 2, 2, 2);
    layout->setSpacing(3);
    frame->setLayout(layout);
    return frame;
}

} // namespace orrery
