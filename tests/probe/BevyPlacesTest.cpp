#include "inspector/panels/viewport/Placer.h"
#include "tests/probe/BevyGames.h"
#include "tests/support/EngineFiles.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace orrery::test {
namespace {

/// Holds the viewport's places to the GlobalTransforms that Bevy works out for the `hierarchies` of tests/bevy.
class BevyPlacesTest : public QObject {
    Q_OBJECT

    static constexpr int frames = 6;

    /// Under a parent with no Transform, Bevy keeps an old matrix, which only GlobalTransform can tell.
    enum class CutOff : std::uint8_t { Compared, LeftOut };

    /// Bevy's floats round at each level, so a difference counts in proportion to the longest axis, or to the distance.
    static bool agree(const glm::dmat4& ours, const QJsonArray& numbers)
    {
        constexpr double tolerance = 1e-4;
        glm::dmat4 bevys;
        for (int i = 0; i < 16; ++i)
            bevys[i / 4][i % 4] = numbers[i].toDouble();
        const double longest = std::max({glm::length(bevys[0]), glm::length(bevys[1]), glm::length(bevys[2])});
        const auto isNear = [&](int column, double size) {
            return glm::distance(ours[column], bevys[column]) <= tolerance * size;
        };
        return isNear(0, longest) && isNear(1, longest) && isNear(2, longest) &&
               isNear(3, std::max(10.0, glm::length(bevys[3])));
    }

    [[nodiscard]] QByteArray fileOf(int frame, const QString& ending) const
    {
        return contentsOf(m_folder.filePath(QString("%1.%2").arg(frame).arg(ending)));
    }

    [[nodiscard]] QJsonObject truthOf(int frame) const
    {
        return QJsonDocument::fromJson(fileOf(frame, "json")).object();
    }

    /// The entities that are not where Bevy has them at the end of that frame.
    [[nodiscard]] QString misplacedIn(const FrozenView& world, int frame, CutOff cutOff) const
    {
        const std::vector<Layer> layers = layersOf(world, m_files.catalog.placements);
        Placer placer(world, layers);
        const QJsonObject truth = truthOf(frame);
        QStringList wrong;
        for (const QString& name : truth.keys()) {
            const QJsonObject facts = truth[name].toObject();
            if (cutOff == CutOff::LeftOut && facts["isCutOff"].toBool())
                continue;
            const QJsonArray matrix = facts["matrix"].toArray();
            const std::optional<glm::dmat4> place = placer.placeOf(findEntity(world, name.toStdString()).index);
            if (matrix.isEmpty() ? place.has_value() : !place || !agree(*place, matrix))
                wrong << QString("%1 in frame %2").arg(name).arg(frame);
        }
        return wrong.join(", ");
    }

    [[nodiscard]] QString misplacedInScene(int frame, const QString& ending, CutOff cutOff) const
    {
        return misplacedIn(*m_files.open(fileOf(frame, ending)).registry->capture(), frame, cutOff);
    }

    void compareScenes()
    {
        for (int frame = 1; frame <= frames; ++frame) {
            QVERIFY(!fileOf(frame, "local").contains("GlobalTransform"));
            QCOMPARE(misplacedInScene(frame, "local", CutOff::LeftOut), "");
            QCOMPARE(misplacedInScene(frame, "whole", CutOff::Compared), "");
        }
    }

    void compareRecording(const Timeline& recording)
    {
        int compared = 0;
        for (std::size_t i = 1; i < recording.size(); ++i) {
            const MomentPtr moment = recording[i];
            const auto frame = static_cast<int>(moment->frame());
            // After `stir`, Bevy's own matrices are still those of the frame before.
            if (moment->cause.system == "stir" || moment->endsFrame()) {
                QCOMPARE(misplacedIn(*moment, frame, CutOff::Compared), "");
                ++compared;
            }
        }
        QCOMPARE(compared, 2 * frames);
    }

    EngineFiles m_files;
    QTemporaryDir m_folder;

private Q_SLOTS:
    void initTestCase()
    {
        if (!hasBevyGames())
            QSKIP(needsBevy);
    }

    void entitiesAreWhereBevyPutsThem_data()
    {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 20; ++seed)
            QTest::addRow("seed %d", seed) << seed;
    }

    void entitiesAreWhereBevyPutsThem()
    {
        QFETCH(const int, seed);
        const BevyRecording game(
            {bevyGame("hierarchies"), QString::number(seed), QString::number(frames), m_folder.path()});
        const Timeline recording = game.timeline();

        const QJsonObject first = truthOf(1);
        QVERIFY(first.size() > 160);
        QCOMPARE(first["e30"]["depth"].toInt(), 29);

        compareScenes();
        compareRecording(recording);
    }
};

ORRERY_SUITE(BevyPlacesTest)

} // namespace
} // namespace orrery::test

#include "BevyPlacesTest.moc"
