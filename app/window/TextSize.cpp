#include "app/window/TextSize.h"

#include "inspector/sdk/Panel.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QHeaderView>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace orrery {
namespace {

constexpr const char* textSizeKey = "window/textPercent";
constexpr int percentStep = 20;

QFont scaledFont(QFont font, double factor)
{
    if (font.pointSizeF() > 0)
        font.setPointSizeF(font.pointSizeF() * factor);
    else
        font.setPixelSize(qRound(font.pixelSize() * factor));
    return font;
}

/// Its sections were sized for the text before.
void scaleHeader(QHeaderView& header, double factor)
{
    if (header.orientation() == Qt::Vertical) {
        header.setDefaultSectionSize(qRound(header.defaultSectionSize() * factor));
        return;
    }
    for (int section = 0; section < header.count(); ++section)
        header.resizeSection(section, qRound(header.sectionSize(section) * factor));
}

void scaleMarks(QWidget& widget, double scale, double factor)
{
    const QSize icon = QSize(16, 16) * scale;
    if (auto* toolBar = qobject_cast<QToolBar*>(&widget))
        toolBar->setIconSize(icon);
    else if (auto* button = qobject_cast<QToolButton*>(&widget))
        button->setIconSize(icon);
    else if (auto* view = qobject_cast<QAbstractItemView*>(&widget))
        view->setIconSize(icon);
    else if (widget.inherits("QLineEdit") && widget.minimumWidth() == widget.maximumWidth())
        widget.setFixedWidth(qRound(widget.minimumWidth() * factor));
}

} // namespace

TextSize::TextSize(QMainWindow& window, QSettings& settings)
    : m_window(window), m_settings(settings), m_usual(QApplication::font())
{
}

TextSize::~TextSize()
{
    if (m_percent != 100) {
        QApplication::setFont(m_usual);
        setPresentationScale(1);
    }
}

void TextSize::addTo(QMenu& menu)
{
    QAction* larger = makeAction(m_window, "", tr("&Larger Text"), {}, [this] { setPercent(m_percent + percentStep); });
    larger->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    menu.addAction(larger);
    menu.addAction(makeAction(m_window, "", tr("&Smaller Text"), Qt::CTRL | Qt::Key_Minus,
                              [this] { setPercent(m_percent - percentStep); }));
    menu.addAction(makeAction(m_window, "", tr("&Usual Text Size"), Qt::CTRL | Qt::Key_0, [this] { setPercent(100); }));
}

void TextSize::restore()
{
    setPercent(m_settings.value(textSizeKey, 100).toInt());
}

void TextSize::setPercent(int percent)
{
    percent = std::clamp(percent, 80, 240);
    if (percent == m_percent)
        return;
    const double factor = static_cast<double>(percent) / std::exchange(m_percent, percent);
    m_settings.setValue(textSizeKey, percent);
    std::vector<std::pair<QWidget*, QFont>> withOwnFont;
    for (QWidget* widget : m_window.findChildren<QWidget*>()) {
        // One that is only bold follows the application's size by itself.
        if (widget->testAttribute(Qt::WA_SetFont) && (widget->font().resolveMask() & QFont::SizeResolved) != 0)
            withOwnFont.emplace_back(widget, widget->font());
        if (auto* header = qobject_cast<QHeaderView*>(widget))
            scaleHeader(*header, factor);
        scaleMarks(*widget, percent / 100.0, factor);
    }
    setPresentationScale(percent / 100.0);
    QApplication::setFont(scaledFont(m_usual, percent / 100.0));
    for (const auto& [widget, font] : withOwnFont)
        widget->setFont(scaledFont(font, factor));
    for (QWidget* widget : m_window.findChildren<QWidget*>()) {
        // A style sheet keeps the font that it was set under.
        if (const QString sheet = widget->styleSheet(); !sheet.isEmpty())
            widget->setStyleSheet(sheet);
    }
}

} // namespace orrery
