#pragma once

#include <QSplitter>

namespace orrery {

/// A splitter whose parts come and go, and get their sizes back. Sizes are in lines of text, so they follow its scale.
class Split final : public QSplitter {
    Q_OBJECT

public:
    enum class Fit : std::uint8_t {
        Fixed,
        Snug,    ///< Fixed, but no larger than its contents.
        Elastic, ///< These share the rest, in proportion to their sizes.
    };

    struct Part {
        QWidget* widget;
        Fit fit;
        double size;
        double least = 0; ///< What an elastic part keeps in a small window, at the cost of the next.
    };

    struct Size {
        double lines;
        bool isSetByUser; ///< Otherwise it gives way in a small window.
    };

    /// Gives the size that a part is to have, from its object name and its usual size.
    using SizeOf = std::function<Size(const QString&, double)>;

    Split(const QString& name, Qt::Orientation orientation, std::vector<Part> parts, SizeOf sizeOf);

    /// Shows it if it has a part to show, and shares out its room. The same goes for the splits inside it.
    void arrange();

Q_SIGNALS:
    void partResized(const QString& name, double size);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] int along(QSize size) const;
    void shareOut();

    /// A part with less than its least takes from the next.
    void raiseToLeast(QList<int>& pixels) const;

    std::vector<Part> m_parts;
    SizeOf m_sizeOf;
    QList<int> m_shared; // What was last asked for.
};

} // namespace orrery
