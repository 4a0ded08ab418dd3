#include "inspector/widgets/define/TypeDialog.h"

#include "ecs/base/Text.h"
#include "ecs/runtime/Registry.h"
#include "inspector/sdk/NamesInUse.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/define/FieldTree.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QToolBar>
#include <QToolButton>

namespace orrery {
namespace {

constexpr const char* wholeValue = "value";

/// An imported type may be a list or an enum rather than a struct. It is edited as its one field.
std::vector<Field> editableFields(const TypePtr& type)
{
    return type->kind == Kind::Struct ? type->fields : std::vector<Field>{{wholeValue, type}};
}

/// The edit changes the start too, which may have values that the moment on show has not.
std::vector<std::string> lossesInRunAndStart(const Moment& moment, const Snapshot& names, const Redefinition& change,
                                             const std::stop_token& stop)
{
    const auto lossesIn = [&](const Snapshot& world) {
        const auto idThere = [&](TypeId type) {
            return world.schema().find(names.schema()[type].name, names.schema()[type].role);
        };
        const std::optional<TypeId> type = idThere(change.type);
        Redefinition there = change;
        there.type = type.value_or(TypeId());
        there.base = change.base ? idThere(*change.base) : std::nullopt;
        return type ? lossesOf(world, there, stop) : std::vector<std::string>();
    };
    std::vector<std::string> losses = lossesIn(*moment.program());
    for (const std::string& loss : moment.work ? lossesIn(*moment.work->start) : std::vector<std::string>()) {
        if (std::ranges::count(losses, loss) == 0)
            losses.push_back("At the start: " + loss);
    }
    return losses;
}

} // namespace

TypeDialog::TypeDialog(Session& session, QWidget* parent, Role role, std::optional<TypeId> type)
    : DefinitionDialog(session, parent, (type ? tr("Edit %1 type") : tr("New %1 type")).arg(toQt(roleName(role))),
                       type ? session.moment().program()->schema()[*type].name : ""),
      m_role(role), m_type(type),
      m_fields(new FieldTree(world(), type ? editableFields(world()->schema()[*type].type) : std::vector<Field>())),
      m_job([this](const QString& message) { showNote(message, errorColor()); })
{
    if (role == Role::Component)
        addStorageAndBase();
    auto* toolBar = new QToolBar;
    toolBar->setIconSize(QSize(1, 1) * fontMetrics().height());
    toolBar->addWidget(makeTextButton(m_fields->actions().front()));
    toolBar->addActions(m_fields->actions().mid(1));
    form().addRow(toolBar);
    form().addRow(m_fields);
    connect(m_fields, &FieldTree::edited, this, &TypeDialog::preview);
    // Pressing it commits an open cell, and so starts a count.
    connect(&okButton(), &QPushButton::pressed, this, [this] { m_wasPressedEarly = m_isCounting; });
    if (type) {
        nameLine().setEnabled(true);
        connect(&nameLine(), &QLineEdit::textChanged, this, &TypeDialog::preview);
    }
    // What would be lost is counted in one moment, so the world must stay there.
    session.submit(request::SetPlaying{false});
    connect(&session, &Session::momentChanged, this, &TypeDialog::preview);
    preview();
}

void TypeDialog::askForComponent(Session& session, QWidget& parent, const std::function<void(TypeId)>& then)
{
    auto* dialog = new TypeDialog(session, parent.window(), Role::Component);
    connect(dialog, &QDialog::accepted, &parent, [dialog, &session, &parent, then] {
        auto* waiting = new QObject(&parent);
        const auto stopWaiting = [waiting, &session] {
            session.disconnect(waiting);
            waiting->deleteLater();
        };
        connect(&session, &Session::worldOpened, waiting, stopWaiting);
        connect(&session, &Session::momentChanged, waiting,
                [&session, then, stopWaiting, before = dialog->world(), name = dialog->name()] {
                    const Schema& schema = session.moment().program()->schema();
                    if (const std::optional<TypeId> type = schema.find(name); type && &schema != &before->schema()) {
                        stopWaiting();
                        then(*type);
                    }
                });
    });
    dialog->open();
}

void TypeDialog::addStorageAndBase()
{
    const Schema& schema = world()->schema();
    m_storage = new QComboBox;
    m_storage->setObjectName("storage");
    m_storage->addItem(tr("Automatic"));
    for (const StorageKind& kind : m_storages)
        m_storage->addItem(toQt(kind.name));
    // The usual kinds follow from the fields, so that a tag can gain one.
    if (m_type && schema[*m_type].storage.value_or(vectorStorage()).name !=
                      (schema[*m_type].type->isTag() ? markerStorage() : vectorStorage()).name)
        m_storage->setCurrentText(toQt(schema[*m_type].storage.value_or(vectorStorage()).name));
    m_base = new QComboBox;
    m_base->setObjectName("base");
    m_base->addItem(tr("None"));
    for (const TypeId other : offeredTypes(*world(), Role::Component)) {
        if (schema[other].type->kind != Kind::Struct || (m_type && schema.isA(other, *m_type)))
            continue;
        m_base->addItem(toQt(printable(schema.displayName(other))), static_cast<uint>(other));
        if (m_type && schema[*m_type].base == other) {
            m_base->setCurrentIndex(m_base->count() - 1);
            m_fields->inherit(schema[other].type->fields);
        }
    }
    form().addRow(tr("&Storage"), m_storage);
    form().addRow(tr("&Base"), m_base);
    connect(m_storage, &QComboBox::currentIndexChanged, this, &TypeDialog::preview);
    connect(m_base, &QComboBox::currentIndexChanged, this, [this](int index) {
        m_fields->inherit(index == 0 ? std::vector<Field>()
                                     : world()->schema()[TypeId{m_base->currentData().toUInt()}].type->fields);
    });
}

Redefinition TypeDialog::redefinition() const
{
    FieldTree::Layout layout = m_fields->readLayout();
    Redefinition change{m_type.value_or(TypeId()), layout.type, std::move(layout.sources)};
    if (m_type && world()->schema()[*m_type].type->kind != Kind::Struct) {
        if (layout.type->fields.size() != 1)
            throw Error("This type is one value, so it must keep its one field.");
        change.layout = layout.type->fields.front().type;
        for (const auto& [path, source] : std::exchange(change.sources, {}))
            change.sources[{path.begin() + 1, path.end()}] = source;
    }
    if (m_storage && m_storage->currentIndex() != 0)
        change.storage = m_storages[static_cast<std::size_t>(m_storage->currentIndex() - 1)];
    if (m_base && m_base->currentIndex() != 0)
        change.base = TypeId{m_base->currentData().toUInt()};
    if (m_type && name() != world()->schema()[*m_type].name)
        change.name = name();
    return change;
}

Edit TypeDialog::makeEdit() const
{
    Redefinition change = redefinition();
    if (m_type)
        return edit::RedefineType{std::move(change)};
    const TypeInfo info{name(), change.layout, m_role, change.storage, Origin::Declared, {}, change.base};
    // A refusal that came later, as a notice, would find the dialog closed and the typing lost.
    const Schema& schema = world()->schema();
    if (const std::optional<TypeId> known = schema.find(info.name, m_role);
        known &&
        (schema[*known].origin != Origin::BuiltIn || (m_role == Role::Component && world()->count(*known) != 0)))
        throw Error("There is already a " + roleName(m_role) + " named " + detail::inQuotes(info.name) + '.');
    Registry trial;
    const TypeId declared = trial.declareType({info.name, info.type, info.role, info.storage});
    if (info.base)
        trial.setBase(declared, trial.declareType({"the base", schema[*info.base].type}));
    return edit::DefineType{info};
}

void TypeDialog::accept()
{
    m_acceptsOnceCounted = m_isCounting;
    if (!m_isCounting && !(std::exchange(m_wasPressedEarly, false) && m_hasNotes))
        DefinitionDialog::accept();
}

void TypeDialog::preview()
{
    m_job.cancel();
    m_isCounting = true;
    m_acceptsOnceCounted = false;
    try {
        m_job.restart([this, change = redefinition(), warnings = m_fields->readLayout().warnings, isNew = !m_type,
                       moment = session().moment(), names = world(),
                       &catalog = session().catalog()](const std::stop_token& stop) {
            const std::vector<std::string> losses =
                isNew ? std::vector<std::string>() : lossesInRunAndStart(moment, *names, change, stop);
            const QStringList left = isNew ? QStringList() : namesLeftBehind(*names, change, &catalog);
            return [this, warnings, losses, left, isNew] {
                QStringList notes{toQt(detail::joined(losses, "\n")), toQt(detail::joined(warnings, "\n")),
                                  left.join('\n')};
                notes.removeAll(QString());
                showNote(notes.join('\n'), warningColor());
                if (!isNew)
                    okButton().setText(losses.empty() ? tr("Apply") : tr("Apply and Lose Data"));
                m_isCounting = false;
                m_hasNotes = !notes.isEmpty();
                if (m_acceptsOnceCounted)
                    accept();
            };
        });
        okButton().setEnabled(true);
    } catch (const Error& error) {
        if (okButton().hasFocus())
            m_fields->setFocus(); // It would pass to Cancel, where Return discards all.
        okButton().setEnabled(false);
        showNote(toQt(error.what()), errorColor());
    }
}

} // namespace orrery
