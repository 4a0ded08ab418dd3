#pragma once

#include "inspector/panels/viewport/Projection.h"
#include "inspector/sdk/Session.h"

#include <QToolButton>

namespace orrery {

/// Names the fields that the viewport draws, and lets the user choose others.
class ProjectionButton final : public QToolButton {
    Q_OBJECT

public:
    ProjectionButton(Session& session, QWidget& parent);

    /// Empty while the choice is left to the viewport, and when the world lacks the chosen fields.
    [[nodiscard]] std::optional<Projection> chosen() const;

    /// What is being drawn; empty if nothing can be.
    void showProjection(const WorldView& world, const std::optional<Projection>& projection);

Q_SIGNALS:
    void choiceChanged();

private:
    void listChoices();
    void carryChoiceOver();
    void askForFields();
    void choose(std::optional<Projection> projection);

    Session& m_session;
    std::optional<Projection> m_chosen;
    std::pair<std::string, std::string> m_chosenFields;
    std::optional<Projection> m_shown;
};

} // namespace orrery
