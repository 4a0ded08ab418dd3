#include "inspector/widgets/define/DefinitionDialog.h"

#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace orrery {

DefinitionDialog::DefinitionDialog(Session& session, QWidget* parent, const QString& title, const std::string& name,
                                   Entity model)
    : QDialog(parent), m_session(session),
      m_world(model.isNull() ? session.moment().program() : session.moment().world), m_givenName(toQt(name)),
      m_form(new QFormLayout), m_name(new QLineEdit(toQt(name))), m_note(makePlainLabel("definitionNote"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    m_name->setObjectName("definitionName");
    m_name->setEnabled(name.empty());
    m_form->addRow(tr("&Name"), m_name);
    m_note->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    m_ok = buttons->button(QDialogButtonBox::Ok);
    m_ok->setObjectName("define");
    m_ok->setText(name.empty() ? tr("Create") : tr("Apply"));

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_form, 1);
    layout->addWidget(m_note);
    layout->addWidget(buttons);
    setMinimumWidth(columnWidthFor(*this, QString(60, '0')));

    connect(buttons, &QDialogButtonBox::accepted, this, &DefinitionDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&session, &Session::worldOpened, this, &QDialog::reject);
}

void DefinitionDialog::accept()
{
    try {
        m_session.applyWithTypesOf(m_world, makeEdit());
    } catch (const Error& error) {
        showNote(toQt(error.what()), errorColor());
        return;
    }
    QDialog::accept();
}

std::string DefinitionDialog::name() const
{
    const QString name = m_name->text() == m_givenName ? m_givenName : m_name->text().trimmed();
    if (name.isEmpty())
        throw Error(tr("It needs a name.").toStdString());
    return name.toStdString();
}

void DefinitionDialog::showNote(const QString& text, const QColor& color)
{
    m_note->setText(text);
    setTextColor(*m_note, color);
}

} // namespace orrery
