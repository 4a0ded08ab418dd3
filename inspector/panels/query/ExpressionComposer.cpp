#include "inspector/panels/query/ExpressionComposer.h"

#include "inspector/panels/query/Chips.h"
#include "inspector/panels/query/ExpressionShapes.h"
#include "inspector/sdk/Session.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QLabel>
#include <QLayout>
#include <QLineEdit>
#include <QToolButton>

namespace orrery {
namespace {

/// Higher binds tighter.
int bindingOf(ExpressionSyntax::Op op)
{
    using enum ExpressionSyntax::Op;
    if (op == Operand || op == Tuple || op > Negate)
        return std::numeric_limits<int>::max();
    if (op == Subtract)
        return static_cast<int>(Add);
    return static_cast<int>(op == Divide || op == Remainder ? Multiply : op);
}

bool isLoneWord(const ExpressionSyntax& expression)
{
    const OperandSyntax& operand = expression.operand;
    return expression.op == ExpressionSyntax::Op::Operand && operand.words.size() == 1 && !operand.namesEntity &&
           operand.source.empty();
}

/// Whatever is no expression is text, and so is one word in the place of text.
ExpressionSyntax typedValue(const std::string& typed, const ExpressionSyntax& before)
{
    try {
        ExpressionSyntax value = parseExpression(typed);
        if (!isLoneWord(value) || !before.operand.constant.as<std::string>())
            return value;
    } catch (const QueryError&) {
        return constantExpression(typed);
    }
    return constantExpression(typed);
}

QString timeBackText(const TimeBack& back)
{
    return toQt(back.seconds != 0 ? numberText(back.seconds) : std::to_string(std::max<std::uint64_t>(back.frames, 1)));
}

} // namespace

ExpressionComposer::ExpressionComposer(const Session& session, QuerySyntax& query, const ExpressionPlace& top,
                                       QLayout* chips)
    : m_session(session),
      m_fields(*this, session, query, top.needsTest ? FieldMenus::Use::Condition : FieldMenus::Use::Column)
{
    chips->setContentsMargins(0, 0, 0, 0);
    chips->setSpacing(2);
    setLayout(chips);
    add(top);
}

void ExpressionComposer::add(const ExpressionPlace& place)
{
    if (place.self->op == ExpressionSyntax::Op::Operand)
        addOperand(place);
    else if (place.self->isCall() || place.self->op == ExpressionSyntax::Op::Tuple)
        addCall(place);
    else
        addOperation(place);
}

void ExpressionComposer::addOperand(const ExpressionPlace& place)
{
    ExpressionSyntax& self = *place.self;
    const bool isName = isLoneWord(self) && place.isSide(1) &&
                        m_session.world().schema().candidates(self.operand.words.front()).empty();
    if (!self.operand.words.empty() && !isName) {
        addChip("conditionField", plainMenuText(toText(self)), place);
        return;
    }
    layout()->addWidget(makeChipLine("conditionValue", tr("A number, a text or a name"), toQt(toText(self)),
                                     [this, &self](const QString& typed) {
                                         self = typedValue(typed.toStdString(), self);
                                         Q_EMIT changed();
                                     }));
    layout()->addWidget(
        makeIconChip("valueMenu", "down", tr("Choose another value"),
                     [menus = ExpressionMenus(*this, m_fields, place)](QMenu& menu) { menus.fill(menu); }));
}

void ExpressionComposer::addCall(const ExpressionPlace& place)
{
    ExpressionSyntax& call = *place.self;
    const QString name = call.isCall() ? toQt(queryFunction(call.op).name) : QString();
    QWidget* chip = addChip("function", name + (call.operands.empty() ? "()" : "("), place);
    if (call.isCall())
        chip->setToolTip(plainToolTip(toQt(queryFunction(call.op).summary)));
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        if (i != 0)
            addMark(",");
        add(place.inner(i));
    }
    if (call.looksBack())
        addTimeBack(call);
    else if (!call.operands.empty())
        addMark(")");
}

void ExpressionComposer::addOperation(const ExpressionPlace& place)
{
    const ExpressionSyntax& self = *place.self;
    const bool compares = self.op == ExpressionSyntax::Op::Compare;
    for (std::size_t i = 0; i < self.operands.size(); ++i) {
        if (i != 0 || self.operands.size() == 1)
            addChip(compares ? "conditionTest" : "operator",
                    compares ? toQt(toText(self.comparison)) : operatorText(self.op), place);
        const int inner = bindingOf(self.operands[i].op);
        const bool isBracketed = inner < bindingOf(self.op) || (inner == bindingOf(self.op) && (i != 0 || compares));
        if (isBracketed)
            addMark("(");
        add(place.inner(i));
        if (isBracketed)
            addMark(")");
    }
}

void ExpressionComposer::addTimeBack(ExpressionSyntax& call)
{
    const bool isInSeconds = call.back.seconds != 0;
    const auto take = [this, &call, isInSeconds](const QString& typed) {
        const bool namesSeconds = typed.trimmed().endsWith('s');
        try {
            const QString span = typed.simplified().remove(' ') + (isInSeconds && !namesSeconds ? "s" : "");
            call.back = parseExpression("was(X, " + span.toStdString() + ')').back;
        } catch (const QueryError& error) {
            Q_EMIT refused(toQt(error.what()));
            return;
        }
        Q_EMIT changed();
    };
    addMark(call.op == ExpressionSyntax::Op::Ever ? tr("in the last") : QString(","));
    layout()->addWidget(makeChipLine("timeBack", isInSeconds ? tr("How many seconds back") : tr("How many frames back"),
                                     timeBackText(call.back), take));
    const QString unit = isInSeconds ? tr("seconds") : tr("frames");
    addMark((call.op == ExpressionSyntax::Op::Ever ? QString("%1)") : tr("%1 ago)")).arg(unit));
}

QWidget* ExpressionComposer::addChip(const QString& objectName, const QString& text, const ExpressionPlace& place)
{
    QToolButton* chip = makeChip(objectName, text,
                                 [menus = ExpressionMenus(*this, m_fields, place)](QMenu& menu) { menus.fill(menu); });
    layout()->addWidget(chip);
    return chip;
}

void ExpressionComposer::addMark(const QString& text)
{
    layout()->addWidget(new QLabel(text));
}

} // namespace orrery
