#include "app/window/ReloadBar.h"

#include "inspector/sdk/Panel.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QFileInfo>
#include <QLabel>

namespace orrery {

ReloadBar::ReloadBar(Session& session, Document& document, FileActions& files)
{
    setObjectName("reloadBar");
    setMovable(false);
    setIconSize({16, 16});
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toggleViewAction()->setVisible(false);
    auto* message = new QLabel;
    message->setObjectName("reloadMessage");
    message->setTextFormat(Qt::PlainText);
    message->setContentsMargins(8, 0, 8, 0);
    setTextColor(*message, warningColor());
    addWidget(message);
    addAction(namedIcon("redo"), tr("Reload"), this, [&files] { files.reload(); });
    addAction(namedIcon("fork"), tr("Show Differences"), this,
              [&session, &document] { session.show({.panel = "diff", .files = document.files().paths}); });
    addAction(namedIcon("close"), tr("Ignore"), this, &QWidget::hide);
    connect(&document, &Document::diskChanged, this, [this, message, &document](bool isStale) {
        message->setText(
            tr("%1 has changed on disk.").arg(toQt(printable(QFileInfo(document.path()).fileName().toStdString()))));
        setVisible(isStale);
    });
}

} // namespace orrery
