#include "inspector/panels/timeline/FrameChart.h"
#include "inspector/panels/timeline/MatchFinder.h"
#include "inspector/panels/timeline/MatchLane.h"
#include "inspector/sdk/HistoryText.h"
#include "inspector/widgets/Appearance.h"
#include "tests/support/LampWorld.h"
#include "tests/support/Suite.h"

#include <QLineEdit>

namespace orrery::test {
namespace {

class MatchStretchesTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_recording;

    static MatchFinder& finder(const WindowDriver& ui) { return *ui.window().findChild<MatchFinder*>(); }

    static void ask(const WindowDriver& ui, const QString& query)
    {
        ui.find<QLineEdit>("queryText").setText(query);
        ui.settle();
    }

    /// Their frames, as "3-5 7-7".
    static QString stretches(const WindowDriver& ui)
    {
        QStringList texts;
        for (const MatchMap::Stretch& stretch : finder(ui).map().stretches)
            texts << QString("%1-%2").arg(stretch.moments.firstFrame).arg(stretch.moments.lastFrame);
        return texts.join(' ');
    }

    static QString shownMoment(const WindowDriver& ui) { return momentText(*ui.debugger().moment().recorded()); }

    /// Without the query, which ends it.
    static QString tipAt(const WindowDriver& ui, double place)
    {
        return ui.find<MatchLane>().textAt(ui.find<FrameChart>().xOf(place)).section("\n\n", 0, 0);
    }

    static int markedPixels(const WindowDriver& ui)
    {
        const QImage image = ui.find<MatchLane>().grab().toImage();
        int count = 0;
        for (int x = 0; x < image.width(); ++x)
            count += image.pixelColor(x, image.height() / 2) == goodColor() ? 1 : 0;
        return count;
    }

private Q_SLOTS:
    void initTestCase() { m_recording = recordRun(lampWorld, 700, m_folder.filePath("long.orrery")); }

    void theStretchesGrowWithTheRunAndStayInEveryMode()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        ask(ui, "Position where Position.x % 4 >= 2");
        ui.press(Qt::Key_1, Qt::ControlModifier);
        ui.stepFrames(2);
        QCOMPARE(stretches(ui), "2-2");
        ui.press(Qt::Key_F11);
        ui.press(Qt::Key_F11);
        QCOMPARE(stretches(ui), "2-3");
        ui.stepFrames(8);
        QCOMPARE(stretches(ui), "2-3 6-7 10-10");
        for (const Qt::Key mode : {Qt::Key_1, Qt::Key_2, Qt::Key_3, Qt::Key_4}) {
            ui.press(mode, Qt::ControlModifier);
            QCOMPARE(tipAt(ui, 6.5), "Matches in frames 6 to 7");
            QCOMPARE(tipAt(ui, 4.5), "No match here");
        }
    }

    void whatIsFoundWhilePlayingIsWhatAFreshSearchFinds()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        ask(ui, "Position where Position.x % 4 >= 2");
        ui.press(Qt::Key_F5);
        EVENTUALLY(finder(ui).map().stretches.size() >= 5);
        ui.press(Qt::Key_F5);
        EVENTUALLY(!ui.debugger().status().playing);
        ui.settle();
        const QString grown = stretches(ui);
        QVERIFY(grown.startsWith("2-3 6-7 10-11 14-15 18-"));
        ask(ui, "Position where Position.x % 4 > 1");
        QCOMPARE(stretches(ui), grown);
    }

    void aForkAnEditARestartAndAnotherWorldStartAnew()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        ui.stepFrames(9);
        ask(ui, "Lamp, Position where Position.x >= 8");
        QCOMPARE(stretches(ui), "8-9");
        goToFrames(ui, "3");
        QCOMPARE(stretches(ui), "8-9");
        ui.press(Qt::Key_F10);
        QCOMPARE(stretches(ui), "");
        ui.debugger().apply(edit::SetFields{Entity{1}, ui.world().schema().require("Position"), {{{"x"}, 50}}});
        ui.settle();
        QCOMPARE(stretches(ui), "4-4");
        ui.debugger().submit(request::Undo{});
        ui.settle();
        QCOMPARE(stretches(ui), "");
        ui.stepFrames(6);
        QCOMPARE(stretches(ui), "8-10");
        ui.press(Qt::Key_F5, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(stretches(ui), "");
        ui.open(m_recording);
        QCOMPARE(stretches(ui), "7-7 600-600");
    }

    void aSavedQueryOutOfSightIsNotSearchedFor()
    {
        WindowDriver ui;
        ui.open(m_recording);
        QCOMPARE(ui.debugger().shownQuery(), "Lamp where Lamp.on == 1");
        QVERIFY(!finder(ui).isOn());
        QCOMPARE(stretches(ui), "");
        QVERIFY(ui.all<MatchLane>().isEmpty());
        ui.press(Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(stretches(ui), "7-7 600-600");
        ui.chooseFromMenuBar({"Time", "Mark the Query's Matches"});
        QVERIFY(ui.all<MatchLane>().isEmpty());
        ui.chooseFromMenuBar({"Time", "Mark the Query's Matches"});
        ui.press(Qt::Key_1, Qt::ControlModifier);
        ui.open(m_recording);
        QVERIFY(!finder(ui).isOn());
    }

    void nextAndPreviousGoToFirstMomentsAndSayWhenThereIsNone()
    {
        WindowDriver ui;
        ui.open(m_recording);
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.press(Qt::Key_F3);
        QCOMPARE(shownMoment(ui), "frame 7, after Flash");
        ui.clickAction("Next Match");
        QCOMPARE(shownMoment(ui), "frame 600, after Flash");
        ui.chooseFromMenuBar({"Time", "Next Match"});
        QCOMPARE(ui.label("notice"), "There is no next match.");
        QCOMPARE(shownMoment(ui), "frame 600, after Flash");
        ui.press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
        ui.type("previous match");
        ui.press(Qt::Key_Return);
        QCOMPARE(shownMoment(ui), "frame 7, after Flash");
        ui.press(Qt::Key_F3, Qt::ShiftModifier);
        QCOMPARE(ui.label("notice"), "There is no previous match.");

        // It lies across the chunks of the file, and so across the slices of the search.
        ask(ui, "Position where Position.x >= 100 and Position.x < 650");
        QCOMPARE(stretches(ui), "100-649");
        goToFrames(ui, "400");
        ui.press(Qt::Key_F3, Qt::ShiftModifier);
        QCOMPARE(shownMoment(ui), "frame 100, after Walk");
    }

    void oneMomentCanBeSeenAndClicked()
    {
        WindowDriver ui;
        ui.open(m_recording);
        ui.press(Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(markedPixels(ui), 6);
        ui.click(ui.find<MatchLane>(), {static_cast<int>(ui.find<FrameChart>().xOf(600)), 6});
        QCOMPARE(shownMoment(ui), "frame 600, after Flash");
        ui.find<FrameChart>().setFocus();
        for (int turn = 0; turn < 8; ++turn)
            ui.press(Qt::Key_Plus);
        QCOMPARE(ui.find<FrameChart>().picture().span.length(), 5);
        QCOMPARE(markedPixels(ui), 3);
        ui.press(Qt::Key_F);
        ask(ui, "Position where Position.x == 0");
        QVERIFY(markedPixels(ui) >= 3);
    }

    void anEmptyOrBrokenQueryShowsNone()
    {
        WindowDriver ui;
        ui.open(m_recording);
        for (const char* query : {"Lamp where", "Lmap", "Lamp where @nobody.Lamp.on == 0"}) {
            ask(ui, query);
            QCOMPARE(markedPixels(ui), 0);
            VERIFY_CONTAINS(tipAt(ui, 7), "The query has an error");
            ui.press(Qt::Key_F3);
            VERIFY_CONTAINS(ui.label("notice"), "The query has an error");
        }
        ask(ui, "");
        QVERIFY(ui.all<MatchLane>().isEmpty());
        ui.press(Qt::Key_F3);
        VERIFY_CONTAINS(ui.label("notice"), "There is no query");
    }

    void anEntityThatComesLaterIsFound()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        ui.stepFrames(2);
        ask(ui, "Enemy where @#3v1.Coin.worth == 3");
        VERIFY_CONTAINS(finder(ui).error(), "3");
        ui.stepFrames(6);
        QCOMPARE(finder(ui).error(), "");
        QCOMPARE(stretches(ui), "6-8");
    }

    void framesWithoutAnAnswerSayWhy()
    {
        WindowDriver ui;
        ui.open(m_recording);
        ask(ui, "Health where was(Health.hp, 300) == 650 + 300");
        QCOMPARE(stretches(ui), "350-350");
        VERIFY_CONTAINS(tipAt(ui, 150), "No answer for frames 0 to 299: ");
        QCOMPARE(tipAt(ui, 500), "No match here");
        goToFrames(ui, "350");
        ui.press(Qt::Key_F3, Qt::ShiftModifier);
        ui.press(Qt::Key_F3, Qt::ShiftModifier);
        VERIFY_CONTAINS(ui.label("notice"), "There is no previous match. One may have been missed in frames 0 to 299");
    }

    void aSearchThatIsStillGoingSaysSo()
    {
        WindowDriver ui;
        ui.open(m_recording);
        ui.find<QLineEdit>("queryText").setText("Coin");
        VERIFY_CONTAINS(tipAt(ui, 400), "Still looking");
        ui.settle();
        QCOMPARE(tipAt(ui, 400), "Matches in frames 6 to 700");
    }

    void aFailedSearchKeepsWhatCameBefore()
    {
        WindowDriver ui;
        ui.open(m_recording);
        ask(ui, "Enemy, Health, Position where Position.x > 5 and (1000 - Health.hp) * 50000000000000000 * -1 < 0");
        const std::optional<MatchMap::Gap>& failure = finder(ui).map().failure;
        QVERIFY(failure);
        QCOMPARE(failure.value_or(MatchMap::Gap()).firstFrame, 185U);
        QCOMPARE(stretches(ui), "6-184");
        VERIFY_CONTAINS(tipAt(ui, 400), "The search failed at frame 185: ");
        goToFrames(ui, "100");
        ui.press(Qt::Key_F3);
        VERIFY_CONTAINS(ui.label("notice"), "There is no next match. The search failed at frame 185");
    }

    void thinnedHistoryIsNotTakenForNoMatch()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        ui.press(Qt::Key_2, Qt::ControlModifier);
        ui.stepFrames(40);
        QCOMPARE(stretches(ui), "7-7");
        ui.debugger().submit(request::SetBudget{{1, 0}});
        ui.settle();
        QCOMPARE(stretches(ui), "");
        VERIFY_CONTAINS(tipAt(ui, 7), "could not be asked: the history is thinned");
        ui.press(Qt::Key_F3, Qt::ShiftModifier);
        VERIFY_CONTAINS(ui.label("notice"), "There is no previous match. One may have been missed in frames 1 to ");
    }
};

ORRERY_SUITE(MatchStretchesTest)

} // namespace
} // namespace orrery::test

#include "MatchStretchesTest.moc"
