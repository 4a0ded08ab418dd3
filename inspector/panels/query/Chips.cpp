#include "inspector/panels/query/Chips.h"

#include "inspector/widgets/Appearance.h"

#include <QBoxLayout>
#include <QFrame>
#include <QMenu>
#include <QToolButton>

namespace orrery {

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
    chip->setIcon(namedIcon("add"));
    chip->setIconSize(QSize(12, 12) * presentationScale());
    chip->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    chip->setAutoRaise(true);
    chip->setToolTip(toolTip);
    chip->setAccessibleName(toolTip);
    return chip;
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
