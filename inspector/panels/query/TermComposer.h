#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/Schema.h"
#include "inspector/panels/query/ComposerPart.h"

namespace orrery {

/// Shows terms as chips, nested inside their modifiers.
class TermComposer final : public ComposerPart {
    Q_OBJECT

public:
    /// `selectedEntity` gives its name as a query takes it, or nothing.
    TermComposer(std::vector<TermSyntax>& terms, const Schema& schema, std::function<std::string()> selectedEntity);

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
    void addSourceChoices(QMenu& menu, TermSyntax& term);
    void addTargetChoices(QMenu& menu, TermSyntax& term);
    [[nodiscard]] std::vector<EntitySyntax> entityChoices() const;
    void wrap(TermSyntax& term, TermSyntax::Op modifier) const;
    void remove(Place place);

    std::vector<TermSyntax>& m_terms;
    std::function<std::string()> m_selectedEntity;
    std::vector<TermSyntax> m_components;
    std::map<std::string, QColor> m_colors; // By the text of a component's term.
};

} // namespace orrery
