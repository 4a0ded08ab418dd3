#include "app/window/DockTitle.h"

#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QDockWidget>
#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace orrery {

DockTitle::DockTitle(QDockWidget& dock) : m_title(dock.windowTitle()), m_label(makePlainLabel("dockTitle"))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(m_label, 1);
    m_label->setContentsMargins(4, 1, 4, 1);
    const auto addButton = [&](const QString& icon, const QString& text, const std::function<void()>& press) {
        auto* button = new QToolButton;
        button->setObjectName(icon + "Button");
        button->setIcon(namedIcon(icon));
        button->setIconSize({12, 12});
        button->setToolTip(text);
        button->setAccessibleName(text);
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QToolButton::clicked, this, press);
        row->addWidget(button);
    };
    addButton("glossary", tr("Glossary"), [this] { Q_EMIT glossaryRequested(); });
    addButton("float", tr("Float or dock"), [&dock] { dock.setFloating(!dock.isFloating()); });
    addButton("close", tr("Close"), [&dock] { dock.close(); });
    setPointedAt(false);
}

void DockTitle::setPointedAt(bool isPointedAt)
{
    m_label->setText(isPointedAt ? "▶ " + m_title : m_title);
    QPalette colors;
    if (isPointedAt)
        colors.setColor(QPalette::Window, changedColor());
    setPalette(colors);
    setAutoFillBackground(isPointedAt);
}

} // namespace orrery
