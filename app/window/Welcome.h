#pragma once

#include <QDialog>
#include <QFrame>

namespace orrery {

/// The small card of first choices. Each stands for a link, as the Learn panel has them.
class WelcomeCard final : public QFrame {
    Q_OBJECT

public:
    /// With the title of a lesson that was left unfinished, it offers that in place of the first.
    explicit WelcomeCard(const QString& unfinished);

Q_SIGNALS:
    void requested(const QUrl& link);

protected:
    void changeEvent(QEvent* event) override;
};

/// A picture for each example world. It deletes itself when closed.
class ExampleGallery final : public QDialog {
    Q_OBJECT

public:
    explicit ExampleGallery(QWidget* parent);

Q_SIGNALS:
    void chosen(const QString& name);
};

} // namespace orrery
