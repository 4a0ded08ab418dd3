#include "tests/plugins/probe/ProbePlugin.h"

#include "ecs/Ecs.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Panel.h"

#include <QBoxLayout>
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

/// A version and a count of entities, in four bytes each.
class BinaryFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return "probe"; }
    [[nodiscard]] QString fileFilter() const override { return "Probe files (*.probe)"; }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.bytes().size() == 8 && file.bytes().starts_with(std::string_view("\1\0\0\0", 4));
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& /*host*/) const override
    {
        for (char i = 0; i < file.bytes()[4]; ++i)
            registry.spawn();
        return {};
    }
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

/// Shows the frame, and where it was sent.
class FramePanel final : public Panel {
public:
    explicit FramePanel(Session& session) : Panel(session)
    {
        m_frame->setObjectName("probeFrame");
        column().addWidget(m_frame);
    }

    void goTo(const Place& place) override { setToolTip(place.system); }

protected:
    void refresh() override { m_frame->setText(QString::number(session().world().schedule().frame)); }

private:
    QLabel* m_frame = new QLabel;
};

QWidget* makeFrameLabel(Session& session)
{
    if (const QString action = qEnvironmentVariable("ORRERY_PROBE_ACTION"); !action.isEmpty())
        actOnOpening(session, action);
    return new FramePanel(session);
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

    catalog.formats.push_back(std::make_unique<BinaryFormat>());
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
