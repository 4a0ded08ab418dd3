#include "ecs/Ecs.h"
#include "ecs/history/Recorder.h"
#include "tests/support/TapeFiles.h"
#include "tests/support/TimelineReadout.h"

namespace orrery::test {
namespace {

class SettingMarksTest : public QObject {
    Q_OBJECT

    static void openThreeSystems(WindowDriver& ui)
    {
        ui.openText(R"({"orrery": 1, "plugins": ["lua"], "entities": [{"components": {"Position": {}}}], "systems": [
            {"name": "<b>A", "query": "Position", "lua": "local a"},
            {"name": "B", "query": "Position", "lua": "local b"},
            {"name": "C", "query": "Position", "lua": "local c"},
            {"name": "Setup", "once": true, "lua": "local d"}]})");
        ui.debugger().submit(request::SetThreads{1});
        ui.stepFrames(1);
    }

    /// A line for each change, after the frame that it lies in or follows.
    static QStringList marksOf(const FramePicture& picture)
    {
        QStringList lines;
        for (const FramePicture::SettingMark& mark : picture.settings) {
            for (const QString& change : mark.changes)
                lines << QString("%1 %2").arg(mark.barStart + 0.5).arg(change);
        }
        return lines;
    }

private Q_SLOTS:
    void eachSettingIsMarkedAndARecordingKeepsThat()
    {
        WindowDriver ui;
        openThreeSystems(ui);
        const auto change = [&ui](const Edit& edit) {
            ui.debugger().apply(edit);
            ui.stepFrames(1);
        };
        change(edit::ConfigureSystem{.name = "<b>A", .batchSize = 50});
        ui.debugger().submit(request::SetThreads{3});
        change(edit::Spawn{});
        change(edit::ConfigureSystem{.name = "B", .enabled = false});
        change(edit::PaceSystem{"C", {.rate = 3}});
        change(edit::MoveSystem{"C", 0});
        change(edit::MoveSystem{"C", 2});
        change(edit::ConfigureSystem{.name = "C", .phase = Phase::PostUpdate});
        const QStringList expected{"1 Batch size of <b>A: one batch → 50",
                                   "3 Threads: 1 → 3",
                                   "3 B: enabled → disabled",
                                   "4 Pace of C: every turn → 1/3",
                                   "5 Place of C in the order: 3 → 1",
                                   "6 Place of C in the order: 1 → 3",
                                   "7 Phase of C: OnUpdate → PostUpdate"};
        QCOMPARE(marksOf(ui.find<FrameChart>().picture()), expected);
        QCOMPARE(timelineReadoutAt(ui, 1.5), "Edit: Set the batch size of <b>A\nBatch size of <b>A: one batch → 50");

        const std::string bytes = packed(ui.debugger().moment().timeline, &RecordedMoment::endsFrame);
        ui.open(writeFile(ui.scratchFile("run.orrery"), QByteArray::fromStdString(bytes)));
        QCOMPARE(marksOf(ui.find<FrameChart>().picture()), expected);
    }

    void goingBackIsNoChangeOfThreads()
    {
        WindowDriver ui;
        openThreeSystems(ui);
        ui.debugger().submit(request::SetThreads{2});
        ui.debugger().submit(request::Restart{});
        ui.stepFrames(3);
        ui.press(Qt::Key_F10, Qt::ShiftModifier);
        ui.debugger().apply(edit::Spawn{});
        ui.stepFrames(2);
        QCOMPARE(marksOf(ui.find<FrameChart>().picture()), QStringList());
    }

    void manyChangesShareAMarkAndNoneIsLostAsTheRunGrows()
    {
        Registry game;
        SystemHandle blink = game.addSystem("Blink", [](const Query<Position>&) {});
        game.addSystem("Steady", [](const Query<Position>&) {});
        Recorder recorder(game);
        std::vector<MomentPtr> moments;
        const FramePicture::Look look{{0.5, 1000.5}, {100, 50}};
        FramePicture picture;
        for (int frame = 0; frame < 1000; ++frame) {
            blink.inBatchesOf(static_cast<std::uint32_t>(frame + 1));
            game.schedule().runFrame();
            std::ranges::copy(recorder.take(), std::back_inserter(moments));
            if (frame % 111 == 0)
                picture = FramePicture::paint(Timeline(moments), look, {}, &picture);
        }
        std::size_t count = 0;
        for (const FramePicture::SettingMark& mark : picture.settings)
            count += mark.count;
        QCOMPARE(count, 1000U);
        QVERIFY(picture.settings.size() <= 100);
        QCOMPARE(marksOf(picture), marksOf(FramePicture::paint(Timeline(moments), look)));
    }
};

ORRERY_SUITE(SettingMarksTest)

} // namespace
} // namespace orrery::test

#include "SettingMarksTest.moc"
