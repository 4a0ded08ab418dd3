#pragma once

#include <QWidget>

class QTextBrowser;

namespace orrery {

/// The manual, with Back, Forward and a search through all of its pages.
class ManualWindow final : public QWidget {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// The page's name has no ".md". A heading's words may be joined by hyphens.
    void showPage(const QString& page, const QString& heading = {});

private:
    void goToHeading(const QString& heading);

    QTextBrowser* m_page;
};

} // namespace orrery
