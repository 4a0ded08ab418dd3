#include "inspector/widgets/SpawnManyDialog.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/SpreadTable.h"
#include "inspector/widgets/define/TypeDialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

namespace orrery {

SpawnManyDialog::SpawnManyDialog(Session& session, QWidget* parent)
    : QDialog(parent), m_session(session), m_world(session.moment().program()), m_count(new QSpinBox),
      m_components(new QListWidget), m_spreads(new SpreadTable(m_world)), m_problem(makePlainLabel("spawnProblem"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Spawn Many"));
    m_count->setObjectName("spawnCount");
    m_count->setRange(1, edit::mostSpawned);
    m_count->setValue(100);
    m_count->selectAll();
    m_components->setObjectName("spawnComponents");
    m_components->setTextElideMode(Qt::ElideLeft);
    m_components->setMaximumHeight(fontMetrics().height() * 10);
    m_problem->setWordWrap(true);
    setTextColor(*m_problem, errorColor());
    auto* create = new QPushButton(namedIcon("add"), tr("&New Component…"));
    create->setObjectName("spawnNewComponent");
    create->setAutoDefault(false);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Spawn"));
    buttons->button(QDialogButtonBox::Ok)->setObjectName("spawnMany");

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetMinimumSize);
    form->addRow(tr("&How many"), m_count);
    form->addRow(tr("&Components"), m_components);
    form->addRow(QString(), create);
    form->addRow(tr("Scatter"), m_spreads);
    form->addRow(m_problem);
    form->addRow(buttons);
    // A running game decides what its new entities have.
    for (QWidget* part : std::initializer_list<QWidget*>{m_components, create, m_spreads})
        form->setRowVisible(part, session.whyNot(Ability::Restructure).isEmpty());

    connect(m_components, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        m_spreads->setScattered(TypeId{item->data(Qt::UserRole).toUInt()}, item->checkState() == Qt::Checked);
    });
    for (const TypeId type : offeredTypes(*m_world, Role::Component))
        addComponent(type, std::ranges::count(m_world->info().defaultComponents, m_world->schema()[type].name) != 0);
    connect(create, &QPushButton::clicked, this, [this] {
        TypeDialog::askForComponent(m_session, *this, [this](TypeId type) {
            m_world = m_session.moment().program();
            m_spreads->setWorld(m_world);
            addComponent(type, true);
            // At the top it stays in sight while its scattered fields take room from the list.
            m_components->insertItem(0, m_components->takeItem(m_components->count() - 1));
            m_components->scrollToTop();
        });
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &SpawnManyDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&session, &Session::worldOpened, this, &QDialog::reject);
}

void SpawnManyDialog::addComponent(TypeId type, bool isChosen)
{
    auto* item = new QListWidgetItem(namedIcon("swatch", typeColor(m_world->schema(), type)),
                                     toQt(printable(m_world->schema().displayName(type))));
    item->setData(Qt::UserRole, static_cast<uint>(type));
    item->setCheckState(Qt::Unchecked);
    m_components->addItem(item);
    if (isChosen)
        item->setCheckState(Qt::Checked);
}

void SpawnManyDialog::accept()
{
    edit::Spawn spawn{static_cast<std::uint32_t>(m_count->value())};
    if (m_session.whyNot(Ability::Restructure).isEmpty()) {
        try {
            spawn.spreads = m_spreads->spreads();
        } catch (const Error& error) {
            m_problem->setText(toQt(error.what()));
            return;
        }
        spawn.hasDefaults = false;
        for (int row = 0; row < m_components->count(); ++row) {
            const TypeId type{m_components->item(row)->data(Qt::UserRole).toUInt()};
            if (m_components->item(row)->checkState() == Qt::Checked ||
                std::ranges::count(spawn.spreads, type, &edit::Spread::type) != 0)
                spawn.components.push_back(type);
        }
    }
    m_session.applyWithTypesOf(m_world, spawn);
    QDialog::accept();
}

} // namespace orrery
