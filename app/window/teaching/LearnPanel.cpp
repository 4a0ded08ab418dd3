#include "app/window/teaching/LearnPanel.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QAbstractTextDocumentLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QScrollBar>
#include <QShortcut>
#include <QStyleOptionButton>
#include <QStylePainter>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {
namespace {

/// A button whose text wraps, since the rail is narrow.
class ChoiceButton final : public QPushButton {
public:
    ChoiceButton()
    {
        setObjectName("lessonChoice");
        QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        policy.setHeightForWidth(true);
        setSizePolicy(policy);
    }

    [[nodiscard]] int heightForWidth(int width) const override
    {
        return fontMetrics().boundingRect(0, 0, width - (2 * margin), 0, flags, text()).height() + (2 * margin);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QStyleOptionButton option;
        initStyleOption(&option);
        option.text.clear();
        QStylePainter painter(this);
        painter.drawControl(QStyle::CE_PushButton, option);
        painter.drawItemText(rect().adjusted(margin, 0, -margin, 0), flags, palette(), true, text(),
                             QPalette::ButtonText);
    }

private:
    static constexpr int margin = 5;
    static constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap | Qt::TextHideMnemonic;
};

/// One of its buttons may be what is calling.
void clearOut(QLayout& layout)
{
    while (const QLayoutItem* item = layout.takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
}

} // namespace

LearnPanel::LearnPanel(Tutor& tutor, const QSettings& settings)
    : m_tutor(tutor), m_settings(settings), m_title(makePlainLabel("lessonTitle")), m_page(new QTextBrowser),
      m_steps(new QHBoxLayout), m_controls(new QWidget), m_choices(new QVBoxLayout),
      m_feedback(makePlainLabel("lessonFeedback"))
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

    auto* controls = new QVBoxLayout(m_controls);
    controls->setContentsMargins(8, 4, 8, 6);
    controls->setSpacing(4);
    controls->addLayout(m_choices);
    controls->addWidget(m_feedback);
    controls->addStretch();
    addButtons(*controls);
    m_steps->setContentsMargins(6, 2, 6, 0);
    m_steps->setSpacing(2);
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title, 1);
    QToolButton* close =
        makeTextButton(makeAction(*this, "close", tr("Close"), {}, [this] { Q_EMIT requested(QUrl("do:close")); }));
    close->setObjectName("lessonLeave");
    close->setToolButtonStyle(Qt::ToolButtonIconOnly);
    heading->addWidget(close, 0, Qt::AlignTop | Qt::AlignRight);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addLayout(heading);
    column->addLayout(m_steps);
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

void LearnPanel::addButtons(QVBoxLayout& column)
{
    const auto withKey = [](QPushButton* button, const QKeySequence& key, const QString& what) {
        // Unlike a button's own, this key outlasts a change of its text.
        auto* shortcut = new QShortcut(key, button);
        connect(shortcut, &QShortcut::activated, button, &QPushButton::click);
        button->setToolTip(QString("%1 (%2)").arg(what, key.toString(QKeySequence::NativeText)));
        return button;
    };
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    m_back = withKey(addButton(*row, "lessonBack", tr("Back"), [this] { m_tutor.goToStep(m_tutor.stepIndex() - 1); }),
                     Qt::ALT | Qt::Key_Left, tr("The step before"));
    m_showMe = withKey(addButton(*row, "lessonShowMe", tr("Show Me"),
                                 [this] {
                                     if (m_tutor.step().task)
                                         m_tutor.showMe();
                                     else
                                         m_tutor.predict(m_tutor.step().rightChoice);
                                 }),
                       Qt::ALT | Qt::Key_S, tr("Show the solution"));
    addButton(*row, "lessonReset", tr("Reset"), [this] {
        Q_EMIT requested(QUrl("do:reset"));
    })->setToolTip(tr("Put the world back as this step expects it"));
    withKey(addButton(*row, "lessonSkip", tr("Skip"), [this] { goOn(); }), Qt::ALT | Qt::Key_Right,
            tr("The next step"));
    for (int item = 0; item < row->count(); ++item) {
        auto* button = qobject_cast<QPushButton*>(row->itemAt(item)->widget());
        button->setFlat(true);
        button->setStyleSheet("padding: 4px 6px;");
    }
    column.addLayout(row);
    m_main = withKey(addButton(column, "lessonMain", {},
                               [this] {
                                   if (needsChecking())
                                       m_tutor.check();
                                   else
                                       goOn();
                               }),
                     Qt::ALT | Qt::Key_Return, tr("Check the task, or go on"));
    m_main->setStyleSheet("QPushButton { background: palette(highlight); color: palette(highlighted-text); "
                          "font-weight: bold; border-radius: 3px; padding: 7px; }");
}

bool LearnPanel::needsChecking() const
{
    return m_tutor.step().task && m_tutor.attempt().state != Tutor::Attempt::State::Right;
}

void LearnPanel::showSteps()
{
    clearOut(*m_steps);
    for (std::size_t index = 0; m_tutor.lesson() && index < m_tutor.lesson()->steps.size(); ++index) {
        const QString& heading = m_tutor.lesson()->steps[index].heading;
        auto* button = new QToolButton;
        button->setObjectName("lessonStep");
        button->setText(m_tutor.progress().passed.contains(heading) ? "✓" : QString::number(index + 1));
        button->setToolTip(plainToolTip(heading));
        button->setAccessibleName(heading);
        button->setCheckable(true);
        button->setChecked(index == m_tutor.stepIndex());
        button->setAutoRaise(true);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(button, &QToolButton::clicked, this, [this, index] { m_tutor.goToStep(index); });
        m_steps->addWidget(button);
    }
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
    m_title->clear();
    showSteps();
    m_controls->setVisible(m_tutor.lesson() != nullptr);
    if (m_tutor.lesson())
        return;
    QString text = tr("### Learn ECS\n\nTwelve lessons of about five minutes each.\n\n");
    for (const QString& folder : builtInLessonFolders()) {
        const LessonProgress progress = LessonProgress::load(m_settings, folder);
        const QString begun = progress.step.isEmpty() ? QString() : tr(" (begun)");
        text +=
            QString("1. [%1](lesson:%2)%3\n")
                .arg(lessonTitle(folder), QFileInfo(folder).fileName(), progress.isComplete ? tr(" ✓ done") : begun);
    }
    showMarkdown(text + tr("\nOr [open a lesson](do:open-lesson) from a folder.\n\n[Examples](do:examples) · "
                           "[Glossary](manual:glossary) · [Manual](manual:index)"));
}

void LearnPanel::showStep()
{
    const Lesson& lesson = *m_tutor.lesson();
    const LessonStep& step = m_tutor.step();
    m_title->setText(
        tr("%1 · step %2 of %3")
            .arg(lesson.title, QString::number(m_tutor.stepIndex() + 1), QString::number(lesson.steps.size())));
    clearOut(*m_choices);
    for (qsizetype choice = 0; choice < step.choices.size(); ++choice) {
        auto* button = new ChoiceButton;
        connect(button, &QPushButton::clicked, this, [this, choice] { m_tutor.predict(choice); });
        m_choices->addWidget(button);
    }
    m_showMe->setEnabled(step.task || !step.choices.isEmpty());
    m_back->setEnabled(m_tutor.stepIndex() != 0);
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
    const QString onward = m_tutor.stepIndex() + 1 == m_tutor.lesson()->steps.size() ? tr("Finish") : tr("Next");
    m_main->setText(needsChecking() ? tr("Check") : onward);
    showSteps();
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
    else if (event->type() == QEvent::FontChange) // Code keeps the size that it was laid out in.
        QMetaObject::invokeMethod(this, &LearnPanel::showAttempt, Qt::QueuedConnection);
}

void LearnPanel::goOn()
{
    if (m_tutor.stepIndex() + 1 < m_tutor.lesson()->steps.size())
        m_tutor.goToStep(m_tutor.stepIndex() + 1);
    else
        m_tutor.leave();
}

} // namespace orrery
