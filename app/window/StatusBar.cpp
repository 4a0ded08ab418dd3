#include "app/window/StatusBar.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace orrery {
namespace {

QProgressBar* makeProgressBar(const Document& document)
{
    auto* bar = new QProgressBar;
    bar->setObjectName("loadProgress");
    bar->setFixedSize(160, bar->fontMetrics().height() + 2);
    auto* poll = new QTimer(bar);
    poll->setInterval(std::chrono::milliseconds(100));
    const auto show = [bar, poll, &document] {
        const std::optional<double> share = document.progress();
        bar->setValue(static_cast<int>(100 * share.value_or(0)));
        bar->setVisible(share.has_value());
        if (!share)
            poll->stop();
        else if (!poll->isActive())
            poll->start();
    };
    QObject::connect(poll, &QTimer::timeout, bar, show);
    QObject::connect(&document, &Document::changed, bar, show);
    bar->hide();
    return bar;
}

} // namespace

StatusBar::StatusBar(Session& session, Document& document)
    : m_notice(makePlainLabel("notice")), m_problems(new QToolButton)
{
    auto* cancel = new QToolButton;
    cancel->setIcon(namedIcon("close"));
    cancel->setToolTip(tr("Cancel"));
    m_problems->setObjectName("problemCount");
    m_problems->setIcon(namedIcon("warning", warningColor()));
    m_problems->setToolTip(tr("Show the Messages panel"));
    auto* findings = new QToolButton;
    findings->setObjectName("worldProblems");
    findings->setToolTip(tr("Show the Problems panel"));
    addWidget(m_notice, 1);
    addPermanentWidget(makeProgressBar(document));
    for (QToolButton* button : {cancel, findings, m_problems}) {
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setAutoRaise(true);
        addPermanentWidget(button);
        button->hide();
    }
    // As tall as with the buttons, so that the panels do not jump when one appears.
    m_notice->setMinimumHeight(m_problems->sizeHint().height());

    connect(m_problems, &QToolButton::clicked, this, [&session] { session.show({"messages"}); });
    connect(findings, &QToolButton::clicked, this, [&session] { session.show({"problems"}); });
    connect(&session, &Session::problemsCounted, findings, [findings](std::size_t errors, std::size_t hints) {
        QStringList parts;
        if (errors != 0)
            parts << Counts::problems(errors);
        if (hints != 0)
            parts << Counts::hints(hints);
        findings->setIcon(errors != 0 ? namedIcon("warning", errorColor()) : namedIcon("why"));
        findings->setText(parts.join(", "));
        findings->setVisible(!parts.isEmpty());
    });
    connect(&session, &Session::statusChanged, findings, [findings, &session] {
        if (session.status().playing)
            findings->hide(); // They are counted only while paused.
    });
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
    m_problems->setText(Counts::messages(m_problemCount));
    m_problems->setVisible(m_problemCount != 0);
}

} // namespace orrery
