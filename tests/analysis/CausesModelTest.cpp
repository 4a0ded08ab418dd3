#include "tests/analysis/CausedWorld.h"
#include "tests/support/Property.h"

namespace orrery::test {
namespace {

/// Works out random scripts without Lua, with the origin of every value beside it.
namespace origins {

struct Held;
using HeldPtr = std::shared_ptr<const Held>;
struct Held {
    QString field;
    int value = 0;
    QString author = {};
    int frame = 0;
    int line = 0;
    std::vector<HeldPtr> inputs = {};

    [[nodiscard]] QString label() const { return QString("%1=%2 %3@%4").arg(field).arg(value).arg(author).arg(frame); }
};

constexpr int entityCount = 3;

int pick(int count)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count));
}

/// A field of the row, of the resource, or of one entity.
struct Operand {
    int holder = pick(entityCount + 4) - 3; // Below 0 for the row.
    QString field = QString(holder == 0 ? 'G' : "PQR"[pick(3)]) + '.' + "xy"[pick(2)];

    [[nodiscard]] QString code() const
    {
        return holder <= 0 ? field : QString("world:get(e%1, '%2')%3").arg(holder).arg(field.left(1), field.mid(1));
    }
    [[nodiscard]] QString at(int row) const { return QString::number(holder < 0 ? row : holder) + '.' + field; }
};

struct Statement {
    enum Form : std::uint8_t { Sum, ByLocal, Branch, Total, Raise, Listen, Queue, FormCount };

    Form form = static_cast<Form>(pick(FormCount));
    Operand target;
    Operand a;
    Operand b;
    Operand c;
    int constant = pick(9);

    /// One line. `c` is a decoy wherever it is not part of the result.
    [[nodiscard]] QString code() const
    {
        const std::array<const char*, FormCount> forms{
            "$t = ($a + $b + $k) % 11",
            "local v = $a local unused = $c v = v + $b $t = (v + $k) % 11",
            "if $a > $k then $t = ($b + 1) % 11 else $t = ($c + 2) % 11 end",
            "local n = $k for e, p in world:query('P') do n = n + p.x local unused = p.y end $t = n % 11",
            "print($c); world:raise(entity, 'Hit', {x = $a + $k})",
            "for e, hit in world:events('Hit', entity) do $t = (hit.x + $a) % 11 end",
            "world:add(entity, 'R', {x = ($a + $k) % 11, y = $k})"};
        return QString(forms.at(form))
            .replace("$t", target.code())
            .replace("$a", a.code())
            .replace("$b", b.code())
            .replace("$c", c.code())
            .replace("$k", QString::number(constant));
    }
};

using Script = std::vector<Statement>;

class Model {
public:
    std::map<QString, HeldPtr> fields;

    void runFrame(const std::vector<Script>& scripts)
    {
        ++m_frame;
        m_events.clear();
        for (std::size_t system = 0; system < scripts.size(); ++system) {
            m_system = QString("S%1").arg(system);
            asOneMoment([&] { runScript(scripts[system]); });
        }
        asOneMoment([this] {
            for (const HeldPtr& queued : std::exchange(m_queued, {}))
                fields[queued->field] =
                    fields.at(queued->field)->value == queued->value ? fields.at(queued->field) : queued;
        });
    }

private:
    /// A value that ends as it began has not changed.
    void asOneMoment(const std::function<void()>& work)
    {
        const std::map<QString, HeldPtr> before = fields;
        work();
        for (auto& [name, held] : fields)
            held = held->value == before.at(name)->value ? before.at(name) : held;
    }

    void runScript(const Script& script)
    {
        m_heard = m_events;
        for (int row = 1; row <= entityCount; ++row) {
            m_line = 1;
            for (const Statement& statement : script) {
                ++m_line;
                run(statement, row);
            }
        }
    }

    [[nodiscard]] HeldPtr made(const QString& field, int value, std::vector<HeldPtr> inputs) const
    {
        return std::make_shared<const Held>(Held{field, value, m_system, m_frame, m_line, std::move(inputs)});
    }

    void run(const Statement& statement, int row)
    {
        const auto read = [&](const Operand& operand) { return fields.at(operand.at(row)); };
        const auto write = [&](int value, std::vector<HeldPtr> inputs) {
            if (HeldPtr& held = fields.at(statement.target.at(row)); held->value != value % 11)
                held = made(held->field, value % 11, std::move(inputs));
        };
        const HeldPtr a = read(statement.a);
        const int constant = statement.constant;
        const QString own = QString::number(row);
        if (statement.form == Statement::Sum || statement.form == Statement::ByLocal) {
            write(a->value + read(statement.b)->value + constant, {a, read(statement.b)});
        } else if (statement.form == Statement::Branch) {
            const HeldPtr taken = read(a->value > constant ? statement.b : statement.c);
            write(taken->value + (a->value > constant ? 1 : 2), {a, taken});
        } else if (statement.form == Statement::Total) {
            const std::vector<HeldPtr> all{fields.at("1.P.x"), fields.at("2.P.x"), fields.at("3.P.x")};
            write(constant + all[0]->value + all[1]->value + all[2]->value, all);
        } else if (statement.form == Statement::Raise) {
            m_events.emplace(row, made(own + ".Hit.x", a->value + constant, {a}));
        } else if (statement.form == Statement::Listen) {
            for (auto [event, end] = m_heard.equal_range(row); event != end; ++event)
                write(event->second->value + read(statement.a)->value, {event->second, read(statement.a)});
        } else {
            m_queued.push_back(made(own + ".R.x", (a->value + constant) % 11, {a}));
            m_queued.push_back(made(own + ".R.y", constant, {a}));
        }
    }

    int m_frame = 0;
    int m_line = 0;
    QString m_system;
    std::multimap<int, HeldPtr> m_events;
    std::multimap<int, HeldPtr> m_heard;
    std::vector<HeldPtr> m_queued;
};

/// Compares two graphs of causes by giving equal chains equal numbers.
class Chains {
public:
    int numberOf(const HeldPtr& held)
    {
        if (!m_ofModel.contains(held)) {
            std::set<int> inputs;
            for (const HeldPtr& input : held->inputs)
                inputs.insert(numberOf(input));
            m_ofModel[held] = number(held->label(), held->line, inputs);
        }
        return m_ofModel.at(held);
    }

    int numberOf(const CausedWorld& world, const std::vector<CausedValue>& causes, std::size_t which,
                 std::map<std::size_t, int>& known)
    {
        if (!known.contains(which)) {
            std::set<int> inputs;
            for (const CausedValue::Input& input : causes[which].inputs) {
                // The scripts find each other's entities by their tag.
                if (!causes[input.value].isPresence && causes[input.value].subject.field.type != intrinsic::name)
                    inputs.insert(numberOf(world, causes, input.value, known));
            }
            known[which] = number(world.labelOf(causes[which]), causes[which].line, inputs);
        }
        return known.at(which);
    }

private:
    int number(const QString& label, int line, const std::set<int>& inputs)
    {
        return m_numbers.try_emplace({label, line, inputs}, static_cast<int>(m_numbers.size())).first->second;
    }

    std::map<HeldPtr, int> m_ofModel;
    std::map<std::tuple<QString, int, std::set<int>>, int> m_numbers;
};

/// Code that passes values about in every way that Lua has, and ends with them in the locals a, b and c.
QString tangle(int depth)
{
    const auto local = [] { return QString("abc"[pick(3)]); };
    const auto term = [&] {
        const std::array<QString, 8> terms{"P.x", "P.y", "Q.x", "Q.y", "G.x", "G.y", local(), local()};
        return terms.at(static_cast<std::size_t>(pick(8)));
    };
    const std::array forms{"$l = ($t + $t) % 7",
                           "$l, $l = $t, $t;",
                           "$l = $t > 2 and $t or $t",
                           "$l = #('x' .. $t .. 1.5e-0) + $t // 2",
                           "do local t = {} local u = t u[$t % 2] = $t $l = t[0] or 0 end",
                           "do local t = {k = $t} table.insert(t, $t) $l = t.k + t[1] end",
                           "do local function f(v, ...) return v + $t + select('#', ...) end $l = f($t, $t) end",
                           "do local g = function(v) if v > 2 then $l = $t end end pcall(g, $t) end",
                           "do local t = {$t, $t} table.sort(t, function(p, q) return p > q end) $l = t[1] end",
                           "for _, v in ipairs{$t, $t} do $l = ($l + v) % 7 end",
                           "if $t > 2 then $b end",
                           "if $t > 3 then $b elseif $t > 1 then $b else $b end",
                           "for i = 1, $t % 3 do $b end",
                           "for i = 1, 3 do if $t == i then break end $b end",
                           "for i = 1, 2 do if $t == i then goto skip$d end $b ::skip$d:: end",
                           "do local n = $t % 3 while n > 0 do n = n - 1 $b end end",
                           "do local n = 0 repeat n = n + 1 $b until n > $t % 3 end",
                           "do local $l = $t $b end"};
    constexpr int formsWithoutBlock = 10;
    QString code;
    for (int count = 1 + pick(3); count > 0; --count) {
        QString form = forms.at(static_cast<std::size_t>(pick(depth == 0 ? formsWithoutBlock : int{forms.size()})));
        form.replace("$d", QString::number(depth));
        for (qsizetype at = 0; (at = form.indexOf('$')) >= 0;) {
            const QChar kind = form[at + 1];
            if (kind == 'b')
                form.replace(at, 2, tangle(depth - 1));
            else
                form.replace(at, 2, kind == 'l' ? local() : term());
        }
        code += form + (pick(2) == 0 ? " " : " -- end\n");
    }
    return code;
}

} // namespace origins

class CausesModelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyChainIsThatOfAModelWhichTracksEachValue()
    {
        using namespace origins;
        std::size_t deepest = 0;
        VERIFY_PROPERTY([&deepest] {
            Model model;
            model.fields = {{"0.G.x", std::make_shared<Held>(Held{"0.G.x", 3})},
                            {"0.G.y", std::make_shared<Held>(Held{"0.G.y", 4})}};
            QStringList entities;
            for (int entity = 1; entity <= entityCount; ++entity) {
                QString text = QString(R"({"id": %1, "name": "e%1", "components": {"Tag": {})").arg(entity);
                for (const char* type : {"P", "Q", "R"}) {
                    const std::array values{pick(11), pick(11)};
                    text += QString(R"(, "%1": {"x": %2, "y": %3})").arg(type).arg(values[0]).arg(values[1]);
                    for (std::size_t axis = 0; axis < 2; ++axis) {
                        const QString field = QString("%1.%2.%3").arg(entity).arg(type).arg("xy"[axis]);
                        model.fields[field] = std::make_shared<Held>(Held{field, values.at(axis)});
                    }
                }
                entities << text + "}}";
            }
            std::vector<Script> scripts(static_cast<std::size_t>(1 + pick(3)));
            QList<std::pair<QString, QString>> bodies;
            for (Script& script : scripts) {
                script.resize(static_cast<std::size_t>(1 + pick(3)));
                // A script is never told of the events that it raises in the same run.
                const bool raises = std::ranges::count(script, Statement::Raise, &Statement::form) != 0;
                QString body = "local e1, e2, e3 for e in world:query('Tag') do e1, e2, e3 = e2, e3, e end";
                for (Statement& statement : script) {
                    statement.form = raises && statement.form == Statement::Listen ? Statement::Sum : statement.form;
                    body += '\n' + statement.code();
                }
                bodies.emplace_back("P, Q, R", body);
                RC_LOG() << body.toStdString() << "\n\n";
            }
            CausedWorld world(entities.join(','), bodies);
            const int frames = 1 + pick(3);
            world.runWithoutFailure(frames);
            for (int frame = 0; frame < frames; ++frame)
                model.runFrame(scripts);

            Chains chains;
            for (const auto& [name, held] : model.fields) {
                const std::vector<CausedValue> causes =
                    world.causesOf({name.left(1).toUInt()}, name.mid(2).toStdString());
                RC_LOG() << held->label().toStdString() << '\n';
                std::map<std::size_t, int> known;
                RC_ASSERT(chains.numberOf(world, causes, 0, known) == chains.numberOf(held));
                RC_ASSERT(std::ranges::all_of(causes, &CausedValue::isExact));
                RC_ASSERT(std::ranges::is_sorted(causes, {}, &CausedValue::depth));
                deepest = std::max(deepest, causes.back().depth);
            }
        });
        QVERIFY(deepest > 10);
    }

    void whateverWouldChangeTheResultIsAmongItsCauses()
    {
        using namespace origins;
        int spared = 0;
        VERIFY_PROPERTY([&spared] {
            const QString body = "local a, b, c = 1, 2, 3\n" + tangle(2) + "R.x = a + 100";
            RC_LOG() << body.toStdString() << '\n';
            CausedWorld world(R"({"id": 1, "components": {"P": {"x": 1, "y": 2}, "Q": {"x": 5}, "R": {}}})",
                              {{"P, Q, R", body}});
            world.runWithoutFailure(1);
            const std::vector<CausedValue> causes = world.causesOf({1}, "R.x");
            RC_ASSERT(causes.front().basis == CausedValue::Basis::Replayed);
            for (const std::string field : {"P.x", "P.y", "Q.x", "Q.y", "G.x", "G.y"}) {
                const Subject input = world.subject({field.front() == 'G' ? 0U : 1U}, field);
                if (std::ranges::count(causes, input, &CausedValue::subject) != 0)
                    continue;
                spared += body.contains(field.c_str()) ? 1 : 0;
                for (int other = 0; other < 7; ++other) {
                    world.forkAt(0);
                    if (input.entity.isNull())
                        world.registry.setResourceField(input.field.type, input.field.path, other);
                    else
                        world.registry.setField(input.entity, input.field.type, input.field.path, other);
                    world.runWithoutFailure(1);
                    RC_LOG() << field << " as " << other << '\n';
                    RC_ASSERT(causes.front().change.after == fieldOf(world.registry, {1}, "R.x"));
                }
            }
        });
        QVERIFY(spared > 50); // Listing every field that the code names would pass the rest.
    }
};

ORRERY_SUITE(CausesModelTest)

} // namespace
} // namespace orrery::test

#include "CausesModelTest.moc"
