#include "app/window/teaching/LearnPanel.h"

#include "app/window/teaching/LessonPages.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QAbstractTextDocumentLayout>
#include <QFileInfo>
#include <QGridLayout>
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
      m_steps(new QGridLayout), m_controls(new QWidget), m_choices(new QVBoxLayout),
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
    const auto goBack = [this] { m_tutor.goToStep(m_tutor.stepIndex() - (m_tutor.showsSummary() ? 0 : 1)); };
    m_back = withKey(addButton(*row, "lessonBack", tr("Back"), goBack), Qt::ALT | Qt::Key_Left, tr("The step before"));
    m_showMe = withKey(addButton(*row, "lessonShowMe", tr("Show Me"), [this] { m_tutor.showMe(); }),
                       Qt::ALT | Qt::Key_S, tr("Show the solution. The task then earns no points in a hand-in."));
    m_handIn = addButton(*row, "lessonHandIn", tr("Hand In…"), [this] { Q_EMIT requested(QUrl("do:hand-in")); });
    m_handIn->setToolTip(tr("Check every task again, and write the file for your teacher"));
    m_reset = addButton(*row, "lessonReset", tr("Reset"), [this] { Q_EMIT requested(QUrl("do:reset")); });
    m_reset->setToolTip(tr("Put the world back as this step expects it"));
    m_skip = withKey(addButton(*row, "lessonSkip", tr("Skip"), [this] { goOn(); }), Qt::ALT | Qt::Key_Right,
                     tr("The next step"));
    for (int item = 0; item < row->count(); ++item) {
        auto* button = qobject_cast<QPushButton*>(row->itemAt(item)->widget());
        button->setFlat(true);
        button->setStyleSheet("padding: 4px 6px;");
    }
    column.addLayout(row);
    m_main = withKey(addButton(column, "lessonMain", {}, [this] { pressMain(); }), Qt::ALT | Qt::Key_Return,
                     tr("Check the task, or go on"));
    m_main->setStyleSheet("QPushButton { background: palette(highlight); color: palette(highlighted-text); "
                          "font-weight: bold; border-radius: 3px; padding: 7px; }");
}

QString LearnPanel::mainText() const
{
    const Lesson& lesson = *m_tutor.lesson();
    if (m_tutor.showsSummary() && lesson.isAssignment)
        return tr("Hand In…");
    if (m_tutor.showsSummary())
        return lessonAfter(lesson.folder).isEmpty() ? tr("All Lessons") : tr("Next Lesson");
    if (m_tutor.needsChecking())
        return tr("Check");
    return m_tutor.stepIndex() + 1 == lesson.steps.size() ? tr("Finish") : tr("Next");
}

void LearnPanel::pressMain()
{
    const QString next = lessonAfter(m_tutor.lesson()->folder);
    if (m_tutor.needsChecking())
        m_tutor.check();
    else if (!m_tutor.showsSummary())
        goOn();
    else if (m_tutor.lesson()->isAssignment)
        Q_EMIT requested(QUrl("do:hand-in"));
    else
        Q_EMIT requested(QUrl(next.isEmpty() ? QString("do:lessons") : "lesson:" + QFileInfo(next).fileName()));
}

/// The buttons stay while verdicts come, so that one can be clicked during play.
void LearnPanel::showSteps()
{
    constexpr int mostInRow = 10;
    const int count = m_tutor.lesson() ? static_cast<int>(m_tutor.lesson()->steps.size()) : 0;
    if (m_steps->count() != count) {
        clearOut(*m_steps);
        const int rows = (count + mostInRow - 1) / mostInRow;
        for (int index = 0; index < count; ++index) {
            auto* button = new QToolButton;
            button->setObjectName("lessonStep");
            button->setCheckable(true);
            button->setAutoRaise(true);
            button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            connect(button, &QToolButton::clicked, this,
                    [this, index] { m_tutor.goToStep(static_cast<std::size_t>(index)); });
            const int inRow = (count + rows - 1) / rows;
            m_steps->addWidget(button, index / inRow, index % inRow);
        }
    }
    for (int index = 0; index < count; ++index) {
        const LessonStep& step = m_tutor.lesson()->steps[static_cast<std::size_t>(index)];
        auto* button = qobject_cast<QToolButton*>(m_steps->itemAt(index)->widget());
        button->setText(m_tutor.isTicked(step) ? "✓" : QString::number(index + 1));
        button->setToolTip(plainToolTip(step.heading));
        button->setAccessibleName(step.heading);
        button->setChecked(&step == &m_tutor.step() && !m_tutor.showsSummary());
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
    if (!m_tutor.lesson())
        showMarkdown(lessonListPage(m_tutor.shelf(), m_settings));
}

void LearnPanel::showStep()
{
    const Lesson& lesson = *m_tutor.lesson();
    const LessonStep& step = m_tutor.step();
    const bool isStep = !m_tutor.showsSummary();
    QString title =
        tr("%1 · step %2 of %3")
            .arg(lesson.title, QString::number(m_tutor.stepIndex() + 1), QString::number(lesson.steps.size()));
    if (lesson.isAssignment && step.task)
        title += " · " + pointsText(step.task->points);
    m_title->setText(isStep ? title : lesson.title);
    clearOut(*m_choices);
    for (qsizetype choice = 0; isStep && choice < step.choices.size(); ++choice) {
        auto* button = new ChoiceButton;
        connect(button, &QPushButton::clicked, this, [this, choice] { m_tutor.predict(choice); });
        m_choices->addWidget(button);
    }
    m_showMe->setVisible(!lesson.isAssignment);
    m_handIn->setVisible(lesson.isAssignment);
    m_showMe->setEnabled(isStep && (step.task || !step.choices.isEmpty()));
    m_back->setEnabled(m_tutor.stepIndex() != 0 || !isStep);
    m_reset->setEnabled(isStep);
    m_skip->setEnabled(isStep);
    m_page->setSearchPaths({lesson.folder});
    m_shownText.clear();
    showAttempt();
    m_page->verticalScrollBar()->setValue(0);
}

QString LearnPanel::feedbackText() const
{
    using State = Tutor::Attempt::State;
    const LessonStep& step = m_tutor.step();
    const Tutor::Attempt& attempt = m_tutor.attempt();
    const QString said = step.choices.value(attempt.choice);
    const QString right = step.choices.value(step.rightChoice);
    if (m_tutor.showsSummary())
        return {};
    switch (attempt.state) {
    case State::Open:
        return {};
    case State::Checking:
        return tr("Checking…");
    case State::Wrong:
        return attempt.choice >= 0 ? tr("✗ You said: %1\nIt is: %2").arg(said, right)
                                   : tr("✗ Not yet. %1").arg(attempt.hint);
    case State::Changed:
        return tr("Changed since the last check, which said: %1").arg(attempt.hint);
    case State::Undone:
        return tr("✗ No longer done. %1").arg(attempt.hint);
    case State::Noted:
    case State::Right:
        break;
    }
    if (attempt.choice >= 0)
        return attempt.state == State::Noted ? tr("Noted: %1").arg(said) : tr("✓ Right: %1").arg(right);
    if (m_tutor.needsChecking())
        return {};
    if (attempt.state == State::Noted)
        return tr("Noted. Only your teacher's copy can check this task.");
    return step.task && step.task->hasFurtherChecks ? tr("✓ Done so far. Your teacher has further checks.")
                                                    : tr("✓ Done.");
}

void LearnPanel::showAttempt()
{
    using State = Tutor::Attempt::State;
    if (!m_tutor.lesson())
        return;
    const LessonStep& step = m_tutor.step();
    const Tutor::Attempt& attempt = m_tutor.attempt();
    m_main->setText(mainText());
    showSteps();
    const bool isAnswered = m_tutor.showsAnswer();
    const QString more =
        ((attempt.showsSolution ? step.solution : QString()) + (isAnswered ? '\n' + step.answer : QString())).trimmed();
    const QString text = "## " + headingMarkdown(*m_tutor.lesson(), step) + "\n\n" + step.text +
                         (more.isEmpty() ? "" : "\n---\n\n" + more);
    // Verdicts come while the learner reads, and must not move the page or drop what is selected on it.
    if (const QString wanted = m_tutor.showsSummary() ? summaryPage(m_tutor) : text; wanted != m_shownText) {
        const int scrolled = m_page->verticalScrollBar()->value();
        showMarkdown(wanted);
        m_page->verticalScrollBar()->setValue(more.isEmpty() || m_tutor.showsSummary()
                                                  ? scrolled
                                                  : static_cast<int>(m_page->document()->size().height()));
    }

    for (int choice = 0; choice < m_choices->count(); ++choice) {
        auto* button = qobject_cast<QPushButton*>(m_choices->itemAt(choice)->widget());
        button->setText(plainMenuText(step.choices.value(choice).toStdString()));
        button->setVisible(!isAnswered);
    }
    m_feedback->setText(feedbackText());
    m_feedback->setVisible(!m_feedback->text().isEmpty());
    const bool isNeutral = attempt.state == State::Changed || attempt.state == State::Noted;
    const QColor verdictColor = attempt.state == State::Right ? goodColor() : warningColor();
    setTextColor(*m_feedback, isNeutral ? mutedColor() : verdictColor);
}

void LearnPanel::showMarkdown(const QString& text)
{
    m_shownText = text;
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
    if (event->type() == QEvent::PaletteChange) {
        followTheme(*m_page->document());
    } else if (event->type() == QEvent::FontChange) { // Code keeps the size that it was laid out in.
        m_shownText.clear();
        QMetaObject::invokeMethod(this, &LearnPanel::showAttempt, Qt::QueuedConnection);
    }
}

void LearnPanel::goOn()
{
    if (m_tutor.stepIndex() + 1 < m_tutor.lesson()->steps.size())
        m_tutor.goToStep(m_tutor.stepIndex() + 1);
    else
        m_tutor.showSummary();
}

} // namespace orrery
