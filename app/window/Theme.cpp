#include "app/window/Theme.h"

#include "inspector/widgets/Appearance.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>
#include <QPainter>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>
#include <QToolTip>

namespace orrery {
namespace {

constexpr const char* themeKey = "window/theme";

/// Fusion outlines a check box in a darker shade of the window, which on a dark one leaves an empty box unseen.
class OwnStyle final : public QProxyStyle {
public:
    OwnStyle() : QProxyStyle("fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox) {
            painter->save();
            painter->setPen(mutedColor());
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

QPalette ownPalette(bool isDark)
{
    const auto pick = [isDark](QRgb light, QRgb dark) { return QColor(isDark ? dark : light); };
    const QColor text = pick(0x1C1F24, 0xE3E6EA);
    QPalette colors(pick(0xF3F4F6, 0x3A3F47), pick(0xEEF0F2, 0x2B2F36));
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        colors.setColor(role, text);
        colors.setColor(QPalette::Disabled, role, pick(0xA0A5AD, 0x747A84));
    }
    colors.setColor(QPalette::Base, pick(0xFFFFFF, 0x1F2228));
    colors.setColor(QPalette::AlternateBase, pick(0xF5F6F8, 0x272B32));
    colors.setColor(QPalette::ToolTipBase, pick(0xFFFFFF, 0x3A3F47));
    colors.setColor(QPalette::PlaceholderText, pick(0x7A8088, 0x8A9099));
    colors.setColor(QPalette::Light, pick(0xFFFFFF, 0x454B55));
    colors.setColor(QPalette::Mid, pick(0xB8BDC4, 0x5A616C));
    colors.setColor(QPalette::Highlight, pick(0x2F7BCB, 0x2F66A8));
    colors.setColor(QPalette::HighlightedText, Qt::white);
    colors.setColor(QPalette::Link, pick(0x1A5FB4, 0x7DB4F5));
    colors.setColor(QPalette::LinkVisited, colors.color(QPalette::Link));
    return colors;
}

} // namespace

Theme::Theme(QWidget& window, QSettings& settings)
    : m_window(window), m_settings(settings), m_desktopStyle(QApplication::style()->name())
{
    apply(settings.value(themeKey).toString());
}

Theme::~Theme()
{
    if (!m_name.isEmpty()) {
        QApplication::setStyle(m_desktopStyle);
        QApplication::setPalette(QPalette());
    }
}

void Theme::addTo(QMenu& menu)
{
    QMenu* choices = menu.addMenu(tr("T&heme"));
    auto* group = new QActionGroup(choices);
    for (const auto& [name, text] :
         {std::pair(QString(), tr("&As the Desktop")), {"light", tr("&Light")}, {"dark", tr("&Dark")}}) {
        QAction* action = choices->addAction(text, choices, [this, chosen = name] {
            m_settings.setValue(themeKey, chosen);
            apply(chosen);
        });
        action->setCheckable(true);
        action->setChecked(name == m_name);
        group->addAction(action);
    }
}

void Theme::apply(const QString& name)
{
    const QString known = name == "light" || name == "dark" ? name : QString();
    const QString before = std::exchange(m_name, known);
    if (before == known)
        return;
    // The desktop's style may draw with colours of its own.
    if (known.isEmpty())
        QApplication::setStyle(m_desktopStyle);
    else if (before.isEmpty())
        QApplication::setStyle(new OwnStyle);
    QApplication::setPalette(known.isEmpty() ? QPalette() : ownPalette(known == "dark"));
    QToolTip::setPalette(QApplication::palette());
    for (QWidget* widget : m_window.findChildren<QWidget*>()) {
        // A style sheet keeps the palette that it was set under.
        if (const QString sheet = widget->styleSheet(); !sheet.isEmpty())
            widget->setStyleSheet(sheet);
        if (!widget->testAttribute(Qt::WA_SetPalette))
            continue;
        QPalette colors = widget->palette();
        for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Window}) {
            if (colors.isBrushSet(QPalette::Active, role))
                colors.setColor(role, inThisTheme(colors.color(role)));
        }
        widget->setPalette(colors);
    }
}

} // namespace orrery
