#include "inspector/panels/viewport/ViewControls.h"

#include "ecs/query/FieldRef.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"

#include <QActionGroup>
#include <QHBoxLayout>
#include <QMenu>
#include <QToolButton>

namespace orrery {
namespace {

QAction* makeViewSwitch(QWidget& viewport, ViewControls& controls, const QString& text, bool isOn,
                        const QKeySequence& key = {})
{
    QAction* action = makeAction(viewport, "", text, key, [&controls] { Q_EMIT controls.switched(); });
    action->setCheckable(true);
    action->setChecked(isOn);
    return action;
}

} // namespace

ViewControls::ViewControls(QWidget& viewport)
    : QWidget(&viewport), follow(makeViewSwitch(viewport, *this, tr("Fo&llow the Selection"), false, Qt::Key_L)),
      trails(makeViewSwitch(viewport, *this, tr("&Trails of the Selection"), true)),
      movement(makeViewSwitch(viewport, *this, tr("&Movement in the Last Step"), true)),
      deaths(makeViewSwitch(viewport, *this, tr("Recent &Deaths"), true)),
      legend(makeViewSwitch(viewport, *this, tr("Le&gend"), true)), m_place(new QToolButton), m_view(new QToolButton),
      m_drawings(new QMenu(tr("Drawn &By"), this))
{
    m_place->setObjectName("placeButton");
    m_place->setAccessibleName(tr("Places and looks"));
    connect(m_place, &QToolButton::clicked, this, &ViewControls::dialogRequested);
    m_view->setObjectName("viewButton");
    m_view->setAccessibleName(tr("View"));
    m_view->setToolTip(tr("Choose the view, and what it shows of time"));
    m_view->setPopupMode(QToolButton::InstantPopup);
    auto* menu = new QMenu(this);
    m_view->setMenu(menu);
    auto* group = new QActionGroup(this);
    for (const auto& [text, key] : {std::pair(tr("Along &X"), Qt::Key_X),
                                    {tr("Along &Y"), Qt::Key_Y},
                                    {tr("Along &Z"), Qt::Key_Z},
                                    {tr("&3D"), Qt::Key_3}}) {
        const auto view = static_cast<View>(m_views.size());
        m_views << group->addAction(makeAction(viewport, "", text, key, [this, view] { Q_EMIT viewChosen(view); }));
        m_views.back()->setCheckable(true);
    }
    menu->addSeparator();
    menu->addAction(follow);
    menu->addSeparator();
    menu->addActions(m_views);
    menu->addSeparator();
    menu->addActions({trails, movement, deaths, legend});
    menu->addSeparator();
    menu->addMenu(m_drawings)->setEnabled(false);
    connect(m_drawings, &QMenu::aboutToShow, this, &ViewControls::listDrawingSystems);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(2);
    row->addWidget(m_place);
    row->addWidget(m_view);
}

void ViewControls::addCommands(const QList<QAction*>& commands)
{
    m_view->menu()->insertActions(m_view->menu()->actions().front(), commands);
}

void ViewControls::addDrawingCommands(const QList<QAction*>& commands)
{
    m_view->menu()->addActions(commands);
}

void ViewControls::showView(View view, bool isFlat)
{
    QAction* action = m_views[static_cast<int>(view)];
    action->setChecked(true);
    m_view->setText((isFlat && view == View::AlongZ ? tr("2D") : action->iconText()) + "  ");
}

void ViewControls::showPlacement(const Schema& schema, const Layer* layer)
{
    QStringList fields;
    for (const std::string& text : layer ? layer->placement.position : std::vector<std::string>())
        fields << toQt(printable(resolveField(schema, text).text(schema)));
    const bool isGuessed = layer && layer->source == Layer::Source::Guess;
    const QString named = fontMetrics().elidedText(fields.join(", "), Qt::ElideLeft, parentWidget()->width() / 2);
    m_place->setText(layer ? plainMenuText((isGuessed ? tr("%1 (guessed)…") : tr("%1…")).arg(named).toStdString())
                           : tr("Choose a position…"));
    m_place->setToolTip(isGuessed ? tr("Nothing says where this game keeps its places. Correct the guess, or choose "
                                       "shapes, colours and labels.")
                                  : tr("Choose the fields for places, shapes, colours and labels"));
}

void ViewControls::noteDrawingSystems(const std::set<std::string>& systems)
{
    m_drawingSystems.insert(systems.begin(), systems.end());
    m_drawings->menuAction()->setEnabled(!m_drawingSystems.empty());
}

void ViewControls::forgetDrawingSystems()
{
    m_drawingSystems.clear();
    m_hidden.clear();
    noteDrawingSystems({});
}

void ViewControls::listDrawingSystems()
{
    m_drawings->clear();
    for (const std::string& system : m_drawingSystems) {
        QAction* action =
            m_drawings->addAction(system.empty() ? tr("No system") : plainMenuText(system), this, [this, system] {
                if (std::erase(m_hidden, system) == 0)
                    m_hidden.push_back(system);
                Q_EMIT switched();
            });
        action->setCheckable(true);
        action->setChecked(std::ranges::count(m_hidden, system) == 0);
    }
}

} // namespace orrery
