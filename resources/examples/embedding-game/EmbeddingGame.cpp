// A Qt game with Orrery's window on its own registry. Pause, edit or rewind there, and the game follows.
// Given a number, it quits after that many frames.

#include "app/embed/EmbeddedInspector.h"
#include "ecs/Ecs.h"

#include <QApplication>
#include <QPainter>
#include <QTimer>
#include <QWidget>

#include <iostream>

namespace {

using namespace orrery;

struct Velocity {
    float x = 0;
    float y = 0;
};
ORRERY_REFLECT(Velocity, x, y)

constexpr int tableSize = 300;

void roll(const Query<Position, Velocity>& balls)
{
    const auto advance = [](float& place, float& speed) {
        place += speed;
        if (place < 0 || place > tableSize)
            speed = place < 0 ? std::abs(speed) : -std::abs(speed);
    };
    balls.each([&](Position& position, Velocity& velocity) {
        advance(position.x, velocity.x);
        advance(position.y, velocity.y);
    });
}

class Table final : public QWidget {
public:
    explicit Table(Registry& registry) : m_registry(registry) { setFixedSize(tableSize, tableSize); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.fillRect(rect(), Qt::darkGreen);
        painter.setBrush(Qt::white);
        m_registry.query<const Position>().each(
            [&painter](const Position& position) { painter.drawEllipse(QPointF(position.x, position.y), 8, 8); });
    }

private:
    Registry& m_registry;
};

} // namespace

int main(int argc, char** argv)
try {
    const QApplication application(argc, argv);
    const qulonglong lastFrame = QApplication::arguments().value(1).toULongLong();

    Registry registry;
    for (const float speed : {1.0F, 2.0F, 3.0F})
        registry.spawn(Position{50 * speed, 20}, Velocity{speed, 4 - speed});
    registry.addSystem("Roll", roll);
    Table table(registry);

    EmbeddedInspector inspector(registry);
    inspector.window().show();
    table.show();

    QTimer loop;
    loop.callOnTimeout([&] {
        inspector.runFrame(); // In place of registry.schedule().runFrame().
        table.update();
        if (lastFrame != 0 && registry.schedule().state().frame >= lastFrame)
            QApplication::exit();
    });
    loop.start(16);
    QApplication::exec();
    std::cout << "ran " << registry.schedule().state().frame << " frames\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
