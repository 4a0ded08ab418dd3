#include "inspector/panels/viewport/ViewportPanel.h"

#include "ecs/world/BuiltIns.h"
#include "inspector/panels/viewport/Drawings.h"
#include "inspector/panels/viewport/ViewControls.h"
#include "inspector/panels/viewport/ViewDialog.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/EntityActions.h"

#include <QAction>
#include <QLabel>
#include <QVBoxLayout>

#include <glm/geometric.hpp>

namespace orrery {

ViewportPanel::ViewportPanel(Session& session)
    : Panel(session), m_controls(new ViewControls(*this)), m_whyNoHighlight(makeHintLabel("whyNoHighlight")),
      m_input(*this, session, m_camera, m_picture, m_tracks), m_gameInput(*this, session, m_camera),
      m_job(errorReporter()), m_tracksJob(errorReporter()), m_search(errorReporter())
{
    setShareWhilePlaying(m_job, pictureShare);
    m_tracksJob.giveWay();
    m_search.setTitle(tr("Looking for a drawing"));
    setObjectName("viewport");
    setAccessibleName(tr("Viewport"));
    setFocusPolicy(Qt::WheelFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(160, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_whyNoHighlight->setAutoFillBackground(true);
    column().addStretch();
    column().addWidget(m_whyNoHighlight);
    column().addWidget(m_gameInput.banner());
    makeCommands();

    connect(&m_input, &ViewportInput::cameraMoved, this, &ViewportPanel::moveCamera);
    connect(&m_input, &ViewportInput::pointerClicked, this, &ViewportPanel::centreOnSelection);
    connect(m_controls, &ViewControls::switched, this, &ViewportPanel::requestRefresh);
    connect(m_controls, &ViewControls::dialogRequested, this, &ViewportPanel::openDialog);
    connect(m_controls, &ViewControls::viewChosen, this, [this](View view) {
        m_chosenView = view;
        m_camera.look(view, m_camera.up());
        requestRefresh();
    });
    connect(&session, &Session::selectionChanged, this, &ViewportPanel::requestRefresh);
    connect(&session, &Session::highlightChanged, this, &ViewportPanel::requestRefresh);
    connect(&session, &Session::statusChanged, this, [this] {
        if (std::exchange(m_wasPlaying, this->session().status().playing) && !m_wasPlaying && isVisible())
            refreshTracks();
    });
    connect(&session, &Session::worldOpened, this, [this] {
        m_isNewWorld = true;
        m_hasChosen = false;
        m_choice = noChoice;
        m_recalledFor.reset();
        m_search.cancel();
        m_controls->forgetDrawingSystems();
        m_picture.reset();
        startAnew();
    });
}

void ViewportPanel::makeCommands()
{
    const auto zoom = [this](double factor) {
        m_camera.zoomAround(rect().center(), factor);
        moveCamera(false);
    };
    constexpr double keyZoom = 1.5;
    const QList<QAction*> commands = {
        makeAction(*this, "fit", tr("&Fit All"), Qt::Key_F, [this] { fit(); }),
        makeAction(*this, "", tr("&Centre on the Selection"), Qt::Key_C, [this] { centreOnSelection(); }),
        makeAction(*this, "", tr("Zoom &In"), Qt::Key_Plus, [zoom] { zoom(keyZoom); }),
        makeAction(*this, "", tr("Zoom &Out"), Qt::Key_Minus, [zoom] { zoom(1 / keyZoom); }),
    };
    m_controls->addCommands(commands);
    m_controls->addDrawingCommands({
        makeAction(*this, "", tr("&Previous Drawing"), Qt::Key_P, [this] { goToDrawing(Direction::Backwards); }),
        makeAction(*this, "", tr("&Next Drawing"), Qt::Key_N, [this] { goToDrawing(Direction::Forwards); }),
    });
    (new EntityActions(session(), *this))->serveContextMenu(*this, commands + QList{m_controls->follow});
}

void ViewportPanel::rememberIn(QSettings& settings)
{
    m_memory.emplace(settings);
}

void ViewportPanel::startAnew()
{
    m_job.cancel();
    m_tracksJob.cancel();
    m_input.cancel();
    m_scene.reset();
    m_tracks.reset();
    m_found.clear();
    m_mustFit = true;
    requestRefresh();
}

/// A running game declares its types as it goes, so it may be recognised late.
void ViewportPanel::recallChoice()
{
    const SnapshotPtr& world = session().moment().world;
    if (!m_memory || m_hasChosen || m_recalledFor == world->sharedTables()->types)
        return;
    m_recalledFor = world->sharedTables()->types;
    const ViewChoice recalled = m_memory->recall(*world);
    if (recalled == noChoice)
        return;
    m_mustFit = m_mustFit || recalled.placement != m_choice.placement;
    m_choice = recalled;
}

void ViewportPanel::choose(const ViewChoice& choice)
{
    m_mustFit = m_mustFit || choice.placement != m_choice.placement;
    m_choice = choice;
    m_hasChosen = true;
    if (m_memory)
        m_memory->remember(session().world(), choice);
    requestRefresh();
}

void ViewportPanel::openDialog()
{
    if (!m_dialog) {
        const Layer found = m_found.empty() ? Layer{{}, Layer::Source::Guess} : m_found.front();
        auto* dialog =
            new ViewDialog(session(), m_choice, found.placement, found.source == Layer::Source::Guess, window());
        connect(dialog, &ViewDialog::choiceChanged, this, &ViewportPanel::choose);
        m_dialog = dialog;
    }
    m_dialog->show();
    m_dialog->raise();
}

PictureOrder ViewportPanel::order() const
{
    const Moment& moment = session().moment();
    const bool isFoundCurrent = m_scene && &m_scene->world->schema() == &moment.world->schema() &&
                                m_scene->rows.count() != 0 && std::ranges::all_of(m_found, &Layer::isSettled);
    SceneLook look{m_camera,
                   SceneTheme::current(),
                   devicePixelRatioF(),
                   font(),
                   session().sharedSelection(),
                   presentationScale(),
                   m_controls->geometry(),
                   m_controls->legend->isChecked()};
    if (m_controls->movement->isChecked() && moment.since < moment.index)
        look.earlier = moment.atSince;
    return {moment,
            {session().highlightQuery(), session().definitions(), {}, m_choice},
            session().catalog().placements,
            isFoundCurrent ? m_found : std::vector<Layer>(),
            m_scene,
            std::move(look),
            m_controls->hiddenSystems(),
            m_controls->follow->isChecked() && !m_input.isMovingEntity() ? session().current() : Entity(),
            m_mustFit,
            m_chosenView,
            m_scene ? std::nullopt : std::optional(m_kind)};
}

void ViewportPanel::sizeCamera()
{
    m_camera.size = size();
    if (!m_fitted.empty())
        m_camera.fit(m_fitted);
}

void ViewportPanel::refresh()
{
    constexpr double playersShare = 0.5;
    setShareWhilePlaying(m_job, m_gameInput.isPlayed() ? playersShare : pictureShare);
    recallChoice();
    sizeCamera();
    m_job.refresh([this, order = order()](const std::stop_token& stop) {
        return [this, outcome = fulfil(order, stop)] { showOutcome(outcome); };
    });
}

void ViewportPanel::showOutcome(const PictureOutcome& outcome)
{
    const bool wasFlat = !m_scene || m_scene->isFlat;
    m_picture = outcome.picture;
    m_scene = m_picture->scene;
    m_found = outcome.found;
    m_kind = outcome.kind;
    if (outcome.dropsView)
        m_chosenView.reset();
    const Camera& used = m_picture->look.camera;
    if (!outcome.fitted.empty() && m_mustFit && m_scene->settings.choice.placement == m_choice.placement) {
        m_mustFit = false;
        m_fitted = outcome.fitted;
        m_fittedBounds = m_scene->bounds;
        m_fittedStage = outcome.stage;
        m_camera = used;
        sizeCamera();
    } else if (!m_input.isDragging()) {
        keepInView(wasFlat, outcome.stage);
    }
    if (outcome.hasFollowed && m_controls->follow->isChecked()) {
        m_camera.centre = used.centre;
        m_fitted.clear();
    }
    offerTableIfEmpty();
    showHint(*m_whyNoHighlight,
             m_scene->whyNoMatches.empty() ? "" : tr("Nothing is highlighted: ").toStdString() + m_scene->whyNoMatches);
    const std::vector<Layer>& layers = m_scene->settings.layers;
    const bool hasPlaces =
        !layers.empty() && (m_scene->rows.count() != 0 || !m_scene->world->info().provenance.isForeign());
    m_controls->showPlacement(m_scene->world->schema(), hasPlaces ? &layers.front() : nullptr);
    m_controls->showView(used.view(), m_scene->isFlat);
    m_controls->noteDrawingSystems(outcome.drawingSystems);
    m_controls->adjustSize();
    m_controls->move(width() - m_controls->width() - 4, 4);
    refreshTracks();
    update();
}

/// A world may start empty or in one place, and spread as it runs. The camera goes along until the user moves it.
void ViewportPanel::keepInView(bool wasFlat, const Bounds& stage)
{
    if (m_fitted.empty() || m_mustFit)
        return;
    // The view of a game must hold still for its player, wherever the entities go.
    constexpr double slack = 1.1;
    if (glm::length(stage.size()) > slack * glm::length(m_fittedStage.size()))
        fit();
    if (!m_fittedStage.empty() || m_scene->bounds.empty())
        return;
    const bool hasOutgrown = m_fittedBounds.size() == glm::dvec3(0) || 2 * m_picture->inView < m_scene->rows.count();
    if ((hasOutgrown && m_scene->bounds != m_fittedBounds) || (wasFlat && !m_scene->isFlat && !m_chosenView))
        fit();
}

void ViewportPanel::offerTableIfEmpty()
{
    const Snapshot& world = *m_scene->world;
    const ScheduleState& schedule = world.schedule();
    const bool isStartingUp =
        schedule.frame <= 1 && !schedule.systems.empty() && !schedule.systems.front().schedule.empty();
    if (!isStartingUp && std::exchange(m_isNewWorld, false) && m_scene->bounds.empty() &&
        m_picture->look.shapes.empty() && world.info().provenance.isForeign() && world.count(intrinsic::alive) != 0 &&
        isVisible())
        session().show({"table"});
}

void ViewportPanel::refreshTracks()
{
    constexpr std::size_t mostWhilePlaying = 50'000; // Beyond it, the frames to go through soon lie on disk.
    if (!m_scene)
        return;
    Tracks::Question question{
        m_scene->settings.layers, {}, m_controls->deaths->isChecked(), session().highlightQuery()};
    if (m_controls->trails->isChecked() && session().selection().size() <= Tracks::mostTrails)
        question.trailed = session().selection();
    std::erase_if(question.trailed, [this](Entity entity) { return m_scene->isInScreenSpace(entity.index); });
    const Moment& moment = session().moment();
    if ((question.trailed.empty() && !question.hasDeaths) || moment.index == 0 || question.layers.empty() ||
        (session().status().playing && m_scene->rows.count() > mostWhilePlaying)) {
        m_tracksJob.cancel();
        m_tracks.reset();
        return;
    }
    if (m_tracks && m_tracks->question == question && m_tracks->upTo == moment.recorded()->id())
        return;
    // Those of a moment just before are still true, and serve until the new ones come.
    if (m_tracks && (m_tracks->upTo.position > moment.recorded()->position ||
                     m_tracks->frame + Tracks::trailFrames < moment.recorded()->frame()))
        m_tracks.reset();
    m_tracksJob.refresh([this, timeline = moment.timeline, index = moment.index, question,
                         known = m_tracks](const std::stop_token& stop) {
        return [this, tracks = std::make_shared<const Tracks>(
                          Tracks::upToMoment(timeline, index, question, known.get(), stop))] {
            m_tracks = tracks;
            update();
        };
    });
}

void ViewportPanel::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_picture || m_picture->look.camera.size != size())
        QPainter(this).fillRect(rect(), SceneTheme::current().background);
    if (!m_picture)
        return;
    Canvas canvas(*this, m_picture->look);
    canvas.painter().drawImage(0, 0, m_picture->image);
    for (const QRectF& box : m_picture->takenByAxes)
        canvas.reserve(box);
    if (m_tracks) // These matter more than the labels below them.
        m_tracks->paintEnds(canvas, *m_picture->scene->world);
    for (const QRectF& box : m_picture->taken)
        canvas.reserve(box);
    Legend legend = m_picture->legend;
    if (m_tracks)
        std::ranges::move(m_tracks->paint(canvas), std::back_inserter(legend));
    if (!m_picture->look.hasLegend || m_gameInput.isPlayed()) // It would hide a corner of the game.
        std::erase_if(legend, [](const LegendLine& line) { return line.sign != LegendLine::Sign::Alarm; });
    const Qt::Corner corner = m_picture->look.legendCorner;
    if (m_gameInput.banner()->isVisible() && (corner == Qt::BottomLeftCorner || corner == Qt::BottomRightCorner))
        canvas.painter().translate(0, -m_gameInput.banner()->height());
    paintLegend(canvas, legend);
}

void ViewportPanel::resizeEvent(QResizeEvent* /*event*/)
{
    m_controls->move(width() - m_controls->width() - 4, 4);
    requestRefresh();
}

void ViewportPanel::fit()
{
    m_mustFit = true;
    m_controls->follow->setChecked(false);
    requestRefresh();
}

void ViewportPanel::centreOnSelection()
{
    if (!m_scene)
        return;
    m_camera.centre = m_scene->middleOf(session().current()).value_or(m_camera.centre);
    moveCamera(false);
}

void ViewportPanel::moveCamera(bool isPanned)
{
    if (isPanned)
        m_controls->follow->setChecked(false);
    if (m_camera.view() == View::Orbit)
        m_chosenView = View::Orbit;
    m_fitted.clear();
    m_mustFit = m_mustFit && !m_scene;
    requestRefresh();
}

void ViewportPanel::goToDrawing(Direction direction)
{
    const Moment& moment = session().moment();
    m_search.restart([this, timeline = moment.timeline, index = moment.index, direction,
                      hidden = m_controls->hiddenSystems()](const std::stop_token& stop) {
        return [this, direction, found = nearestDrawing(timeline, index, direction, hidden, stop)] {
            if (found)
                session().submit(request::Seek{*found});
            else
                session().notify(Notice::Level::Info, direction == Direction::Forwards
                                                          ? tr("No system has drawn anything after this moment.")
                                                          : tr("No system has drawn anything before this frame."));
        };
    });
}

} // namespace orrery
