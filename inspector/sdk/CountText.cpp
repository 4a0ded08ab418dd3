#include "inspector/sdk/CountText.h"

#include <QTranslator>

namespace {

/// It comes first, so that any other translation wins.
void installEnglishPlurals()
{
    auto* plurals = new QTranslator(QCoreApplication::instance());
    if (plurals->load(":/orrery_en.qm"))
        QCoreApplication::installTranslator(plurals);
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(installEnglishPlurals)
