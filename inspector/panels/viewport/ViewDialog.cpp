#include "inspector/panels/viewport/ViewDialog.h"

#include "inspector/panels/viewport/FieldBox.h"
#include "inspector/panels/viewport/FieldReader.h"
#include "inspector/widgets/Controls.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QGroupBox>
#include <QLabel>
#include <QPushButton>
#include <QTimer>

#include <algorithm>

namespace orrery {
namespace {

/// Shows 0.5 rather than 0.500000.
class FactorSpinBox final : public QDoubleSpinBox {
public:
    [[nodiscard]] QString textFromValue(double value) const override
    {
        return locale().toString(value, 'f', QLocale::FloatingPointShortest).remove(locale().groupSeparator());
    }
};

void addRowOfTwo(QFormLayout& form, const QString& text, QWidget* first, QWidget* second)
{
    auto* row = new QHBoxLayout;
    row->addWidget(first, 1);
    row->addWidget(second);
    auto* label = new QLabel(text);
    label->setBuddy(first);
    form.addRow(label, row);
}

QPushButton* makeSideButton(const QString& name, const QString& text)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setAutoDefault(false);
    return button;
}

/// All are empty for a matrix.
std::array<std::string, 3> axesOfVector(const WorldView& world, const FieldRef& vector)
{
    const std::vector<NumberPart> parts = numberParts(firstValueOf(world, vector.type).at(vector.path));
    std::array<std::string, 3> axes;
    for (std::size_t i = 0; parts.size() <= 4 && i < std::min(parts.size(), axes.size()); ++i) {
        FieldRef axis = vector;
        axis.path.insert(axis.path.end(), parts[i].path.begin(), parts[i].path.end());
        axes[i] = fullFieldText(world.schema(), axis);
    }
    return axes;
}

std::optional<std::array<std::string, 3>> separateAxesOf(const Placement& placement)
{
    const std::vector<std::string>& position = placement.position;
    if (position.size() < 2)
        return std::nullopt;
    return std::array{position[0], position[1], position.size() > 2 ? position[2] : std::string()};
}

} // namespace

ViewDialog::ViewDialog(Session& session, const ViewChoice& choice, const Placement& found, bool isGuessed,
                       QWidget* parent)
    : QDialog(parent), m_session(session), m_initial(choice), m_choice(choice), m_found(found), m_isGuessed(isGuessed),
      m_axes(separateAxesOf(choice.placement.value_or(found)))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setObjectName("viewDialog");
    setWindowTitle(tr("Places and Looks"));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(makePlaceGroup());
    layout->addWidget(makeLooksGroup());
    layout->addStretch();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    layout->addWidget(buttons);
    for (const QLabel* label : findChildren<QLabel*>()) {
        if (label->buddy())
            label->buddy()->setAccessibleName(label->text().remove('&'));
    }
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ViewDialog::reject);
    // To cancel would hand the old world's choice to the new one.
    connect(&session, &Session::worldOpened, this, &QDialog::accept);

    // A running game brings new components at any time.
    auto* relisting = new QTimer(this);
    relisting->setSingleShot(true);
    relisting->setInterval(500);
    connect(&session, &Session::momentChanged, relisting, [relisting] {
        if (!relisting->isActive())
            relisting->start();
    });
    connect(relisting, &QTimer::timeout, this, [this, relisting] {
        if (std::ranges::any_of(m_boxes, &FieldBox::isInUse))
            relisting->start();
        else if (hasUnlistedTypes())
            listFields();
    });
    listFields();

    resize(sizeHint().expandedTo({fontMetrics().averageCharWidth() * 56, 0}));
    // In the middle it would cover the picture that it changes.
    if (parent) {
        const QRect window = parent->window()->geometry();
        move(std::max(window.left(), window.right() - width() - fontMetrics().height()), window.top());
    }
}

void ViewDialog::reject()
{
    Q_EMIT choiceChanged(m_initial);
    QDialog::reject();
}

template <class Enum>
QComboBox* ViewDialog::makeEnumBox(const QString& name, const QStringList& labels, Enum Placement::* member)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(labels);
    connect(box, &QComboBox::activated, this, [this, member](int row) {
        changePlacement([&](Placement& changed) { changed.*member = static_cast<Enum>(row); });
    });
    m_updates.emplace_back([this, box, member] {
        box->setCurrentIndex(static_cast<int>(placement().*member));
        box->setEnabled(!placement().position.empty());
    });
    return box;
}

QGroupBox* ViewDialog::makePlaceGroup()
{
    auto* group = new QGroupBox(tr("Place"));
    auto* form = new QFormLayout(group);
    addPositionRows(*form);

    auto* degrees = new QCheckBox(tr("&Degrees"));
    degrees->setObjectName("inDegrees");
    connect(degrees, &QCheckBox::clicked, this,
            [this](bool isOn) { changePlacement([isOn](Placement& changed) { changed.inDegrees = isOn; }); });
    addRowOfTwo(*form, tr("&Rotation"),
                makePlaceBox("rotationField", FieldUse::Rotation, tr("None"), &Placement::rotation), degrees);
    form->addRow(tr("&Scale"), makePlaceBox("scaleField", FieldUse::Size, tr("None"), &Placement::scale));
    form->addRow(tr("Relati&ve to"),
                 makeEnumBox("placeSpace", {tr("The world"), tr("The parent"), tr("The nearest placed ancestor")},
                             &Placement::space));
    form->addRow(tr("Parent &field"),
                 makePlaceBox("familyField", FieldUse::Family, tr("The world's own hierarchy"), &Placement::family));
    form->addRow(tr("&Up"),
                 makeEnumBox("placeUp", {tr("y points down"), tr("y points up"), tr("z points up")}, &Placement::up));

    QLabel* origin = makePlainLabel("placeOrigin");
    origin->setContentsMargins({});
    QPushButton* automatic = makeSideButton("placeAutomatic", tr("Auto&matic"));
    automatic->setToolTip(tr("Leave the places to the viewport again"));
    connect(automatic, &QPushButton::clicked, this, [this] {
        m_choice.placement.reset();
        m_axes = separateAxesOf(m_found);
        publish();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(origin, 1);
    row->addWidget(automatic);
    form->addRow(row);
    m_updates.emplace_back([this, degrees, origin, automatic] {
        degrees->setChecked(placement().inDegrees);
        degrees->setEnabled(!placement().position.empty() && !placement().rotation.empty());
        origin->setText(originText());
        automatic->setEnabled(m_choice.placement.has_value());
    });
    return group;
}

void ViewDialog::addPositionRows(QFormLayout& form)
{
    m_position = makeBox("positionField", FieldUse::Position, {tr("A field for each axis")});
    form.addRow(tr("&Position"), m_position);
    connect(m_position, &FieldBox::chosen, this, &ViewDialog::choosePosition);
    m_updates.emplace_back([this] {
        if (m_axes || placement().position.empty())
            m_position->showOption(m_axes ? 0 : -1);
        else
            m_position->showField(placement().position.front());
    });

    const std::array names{"acrossField", "upField", "depthField"};
    const std::array labels{tr("Across (&x)"), tr("Second (&y)"), tr("Third (&z)")};
    for (std::size_t axis = 0; axis < names.size(); ++axis) {
        const bool isOptional = axis == 2;
        FieldBox* box = makeBox(names[axis], FieldUse::Axis, isOptional ? QStringList{tr("None")} : QStringList());
        form.addRow(labels[axis], box);
        connect(box, &FieldBox::chosen, this, [this, box, axis] {
            if (m_axes)
                (*m_axes)[axis] = box->field();
            chooseAxes();
        });
        m_updates.emplace_back([this, &form, box, axis, isOptional] {
            form.setRowVisible(box, m_axes.has_value());
            if (m_axes && !(*m_axes)[axis].empty())
                box->showField((*m_axes)[axis]);
            else
                box->showOption(isOptional ? 0 : -1);
        });
    }
}

QGroupBox* ViewDialog::makeLooksGroup()
{
    auto* group = new QGroupBox(tr("Looks"));
    auto* form = new QFormLayout(group);
    const QString automatic = tr("Automatic");
    form->addRow(tr("S&hape"), makeShapeBox());
    FieldBox* size = makeLookBox("sizeField", FieldUse::Size, automatic, &ViewChoice::sizeField);
    addRowOfTwo(*form, tr("S&ize"), size, makeFactor("sizeFactor", tr("Size factor"), &ViewChoice::sizeFactor));
    form->addRow(tr("&Colour"), makeLookBox("colorField", FieldUse::Color, automatic, &ViewChoice::colorField));
    form->addRow(tr("&Label"), makeLookBox("labelField", FieldUse::Label, automatic, &ViewChoice::labelField));
    FieldBox* arrow = makeLookBox("arrowField", FieldUse::Arrow, tr("None"), &ViewChoice::arrowField);
    addRowOfTwo(*form, tr("&Arrow"), arrow, makeFactor("arrowFactor", tr("Arrow factor"), &ViewChoice::arrowFactor));
    form->addRow(tr("Li&nes to"), makeLookBox("lineField", FieldUse::Line, tr("None"), &ViewChoice::lineField));

    auto* parents = new QCheckBox(tr("Lines &to parents"));
    parents->setObjectName("parentLines");
    connect(parents, &QCheckBox::clicked, this, [this](bool isOn) {
        m_choice.hasParentLines = isOn;
        publish();
    });
    QPushButton* reset = makeSideButton("resetLooks", tr("R&eset"));
    reset->setToolTip(tr("Leave the looks to the viewport again"));
    connect(reset, &QPushButton::clicked, this, [this] {
        m_choice = {.placement = m_choice.placement};
        publish();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(parents, 1);
    row->addWidget(reset);
    form->addRow(row);
    m_updates.emplace_back([this, parents, reset] {
        parents->setChecked(m_choice.hasParentLines);
        ViewChoice plain = noChoice;
        plain.placement = m_choice.placement;
        reset->setEnabled(m_choice != plain);
    });
    return group;
}

FieldBox* ViewDialog::makeBox(const QString& name, FieldUse use, const QStringList& options)
{
    auto* box = new FieldBox(m_session, use, options);
    box->setObjectName(name);
    m_boxes.push_back(box);
    return box;
}

FieldBox* ViewDialog::makePlaceBox(const QString& name, FieldUse use, const QString& none,
                                   std::string Placement::* member)
{
    FieldBox* box = makeBox(name, use, {none});
    connect(box, &FieldBox::chosen, this,
            [this, box, member] { changePlacement([&](Placement& changed) { changed.*member = box->field(); }); });
    m_updates.emplace_back([this, box, member] {
        // A plugin also names fields that only some of its engine's games have.
        const std::string& text = placement().*member;
        box->showField(text == m_found.*member && lacksField(m_session.world(), text) ? std::string() : text);
        box->setEnabled(!placement().position.empty());
    });
    return box;
}

FieldBox* ViewDialog::makeLookBox(const QString& name, FieldUse use, const QString& none,
                                  std::string ViewChoice::* member)
{
    FieldBox* box = makeBox(name, use, {none});
    connect(box, &FieldBox::chosen, this, [this, box, member] {
        m_choice.*member = box->field();
        publish();
    });
    m_updates.emplace_back([this, box, member] { box->showField(m_choice.*member); });
    return box;
}

FieldBox* ViewDialog::makeShapeBox()
{
    FieldBox* box = makeBox(
        "shapeField", FieldUse::Form,
        {tr("Automatic"), tr("Points"), tr("Boxes"), tr("Spheres"), tr("Cylinders"), tr("Capsules"), tr("Cones")});
    connect(box, &FieldBox::chosen, this, [this, box] {
        m_choice.shapeField = box->field();
        m_choice.shape.reset();
        if (m_choice.shapeField.empty() && box->currentIndex() > 0)
            m_choice.shape = static_cast<Figure>(box->currentIndex() - 1);
        publish();
    });
    m_updates.emplace_back([this, box] {
        if (m_choice.shape)
            box->showOption(static_cast<int>(*m_choice.shape) + 1);
        else
            box->showField(m_choice.shapeField);
    });
    return box;
}

QWidget* ViewDialog::makeFactor(const QString& name, const QString& accessibleName, double ViewChoice::* factor)
{
    auto* spin = new FactorSpinBox;
    spin->setObjectName(name);
    spin->setAccessibleName(accessibleName);
    spin->setPrefix("× ");
    spin->setDecimals(4);
    spin->setRange(0.0001, 100'000);
    spin->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    connect(spin, &QDoubleSpinBox::valueChanged, this, [this, factor](double value) {
        m_choice.*factor = value;
        publish();
    });
    m_updates.emplace_back([this, spin, factor] {
        const QSignalBlocker blocker(spin);
        // Setting it would also rewrite what is being typed.
        if (spin->value() != m_choice.*factor)
            spin->setValue(m_choice.*factor);
    });
    return spin;
}

QString ViewDialog::originText() const
{
    if (m_choice.placement)
        return tr("This is your own choice.");
    if (m_found.position.empty())
        return tr("No position was found.");
    if (m_isGuessed)
        return tr("This is only a guess.");
    const bool isBuiltIn = std::ranges::all_of(m_found.position, [this](const std::string& text) {
        const std::optional<FieldRef> field = fieldIfAny(m_session.world().schema(), text);
        return field && m_session.world().schema()[field->type].origin == Origin::BuiltIn;
    });
    return isBuiltIn ? tr("This is Orrery's own Position.") : tr("This comes from the engine's plugin.");
}

void ViewDialog::choosePosition()
{
    if (const std::string field = m_position->field(); !field.empty()) {
        m_axes.reset();
        changePlacement([&field](Placement& changed) { changed.position = {field}; });
        return;
    }
    const std::vector<std::string>& position = placement().position;
    const std::optional<FieldRef> vector =
        fieldIfAny(m_session.world().schema(), position.empty() ? std::string() : position.front());
    m_axes = vector ? axesOfVector(m_session.world(), *vector) : std::array<std::string, 3>();
    showChoice();
}

void ViewDialog::chooseAxes()
{
    if (!m_axes || (*m_axes)[0].empty() || (*m_axes)[1].empty())
        return;
    std::vector<std::string> position(m_axes->begin(), m_axes->end());
    std::erase(position, std::string());
    changePlacement([&position](Placement& changed) { changed.position = position; });
}

void ViewDialog::changePlacement(const std::function<void(Placement&)>& change)
{
    Placement changed = placement();
    change(changed);
    if (changed == placement()) {
        showChoice();
        return;
    }
    m_choice.placement = std::move(changed);
    publish();
}

void ViewDialog::publish()
{
    showChoice();
    Q_EMIT choiceChanged(m_choice);
}

void ViewDialog::showChoice()
{
    for (const std::function<void()>& update : m_updates)
        update();
}

void ViewDialog::listFields()
{
    const Snapshot& world = m_session.world();
    m_listedTypes.clear();
    for (const TypeId type : heldComponents(world))
        m_listedTypes.emplace(world.schema()[type].name, world.schema()[type].type);
    const std::vector<OfferedField> fields = offeredFields(world);
    for (FieldBox* box : m_boxes)
        box->offer(fields);
    showChoice();
}

bool ViewDialog::hasUnlistedTypes() const
{
    const Snapshot& world = m_session.world();
    return std::ranges::any_of(heldComponents(world), [&](TypeId type) {
        const auto listed = m_listedTypes.find(world.schema()[type].name);
        return listed == m_listedTypes.end() || listed->second != world.schema()[type].type;
    });
}

} // namespace orrery
