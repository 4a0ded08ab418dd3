#include "app/window/PluginsDialog.h"

#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Panel.h"
#include "inspector/sdk/Plugin.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace orrery {
namespace {

QString detailsOf(const PluginReport& plugin)
{
    QStringList lines{plugin.description, plugin.path};
    if (!plugin.problem.isEmpty())
        lines << PluginsDialog::tr("Not loaded: %1").arg(plugin.problem);
    if (!plugin.additions.isEmpty())
        lines << PluginsDialog::tr("Adds %1.").arg(plugin.additions.join(", "));
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace

PluginsDialog::PluginsDialog(const Catalog& catalog, QWidget* parent) : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Plugins"));
    auto* list = new QTreeWidget;
    list->setObjectName("pluginList");
    list->setAccessibleName(tr("Plugins"));
    list->setRootIsDecorated(false);
    list->setHeaderLabels({tr("Plugin"), tr("State"), tr("About")});
    auto* details = new QPlainTextEdit;
    details->setObjectName("pluginDetails");
    details->setAccessibleName(tr("Details"));
    details->setReadOnly(true);
    details->setMaximumHeight(fontMetrics().lineSpacing() * 7);
    int refused = 0;
    for (const PluginReport& plugin : catalog.pluginReports) {
        const bool loaded = plugin.problem.isEmpty();
        auto* item =
            new QTreeWidgetItem({plugin.id.isEmpty() ? QFileInfo(plugin.path).fileName() : plugin.id,
                                 loaded ? tr("Loaded") : tr("Not loaded"),
                                 toQt(printable((loaded ? plugin.description : plugin.problem).toStdString()))});
        item->setIcon(1, loaded ? namedIcon("check", goodColor()) : namedIcon("warning", errorColor()));
        item->setData(0, Qt::UserRole, detailsOf(plugin));
        list->insertTopLevelItem(loaded ? list->topLevelItemCount() : refused++, item);
    }
    list->resizeColumnToContents(0);
    list->resizeColumnToContents(1);
    connect(list, &QTreeWidget::currentItemChanged, details, [details](const QTreeWidgetItem* item) {
        details->setPlainText(item ? item->data(0, Qt::UserRole).toString() : QString());
    });
    list->setCurrentItem(list->topLevelItem(0));

    QLabel* folders = makePlainLabel("pluginFolders");
    folders->setText(
        tr("Plugins for %1 are loaded at start-up from:\n%2").arg(ORRERY_PLUGIN_IID, catalog.pluginFolders.join('\n')));
    folders->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setTextColor(*folders, mutedColor());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    for (QWidget* part : std::initializer_list<QWidget*>{list, details, folders, buttons})
        layout->addWidget(part);
    resize(760, 560);
}

} // namespace orrery
