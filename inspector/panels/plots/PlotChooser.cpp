#include "inspector/panels/plots/PlotChooser.h"

#include "ecs/base/Named.h"
#include "inspector/files/PlotList.h"
#include "inspector/sdk/ValueText.h"

#include <QInputDialog>

namespace orrery {
namespace {

SavedPlot newPlotAmong(const std::vector<SavedPlot>& plots)
{
    for (std::size_t number = plots.size() + 1;; ++number) {
        if (const std::string name = PlotChooser::tr("Plot %1").arg(number).toStdString();
            !detail::findNamed(plots, name))
            return {name, {}};
    }
}

} // namespace

PlotChooser::PlotChooser(Session& session) : m_session(session), m_list(PlotList::of(session))
{
    setObjectName("plotChoice");
    setAccessibleName(tr("Plot"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(14);
    showPlots();
    connect(&m_list, &PlotList::changed, this, &PlotChooser::showPlots);
    connect(this, &QComboBox::activated, this, [this](int index) {
        m_current = static_cast<std::size_t>(index);
        Q_EMIT plotChanged();
    });
    connect(&session, &Session::renamed, this, [this] { m_earlier.clear(); }); // They have the old names.
    connect(&session, &Session::worldOpened, this, [this] {
        m_earlier.clear();
        m_current = 0;
        showPlots();
    });
}

std::vector<SavedPlot> PlotChooser::plots() const
{
    return m_list.plots().empty() ? std::vector{newPlotAmong({})} : m_list.plots();
}

std::vector<std::string> PlotChooser::queries() const
{
    return m_current < m_list.plots().size() ? m_list.plots()[m_current].queries : std::vector<std::string>();
}

void PlotChooser::setQueries(std::vector<std::string> queries)
{
    std::vector<SavedPlot> all = plots();
    all[m_current].queries = std::move(queries);
    change(std::move(all), m_current);
}

void PlotChooser::addPlot()
{
    std::vector<SavedPlot> all = plots();
    const std::size_t added = all.size();
    all.push_back(newPlotAmong(all));
    change(std::move(all), added);
}

void PlotChooser::askForName()
{
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Rename Plot"));
    dialog->setLabelText(tr("Name:"));
    dialog->setTextValue(toQt(plots()[m_current].name));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& typed) {
        if (typed.trimmed().isEmpty())
            return;
        std::vector<SavedPlot> all = plots();
        all[m_current].name = typed.trimmed().toStdString();
        change(std::move(all), m_current);
    });
    dialog->open();
}

void PlotChooser::removePlot()
{
    std::vector<SavedPlot> all = plots();
    all.erase(all.begin() + static_cast<std::ptrdiff_t>(m_current));
    change(std::move(all), m_current);
}

void PlotChooser::undo()
{
    if (m_earlier.empty())
        return;
    Choice earlier = std::move(m_earlier.back());
    m_earlier.pop_back();
    m_current = earlier.current;
    m_session.apply(edit::SetPlots{std::move(earlier.plots)});
}

void PlotChooser::change(std::vector<SavedPlot> plots, std::size_t current)
{
    if (plots == std::vector{newPlotAmong({})})
        plots.clear();
    if (plots == m_list.plots())
        return;
    m_earlier.push_back({m_list.plots(), std::exchange(m_current, current)});
    m_session.apply(edit::SetPlots{std::move(plots)});
}

void PlotChooser::showPlots()
{
    const std::vector<SavedPlot> all = plots();
    m_current = std::min(m_current, all.size() - 1);
    clear();
    for (const SavedPlot& plot : all)
        addItem(toQt(printable(plot.name)));
    setCurrentIndex(static_cast<int>(m_current));
    Q_EMIT plotChanged();
}

} // namespace orrery
