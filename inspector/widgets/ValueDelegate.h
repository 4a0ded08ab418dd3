#pragma once

#include "inspector/sdk/Request.h"
#include "inspector/widgets/CellDelegate.h"
#include "inspector/widgets/EditableValues.h"

namespace orrery {

class Catalog;
class FieldEditor;

/// Opens the catalog's editor for a field, and writes only what the user has really changed.
class ValueDelegate final : public CellDelegate {
    Q_OBJECT

public:
    ValueDelegate(const Catalog& catalog, EditableValues& model, QObject* parent);

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

    /// Does nothing: an editor is filled once, so that a running world cannot overwrite what is being typed.
    void setEditorData(QWidget* /*editor*/, const QModelIndex& /*index*/) const override {}

    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override;

Q_SIGNALS:
    /// Why input was refused or rounded; empty when there is nothing to say any more.
    void feedback(const orrery::Notice& notice) const;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override;
    bool eventFilter(QObject* object, QEvent* event) override;

private:
    struct OpenEditor {
        const FieldEditor* kind = nullptr;
        TypePtr type;
        QString field;
        Value initial;
        bool reachesOthers = false;
        bool isConfirmed = false; ///< By Return, and not just left.
    };

    enum class Input : std::uint8_t { Unchanged, Invalid };

    [[nodiscard]] std::variant<Value, Input> inputOf(const QWidget& editor) const;

    const Catalog& m_catalog;
    EditableValues& m_model;
    mutable std::map<const QObject*, OpenEditor> m_open;
};

} // namespace orrery
