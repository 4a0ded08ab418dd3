#include "ecs/probe/orrery_probe.h"
#include "ecs/stream/RecordingReader.h"
#include "ecs/world/BuiltIns.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace orrery::test {
namespace {

/// An engine that hands out an id at once, but gives it its components only at a merge, as Flecs does.
class DeferringEngineTest : public QObject {
    Q_OBJECT

    using Ids = std::vector<std::uint32_t>;
    using Moments = std::vector<MomentPtr>;

    static void scan(orrery_type* type, void* context)
    {
        const Ids& ids = *static_cast<const Ids*>(context);
        orrery_rows(type, ids.data(), ids.size(), nullptr);
    }

    static int keep(const void* bytes, std::size_t size, void* context)
    {
        static_cast<std::string*>(context)->append(static_cast<const char*>(bytes), size);
        return 1;
    }

    /// With no budget. Frame 1 has no merge, and in each later one Spawn makes the entity of that number.
    static Moments record()
    {
        Ids alive{1};
        Ids tagged{1};
        std::string bytes;
        orrery_engine engine{};
        engine.id_size = 4;
        engine.index_bits = 32;
        engine.scan_entities = scan;
        engine.context = &alive;
        engine.defers = 1;
        orrery_probe* probe = orrery_open(&engine, keep, &bytes);
        orrery_set_budget(probe, 0);
        orrery_type_desc tag{};
        tag.name = "Tag";
        tag.scan = scan;
        tag.context = &tagged;
        tag.layout = R"("fields":[])";
        orrery_unit_uses(orrery_unit_named(probe, "Idle"), orrery_add_type(probe, &tag), 1);
        for (std::uint32_t frame = 1; frame <= 3; ++frame) {
            orrery_begin(probe, orrery_unit_named(probe, "Spawn"));
            if (frame > 1)
                alive.push_back(frame);
            orrery_end(probe);
            orrery_begin(probe, orrery_unit_named(probe, "Idle"));
            orrery_end(probe);
            tagged = alive;
            if (frame > 1)
                orrery_credit(probe, orrery_unit_named(probe, "merge"));
            orrery_close_frame(probe);
        }
        orrery_free(probe);
        const auto reader = RecordingReader::open(ByteSource::inMemory(bytes));
        Moments moments;
        while (MomentPtr moment = reader->next())
            moments.push_back(std::move(moment));
        return moments;
    }

    static QString firstToGive(const Moments& moments, std::string_view type, EntityIndex entity)
    {
        for (const MomentPtr& moment : moments) {
            bool holds = false;
            moment->forEachHolder(type.empty() ? intrinsic::alive : moment->schema().require(type),
                                  [&](EntityIndex index) { holds |= index == entity; });
            if (holds)
                return QString::fromStdString(moment->cause.text());
        }
        return {};
    }

private Q_SLOTS:
    void anUnexpectedMergeIsNotBlamedForAnEarlierBirth()
    {
        const Moments moments = record();
        QCOMPARE(firstToGive(moments, "", 2), "one of Spawn to merge");
        QCOMPARE(firstToGive(moments, "Tag", 2), "merge");
        QCOMPARE(firstToGive(moments, "", 3), "one of Spawn to Idle");
        QCOMPARE(firstToGive(moments, "Tag", 3), "merge");
    }
};

ORRERY_SUITE(DeferringEngineTest)

} // namespace
} // namespace orrery::test

#include "DeferringEngineTest.moc"
