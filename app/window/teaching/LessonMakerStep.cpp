#include "app/window/teaching/LessonMakerStep.h"

#include "app/window/FileActions.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/MessageBoxes.h"

#include <QBoxLayout>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QToolButton>

namespace orrery {
namespace {

void addLabelledRow(QBoxLayout& column, const QString& title, QWidget* field)
{
    auto* label = new QLabel(title);
    label->setBuddy(field);
    field->setAccessibleName(title);
    auto* row = new QHBoxLayout;
    row->addWidget(label);
    row->addWidget(field, 1);
    column.addLayout(row);
}

} // namespace

QPushButton* addMakerButton(QLayout& layout, const char* name, const QString& text, const std::function<void()>& press)
{
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    if (press)
        QObject::connect(button, &QPushButton::clicked, button, press);
    layout.addWidget(button);
    return button;
}

QLabel* addMakerNote(QLayout& layout, const char* name, const QString& text)
{
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // A long path must not widen the rail.
    label->setText(text);
    layout.addWidget(label);
    return label;
}

LessonMakerStep::LessonMakerStep(DraftEditor& editor, const Session& session, FileActions& files, std::size_t step)
    : m_editor(editor), m_files(files), m_step(step), m_column(new QVBoxLayout(this))
{
    const DraftStep& own = this->step();
    m_column->setContentsMargins({});
    m_column->setSpacing(4);
    auto* heading = new QLineEdit(own.heading);
    heading->setObjectName("makerHeading");
    addLabelledRow(*m_column, tr("Heading"), heading);
    setFocusProxy(heading);
    connect(heading, &QLineEdit::textEdited, this, [this](const QString& text) {
        edit(DraftEditor::Change::Texts, [&text](DraftStep& edited) { edited.heading = text.simplified(); });
    });
    const std::array prompts{tr("Text"), tr("The question"), tr("What to do")};
    addPanelLinks(*addText("makerText", prompts.at(static_cast<std::size_t>(own.kind)), &DraftStep::text, 3),
                  session.catalog());
    if (own.kind == DraftStep::Kind::Prediction)
        addChoices();
    else if (own.kind == DraftStep::Kind::Task)
        addTask();
    if (own.kind != DraftStep::Kind::Text || !own.answer.isEmpty())
        addText("makerAnswer", tr("The answer, shown afterwards"), &DraftStep::answer, 2);
    if (!own.solutionText.isEmpty())
        addText("makerSolution", tr("What Show Me says"), &DraftStep::solutionText, 2);
}

void LessonMakerStep::edit(DraftEditor::Change change, const std::function<void(DraftStep&)>& apply)
{
    m_editor.edit(change, [&](LessonDraft& draft) { apply(draft.steps.at(m_step)); });
}

QPlainTextEdit* LessonMakerStep::addText(const char* name, const QString& title, QString DraftStep::* text, int lines)
{
    auto* box = new QPlainTextEdit(step().*text);
    box->setObjectName(name);
    box->setAccessibleName(title);
    box->setPlaceholderText(title);
    box->setTabChangesFocus(true);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    box->setMinimumHeight((lines * fontMetrics().lineSpacing()) + 12);
    m_column->addWidget(box, lines * lines);
    connect(box, &QPlainTextEdit::textChanged, this, [this, box, text] {
        edit(DraftEditor::Change::Texts, [&](DraftStep& edited) { edited.*text = box->toPlainText(); });
    });
    return box;
}

void LessonMakerStep::addPanelLinks(QPlainTextEdit& text, const Catalog& catalog)
{
    QPushButton* button = addMakerButton(*m_column, "makerLink", tr("Link a Panel"), {});
    button->setToolTip(tr("A step shows the panels that it links to, or else those of the step before"));
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    std::map<QString, QString> idsByTitle;
    for (const PanelKind& panel : catalog.panels)
        idsByTitle.emplace(panel.title, panel.id);
    for (const auto& [title, id] : idsByTitle) {
        menu->addAction(plainMenuText(title.toStdString()), this, [&text, title, id] {
            const QString selected = text.textCursor().selectedText();
            text.insertPlainText(QString("[%1](panel:%2)").arg(selected.isEmpty() ? title : selected, id));
            text.setFocus();
        });
    }
}

void LessonMakerStep::addChoices()
{
    addMakerNote(*m_column, "makerChoicesNote", tr("Choices, with a dot at the right one"));
    for (qsizetype choice = 0; choice < step().choices.size(); ++choice)
        addChoice(choice);
    addMakerButton(*m_column, "makerAddChoice", tr("Add a Choice"), [this] {
        edit(DraftEditor::Change::Steps, [](DraftStep& edited) { edited.choices << QString(); });
    });
}

void LessonMakerStep::addChoice(qsizetype choice)
{
    const QString number = QString::number(choice + 1);
    auto* right = new QRadioButton;
    right->setObjectName("makerRight" + number);
    right->setAccessibleName(tr("Choice %1 is the right one").arg(number));
    right->setChecked(choice == step().rightChoice);
    auto* text = new QLineEdit(step().choices[choice]);
    text->setObjectName("makerChoice" + number);
    text->setAccessibleName(tr("Choice %1").arg(number));
    QToolButton* remove =
        makeTextButton(makeAction(*this, "close", tr("Remove Choice %1").arg(number), {}, [this, choice] {
            edit(DraftEditor::Change::Steps, [choice](DraftStep& edited) {
                edited.choices.removeAt(choice);
                if (edited.rightChoice >= choice)
                    edited.rightChoice = edited.rightChoice == choice ? -1 : edited.rightChoice - 1;
            });
        }));
    remove->setToolButtonStyle(Qt::ToolButtonIconOnly);
    auto* row = new QHBoxLayout;
    row->addWidget(right);
    row->addWidget(text, 1);
    row->addWidget(remove);
    m_column->addLayout(row);
    if (!step().heading.isEmpty() && step().choices.indexOf(QString()) == choice)
        setFocusProxy(text);
    connect(right, &QRadioButton::clicked, this, [this, choice] {
        edit(DraftEditor::Change::Texts, [choice](DraftStep& edited) { edited.rightChoice = choice; });
    });
    connect(text, &QLineEdit::textEdited, this, [this, choice](const QString& typed) {
        edit(DraftEditor::Change::Texts, [&](DraftStep& edited) { edited.choices[choice] = typed.simplified(); });
    });
}

void LessonMakerStep::addTask()
{
    auto* points = new QDoubleSpinBox;
    points->setObjectName("makerPoints");
    points->setRange(0, std::max(1000.0, step().points));
    points->setValue(step().points);
    addLabelledRow(*m_column, tr("Points"), points);
    connect(points, &QDoubleSpinBox::valueChanged, this, [this](double value) {
        edit(DraftEditor::Change::Texts, [value](DraftStep& edited) { edited.points = value; });
    });
    if (step().isBeingDone) {
        addTaskInProgress();
        return;
    }
    // This form may be gone by the time that the teacher has answered.
    const auto opening = [&editor = m_editor, &files = m_files,
                          index = m_step](void (DraftEditor::*open)(std::size_t)) {
        return
            [&editor, &files, index, open] { files.confirmLeaving([&editor, index, open] { (editor.*open)(index); }); };
    };
    if (step().solution.empty()) {
        addMakerButton(*m_column, "makerStart", tr("Start the Task"), opening(&DraftEditor::beginTask));
        return;
    }
    addMakerButton(*m_column, "makerChooseChecks", tr("Choose the Checks…"), [this] { Q_EMIT checksWanted(); });
    auto* row = new QHBoxLayout;
    addMakerButton(*row, "makerStart", tr("Do It Again"), opening(&DraftEditor::beginTask))
        ->setToolTip(tr("Opens the world as it is before this task"));
    addMakerButton(*row, "makerAmend", tr("Amend It"), opening(&DraftEditor::amendTask))
        ->setToolTip(tr("Opens the world as your solution leaves it"));
    m_column->addLayout(row);
}

void LessonMakerStep::addTaskInProgress()
{
    addMakerNote(*m_column, "makerDoing", tr("Now do it in the window, as a student would."));
    auto* frames = new QSpinBox;
    frames->setObjectName("makerFrames");
    frames->setRange(1, 5'000);
    frames->setValue(10);
    frames->setToolTip(tr("Checks of behaviour run the world for so many frames"));
    addLabelledRow(*m_column, tr("Frames to test"), frames);
    auto* row = new QHBoxLayout;
    QPushButton* done = addMakerButton(*row, "makerDone", tr("It Is Done"), [this, frames] {
        const auto finish = [&editor = m_editor, index = m_step, count = static_cast<std::uint32_t>(frames->value())] {
            editor.finishTask(index, count);
        };
        if (m_editor.hasTaskWorld()) {
            finish();
            return;
        }
        confirmLoss(*window(), tr("Another world has been opened since you started this task. Is it your solution?"),
                    {}, tr("It Is"), finish);
    });
    setFocusProxy(done);
    addMakerButton(*row, "makerCancelTask", tr("Cancel"),
                   [this] { edit(DraftEditor::Change::Steps, [](DraftStep& edited) { edited.isBeingDone = false; }); });
    m_column->addLayout(row);
}

} // namespace orrery
