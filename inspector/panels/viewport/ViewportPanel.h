#pragma once

#include "inspector/panels/viewport/GameInput.h"
#include "inspector/panels/viewport/PictureOrder.h"
#include "inspector/panels/viewport/Tracks.h"
#include "inspector/panels/viewport/ViewMemory.h"
#include "inspector/panels/viewport/ViewportInput.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Panel.h"

#include <QPointer>

class QDialog;

namespace orrery {

class ViewControls;

/// The entities where their game puts them, in two dimensions or three.
class ViewportPanel final : public Panel {
    Q_OBJECT

public:
    explicit ViewportPanel(Session& session);

    /// Keeps each game's choice there.
    void rememberIn(QSettings& settings);

    void fit();

    [[nodiscard]] const Camera& camera() const { return m_camera; }
    [[nodiscard]] const ViewChoice& choice() const { return m_choice; }
    /// These are null until they have been worked out.
    [[nodiscard]] const Picture* picture() const { return m_picture.get(); }
    [[nodiscard]] const Scene* scene() const { return m_scene.get(); }
    [[nodiscard]] const Tracks* tracks() const { return m_tracks.get(); }

protected:
    void refresh() override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void makeCommands();
    void startAnew();
    void recallChoice();
    void choose(const ViewChoice& choice);
    void openDialog();
    [[nodiscard]] PictureOrder order() const;
    void showOutcome(const PictureOutcome& outcome);
    void offerTableIfEmpty();
    void keepInView(bool wasFlat, const Bounds& stage);
    void refreshTracks();
    void sizeCamera();
    void centreOnSelection();
    void moveCamera(bool isPanned);
    void goToDrawing(Direction direction);

    Camera m_camera;
    std::optional<View> m_chosenView;
    std::string m_kind;           // Of the last scene.
    std::vector<Bounds> m_fitted; // What the camera keeps in view as the panel is resized, until the user moves it.
    Bounds m_fittedBounds;
    Bounds m_fittedStage;
    bool m_mustFit = true;
    bool m_isNewWorld = false;
    bool m_wasPlaying = false;
    ViewChoice m_choice;
    bool m_hasChosen = false; // For this world, so that nothing remembered takes its place.
    std::optional<ViewMemory> m_memory;
    std::shared_ptr<const void> m_recalledFor; // The types of a world, without its values.
    std::shared_ptr<const Scene> m_scene;
    std::vector<Layer> m_found; // Kept while the scene's types stay, so that a guess does not change as things move.
    std::shared_ptr<const Picture> m_picture;
    std::shared_ptr<const Tracks> m_tracks;
    ViewControls* m_controls;
    QLabel* m_whyNoHighlight;
    QPointer<QDialog> m_dialog;
    ViewportInput m_input;
    GameInput m_gameInput; // After that one, so that it gets the events first.
    BackgroundJob m_job;
    BackgroundJob m_tracksJob;
    BackgroundJob m_search;
};

} // namespace orrery
