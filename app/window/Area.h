#pragma once

#include <QWidget>

class QBoxLayout;
class QLabel;
class QTabBar;
class QToolButton;

namespace orrery {

/// A part of the workspace: a row with a title or tabs, over one panel at a time.
class Area final : public QWidget {
    Q_OBJECT

public:
    struct Page {
        QString id;
        QString title;
        QWidget* panel = nullptr;
        QWidget* controls = nullptr; ///< In the title's row.
        QWidget* ownWindow = nullptr;
    };

    Area(const QString& id, const QString& title);

    [[nodiscard]] const QString& id() const { return m_id; }
    [[nodiscard]] const QString& title() const { return m_title; }
    [[nodiscard]] const std::vector<Page>& pages() const { return m_pages; }
    [[nodiscard]] const Page& currentPage() const;

    void addPage(const QString& id, const QString& title, QWidget* panel);
    void showPage(const QString& id);

    /// Shown after the page's title, unless it is 0.
    void setCount(const QString& id, std::size_t count);

    /// In place of the title.
    void setHeading(QWidget* heading);

    /// Gives the page a window of its own, until that is closed.
    void popOut(const QString& id);

    /// False while it has nothing to show here.
    [[nodiscard]] bool applies(bool isAskedFor) const;
    void setMaximised(bool isMaximised);

    /// The title's row and the panel's own wish.
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;
    bool eventFilter(QObject* object, QEvent* event) override;

Q_SIGNALS:
    void maximiseToggled();
    void glossaryRequested(const QString& panel);
    void pagesMoved();

protected:
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] int indexOf(const QString& id) const;
    void showCurrent();

    QString m_id;
    QString m_title;
    std::vector<Page> m_pages;
    QBoxLayout* m_column;
    QBoxLayout* m_row;
    QLabel* m_label;
    QTabBar* m_tabs;
    QLabel* m_elsewhere;
    QToolButton* m_restore;
};

} // namespace orrery
