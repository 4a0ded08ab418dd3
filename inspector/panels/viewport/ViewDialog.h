#pragma once

#include "inspector/panels/viewport/OfferedFields.h"
#include "inspector/panels/viewport/ViewChoice.h"
#include "inspector/sdk/Session.h"

#include <QDialog>

#include <array>
#include <functional>
#include <map>

class QComboBox;
class QFormLayout;
class QGroupBox;

namespace orrery {

class FieldBox;

/// Lets the user say which fields place the entities, and which give them their looks. It is not modal, deletes itself
/// when it is closed, and closes when another world is opened.
class ViewDialog final : public QDialog {
    Q_OBJECT

public:
    /// `found` is how the viewport places entities when left to itself (its position may be empty); `isGuessed` if no
    /// plugin said so.
    ViewDialog(Session& session, const ViewChoice& choice, const Placement& found, bool isGuessed, QWidget* parent);

    void reject() override;

Q_SIGNALS:
    /// At every change, so that the picture follows at once. Cancel emits the choice that the dialog began with.
    void choiceChanged(const orrery::ViewChoice& choice);

private:
    QGroupBox* makePlaceGroup();
    QGroupBox* makeLooksGroup();
    void addPositionRows(QFormLayout& form);
    FieldBox* makeBox(const QString& name, FieldUse use, const QStringList& options);
    FieldBox* makePlaceBox(const QString& name, FieldUse use, const QString& none, std::string Placement::* member);
    FieldBox* makeLookBox(const QString& name, FieldUse use, const QString& none, std::string ViewChoice::* member);
    FieldBox* makeShapeBox();
    template <class Enum>
    QComboBox* makeEnumBox(const QString& name, const QStringList& labels, Enum Placement::* member);
    QWidget* makeFactor(const QString& name, const QString& accessibleName, double ViewChoice::* factor);

    [[nodiscard]] const Placement& placement() const { return m_choice.placement ? *m_choice.placement : m_found; }
    [[nodiscard]] QString originText() const;
    void choosePosition();
    void chooseAxes();
    void changePlacement(const std::function<void(Placement&)>& change);
    void publish();
    void showChoice();
    void listFields();
    [[nodiscard]] bool hasUnlistedTypes() const;

    Session& m_session;
    ViewChoice m_initial;
    ViewChoice m_choice;
    Placement m_found;
    bool m_isGuessed;

    std::map<std::string, TypePtr> m_listedTypes;
    std::vector<FieldBox*> m_boxes;
    FieldBox* m_position = nullptr;
    /// Set while there is a box for each axis. They place nothing until the first two are chosen.
    std::optional<std::array<std::string, 3>> m_axes;
    std::vector<std::function<void()>> m_updates; ///< Each makes some controls show the choice.
};

} // namespace orrery
