#include "inspector/widgets/define/FieldTree.h"

#include "ecs/json/JsonText.h"
#include "ecs/reflect/Convert.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/define/TypeSpelling.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QStyledItemDelegate>

namespace orrery {
namespace {

constexpr int fieldNameColumn = 0;
constexpr int fieldTypeColumn = 1;
constexpr int fieldDefaultColumn = 2;

class TypeChoiceDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& /*index*/) const override
    {
        auto* box = new QComboBox(parent);
        box->setEditable(true);
        box->setCompleter(nullptr);
        for (int kind = 0; kind <= static_cast<int>(Kind::Any); ++kind)
            box->addItem(toQt(kindName(static_cast<Kind>(kind))));
        box->addItems({"struct", "list of f32", "array of 3 f32", "enum (First, Second)", "flags (First, Second)"});
        return box;
    }

    void setEditorData(QWidget* editor, const QModelIndex& index) const override
    {
        QStyledItemDelegate::setEditorData(editor, index);
        editor->findChild<QLineEdit*>()->selectAll();
    }
};

Value parseDefault(const QString& text, const Type& type)
{
    if (type.kind == Kind::String || (type.kind == Kind::Enum && !parseNumber(text.toStdString())))
        return text.toStdString();
    return JsonText(text.toStdString()).parse();
}

} // namespace

FieldTree::FieldTree(SnapshotPtr world, const std::vector<Field>& fields) : m_world(std::move(world))
{
    setObjectName("fields");
    setAccessibleName(tr("Fields"));
    setHeaderLabels({tr("Field"), tr("Type"), tr("Default")});
    header()->setSectionResizeMode(QHeaderView::Stretch);
    setEditTriggers(DoubleClicked | EditKeyPressed);
    setItemDelegateForColumn(fieldTypeColumn, new TypeChoiceDelegate(this));
    for (const Field& field : fields)
        addTopLevelItem(makeItem(field));
    expandAll();

    makeAction(*this, "add", tr("Add Field"), Qt::Key_Insert, [this] { addField(parentOf(currentItem())); });
    makeAction(*this, "add-many", tr("Add Field Inside"), Qt::SHIFT | Qt::Key_Insert, [this] {
        if (!currentItem())
            return;
        if (!currentItem()->text(fieldTypeColumn).endsWith("struct"))
            currentItem()->setText(fieldTypeColumn, "struct");
        addField(*currentItem());
    });
    makeAction(*this, "trash", tr("Remove Field"), QKeySequence::Delete, [this] {
        delete currentItem();
        Q_EMIT edited();
    });
    makeAction(*this, "up", tr("Move Up"), Qt::CTRL | Qt::Key_Up, [this] { moveCurrent(-1); });
    makeAction(*this, "down", tr("Move Down"), Qt::CTRL | Qt::Key_Down, [this] { moveCurrent(1); });
    connect(this, &QTreeWidget::itemChanged, this, &FieldTree::edited);
}

void FieldTree::inherit(const std::vector<Field>& fields)
{
    for (int row = 0; row < topLevelItemCount(); ++row)
        topLevelItem(row)->setDisabled(false);
    int position = 0;
    for (const Field& field : fields) {
        const QList<QTreeWidgetItem*> own = findItems(toQt(field.name), Qt::MatchExactly);
        QTreeWidgetItem* item = own.isEmpty() ? makeItem(field) : own.front();
        if (own.isEmpty())
            insertTopLevelItem(position++, item);
        // One of another type stays free, so that it can be mended.
        item->setDisabled(item->text(fieldTypeColumn) == spellType(*field.type));
    }
    Q_EMIT edited();
}

FieldTree::Layout FieldTree::readLayout() const
{
    Layout layout;
    layout.type = structType(readFields(*invisibleRootItem(), {}, layout));
    return layout;
}

QTreeWidgetItem* FieldTree::makeItem(const Field& field)
{
    auto* item = new QTreeWidgetItem({toQt(field.name), spellType(*field.type), defaultText(field)});
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setData(fieldNameColumn, Qt::UserRole, static_cast<qulonglong>(m_originals.size()));
    m_originals.push_back(field);
    for (const Field& inner : innermostType(*field.type).fields)
        item->addChild(makeItem(inner));
    return item;
}

void FieldTree::addField(QTreeWidgetItem& parent)
{
    auto* item = new QTreeWidgetItem(
        {parent.childCount() == 0 ? "value" : "value" + QString::number(parent.childCount() + 1), "f32", ""});
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    parent.addChild(item);
    setCurrentItem(item);
    Q_EMIT edited();
    editItem(item);
}

void FieldTree::moveCurrent(int offset)
{
    QTreeWidgetItem* item = currentItem();
    QTreeWidgetItem& parent = parentOf(item);
    const int row = parent.indexOfChild(item);
    if (!item || row + offset < 0 || row + offset >= parent.childCount())
        return;
    parent.insertChild(row + offset, parent.takeChild(row));
    setCurrentItem(item);
    expandAll();
    Q_EMIT edited();
}

QTreeWidgetItem& FieldTree::parentOf(const QTreeWidgetItem* item) const
{
    return item && item->parent() ? *item->parent() : *invisibleRootItem();
}

QString FieldTree::defaultText(const Field& field) const
{
    if (field.initial.isNull() || field.initial == defaultValue(*field.type))
        return {};
    const auto* text = field.initial.as<std::string>();
    return toQt(text && (field.type->kind == Kind::String || field.type->kind == Kind::Enum)
                    ? *text
                    : valueJson(*m_world, field.initial));
}

std::vector<Field> FieldTree::readFields(const QTreeWidgetItem& parent, const FieldPath& path, Layout& layout) const
{
    std::vector<Field> fields;
    for (int row = 0; row < parent.childCount(); ++row) {
        const QTreeWidgetItem& item = *parent.child(row);
        FieldPath inner = path;
        inner.push_back(item.text(fieldNameColumn).toStdString());
        if (inner.back().empty())
            throw Error("a field needs a name");
        fields.push_back(underPath(inner.back(), [&] { return readField(item, inner, layout); }));
    }
    return fields;
}

Field FieldTree::readField(const QTreeWidgetItem& item, const FieldPath& path, Layout& layout) const
{
    const QVariant place = item.data(fieldNameColumn, Qt::UserRole);
    const Field* old = place.isValid() ? &m_originals[place.toULongLong()] : nullptr;
    Field field = old ? *old : Field();
    layout.sources[path] = field.name;
    field.name = path.back();
    // An imported constant may have a name that its spelling cannot bring back.
    if (!old || item.childCount() != 0 || innermostType(*old->type).kind == Kind::Struct ||
        item.text(fieldTypeColumn) != spellType(*old->type))
        field.type = parseTypeSpelling(item.text(fieldTypeColumn), readFields(item, path, layout));
    const ConvertHooks hooks =
        hooksForTypedValues(*m_world, [&layout](const std::string& warning) { layout.warnings.push_back(warning); });
    const QString typed = item.text(fieldDefaultColumn);
    if (old && typed == defaultText(*old) && sameShape(*old->type, *field.type) && item.childCount() == 0)
        return field;
    field.initial = typed.isEmpty() ? Value() : underPath("default", [&] {
        return makeBox(field.type, parseDefault(typed, *field.type), hooks).ref().read();
    });
    return field;
}

} // namespace orrery
