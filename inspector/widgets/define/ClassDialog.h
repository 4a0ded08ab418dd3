#pragma once

#include "inspector/widgets/define/DefinitionDialog.h"

class QComboBox;
class QTreeWidget;

namespace orrery {

/// Edits an entity class: its base, and the values that it gives its components.
class ClassDialog final : public DefinitionDialog {
    Q_OBJECT

public:
    /// A recipe without a name is a new one. Given an entity, the values are those in which it differs from the base.
    ClassDialog(Session& session, QWidget* parent, const DataClass& recipe, Entity model = {});

protected:
    [[nodiscard]] Edit makeEdit() const override;

private:
    [[nodiscard]] std::string base() const;
    void showComponents(const Value& components);
    void addComponent(const std::string& component, const Value& value);
    void followModel(Entity model);

    bool m_isNew;
    QComboBox* m_base;
    QTreeWidget* m_components;
    std::vector<Value> m_shown; // Each row holds its place in here. Text cannot bring back a dead reference.
};

} // namespace orrery
