#include "inspector/panels/problems/ProblemsPanel.h"

#include "inspector/files/WorldFiles.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/DeathLink.h"
#include "inspector/widgets/OutlineView.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTextBlock>
#include <QToolButton>
#include <QVBoxLayout>

namespace orrery {
namespace {

QString problemHeading(Problem::Kind kind)
{
    const std::array headings = {ProblemsPanel::tr("Unreadable parts of the file"),
                                 ProblemsPanel::tr("Duplicate ids"),
                                 ProblemsPanel::tr("Parent cycles"),
                                 ProblemsPanel::tr("Missing parents"),
                                 ProblemsPanel::tr("Parent and Children disagree"),
                                 ProblemsPanel::tr("Dangling references"),
                                 ProblemsPanel::tr("Values that do not fit their type"),
                                 ProblemsPanel::tr("NaN and infinity"),
                                 ProblemsPanel::tr("Systems that match nothing"),
                                 ProblemsPanel::tr("Writes that are overwritten unread"),
                                 ProblemsPanel::tr("Reads that are a frame late"),
                                 ProblemsPanel::tr("Declared writes that change nothing"),
                                 ProblemsPanel::tr("Components that come and go in every frame")};
    return headings[static_cast<std::size_t>(kind)];
}

QString locationText(const QString& path, TextPlace place)
{
    return QString("%1:%2:%3").arg(path, QString::number(place.line), QString::number(place.column));
}

QString placeText(const PlacedProblem& placed)
{
    return (placed.place ? locationText({}, *placed.place) : QString()) + ": " + toQt(placed.problem.message);
}

/// Null if the file can no longer be read; the problems are then listed without lines.
std::shared_ptr<const FileIndex> indexOfFile(const Catalog& catalog, const FileBehind& file,
                                             const std::stop_token& stop)
{
    try {
        return file.path.isEmpty()
                   ? nullptr
                   : loadWorld(catalog, file.path, {.schema = file.schema, .stop = stop, .makesIndex = true}).index;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        return nullptr;
    }
}

/// Control characters are spelled out, but lines stay lines.
QString printableLines(std::string_view text)
{
    QStringList lines = toQt(text).replace('\t', ' ').split('\n');
    for (QString& line : lines)
        line = toQt(printable(line.toStdString()));
    return lines.join('\n');
}

} // namespace

ProblemsPanel::ProblemsPanel(Session& session)
    : Panel(session), m_view(new OutlineView(session, "problems", tr("Problems"), {tr("Where"), tr("Line"), tr("What")},
                                             {QString(28, '0'), "00000", ""})),
      m_skipped(makeHintLabel("problemsSkipped")), m_location(makePlainLabel("problemLocation")),
      m_excerpt(new QPlainTextEdit),
      m_replay(makeTextButton(makeAction(*this, "play", tr("Run Its Scripts for Hints"), {},
                                         [this] {
                                             m_mayReplay = true;
                                             m_hintedUpTo.reset();
                                             findFlowHints();
                                         }))),
      m_job(errorReporter()), m_countJob(errorReporter()), m_hintJob(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    m_hintJob.giveWay();
    m_view->setOpenDepth(2);
    m_replay->hide();
    m_location->setWordWrap(true);
    m_excerpt->setObjectName("problemExcerpt");
    m_excerpt->setAccessibleName(tr("The file around the problem"));
    m_excerpt->setReadOnly(true);
    m_excerpt->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_excerpt->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_excerpt->setMaximumHeight(m_excerpt->fontMetrics().lineSpacing() * 7);
    column().addWidget(m_view, 1);
    column().addWidget(m_skipped);
    column().addWidget(m_replay, 0, Qt::AlignLeft);
    column().addWidget(m_location);
    column().addWidget(m_excerpt);
    const auto forgetFile = [this] {
        m_job.cancel();
        m_countJob.cancel();
        m_index.reset();
        m_counted = {};
        m_location->hide();
        m_excerpt->hide();
        requestRefresh();
        count();
    };
    forgetFile();
    connect(&session, &Session::fileChanged, this, forgetFile);
    connect(&session, &Session::statusChanged, this, &ProblemsPanel::count);
    connect(&session, &Session::momentChanged, this, &ProblemsPanel::count);
    for (const auto signal : {&Session::statusChanged, &Session::momentChanged})
        connect(&session, signal, this, &ProblemsPanel::findFlowHints);
    connect(&session, &Session::worldOpened, this, [this] {
        m_hintJob.cancel();
        m_hintedUpTo.reset();
        m_flow = {};
        m_mayReplay = false;
        m_skipped->hide();
    });
}

void ProblemsPanel::findFlowHints()
{
    const Timeline& timeline = session().moment().timeline;
    if (m_hintedUpTo == timeline.back()->id())
        return;
    m_hintJob.cancel();
    if (m_hintedUpTo && !timeline.holds(*m_hintedUpTo))
        setFlowHints({});
    m_hintedUpTo.reset();
    if (session().status().playing)
        return;
    m_hintedUpTo = timeline.back()->id();
    // A recording may come from a stranger, so its scripts run only when the user says so.
    const bool mayReplay = m_mayReplay || session().moment().work;
    const auto isScript = [this](const SystemInfo& system) {
        return session().catalog().scriptKindOf(system) != nullptr;
    };
    const bool waits =
        !mayReplay && std::ranges::any_of(timeline.back()->state.schedule.arrangement->systems, isScript);
    m_replay->setVisible(waits);
    if (waits) {
        setFlowHints({.skipped = tr("Hints from the data flow need the recording's scripts to run again.")});
        return;
    }
    m_hintJob.restart([this, timeline, mayReplay, &catalog = session().catalog()](const std::stop_token& stop) {
        const Catalog withoutScripts;
        FlowHints finder(mayReplay ? catalog : withoutScripts, {}, stop);
        finder.addLatestOf(timeline);
        return [this, found = finder.findings()] { setFlowHints(found); };
    });
}

void ProblemsPanel::setFlowHints(FlowFindings found)
{
    showHint(*m_skipped, found.skipped.toStdString());
    if (found.hints.empty() && m_flow.hints.empty() && found.hadRows == m_flow.hadRows)
        return;
    m_flow = std::move(found);
    m_counted = {};
    count();
    requestRefresh();
}

FlowFindings ProblemsPanel::flowHintsOnShow() const
{
    FlowFindings found = m_flow;
    std::erase_if(found.hints,
                  [this](const Problem& hint) { return hint.field && !session().world().knows(hint.field->type); });
    return found;
}

/// Also while the panel is hidden, so that the status bar can point to it.
void ProblemsPanel::count()
{
    const SnapshotPtr& world = session().moment().world;
    const Definitions definitions = session().definitions();
    if (session().status().playing || (m_counted.first.lock() == world && m_counted.second == definitions))
        return;
    m_counted = {world, definitions};
    m_countJob.restart([this, world, definitions, unread = session().fileBehind().damageCount,
                        flow = flowHintsOnShow()](const std::stop_token& stop) {
        std::vector<Problem> problems = findProblems(*world, definitions, stop);
        flow.applyTo(problems);
        const auto hints =
            static_cast<std::size_t>(std::ranges::count(problems, Problem::Level::Hint, &Problem::level));
        return [this, hints, errors = unread + problems.size() - hints] {
            Q_EMIT session().problemsCounted(errors, hints);
        };
    });
}

void ProblemsPanel::refresh()
{
    const FileBehind file = session().fileBehind();
    m_job.refresh([this, file, world = session().moment().world, definitions = session().definitions(),
                   &catalog = session().catalog(), flow = flowHintsOnShow(),
                   known = file == m_indexed ? m_index : nullptr](const std::stop_token& stop) {
        std::vector<Problem> problems = findProblems(*world, definitions, stop);
        flow.applyTo(problems);
        // Lines cost a second reading of the file, so they wait until there is something to point at.
        const auto index =
            known || (problems.empty() && file.damageCount == 0) ? known : indexOfFile(catalog, file, stop);
        const FindingsPtr findings = freedInBackground(
            Findings{world, file.path, index, placeProblems(std::move(problems), *world, index.get(), stop)});
        return [this, file, findings] {
            m_indexed = file;
            m_index = findings->index;
            showFindings(findings);
        };
    });
}

void ProblemsPanel::showFindings(const FindingsPtr& findings)
{
    const std::vector<PlacedProblem>& all = findings->problems;
    std::vector<OutlineRow> errors;
    std::vector<OutlineRow> hints;
    for (auto first = all.begin(); first != all.end();) {
        const auto groupOf = [](const PlacedProblem& one) { return std::pair(one.problem.kind, one.problem.level); };
        const auto last = std::ranges::upper_bound(all, groupOf(*first), {}, groupOf);
        const bool isHint = first->problem.level == Problem::Level::Hint;
        const QString heading = problemHeading(first->problem.kind);
        const auto size = static_cast<std::size_t>(last - first);
        std::vector<OutlineRow>& groups = isHint ? hints : errors;
        groups.push_back(
            OutlineRow::heading(isHint ? tr("%1: hints").arg(heading) : heading, size)
                .withChildren(size, [this, findings, start = static_cast<std::size_t>(first - all.begin())](
                                        std::size_t i) { return rowFor(findings, start + i); }));
        groups.back().icon = isHint ? namedIcon("why") : namedIcon("warning", errorColor());
        first = last;
    }
    std::ranges::move(hints, std::back_inserter(errors));
    m_view->showRows(OutlineRow().withChildren(std::move(errors)), tr("No problems found."));
    if (std::ranges::none_of(all, [this](const PlacedProblem& one) { return placeText(one) == m_placeOnShow; })) {
        m_location->hide();
        m_excerpt->hide();
    }
}

OutlineRow ProblemsPanel::rowFor(const FindingsPtr& findings, std::size_t position)
{
    const Problem& problem = findings->problems[position].problem;
    const std::optional<TextPlace> place = findings->problems[position].place;
    QStringList where;
    if (!problem.entity.isNull())
        where << referenceText(*findings->world, problem.entity);
    if (!problem.evidence.empty() && !problem.system.empty())
        where << toQt(printable(problem.system)) + ':';
    if (problem.field)
        where << toQt(printable(problem.field->text(findings->world->schema())));
    if (where.isEmpty())
        where << toQt(
            printable(problem.system.empty() ? QFileInfo(findings->path).fileName().toStdString() : problem.system));
    OutlineRow row{
        .cells = {where.join(' '), place ? QString::number(place->line) : QString(), toQt(printable(problem.message))},
        .tone = problem.level == Problem::Level::Hint ? OutlineRow::Tone::Muted : OutlineRow::Tone::Plain,
        .entity = problem.entity,
        .onClick = [this, findings, position] { showPlace(*findings, findings->problems[position]); }};
    if (const Entity dead = deadTargetOf(session().moment(), problem); !dead.isNull())
        row.onClick = [this, dead] { goToDeath(session(), dead); };
    row.withChildrenOf(problem.evidence, [this](const Problem::Evidence& one) {
        return OutlineRow{.cells = {tr("Frame %1").arg(one.frame), "", toQt(printable(one.text))},
                          .entity = one.entity,
                          .onClick = [this, at = one.position] { session().submit(request::Seek{at}); }};
    });
    if (problem.kind == Problem::Kind::OverwrittenWrite || problem.kind == Problem::Kind::LateRead) {
        row.actions.emplace_back(tr("Does Order Matter?"), [this, system = toQt(problem.system)] {
            session().show({.panel = "order", .system = system});
        });
    }
    if (place) {
        row.actions.emplace_back(tr("Copy Location"), [text = locationText(findings->path, *place)] {
            QGuiApplication::clipboard()->setText(text);
        });
    }
    if (!problem.system.empty())
        row.actions.emplace_back(tr("Explain"), [this, system = toQt(problem.system)] {
            session().show({.panel = "explain", .system = system});
        });
    if (problem.note) {
        row.actions.emplace_back(
            tr("Accept as It Is Now"),
            [this, change = edit::DismissNote{problem.entity, *problem.note}] { session().apply(change); });
    }
    return row;
}

void ProblemsPanel::showPlace(const Findings& findings, const PlacedProblem& placed)
{
    m_placeOnShow = placeText(placed);
    const QString text =
        placed.place ? QFileInfo(findings.path).fileName() + m_placeOnShow : toQt(placed.problem.message);
    m_location->setText(toQt(printable(text.toStdString())));
    m_location->show();
    m_excerpt->setVisible(placed.place.has_value());
    if (!placed.place)
        return;
    const auto [lines, offset] = findings.index->excerptAround(*placed.place);
    m_excerpt->setPlainText(printableLines(lines).chopped(1));
    QTextCursor cursor = m_excerpt->textCursor();
    cursor.setPosition(static_cast<int>(printableLines(std::string_view(lines).substr(0, offset)).size()));
    QTextEdit::ExtraSelection mark{cursor, {}};
    // Up to the next comma, which is mostly a key and its value.
    const QString part = cursor.block().text().mid(cursor.positionInBlock());
    mark.cursor.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor,
                             static_cast<int>(part.left(part.indexOf(',', 1)).size()));
    mark.format.setBackground(changedColor());
    mark.format.setFontUnderline(true);
    m_excerpt->setExtraSelections({mark});
    column().activate();
    for (const int position : {mark.cursor.position(), cursor.position()}) {
        cursor.setPosition(position);
        m_excerpt->setTextCursor(cursor);
    }
}

} // namespace orrery
