#include "inspector/sdk/TextEncoding.h"

#include <QStringConverter>

#include <algorithm>

namespace orrery {

JsonText decodedText(std::shared_ptr<const std::string> bytes)
{
    const auto encoding = QStringConverter::encodingForData(*bytes).value_or(QStringConverter::Utf8);
    if (encoding == QStringConverter::Utf8) // Its readers find bad bytes themselves, and go on past them.
        return JsonText(std::move(bytes));
    QStringDecoder decode(encoding, QStringConverter::Flag::Stateless);
    const QString text = decode(QByteArrayView(*bytes));
    std::string utf8 = text.toStdString();
    if (decode.hasError() || !text.isValidUtf16()) {
        const QString kept = QString::fromStdString(utf8);
        throw FileError::after(text.left(std::ranges::mismatch(text, kept).in1 - text.begin()).toStdString(),
                               std::string("these bytes are not ") + decode.name());
    }
    return JsonText(std::move(utf8));
}

TextSink encodingLike(std::string_view original, const TextSink& sink)
{
    const std::optional<QStringConverter::Encoding> encoding = QStringConverter::encodingForData(original);
    if (encoding == QStringConverter::Utf8)
        sink("\xEF\xBB\xBF");
    if (!encoding || encoding == QStringConverter::Utf8)
        return sink;
    return [sink, encode = std::make_shared<QStringEncoder>(*encoding, QStringConverter::Flag::WriteBom)](
               std::string_view piece) {
        sink(QByteArray((*encode)(QString::fromUtf8(QByteArrayView(piece)))).toStdString());
    };
}

} // namespace orrery
