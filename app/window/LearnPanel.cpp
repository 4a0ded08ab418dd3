#include "app/window/LearnPanel.h"

#include "app/window/FileActions.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QAbstractTextDocumentLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace orrery {

LearnPanel::LearnPanel(Tutor& tutor, const QSettings& settings)
    : m_tutor(tutor), m_settings(settings), m_title(makePlainLabel("lessonTitle")), m_page(new QTextBrowser),
      m_controls(new QWidget), m_choices(new QVBoxLayout), m_feedback(makePlainLabel("lessonFeedback"))
{
    m_title->setWordWrap(true);
    m_title->setContentsMargins(8, 6, 8, 0);
    setTextColor(*m_title, mutedColor());
    m_page->setObjectName("lessonPage");
    m_page->setAccessibleName(tr("Lesson"));
    m_page->setOpenLinks(false);
    m_page->setFrameShape(QFrame::NoFrame);
    m_page->document()->setDocumentMargin(8);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    m_feedback->setWordWrap(true);
    m_feedback->setForegroundRole(QPalette::WindowText);
    m_title->setForegroundRole(QPalette::WindowText);
    setFocusProxy(m_page);

    auto* taskRow = new QHBoxLayout;
    m_check = addButton(*taskRow, "lessonCheck", tr("Check"), [this] { m_tutor.check(); });
    m_showMe = addButton(*taskRow, "lessonShowMe", tr("Show Me"), [this] {
        if (m_tutor.step().task)
            m_tutor.showMe();
        else
            m_tutor.predict(m_tutor.step().rightChoice);
    });
    addButton(*taskRow, "lessonReset", tr("Reset"), [this] {
        Q_EMIT requested(QUrl("do:reset"));
    })->setToolTip(tr("Put the world back as this step expects it"));
    auto* pageRow = new QHBoxLayout;
    addButton(*pageRow, "lessonLeave", tr("Lessons"), [this] { m_tutor.leave(); });
    m_back = addButton(*pageRow, "lessonBack", tr("Back"), [this] { m_tutor.goToStep(m_tutor.stepIndex() - 1); });
    m_next = addButton(*pageRow, "lessonNext", tr("Next"), [this] { goOn(); });
    auto* controls = new QVBoxLayout(m_controls);
    controls->setContentsMargins(8, 4, 8, 6);
    controls->setSpacing(4);
    controls->addLayout(m_choices);
    controls->addWidget(m_feedback);
    controls->addLayout(taskRow);
    controls->addStretch();
    controls->addLayout(pageRow);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(m_title);
    column->addWidget(m_page, 1000);
    column->addWidget(m_controls, 1);

    // The choices and the feedback then follow right after the text that they belong to.
    connect(
        m_page->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
        [this](const QSizeF& size) {
            m_page->setMaximumHeight(m_tutor.lesson() ? qCeil(size.height()) + 2 : QWIDGETSIZE_MAX);
        },
        Qt::QueuedConnection);
    connect(m_page, &QTextBrowser::anchorClicked, this, &LearnPanel::requested);
    connect(&tutor, &Tutor::lessonChanged, this, &LearnPanel::showWelcome);
    connect(&tutor, &Tutor::stepChanged, this, &LearnPanel::showStep);
    connect(&tutor, &Tutor::attemptChanged, this, &LearnPanel::showAttempt);
    showWelcome();
}

QPushButton* LearnPanel::addButton(QLayout& row, const char* name, const QString& text,
                                   const std::function<void()>& press)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    connect(button, &QPushButton::clicked, this, press);
    row.addWidget(button);
    return button;
}

void LearnPanel::showWelcome()
{
    m_title->setVisible(m_tutor.lesson() != nullptr);
    m_controls->setVisible(m_tutor.lesson() != nullptr);
    if (m_tutor.lesson())
        return;
    QString text = tr("## Welcome to Orrery\n\n[Open a world](do:open) of your own, or of Flecs, Bevy or EnTT.\n\n"
                      "### Learn ECS\n\nTwelve lessons of about five minutes each.\n\n");
    for (const QString& folder : builtInLessonFolders()) {
        const LessonProgress progress = LessonProgress::load(m_settings, folder);
        const QString begun = progress.step.isEmpty() ? QString() : tr(" (begun)");
        text +=
            QString("1. [%1](lesson:%2)%3\n")
                .arg(lessonTitle(folder), QFileInfo(folder).fileName(), progress.isComplete ? tr(" ✓ done") : begun);
    }
    QStringList examples;
    for (const QString& name : exampleNames())
        examples << QString("[%1](example:%1)").arg(name);
    showMarkdown(text +
                 tr("\nOr [open a lesson](do:open-lesson) from a folder.\n\n### Examples\n\n%1\n\n### Look it up\n\n"
                    "[Glossary](manual:glossary) · [Manual](manual:index)")
                     .arg(examples.join(" · ")));
}

void LearnPanel::showStep()
{
    const Lesson& lesson = *m_tutor.lesson();
    const LessonStep& step = m_tutor.step();
    m_title->setText(
        tr("%1 · step %2 of %3")
            .arg(lesson.title, QString::number(m_tutor.stepIndex() + 1), QString::number(lesson.steps.size())));
    while (const QLayoutItem* item = m_choices->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    for (qsizetype choice = 0; choice < step.choices.size(); ++choice) {
        addButton(*m_choices, "lessonChoice", {}, [this, choice] {
            m_tutor.predict(choice);
        })->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    const bool isLast = m_tutor.stepIndex() + 1 == lesson.steps.size();
    m_check->setEnabled(step.task.has_value());
    m_showMe->setEnabled(step.task || !step.choices.isEmpty());
    m_back->setEnabled(m_tutor.stepIndex() != 0);
    m_next->setText(isLast ? tr("Finish") : tr("Next"));
    m_page->setSearchPaths({lesson.folder});
    showAttempt();
    m_page->verticalScrollBar()->setValue(0);
}

void LearnPanel::showAttempt()
{
    using State = Tutor::Attempt::State;
    if (!m_tutor.lesson())
        return;
    const LessonStep& step = m_tutor.step();
    const Tutor::Attempt& attempt = m_tutor.attempt();
    const bool isAnswered = m_tutor.showsAnswer();
    QString more = attempt.showsSolution ? step.solution : QString();
    more += isAnswered ? '\n' + step.answer : QString();
    const int scrolled = m_page->verticalScrollBar()->value();
    showMarkdown("## " + step.heading + "\n\n" + step.text + (more.trimmed().isEmpty() ? "" : "\n---\n\n" + more));
    m_page->verticalScrollBar()->setValue(
        more.trimmed().isEmpty() ? scrolled : static_cast<int>(m_page->document()->size().height()));

    for (int choice = 0; choice < m_choices->count(); ++choice) {
        auto* button = qobject_cast<QPushButton*>(m_choices->itemAt(choice)->widget());
        button->setText(plainMenuText(step.choices[choice].toStdString()));
        button->setToolTip(plainToolTip(step.choices[choice]));
        button->setVisible(!isAnswered);
    }
    const std::array<QString, 4> ofTask{QString(), tr("Checking…"), tr("✗ Not yet. %1").arg(attempt.hint),
                                        tr("✓ Done.")};
    const QString right = step.choices.value(step.rightChoice);
    const QString ofPrediction = attempt.state == State::Right
                                     ? tr("✓ Right: %1").arg(right)
                                     : tr("✗ You said: %1\nIt is: %2").arg(step.choices.value(attempt.choice), right);
    m_feedback->setText(attempt.choice >= 0 ? ofPrediction : ofTask[static_cast<std::size_t>(attempt.state)]);
    m_feedback->setVisible(!m_feedback->text().isEmpty());
    setTextColor(*m_feedback, attempt.state == State::Right ? goodColor() : warningColor());
}

void LearnPanel::showMarkdown(const QString& text)
{
    QTextDocument& document = *m_page->document();
    document.setMarkdown(text, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        // Code keeps its lines whole otherwise, which a narrow panel has no room for.
        QTextBlockFormat format = block.blockFormat();
        format.setNonBreakableLines(false);
        if (format.hasProperty(QTextFormat::BlockCodeLanguage))
            format.setBackground(palette().alternateBase());
        else if (m_tutor.lesson())
            format.setLineHeight(115, QTextBlockFormat::ProportionalHeight);
        QTextCursor(block).setBlockFormat(format);
    }
}

void LearnPanel::changeEvent(QEvent* event)
{
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        followTheme(*m_page->document());
}

void LearnPanel::goOn()
{
    if (m_tutor.stepIndex() + 1 < m_tutor.lesson()->steps.size())
        m_tutor.goToStep(m_tutor.stepIndex() + 1);
    else
        m_tutor.leave();
}

} // namespace orrery
