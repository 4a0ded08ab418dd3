#include "inspector/panels/causes/CausesPanel.h"

#include "inspector/analysis/causes/CauseTree.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {
namespace {

/// An event is gone by the next frame, so no question can start from one.
bool canFollowFrom(const CauseLine& line, const RecordedMoment& world)
{
    const TypeId type = line.cause.subject.field.type;
    return line.cause.depth != 0 && line.cause.basis != CausedValue::Basis::NoSystem && world.knows(type) &&
           world.schema()[type].role != Role::Event;
}

} // namespace

CausesPanel::CausesPanel(Session& session)
    : Panel(session), m_title(makePlainLabel("causesTitle")),
      m_back(makeAction(*this, "left", tr("Back to the Question Before"), {},
                        [this] {
                            m_questions.pop_back();
                            ask(std::nullopt, true);
                        })),
      m_follow(makeAction(*this, "why", tr("Follow From Here"), {}, [this] { followFrom(*m_clicked); })),
      m_again(makeAction(*this, "", tr("Ask at This Moment"), {},
                         [this] { ask(Asked{m_questions.back().subject}, true); })),
      m_view(new OutlineView(
          session, "causes", tr("Causes of the value"),
          {tr("Field"), tr("Value"), tr("Link"), tr("Frame"), tr("Set by"), tr("Where")},
          {"", QString(20, '0'), tr("inferred: as large as the change"), "000000", QString(18, '0'), ""})),
      m_job(errorReporter())
{
    m_job.setTitle(tr("Looking for the causes"), [this] { ask(std::nullopt); });
    addTitleAction(m_back);
    addTitleAction(widgetAction(*this, m_title));
    addTitleAction(widgetAction(*this, makeTextButton(m_follow)));
    addTitleAction(widgetAction(*this, makeTextButton(m_again)));
    column().addWidget(m_view, 1);

    connect(&session, &Session::worldOpened, this, [this] { ask(std::nullopt); });
    // Its page lies beside Blame's, so turning to it asks about the same field.
    connect(&session, &Session::placeRequested, this, [this](const Place& place) {
        if (place.panel == "blame")
            goTo(place);
    });
}

void CausesPanel::goTo(const Place& place)
{
    if (place.field)
        ask(Asked{*place.field});
}

void CausesPanel::ask(std::optional<Asked> asked, bool followsOn)
{
    m_job.cancel();
    if (!followsOn)
        m_questions.clear();
    if (asked)
        m_questions.push_back(std::move(*asked));
    m_isSearched = false;
    m_clicked.reset();
    requestRefresh();
}

void CausesPanel::refresh()
{
    const Moment& moment = session().moment();
    // What was asked of another future no longer holds.
    const auto isGone = [&](const Asked& asked) {
        return asked.moment ? !moment.timeline.holds(*asked.moment) : !moment.world->knows(asked.subject.field.type);
    };
    if (!m_questions.empty() && isGone(m_questions.back())) {
        m_job.cancel();
        m_questions.clear();
        m_clicked.reset();
    }
    if (m_questions.empty()) {
        m_title->clear();
        m_view->showRows({}, tr("To see why a field has its value, click who set it in the Selection."));
    } else if (!std::exchange(m_isSearched, true)) {
        search(m_questions.back());
    }
    constexpr int linesForAChain = 12;
    setMinimumHeight(m_questions.empty() ? 0
                                         : std::min(linesForAChain * fontMetrics().height(), window()->height() / 3));
    m_back->setEnabled(m_questions.size() > 1);
    m_follow->setEnabled(m_clicked && canFollowFrom(*m_clicked, *moment.timeline.back()));
    m_again->setEnabled(!m_questions.empty() && m_questions.back().moment != moment.recorded()->id());
}

void CausesPanel::search(Asked& asked)
{
    const Moment& moment = session().moment();
    const MomentId id = asked.moment.value_or(moment.recorded()->id());
    asked.moment = id;
    m_title->clear();
    m_view->showRows({}, tr("Searching…"));
    m_job.restart([this, &catalog = session().catalog(), timeline = moment.timeline, subject = asked.subject,
                   id](const std::stop_token& stop) {
        const std::size_t index = timeline.indexAt(id.position);
        const std::vector<CausedValue> causes =
            findCauses(catalog, timeline, index, subject, {.most = 400, .followsRepeats = false, .stop = stop});
        const auto tree = std::make_shared<const CauseLine>(causeTree(timeline, index, causes));
        const bool isInferred = std::ranges::count(causes, CausedValue::Basis::Inferred, &CausedValue::basis) != 0;
        return [this, tree, isInferred, when = momentText(*timeline[index])] {
            m_title->setText(tr("%1 at %2").arg(tree->field, when));
            // Inferred inputs are many, and opening theirs too would bury the likeliest.
            m_view->setOpenDepth(isInferred && tree->cause.basis != CausedValue::Basis::Replayed ? 1 : 6);
            m_view->showRows(OutlineRow().withChildren({rowOf(tree)}));
        };
    });
}

void CausesPanel::followFrom(const CauseLine& line)
{
    const Timeline& timeline = session().moment().timeline;
    ask(Asked{line.cause.subject, timeline.factsAt(timeline.indexAt(line.cause.change.position))->id()}, true);
}

OutlineRow CausesPanel::rowOf(const std::shared_ptr<const CauseLine>& line)
{
    const CausedValue& cause = line->cause;
    OutlineRow row{.cells = {line->field, line->value, line->link, line->frame, line->author, line->source},
                   .entity = cause.subject.entity};
    row.onClick = [this, line] {
        m_clicked = line;
        if (line->cause.subject.entity.isNull())
            session().pick({Picked::Kind::Resources});
        session().submit(request::Seek{line->cause.change.position});
        requestRefresh();
    };
    if (cause.depth == 0)
        row.tone = OutlineRow::Tone::Heading;
    else if (cause.basis == CausedValue::Basis::Repeat)
        row.tone = OutlineRow::Tone::Muted;
    if (canFollowFrom(*line, *session().moment().timeline.back())) {
        row.actions.emplace_back(m_follow->text(), [this, line] { followFrom(*line); });
        row.actions.emplace_back(tr("Show All Its Changes"),
                                 [this, line] { session().show({.panel = "blame", .field = line->cause.subject}); });
    }
    if (cause.basis == CausedValue::Basis::Replayed) {
        row.actions.emplace_back(tr("Show the Script"), [this, line] {
            session().show({.panel = "script", .system = toQt(line->cause.change.author.system)});
        });
    }
    return row.withChildren(line->inputs.size(),
                            [this, line](std::size_t i) { return rowOf({line, &line->inputs[i]}); });
}

} // namespace orrery
