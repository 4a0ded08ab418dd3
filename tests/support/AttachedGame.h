#pragma once

#include "ecs/query/TextQuery.h"
#include "tests/support/EngineFiles.h"

namespace orrery::test {

/// A feed that has taken its first sample.
struct AttachedGame {
    AttachedGame(const Catalog& catalog, const QString& address)
        : feed(catalog.gameLinks.at(0).makeFeed(address)), firstNotices(poll())
    {
    }

    /// These return the notices.
    QString take(const Feed::News& news)
    {
        world = news.moments.empty() ? world : news.moments.back();
        QStringList texts;
        for (const Notice& notice : news.notices)
            texts << notice.text;
        return texts.join('\n');
    }
    QString poll() { return take(feed->poll({})); }
    QString setPaused(bool paused) { return take(feed->setPaused(paused, {})); }

    /// Or else the error.
    QString apply(const Edit& edit, const MomentPtr& seen = {})
    {
        QString notices;
        const QString error =
            errorOf([&] { notices = take(feed->apply(edit, *(seen ? seen : MomentPtr(world)), {})); });
        return error == "no error" ? notices : error;
    }
    QString set(std::string_view name, std::string_view component, const std::string& field, const Value& value)
    {
        return apply(edit::SetFields{entity(name), type(component), {{{field}, value}}});
    }

    [[nodiscard]] Entity entity(std::string_view name) const { return findEntity(*world, name); }
    [[nodiscard]] TypeId type(std::string_view name, Role role = Role::Component) const
    {
        return world->schema().require(name, role);
    }
    [[nodiscard]] QString field(std::string_view name, std::string_view path) const
    {
        return shownField(*world, name, path);
    }
    [[nodiscard]] int count(std::string_view query) const
    {
        return static_cast<int>(selectRows(*world, compileQuery(*world, query).filter).count());
    }

    /// One a line: "ENTITY: MESSAGE".
    [[nodiscard]] QString unfitValues() const
    {
        QStringList lines;
        for (const Problem& problem : findProblems(*world->snapshot())) {
            if (problem.kind == Problem::Kind::UnfitValue)
                lines << toQt(entityLabel(*world, problem.entity) + ": " + problem.message);
        }
        return lines.join('\n');
    }

    MomentPtr world;
    std::unique_ptr<Feed> feed;
    QString firstNotices;
};

} // namespace orrery::test
