#include "app/window/PanelExports.h"

#include "app/window/Area.h"
#include "app/window/Workspace.h"
#include "inspector/files/Outputs.h"
#include "inspector/files/RowTables.h"
#include "inspector/panels/plots/PlotsPanel.h"
#include "inspector/panels/query/QueryResultModel.h"
#include "inspector/sdk/ValueText.h"

#include <QAbstractItemView>
#include <QBuffer>
#include <QMenu>

namespace orrery {
namespace {

bool isChart(const QWidget& widget)
{
    return widget.inherits("QChartView");
}

void noteIfEmpty(QMenu& menu)
{
    if (menu.isEmpty())
        menu.addAction(PanelExports::tr("None is in sight"))->setEnabled(false);
}

} // namespace

PanelExports::PanelExports(Workspace& workspace, Document& document, FileActions& files)
    : m_workspace(workspace), m_document(document), m_files(files)
{
}

void PanelExports::addTo(QMenu& menu)
{
    QMenu* tables = menu.addMenu(tr("Export Ta&ble as CSV"));
    connect(tables, &QMenu::aboutToShow, this, [this, tables] { listTables(*tables); });
    QMenu* pictures = menu.addMenu(tr("Export &Picture"));
    connect(pictures, &QMenu::aboutToShow, this, [this, pictures] { listPictures(*pictures); });
    const auto* plots = m_workspace.findChild<PlotsPanel*>();
    connect(plots, &PlotsPanel::exportWanted, this,
            [this](const QString& title, const QString& filter, const FileWriter& write) {
                m_files.askWhereToSave(title, {filter}, [this, write](const QString& path, std::size_t) {
                    m_document.exportFile(path, write);
                });
            });
    for (QWidget* widget : m_workspace.findChildren<QWidget*>()) {
        if (isChart(*widget) && !plots->isAncestorOf(widget)) { // A plot's picture needs its legend.
            widget->addAction(tr("Export as Picture…"), this, [this, widget] { exportPicture(*widget); });
            widget->setContextMenuPolicy(Qt::ActionsContextMenu);
        }
    }
}

void PanelExports::listTables(QMenu& menu)
{
    menu.clear();
    for (QAbstractItemView* view : m_workspace.findChildren<QAbstractItemView*>()) {
        if (view->isVisible() && !view->accessibleName().isEmpty())
            menu.addAction(view->accessibleName() + "…", view, [this, view] { exportTable(*view); });
    }
    if (auto* plots = m_workspace.findChild<PlotsPanel*>(); plots->isVisible())
        menu.addAction(tr("Values of the plot…"), plots, &PlotsPanel::exportCsv);
    noteIfEmpty(menu);
}

void PanelExports::listPictures(QMenu& menu)
{
    menu.clear();
    for (const Area* area : m_workspace.areas()) {
        for (const Area::Page& page : area->pages()) {
            if (page.panel->isVisible() && !page.panel->size().isEmpty())
                menu.addAction(plainMenuText(page.title.toStdString()) + "…", this,
                               [this, shown = page.panel] { exportPicture(*shown); });
        }
    }
    noteIfEmpty(menu);
}

/// What is saved is what was on show before the dialog opened, though the world may play on behind it.
void PanelExports::exportTable(QAbstractItemView& view)
{
    FileWriter write;
    if (const auto* query = qobject_cast<const QueryResultModel*>(view.model()); query && query->result().world) {
        write = [result = query->result()](const TextSink& sink) {
            result.writeCsv(sink);
            return std::vector<std::string>();
        };
    } else {
        std::string text;
        writeModelAsCsv(*view.model(), [&text](std::string_view piece) { text += piece; });
        write = writerOf(std::move(text));
    }
    m_files.askWhereToSave(tr("Export Table"), {tr("CSV (*.csv)")},
                           [this, write](const QString& path, std::size_t) { m_document.exportFile(path, write); });
}

void PanelExports::exportPicture(QWidget& widget)
{
    const qreal scale = std::max(2.0, widget.devicePixelRatio()); // Sharp enough for a slide.
    QImage picture(widget.size() * scale, QImage::Format_RGB32);
    picture.setDevicePixelRatio(scale);
    widget.render(&picture);
    QBuffer file;
    picture.save(&file, "png");
    m_files.askWhereToSave(tr("Export Picture"), {tr("PNG (*.png)")},
                           [this, write = writerOf(file.data().toStdString())](const QString& path, std::size_t) {
                               m_document.exportFile(path, write);
                           });
}

} // namespace orrery
