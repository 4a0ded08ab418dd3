#include "inspector/panels/SpawnClassDialog.h"

#include "ecs/detail/Text.h"
#include "ecs/reflect/Convert.h"
#include "ecs/serial/JsonText.h"
#include "inspector/models/Appearance.h"
#include "inspector/panels/Panel.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"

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
    : QDialog(parent), m_session(session), m_world(session.moment().world), m_form(new QFormLayout),
      m_classes(new QComboBox), m_count(new QSpinBox), m_problem(makePlainLabel("spawnProblem"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Spawn from Class"));
    m_classes->setObjectName("entityClass");
    for (const EntityClass& recipe : m_world->info().entityClasses)
        m_classes->addItem(toQt(printable(recipe.name)));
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
    ConvertHooks hooks;
    hooks.rounded = [this](const FieldPath&, const Value& given, const Value& stored) {
        m_session.notify(Notice::Level::Warning, tr("An argument cannot hold %1 exactly, and holds %2.")
                                                     .arg(toQt(numberText(given)), toQt(numberText(stored))));
    };
    Box arguments = makeBox(chosenClass().arguments);
    try {
        for (const Argument& argument : m_arguments)
            assignPart(arguments, argument.path, underPath(detail::joined(argument.path, "."), argument.read), hooks);
    } catch (const Error& error) {
        m_problem->setText(toQt(error.what()));
        return;
    }
    m_session.apply(
        edit::SpawnClass{chosenClass().name, arguments.ref().read(), static_cast<std::uint32_t>(m_count->value())});
    QDialog::accept();
}

const EntityClass& SpawnClassDialog::chosenClass() const
{
    return m_world->info().entityClasses.at(static_cast<std::size_t>(m_classes->currentIndex()));
}

void SpawnClassDialog::listArguments()
{
    m_arguments.clear();
    m_problem->clear();
    while (m_form->rowCount() > firstArgumentRow)
        m_form->removeRow(firstArgumentRow);
    const Box defaults = makeBox(chosenClass().arguments);
    for (const FieldPath& path : leafPaths(*defaults.type())) {
        if (!path.empty())
            addArgument(path, defaults.ref().at(path));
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
