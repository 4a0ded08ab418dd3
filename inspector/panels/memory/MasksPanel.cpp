#include "inspector/panels/memory/MasksPanel.h"

#include "ecs/query/Explain.h"
#include "ecs/query/TextQuery.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/panels/memory/BitView.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/QueryErrorLabel.h"

#include <QLabel>
#include <QVBoxLayout>

namespace orrery {
namespace {

class MaskMaker {
public:
    MaskMaker(const SnapshotPtr& world, Definitions definitions, const std::stop_token& stop)
        : m_world(*world), m_definitions(definitions), m_stop(stop), m_picture(BitRows::ofLiving(world, select({})))
    {
    }

    BitRows make(const std::string& text, const Past& past) &&
    {
        const TextQuery query = compileQuery(m_world, text, past);
        Filter soFar;
        for (const QueryPart& part : query.parts) {
            addPart(part, 0);
            soFar.operands.push_back(part.filter);
            if (&part != &query.parts.front() && &part != &query.parts.back())
                add(MasksPanel::tr("= all so far"), soFar, {.style = BitRow::Style::Result});
        }
        add(MasksPanel::tr("= matches"), soFar, {.style = BitRow::Style::Result});
        return std::move(m_picture);
    }

private:
    [[nodiscard]] RowSet select(const Filter& filter) const
    {
        return selectRows(m_world, filter, m_definitions, m_stop);
    }

    void add(const QString& label, const Filter& filter, BitRow look)
    {
        look.label = toQt(printable(label.toStdString()));
        look.bits = select(filter);
        m_picture.add(std::move(look));
    }

    void addPart(const QueryPart& part, int depth)
    {
        for (const QueryPart& operand : part.operands)
            addPart(operand, depth + 1);
        BitRow look{.depth = depth};
        if (part.type && part.type != intrinsic::alive)
            look.color = typeColor(m_world.schema(), *part.type);
        add(toQt(part.text), part.filter, std::move(look));
    }

    const Snapshot& m_world;
    Definitions m_definitions;
    const std::stop_token& m_stop;
    BitRows m_picture;
};

QString matchText(const Snapshot& world, Entity entity, const std::string& query, const Past& past)
{
    Explanation explanation;
    try {
        explanation = explain(world, entity, query, past);
    } catch (const QueryError& error) {
        return ": " + toQt(printable(error.what()));
    }
    const bool matches = explanation.matches().value_or(false);
    QStringList parts{matches ? MasksPanel::tr(" matches") : MasksPanel::tr(" does not match")};
    for (const Verdict& term : explanation.terms) {
        if (matches || term.passed == false)
            parts << toQt(term.text + ": " + term.detail);
    }
    return parts.join(" · ");
}

} // namespace

MasksPanel::MasksPanel(Session& session)
    : Panel(session), m_error(makeQueryErrorLabel("maskError")), m_caption(makeCaption("maskCaption")),
      m_view(new BitView(session, *m_caption, tr("Point at a column; the wheel zooms."))), m_job(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    m_view->setObjectName("maskRows");
    m_view->setAccessibleName(tr("Query masks"));
    column().addWidget(m_error);
    column().addWidget(m_view, 1);
    column().addWidget(m_caption);
    setFocusProxy(m_view);
    connect(&session, &Session::worldOpened, this, [this] { m_job.cancel(); });
    connect(&session, &Session::shownQueryChanged, this, &MasksPanel::requestRefresh);
}

void MasksPanel::refresh()
{
    m_job.refresh([this, world = session().moment().world, query = session().shownQuery(),
                   past = freedInBackground(session().moment().past()), // It may be the last to hold a history.
                   definitions = session().definitions()](const std::stop_token& stop) -> BackgroundJob::Finish {
        try {
            return [this, query, past,
                    picture = std::make_shared<BitRows>(MaskMaker(world, definitions, stop).make(query, *past))] {
                m_error->hide();
                m_view->showRows(picture, [query, past](const Snapshot& shown, Entity entity) {
                    return matchText(shown, entity, query, *past);
                });
            };
        } catch (const NoAnswer& error) {
            return [this, query, error] {
                m_view->showRows(std::make_shared<BitRows>(), {});
                m_caption->clear();
                showQueryError(*m_error, query, error);
            };
        } catch (const QueryError& error) {
            return [this, cause = toQt(printable(error.what()))] {
                m_error->hide();
                m_view->showRows(std::make_shared<BitRows>(), {});
                m_caption->setText(tr("The query has a mistake: %1").arg(cause));
            };
        }
    });
}

} // namespace orrery
