#pragma once

#include "inspector/sdk/Session.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QSpinBox;

namespace orrery {

class SpreadTable;

/// Asks for an entity class, its arguments, how many to spawn and which of their fields to spread.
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

    [[nodiscard]] std::string chosenClass() const;
    [[nodiscard]] TypePtr argumentsType() const;
    void listArguments();
    void addArgument(const FieldPath& path, const Ref& initial);

    Session& m_session;
    SnapshotPtr m_world;
    QFormLayout* m_form;
    QComboBox* m_classes;
    QSpinBox* m_count;
    SpreadTable* m_spreads;
    QLabel* m_problem;
    std::vector<Argument> m_arguments;
};

} // namespace orrery
