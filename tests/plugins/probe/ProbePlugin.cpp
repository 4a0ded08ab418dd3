#include "tests/plugins/probe/ProbePlugin.h"

#include "ecs/Ecs.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Session.h"

#include <QLabel>
#include <QSpinBox>

#include <iostream>

namespace probe {
namespace {

using namespace orrery;

/// Defined in a world file as {"name": "...", "spawn": 3}.
class SpawningSystem final : public System {
public:
    explicit SpawningSystem(std::int64_t count) : m_count(count) {}

    void run(SystemContext& context) override
    {
        for (std::int64_t i = 0; i < m_count; ++i)
            context.registry.commands().spawn(Position());
    }

private:
    std::int64_t m_count;
};

class SpinBoxEditor final : public FieldEditor {
public:
    [[nodiscard]] bool accepts(const Type& type) const override { return type.kind == Kind::U16; }

    [[nodiscard]] QWidget* create(QWidget* parent, const WorldView& /*world*/, const Ref& value) const override
    {
        // It cannot show every value, so it is a test of "looking never changes anything".
        auto* box = new QSpinBox(parent);
        box->setValue(*static_cast<const std::uint16_t*>(value.data));
        return box;
    }

    [[nodiscard]] Value read(const QWidget& editor, const WorldView& /*world*/, const Type& /*type*/) const override
    {
        return dynamic_cast<const QSpinBox&>(editor).value();
    }
};

/// Stands in for the user where a test cannot reach the window. It prints a line once the world has been edited.
void actOnOpening(Session& session, const QString& action)
{
    const auto act = [&session, action] {
        if (action == "pause")
            session.submit(request::SetPlaying{false});
        else
            session.apply(edit::Spawn{3});
    };
    QObject::connect(&session, &Session::worldOpened, &session, act, Qt::QueuedConnection);
    QObject::connect(&session, &Session::momentChanged, &session, [&session] {
        if (session.moment().recorded()->revision != 0)
            std::cout << "edited\n" << std::flush;
    });
}

QWidget* makeFrameLabel(Session& session)
{
    if (const QString action = qEnvironmentVariable("ORRERY_PROBE_ACTION"); !action.isEmpty())
        actOnOpening(session, action);
    auto* label = new QLabel;
    label->setObjectName("probeFrame");
    QObject::connect(&session, &Session::momentChanged, label,
                     [label, &session] { label->setText(QString::number(session.world().schedule().frame)); });
    return label;
}

std::shared_ptr<System> compileSpawner(const Value& definition)
{
    const auto* count = definition.find("spawn")->as<std::int64_t>();
    if (!count)
        throw Error("spawn takes a number");
    return std::make_shared<SpawningSystem>(*count);
}

} // namespace

void ProbePlugin::extend(Catalog& catalog) const
{
    catalog.systemKinds.push_back({"spawn", compileSpawner});
    catalog.fieldEditors.push_back(std::make_unique<SpinBoxEditor>());
    catalog.panels.push_back({"probe", "Probe", makeFrameLabel});
}

void ProbePlugin::install(Registry& registry) const
{
    registry.addSystem("Thrower", [](const Query<const Position>&) { throw Error("<b>on purpose</b>"); });
    registry.addSystem("Drift",
                       [](const Query<Position>& movers) { movers.each([](Position& position) { ++position.x; }); });
}

} // namespace probe
