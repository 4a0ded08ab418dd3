#include "inspector/panels/inspect/FactsPage.h"

#include "inspector/widgets/Controls.h"

#include <QFormLayout>
#include <QLabel>

namespace orrery {

FactsPage::FactsPage(const QString& accessibleName) : m_form(new QFormLayout)
{
    setAccessibleName(accessibleName);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    auto* sheet = new QWidget;
    sheet->setLayout(m_form);
    sheet->setBackgroundRole(QPalette::Base);
    m_form->setContentsMargins(6, 2, 6, 4);
    m_form->setVerticalSpacing(4);
    setWidget(sheet);
}

QLabel& FactsPage::showFact(const QString& objectName, const QString& title, const QString& text)
{
    auto* label = findChild<QLabel*>(objectName);
    if (!label) {
        label = makePlainLabel(objectName);
        label->setWordWrap(true);
        label->setContentsMargins({});
        label->setAlignment(Qt::AlignTop);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_form->addRow(title, label);
    }
    label->setText(text);
    m_form->setRowVisible(label, !text.isEmpty());
    return *label;
}

} // namespace orrery
