#include "inspector/panels/sweep/SweepChart.h"
#include "inspector/panels/sweep/SweepModel.h"
#include "inspector/panels/timeline/BatchChart.h"
#include "inspector/widgets/SystemsModel.h"
#include "tests/support/Clipping.h"
#include "tests/support/LessonDriver.h"
#include "tests/support/TimelineReadout.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace orrery::test {
namespace {

class BatchesLessonTest : public QObject {
    Q_OBJECT

    static void setBatch(const LessonDriver& ui, const QString& system, const QString& size)
    {
        ui.edit("profileTable", {system}, SystemsModel::BatchColumn, size);
    }

    static void typeThreads(const LessonDriver& ui, const QString& count)
    {
        auto& line = *ui.inSight<QSpinBox>("threadCount").findChild<QLineEdit*>();
        const QPoint onNumber(line.fontMetrics().horizontalAdvance(line.text()) - 1, line.height() / 2);
        ui.click(line, onNumber);
        QTest::mouseDClick(&line, Qt::LeftButton, {}, onNumber);
        ui.type(count);
        ui.press(Qt::Key_Return);
    }

    static std::size_t batchesOfThink(const LessonDriver& ui)
    {
        return ui.debugger().moment().trace->runs.front().batches.size();
    }

    static void sweep(const LessonDriver& ui, const QString& system)
    {
        ui.chooseInBox(ui.inSight<QComboBox>("sweepSystem").objectName(), system);
        ui.click(ui.inSight<QToolButton>("sweepStart"));
        VERIFY_CONTAINS(ui.label("sweepScope"), system + ", with 167 rows.");
        QVERIFY(ui.inSight<SweepChart>().height() > 250);
        QCOMPARE(clippedParts(ui), QStringList());
    }

private Q_SLOTS:
    void followedLiterally_data()
    {
        QTest::addColumn<unsigned>("threads");
        QTest::newRow("one thread") << 1U;
        QTest::newRow("sixteen threads") << 16U;
    }

    void followedLiterally()
    {
        QFETCH(const unsigned, threads);
        const LessonDriver ui("11-batches", LessonDriver::Literal);
        ui.debugger().submit(request::SetThreads{threads});
        ui.settle();
        ui.reads("Think, in Profile, has 167 rows.");
        QCOMPARE(ui.sees("profileTable", {"Think"}, SystemsModel::RowsColumn), "167");
        ui.predict("50, 50, 50, 17");
        ui.next();

        ui.reads("In the toolbar, double-click the number after Threads, type 2 and press Return. Then press F10.");
        typeThreads(ui, "2");
        ui.press(Qt::Key_F10);
        ui.reads("On its right, the Timeline has a lane for each thread. Think is one long bar");
        QVERIFY(ui.inSight<BatchChart>().width() > 200);
        QCOMPARE(ui.debugger().moment().trace->threadCount, 2U);
        QCOMPARE(batchesOfThink(ui), 1U);
        ui.reads("In Profile, double-click the 0 in Think's Batch column, type 50 and press Return.");
        QCOMPARE(ui.sees("profileTable", {"Think"}, SystemsModel::BatchColumn), "0");
        setBatch(ui, "Think", "50");
        ui.reads("Press F10 again, and then Check.");
        ui.press(Qt::Key_F10);
        QCOMPARE(batchesOfThink(ui), 4U);
        ui.passAndGoOn();

        ui.reads("Press F10 three more times.");
        for (int i = 0; i < 3; ++i)
            ui.press(Qt::Key_F10);
        ui.reads("Point at the icon on top of the last dashed line. It says what changed, from what to what.");
        VERIFY_CONTAINS(timelineReadoutAt(ui, ui.inSight<FrameChart>().picture().settings.back().place),
                        "Batch size of Think: one batch → 50");
        ui.reads("The times in Profile count only the frames since then.");
        VERIFY_CONTAINS(ui.inSight<QLabel>("timedFrames").text(), "Times of 4 frames");
        ui.next();

        ui.reads("Choose Think in the box at the top left, press the Sweep button beside it, and wait a few seconds.");
        const QString before = ui.bytes();
        sweep(ui, "Think");
        ui.reads("It uses a copy, so your world stays as it is.");
        QCOMPARE(ui.bytes(), before);
        ui.next();

        ui.reads("Drift, in Profile, also has 167 rows");
        QCOMPARE(ui.sees("profileTable", {"Drift"}, SystemsModel::RowsColumn), "167");
        QCOMPARE(ui.sees("profileTable", {"Drift"}, SystemsModel::BatchColumn), "1");
        ui.predict("Slower");
        ui.next();

        ui.reads("Choose Drift in the box at the top left of Sweep, and press the Sweep button.");
        sweep(ui, "Drift");
        ui.reads("In the table, click a row that has 4 or fewer under Batches, and press Use This Setting.");
        QCOMPARE(ui.sees("sweepTable", {"100"}, SweepModel::BatchesColumn), "2");
        ui.click("sweepTable", {"100"});
        ui.click(ui.inSight<QToolButton>("sweepApply"));
        ui.reads("Then press Check.");
        ui.passAndFinish();
    }

    void wrongSizesGetHints()
    {
        const LessonDriver ui("11-batches");
        ui.next();
        VERIFY_CONTAINS(ui.check(), "not 1.");
        setBatch(ui, "Think", "4");
        VERIFY_CONTAINS(ui.check(), "not 42.");
        setBatch(ui, "Think", "50");
        ui.passAndGoOn();
        for (int step = 0; step < 3; ++step)
            ui.next();
        VERIFY_CONTAINS(ui.check(), "in 167 batches");
        setBatch(ui, "Drift", "10");
        VERIFY_CONTAINS(ui.check(), "in 17 batches");
        setBatch(ui, "Drift", "200");
        ui.passAndFinish();
    }
};

ORRERY_SUITE(BatchesLessonTest)

} // namespace
} // namespace orrery::test

#include "BatchesLessonTest.moc"
