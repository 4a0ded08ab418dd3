#pragma once

#include "inspector/sdk/Session.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QSpinBox;

namespace orrery {

/// Asks for an entity class, its arguments and how many to spawn.
class SpawnClassDialog final : public QDialog {
    Q_OBJECT

public:
    /// The session's world must have an entity class.
    SpawnClassDialog(Session& session, QWidget* parent);

    void accept() override;

private:
    struct Argument {
        FieldPath path;
        std::function<Value()> read;
    };

    [[nodiscard]] const EntityClass& chosenClass() const;
    void listArguments();
    void addArgument(const FieldPath& path, const Ref& initial);

    Session& m_session;
    SnapshotPtr m_world;
    QFormLayout* m_form;
    QComboBox* m_classes;
    QSpinBox* m_count;
    QLabel* m_problem;
    std::vector<Argument> m_arguments;
};

} // namespace orrery
