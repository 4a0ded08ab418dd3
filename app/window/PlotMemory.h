#pragma once

#include "inspector/session/Document.h"

class QSettings;

namespace orrery {

class PlotList;

/// Keeps in the settings the plots of what Save cannot put them in: a recording, a game, an example or an engine's
/// file. They come back when that is opened again.
class PlotMemory final : public QObject {
    Q_OBJECT

public:
    /// A window inside a game has settings of its own, and no file.
    PlotMemory(Session& session, const Document& document, QSettings& settings, bool isEmbedded);

private:
    /// Empty where the plots are not kept here.
    [[nodiscard]] QString key() const;
    void recall();
    void store();

    Session& m_session;
    PlotList& m_list;
    const Document& m_document;
    QSettings& m_settings;
    bool m_isEmbedded;
    bool m_isNewWorld = false;
};

} // namespace orrery
