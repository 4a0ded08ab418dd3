#include "inspector/panels/viewport/ProjectionButton.h"

#include "inspector/sdk/ValueText.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QMenu>
#include <QPushButton>

namespace orrery {
namespace {

FieldRef holderOf(FieldRef field)
{
    if (!field.path.empty())
        field.path.pop_back();
    return field;
}

std::vector<FieldRef> numberFields(const WorldView& world)
{
    std::vector<FieldRef> fields = leafFields(world.schema(), world.schema().withRole(Role::Component));
    std::erase_if(fields, [&world](const FieldRef& field) {
        return world.count(field.type) == 0 || !typeAt(*world.schema()[field.type].type, field.path)->isNumber();
    });
    return fields;
}

} // namespace

ProjectionButton::ProjectionButton(Session& session, QWidget& parent) : QToolButton(&parent), m_session(session)
{
    setObjectName("projection");
    setToolTip(tr("Choose the fields and the plane to draw"));
    setPopupMode(QToolButton::InstantPopup);
    setMenu(new QMenu(this));
    menu()->setStyleSheet("QMenu { menu-scrollable: 1; }");
    connect(menu(), &QMenu::aboutToShow, this, &ProjectionButton::listChoices);
    connect(&session, &Session::worldOpened, this, &ProjectionButton::carryChoiceOver);
}

std::optional<Projection> ProjectionButton::chosen() const
{
    const Snapshot& world = m_session.world();
    return m_chosen && world.knows(m_chosen->across.type) && world.knows(m_chosen->down.type) ? m_chosen : std::nullopt;
}

void ProjectionButton::showProjection(const WorldView& world, const std::optional<Projection>& projection)
{
    m_shown = projection;
    std::string words = tr("Choose a position").toStdString();
    if (projection) {
        const bool shareAHolder =
            holderOf(projection->across) == holderOf(projection->down) && !projection->down.path.empty();
        words = projection->across.text(world.schema()) + " →  " +
                (shareAHolder ? projection->down.path.back() : projection->down.text(world.schema())) +
                (projection->isFlipped ? " ↑" : " ↓");
    }
    setText(plainMenuText(words) + "  ");
    adjustSize();
}

void ProjectionButton::listChoices()
{
    using Plane = Projection::Plane;
    const Snapshot& world = m_session.world();
    const auto offer = [this](const QString& text, bool isChecked, const std::optional<Projection>& projection) {
        QAction* action = menu()->addAction(text, this, [this, projection] { choose(projection); });
        action->setCheckable(true);
        action->setChecked(isChecked);
    };
    menu()->clear();
    offer(tr("&Automatic"), !chosen(), std::nullopt);
    menu()->addSeparator();
    std::optional<VectorField> current;
    for (const VectorField& vector : vectorFields(world)) {
        const bool isShown =
            m_shown && vector.field == holderOf(m_shown->across) && vector.field == holderOf(m_shown->down);
        offer(plainMenuText(vector.field.text(world.schema())), isShown,
              Projection::of(vector, Plane::XY, vector.axes.size() > 2));
        if (isShown)
            current = vector;
    }
    menu()->addAction(tr("&Other Fields…"), this, &ProjectionButton::askForFields);
    if (!m_shown)
        return;
    const Projection shown = *m_shown;
    menu()->addSeparator();
    for (const auto& [text, plane] :
         {std::pair(tr("Plane XY"), Plane::XY), {tr("Plane XZ"), Plane::XZ}, {tr("Plane ZY"), Plane::ZY}}) {
        if (current && current->axes.size() > 2) {
            const Projection turned = Projection::of(*current, plane, plane != Plane::XZ);
            offer(text, turned.across == shown.across && turned.down == shown.down, turned);
        }
    }
    offer(tr("Second Axis Points &Up"), shown.isFlipped, Projection{shown.across, shown.down, !shown.isFlipped});
}

void ProjectionButton::askForFields()
{
    const Snapshot& world = m_session.world();
    const std::vector<FieldRef> fields = numberFields(world);
    auto* dialog = new QDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Fields to Draw"));
    auto* form = new QFormLayout(dialog);
    const auto addBox = [&](const QString& label, const char* name, FieldRef Projection::* axis) {
        auto* box = new QComboBox;
        box->setObjectName(name);
        for (const FieldRef& field : fields) {
            box->addItem(toQt(printable(field.text(world.schema()))));
            if (m_shown && (*m_shown).*axis == field)
                box->setCurrentIndex(box->count() - 1);
        }
        form->addRow(label, box);
        return box;
    };
    const QComboBox* across = addBox(tr("&Across"), "acrossField", &Projection::across);
    const QComboBox* up = addBox(tr("&Up"), "upField", &Projection::down);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setEnabled(!fields.empty());
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(&m_session, &Session::worldOpened, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, fields, across, up] {
        choose(Projection{fields[static_cast<std::size_t>(across->currentIndex())],
                          fields[static_cast<std::size_t>(up->currentIndex())], true});
    });
    dialog->open();
}

/// The next file is often of the same game.
void ProjectionButton::carryChoiceOver()
{
    m_shown.reset();
    const Snapshot& world = m_session.world();
    try {
        if (m_chosen) {
            m_chosen->across = resolveField(world.schema(), m_chosenFields.first);
            m_chosen->down = resolveField(world.schema(), m_chosenFields.second);
        }
        if (m_chosen && world.count(m_chosen->across.type) == 0)
            m_chosen.reset();
    } catch (const QueryError&) {
        m_chosen.reset();
    }
}

void ProjectionButton::choose(std::optional<Projection> projection)
{
    m_chosen = std::move(projection);
    const Schema& schema = m_session.world().schema();
    if (m_chosen)
        m_chosenFields = {m_chosen->across.text(schema), m_chosen->down.text(schema)};
    Q_EMIT choiceChanged();
}

} // namespace orrery
