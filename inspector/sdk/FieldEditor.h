#pragma once

#include "ecs/world/WorldView.h"

class QWidget;

namespace orrery {

/// Makes the widget that edits one kind of field in the Inspector.
/// If `read` gives the same when the editor closes as when it opened, nothing is written.
class FieldEditor {
public:
    virtual ~FieldEditor() = default;

    [[nodiscard]] virtual bool accepts(const Type& type) const = 0;

    /// The widget must copy what it needs: the value may be gone by the next moment.
    [[nodiscard]] virtual QWidget* create(QWidget* parent, const WorldView& world, const Ref& value) const = 0;

    /// Throws an Error that says what is wrong with the input.
    [[nodiscard]] virtual Value read(const QWidget& editor, const WorldView& world, const Type& type) const = 0;
};

} // namespace orrery
