// One of each thing that a plugin can add. Copy this folder, keep what you need, and try it:
//   cmake -B build && cmake --build build
//   ORRERY_PLUGIN_PATH=build orrery campfire.embers

#include "EmbersPlugin.h"

#include "ecs/Ecs.h"
#include "ecs/query/TextQuery.h"
#include "inspector/sdk/Catalog.h"
#include "inspector/sdk/Session.h"

#include <QLabel>
#include <QSlider>

#include <sstream>

namespace embers {
namespace {

using namespace orrery;

// A component and a resource.

struct Heat {
    std::uint8_t degrees = 100;
};
ORRERY_REFLECT(Heat, degrees)

struct Weather {
    std::uint8_t chill = 1;
};
ORRERY_REFLECT(Weather, chill)

// A system. Its parameters say what it reads and writes.

void cool(const Query<Heat>& rows, ResRead<Weather> weather)
{
    rows.each([&](Heat& heat) { heat.degrees -= std::min(heat.degrees, weather->chill); });
}

// A file format: the line "embers", and then a line of x, y and degrees for each.

class EmbersFormat final : public Format {
public:
    [[nodiscard]] std::string name() const override { return "embers"; }
    [[nodiscard]] QString fileFilter() const override { return EmbersPlugin::tr("Embers (*.embers)"); }
    [[nodiscard]] bool recognises(const FileContent& file) const override
    {
        return file.json().text().starts_with("embers");
    }

    std::vector<std::string> read(const FileContent& file, Registry& registry, const WorldHost& host) const override
    {
        host.installPlugin("embers", registry);
        registry.editInfo().plugins.emplace_back("embers"); // So that a world saved from it gets the system too.
        std::istringstream lines{std::string(file.json().text())};
        std::string line;
        std::getline(lines, line);
        for (int number = 2; std::getline(lines, line); ++number) {
            std::istringstream words(line);
            Position position;
            int degrees = 0;
            if (!(words >> position.x >> position.y >> degrees) || !std::in_range<std::uint8_t>(degrees) ||
                !(words >> std::ws).eof())
                throw Error("line " + std::to_string(number) + ": expected x, y, and degrees from 0 to 255");
            registry.spawn(position, Heat{static_cast<std::uint8_t>(degrees)});
        }
        return {};
    }
};

// A field editor, for every u8 in the Selection.

class ByteSlider final : public FieldEditor {
public:
    [[nodiscard]] bool accepts(const Type& type) const override { return type.kind == Kind::U8; }

    [[nodiscard]] QWidget* create(QWidget* parent, const WorldView& /*world*/, const Ref& value) const override
    {
        auto* slider = new QSlider(Qt::Horizontal, parent);
        slider->setAutoFillBackground(true);
        slider->setRange(0, 255);
        slider->setValue(*static_cast<const std::uint8_t*>(value.data));
        return slider;
    }

    [[nodiscard]] Value read(const QWidget& editor, const WorldView& /*world*/, const Type& /*type*/) const override
    {
        return dynamic_cast<const QSlider&>(editor).value();
    }
};

// A panel. It reads the moment on show, which may be in the past, or of a world without these types.

QWidget* makeGlowPanel(Session& session)
{
    auto* label = new QLabel;
    label->setAlignment(Qt::AlignCenter);
    const auto show = [label, &session] {
        try {
            const Filter glowing = compileQuery(session.world(), "Heat where Heat.degrees > 0").filter;
            label->setText(EmbersPlugin::tr("Glowing: %1").arg(selectRows(session.world(), glowing).count()));
        } catch (const QueryError&) {
            label->setText(EmbersPlugin::tr("This world has no embers."));
        }
    };
    QObject::connect(&session, &Session::momentChanged, label, show);
    show();
    return label;
}

} // namespace

void EmbersPlugin::install(Registry& registry) const
{
    registry.ensureResource<Weather>();
    registry.addSystem("Cool", cool);
}

void EmbersPlugin::extend(Catalog& catalog) const
{
    catalog.formats.push_back(std::make_unique<EmbersFormat>());
    catalog.fieldEditors.push_back(std::make_unique<ByteSlider>());
    catalog.panels.push_back({"glow", tr("Glow"), makeGlowPanel});
}

} // namespace embers
