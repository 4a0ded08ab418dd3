#include "inspector/panels/query/SavedQueries.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>

namespace orrery {

QString whyNotForSystems(const std::string& query)
{
    try {
        const QuerySyntax syntax = parseQuery(query);
        if (!syntax.columns.empty())
            return SavedQueries::tr("A system or a persistent query takes no columns. Remove what follows \"select\".");
        if (!syntax.reach().empty())
            return SavedQueries::tr("A system or a persistent query sees only the present, and this query looks back.");
        return {};
    } catch (const QueryError&) {
        return {};
    }
}

SavedQueries::SavedQueries(Session& session, QLineEdit& line) : m_session(session), m_line(line)
{
    setObjectName("savedQueries");
    setIcon(namedIcon("bookmark"));
    setText(tr("Saved"));
    setToolTip(tr("Queries saved in this world"));
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setPopupMode(QToolButton::InstantPopup);
    setAutoRaise(true);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &SavedQueries::fillMenu);
}

void SavedQueries::fillMenu()
{
    menu()->clear();
    const SavedQuery* shown = nullptr;
    for (const SavedQuery& query : m_session.moment().program()->info().queries) {
        const QString text = toQt(query.text);
        QAction* action = menu()->addAction(plainMenuText(query.name), this, [this, text] { m_line.setText(text); });
        action->setCheckable(true);
        action->setChecked(text == m_line.text());
        shown = action->isChecked() ? &query : shown;
    }
    menu()->addSeparator();
    menu()->addAction(tr("Save This Query…"), this, &SavedQueries::askForName);
    QAction* track = menu()->addAction(namedIcon("track"), tr("Track as a Persistent Query"), this, [this] {
        m_session.apply(edit::TrackQuery{m_line.text().trimmed().toStdString()});
        m_session.show({"activity"});
    });
    enableUnless(*track, whyNotForSystems(m_line.text().toStdString()));
    if (shown) {
        menu()->addAction(tr("Remove \"%1\"").arg(plainMenuText(shown->name)), this,
                          [this, change = edit::RemoveQuery{shown->name}] { m_session.apply(change); });
    }
}

void SavedQueries::askForName()
{
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Save Query"));
    dialog->setLabelText(tr("Name (a query of the same name is replaced):"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& typed) {
        const QString name = typed.trimmed().isEmpty() ? m_line.text() : typed.trimmed();
        m_session.apply(edit::SaveQuery{name.toStdString(), m_line.text().toStdString()});
    });
    dialog->open();
}

} // namespace orrery
