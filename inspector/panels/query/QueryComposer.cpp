#include "inspector/panels/query/QueryComposer.h"

#include "inspector/panels/query/ConditionComposer.h"
#include "inspector/panels/query/EntityWord.h"
#include "inspector/panels/query/SelectComposer.h"
#include "inspector/panels/query/TermComposer.h"
#include "inspector/sdk/Session.h"
#include "inspector/sdk/ValueText.h"

#include <QLineEdit>
#include <QScrollBar>
#include <QVBoxLayout>

namespace orrery {
namespace {

/// Owns what its chips point into.
class ComposerSheet final : public QWidget {
public:
    QuerySyntax query;
    SnapshotPtr world;
};

QWidgetList focusableChips(const QWidget& sheet)
{
    QWidgetList chips = sheet.findChildren<QWidget*>();
    chips.removeIf([](const QWidget* chip) { return chip->focusPolicy() == Qt::NoFocus; });
    return chips;
}

} // namespace

QueryComposer::QueryComposer(const Session& session) : m_session(session)
{
    setObjectName("queryComposer");
    setAccessibleName(tr("Query composer"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    setMaximumHeight(0);
}

void QueryComposer::setQuery(const QuerySyntax& query, SnapshotPtr world)
{
    const int scrolled = verticalScrollBar()->value();
    qsizetype focused = -1;
    // One of the old chips may be what is calling.
    if (QWidget* old = widget()) {
        focused = focusableChips(*old).indexOf(window()->focusWidget());
        for (const QObject* part : old->children())
            part->disconnect(this);
        for (QLineEdit* line : old->findChildren<QLineEdit*>())
            line->blockSignals(true); // Losing the focus would make it write to a part that may be gone.
        takeWidget();
        old->setParent(this);
        old->deleteLater();
    }
    auto* sheet = new ComposerSheet;
    sheet->query = query;
    sheet->world = std::move(world);
    auto* terms = new TermComposer(sheet->query.terms, sheet->world->schema(), [this] { return selectedEntity(); });
    auto* conditions = new ConditionComposer(m_session, sheet->query);
    auto* select = new SelectComposer(m_session, sheet->query);

    auto* layout = new QVBoxLayout(sheet);
    layout->setContentsMargins(4, 4, 4, 2);
    layout->setSpacing(4);
    for (ComposerPart* part : std::initializer_list<ComposerPart*>{terms, conditions, select}) {
        layout->addWidget(part);
        if (part->layout()->count() == 0)
            part->hide();
        connect(part, &ComposerPart::changed, this, [this, sheet] { Q_EMIT composed(toQt(toText(sheet->query))); });
        connect(part, &ComposerPart::refused, this, &QueryComposer::refused);
    }
    for (QWidget* adder : QWidgetList{conditions->makeAdder()} + select->makeAdders())
        terms->layout()->addWidget(adder);
    setWidget(sheet);
    fitHeight();
    verticalScrollBar()->setValue(scrolled);
    if (const QWidgetList chips = focusableChips(*sheet); focused >= 0)
        chips[std::min(focused, chips.size() - 1)]->setFocus();
}

std::string QueryComposer::selectedEntity() const
{
    const WorldView& world = m_session.world();
    return world.isAlive(m_session.current()) ? entityWord(world, m_session.current()) : std::string();
}

void QueryComposer::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    fitHeight();
}

/// It scrolls where the panel has less room.
QSize QueryComposer::sizeHint() const
{
    return {0, maximumHeight()};
}

QSize QueryComposer::minimumSizeHint() const
{
    return {0, std::min(fontMetrics().height() * 3, maximumHeight())};
}

void QueryComposer::fitHeight()
{
    if (!widget())
        return;
    const int tallest = fontMetrics().height() * 13;
    const int narrowest = widget()->minimumSizeHint().width();
    const int scrollBar = narrowest > width() ? horizontalScrollBar()->sizeHint().height() : 0;
    const int needed = widget()->heightForWidth(std::max(width(), narrowest)) + scrollBar;
    setMaximumHeight(std::min(needed, tallest));
    // A scroll bar that has once appeared could stay, since the chips wrap around it.
    setVerticalScrollBarPolicy(height() < needed ? Qt::ScrollBarAsNeeded : Qt::ScrollBarAlwaysOff);
}

} // namespace orrery
