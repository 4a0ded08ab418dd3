#pragma once

#include "inspector/panels/viewport/OfferedFields.h"
#include "inspector/sdk/Session.h"

#include <QComboBox>

class QStringListModel;

namespace orrery {

/// Lists some fixed options and then the fields that suit one use. Typing searches them.
class FieldBox final : public QComboBox {
    Q_OBJECT

public:
    FieldBox(const Session& session, FieldUse use, QStringList options);

    /// `showField` or `showOption` must follow.
    void offer(const std::vector<OfferedField>& fields);

    /// One that is not on offer joins the list, marked if the world lacks it. An empty text stands for the first
    /// option.
    void showField(const std::string& text);
    void showOption(int position);

    /// Empty for an option.
    [[nodiscard]] std::string field() const;

    /// Whether the user is in the middle of choosing.
    [[nodiscard]] bool isInUse() const;

    void showPopup() override;

Q_SIGNALS:
    /// By the user, and not by `showField` or `showOption`.
    void chosen();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    int rowFor(const std::string& text);
    void takeTypedText();
    void showCurrentText();

    const Session& m_session;
    FieldUse m_use;
    QStringList m_options;
    QStringListModel* m_labels;
    std::vector<OfferedField> m_fields; ///< The rows after the options.
    std::vector<std::string> m_added;   ///< Those that were shown without being on offer.
};

/// Whether no entity has the component, or the world has no such field at all.
bool lacksField(const WorldView& world, const std::string& text);

} // namespace orrery
