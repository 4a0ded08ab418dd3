#include "inspector/lessons/HandIn.h"
#include "tests/lessons/Homework.h"
#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeView>

namespace orrery::test {
namespace {

/// Thirty hand-ins for the homework: right, wrong and broken.
class GradesTest : public QObject {
    Q_OBJECT

    struct Work {
        bool fuelsBarge = true;
        QString burn = "Fuel.left = math.max(Fuel.left - 1, 0)";
        QString query = "Fuel";
        LessonRecord record = {{{"Who burns?", "Only the tug"}}, {}, {}, 0};
        QString lesson = "homework-1";
    };

    struct Row {
        QString student;
        QString tasks; ///< A 1 for each that is done.
        double points = 0;
        QString error = {};
    };

    static QByteArray worldOf(const Work& work)
    {
        return QString(R"json({"orrery": 1, "plugins": ["lua"],
  "components": [{"name": "Fuel", "fields": [{"name": "left", "type": "i32"}]}],
  "systems": [{"name": "Burn", "query": "Fuel", "writes": ["Fuel"], "lua": "%2"}],
  "queries": [{"name": "Fuelled", "text": "%3"}],
  "entities": [{"id": 1, "name": "tug", "components": {"Fuel": {"left": 2}}},
               {"id": 2, "name": "barge", "components": {%1}}]})json")
            .arg(work.fuelsBarge ? R"("Fuel": {"left": 1})" : "", work.burn, work.query)
            .toUtf8();
    }

    static QByteArray handInOf(const WindowDriver& ui, const QString& student, const Work& work)
    {
        Registry registry;
        readWorld(JsonText(worldOf(work).toStdString()), registry, ui.debugger().catalog().host({}));
        return QByteArray::fromStdString(
            HandIn{student, work.lesson, "Other", work.record}.fileText(*registry.capture()));
    }

    void add(const Row& row, const QByteArray& bytes, const QString& ending = ".orrery-handin")
    {
        writeFile(QString("%1/%2%3").arg(m_class).arg(m_rows.size(), 2, 10, QChar('0')).arg(ending), bytes);
        m_rows.push_back(row);
    }

    /// Each way to get the three tasks right or wrong, twice.
    void addPlainOnes(const WindowDriver& ui)
    {
        for (int number = 0; number < 16; ++number) {
            const std::array<bool, 3> isRight{number % 2 == 0, number % 4 < 2, number % 8 < 4};
            Work work;
            work.fuelsBarge = isRight[0];
            if (!isRight[1])
                work.burn = number < 8 ? "Fuel.left = Fuel.left - 1" : "Fuel.left = Fuel.lift";
            work.query = isRight[2] ? "Fuel" : "Fuel where Fuel.left > 9";
            work.record.predictions["Who burns?"] =
                std::array{"Neither", "Both", "Both", "Only the tug"}.at(static_cast<std::size_t>(number % 4));
            work.record.hints["Burn it"] = number % 2;
            const QString student = "Student " + QString::number(number);
            add({student, QString("%1%2%3").arg(isRight[0]).arg(isRight[1]).arg(isRight[2]),
                 (isRight[0] ? 2 : 0) + (isRight[1] ? 3 : 0) + (isRight[2] ? 0.5 : 0)},
                handInOf(ui, student, work));
        }
    }

    void addOddOnes(const WindowDriver& ui)
    {
        const auto made = [&ui](const QString& student, const Work& work) { return handInOf(ui, student, work); };
        add({"Shown", "111", 2.5}, made("Shown", {.record = {{}, {}, {"Burn it"}, 2}}));
        add({"=1+1, \"Al\"", "111", 5.5}, "\xEF\xBB\xBF" + made("=1+1, \"Al\"", {}).replace("\n", "\r\n"));
        add({"Claims", "011", 3.5},
            made("Claims", {.fuelsBarge = false}).replace("\"student\"", R"("done": 3, "points": 5.5, "student")"));
        add({"19", "111", 5.5}, worldOf({}), ".world.json");
        add({"Loops", "101", 2.5, "endless. Burn fails"}, made("Loops", {.burn = "while true do end"}));
        add({"Breeds", "101", 2.5, "endless"},
            made("Breeds", {.burn = "Fuel.left = Fuel.left - 1 "
                                    "if entity.name == 'tug' then for i = 1, 99000 do world:spawn{} end end"}));
        add({"Slow", "101", 2.5, "still running after 10 seconds"},
            made("Slow", {.burn = "if entity.name == 'tug' then for i = 1, 20000 do world:spawn{Fuel = {}} end "
                                  "else for i = 1, 2000000 do end end"}));
        add({"Other", "", 0, "from another lesson, \"Other\""}, made("Other", {.lesson = "homework-2"}));
        add({"24", "000", 0, "from another lesson"}, contentsOf(":/lessons/04-queries/start.world.json"),
            ".world.json");
        add({"Cut", "", 0, "at "}, made("Cut", {}).chopped(60));
        add({"Newer", "", 0, "version 1"}, made("Newer", {}).replace("\"handIn\": 1", "\"handIn\": 2"));
        add({"27", "", 0, "empty"}, "");
        add({"28", "", 0, "neither a hand-in"}, "%PDF-1.7 my essay", ".pdf");
        QDir().mkpath(m_class + "/29 late");
        add({"Late", "111", 5.5}, made("Late", {}), " late/work.txt");
        writeFile(m_class + "/.DS_Store", "hidden");
    }

    QTemporaryDir m_scratch;
    QString m_lesson = m_scratch.filePath("class/teacher.orrery-lesson");
    QString m_class = m_scratch.filePath("class");
    std::vector<Row> m_rows;

private Q_SLOTS:
    void initTestCase()
    {
        QDir().mkpath(m_class);
        QCOMPARE(runOrrery({"lesson", "pack", writeHomework(m_scratch.filePath("teacher")), m_lesson}).err, "");
        const WindowDriver ui;
        addPlainOnes(ui);
        addOddOnes(ui);
    }

    void eachGetsItsOwnRow()
    {
        const ProgramResult result = runOrrery({"lesson", "grade", m_lesson, m_class, "--json"});
        // The tests below need not wait for these again.
        for (const char* name : {"/20", "/21", "/22"})
            QVERIFY(QFile::remove(m_class + name + ".orrery-handin"));
        QCOMPARE(result.err, "");
        QCOMPARE(result.status, 1);
        const QJsonArray rows = result.json().array();
        QCOMPARE(rows.size(), 30);
        for (qsizetype index = 0; index < rows.size(); ++index) {
            const Row& wanted = m_rows.at(static_cast<std::size_t>(index));
            const QJsonValue row = rows[index];
            QString tasks;
            for (const auto& task : row["tasks"].toArray())
                tasks += task.toObject()["done"].toBool() ? '1' : '0';
            QCOMPARE(row["student"].toString() + ' ' + tasks, wanted.student + ' ' + wanted.tasks);
            QCOMPARE(row["done"].toInt(), wanted.tasks.count('1'));
            QCOMPARE(row["total"], 3);
            QCOMPARE(row["points"].toDouble(), wanted.points);
            QCOMPARE(row["error"].isNull(), wanted.error.isEmpty());
            VERIFY_CONTAINS(row["error"].toString(), wanted.error);
        }
    }

    void theTablesSumUpTheClass()
    {
        const QStringList csv = runOrrery({"lesson", "grade", m_lesson, m_class, "--csv"}).out.split('\n');
        QCOMPARE(
            csv[0],
            "student,points,of,done,total,Fuel the barge,Burn it,Ask,hints,shown,resets,predicted,error,note,file");
        QCOMPARE(csv[4], "Student 3,0.5,5.5,1,3,0,0,0.5,1,0,0,1,,," + m_class + "/03.orrery-handin");
        VERIFY_CONTAINS(csv[17], "Shown,2.5,5.5,3,3,2,0,0.5,0,1,2,0,,");
        VERIFY_CONTAINS(csv[18], R"("'=1+1, ""Al""",5.5,)");
        VERIFY_CONTAINS(csv[20], "19,5.5,5.5,3,3,2,3,0.5,,,,,,");
        VERIFY_CONTAINS(csv[21], "Other,,5.5,,3,,,,,,,,\"it is from another lesson");

        const QString text = runOrrery({"lesson", "grade", m_lesson, m_class}).out.simplified();
        VERIFY_CONTAINS(text, "Fuel the barge 2 12 22 0 0 9× Only tug has Fuel.");
        VERIFY_CONTAINS(text, "Burn it 3 13 22 1 8 4× ");
        VERIFY_CONTAINS(text, "it is 8 19 Who burns? Both Only the tug 4 19 Who burns? Neither Only the tug");
    }

    void theStatusSaysOnlyWhetherAllCouldBeGraded()
    {
        QCOMPARE(runOrrery({"lesson", "grade", m_lesson, m_class + "/07.orrery-handin"}).status, 0);
        const ProgramResult missing = runOrrery({"lesson", "grade", m_lesson, m_class + "/nobody", "--json"});
        QCOMPARE(missing.status, 1);
        QCOMPARE(missing.json()[0]["error"], "there is no such file");
        QDir().mkpath(m_scratch.filePath("empty"));
        QCOMPARE(runOrrery({"lesson", "grade", m_lesson, m_scratch.filePath("empty")}).status, 2);
    }

    void aSavedWorldGoesByItsWholeName()
    {
        const QTemporaryDir folder;
        for (const char* name : {"j.doe.world.json", "j.roe.json", "k"})
            writeFile(folder.filePath(name), worldOf({}));
        QStringList students;
        for (const auto& row : runOrrery({"lesson", "grade", m_lesson, folder.path(), "--json"}).json().array())
            students << row.toObject()["student"].toString();
        QCOMPARE(students, (QStringList{"j.doe", "j.roe", "k"}));
    }

    void twoFilesOfOneStudentAreMarked()
    {
        const QString again = writeFile(m_scratch.filePath("again"), contentsOf(m_class + "/01.orrery-handin"));
        const QString csv = runOrrery({"lesson", "grade", m_lesson, m_class, again, "--csv"}).out;
        QCOMPARE(csv.count("another file has this name too"), 2);
    }

    void checkTakesOneHandInAndNoFolder()
    {
        QCOMPARE(runOrrery({"lesson", "check", m_lesson, m_class + "/00.orrery-handin"}).status, 0);
        QCOMPARE(runOrrery({"lesson", "check", m_lesson, m_class + "/02.orrery-handin"}).status, 1);
        VERIFY_CONTAINS(runOrrery({"lesson", "check", m_lesson, m_class + "/23.orrery-handin"}).err, "another lesson");
        const ProgramResult folder = runOrrery({"lesson", "check", m_lesson, m_class});
        QCOMPARE(folder.status, 2);
        VERIFY_CONTAINS(folder.err, "this is a folder; `orrery lesson grade`");
    }

    void theWindowHasTheSameTableAndARowOpensItsWorld()
    {
        const WindowDriver ui;
        ui.chooseFromMenuBar({"Help", "Grade Hand-Ins…"});
        ui.click(ui.find<QPushButton>("gradesBrowseLesson"));
        ui.chooseFile(m_lesson);
        ui.click(ui.find<QPushButton>("gradesBrowseFolder"));
        ui.chooseFile(m_class);
        VERIFY_CONTAINS(ui.label("gradesState"), "Files: 27. With an error: 6.");
        ui.click(ui.find<QPushButton>("gradesExport"));
        ui.chooseFile(m_class + "/grades.csv");
        QCOMPARE(QString(contentsOf(m_class + "/grades.csv")).split('\n'),
                 runOrrery({"lesson", "grade", m_lesson, m_class, "--csv"}).out.split('\n'));

        ui.find<QTreeView>("gradeStudents").sortByColumn(1, Qt::DescendingOrder);
        ui.click("gradeStudents", {"Student 3"});
        const QString details = ui.find<QPlainTextEdit>("gradeDetails").toPlainText();
        VERIFY_CONTAINS(details, "✓ Who burns?: Only the tug\n✗ Fuel the barge: Only tug has Fuel.\n"
                                 "✗ Burn it: SECRET: it goes on to -4. (hints: 1)\n✓ Ask");
        ui.doubleClick("gradeStudents", {"Student 3"}, 0);
        QCOMPARE(ui.window().document().path(), m_class + "/03.orrery-handin");
        QCOMPARE(matching(ui.world(), "Fuel"), "1");
        QVERIFY(!ui.window().document().formatInPlace());
    }
};

ORRERY_SUITE(GradesTest)

} // namespace
} // namespace orrery::test

#include "GradesTest.moc"
