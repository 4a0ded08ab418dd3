#include "inspector/widgets/QueryErrorLabel.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QFontDatabase>
#include <QLabel>

namespace orrery {

QLabel* makeQueryErrorLabel(const QString& objectName)
{
    QLabel* label = makePlainLabel(objectName);
    label->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    label->setWordWrap(true);
    label->hide();
    return label;
}

void showQueryError(QLabel& label, std::string_view query, const QueryError& error, const QString& note)
{
    const qsizetype room =
        std::max((label.parentWidget()->width() / label.fontMetrics().horizontalAdvance('0')) - 4, 12);
    QString before = toQt(printable(query.substr(0, error.offset())));
    const QString after = toQt(printable(query.substr(std::min(error.offset(), query.size()))));
    if (before.size() > room * 2 / 3)
        before = "…" + before.right(room * 2 / 3);
    QString line = before + after;
    if (line.size() > room)
        line = line.left(room) + "…";
    label.setText(line + '\n' + QString(before.size(), ' ') + "^\n" + toQt(printable(error.what())) +
                  (note.isEmpty() ? note : '\n' + note));
    setTextColor(label, errorColor());
    label.show();
}

} // namespace orrery
