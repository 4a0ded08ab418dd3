#include "app/window/Welcome.h"

#include "app/window/FileActions.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"

#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <QUrl>

namespace orrery {
namespace {

QString captionOf(const QString& example)
{
    const QHash<QString, QString> captions{{"arena", ExampleGallery::tr("Two teams fight")},
                                           {"armor", ExampleGallery::tr("A value to explain")},
                                           {"boids", ExampleGallery::tr("5,000 birds flock")},
                                           {"couriers", ExampleGallery::tr("Work in the background")},
                                           {"harbour", ExampleGallery::tr("A crate that vanishes")},
                                           {"drag", ExampleGallery::tr("A bug to find")},
                                           {"lockstep", ExampleGallery::tr("Two peers that part")},
                                           {"motion", ExampleGallery::tr("Work shared by threads")},
                                           {"shields", ExampleGallery::tr("Systems out of order")},
                                           {"skirmish", ExampleGallery::tr("Questions to ask")},
                                           {"sparks", ExampleGallery::tr("Code to step through")},
                                           {"swarm", ExampleGallery::tr("A million at once")}};
    return captions.value(example);
}

} // namespace

WelcomeCard::WelcomeCard(const QString& unfinished)
{
    setObjectName("welcomeCard");
    setFrameShape(QFrame::StyledPanel);
    setAutoFillBackground(true);
    setAttribute(Qt::WA_NoMousePropagation);
    auto* title = new QLabel(tr("<b>Welcome to Orrery</b>"));
    QToolButton* close = makeTextButton(makeAction(*this, "close", tr("Close"), {}, [this] { deleteLater(); }));
    close->setToolButtonStyle(Qt::ToolButtonIconOnly);
    auto* grid = new QGridLayout(this);
    grid->setSpacing(4);
    grid->addWidget(title, 0, 0);
    grid->addWidget(close, 0, 1, Qt::AlignRight);
    const QString shortened = fontMetrics().elidedText(unfinished, Qt::ElideRight, 12 * fontMetrics().height());
    const auto lesson = unfinished.isEmpty()
                            ? std::pair(tr("Take the first lesson"), "lesson:00-why")
                            : std::pair(tr("Go on with “%1”").arg(plainMenuText(shortened.toStdString())), "do:go-on");
    for (const auto& [text, link] :
         {lesson, {tr("Start with an empty world"), "do:new"}, {tr("Open a file or a game…"), "do:open"}}) {
        auto* choice = new QPushButton(text);
        connect(choice, &QPushButton::clicked, this, [this, target = QUrl(link)] { Q_EMIT requested(target); });
        grid->addWidget(choice, grid->rowCount(), 0, 1, 2);
    }
    auto* more = new QLabel(tr(R"(Or look at the <a href="do:examples">examples</a>.)"));
    more->setObjectName("welcomeExamples");
    more->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    connect(more, &QLabel::linkActivated, this, [this](const QString& link) { Q_EMIT requested(QUrl(link)); });
    grid->addWidget(more, grid->rowCount(), 0, 1, 2);
}

/// A link keeps the colour that it was laid out in.
void WelcomeCard::changeEvent(QEvent* event)
{
    QFrame::changeEvent(event);
    if (auto* more = findChild<QLabel*>("welcomeExamples"); more && event->type() == QEvent::PaletteChange) {
        const QString text = more->text();
        more->clear();
        more->setText(text);
    }
}

ExampleGallery::ExampleGallery(QWidget* parent) : QDialog(parent)
{
    constexpr int columns = 4;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Examples"));
    auto* grid = new QGridLayout(this);
    for (const QString& name : exampleNames()) {
        auto* button = new QToolButton;
        button->setObjectName(name + "Example");
        button->setText(name + '\n' + captionOf(name));
        button->setIcon(QIcon(":/pictures/" + name + ".png"));
        button->setIconSize(QSize(13, 9) * fontMetrics().height());
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setAutoRaise(true);
        connect(button, &QToolButton::clicked, this, [this, name] {
            accept();
            Q_EMIT chosen(name);
        });
        grid->addWidget(button, grid->count() / columns, grid->count() % columns);
    }
}

} // namespace orrery
