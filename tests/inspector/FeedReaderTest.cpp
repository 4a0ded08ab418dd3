#include "inspector/files/FeedReader.h"

#include "ecs/record/DumpSequence.h"
#include "tests/support/Suite.h"

namespace orrery::test {
namespace {

/// Gives three moments, one for each poll, and says as little as a feed can. `afterwards` runs in later polls.
class TerseFeed final : public Feed {
public:
    explicit TerseFeed(std::function<void()> afterwards, int count = 3)
        : m_afterwards(std::move(afterwards)), m_left(count)
    {
    }

    [[nodiscard]] State state() const override { return {.problem = m_left < 0 ? "cut short" : ""}; }

    News poll(const std::stop_token& /*stop*/) override
    {
        if (m_left-- > 0)
            return {{m_sequence.add(Registry(), "tick")}};
        m_afterwards();
        return {};
    }

private:
    std::function<void()> m_afterwards;
    int m_left;
    DumpSequence m_sequence;
};

class FeedReaderTest : public QObject {
    Q_OBJECT

    static int countMoments(FeedReader& reader)
    {
        int count = 0;
        while (reader.next())
            ++count;
        return count;
    }

    std::vector<std::string> m_warnings;

private Q_SLOTS:
    void aFileIsReadUntilAPollBringsNothing()
    {
        FeedReader reader(std::make_unique<TerseFeed>([] {}), m_warnings, {});
        QCOMPARE(countMoments(reader), 3);
        QVERIFY(!reader.state().isDamaged);
    }

    void aFailureKeepsTheMomentsBeforeIt()
    {
        FeedReader reader(std::make_unique<TerseFeed>([] { throw std::out_of_range("bad tick"); }), m_warnings, {});
        QCOMPARE(countMoments(reader), 3);
        QVERIFY(reader.state().isDamaged);
        QCOMPARE(reader.state().problem, "bad tick");
        QVERIFY(!reader.release());
    }

    void noMomentIsAnErrorWithItsCause()
    {
        QCOMPARE(errorOf([this] { const FeedReader reader(std::make_unique<TerseFeed>([] {}, 0), m_warnings, {}); }),
                 "cut short");
        QCOMPARE(errorOf([this] { const FeedReader reader(nullptr, m_warnings, {}); }), "it gave no moment");
    }
};

ORRERY_SUITE(FeedReaderTest)

} // namespace
} // namespace orrery::test

#include "FeedReaderTest.moc"
