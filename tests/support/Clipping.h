#pragma once

#include "tests/support/WindowDriver.h"

#include <QAbstractButton>
#include <QHeaderView>
#include <QLabel>
#include <QTabBar>

namespace orrery::test {

inline bool isCutOff(const QWidget& widget)
{
    for (const QWidget* owner = widget.parentWidget(); owner; owner = owner->parentWidget()) {
        if (owner->inherits("QAbstractScrollArea"))
            return false; // It can be scrolled to.
    }
    return widget.visibleRegion().boundingRect() != widget.rect();
}

/// Every label, button, tab and heading in sight whose text has too little room, and every toolbar that overflows.
inline QStringList clippedParts(const WindowDriver& ui)
{
    QStringList clipped;
    for (const QLabel* label : ui.all<QLabel>()) {
        const bool fits = label->wordWrap() ? label->heightForWidth(label->width()) <= label->height()
                                            : label->sizeHint().width() <= label->width();
        if (!label->text().isEmpty() && !label->isWindow() && (!fits || isCutOff(*label)))
            clipped << "the label " + label->text();
    }
    for (const QAbstractButton* button : ui.all<QAbstractButton>()) {
        const int needed = button->sizePolicy().horizontalPolicy() == QSizePolicy::Ignored
                               ? button->fontMetrics().horizontalAdvance(button->text()) + 8
                               : button->sizeHint().width();
        const bool fits = button->hasHeightForWidth() ? button->heightForWidth(button->width()) <= button->height()
                                                      : needed <= button->width();
        if (button->objectName() == "qt_toolbar_ext_button")
            clipped << "a toolbar in " + QString(button->parent()->parent()->metaObject()->className());
        else if (!button->text().isEmpty() && (!fits || isCutOff(*button)))
            clipped << "the button " + button->text();
    }
    for (const QTabBar* tabs : ui.all<QTabBar>()) {
        if (tabs->sizeHint().width() > tabs->width())
            clipped << "the tabs from " + tabs->tabText(0);
    }
    for (const QHeaderView* header : ui.all<QHeaderView>()) {
        for (int section = 0;
             header->orientation() == Qt::Horizontal && header->height() != 0 && section < header->count(); ++section) {
            const QString text = header->model()->headerData(section, Qt::Horizontal).toString();
            if (!header->isSectionHidden(section) && !text.isEmpty() &&
                header->fontMetrics().size(0, text).width() + 4 > header->sectionSize(section))
                clipped << "the heading " + text;
        }
    }
    return clipped;
}

} // namespace orrery::test
