#pragma once

#include "ecs/world/WorldView.h"

#include <QString>

/// Values as users see and type them.
namespace orrery {

struct ConvertHooks;

inline QString toQt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Spells control characters out, so that users' text can neither steer a terminal nor break a line.
std::string printable(std::string_view text);

/// JSON, with entities as `idText` spells them.
std::string valueJson(const WorldView& world, const Value& value);

/// In full: a scalar as it is, an entity by its shown id, a variant as `Some(3)`, anything else as JSON.
std::string valueText(const WorldView& world, const Ref& value);

/// For one line of a view: long lists are counted rather than spelled out, and entities are named.
QString valueSummary(const WorldView& world, const Ref& value);

/// For a value that is no longer in place, such as an old one. One that was not there is a dash.
QString valueSummary(const WorldView& world, const std::optional<Value>& value);

/// "hero (#3)", "#4", "none", or a dead reference marked as such.
QString referenceText(const WorldView& world, Entity entity);

/// Says that an imported entity is one which its engine's systems skip. Otherwise empty.
QString inactivityText(const WorldView& world, Entity entity);

/// For converting what a user typed: entities are found as users name them, and `warn` hears of any rounding.
ConvertHooks hooksForTypedValues(const WorldView& world, std::function<void(const std::string&)> warn);

/// A tooltip that shows the text as it is, whatever markup it looks like.
QString plainToolTip(const QString& text);

/// For a menu item or button, in which "&" would otherwise mark a shortcut.
QString plainMenuText(std::string_view text);

} // namespace orrery
