#include "inspector/widgets/ValueDelegate.h"

#include "ecs/reflect/Convert.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"

#include <QComboBox>
#include <QKeyEvent>
#include <QTreeView>

namespace orrery {

ValueDelegate::ValueDelegate(const Catalog& catalog, EditableValues& model, QObject* parent)
    : CellDelegate(parent), m_catalog(catalog), m_model(model)
{
}

QWidget* ValueDelegate::createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                                     const QModelIndex& index) const
{
    const Ref value = m_model.refAt(index);
    const FieldEditor* kind = m_catalog.editorFor(*value.type);
    Q_EMIT feedback({});
    try {
        std::unique_ptr<QWidget> editor(kind->create(parent, m_model.world(), value));
        m_open[editor.get()] = {kind, std::make_shared<const Type>(*value.type), m_model.fieldName(index),
                                kind->read(*editor, m_model.world(), *value.type), m_model.reachesOthers(index)};
        connect(editor.get(), &QObject::destroyed, this, [this](const QObject* closed) { m_open.erase(closed); });
        if (auto* choices = qobject_cast<QComboBox*>(editor.get()))
            connect(choices, &QComboBox::activated, this, [choices] { choices->clearFocus(); }); // Choosing commits.
        return editor.release();
    } catch (const std::exception& error) {
        Q_EMIT feedback({Notice::Level::Error, m_model.fieldName(index) + ": " + toQt(error.what())});
        return nullptr;
    }
}

void ValueDelegate::setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const
{
    if (const auto input = inputOf(*editor); std::holds_alternative<Value>(input))
        m_model.setValue(index, std::get<Value>(input));
}

void ValueDelegate::initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const
{
    CellDelegate::initStyleOption(option, index);
    const auto* tree = qobject_cast<const QTreeView*>(parent());
    if (tree && index.data(EditableValues::repeatsChildrenRole).toBool() && tree->isExpanded(index.siblingAtColumn(0)))
        option->text.clear();
}

bool ValueDelegate::eventFilter(QObject* object, QEvent* event)
{
    // Input that does not fit keeps its editor open, to be corrected.
    if (const auto* key = dynamic_cast<QKeyEvent*>(event);
        key && event->type() == QEvent::KeyPress && m_open.contains(object)) {
        const bool commits = key->key() == Qt::Key_Return || key->key() == Qt::Key_Enter || key->key() == Qt::Key_Tab;
        m_open[object].isConfirmed = commits && key->key() != Qt::Key_Tab;
        if (commits && inputOf(*qobject_cast<QWidget*>(object)) == std::variant<Value, Input>(Input::Invalid))
            return true;
        if (key->key() == Qt::Key_Escape)
            Q_EMIT feedback({});
    }
    return CellDelegate::eventFilter(object, event);
}

std::variant<Value, ValueDelegate::Input> ValueDelegate::inputOf(const QWidget& editor) const
{
    const OpenEditor& open = m_open.at(&editor);
    Notice notice;
    ConvertHooks hooks;
    hooks.rounded = [&](const FieldPath&, const Value& given, const Value& stored) {
        notice = {Notice::Level::Warning, tr("%1 cannot hold %2 exactly, and now holds %3.")
                                              .arg(open.field, toQt(numberText(given)), toQt(numberText(stored)))};
    };
    try {
        const Value value = open.kind->read(editor, m_model.world(), *open.type);
        std::variant<Value, Input> input = Input::Unchanged;
        if (value != open.initial || (open.reachesOthers && open.isConfirmed))
            input = makeBox(open.type, value, hooks).ref().read();
        Q_EMIT feedback(notice);
        return input;
    } catch (const std::exception& error) {
        Q_EMIT feedback({Notice::Level::Error, open.field + ": " + toQt(error.what())});
        return Input::Invalid;
    }
}

} // namespace orrery
