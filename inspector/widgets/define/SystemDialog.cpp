#include "inspector/widgets/define/SystemDialog.h"

#include "ecs/base/Text.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/ValueText.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QSpinBox>

namespace orrery {

SystemDialog::SystemDialog(Session& session, QWidget* parent, const SystemKind& kind, std::optional<std::string> query)
    : DefinitionDialog(session, parent, tr("New system")), m_kind(kind), m_query(std::move(query)),
      m_phase(new QComboBox), m_rate(new QSpinBox), m_batchSize(new QSpinBox),
      m_once(new QCheckBox(tr("Run &once, then remove it")))
{
    m_phase->setObjectName("systemPhase");
    for (const Phase phase : namedPhases())
        m_phase->addItem(toQt(phaseName(phase)), static_cast<int>(phase));
    m_phase->setCurrentIndex(m_phase->findData(static_cast<int>(Phase::OnUpdate)));
    m_rate->setObjectName("systemRate");
    m_rate->setRange(1, std::numeric_limits<int>::max());
    m_batchSize->setObjectName("systemBatch");
    m_batchSize->setRange(0, std::numeric_limits<int>::max());
    m_batchSize->setToolTip(tr("Rows in each batch. With 0 there is one batch, which may also write resources."));
    form().addRow(tr("&Phase"), m_phase);
    form().addRow(tr("&Frames between runs"), m_rate);
    form().addRow(tr("&Batch size"), m_batchSize);
    form().addRow(QString(), m_once);
    if (m_query) {
        constexpr int firstBatchSize = 25;
        m_batchSize->setValue(firstBatchSize);
    }
    session.submit(request::SetPlaying{false}); // Or a once system would be gone before it had any code.
    connect(this, &QDialog::accepted, this, [this] {
        this->session().pick({Picked::Kind::System, name()});
        this->session().show({.panel = "script", .system = toQt(name())});
    });
}

Edit SystemDialog::makeEdit() const
{
    if (world()->schedule().find(name()))
        throw Error("There is already a system named " + detail::inQuotes(name()) + '.');
    SystemSettings settings{.phase = Phase{m_phase->currentData().toInt()},
                            .batchSize = static_cast<std::uint32_t>(m_batchSize->value()),
                            .once = m_once->isChecked()};
    if (m_rate->value() != 1)
        settings.pace = Pace{static_cast<std::uint32_t>(m_rate->value())};
    ScriptDefinition script;
    script.query = m_query;
    if (m_query && m_kind.starter)
        script = m_kind.starter(*world(), *m_query);
    return edit::DefineSystem{name(), m_kind.key, script.entry(m_kind.key), settings};
}

void askForNewSystem(Session& session, QWidget* parent, const std::optional<std::string>& query)
{
    for (const SystemKind& kind : session.catalog().systemKinds) {
        if (kind.diagnose) {
            (new SystemDialog(session, parent, kind, query))->open();
            return;
        }
    }
    session.notify(Notice::Level::Error, SystemDialog::tr("No installed plugin provides a script language."));
}

} // namespace orrery
