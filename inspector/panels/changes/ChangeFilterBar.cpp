#include "inspector/panels/changes/ChangeFilterBar.h"

#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/QueryErrorLabel.h"
#include "inspector/widgets/QueryLine.h"

#include <QBoxLayout>
#include <QLabel>

namespace orrery {

ChangeFilterBar::ChangeFilterBar(Session& session, const QString& name, QBoxLayout& messages,
                                 FieldChooser::Schemas schemas)
    : m_session(session), m_hidden(makePlainLabel(name + "Hidden")), m_line(new QueryLine(session)),
      m_fields(new FieldChooser(name + "Fields", std::move(schemas))), m_error(makeQueryErrorLabel(name + "Error")),
      m_note(makeHintLabel(name + "Note"))
{
    m_hidden->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_line->setObjectName(name + "Query");
    m_line->setAccessibleName(tr("Query that filters the changes"));
    m_line->setPlaceholderText(tr("Filter by a query"));
    m_line->setToolTip(tr("Keeps the entities that match at either end of the comparison"));
    messages.addWidget(m_error);
    messages.addWidget(m_note);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    row->addWidget(m_hidden, 1);
    row->addWidget(m_line, 2);
    row->addWidget(m_fields);

    connect(m_line, &QLineEdit::textChanged, this, &ChangeFilterBar::changed);
    connect(m_fields, &FieldChooser::chosenChanged, this, &ChangeFilterBar::changed);
    connect(&session, &Session::worldOpened, this, [this] {
        m_line->setText({});
        m_fields->setChosen({});
    });
    connect(&session, &Session::renamed, this, [this](const Renaming& renaming) {
        m_line->setText(toQt(renaming.inQuery(m_line->text().toStdString())));
        std::vector<std::string> fields = m_fields->chosen();
        for (std::string& field : fields)
            field = renaming.inField(field);
        m_fields->setChosen(std::move(fields));
    });
}

QSize ChangeFilterBar::sizeHint() const
{
    return {fontMetrics().height() * 48, QWidget::sizeHint().height()};
}

ChangeFilter ChangeFilterBar::filter() const
{
    return {m_line->text().toStdString(), m_fields->chosen(), m_session.definitions()};
}

void ChangeFilterBar::clearOutcome(const std::string& note)
{
    m_error->hide();
    m_hidden->clear();
    showHint(*m_note, note.empty() ? note : note + '.');
}

void ChangeFilterBar::showOutcome(std::size_t hiddenCount, const std::string& note)
{
    clearOutcome(note);
    const QString text = hiddenCount == 1 ? tr("1 change hidden") : tr("%1 changes hidden").arg(countText(hiddenCount));
    m_hidden->setText(filter().empty() ? QString() : text);
}

BackgroundJob::Work ChangeFilterBar::showingErrors(BackgroundJob::Work work, std::function<void()> onError)
{
    return [this, work = std::move(work),
            onError = std::move(onError)](const std::stop_token& stop) -> BackgroundJob::Finish {
        try {
            return work(stop);
        } catch (const QueryError& error) {
            return [this, error, onError] {
                showError(error);
                onError();
            };
        }
    };
}

void ChangeFilterBar::showError(const QueryError& error)
{
    showQueryError(*m_error, m_line->text().toStdString(), error);
    m_note->hide();
    m_hidden->clear();
}

} // namespace orrery
