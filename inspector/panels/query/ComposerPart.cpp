#include "inspector/panels/query/ComposerPart.h"

#include <QMenu>

namespace orrery {

void ComposerPart::addChange(QMenu& menu, const QString& text, const std::function<void()>& change)
{
    menu.addAction(text, this, [this, change] {
        change();
        Q_EMIT changed();
    });
}

void ComposerPart::follow(const ComposerPart& inner) const
{
    connect(&inner, &ComposerPart::changed, this, &ComposerPart::changed);
    connect(&inner, &ComposerPart::refused, this, &ComposerPart::refused);
}

} // namespace orrery
