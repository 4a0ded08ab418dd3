#pragma once

#include "inspector/sdk/Edit.h"
#include "plugins/flecs/rest/EditGuards.h"

#include <QCoreApplication>

namespace flecs {

/// Sends edits of entities to a running game. Flecs aborts on some mistakes, so those are refused here.
class GameEditor {
    Q_DECLARE_TR_FUNCTIONS(GameEditor)

public:
    struct Outcome {
        QString words;

        /// Says how a later sample differs from what was asked for. Empty if it does not.
        std::function<QString(const orrery::FrozenView&)> findMismatch;

        std::vector<std::string> createdIds = {};
    };

    static constexpr std::size_t mostAtOnce = 100;

    /// The edits' ids are those of `world`, which is a sample.
    GameEditor(RestClient& client, const orrery::FrozenView& world, const EditGuards& guards, std::stop_token stop)
        : m_client(client), m_world(world), m_guards(guards), m_stop(std::move(stop))
    {
    }

    Outcome operator()(const orrery::edit::SetFields& set) const;
    Outcome operator()(const orrery::edit::Attach& attach) const;
    Outcome operator()(const orrery::edit::Detach& detach) const;
    Outcome operator()(const orrery::edit::Spawn& spawn) const;
    Outcome operator()(const orrery::edit::Destroy& destroy) const;
    Outcome operator()(const orrery::edit::Reparent& reparent) const;

    template <class Other>
    Outcome operator()(const Other& /*edit*/) const
    {
        throw orrery::Error(whyNotOtherEdits().toStdString());
    }

    static QString whyNotOtherEdits();

private:
    /// Their rows in the game, once it is sure that no id has passed to another entity since the sample.
    [[nodiscard]] std::vector<orrery::Value> verify(const std::vector<orrery::Entity>& entities) const;
    void requireOrdinary(orrery::Entity entity) const;
    void requireRoomUnder(orrery::Entity parent, const std::vector<orrery::Entity>& children) const;
    void write(const std::vector<Call>& calls) const;
    void writePairData(orrery::Entity entity, const orrery::Value& row, std::string_view relationship,
                       const orrery::Ref& pair, const orrery::FieldPath& path) const;

    [[nodiscard]] Call componentCall(const char* method, orrery::Entity entity, std::string component,
                                     const std::string& value = {}) const;
    [[nodiscard]] std::vector<Call> pairCalls(orrery::Entity entity, std::string_view relationship,
                                              const orrery::Ref& before, const orrery::Ref& after) const;
    [[nodiscard]] std::string componentOf(orrery::TypeId type) const;
    [[nodiscard]] std::string identifierOf(std::string_view path) const;
    [[nodiscard]] std::string referenceTo(orrery::Entity entity) const;
    [[nodiscard]] std::string jsonOfParts(const orrery::Ref& value, const std::vector<orrery::FieldPath>& paths) const;
    [[nodiscard]] QString subject(const std::vector<orrery::Entity>& entities) const;

    RestClient& m_client;
    const orrery::FrozenView& m_world;
    const EditGuards& m_guards;
    std::stop_token m_stop;
};

} // namespace flecs
