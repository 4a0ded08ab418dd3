#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/reflect/Schema.h"

#include <QWidget>

class QMenu;

namespace orrery {

/// Shows terms as chips, nested inside their modifiers. It changes the terms in place, after which it is out of date.
class TermComposer final : public QWidget {
    Q_OBJECT

public:
    TermComposer(std::vector<TermSyntax>& terms, const Schema& schema);

Q_SIGNALS:
    void changed();

private:
    /// Where a term stands: among the operands of `owner`, or at the top when that is null.
    struct Place {
        TermSyntax* term = nullptr;
        TermSyntax* owner = nullptr;
    };

    QWidget* widgetFor(Place place);
    void fillAddMenu(QMenu& menu, std::vector<TermSyntax>& terms);
    void fillTermMenu(QMenu& menu, Place place);
    void addComponentChoices(QMenu& menu, const std::function<void(TermSyntax)>& choose);
    void addChange(QMenu& menu, const QString& text, const std::function<void()>& change);
    void wrap(TermSyntax& term, TermSyntax::Op modifier) const;
    void remove(Place place);

    std::vector<TermSyntax>& m_terms;
    std::vector<TermSyntax> m_components;
};

} // namespace orrery
