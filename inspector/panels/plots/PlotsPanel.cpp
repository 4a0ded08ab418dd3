#include "inspector/panels/plots/PlotsPanel.h"

#include "inspector/panels/plots/PlotChart.h"
#include "inspector/panels/plots/PlotChooser.h"
#include "inspector/panels/plots/PlotExport.h"
#include "inspector/panels/plots/PlotLegend.h"
#include "inspector/panels/plots/PlotText.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/PlotDrops.h"
#include "inspector/widgets/QueryLine.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>

namespace orrery {
namespace {

using SeriesByText = std::map<std::string, QuerySeriesPtr>;

/// Brings `read` up to date, and drops from it what the plot no longer has.
std::vector<QuerySeriesPtr> readPlot(SeriesByText& read, const std::vector<std::string>& queries,
                                     const Timeline& timeline, Definitions definitions, const std::stop_token& stop)
{
    std::erase_if(read, [&queries](const auto& entry) { return std::ranges::count(queries, entry.first) == 0; });
    std::vector<QuerySeriesPtr> all;
    all.reserve(queries.size());
    for (const std::string& query : queries) {
        QuerySeriesPtr& known = read[query];
        if (!known || !known->isOf(timeline, definitions)) {
            QuerySeries series = known ? *known : QuerySeries(query);
            series.extend(timeline, definitions, stop);
            known = freedInBackground(std::move(series));
        }
        all.push_back(known);
    }
    return all;
}

QStringList notesOnPlot(const std::vector<QuerySeriesPtr>& queries, const Timeline& timeline)
{
    QStringList lines;
    for (const QuerySeriesPtr& query : queries) {
        if (const QStringList notes = query->notes(); !notes.isEmpty())
            lines.insert(query->hasFailed() ? 0 : lines.size(),
                         (queries.size() == 1 ? QString() : toQt(printable(query->text())) + ": ") + notes.join(' '));
    }
    if (!queries.empty() && timeline.firstUnbroken() != 0)
        lines << PlotsPanel::tr("%1, so some frames may not be known.").arg(gapText(timeline));
    return lines;
}

} // namespace

PlotsPanel::PlotsPanel(Session& session)
    : Panel(session), m_chooser(new PlotChooser(session)), m_chart(new PlotChart(session)),
      m_line(new QueryLine(session)), m_legend(new PlotLegend(session)), m_notes(makeCaption("plotNotes")),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, pictureShare);
    m_job.setTitle(tr("Reading the plot's values"), [this] {
        m_isGivenUp = true;
        showNotes();
    });
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusProxy(m_line);
    m_line->setObjectName("plotText");
    m_line->setAccessibleName(tr("What to add to the plot"));
    m_line->setPlaceholderText("Velocity select mean(length(Velocity))");
    m_line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_chart->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_notes->hide();
    auto* side = new QVBoxLayout;
    side->setSpacing(2);
    side->addWidget(m_line);
    side->addWidget(m_legend, 1);
    side->addWidget(m_notes);
    // In the timeline's proportions, so that a frame lies under its bar.
    auto* row = new QHBoxLayout;
    row->addWidget(m_chart, 3);
    row->addLayout(side, 2);
    column().addLayout(row, 1);
    addControls();
    for (QWidget* target : std::array<QWidget*, 3>{this, m_chart->viewport(), m_line})
        acceptPlotDrops(*target, session);

    connect(m_chooser, &PlotChooser::plotChanged, this, &PlotsPanel::followPlot);
    connect(m_chart, &PlotChart::lookChanged, this, &PlotsPanel::requestRefresh, Qt::QueuedConnection);
    connect(m_legend, &PlotLegend::hiddenChanged, this, &PlotsPanel::requestRefresh);
    connect(m_legend, &PlotLegend::editWanted, this, &PlotsPanel::beginEditing);
    connect(m_legend, &PlotLegend::removalWanted, this, &PlotsPanel::remove);
    connect(m_line, &QLineEdit::returnPressed, this, [this] {
        if (add(m_line->text()))
            m_line->clear();
    });
    connect(m_line, &QLineEdit::textEdited, this, [this] {
        m_refusal.clear();
        showNotes();
    });
    connect(&session, &Session::worldOpened, this, [this] {
        m_shown.clear();
        m_legend->showQueries({});
        m_chart->showPicture(std::make_shared<const PlotPicture>(), {});
        m_job.restart([this](const std::stop_token&) { // Even while it is out of sight.
            m_read.clear();
            return [] {};
        });
    });
}

void PlotsPanel::addControls()
{
    addTitleAction(widgetAction(*this, m_chooser));
    addTitleAction(makeAction(*this, "add", tr("New Plot"), {}, [this] {
        m_chooser->addPlot();
        m_line->setFocus();
    }));
    addTitleAction(makeAction(*this, "edit", tr("Rename Plot…"), {}, [this] { m_chooser->askForName(); }));
    addTitleAction(makeAction(*this, "trash", tr("Remove Plot"), {}, [this] { m_chooser->removePlot(); }));
    m_undo = makeAction(*this, "undo", tr("Undo the Last Change of Plots"), {}, [this] { m_chooser->undo(); });
    m_undo->setEnabled(false);
    addTitleAction(m_undo);
    addTitleAction(
        makeAction(*m_chart, "fit", tr("Show the Whole Run"), {}, [this] { FrameAxis::of(session()).showWholeRun(); }));

    auto* exports = new QAction(namedIcon("save"), tr("Export Plot"), this);
    auto* menu = new QMenu(this);
    menu->addAction(makeAction(*m_chart, "", tr("Export as CSV…"), {}, [this] { exportCsv(); }));
    menu->addAction(makeAction(*m_chart, "", tr("Export as PNG…"), {}, [this] { exportPng(); }));
    exports->setMenu(menu);
    addTitleAction(exports);
    m_chart->setContextMenuPolicy(Qt::ActionsContextMenu);

    makeAction(*m_line, "", tr("Cancel"), Qt::Key_Escape, [this] {
        m_line->hideCompletions();
        endEditing();
    });
}

void PlotsPanel::goTo(const Place& place)
{
    if (!place.query)
        return;
    endEditing();
    if (!add(*place.query))
        m_line->setText(*place.query);
}

bool PlotsPanel::add(const QString& text)
{
    const std::string typed = text.trimmed().toStdString();
    try {
        std::vector<std::string> queries = m_chooser->queries();
        const std::string query = typed.empty() ? "" : plottableQuery(session().moment(), typed);
        if (!query.empty() && std::ranges::count(queries, query) == 0) {
            if (const auto edited = std::ranges::find(queries, m_edited); edited != queries.end())
                *edited = query;
            else
                queries.push_back(query);
            m_chooser->setQueries(std::move(queries));
        }
        m_edited.reset();
        followPlot();
        return true;
    } catch (const QueryError& error) {
        m_refusal = toQt(printable(error.what()));
        if (m_line->text() == text)
            m_line->setCursorPosition(static_cast<int>(text.indexOf(text.trimmed()) +
                                                       toQt(std::string_view(typed).substr(0, error.offset())).size()));
        showNotes();
        return false;
    }
}

void PlotsPanel::beginEditing(const std::string& query)
{
    m_edited = query;
    m_line->setText(toQt(query));
    m_line->setFocus();
    showNotes();
}

void PlotsPanel::endEditing()
{
    if (std::exchange(m_edited, std::nullopt))
        m_line->clear();
    m_refusal.clear();
    showNotes();
}

void PlotsPanel::remove(const std::string& query, std::optional<std::size_t> column)
{
    std::vector<std::string> queries = m_chooser->queries();
    std::ranges::replace(queries, query, column ? withoutColumn(query, *column) : "");
    std::erase(queries, "");
    m_chooser->setQueries(std::move(queries));
}

void PlotsPanel::followPlot()
{
    m_job.cancel();
    m_isGivenUp = false;
    m_undo->setEnabled(m_chooser->canUndo());
    endEditing();
    requestRefresh();
}

void PlotsPanel::refresh()
{
    if (m_isGivenUp)
        return;
    FrameAxis& axis = FrameAxis::of(session());
    axis.followMoment();
    m_job.refresh([this, queries = m_chooser->queries(), timeline = session().moment().timeline,
                   definitions = session().definitions(), hidden = m_legend->hidden(), span = axis.span(),
                   columns = m_chart->columns()](const std::stop_token& stop) {
        const std::vector<QuerySeriesPtr> read = readPlot(m_read, queries, timeline, definitions, stop);
        const auto picture = std::make_shared<const PlotPicture>(PlotPicture::of(
            seriesOf(read, hidden), span, {timeline.front()->frame(), timeline.back()->frame()}, columns, stop));
        return [this, read, picture] {
            m_shown = read;
            m_legend->showQueries(read);
            m_chart->showPicture(picture, read.empty() ? tr("Drag a field here from the Selection or from a query's "
                                                            "results, or type what to plot and press Return.")
                                                       : QString());
            showNotes();
        };
    });
}

void PlotsPanel::showNotes()
{
    QStringList lines = notesOnPlot(m_shown, session().moment().timeline);
    if (m_isGivenUp)
        lines.prepend(tr("Reading was given up, so this is out of date. Return in the line above reads on."));
    if (m_edited)
        lines = QStringList{tr("Return replaces the query, and Escape leaves it as it is.")};
    if (!m_refusal.isEmpty())
        lines = QStringList{m_refusal};
    m_notes->setText(lines.join(' '));
    m_notes->setToolTip(plainToolTip(lines.join('\n')));
    m_notes->setHidden(lines.isEmpty());
    const QColor usual = m_edited ? mutedColor() : warningColor();
    setTextColor(*m_notes, m_refusal.isEmpty() ? usual : errorColor());
}

/// The file has every frame up to now, even if the chart has yet to.
void PlotsPanel::exportCsv()
{
    SeriesByText known;
    for (const QuerySeriesPtr& query : m_shown)
        known[query->text()] = query;
    Q_EMIT exportWanted(tr("Export Plot"), tr("CSV (*.csv)"),
                        [known, queries = m_chooser->queries(), timeline = session().moment().timeline,
                         definitions = session().definitions(), hidden = m_legend->hidden()](const TextSink& sink) {
                            SeriesByText read = known;
                            const std::vector<QuerySeriesPtr> all = readPlot(read, queries, timeline, definitions, {});
                            writePlotAsCsv(*timeline.back(), seriesOf(all, hidden), sink);
                            std::vector<std::string> warnings;
                            std::ranges::transform(notesOnPlot(all, timeline), std::back_inserter(warnings),
                                                   &QString::toStdString);
                            return warnings;
                        });
}

void PlotsPanel::exportPng()
{
    const QByteArray png =
        plotAsPng(*m_chart, seriesOf(m_shown, m_legend->hidden()), notesOnPlot(m_shown, session().moment().timeline));
    Q_EMIT exportWanted(tr("Export Plot"), tr("PNG (*.png)"), writerOf(png.toStdString()));
}

} // namespace orrery
