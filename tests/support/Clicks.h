#pragma once

#include "tests/support/WindowDriver.h"

#include <QAbstractButton>

namespace orrery::test {

/// Works the window as someone with a mouse does, and counts the clicks. It touches only what is in sight, and every
/// item of a menu counts, also one that only opens another.
class Clicks {
public:
    explicit Clicks(const WindowDriver& ui) : m_ui(ui) {}

    [[nodiscard]] int count() const { return m_count; }

    template <class Widget>
    [[nodiscard]] Widget& inSight(const QString& name = {}) const
    {
        const QList<Widget*> found = m_ui.all<Widget>(name);
        if (found.isEmpty() || found.back()->size().isEmpty())
            throw Error(name.toStdString() + " is not in sight");
        return *found.back();
    }

    /// By its text or its object name, and then through the menus that open.
    void button(const QString& text, const QStringList& items = {})
    {
        QList<QAbstractButton*> buttons = m_ui.all<QAbstractButton>();
        buttons.removeIf([&text](const QAbstractButton* one) {
            return one->objectName() != text && one->text().remove('&').remove(u'…') != text;
        });
        if (buttons.isEmpty())
            throw Error("no button in sight says " + text.toStdString());
        m_count += 1 + static_cast<int>(items.size());
        if (items.isEmpty())
            m_ui.click(*buttons.back());
        else
            m_ui.choose(*buttons.back(), items);
    }

    void row(const QString& view, const QStringList& path, int column = 0)
    {
        ++m_count;
        m_ui.click(inSight<QAbstractItemView>(view).objectName(), path, column);
    }

    void at(QWidget& widget, QPoint point = {})
    {
        ++m_count;
        m_ui.click(widget, point);
    }

    [[nodiscard]] QString cell(const QString& view, const QStringList& path, int column) const
    {
        const auto& widget = inSight<QAbstractItemView>(view);
        if (widget.visualRect(m_ui.cell(view, path, column)).isEmpty())
            throw Error("that cell of " + view.toStdString() + " is hidden");
        return m_ui.text(view, path, column);
    }

private:
    const WindowDriver& m_ui;
    int m_count = 0;
};

} // namespace orrery::test
