#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/reflect/Schema.h"
#include "inspector/panels/query/ComposerPart.h"

namespace orrery {

/// Shows terms as chips, nested inside their modifiers.
class TermComposer final : public ComposerPart {
    Q_OBJECT

public:
    TermComposer(std::vector<TermSyntax>& terms, const Schema& schema);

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
    void wrap(TermSyntax& term, TermSyntax::Op modifier) const;
    void remove(Place place);

    std::vector<TermSyntax>& m_terms;
    std::vector<TermSyntax> m_components;
    std::map<std::string, QColor> m_colors; // By the text of a component's term.
};

} // namespace orrery
