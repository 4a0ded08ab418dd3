#include "ecs/history/Breakpoint.h"
#include "ecs/history/Origin.h"
#include "ecs/stream/RecordingFile.h"
#include "tests/support/Recorded.h"
#include "tests/support/TapeFiles.h"

#include <cmath>

namespace orrery::test {
namespace {

/// A count that rises in each frame, a B that changes in frame 25 alone, and a NaN in frame 33.
class PackedRecordingTest : public QObject {
    Q_OBJECT

    Recorded m_world;
    std::string m_bytes; // With a keyframe every ten frames.

    static Timeline opened(std::string bytes)
    {
        return Recording(ByteSource::inMemory(std::move(bytes)), 0).timeline();
    }

    static std::size_t piecesThatMatter(const Timeline& timeline, const Interest& interest)
    {
        return static_cast<std::size_t>(std::ranges::count_if(
            timeline.pieces(), [&](const Piece& piece) { return piece.stretch->mayMatter(interest); }));
    }

    /// Of the n-th block that has the mark.
    [[nodiscard]] std::size_t offsetOf(std::string_view mark, int number) const
    {
        std::size_t offset = m_bytes.find(mark);
        while (--number > 0)
            offset = m_bytes.find(mark, offset + 1);
        return offset;
    }

    [[nodiscard]] QString framesOfChanges(const Timeline& timeline) const
    {
        QStringList frames;
        for (const Revision& change : blame(timeline, m_world.subject({700}, "A.value"))) {
            if (change.after != Value(change.frame))
                frames << "wrong";
            if (change.author.text() != "Count")
                frames << QString("%1 to %2").arg(change.sinceFrame).arg(change.frame);
        }
        return frames.join(", ");
    }

private Q_SLOTS:
    void initTestCase()
    {
        for (int i = 0; i < 1000; ++i)
            m_world.registry.spawn(A(), B(), Position());
        m_world.registry.addSystem("Count", countUp);
        m_world.registry.addSystem("Rare", [](const Query<Entity, const A, B, Position>& rows, Commands commands) {
            rows.each([&](Entity entity, const A& a, B& b, Position& at) {
                b.value = entity.index == 600 && a.value == 25 ? 1 : b.value;
                at.y = entity.index == 900 && a.value == 33 ? std::nanf("") : at.y;
                if (entity.index == 1) {
                    commands.destroy(entity);
                    commands.spawn(A());
                }
            });
        });
        m_world.start();
        m_world.run(40);
        m_bytes = packed(m_world.timeline(), [](const RecordedMoment& moment) {
            return moment.endsFrame() && moment.frame() % 10 == 0 && moment.frame() != 0;
        });
    }

    void searchesFindARareEventAndSkipTheOtherChunks()
    {
        const Timeline timeline = opened(m_bytes);
        QCOMPARE(timeline.pieces().size(), 4U);
        const Subject rare = m_world.subject({600}, "B.value");
        QCOMPARE(piecesThatMatter(timeline, interestIn({&rare, 1})), 2U); // The first destroys a B.
        QCOMPARE(piecesThatMatter(timeline, {Interest::Sign::NonFinite}), 1U);
        QCOMPARE(piecesThatMatter(timeline, Interest::inFacts(Interest::Sign::Log)), 0U);
        QCOMPARE(blame(timeline, rare).at(0).frame, 25U);
        QCOMPARE(framesOfChanges(timeline), "");

        const auto found = [&](const Breakpoint& breakpoint, Direction direction) {
            const std::size_t from = direction == Direction::Forwards ? 0 : timeline.size() - 1;
            const BreakpointHit hit =
                searchBreakpoints({&breakpoint, 1}, timeline, from, direction).hit.value_or(BreakpointHit());
            return std::to_string(timeline.at(hit.position)->frame()) + ' ' + toText(hit.entity);
        };
        for (const Direction direction : {Direction::Forwards, Direction::Backwards}) {
            QCOMPARE(found({Breakpoint::Kind::StartsMatching, "B where B.value == 1"}, direction), "25 600");
            QCOMPARE(found({Breakpoint::Kind::FieldChanges, "B.value", {600}}, direction), "25 600");
            QCOMPARE(found({Breakpoint::Kind::NonFinite}, direction), "33 900");
        }
        const Appearance origin =
            findOrigin(timeline, timeline.size() - 1, m_world.subject({900}, "Position.y")).steps.at(0);
        QCOMPARE(std::to_string(origin.frame) + ' ' + origin.author.text(), "33 Rare");
    }

    void damageCostsTheStretchUpToTheNextKeyframe()
    {
        // In the head of frame 14, with the index and without it.
        for (const bool hasIndex : {true, false}) {
            std::string bytes = hasIndex ? m_bytes : m_bytes.substr(0, offsetOf("OIDX", 1));
            bytes[offsetOf("OFRM", 14) + 30] ^= 1;
            Recording recording(ByteSource::inMemory(bytes));
            const Timeline before = recording.timeline();
            QCOMPARE(framesOfChanges(before), "13 to 20");
            QCOMPARE(before[before.indexAtFrame(16)]->frame(), 13U);

            const Timeline after = recording.timeline();
            QCOMPARE(framesOfChanges(after), "13 to 20");
            QCOMPARE(after[after.firstUnbroken()]->frame(), 20U);
            QCOMPARE(after.damage().size(), 1U);
            QCOMPARE(after.at(after.damage().front().position)->frame(), 13U);
            QCOMPARE(textOf(after.back()), textOf(m_world.history->last()));
            QVERIFY(recording.state().isDamaged);
            VERIFY_CONTAINS(QString::fromStdString(recording.state().problems.at(0)),
                            "between frames 13 and 20 is lost");
        }
    }

    void checkingFindsDamageThatNoQuestionHasTouched()
    {
        std::string bytes = m_bytes;
        bytes[offsetOf("OFRM", 25) - 3] ^= 1;
        Recording recording(ByteSource::inMemory(bytes));
        QVERIFY(!recording.state().isDamaged);
        while (recording.checkMore()) {
        }
        QCOMPARE(framesOfChanges(recording.timeline()), "23 to 30");
    }

    void aDamagedStartOrEndCostsOnlyItself()
    {
        std::string bytes = m_bytes;
        bytes[offsetOf("OKEY", 1) + 40] ^= 1;
        QCOMPARE(opened(bytes).front()->frame(), 10U);
        bytes = m_bytes;
        bytes[offsetOf("OIDX", 1) + 25] ^= 1;
        QCOMPARE(opened(bytes).size(), m_world.timeline().size());
        bytes = m_bytes;
        bytes.erase(offsetOf("OFRM", 14) + 30, 1); // All that follows is then out of place.
        QCOMPARE(framesOfChanges(opened(bytes)), "13 to 20");
    }

    void bookmarksAreAddedToTheEndOfTheFile()
    {
        for (const std::string& bytes : {m_bytes, m_bytes.substr(0, offsetOf("OFRM", 14))}) {
            const TapeFile file;
            detail::replaceFileBytes(file.path(), bytes);
            Recording recording(ByteSource::inFile(file.path()));
            recording.saveBookmarks({{3, "first"}});
            const std::vector<Mark> marks{{3, "renamed"}, {9, "second"}};
            recording.saveBookmarks(marks);
            const std::string now = detail::readFileBytes(file.path());
            QVERIFY(now.starts_with(bytes) && now.size() < bytes.size() + 200);
            Recording again(ByteSource::inFile(file.path()));
            QCOMPARE(again.timeline().bookmarks(), marks);
            QCOMPARE(again.state().problems.size(), bytes == m_bytes ? 0U : 1U);
            QVERIFY(!again.state().isDamaged);
        }
    }

    void bookmarksWaitForTheGameEvenIfItIsKilled()
    {
        const TapeFile file;
        std::optional<RecordingFile> game(std::in_place, file.path());
        game->add(m_world.timeline().front());
        Recording recording(ByteSource::inFile(file.path()));
        const std::vector<Mark> marks{{0, "here"}};
        QVERIFY(!recording.saveBookmarks(marks));
        recording.retryBookmarks();
        for (std::size_t index = 1; index <= 3; ++index)
            game->add(m_world.timeline()[index]);
        game.reset();
        recording.retryBookmarks();
        const Timeline saved = Recording(ByteSource::inFile(file.path())).timeline();
        QCOMPARE(saved.bookmarks(), marks);
        QCOMPARE(saved.back()->frame(), 1U);
    }

    void aRecordingThatIsOpenOutlivesItsFile()
    {
        const TapeFile file;
        detail::replaceFileBytes(file.path(), m_bytes);
        Recording recording(ByteSource::inFile(file.path()), 0);
        RecordingFile next(file.path());
        next.add(m_world.timeline().front());
        next.finish();
        QVERIFY(recording.source().isReplaced());
        VERIFY_CONTAINS(errorOf([&] { recording.saveBookmarks({}); }), "no longer the one");
        QCOMPARE(framesOfChanges(recording.timeline()), "");
    }

    void aClipHasItsFramesAndTheirBookmarksAlone()
    {
        const Timeline whole = m_world.timeline();
        const std::uint64_t inside = whole.positionAt(whole.indexAtFrame(25));
        m_world.history->setBookmark(inside, "inside");
        m_world.history->setBookmark(2, "outside");
        const Timeline clip = opened(packed(clipOf(m_world.timeline(), 25, 32)));
        QCOMPARE(clip.front()->frame(), 24U);
        QCOMPARE(clip.back()->frame(), 32U);
        QCOMPARE(clip.bookmarks(), (std::vector<Mark>{{inside, "inside"}}));
        QCOMPARE(blame(clip, m_world.subject({600}, "B.value")).at(0).author.text(), "Rare");
        QCOMPARE(errorOf([&] { clipOf(whole, 41, 50); }), "it has no such frames; it goes from frame 0 to 40");
    }

    void aWorldThatPacksExtremelyWellStillOpens()
    {
        Recorded world;
        load(world.registry,
             R"({"orrery": 1, "components": [{"name": "Wide", "type": "array", "of": "u64", "count": 500}]})");
        const TypeId wide = world.registry.schema().require("Wide");
        for (int i = 0; i < 3000; ++i)
            world.registry.addValue(world.registry.createBare(), wide, Box(world.registry.schema()[wide].type));
        world.start();
        for (int edit = 1; edit <= 8; ++edit)
            world.edit([&] { world.registry.setField({1}, wide, {"0"}, edit); });
        Recording recording(ByteSource::inMemory(packed(world.timeline())));
        QCOMPARE(recording.timeline()[7]->valueOf({1}, wide).child(0).read(), Value(7));
        QCOMPARE(recording.state().problems, std::vector<std::string>());
    }

    void aSmallFileCannotAskForMuch()
    {
        using namespace std::string_literals;
        std::string bytes = "\x89ORRERY\r\n\x1A\n\2\0\0\0\0"s;
        const auto add = [&bytes](char tag, const std::string& payload) {
            bytes += std::string{tag, static_cast<char>(payload.size())} + payload;
        };
        // Each has a row in the last slot, and so a list of all the pages.
        for (char first = 'A'; first <= 'Z'; ++first) {
            for (char second = 'a'; second <= 'z'; ++second) {
                const std::string number{static_cast<char>(first | '\x80'), second};
                const std::string declaration = R"({"name":")"s + first + second + "\"}";
                add(2, (number + '\0' + static_cast<char>(declaration.size())).append(declaration));
                add(5, number + "\xFF\xFF\xFF\3\0\0\0\0"s);
            }
        }
        add(4, "\1");
        VERIFY_CONTAINS(errorOf([&] { RecordingReader::open(ByteSource::inMemory(bytes)); }),
                        "more memory than the limit");

        bytes.resize(16);
        add(2, "\1\3\x18{\"name\":\"orrery.Parent\"}");
        add(5, "\1\1\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0"s);
        add(4, "\1");
        VERIFY_CONTAINS(errorOf([&] { RecordingReader::open(ByteSource::inMemory(bytes)); }), "its own ancestor");
    }
};

ORRERY_SUITE(PackedRecordingTest)

} // namespace
} // namespace orrery::test

#include "PackedRecordingTest.moc"
