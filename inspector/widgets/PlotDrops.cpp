#include "inspector/widgets/PlotDrops.h"

#include "inspector/sdk/Session.h"
#include "inspector/widgets/PlotDrag.h"

#include <QDropEvent>
#include <QMimeData>
#include <QWidget>

namespace orrery {
namespace {

class PlotDropFilter final : public QObject {
public:
    PlotDropFilter(QWidget& widget, Session& session) : QObject(&widget), m_session(session) {}

    bool eventFilter(QObject* /*object*/, QEvent* event) override
    {
        const QEvent::Type type = event->type();
        auto* drag = type == QEvent::DragEnter || type == QEvent::DragMove || type == QEvent::Drop
                         ? dynamic_cast<QDropEvent*>(event)
                         : nullptr;
        if (!drag || !drag->mimeData()->hasFormat(plotMimeType))
            return false;
        drag->setDropAction(Qt::CopyAction);
        drag->accept();
        if (type == QEvent::Drop)
            m_session.show({"plots", QString::fromUtf8(drag->mimeData()->data(plotMimeType))});
        return true;
    }

private:
    Session& m_session;
};

} // namespace

void acceptPlotDrops(QWidget& widget, Session& session)
{
    widget.setAcceptDrops(true);
    widget.installEventFilter(new PlotDropFilter(widget, session));
}

} // namespace orrery
