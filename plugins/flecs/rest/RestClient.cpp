#include "plugins/flecs/rest/RestClient.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonText.h"
#include "inspector/sdk/ValueText.h"

#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QRandomGenerator>
#include <QTimer>

namespace flecs {

using namespace orrery;

namespace {

constexpr qint64 largestReply = qint64{256} << 20;

QNetworkRequest requestFor(const QUrl& url)
{
    QNetworkRequest request(url);
    request.setRawHeader("Connection", "close");
    request.setRawHeader("Accept-Encoding", "identity");
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    return request;
}

/// Empty if a whole reply came, whatever its status.
QString failureOf(const QNetworkReply& reply)
{
    if (reply.property("isTooLarge").toBool())
        return "its reply is larger than 256 MiB";
    if (!reply.isFinished())
        return reply.bytesAvailable() != 0 ? QString("its reply did not come to an end")
                                           : QString("it was silent for %1 seconds").arg(RestClient::patience.count());
    const QNetworkReply::NetworkError error = reply.error();
    const bool isBroken = (error != QNetworkReply::NoError && error <= QNetworkReply::UnknownNetworkError) ||
                          error == QNetworkReply::ProtocolFailure;
    if (isBroken || !reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).isValid())
        return reply.errorString().toLower();
    return {};
}

} // namespace

void Reply::requireSuccess() const
{
    if (status == 200)
        return;
    std::string cause = body;
    try {
        const Value parsed = JsonText(body).parse();
        if (const Value* error = parsed.find("error"); error && error->as<std::string>())
            cause = *error->as<std::string>();
    } catch (const Error&) {
        cause = detail::excerpt(body); // Some errors are plain text.
    }
    throw Error("The game refused " + request + " with status " + std::to_string(status) + (cause.empty() ? "" : ": ") +
                cause + '.');
}

Value Reply::json() const
{
    requireSuccess();
    try {
        return JsonText(body).parse();
    } catch (const Error&) {
        throwUnexpected();
    }
}

void Reply::throwUnexpected() const
{
    throw Error("The game's reply to " + request + " is not what Flecs 4 sends: " +
                (body.empty() ? "it is empty" : printable(detail::excerpt(body))) + '.');
}

RestClient::RestClient(const QUrl& address) : m_serial(QRandomGenerator::global()->generate())
{
    if (address.host().isEmpty() || address.path().size() > 1 || address.hasQuery() || !address.userInfo().isEmpty())
        throw Error("a game's address is a host and perhaps a port, such as http://127.0.0.1:27750");
    m_base.setScheme("http");
    m_base.setHost(address.host());
    m_base.setPort(address.port(defaultPort));
}

QUrl RestClient::urlOf(const Call& call)
{
    const auto encoded = [](const std::string& text) { return QByteArray::fromStdString(text).toPercentEncoding("/"); };
    QByteArrayList parameters;
    for (const auto& [name, value] : call.parameters)
        parameters << encoded(name) + '=' + encoded(value);
    // The game answers a repeated request from a cache, which writes do not clear.
    if (call.method == "GET")
        parameters << "fresh=" + QByteArray::number(static_cast<qulonglong>(++m_serial));
    const QByteArray target = '/' + encoded(call.path) + (parameters.isEmpty() ? "" : "?") + parameters.join('&');
    if (target.size() > 60'000)
        throw Error("That is too much to send: Flecs takes no request of more than 64 KB.");
    return QUrl::fromEncoded(m_base.toEncoded() + target);
}

std::vector<Reply> RestClient::sendAll(const std::vector<Call>& calls, const std::stop_token& stop)
{
    using namespace std::chrono_literals;
    if (calls.empty())
        return {};
    std::vector<QUrl> urls(calls.size());
    std::ranges::transform(calls, urls.begin(), [this](const Call& call) { return urlOf(call); });
    throwIfStopped(stop);

    const auto start = std::chrono::steady_clock::now();
    QEventLoop loop;
    QNetworkAccessManager network;
    network.setProxy(QNetworkProxy::NoProxy);
    QTimer silence;
    silence.callOnTimeout(&loop, &QEventLoop::quit);
    std::vector<QNetworkReply*> pending;
    std::size_t unanswered = calls.size();
    for (std::size_t i = 0; i < calls.size(); ++i) {
        QNetworkReply* reply = pending.emplace_back(
            network.sendCustomRequest(requestFor(urls[i]), QByteArray::fromStdString(calls[i].method)));
        QObject::connect(reply, &QNetworkReply::readyRead, &silence, [reply, start, &loop, &silence] {
            if (std::chrono::steady_clock::now() < start + 1min) // A server that never ends must not hold us for ever.
                silence.start(patience);
            if (reply->bytesAvailable() > largestReply) {
                reply->setProperty("isTooLarge", true);
                loop.quit();
            }
        });
        QObject::connect(reply, &QNetworkReply::finished, &silence, [&] {
            silence.start(patience);
            if (--unanswered == 0)
                loop.quit();
        });
    }
    {
        const std::stop_callback interruption(
            stop, [&loop] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
        silence.start(patience);
        loop.exec();
    }
    throwIfStopped(stop);

    std::vector<Reply> replies;
    for (std::size_t i = 0; i < calls.size(); ++i) {
        if (const QString failure = failureOf(*pending[i]); !failure.isEmpty()) {
            const bool mayStillHappen = calls[i].method != "GET" && !pending[i]->isFinished();
            throw NoAnswer(("No answer from " + name() + ": " + failure + '.').toStdString() +
                           (mayStillHappen ? " The game may still make the change when it goes on." : ""));
        }
        replies.push_back({pending[i]->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt(),
                           mendReply(pending[i]->readAll().toStdString(), m_names),
                           calls[i].method + " /" + calls[i].path});
        m_burden.bytes += replies.back().body.size();
    }
    // The game looks at its requests every 50 ms, and Qt keeps six of them in flight.
    const auto usual = 100ms + (60ms * static_cast<int>((calls.size() + 5) / 6));
    m_burden.delay +=
        std::max(std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start) - usual, 0ms);
    return replies;
}

} // namespace flecs
