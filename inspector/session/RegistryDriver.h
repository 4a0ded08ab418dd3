#pragma once

#include "inspector/session/Driver.h"
#include "inspector/session/Editor.h"
#include "inspector/session/Player.h"
#include "inspector/session/ScriptStepper.h"

namespace orrery {

/// Runs a registry. Looking at the past leaves it where it is; it goes back only when something runs or is edited
/// there.
class RegistryDriver : public Driver {
    Q_DECLARE_TR_FUNCTIONS(RegistryDriver)

public:
    /// The catalog gives the script languages, and may be null.
    explicit RegistryDriver(const std::shared_ptr<Registry>& registry, Budgets budgets = {},
                            const Catalog* catalog = nullptr)
        : RegistryDriver(registry, std::make_unique<Recorder>(*registry), budgets, catalog)
    {
    }

    [[nodiscard]] QString whyNot(Ability ability) const override;
    void interrupt() override;
    void start(Source& source) override;
    void handle(const Request& request, const std::function<void()>& usual) override;
    void prepareToRun() override;
    bool advance(request::Stride stride) override;
    void describe(SourceUpdate& update) override;

    /// Gives the frames to come their input, as if they had been played before. Call it before a source has the driver.
    void replay(InputTape tape) { m_player.setTape(std::move(tape)); }
    /// Likewise. See `Editor::resumeAt`.
    void resumeAt(Registry& later, bool hasEdits) { m_editor.resumeAt(later, hasEdits); }

protected:
    [[nodiscard]] Editor& editor() { return m_editor; }

private:
    RegistryDriver(std::shared_ptr<Registry> registry, std::unique_ptr<Recorder> recorder, Budgets budgets,
                   const Catalog* catalog);

    /// Between two frames, makes a moment of the next one's input. False if that is as it was.
    bool takeInput();

    std::shared_ptr<Registry> m_registry;
    std::unique_ptr<Recorder> m_recorder;
    const Catalog* m_catalog;
    Editor m_editor;
    ScriptStepper m_stepper;
    Player m_player;
};

/// A registry that belongs to a game, which changes it between the turns that it gives. It begins playing.
class HostedDriver final : public RegistryDriver {
public:
    using RegistryDriver::RegistryDriver;

    [[nodiscard]] QString whyNot(Ability ability) const override;
    void interrupt() override {} // The game's own loop would fail.
    void start(Source& /*source*/) override { playback.status.playing = true; }
    void beginTurn(bool hasRequests) override;
    void endTurn() override { editor().showInRegistry(); }
};

} // namespace orrery
