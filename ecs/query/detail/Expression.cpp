#include "ecs/query/detail/Expression.h"

#include "ecs/json/Tree.h"

namespace orrery::detail {

bool isVariant(const Type& type)
{
    return type.field(Node::wordKey) && type.field(Node::wordKey)->type->kind == Kind::String;
}

void Expression::setType(TypePtr given)
{
    type = std::move(given);
    const Type& plain = type->hasConstants() ? *type->element : *type;
    bits = plain.isInteger() ? static_cast<int>(plain.size) * 8 : 64;
    if (plain.isNumber())
        sort = plain.isReal() ? Sort::Real : Sort::Integer;
    else if (plain.kind == Kind::Bool)
        sort = Sort::Truth;
    else if (plain.kind == Kind::String)
        sort = Sort::Text;
    else if (plain.kind == Kind::Entity)
        sort = Sort::Entity;
    else
        sort = plain.kind == Kind::Any || isVariant(plain) ? Sort::Any : Sort::Compound;
}

void Expression::adopt(Expression operand)
{
    readsRow = readsRow || operand.readsRow;
    variables.insert(operand.variables.begin(), operand.variables.end());
    operands.push_back(std::move(operand));
}

Expression Expression::part(const std::string& name) const
{
    Expression inner = *this;
    if (op == Op::Was) {
        inner.operands.front() = operands.front().part(name);
    } else {
        inner.field.path.push_back(name);
        inner.text += '.' + name;
    }
    inner.setType({type, typeAt(*type, {&name, 1})});
    return inner;
}

} // namespace orrery::detail
