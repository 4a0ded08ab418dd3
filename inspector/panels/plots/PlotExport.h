#pragma once

#include "inspector/files/Outputs.h"
#include "inspector/panels/plots/PlotPicture.h"

class QWidget;

namespace orrery {

/// A row for each frame that some series knows, whatever the zoom. What is not there or not known is an empty cell.
void writePlotAsCsv(const WorldView& world, const std::vector<PlottedSeries>& series, const TextSink& sink);

/// The chart as it is, with a legend and the notes under it.
QByteArray plotAsPng(QWidget& chart, const std::vector<PlottedSeries>& series, const QStringList& notes);

} // namespace orrery
