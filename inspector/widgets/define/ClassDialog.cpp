#include "inspector/widgets/define/ClassDialog.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonText.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/DataClasses.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QToolBar>
#include <QTreeWidget>

namespace orrery {

ClassDialog::ClassDialog(Session& session, QWidget* parent, const DataClass& recipe, Entity model)
    : DefinitionDialog(session, parent, recipe.name.empty() ? tr("New class") : tr("Edit class"), recipe.name, model),
      m_isNew(recipe.name.empty()), m_base(new QComboBox), m_components(new QTreeWidget)
{
    m_base->setObjectName("base");
    m_base->addItem(tr("None"), QString());
    for (const std::string& other : classNames(*world())) {
        if (other != recipe.name)
            m_base->addItem(toQt(printable(other)), toQt(other));
    }
    if (!recipe.base.empty() && m_base->findData(toQt(recipe.base)) < 0)
        m_base->addItem(toQt(printable(recipe.base)), toQt(recipe.base));
    m_base->setCurrentIndex(recipe.base.empty() ? 0 : m_base->findData(toQt(recipe.base)));
    m_components->setObjectName("classComponents");
    m_components->setAccessibleName(tr("Components"));
    m_components->setHeaderLabels({tr("Component"), tr("Fields that it sets, as JSON")});
    m_components->setRootIsDecorated(false);
    auto* adder = new QComboBox;
    adder->setObjectName("addClassComponent");
    adder->setAccessibleName(tr("Add a component"));
    adder->addItem(tr("Add a component…"));
    const Schema& schema = world()->schema();
    for (const TypeId type : offeredTypes(*world(), Role::Component))
        adder->addItem(toQt(printable(schema.displayName(type))), static_cast<uint>(type));
    auto* toolBar = new QToolBar;
    toolBar->setIconSize(QSize(1, 1) * fontMetrics().height());
    toolBar->addWidget(adder);
    toolBar->addAction(makeAction(*m_components, "trash", tr("Remove Component"), QKeySequence::Delete,
                                  [this] { delete m_components->currentItem(); }));
    form().addRow(tr("&Base"), m_base);
    form().addRow(toolBar);
    form().addRow(m_components);
    showComponents(recipe.components);

    connect(adder, &QComboBox::activated, this, [this, adder](int index) {
        if (index != 0) {
            const TypeInfo& type = world()->schema()[TypeId{adder->currentData().toUInt()}];
            addComponent(type.name, defaultValue(*type.type));
        }
        adder->setCurrentIndex(0);
    });
    if (!model.isNull()) {
        connect(m_base, &QComboBox::currentIndexChanged, this, [this, model] { followModel(model); });
        followModel(model);
    }
}

Edit ClassDialog::makeEdit() const
{
    DataClass recipe{name(), base(), Value::Object()};
    if (m_isNew && std::ranges::count(classNames(*world()), recipe.name) != 0)
        throw Error("There is already a class named " + detail::inQuotes(recipe.name) + '.');
    const Schema& schema = world()->schema();
    const ConvertHooks hooks = hooksForTypedValues(
        *world(), [this](const std::string& warning) { session().notify(Notice::Level::Warning, toQt(warning)); });
    for (int row = 0; row < m_components->topLevelItemCount(); ++row) {
        const QTreeWidgetItem& item = *m_components->topLevelItem(row);
        const TypeInfo& type = schema[schema.require(item.text(0).toStdString())];
        if (recipe.components.find(type.name))
            throw Error(type.name + " is listed twice.");
        const Value& shown = m_shown[item.data(0, Qt::UserRole).toULongLong()];
        const std::string typed = item.text(1).toStdString();
        recipe.components[type.name] = typed == valueJson(*world(), shown) ? shown : underPath(type.name, [&] {
            const Value value = JsonText(typed).parse();
            return givenPartsOf(makeBox(type.type, value, hooks).ref(), value);
        });
    }
    return edit::DefineClass{std::move(recipe)};
}

std::string ClassDialog::base() const
{
    return m_base->currentData().toString().toStdString();
}

void ClassDialog::showComponents(const Value& components)
{
    m_components->clear();
    if (const auto* given = components.as<Value::Object>()) {
        for (const auto& [component, value] : *given)
            addComponent(component, value);
    }
}

void ClassDialog::addComponent(const std::string& component, const Value& value)
{
    auto* item = new QTreeWidgetItem(m_components, {toQt(component), toQt(valueJson(*world(), value))});
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setData(0, Qt::UserRole, static_cast<qulonglong>(m_shown.size()));
    m_shown.push_back(value);
}

void ClassDialog::followModel(Entity model)
{
    try {
        showComponents(classFromEntity(*world(), model, {}, base()).components);
        showNote({}, errorColor());
    } catch (const Error& error) {
        showNote(toQt(error.what()), errorColor());
    }
}

} // namespace orrery
