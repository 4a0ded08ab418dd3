#include "ecs/base/Text.h"
#include "ecs/history/Breakpoint.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/query/Explain.h"
#include "ecs/query/Renaming.h"
#include "tests/support/Recorded.h"

namespace orrery::test {
namespace {

class ExpressionTest : public QObject {
    Q_OBJECT

    static void fill(Registry& registry)
    {
        load(registry, R"({"orrery": 1, "components": [
            {"name": "Life", "fields": [{"name": "hp", "type": "i32"}]}, {"name": "Foe"},
            {"name": "Clock<Real>", "fields": [{"name": "ticks", "type": "i32", "default": 5}]},
            {"name": "Aim", "fields": [{"name": "at", "type": "entity"}]},
            {"name": "select", "fields": [{"name": "by", "type": "i32"}]},
            {"name": "size", "fields": [{"name": "value", "type": "i32"}]},
            {"name": "Spin", "fields": [{"name": "axis", "type": "array", "of": "f32", "count": 3}]},)" +
                           std::string(everythingType) + R"(], "entities": [
            {"id": 1, "name": "hero", "components": {"Position": {}, "Life": {"hp": 9}, "size": {"value": 4},
                "Clock<Real>": {}}},
            {"id": 2, "name": "orc", "parent": 1, "components": {"Position": {"x": 12.3}, "Life": {"hp": 0}, "Foe": {},
                "Aim": {"at": 1}, "select": {"by": 7}, "Spin": {"axis": [1, 2, 2]},
                "Everything": {"big": 9223372036854775807, "single": 0.1, "mood": "Angry", "flag": true,
                    "names": ["a", "b"], "blob": {"to": [3, 4], "odd": "NaN"}}}},
            {"id": 3, "components": {"Position": {"x": 6, "y": 8}, "Life": {"hp": 2}, "Foe": {}, "Aim": {"at": 2}}}]})");
    }

    static QString rowsOf(const QueryTable& table)
    {
        QStringList rows;
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            QStringList cells(table.isOfEntities ? 1 : 0, table.isOfEntities ? ids({table.entities[row]}) + ':' : "");
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                const Value& cell = table.at(row, column);
                cells << QString::fromStdString(cell.isNumber() ? numberText(cell) : toJson(cell));
            }
            rows << cells.join(' ');
        }
        return rows.join("; ");
    }

    /// The table, or else the matches, or else the error's place and cause.
    static QString answer(const WorldView& world, const QString& text, const Asking& asking = {})
    try {
        const TextQuery query = compileQuery(world, text.toStdString(), asking);
        const RowSet rows = selectRows(world, query.filter);
        return query.tabulate ? rowsOf(query.tabulate(world, rows, {})) : ids(rows.entities(world));
    } catch (const QueryError& error) {
        return QString("%1: %2").arg(error.offset()).arg(error.what());
    }

    static QString answerAt(const Timeline& timeline, std::size_t index, const QString& text)
    {
        return answer(*timeline[index], text, Past(timeline, timeline[index]->frame()));
    }

    /// A rises in each frame, and B is there only within frame 3.
    static void countFrames(Recorded& world, int frames, std::size_t budget = History::defaultBudget)
    {
        world.registry.setName(world.registry.spawn(A()), "one");
        world.registry.registerComponent<B>();
        world.registry.addSystem("Count", countUp);
        world.registry.addSystem("Give", [](Registry& registry) {
            if (registry.schedule().state().frame == 3)
                registry.add<B>(Entity{1});
        });
        world.registry.addSystem("Take", [](Registry& registry) {
            if (registry.has<B>(Entity{1}))
                registry.remove<B>(Entity{1});
        });
        world.start(budget);
        world.run(frames);
    }

private Q_SLOTS:
    void answers_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        for (const auto& [text, expected] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"select 1 + 2 * 3, (1 + 2) * 3, 7 - 2 - 1, 7 / 2, -7 % 3, 2 -1, - (2)", "7 9 4 3.5 -1 1 -2"},
                 {"Everything select Everything.big + 1, Everything.big - 1",
                  "2: 9223372036854775808 9223372036854775806"},
                 {"Everything select Everything.big * 3", "18: Everything.big * 3 overflows 64 bits for orc"},
                 {"Life where 4 % Life.hp == 0", "11: 4 % Life.hp divides a whole number by zero for orc"},
                 {"Life where Life.hp != 0 and 4 % Life.hp == 0", "3"},
                 {"Life where Life.hp == 0 or 4 % Life.hp == 0", "2,3"},
                 {"Position where (Position.x + 4) * 2 < 21 and (Position.y < 1 or Position.y > 7)", "1,3"},
                 {"Position where distance(Position, @hero.Position) < 10", "1"},
                 {"Position where distance(@#1.Position, Position) <= 10", "1,3"},
                 {"Position where 10 < length(Position)", "2"},
                 {"Spin select length(Spin), distance(Spin.axis, (1, 2, 0)), Spin.axis.z", "2: 3 2 2"},
                 {"Everything select length(Everything.blob.to), Everything.blob.odd + 1, Everything.blob.none + 1",
                  "2: 5 NaN null"},
                 {"Everything where abs(Everything.single) == 0.1 and Everything.flag", "2"},
                 {"Everything select Everything.mood, size(Everything.names), contains(Name, \"r\")",
                  "2: \"Angry\" 2 true"},
                 {"Aim where Aim.at.Aim.at.Life.hp == 9", "3"},
                 {"Aim where Aim.at == @hero.orc", "3"},
                 {"Parent select Parent.entity.Name.value", "2: \"hero\""},
                 {"Position, Maybe(Aim) where Aim.at != hero", "3"},
                 {"Or(Foe, size), ?Aim where size.value > 0 or Aim.at == orc", "1,3"},
                 {"Life where Life.hp * Time.dt > 0.1", "1"},
                 {"(Aim.at, $t), Life($t) select Life($t).hp", "2: 9; 3: 0"},
                 {"(Aim.at, $t), Life($t) where Life($t).hp >= 0 select sum(Life($t).hp)", "9"},
                 {"Foe select count(), sum(Life.hp) / count(), count(Life.hp > 0), max(Position.x)", "2 1 1 12.3"},
                 {"Foe, size select count(), sum(Life.hp), mean(Life.hp), min(Life.hp)", "0 0 null null"},
                 {"Foe, size select count() by Life.hp", ""},
                 {"Life select Life.hp > 1, count() by Life.hp > 1", "false 1; true 2"},
                 {"Life select count() by has(Foe), Everything.mood", "false null 1; true \"Angry\" 1; true null 1"},
                 {"Clock<Real> where Clock<Real>.ticks>4 select has(Clock<Real>), @hero.Clock<Real>.ticks",
                  "1: true 5"},
                 {"Life where Life.hp<5,Life.hp>.5", "3"},
                 {"Foe select Name, Parent.entity.Name", R"j(2: "orc" "hero"; 3: null null)j"},
                 {"(Aim.at, $t) where $t.Life.hp >= 0 and $t != orc select count() by $t.Name", "\"hero\" 1"},
                 {"(Aim.at, $t) select $u", "20: no term has the variable $u"},
                 {"select", "2"},
                 {"Life\nselect\nFoe", "2"},
                 {"Life\nselect\n  sum(Life.hp)", "11"},
                 {"select where select.by == 7 select select.by as select", "2: 7"},
                 {"select select count() as as by select.by as by", "7 1"},
                 {"size(up), ?size where size(up).value == 4", "2"},
                 {"size(hero), Foe where size(hero).value > Life.hp",
                  "41: a condition can use only components that a term asks for; add Life as a plain term before "
                  "\"where\""},
                 {"Life where Life.hp > 0, Foe", "24: Foe is a term, and terms go before \"where\""},
                 {"Life where Life.hp > 0 and Not(Foe)", "31: Foe is a term, and terms go before \"where\""},
                 {"Life where ?Foe, Life.hp > 0", "11: ?Foe is a term, and terms go before \"where\""},
                 {"Life where (ChildOf, hero)", "11: (ChildOf, hero) is a term, and terms go before \"where\""},
                 {"Life where (ChildOf, *)", "11: (ChildOf, *) is a term, and terms go before \"where\""},
                 {"Life where $this == hero", "11: $this == hero is a term, and terms go before \"where\""},
                 {"Life where Or(Foe, Aim)", "11: Or(Foe, Aim) is a term, and terms go before \"where\""},
                 {"Life select count() where Life.hp > 0", R"j(20: "where" and its conditions go before "select")j"},
                 {"Position where lenght(Position) > 1",
                  R"j(15: there is no function "lenght"; did you mean "length"?)j"},
                 {"Position where distanse(Position, (0, 0)) > 1",
                  R"j(15: there is no function "distanse"; did you mean "distance"?)j"},
                 {"Position where distance(Position) > 1", "15: distance is written distance(V, W)"},
                 {"Position, Spin where distance(Position, Spin) > 1",
                  "40: Position has 2 parts, but Spin has 3; pick some in brackets, as in (A.x, A.y)"},
                 {"Position select mean(Position)",
                  "21: Position is {x: f32, y: f32}, not a number; name a part, such as Position.x"},
                 {"Life where Life.hp > mean(Life.hp)", "21: a total goes after \"select\", and cannot be a condition"},
                 {"Life select Life.hp + count()",
                  "12: Life.hp differs from entity to entity; put it inside a total, or after \"by\""},
                 {"Life select sum(count())", "16: a total cannot be inside another"},
                 {"Life select Life.hp by Life.hp",
                  "12: \"by\" needs a total to work out for each group, such as count()"},
                 {"Life select 1 as a, 2 as a", R"j(20: two columns are called "a"; give one another name with "as")j"},
                 {"select @hera.Life.hp", R"j(7: no living entity has the id or name "hera"; did you mean "hero"?)j"},
                 {"Life where was(Life.hp, 0) > 1",
                  "24: how far back is a whole number of frames from 1, such as 30, or seconds, such as 5s"},
                 {"Life, Not(Life) where changed(Life)",
                  "22: changed(Life) looks back in time, and there is no history here"},
             })
            QTest::newRow(text) << text << expected;
    }

    void answers()
    {
        QFETCH(const QString, text);
        Registry registry;
        fill(registry);
        QTEST(answer(registry, text), "expected");
        QTEST(answer(*registry.capture(), text), "expected");
    }

    void explainGivesTheValueOfEachPart()
    {
        Recorded world;
        fill(world.registry);
        world.start();
        world.run();
        const auto reason = [&](EntityIndex index, const char* text) {
            return explain(*world.timeline().back(), {index}, text, Past(world.timeline(), 1)).terms.back().detail;
        };
        QCOMPARE(reason(2, "Position where distance(Position, @hero.Position) < 10"),
                 "distance is 12.3, not < 10; Position is [12.3, 0], @hero.Position is [0, 0]");
        QCOMPARE(reason(3, "Life where 1 < Life.hp * 2 + 1"),
                 "Life.hp * 2 + 1 is 5, which is > 1; Life.hp * 2 is 4, Life.hp is 2");
        QCOMPARE(reason(3, "Life where Life.hp / 3 >= 0.666667"),
                 "Life.hp / 3 is 0.6666666666666666, not >= 0.666667; Life.hp is 2");
        QCOMPARE(reason(3, "Life where Life.hp < was(Life.hp)"), "Life.hp is 2, Life.hp was 2 in frame 0");
        QCOMPARE(reason(3, "Aim where Aim.at.size.value > 0"), "orc has no size");
        QCOMPARE(reason(2, "Life where 1 % Life.hp == 0"), "1 % Life.hp divides a whole number by zero for orc");
    }

    void aSystemSeesOnlyThePresentAndReadsWhatItsExpressionsDo()
    {
        Registry registry;
        fill(registry);
        QCOMPARE(answer(registry, "Life where changed(Life)", QueryUse::System),
                 "11: a system sees only the present, so its query cannot use changed");
        QCOMPARE(answer(registry, "Life where Life.hp < @ghost.Life.hp", QueryUse::System), "");
        QStringList names;
        for (const TypeId type :
             compileQuery(registry, "Aim where Aim.at.Life.hp * Time.dt < @hero.size.value", QueryUse::System)
                 .consulted)
            names << QString::fromStdString(registry.schema()[type].name);
        QCOMPARE(names.join(' '), "Life Time size");
    }

    void lookingBackCountsFromTheFrameInProgress()
    {
        Recorded world;
        countFrames(world, 5);
        const Timeline timeline = world.timeline();
        const std::size_t within = timeline.indexAtFrame(3) + 1;
        QCOMPARE(
            answerAt(timeline, within,
                     "A select A.value, was(A.value), was(was(A.value, 2)), was(A.value, 50ms), was(A.value, 2 * 2)"),
            "1: 4 3 1 1 0");
        QCOMPARE(answerAt(timeline, within, "A where A.value > was(A.value, 5)"),
                 "18: was(A.value, 5) looks 5 frames back from frame 4, but the history begins at frame 0");
    }

    void aTargetThatChangesLeavesTheRestOfThePastAlone()
    {
        Recorded world;
        fill(world.registry);
        world.registry.add(Entity{3}, Link{{1}, {"same"}});
        world.start();
        world.run();
        world.edit([&] { world.registry.require<Link>({3}).to = {2}; });
        const auto ask = [&](const char* text) {
            return answerAt(world.timeline(), world.timeline().size() - 1, text);
        };
        QCOMPARE(ask("(Link.to, orc) where was(Link.to) == hero"), "3");
        QCOMPARE(ask("(Link.to, $t) select changed(Link.notes), changed(Link.to)"), "3: false true");
        VERIFY_CONTAINS(ask("(Link.to, $t) where changed($t)"), "a variable has no past");
    }

    void aThinnedFrameIsAnErrorAndNoStandInForIt()
    {
        Recorded world;
        countFrames(world, 6, 1);
        QCOMPARE(answerAt(world.timeline(), world.timeline().size() - 1, "A where changed(A)"),
                 "8: changed(A) looks 1 frame back from frame 6, but the end of frame 5 was not kept");
    }

    void aTypeThatCameLaterWasNotThere()
    {
        Recorded world;
        countFrames(world, 1);
        world.edit([&] { world.registry.add(Entity{1}, Link{{1}, {}}); });
        const Timeline timeline = world.timeline();
        QCOMPARE(answerAt(timeline, timeline.size() - 1,
                          "Link select changed(Link), was(Link.to.A.value), was(size(Link.notes))"),
                 "1: true null null");
        QString rows;
        const auto gaps = scanSeries(timeline, "Link select count()", {},
                                     [&](const MomentPtr&, const QueryTable& table) { rows += rowsOf(table); });
        QCOMPARE(rows, "1");
        QCOMPARE(gaps.size(), 1U);
        VERIFY_CONTAINS(QString::fromStdString(gaps.front().text()), "No answer for frame 0: ");
    }

    void aSeriesFollowsANameFromOneEntityToTheNext()
    {
        Recorded world;
        countFrames(world, 1);
        world.edit([&] { world.registry.setName({1}, "other"); });
        world.run();
        world.edit([&] { world.registry.setName(world.registry.spawn(A{50}), "one"); });
        QStringList rows;
        const auto note = [&rows](const MomentPtr&, const QueryTable& table) { rows << rowsOf(table); };
        QVERIFY(scanSeries(world.timeline(), "select @one.A.value", {}, note).empty());
        QCOMPARE(rows.join(' '), "0 null 50");
        VERIFY_CONTAINS(errorOf([&] { scanSeries(world.timeline(), "select @nobody.A.value", {}, note); }), "nobody");
    }

    void stretchesTakeInAMatchWithinAFrame()
    {
        Recorded world;
        countFrames(world, 6);
        const auto stretches = [&](const char* text) {
            QStringList texts;
            for (const MatchingStretch& stretch : scanMatches(world.timeline(), text).stretches)
                texts << QString("%1-%2").arg(stretch.firstPosition).arg(stretch.lastPosition);
            return texts.join(' ');
        };
        QCOMPARE(stretches("B"), "8-8");
        QCOMPARE(stretches("A where A.value % 4 == 1"), "1-3 13-15");
        QCOMPARE(stretches("A where was(A.value, 2) == 1"), "7-9");
    }

    void breakpointsLookBackAndSayWhereTheyCouldNot()
    {
        Recorded world;
        countFrames(world, 8);
        const Timeline timeline = world.timeline();
        const std::vector breakpoints{Breakpoint{Breakpoint::Kind::StartsMatching, "A where was(A.value, 3) == 2"}};
        const BreakpointSearch search = searchBreakpoints(breakpoints, timeline, std::nullopt, Direction::Forwards);
        QCOMPARE(search.hit.value_or(BreakpointHit()).position, 13U);
        QCOMPARE(search.untested.value_or(Unanswered()).lastFrame, 2U);
        QCOMPARE(searchBreakpoints(breakpoints, timeline, timeline.size() - 1, Direction::Backwards)
                     .hit.value_or(BreakpointHit())
                     .position,
                 13U);

        BreakpointTester tester;
        std::vector<std::size_t> hits;
        for (std::size_t i = 1; i < timeline.size(); ++i) {
            if (tester.test(breakpoints, timeline[i - 1], timeline[i]))
                hits.push_back(i);
        }
        QCOMPARE(hits, std::vector<std::size_t>{13});
        QCOMPARE(tester.untested().value_or(Unanswered()).lastFrame, 2U);

        const std::vector faulty{Breakpoint{Breakpoint::Kind::StartsMatching, "A where 9 % (A.value - 2) == 7"}};
        QCOMPARE(searchBreakpoints(faulty, timeline, 0, Direction::Forwards).hit.value_or(BreakpointHit()).what,
                 "A breakpoint has no answer: 9 % (A.value - 2) divides a whole number by zero for one");
    }

    void renamingReachesEveryPart()
    {
        Registry registry;
        fill(registry);
        const TypeId life = registry.schema().require("Life");
        const Renaming renaming(registry.schema(), life, {"Health", structType({{"points", primitiveType(Kind::I32)}})},
                                {{{"points"}, "hp"}});
        QCOMPARE(renaming.inQuery("Life, Aim where changed(Life) and Aim.at.Life.hp<@hero.Life.hp select sum(Life.hp) "
                                  "as Life by Life.hp"),
                 "Health, Aim where changed(Health) and Aim.at.Health.points<@hero.Health.points select "
                 "sum(Health.points) as Life by Health.points");
    }

    void completionKnowsFunctionsReferencesAndTotals()
    {
        Registry registry;
        fill(registry);
        const auto offered = [&](const char* text) {
            return detail::joined(completeQuery(registry.schema(), text).candidates, "|");
        };
        QCOMPARE(offered("Life where dis"), "distance(");
        QCOMPARE(offered("Life where me"), "");
        QCOMPARE(offered("Life select me"), "mean(");
        QCOMPARE(offered("Life select count() as n"), "");
        QCOMPARE(offered("(Aim.at, $s) select count() by $s"), "");
        QCOMPARE(offered("Life sel"), "select ");
        QCOMPARE(offered("Life select count() b"), "by ");
        QCOMPARE(offered("Maybe(Life) where Li"), "Life.hp");
        QCOMPARE(offered("Life where Life.hp > Ti"), "Time.dt");
        QCOMPARE(offered("Aim where Aim.at.Li"), "Aim.at.Life.hp");
        QCOMPARE(offered("Position where distance(Position, @hero.Po"),
                 "hero.Position|hero.Position.x|hero.Position.y");
    }
};

ORRERY_SUITE(ExpressionTest)

} // namespace
} // namespace orrery::test

#include "ExpressionTest.moc"
