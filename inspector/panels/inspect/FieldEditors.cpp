#include "inspector/panels/inspect/FieldEditors.h"

#include "ecs/base/Text.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/sdk/VariantText.h"
#include "inspector/widgets/Appearance.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QLineEdit>
#include <QMenu>

namespace orrery {
namespace {

/// Remembers the value that it opened on, because text cannot carry every value exactly: a NaN has bits of its own.
class ValueLine final : public QLineEdit {
    Q_DECLARE_TR_FUNCTIONS(ValueLine)

public:
    ValueLine(QWidget* parent, const WorldView& world, const Ref& value) : QLineEdit(parent), m_original(value.read())
    {
        std::string text = valueText(world, value);
        // One line cannot show control characters, so such text is edited in quotes, with escapes.
        m_isJson = (value.type->kind == Kind::Any && !isSmallVariant(value)) ||
                   (value.type->kind == Kind::String && printable(text) != text);
        if (m_isJson)
            text = valueJson(world, m_original);
        if (value.type->kind == Kind::Entity)
            setPlaceholderText(tr("An id or a name; empty for none"));
        setMaxLength(std::numeric_limits<int>::max());
        setText(m_originalText = m_original == Value(Entity()) ? QString() : toQt(text));
        selectAll();
    }

    [[nodiscard]] Value value(const WorldView& world, const Type& type) const
    {
        if (text() == m_originalText)
            return m_original;
        const std::string typed = text().toStdString();
        if (m_isJson)
            return JsonText(typed).parse();
        if (type.kind == Kind::Struct || type.kind == Kind::Any)
            return parseVariant(world, type, typed);
        if (type.kind != Kind::Entity)
            return typed; // Converting to the field's type reads numbers and flags from text.
        const std::string_view id = detail::trimmed(typed);
        return id.empty() || id == "null" ? Entity() : findEntity(world, id);
    }

private:
    Value m_original;
    QString m_originalText;
    bool m_isJson = false;
};

void addFlagMenu(QLineEdit& line, const Type& type)
{
    auto* menu = new QMenu(&line);
    for (const Constant& flag : type.constants) {
        QAction* action = menu->addAction(plainMenuText(flag.name));
        action->setCheckable(true);
        const QString name = toQt(flag.name);
        const auto names = [&line] { return line.text().split('|', Qt::SkipEmptyParts); };
        QObject::connect(menu, &QMenu::aboutToShow, action, [=] { action->setChecked(names().contains(name)); });
        QObject::connect(action, &QAction::triggered, &line, [&line, names, name](bool checked) {
            QStringList chosen = names();
            chosen.removeAll(name);
            line.setText((checked ? chosen << name : chosen).join('|'));
        });
    }
    const QAction* open = line.addAction(namedIcon("down"), QLineEdit::TrailingPosition);
    QObject::connect(open, &QAction::triggered, menu,
                     [menu, &line] { menu->popup(line.mapToGlobal(line.rect().bottomLeft())); });
}

class LineEditor final : public FieldEditor {
public:
    [[nodiscard]] bool accepts(const Type& type) const override
    {
        return type.isNumber() || type.kind == Kind::String || type.kind == Kind::Entity || type.kind == Kind::Any ||
               type.kind == Kind::Flags || (!type.fields.empty() && type.fields.front().name == Node::wordKey);
    }

    [[nodiscard]] QWidget* create(QWidget* parent, const WorldView& world, const Ref& value) const override
    {
        auto* line = new ValueLine(parent, world, value);
        if (value.type->kind == Kind::Flags)
            addFlagMenu(*line, *value.type);
        return line;
    }

    [[nodiscard]] Value read(const QWidget& editor, const WorldView& world, const Type& type) const override
    {
        return dynamic_cast<const ValueLine&>(editor).value(world, type);
    }
};

class EnumEditor final : public FieldEditor {
public:
    [[nodiscard]] bool accepts(const Type& type) const override { return type.kind == Kind::Enum; }

    [[nodiscard]] QWidget* create(QWidget* parent, const WorldView& world, const Ref& value) const override
    {
        auto* choices = new QComboBox(parent);
        for (const Constant& constant : value.type->constants)
            choices->addItem(toQt(constant.name));
        const QString current = toQt(valueText(world, value));
        if (choices->findText(current) < 0)
            choices->addItem(current); // A number that no constant has.
        choices->setCurrentText(current);
        return choices;
    }

    [[nodiscard]] Value read(const QWidget& editor, const WorldView& /*world*/, const Type& /*type*/) const override
    {
        return dynamic_cast<const QComboBox&>(editor).currentText().toStdString();
    }
};

} // namespace

void addBuiltInFieldEditors(Catalog& catalog)
{
    // First, so that plugins' editors take precedence.
    catalog.fieldEditors.insert(catalog.fieldEditors.begin(), std::make_unique<LineEditor>());
    catalog.fieldEditors.insert(catalog.fieldEditors.begin(), std::make_unique<EnumEditor>());
}

} // namespace orrery
