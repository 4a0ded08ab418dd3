#include "inspector/panels/changes/FieldChooser.h"
#include "tests/support/ComparedFiles.h"
#include "tests/support/LampWorld.h"
#include "tests/support/Suite.h"

#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace orrery::test {
namespace {

class ChangeFilterTest : public QObject {
    Q_OBJECT

    ComparedFiles m_files;
    QString m_world;
    QString m_otherWorld; // Its hero walks further from frame 2 on, and its orc is hurt more in frame 8.
    QString m_recording;
    QString m_otherRecording;

    static void filterBy(const WindowDriver& ui, const QString& panel, const QString& query)
    {
        ui.find<QLineEdit>(panel + "Query").setText(query);
        ui.settle();
    }

    /// With the keyboard.
    static void tick(const WindowDriver& ui, const QString& panel, const QString& field)
    {
        ui.click(ui.find<FieldChooser>(panel + "Fields"));
        ui.find<QLineEdit>(panel + "FieldsSearch").setText(field);
        const QWidget& popup = *QApplication::activePopupWidget();
        for (qsizetype depth = 0; depth <= field.count('.'); ++depth)
            QTest::keyClick(popup.focusWidget(), Qt::Key_Down);
        QTest::keyClick(popup.focusWidget(), Qt::Key_Space);
        ui.press(Qt::Key_Escape);
    }

    /// The first cells of the two top levels, as "Added (1): #4; Changed (1): Score.points".
    static QString outline(const WindowDriver& ui, const QString& view)
    {
        const QAbstractItemModel& model = *ui.find<QAbstractItemView>(view).model();
        QStringList groups;
        for (int row = 0; row < model.rowCount(); ++row) {
            const QModelIndex group = model.index(row, 0);
            QStringList children;
            for (int child = 0; child < model.rowCount(group); ++child)
                children << model.index(child, 0, group).data().toString().simplified();
            groups << group.data().toString() + (children.isEmpty() ? "" : ": " + children.join(", "));
        }
        return groups.join("; ");
    }

    static QString changedIn(const QJsonValue& result)
    {
        QStringList texts;
        for (const auto& change : result["changed"].toArray())
            texts << change.toObject()["entity"].toVariant().toString() + ' ' + change.toObject()["field"].toString();
        return texts.join(", ");
    }

private Q_SLOTS:
    void initTestCase()
    {
        const QByteArray other =
            QByteArray(lampWorld)
                .replace("Position.x + 1;", "Position.x + (entity.name == 'hero' and frame >= 2 and 3 or 1);")
                .replace("Health.hp - 1;", "Health.hp - (frame == 8 and 2 or 1);");
        m_world = m_files.write("a.world.json", lampWorld);
        m_otherWorld = m_files.write("b.world.json", other);
        m_recording = recordRun(lampWorld, 12, m_world + ".orrery");
        m_otherRecording = recordRun(other, 12, m_otherWorld + ".orrery");
    }

    void aStepIsFilteredByQueryAndFields()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.label("changesHidden"), "");
        ui.replaceText("changesQuery", "Enemy select Health.hp");
        QCOMPARE(outline(ui, "changes"), "Walk: Position (2); Hurt: Health (2); Count: Score (1)");
        QCOMPARE(ui.label("changesHidden"), "2 changes hidden");
        tick(ui, "changes", "Position.y");
        QCOMPARE(ui.find<FieldChooser>("changesFields").text(), "Position.y");
        QCOMPARE(outline(ui, "changes"), "Walk: Position (2)");
        QCOMPARE(ui.rowText("changes", {"Walk", "Position (2)", "orc*"}), "orc  Position.y | 0 | 2");
        QCOMPARE(ui.label("changesHidden"), "7 changes hidden");
        tick(ui, "changes", "Score");
        QCOMPARE(outline(ui, "changes"), "Walk: Position (2); Count: Score (1)");
        ui.click(ui.find<FieldChooser>("changesFields"));
        ui.click(ui.find<QPushButton>("changesFieldsAll"));
        QCOMPARE(ui.label("changesHidden"), "2 changes hidden");
        ui.open(exampleFile("drag"));
        QCOMPARE(ui.find<QLineEdit>("changesQuery").text(), "");
    }

    void anEntityIsKeptIfItMatchesAtEitherEnd()
    {
        WindowDriver ui;
        ui.open(m_recording);
        goToFrames(ui, "3-8");
        tick(ui, "changes", "Health");
        for (const char* query : {"Health where Health.hp == 998", "Health where Health.hp == 992"}) {
            filterBy(ui, "changes", query);
            QCOMPARE(outline(ui, "changes"), "Changed (1): orc Health.hp");
        }
        filterBy(ui, "changes", "Health where Health.hp == 995");
        QCOMPARE(outline(ui, "changes"), "");
        QCOMPARE(ui.label("changesHidden"), "8 changes hidden");
    }

    void theSpawnedAndTheDestroyedFollowTheFilter()
    {
        WindowDriver ui;
        ui.open(m_recording);
        goToFrames(ui, "3-8");
        filterBy(ui, "changes", "Coin");
        QVERIFY(outline(ui, "changes").startsWith("Added (1): "));
        QVERIFY(!outline(ui, "changes").contains("Removed"));
        filterBy(ui, "changes", "Health where Health.hp < 10");
        QCOMPARE(outline(ui, "changes"), "Removed (1): bat (#3); Changed (1): Score.points");
        filterBy(ui, "changes", "");
        tick(ui, "changes", "Health");
        QCOMPARE(outline(ui, "changes"), "Removed (1): bat (#3); Changed (1): orc Health.hp");
        const QModelIndex bat = ui.cell("changes", {"Removed (1)", "bat (#3)"});
        QCOMPARE(bat.model()->rowCount(bat), 1);

        filterBy(ui, "changes", "Health where Health.hp <= @bat.Health.hp");
        QCOMPARE(outline(ui, "changes"), "Removed (1): bat (#3)");
        QVERIFY(ui.all<QLabel>("changesError").isEmpty());
    }

    void aRangeFromTheFirstFrameAsksTheLaterSide()
    {
        WindowDriver ui;
        ui.open(m_recording);
        goToFrames(ui, "1-4");
        tick(ui, "changes", "Position.x");
        filterBy(ui, "changes", "Health where changed(Health.hp)");
        QCOMPARE(outline(ui, "changes"), "Changed (2): orc Position.x, bat Position.x");
        VERIFY_CONTAINS(ui.label("changesNote"), "The query is asked only of the new side.");
        goToFrames(ui, "3-8");
        QCOMPARE(outline(ui, "changes"), "Removed (1): bat (#3); Changed (1): orc Position.x");
        QVERIFY(ui.all<QLabel>("changesNote").isEmpty());
        filterBy(ui, "changes", "Health where changed(Health.hp, 50)");
        QCOMPARE(outline(ui, "changes"), "");
        VERIFY_CONTAINS(ui.label("changesError"), "\n             ^\n");
    }

    void errorsShowAtACaret()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        for (const QString panel : {"changes", "diff"}) {
            filterBy(ui, panel, "Enemy, Helth");
            QVERIFY(ui.label(panel + "Error").startsWith("Enemy, Helth\n       ^\n"));
            VERIFY_CONTAINS(ui.label(panel + "Error"), "did you mean");
            filterBy(ui, panel, "Enemy where");
            VERIFY_CONTAINS(ui.label(panel + "Error"), "^");
            filterBy(ui, panel, "Enemy");
            QVERIFY(ui.all<QLabel>(panel + "Error").isEmpty());
        }
    }

    void diffIsFilteredAndSoIsItsExport()
    {
        WindowDriver ui;
        ui.openText(lampWorld);
        ui.stepFrames(3);
        filterBy(ui, "diff", "Health where changed(Health.hp)");
        tick(ui, "diff", "Health.hp");
        QCOMPARE(ui.label("diffHidden"), "7 changes hidden");
        ui.chooseFromMenuBar({"File", "Export Table as CSV", "Differences…"});
        ui.chooseFile(ui.scratchFile("a.csv"));
        QCOMPARE(contentsOf(ui.scratchFile("a.csv")),
                 "depth,What,Old,New\n0,Changed (2),,\n1,orc  Health.hp,1000,997\n1,bat  Health.hp,5,2\n");

        ui.chooseInBox("diffBefore", "A file…");
        ui.chooseFile(m_world);
        VERIFY_CONTAINS(ui.label("diffError"), "history");
        filterBy(ui, "diff", "Health where Health.hp == 5");
        QCOMPARE(outline(ui, "diff"), "Changed (1): bat Health.hp");
    }

    void firstDivergenceFollowsTheFilter()
    {
        WindowDriver ui;
        ui.open(m_recording);
        ui.chooseInBox("diffBefore", "A file…");
        ui.chooseFile(m_otherRecording);
        ui.clickAction("First Divergence");
        QCOMPARE(outline(ui, "diff"), "They first differ at frame 2, after Walk; Changed (1): hero Position.x");
        filterBy(ui, "diff", "Health where changed(Health.hp)");
        QCOMPARE(outline(ui, "diff"), "They first differ at frame 8, after Hurt; Changed (1): orc Health.hp");
        QCOMPARE(ui.label("diffHidden"), "1 change hidden");
        filterBy(ui, "diff", "Coin");
        QCOMPARE(outline(ui, "diff"), "");
        filterBy(ui, "diff", "Cion");
        VERIFY_CONTAINS(ui.label("diffError"), "Cion");
    }

    void theCommandFollowsTheFilter_data()
    {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("recordings") << QStringList{"diff", m_recording, m_otherRecording, "--json"};
        QTest::newRow("runs") << QStringList{"diff", m_world, m_otherWorld, "--frames", "12", "--json"};
    }

    void theCommandFollowsTheFilter()
    {
        QFETCH(const QStringList, command);
        QCOMPARE(runOrrery(command).json()["diverged"]["frame"], 2);
        QVERIFY(!runOrrery(command).json().object().contains("hidden"));
        for (const QStringList& filter : {QStringList{"--query", "Enemy select count()"},
                                          {"--field", "Health", "--field", "Position.y"},
                                          {"--query", "Health where was(Health.hp, 2) > Health.hp"}}) {
            const ProgramResult result = runOrrery(command + filter);
            const QJsonDocument json = result.json();
            QCOMPARE(result.err, "");
            QCOMPARE(result.status, 1);
            QCOMPARE(changedIn(json.object()), "2 Health.hp");
            QCOMPARE(json["hidden"], 1);
            QCOMPARE(json["diverged"]["frame"], 8);
            QCOMPARE(json["diverged"]["system"], "Hurt");
            QCOMPARE(changedIn(json["whereDiverged"]), "2 Health.hp");
        }
        const ProgramResult same = runOrrery(command + QStringList{"--query", "Enemy", "--field", "Position"});
        QCOMPARE(same.status, 0);
        QCOMPARE(same.json()["hidden"], 2);
        QVERIFY(!same.json().object().contains("diverged"));

        const ProgramResult early = runOrrery(command + QStringList{"--query", "Health where changed(Health.hp, 5)"});
        VERIFY_CONTAINS(early.err, "The runs already differ in frame 2, where the query cannot be asked");
        QCOMPARE(early.json()["exact"], false);
    }

    void theCommandRefusesWhatItCannotAnswer()
    {
        const auto refusal = [this](const QString& option, const QString& text) {
            const ProgramResult result = runOrrery({"diff", m_world, m_recording, option, text});
            return result.status == 2 && result.out.isEmpty() ? result.err : QString();
        };
        VERIFY_CONTAINS(refusal("--query", "Enemy, Helth"), "Enemy, Helth\n       ^ ");
        VERIFY_CONTAINS(refusal("--query", "Health where changed(Health.hp)"), "history");
        VERIFY_CONTAINS(refusal("--field", "Health.hq"), "cannot choose Health.hq: Health has no field");
        VERIFY_CONTAINS(refusal("--field", "Score.pints"), "cannot choose Score.pints: Score has no field");
        QCOMPARE(runOrrery({"diff", m_world, m_recording, "--field", "Lamp"}).out,
                 "No change passes the filter.\nThe filter hides 8 changes.\n");
    }

    void entitiesOfAnotherEngineAreFilteredAfterPairing()
    {
        const QString before =
            m_files.write("a.json", flecsRows(R"({"name":"a","id":501,"components":{"T":{"u":1,"v":1}}},
                                                                    {"name":"b","id":502,"components":{"T":{"u":5,"v":5}}})"));
        const QString after =
            m_files.write("b.json", flecsRows(R"({"name":"b","id":601,"components":{"T":{"u":6,"v":6}}},
                                                                   {"name":"a","id":602,"components":{"T":{"u":2,"v":2}}})"));
        const ProgramResult result =
            runOrrery({"diff", before, after, "--query", "T where T.u == 1", "--field", "T.v", "--json"});
        QCOMPARE(changedIn(result.json().object()), "602 T.v");
        QCOMPARE(result.json()["hidden"], 3);
    }
};

ORRERY_SUITE(ChangeFilterTest)

} // namespace
} // namespace orrery::test

#include "ChangeFilterTest.moc"
