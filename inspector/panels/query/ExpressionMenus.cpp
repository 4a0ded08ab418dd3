#include "inspector/panels/query/ExpressionMenus.h"

#include "inspector/panels/query/Chips.h"
#include "inspector/panels/query/ComposerPart.h"
#include "inspector/panels/query/ExpressionShapes.h"
#include "inspector/sdk/ValueText.h"

#include <QMenu>

namespace orrery {
namespace {

using ExpressionOp = ExpressionSyntax::Op;

constexpr std::array arithmeticOps = {ExpressionOp::Add, ExpressionOp::Subtract, ExpressionOp::Multiply,
                                      ExpressionOp::Divide, ExpressionOp::Remainder};

/// Whether what one was compared with will do for the other. An unknown type may be any.
bool compareAlike(const TypePtr& one, const TypePtr& other)
{
    return !one || !other || (one->isNumber() && other->isNumber()) || sameShape(*one, *other);
}

ExpressionSyntax callOn(const QueryFunction& function, const ExpressionSyntax& argument)
{
    std::vector arguments{argument};
    arguments.resize(std::max<std::size_t>(function.arguments, 1),
                     constantExpression(function.op == ExpressionOp::Contains ? Value("") : Value(0)));
    return ExpressionSyntax::of(function.op, std::move(arguments));
}

} // namespace

QString operatorText(ExpressionSyntax::Op op)
{
    switch (op) {
    case ExpressionOp::Or:
        return "or";
    case ExpressionOp::And:
        return "and";
    case ExpressionOp::Not:
        return "not";
    case ExpressionOp::Add:
        return "+";
    case ExpressionOp::Subtract:
    case ExpressionOp::Negate:
        return "-";
    case ExpressionOp::Multiply:
        return "*";
    case ExpressionOp::Divide:
        return "/";
    case ExpressionOp::Remainder:
        return "%";
    default:
        return {};
    }
}

ExpressionPlace ExpressionPlace::inner(std::size_t operand) const
{
    constexpr std::array takeTests = {ExpressionOp::Or, ExpressionOp::And, ExpressionOp::Not, ExpressionOp::Ever,
                                      ExpressionOp::Count};
    return {.self = &self->operands[operand],
            .owner = self,
            .needsTest = std::ranges::count(takeTests, self->op) != 0,
            .allowsTotals = allowsTotals && !self->isTotal()};
}

bool ExpressionPlace::isSide(std::size_t side) const
{
    return owner && owner->op == ExpressionOp::Compare && self == &owner->operands[side];
}

ExpressionMenus::ExpressionMenus(ComposerPart& part, const FieldMenus& fields, const ExpressionPlace& place)
    : m_part(part), m_fields(fields), m_place(place)
{
}

QString ExpressionMenus::titleOf(const QueryFunction& function)
{
    return toQt(function.form) + '\t' + toQt(function.summary);
}

void ExpressionMenus::addLogic(ComposerPart& part, QMenu& menu, ExpressionSyntax& condition)
{
    QMenu* wrappers = menu.addMenu(tr("Wrap In"));
    part.addChange(*wrappers, "not",
                   [&condition] { condition = ExpressionSyntax::of(ExpressionOp::Not, {condition}); });
    for (const ExpressionOp op : {ExpressionOp::Or, ExpressionOp::And}) {
        part.addChange(*wrappers, operatorText(op),
                       [&condition, op] { condition = ExpressionSyntax::of(op, {condition, condition}); });
    }
    part.addChange(*wrappers, titleOf(queryFunction(ExpressionOp::Ever)), [&condition] {
        condition = ExpressionSyntax::of(ExpressionOp::Ever, {condition});
        condition.back.frames = 60;
    });
}

void ExpressionMenus::fill(QMenu& menu) const
{
    ExpressionSyntax& self = *m_place.self;
    const TypePtr type = m_fields.typeOf(self);
    addOperators(menu);
    addCounterparts(menu);
    menu.addSeparator();
    if (isTest(self)) {
        addLogic(m_part, menu, self);
    } else {
        addFunctions(menu, type);
        if (suits(ExpressionOp::Abs, type))
            addArithmetic(*menu.addMenu(tr("Arithmetic")));
        if (!m_place.owner)
            addChoice(menu, tr("Compare"), asCondition(self, type));
    }
    if (m_place.allowsTotals && !holdsTotal(self))
        addTotals(*menu.addMenu(tr("Total")), type);
    if (!self.operands.empty() && self.op != ExpressionOp::Tuple &&
        (self.op != ExpressionOp::Compare || !m_place.needsTest))
        addChoice(menu, tr("Unwrap"), self.operands.front());
    menu.addSeparator();
    if (self.op == ExpressionOp::Operand)
        addReplacements(menu, type);
    else
        addLazyMenu(menu, tr("Replace With"), [*this](QMenu& others) { addReplacements(others, nullptr); });
}

/// What can take the place of its operator or function, with the same operands.
void ExpressionMenus::addOperators(QMenu& menu) const
{
    ExpressionSyntax& self = *m_place.self;
    const auto addOperator = [&](const QString& title, ExpressionOp op) {
        m_part.addChange(menu, title, [&self, op] { self.op = op; });
    };
    if (self.op == ExpressionOp::Compare) {
        for (const Comparison comparison : comparisons)
            m_part.addChange(menu, toQt(toText(comparison)), [&self, comparison] { self.comparison = comparison; });
        addChoice(menu, tr("is finite"), ExpressionSyntax::of(ExpressionOp::Finite, {self.operands.front()}));
    } else if (self.op == ExpressionOp::And || self.op == ExpressionOp::Or) {
        const ExpressionOp other = self.op == ExpressionOp::And ? ExpressionOp::Or : ExpressionOp::And;
        addOperator(operatorText(other), other);
    } else if (std::ranges::count(arithmeticOps, self.op) != 0) {
        for (const ExpressionOp op : arithmeticOps)
            addOperator(operatorText(op), op);
    } else if (self.op > ExpressionOp::Count) {
        for (const ExpressionOp op :
             {ExpressionOp::Sum, ExpressionOp::Mean, ExpressionOp::Least, ExpressionOp::Greatest})
            addOperator(titleOf(queryFunction(op)), op);
    } else if (self.looksBack()) {
        const bool isInSeconds = self.back.seconds != 0;
        m_part.addChange(menu, isInSeconds ? tr("Count in Frames") : tr("Count in Seconds"), [&self, isInSeconds] {
            self.back = isInSeconds ? TimeBack{.frames = 1} : TimeBack{.seconds = 1};
        });
    } else if (self.op == ExpressionOp::Length) {
        addLazyMenu(menu, tr("Distance"), [*this](QMenu& ends) {
            m_fields.addDistancesFrom(ends, m_place.self->operands.front(), putter());
        });
    }
}

/// What the left side of a comparison suggests for the right.
void ExpressionMenus::addCounterparts(QMenu& menu) const
{
    if (!m_place.isSide(1))
        return;
    const ExpressionSyntax& left = m_place.owner->operands.front();
    addChoice(menu, tr("What the Left Side Was"), ExpressionSyntax::of(ExpressionOp::Was, {left}));
    const TypePtr type = m_fields.typeOf(left);
    if (!type)
        return;
    for (const Constant& constant : type->constants)
        addChoice(menu, plainMenuText(constant.name), constantExpression(constant.name));
    if (type->kind == Kind::Bool) {
        addChoice(menu, "true", constantExpression(true));
        addChoice(menu, "false", constantExpression(false));
    } else if (type->kind == Kind::Entity) {
        addLazyMenu(menu, tr("An Entity"), [*this](QMenu& entities) { m_fields.addEntityNames(entities, putter()); });
    }
}

void ExpressionMenus::addFunctions(QMenu& menu, const TypePtr& type) const
{
    QMenu* functions = menu.addMenu(tr("Function"));
    for (const QueryFunction& function : queryFunctions()) {
        if (!suits(function.op, type))
            continue;
        if (function.op == ExpressionOp::Distance) {
            addLazyMenu(*functions, titleOf(function),
                        [*this](QMenu& ends) { m_fields.addDistancesFrom(ends, *m_place.self, putter()); });
        } else {
            addChoice(*functions, titleOf(function), callOn(function, *m_place.self));
        }
    }
    functions->menuAction()->setVisible(!functions->isEmpty());
}

void ExpressionMenus::addArithmetic(QMenu& menu) const
{
    for (const ExpressionOp op : arithmeticOps) {
        addChoice(menu, operatorText(op),
                  ExpressionSyntax::of(op, {*m_place.self, constantExpression(op >= ExpressionOp::Multiply ? 2 : 1)}));
    }
    addChoice(menu, tr("Negate"), ExpressionSyntax::of(ExpressionOp::Negate, {*m_place.self}));
}

void ExpressionMenus::addTotals(QMenu& menu, const TypePtr& type) const
{
    const ExpressionSyntax& self = *m_place.self;
    for (const QueryFunction& function : queryFunctions()) {
        if (function.op == ExpressionOp::Count)
            addChoice(menu, titleOf(function), callOn(function, asCondition(self, type)));
        else if (function.op > ExpressionOp::Count && !isTest(self))
            addChoice(menu, titleOf(function), callOn(function, asScalar(self, type)));
    }
}

void ExpressionMenus::addReplacements(QMenu& menu, const TypePtr& type) const
{
    using Wanted = FieldMenus::Wanted;
    const OperandSyntax& operand = m_place.self->operand;
    const bool isConstant = m_place.self->op == ExpressionOp::Operand && operand.words.empty();
    if (!isConstant && !m_place.needsTest && !m_place.isSide(0) &&
        (wanted() <= Wanted::Numbers || wanted() == Wanted::Texts))
        addChoice(menu, tr("A Typed Value"), constantExpression(wanted() == Wanted::Texts ? Value("") : Value(0)));
    if (type && type->kind == Kind::Entity && !isConstant) {
        addLazyMenu(menu, tr("Of the Entity That It Refers To"), [*this](QMenu& fields) {
            m_fields.addFieldsBehind(fields, m_place.self->operand, wanted(), putter());
        });
    }
    if (m_place.allowsTotals && m_place.owner)
        addChoice(menu, "count()", ExpressionSyntax::of(ExpressionOp::Count, {}));
    m_fields.addAll(menu, wanted(), putter());
}

void ExpressionMenus::addChoice(QMenu& menu, const QString& title, const ExpressionSyntax& result) const
{
    m_part.addChange(menu, title, [*this, result] { put(result); });
}

FieldMenus::Wanted ExpressionMenus::wanted() const
{
    using Wanted = FieldMenus::Wanted;
    if (!m_place.owner || m_place.needsTest)
        return Wanted::Values;
    switch (m_place.owner->op) {
    case ExpressionOp::Compare:
        return Wanted::Values;
    case ExpressionOp::Length:
    case ExpressionOp::Distance:
        return Wanted::Vectors;
    case ExpressionOp::Size:
        return Wanted::Lists;
    case ExpressionOp::Contains:
        return Wanted::Texts;
    case ExpressionOp::Finite:
    case ExpressionOp::Was:
    case ExpressionOp::Changed:
        return Wanted::Anything;
    case ExpressionOp::Has:
        return Wanted::Components;
    default:
        return Wanted::Numbers;
    }
}

/// Whether the function takes that type, and what it gives can stand here.
bool ExpressionMenus::suits(ExpressionSyntax::Op call, const TypePtr& type) const
{
    const bool takesNumber = wanted() <= FieldMenus::Wanted::Numbers || wanted() == FieldMenus::Wanted::Anything;
    const bool takesTest = !m_place.owner || m_place.needsTest || m_place.isSide(0);
    const bool isConstant = m_place.self->op == ExpressionOp::Operand && m_place.self->operand.words.empty();
    switch (call) {
    case ExpressionOp::Abs:
    case ExpressionOp::Floor:
    case ExpressionOp::Sqrt:
    case ExpressionOp::Min:
    case ExpressionOp::Max:
        return takesNumber && (!type || type->isNumber());
    case ExpressionOp::Length:
    case ExpressionOp::Distance:
        return takesNumber && (!type || isVectorType(*type));
    case ExpressionOp::Size:
        return takesNumber && (!type || type->isSequence());
    case ExpressionOp::Contains:
        return takesTest && (!type || type->kind == Kind::String);
    case ExpressionOp::Finite:
    case ExpressionOp::Has:
    case ExpressionOp::Changed:
        return takesTest && !isConstant;
    case ExpressionOp::Was:
        return !isConstant && wanted() != FieldMenus::Wanted::Components;
    default:
        return false;
    }
}

FieldMenus::Choose ExpressionMenus::putter() const
{
    return [*this](ExpressionSyntax value) { put(std::move(value)); };
}

void ExpressionMenus::put(ExpressionSyntax value) const
{
    const TypePtr type = m_fields.typeOf(value);
    if (m_place.isSide(0) && (isTest(value) || !compareAlike(m_fields.typeOf(*m_place.self), type)))
        *m_place.owner = asCondition(std::move(value), type);
    else if (m_place.needsTest)
        *m_place.self = asCondition(std::move(value), type);
    else if (m_place.owner && wanted() <= FieldMenus::Wanted::Numbers)
        *m_place.self = asScalar(std::move(value), type);
    else
        *m_place.self = std::move(value);
}

} // namespace orrery
