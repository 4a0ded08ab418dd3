#include "inspector/widgets/SpawnClassDialog.h"

#include "ecs/base/Named.h"
#include "ecs/json/JsonText.h"
#include "ecs/reflect/Convert.h"
#include "ecs/world/DataClasses.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/SpreadTable.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace orrery {
namespace {
constexpr int firstArgumentRow = 2;
} // namespace

SpawnClassDialog::SpawnClassDialog(Session& session, QWidget* parent)
    : QDialog(parent), m_session(session), m_world(session.moment().program()), m_form(new QFormLayout),
      m_classes(new QComboBox), m_count(new QSpinBox), m_spreads(new SpreadTable(m_world)),
      m_problem(makePlainLabel("spawnProblem"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Spawn from Class"));
    m_classes->setObjectName("entityClass");
    for (const std::string& name : classNames(*m_world))
        m_classes->addItem(toQt(printable(name)), toQt(name));
    m_count->setObjectName("spawnCount");
    m_count->setRange(1, edit::mostSpawned);
    m_form->addRow(tr("&Class"), m_classes);
    m_form->addRow(tr("&How many"), m_count);
    m_problem->setWordWrap(true);
    setTextColor(*m_problem, errorColor());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Spawn"));

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_form);
    layout->addWidget(m_spreads);
    layout->addWidget(m_problem, 1);
    layout->addWidget(buttons);
    setMinimumWidth(columnWidthFor(*this, QString(44, '0')));
    listArguments();

    connect(m_classes, &QComboBox::currentIndexChanged, this, &SpawnClassDialog::listArguments);
    connect(buttons, &QDialogButtonBox::accepted, this, &SpawnClassDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&session, &Session::worldOpened, this, &QDialog::reject);
}

void SpawnClassDialog::accept()
{
    const ConvertHooks hooks = hooksForTypedValues(
        *m_world, [this](const std::string& warning) { m_session.notify(Notice::Level::Warning, toQt(warning)); });
    Value given;
    std::vector<edit::Spread> spreads;
    try {
        Box arguments = makeBox(argumentsType());
        spreads = m_spreads->spreads();
        for (const Argument& argument : m_arguments)
            assignPart(arguments, argument.path, underPath(detail::joined(argument.path, "."), argument.read), hooks);
        given = arguments.ref().read();
    } catch (const Error& error) {
        m_problem->setText(toQt(error.what()));
        return;
    }
    m_session.applyWithTypesOf(m_world,
                               edit::SpawnClass{chosenClass(), std::move(given),
                                                static_cast<std::uint32_t>(m_count->value()), std::move(spreads)});
    QDialog::accept();
}

std::string SpawnClassDialog::chosenClass() const
{
    return m_classes->currentData().toString().toStdString();
}

TypePtr SpawnClassDialog::argumentsType() const
{
    const std::string root = resolveClass(*m_world, chosenClass()).codeBase;
    return root.empty() ? structType({}) : detail::findNamed(m_world->info().entityClasses, root)->arguments;
}

void SpawnClassDialog::listArguments()
{
    m_arguments.clear();
    m_problem->clear();
    while (m_form->rowCount() > firstArgumentRow)
        m_form->removeRow(firstArgumentRow);
    try {
        const Box defaults = makeBox(argumentsType());
        for (const FieldPath& path : leafPaths(*defaults.type())) {
            if (!path.empty())
                addArgument(path, defaults.ref().at(path));
        }
    } catch (const Error& error) {
        m_problem->setText(toQt(error.what())); // Its base may belong to a plugin that is missing.
    }
}

void SpawnClassDialog::addArgument(const FieldPath& path, const Ref& initial)
{
    QWidget* editor = nullptr;
    if (initial.type->kind == Kind::Bool) {
        auto* box = new QCheckBox;
        box->setChecked(*static_cast<const bool*>(initial.data));
        m_arguments.push_back({path, [box] { return Value(box->isChecked()); }});
        editor = box;
    } else if (const FieldEditor* kind = m_session.catalog().editorFor(*initial.type)) {
        editor = kind->create(this, *m_world, initial);
        m_arguments.push_back(
            {path, [this, kind, editor, type = initial.type] { return kind->read(*editor, *m_world, *type); }});
    } else if (initial.type->isSequence()) {
        auto* json = new QLineEdit(toQt(valueJson(*m_world, initial.read())));
        m_arguments.push_back({path, [json] { return JsonText(json->text().toStdString()).parse(); }});
        editor = json;
    } else {
        return; // A tag or an opaque value has nothing to fill in.
    }
    const QString name = toQt(detail::joined(path, "."));
    editor->setObjectName("argument " + name);
    auto* label = new QLabel(plainMenuText(name.toStdString()));
    label->setTextFormat(Qt::PlainText);
    label->setBuddy(editor);
    m_form->addRow(label, editor);
}

} // namespace orrery
