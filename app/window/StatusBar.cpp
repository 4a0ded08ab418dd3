#include "app/window/StatusBar.h"

#include "inspector/models/Appearance.h"
#include "inspector/panels/Panel.h"
#include "inspector/sdk/ValueText.h"

#include <QLabel>
#include <QToolButton>

namespace orrery {

StatusBar::StatusBar(Session& session, Document& document)
    : m_notice(makePlainLabel("notice")), m_problems(new QToolButton)
{
    auto* cancel = new QToolButton;
    cancel->setIcon(namedIcon("close"));
    cancel->setToolTip(tr("Cancel"));
    m_problems->setObjectName("problemCount");
    m_problems->setIcon(namedIcon("warning", warningColor()));
    m_problems->setToolTip(tr("Show the Messages panel"));
    addWidget(m_notice, 1);
    for (QToolButton* button : {cancel, m_problems}) {
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setAutoRaise(true);
        addPermanentWidget(button);
        button->hide();
    }
    // As tall as with the buttons, so that the panels do not jump when one appears.
    m_notice->setMinimumHeight(m_problems->sizeHint().height());

    connect(m_problems, &QToolButton::clicked, this, &StatusBar::messagesRequested);
    connect(cancel, &QToolButton::clicked, &document, &Document::cancel);
    connect(&document, &Document::changed, cancel, [cancel, &document] {
        cancel->setText(plainMenuText(document.activity().toStdString()));
        cancel->setVisible(!document.activity().isEmpty());
    });
    connect(&session, &Session::noticed, this, &StatusBar::showNotice);
    connect(&session, &Session::worldOpened, this, [this, &session] {
        m_problemCount = 0;
        showNotice({Notice::Level::Info, toQt(session.world().info().description)});
    });
}

void StatusBar::showNotice(const Notice& notice)
{
    const std::array colors = {QColor(), warningColor(), errorColor()};
    m_notice->setText(toQt(printable(notice.text.toStdString())));
    m_notice->setToolTip(plainToolTip(notice.text));
    setTextColor(*m_notice, colors[static_cast<std::size_t>(notice.level)]);
    m_problemCount += notice.level == Notice::Level::Info ? 0 : 1;
    m_problems->setText(counted(m_problemCount, tr("message"), tr("messages")));
    m_problems->setVisible(m_problemCount != 0);
}

} // namespace orrery
