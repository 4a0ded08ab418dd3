#include "tests/support/Checks.h"
#include "tests/support/ComparedFiles.h"

#include <QDirIterator>

namespace orrery::test {
namespace {

class ProblemLevelsTest : public QObject {
    Q_OBJECT

    static constexpr quint64 first = 4294967296;

    /// The status, and then "; LEVEL KIND" for each problem.
    static QString verdictOn(const QString& path, const QStringList& options = {})
    {
        const ProgramResult result = runOrrery(QStringList{"check", path, "--json"} + options);
        QString text = QString::number(result.status);
        for (const auto& problem : result.json()["problems"].toArray())
            text += "; " + problem.toObject()["level"].toString() + ' ' + problem.toObject()["kind"].toString();
        return text;
    }

    QString verdictOnScene(const QByteArrayList& entities, const QStringList& options = {})
    {
        QList<std::pair<quint64, QByteArray>> keyed;
        for (const QByteArray& components : entities)
            keyed.emplace_back(first + static_cast<quint64>(keyed.size()), components);
        return verdictOn(m_files.write("scene", bevyEntities(keyed)), options);
    }

    ComparedFiles m_files;

private Q_SLOTS:
    void infinityIsAHintUnlessSomethingIsThere()
    {
        QCOMPARE(verdictOnScene({R"("g::Lens": (far: inf))"}), "0; hint non-finite");
        QCOMPARE(verdictOnScene({R"("g::Body": (max_velocity: inf))"}), "0; hint non-finite");
        QCOMPARE(verdictOnScene({R"("g::Body": (position: (inf, 0.0)))"}), "1; error non-finite");
        QCOMPARE(verdictOnScene({R"("g::Lens": (far: inf, near: NaN))"}), "1; error non-finite; hint non-finite");
    }

    void aKindCanBeIgnored()
    {
        QCOMPARE(verdictOnScene({R"("g::Lens": (near: NaN))"}, {"--ignore", "idle-system", "--ignore", "non-finite"}),
                 "0");
        const ProgramResult typo = runOrrery({"check", "--ignore", "nan", exampleFile("arena")});
        QCOMPARE(typo.status, 2);
        VERIFY_CONTAINS(typo.err, "the kinds are unreadable, duplicate-id");
    }

    void aHierarchyIsWrongOnlyWhereItsSidesContradictEachOther()
    {
        const QByteArray child = R"("bevy_ecs::hierarchy::ChildOf": (4294967296))";
        QCOMPARE(verdictOnScene({"", child}), "0");
        QCOMPARE(verdictOnScene({R"("bevy_ecs::hierarchy::Children": ([4294967399]))", child}),
                 "0; hint children-disagree; hint dangling-reference");
        QCOMPARE(verdictOnScene({R"("bevy_ecs::hierarchy::ChildOf": (4294967399))"}), "0; hint missing-parent");
        QVERIFY(verdictOnScene({"", child, R"("bevy_ecs::hierarchy::Children": ([4294967297]))"})
                    .startsWith("1; error children-disagree"));
    }

    void aDanglingReferenceIsFoundAtAnyDepth()
    {
        const QString one = "1; error dangling-reference";
        QCOMPARE(verdictOnScene({R"("g::Ai": (at: Some(4294967297)))", R"("g::Ai": (at: Some(4294967399)))",
                                 R"("g::Ai": (at: None))"}),
                 one);
        QCOMPARE(verdictOnScene({R"("g::Ai": (all: [4294967296, 4294967399]))"}), one);
        QCOMPARE(verdictOnScene({R"("g::Ai": (at: 4294967296))", R"("g::Ai": (at: 4294967399, more: 1))"}), one);
        QCOMPARE(verdictOnScene({R"("g::Ai": (seed: 7))", R"("g::Ai": (seed: 4294967399, more: 1))"}), "0");
    }

    void theWindowCaseAndTheCorpusScenesPass()
    {
        REQUIRE_CORPUS();
        const ProgramResult window = runOrrery({"check", smallCase("bevy/window.scn.ron")});
        QCOMPARE(window.status, 0);
        VERIFY_CONTAINS(window.out, ": hint: non-finite: ");
        VERIFY_CONTAINS(window.out, "No problems found; 2 hints.");
        for (const QFileInfo& scene : QDir(corpusFile("bevy")).entryInfoList(QDir::Files)) {
            if (!scene.fileName().contains("lfs-pointer"))
                QVERIFY2(verdictOn(scene.filePath()).startsWith('0'), qPrintable(scene.fileName()));
        }
    }

    void noShippedWorldOpensOnAnError()
    {
        int count = 0;
        for (QDirIterator files(ORRERY_SOURCE_DIR "/resources", {"*.world.json"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext(); ++count) {
            const QString path = files.next();
            QVERIFY2(verdictOn(path).startsWith('0'), qPrintable(path));
        }
        QVERIFY(count >= 19);
    }
};

ORRERY_SUITE(ProblemLevelsTest)

} // namespace
} // namespace orrery::test

#include "ProblemLevelsTest.moc"
