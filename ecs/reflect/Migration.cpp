#include "ecs/reflect/Migration.h"

#include "ecs/reflect/Convert.h"

#include <algorithm>
#include <cmath>

namespace orrery {

class Migration::Walk {
public:
    Walk(const Migration& migration, const LossListener& onLoss)
        : m_sources(migration.m_sources), m_references(migration.m_references), m_onLoss(onLoss)
    {
    }

    /// Empty where the default must stand in.
    std::optional<Value> convert(const TypePtr& from, const TypePtr& to, const Value& old)
    {
        if (from->kind == Kind::Struct && to->kind == Kind::Struct)
            return convertFields(*from, *to, old);
        if (from->isSequence() && to->isSequence() && old.as<Value::List>())
            return convertElements(*from, *to, *old.as<Value::List>());
        if (sameShape(*from, *to))
            return old;
        bool isRounded = false;
        ConvertHooks hooks;
        hooks.rounded = [&isRounded](const FieldPath&, const Value&, const Value&) { isRounded = true; };
        hooks.entity = m_references.find;
        try {
            const bool isSpelled = old.as<Entity>() && m_references.spell && to->kind != Kind::Entity;
            Value fitted =
                makeBox(to, adapted(from, *to, isSpelled ? m_references.spell(*old.as<Entity>(), *to) : old, isRounded),
                        hooks)
                    .ref()
                    .read();
            if (isRounded)
                report(Loss::Rounded, old);
            return fitted;
        } catch (const Error&) {
            report(Loss::Unfit, old);
            return std::nullopt;
        }
    }

private:
    /// Bridges the kinds that a file would not be allowed to mix up.
    static Value adapted(const TypePtr& from, const Type& to, const Value& old, bool& isRounded)
    {
        Value value = from->hasConstants() && (to.isNumber() || to.kind == Kind::Bool)
                          ? makeBox(from, old).ref().readComparable()
                          : old;
        if (const bool* truth = value.as<bool>(); truth && to.kind == Kind::String)
            return *truth ? "true" : "false";
        if (const bool* truth = value.as<bool>(); truth && to.isNumber())
            return *truth ? 1 : 0;
        const std::optional<double> number = value.toDouble();
        if (number && to.kind == Kind::String)
            return numberText(value);
        if (number && to.kind == Kind::Bool) {
            isRounded = *number != 0 && *number != 1;
            return *number != 0;
        }
        if (number && to.isInteger() && !value.isInteger()) {
            isRounded = std::round(*number) != *number;
            return std::round(*number);
        }
        return value;
    }

    Value convertFields(const Type& from, const Type& to, const Value& old)
    {
        Value::Object fields;
        std::vector<std::string> used;
        for (const Field& field : to.fields) {
            m_newPath.push_back(field.name);
            const auto source = m_sources.find(m_newPath);
            const std::string& name = used.emplace_back(source == m_sources.end() ? field.name : source->second);
            m_oldPath.push_back(name);
            if (const Value* given = from.field(name) ? old.find(name) : nullptr) {
                if (std::optional<Value> value = convert(from.field(name)->type, field.type, *given))
                    fields.emplace_back(field.name, std::move(*value));
            }
            m_oldPath.pop_back();
            m_newPath.pop_back();
        }
        for (const Field& field : from.fields) {
            m_oldPath.push_back(field.name);
            if (const Value* given = old.find(field.name); given && std::ranges::count(used, field.name) == 0)
                report(Loss::Removed, *given);
            m_oldPath.pop_back();
        }
        return fields;
    }

    Value convertElements(const Type& from, const Type& to, const Value::List& old)
    {
        Value::List elements(to.kind == Kind::Array ? to.count : old.size(), defaultValue(*to.element));
        for (std::size_t i = 0; i < old.size(); ++i) {
            if (i >= elements.size())
                report(Loss::Removed, old[i]);
            else if (std::optional<Value> value = convert(from.element, to.element, old[i]))
                elements[i] = std::move(*value);
        }
        return elements;
    }

    void report(Loss loss, const Value& old) const
    {
        if (m_onLoss)
            m_onLoss(m_oldPath, loss, old);
    }

    const Sources& m_sources;
    const References& m_references;
    const LossListener& m_onLoss;
    FieldPath m_oldPath;
    FieldPath m_newPath;
};

Value Migration::convert(const Value& old, const LossListener& onLoss) const
{
    std::optional<Value> converted = Walk(*this, onLoss).convert(m_from, m_to, old);
    return converted ? std::move(*converted) : defaultValue(*m_to);
}

} // namespace orrery
