#pragma once

#include "inspector/files/WorldFiles.h"
#include "inspector/import/SharedGuesses.h"

namespace orrery {

/// Reads files that are compared, or that make a series, with one guess of their types.
class GuessingTogether {
public:
    /// Goes through the files once. What is wrong with one is left for `load` to say.
    GuessingTogether(const Catalog& catalog, const QStringList& paths, const LoadOptions& options);
    GuessingTogether(const GuessingTogether&) = delete;
    GuessingTogether& operator=(const GuessingTogether&) = delete;
    ~GuessingTogether() = default;

    /// As `loadWorld`.
    LoadedWorld load(const QString& path, const LoadOptions& options);

private:
    const Catalog& m_catalog;
    SharedGuesses m_guesses;
    Catalog m_sharing; // The same formats, each of which reads with those guesses.
    QStringList m_surveyed;
};

} // namespace orrery
