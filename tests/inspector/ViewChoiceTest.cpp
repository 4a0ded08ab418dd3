#include "inspector/panels/viewport/ViewDialog.h"
#include "inspector/panels/viewport/ViewMemory.h"
#include "inspector/panels/viewport/ViewportPanel.h"
#include "tests/support/WindowDriver.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QPointer>
#include <QPushButton>
#include <QToolButton>

namespace orrery::test {
namespace {

class ViewChoiceTest : public QObject {
    Q_OBJECT

    static constexpr const char* rally = R"({"orrery": 1, "components": [
        {"name": "rally::Pose", "fields": [
            {"name": "at", "fields": [{"name": "x", "type": "f32"}, {"name": "y", "type": "f32"}]},
            {"name": "turn", "type": "array", "of": "f32", "count": 4}]},
        {"name": "rally::Matrix", "fields": [{"name": "m", "type": "array", "of": "f32", "count": 16}]},
        {"name": "rally::Car", "fields": [{"name": "driver", "type": "string"}, {"name": "fuel", "type": "f32"},
            {"name": "chases", "type": "entity"}, {"name": "wheels", "type": "list", "of": "entity"}]},
        {"name": "rally::Notes", "fields": [{"name": "data", "type": "any"}]},
        {"name": "rally::<b>&Odd"},
        {"name": "rally::Unheld", "fields": [{"name": "x", "type": "f32"}, {"name": "y", "type": "f32"}]}],
      "entities": [
        {"id": 1, "components": {"rally::Pose": {"at": {"x": 1, "y": 2}}, "rally::Matrix": {}, "rally::<b>&Odd": {},
            "rally::Car": {"fuel": 7}, "rally::Notes": {"data": "none"}}},
        {"id": 2, "components": {"rally::Pose": {"at": {"x": 30, "y": 40}},
            "rally::Notes": {"data": {"pit": [5.5, 6.5], "crew": "red"}}}}]})";

    /// The dialog over an open world, and the last choice that it gave.
    struct Opened {
        ViewChoice choice;
        int changes = 0;
        QPointer<ViewDialog> dialog;

        Opened(const WindowDriver& ui, const ViewChoice& start, const Placement& found, bool isGuessed = true)
            : choice(start), dialog(new ViewDialog(ui.debugger(), start, found, isGuessed, &ui.window()))
        {
            connect(dialog, &ViewDialog::choiceChanged, dialog, [this](const ViewChoice& changed) {
                choice = changed;
                ++changes;
            });
            dialog->show();
            ui.settle();
        }
        ~Opened() { delete dialog; }
        Q_DISABLE_COPY_MOVE(Opened)
    };

    static Placement byPose()
    {
        return {.position = {"`rally::Pose`.at"}, .global = "`rally::Matrix`.m", .manual = "Car", .shapes = {"Notes"}};
    }

    static QString itemsOf(const WindowDriver& ui, const QString& name)
    {
        const auto& box = *ui.window().findChild<QComboBox*>(name);
        QStringList items;
        for (int row = 0; row < box.count(); ++row)
            items << box.itemText(row);
        return items.join(" | ");
    }

    static QString shownIn(const WindowDriver& ui, const QString& name)
    {
        return ui.find<QComboBox>(name).currentText();
    }

    static void tick(const WindowDriver& ui, const QString& name)
    {
        auto& box = ui.find<QCheckBox>(name);
        ui.click(box, {8, box.height() / 2});
    }

    static void typeInto(const WindowDriver& ui, const QString& name, const QString& text)
    {
        auto& widget = ui.find<QWidget>(name);
        QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&widget, text);
        ui.settle();
    }

    /// A world with a tag of each name. Those that end in "!" are marked as the engine's.
    static SnapshotPtr gameOf(const QStringList& names, const std::string& format = {})
    {
        QStringList types;
        for (const QString& name : names) {
            types << (name.endsWith('!') ? R"({"name": ")" + name.chopped(1) + R"(", "imported": {"builtIn": true}})"
                                         : R"({"name": ")" + name + R"("})");
        }
        Registry registry;
        load(registry, R"({"orrery": 1, )" +
                           (format.empty() ? "" : R"("imported": {"format": ")" + format + R"("}, )") +
                           R"("components": [)" + types.join(',').toStdString() + "]}");
        return registry.capture();
    }

    static ViewChoice labelled(const std::string& text) { return {.labelField = text}; }

    struct Remembered {
        QTemporaryDir folder;
        QSettings settings{folder.filePath("settings.ini"), QSettings::IniFormat};
        ViewMemory memory{settings};

        [[nodiscard]] std::string labelOf(const QStringList& names, const std::string& format = {}) const
        {
            return memory.recall(*gameOf(names, format)).labelField;
        }
    };

private Q_SLOTS:
    void eachBoxOffersTheFieldsThatSuitIt()
    {
        WindowDriver ui;
        ui.openText(rally);
        const Opened opened(ui, {}, byPose());
        QCOMPARE(itemsOf(ui, "positionField"), "A field for each axis | Pose.at | Matrix | Matrix.m | Notes.data.pit");
        QCOMPARE(itemsOf(ui, "acrossField"), "Pose.at.x | Pose.at.y | Pose.turn.0 | Pose.turn.1 | Pose.turn.2 | "
                                             "Pose.turn.3 | Car.fuel | Notes.data.pit.0 | Notes.data.pit.1");
        VERIFY_CONTAINS(itemsOf(ui, "rotationField"), "None | Pose.at.x | Pose.at.y | Pose.turn | ");
        VERIFY_CONTAINS(itemsOf(ui, "scaleField"), "None | Pose.at | Pose.at.x | Pose.at.y | Pose.turn.0 | ");
        QCOMPARE(itemsOf(ui, "familyField"), "The world's own hierarchy | Car.chases | Car.wheels");
        QCOMPARE(itemsOf(ui, "arrowField"), "None | Pose.at | Car.chases | Notes.data.pit");
        QCOMPARE(itemsOf(ui, "lineField"), "None | Car.chases | Car.wheels");
        VERIFY_CONTAINS(itemsOf(ui, "colorField"), "Notes.data.crew | `<b>&Odd`");
        QVERIFY(!itemsOf(ui, "labelField").contains("Odd"));
        QVERIFY(!itemsOf(ui, "shapeField").contains("Unheld"));
        QCOMPARE(opened.changes, 0);
    }

    void aRelationshipGivesLines()
    {
        WindowDriver ui;
        ui.openText(R"({"results": [{"name": "a", "id": 1, "pairs": {"Likes": "b"}}, {"name": "b", "id": 2}]})");
        const Opened opened(ui, {}, {});
        QCOMPARE(ui.find<QComboBox>("lineField").count(), 2);
        ui.chooseInBox("lineField", ui.find<QComboBox>("lineField").itemText(1));
        QCOMPARE(ui.world().schema()[resolveField(ui.world().schema(), opened.choice.lineField).type].name,
                 "(Likes,*)");
        QCOMPARE(ui.label("placeOrigin"), "No position was found.");
        QVERIFY(!ui.find<QComboBox>("placeUp").isEnabled());
    }

    void aCorrectionKeepsTheRestOfWhatWasFound()
    {
        WindowDriver ui;
        ui.openText(rally);
        const Opened opened(ui, {}, byPose(), false);
        QCOMPARE(ui.label("placeOrigin"), "This comes from the engine's plugin.");
        QCOMPARE(shownIn(ui, "positionField"), "Pose.at");
        ui.chooseInBox("placeUp", "y points up");
        QCOMPARE(opened.changes, 0);

        ui.chooseInBox("placeUp", "y points down");
        ui.chooseInBox("placeSpace", "The nearest placed ancestor");
        ui.chooseInBox("rotationField", "Car.fuel");
        tick(ui, "inDegrees");
        ui.chooseInBox("scaleField", "Notes.data.pit");
        ui.chooseInBox("familyField", "Car.wheels");
        Placement expected = byPose();
        expected.up = Placement::Up::MinusY;
        expected.space = Placement::Space::Ancestor;
        expected.rotation = "rally::Car.fuel";
        expected.inDegrees = true;
        expected.scale = "rally::Notes.data.pit";
        expected.family = "rally::Car.wheels";
        QVERIFY(opened.choice.placement == expected);
        QCOMPARE(opened.changes, 6);
        QCOMPARE(ui.label("placeOrigin"), "This is your own choice.");

        ui.chooseInBox("positionField", "Matrix.m");
        const Placement moved = opened.choice.placement.value_or(Placement());
        QCOMPARE(moved.position, std::vector<std::string>{"rally::Matrix.m"});
        QCOMPARE(moved.shapes, expected.shapes);
        ui.chooseInBox("positionField", "Pose.at");
        expected.position = {"rally::Pose.at"};
        QVERIFY(opened.choice.placement == expected);

        ui.click(ui.find<QPushButton>("placeAutomatic"));
        QVERIFY(opened.choice == ViewChoice());
        QCOMPARE(shownIn(ui, "rotationField"), "None");
        QCOMPARE(shownIn(ui, "placeUp"), "y points up");
    }

    void eachAxisCanHaveItsOwnField()
    {
        WindowDriver ui;
        ui.openText(rally);
        const Opened opened(ui, {}, byPose());
        VERIFY_CONTAINS(ui.label("placeOrigin"), "a guess");
        QVERIFY(ui.all<QComboBox>("acrossField").isEmpty());
        ui.chooseInBox("positionField", "A field for each axis");
        QCOMPARE(shownIn(ui, "acrossField"), "Pose.at.x");
        QCOMPARE(shownIn(ui, "depthField"), "None");
        ui.chooseInBox("upField", "Car.fuel");
        const auto position = [&opened] { return opened.choice.placement.value_or(Placement()).position; };
        QCOMPARE(position(), (std::vector<std::string>{"rally::Pose.at.x", "rally::Car.fuel"}));
        ui.chooseInBox("depthField", "Pose.at.y");
        QCOMPARE(position().back(), "rally::Pose.at.y");
        ui.chooseInBox("depthField", "None");
        QCOMPARE(position().size(), 2U);
        QVERIFY(opened.dialog->height() < 700);
    }

    void looksChangeAtOnceAndCancelTakesThemBack()
    {
        WindowDriver ui;
        ui.openText(rally);
        const ViewChoice start{.placement = byPose(), .shape = Figure::Cone};
        const Opened opened(ui, start, byPose());
        QCOMPARE(shownIn(ui, "shapeField"), "Cones");
        ui.chooseInBox("shapeField", "Spheres");
        QVERIFY(opened.choice.shape == Figure::Sphere);
        ui.chooseInBox("shapeField", "Car.driver");
        ui.chooseInBox("sizeField", "Car.fuel");
        typeInto(ui, "sizeFactor", "0.25");
        ui.chooseInBox("colorField", "`<b>&Odd`");
        ui.chooseInBox("labelField", "Notes.data.crew");
        ui.chooseInBox("arrowField", "Car.chases");
        typeInto(ui, "arrowFactor", "30");
        ui.chooseInBox("lineField", "Car.wheels");
        tick(ui, "parentLines");
        QVERIFY(opened.choice == (ViewChoice{.placement = byPose(),
                                             .shapeField = "rally::Car.driver",
                                             .sizeField = "rally::Car.fuel",
                                             .sizeFactor = 0.25,
                                             .colorField = "`rally::<b>&Odd`",
                                             .labelField = "rally::Notes.data.crew",
                                             .arrowField = "rally::Car.chases",
                                             .arrowFactor = 30,
                                             .lineField = "rally::Car.wheels",
                                             .hasParentLines = true}));

        ui.click(ui.find<QPushButton>("resetLooks"));
        QVERIFY(opened.choice == ViewChoice{.placement = byPose()});
        QCOMPARE(ui.find<QDoubleSpinBox>("sizeFactor").text(), "× 1");
        ui.click(*ui.find<QDialogButtonBox>().button(QDialogButtonBox::Cancel));
        QVERIFY(opened.choice == start);
        EVENTUALLY(opened.dialog.isNull());
    }

    void typingSearchesTheFields()
    {
        WindowDriver ui;
        ui.openText(rally);
        const Opened opened(ui, {}, byPose());
        auto& box = ui.find<QComboBox>("labelField");
        typeInto(ui, "labelField", "FUE");
        QCOMPARE(box.completer()->completionCount(), 1);
        QCOMPARE(opened.changes, 0);
        QTest::keyClick(&box, Qt::Key_Return);
        QCOMPARE(opened.choice.labelField, "rally::Car.fuel");

        for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Escape}) {
            typeInto(ui, "labelField", "no such thing");
            QTest::keyClick(&box, key);
            QCOMPARE(box.currentText(), "Car.fuel");
        }
        QCOMPARE(opened.changes, 1);

        typeInto(ui, "labelField", "Notes.data.unseen");
        QTest::keyClick(&box, Qt::Key_Return);
        QCOMPARE(opened.choice.labelField, "rally::Notes.data.unseen");
        QVERIFY(opened.dialog->isVisible());

        typeInto(ui, "labelField", "driv");
        QFocusEvent tabbed(QEvent::FocusOut, Qt::TabFocusReason);
        box.completer()->popup()->hide();
        QCoreApplication::sendEvent(&box, &tabbed);
        QCOMPARE(box.currentText(), "Car.driver");
        QCOMPARE(opened.choice.labelField, "rally::Car.driver");
    }

    void aMissingFieldIsMarkedAndKept()
    {
        WindowDriver ui;
        ui.openText(rally);
        const ViewChoice start{.colorField = "rally::parts::Paint.hue", .arrowField = "`rally::Unheld`"};
        const Opened opened(ui, start, byPose());
        QCOMPARE(shownIn(ui, "colorField"), "Paint.hue (missing)");
        QCOMPARE(shownIn(ui, "arrowField"), "Unheld (missing)");
        ui.chooseInBox("colorField", "Car.fuel");
        ui.chooseInBox("colorField", "Paint.hue (missing)");
        QVERIFY(opened.choice == start);

        ui.debugger().apply(edit::Attach{{1}, ui.world().schema().require("Unheld")});
        EVENTUALLY(shownIn(ui, "arrowField") == "Unheld");
        QCOMPARE(shownIn(ui, "colorField"), "Paint.hue (missing)");
        QCOMPARE(opened.changes, 2);
    }

    void anotherWorldClosesTheDialogWithoutAChange()
    {
        WindowDriver ui;
        ui.openText(rally);
        const Opened opened(ui, labelled("Car.fuel"), byPose());
        ui.open(exampleFile("drag"));
        EVENTUALLY(opened.dialog.isNull());
        QCOMPARE(opened.changes, 0);
    }

    void aCorrectedGuessMovesThePictureAndIsRemembered()
    {
        const QString level = R"({"orrery": 1, "components": [
            {"name": "mine::Body", "fields": [
                {"name": "pos", "type": "array", "of": "f32", "count": 2},
                {"name": "spot", "type": "array", "of": "f32", "count": 2}]}, {"name": "mine::Ore"}, {"name": "mine::%1"}],
          "entities": [{"id": 1, "components": {"mine::Body": {"pos": [1, 2], "spot": [100, 200]}}},
                       {"id": 2, "components": {"mine::Body": {"pos": [3, 4], "spot": [300, 500]}}}]})";
        WindowDriver ui;
        const auto extent = [&ui] {
            const glm::dvec3 size = ui.find<ViewportPanel>().scene()->bounds.size();
            return QSizeF(size.x, size.y);
        };
        const auto correct = [&ui](QDialogButtonBox::StandardButton button) {
            ui.click(ui.find<QToolButton>("placeButton"));
            ui.chooseInBox("positionField", "Body.spot");
            ui.click(*ui.find<QDialogButtonBox>().button(button));
        };
        ui.openText(level.arg("Cart"));
        QCOMPARE(ui.find<QToolButton>("placeButton").text(), "Body.pos (guessed)…");
        correct(QDialogButtonBox::Cancel);
        QCOMPARE(extent(), QSizeF(2, 2));
        correct(QDialogButtonBox::Ok);
        QCOMPARE(extent(), QSizeF(200, 300));
        QCOMPARE(ui.find<QToolButton>("placeButton").text(), "Body.spot…");

        ui.restart();
        ui.open(exampleFile("drag"));
        QVERIFY(ui.find<ViewportPanel>().choice() == ViewChoice());
        ui.openText(level.arg("Lift"));
        QCOMPARE(extent(), QSizeF(200, 300));

        ui.click(ui.find<QToolButton>("placeButton"));
        QCOMPARE(shownIn(ui, "positionField"), "Body.spot");
        ui.click(ui.find<QPushButton>("placeAutomatic"));
        QCOMPARE(shownIn(ui, "positionField"), "Body.pos");
        QCOMPARE(extent(), QSizeF(2, 2));
        ui.openText(level.arg("Cart"));
        QVERIFY(ui.find<ViewportPanel>().choice() == ViewChoice());
    }

    void theViewportTakesEveryFieldOnOffer()
    {
        WindowDriver ui;
        ui.open(fixtureFile("harbour.scn.ron"));
        ui.click(ui.find<QToolButton>("placeButton"));
        for (QComboBox* box : ui.find<ViewDialog>().findChildren<QComboBox*>()) {
            const int first = box->currentIndex();
            for (int row = 0; box->isEditable() && box->isVisible() && row < box->count(); ++row) {
                const QString text = box->itemText(row);
                box->setCurrentIndex(row);
                ui.settle();
                QCOMPARE(box->currentText(), text);
                QVERIFY2(ui.find<ViewportPanel>().scene()->settings.choice == ui.find<ViewportPanel>().choice(),
                         qPrintable(box->objectName() + ' ' + text));
            }
            box->setCurrentIndex(first);
        }
    }

    void aWholeChoiceOutlivesTheProgram()
    {
        const ViewChoice choice{.placement = Placement{.position = {"a", "b", "ç"},
                                                       .rotation = "d",
                                                       .scale = "e",
                                                       .space = Placement::Space::Ancestor,
                                                       .up = Placement::Up::MinusY,
                                                       .inDegrees = true,
                                                       .family = "f"},
                                .shape = Figure::Point,
                                .shapeField = "l",
                                .sizeField = "m",
                                .sizeFactor = 0.1,
                                .colorField = "`n, \"o\"`",
                                .labelField = "p",
                                .arrowField = "q",
                                .arrowFactor = 7,
                                .lineField = "r",
                                .hasParentLines = true};
        Remembered kept;
        kept.memory.remember(*gameOf({"Ball", "Hole"}), choice);
        kept.settings.sync();
        QSettings copy(writeFile(kept.folder.filePath("copy.ini"), contentsOf(kept.settings.fileName())),
                       QSettings::IniFormat);
        QVERIFY(ViewMemory(copy).recall(*gameOf({"Ball", "Hole"})) == choice);

        ViewMemory(kept.settings).remember(*gameOf({"Ball", "Hole"}), {});
        QVERIFY(kept.memory.recall(*gameOf({"Ball", "Hole"})) == ViewChoice());
        QCOMPARE(kept.settings.value("viewport/games").toString(), "[]");
    }

    void aGameIsKnownByMostOfItsOwnTypes()
    {
        Remembered kept;
        kept.memory.remember(*gameOf({"Ball", "Hole", "Club", "Wind", "golf::Flag"}), labelled("golf"));
        QCOMPARE(kept.labelOf({"Ball", "Hole"}), "golf");
        QCOMPARE(kept.labelOf({"golf::Flag"}), "golf");
        QCOMPARE(kept.labelOf({"Ball", "Hole", "Club", "Sand", "Pond"}), "golf");
        QCOMPARE(kept.labelOf({"Ball"}), "");
        QCOMPARE(kept.labelOf({"Ball", "Wind", "Net", "Racket"}), "");

        kept.memory.remember(*gameOf({"Ball", "Wind", "Net", "Racket"}), labelled("tennis"));
        QCOMPARE(kept.labelOf({"Ball", "Wind", "Net"}), "tennis");
        QCOMPARE(kept.labelOf({"Ball", "Wind", "Club"}), "golf");

        kept.memory.remember(*gameOf({"Ball", "Hole", "Sand"}), labelled("corrected"));
        QCOMPARE(kept.labelOf({"Club", "golf::Flag"}), "corrected");
        kept.memory.remember(*gameOf({"Ball", "Wind", "Club"}), {});
        QCOMPARE(kept.labelOf({"Ball", "Wind", "Club"}), "");
        QCOMPARE(kept.labelOf({"Net", "Racket"}), "tennis");

        kept.memory.remember(*gameOf({}), labelled("nothing"));
        QCOMPARE(kept.labelOf({}), "");
    }

    void anEnginesTypesMakeNoTwoGamesOne()
    {
        const QStringList engine{"cog_place::Pose", "cog_draw::Mesh", "cog_draw_3d::Lens", "cog_draw_3d::Fog"};
        Remembered kept;
        kept.memory.remember(*gameOf(engine + QStringList{"golf::Ball"}, "cog"), labelled("golf"));
        QCOMPARE(kept.labelOf(engine + QStringList{"chess::Pawn"}, "cog"), "");
        QCOMPARE(kept.labelOf(engine, "cog"), "");
        // The running game, whose adapter marks the engine's types.
        QCOMPARE(kept.labelOf({"cog_place::Pose!", "cog_draw_3d::Lens!", "golf::Ball"}), "golf");

        kept.memory.remember(*gameOf({"cog.Pose", "cog.Mesh"}, "cog"), labelled("bare"));
        QCOMPARE(kept.labelOf({"cog.Pose", "cog.Mesh"}, "cog"), "bare");
        QCOMPARE(kept.labelOf({"cog.Pose", "cog.Mesh", "cog.Lamp"}, "cog"), "");
    }

    void theExamplesAreAllDifferentGames()
    {
        WindowDriver ui;
        ui.stopTestingModels();
        Remembered kept;
        for (const char* name : {"arena", "boids", "couriers", "drag", "motion", "skirmish", "sparks", "swarm"}) {
            ui.open(exampleFile(name));
            QCOMPARE(kept.memory.recall(ui.world()).labelField, "");
            kept.memory.remember(ui.world(), labelled(name));
        }
        ui.open(exampleFile("boids"));
        QCOMPARE(kept.memory.recall(ui.world()).labelField, "boids");
    }

    void realScenesAreToldApartByTheirGames()
    {
        REQUIRE_CORPUS();
        WindowDriver ui;
        ui.stopTestingModels();
        Remembered kept;
        QStringList recalled;
        for (const char* name :
             {"modal_editor-arena", "modal_editor-tower", "modal_editor-scene", "modal_editor-childof-a",
              "jam3-level_3", "jam3-parents", "blenvy-hierarchy", "blenvy-save_load", "space_editor-cubes_camera_test",
              "space_editor-level_test", "space_editor-physics_loading_test"}) {
            ui.open(corpusFile(QString("bevy/%1.scn.ron").arg(name)));
            recalled << QString::fromStdString(kept.memory.recall(ui.world()).labelField);
            if (recalled.back().isEmpty())
                kept.memory.remember(ui.world(), labelled(name));
        }
        QCOMPARE(recalled,
                 (QStringList{"", "modal_editor-arena", "modal_editor-arena", "modal_editor-arena", "", "", "", "", "",
                              "space_editor-cubes_camera_test", "space_editor-cubes_camera_test"}));
    }

    void theFiftyMostRecentGamesAreKept()
    {
        Remembered kept;
        const auto remember = [&kept](int game) {
            kept.memory.remember(*gameOf({QString("Type%1").arg(game)}), labelled(std::to_string(game)));
        };
        for (int game = 0; game < 50; ++game)
            remember(game);
        remember(0);
        remember(50);
        QCOMPARE(kept.labelOf({"Type0"}), "0");
        QCOMPARE(kept.labelOf({"Type1"}), "");
        QCOMPARE(kept.labelOf({"Type2"}), "2");
    }

    void damagedSettingsDoNoHarm()
    {
        Remembered kept;
        for (const char* text : {"[{\"game\": ", "7", "{}", R"([null, 3, {"game": 1}, {"game": {"own": [1]}}])"}) {
            kept.settings.setValue("viewport/games", text);
            QVERIFY(kept.memory.recall(*gameOf({"Ball"})) == ViewChoice());
        }
        kept.settings.setValue("viewport/games", R"([[], {"game": {"own": ["Ball"]}, "choice": {"labelField": "kept",
            "shape": "torus", "sizeFactor": -1, "arrowFactor": "far", "placement": {"position": 5}, "glow": true}}])");
        QVERIFY(kept.memory.recall(*gameOf({"Ball"})) == labelled("kept"));
    }
};

ORRERY_SUITE(ViewChoiceTest)

} // namespace
} // namespace orrery::test

#include "ViewChoiceTest.moc"
