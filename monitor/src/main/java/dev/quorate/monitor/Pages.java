package dev.quorate.monitor;

import dev.quorate.node.role.Node;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/** What each path of the HTTP port answers. */
final class Pages {
    private static final String JSON = "application/json";

    /** A response. */
    record Page(HttpResponseStatus status, String contentType, Body body) {
        static Page text(HttpResponseStatus status, String line) {
            return new Page(
                    status,
                    "text/plain; charset=utf-8",
                    output -> output.write((line + "\n").getBytes(StandardCharsets.UTF_8)));
        }
    }

    interface Body {
        void writeTo(OutputStream output) throws IOException;
    }

    private final Node node;
    private final PrometheusText metrics;
    private final StatusJson status;

    Pages(Node node, PrometheusText metrics, StatusJson status) {
        this.node = node;
        this.metrics = metrics;
        this.status = status;
    }

    Page get(QueryStringDecoder uri) {
        return switch (uri.path()) {
            case "/health/live" -> Page.text(HttpResponseStatus.OK, "live");
            case "/health/ready" ->
                Readiness.obstacle(node)
                        .map(why -> Page.text(HttpResponseStatus.SERVICE_UNAVAILABLE, why))
                        .orElseGet(() -> Page.text(HttpResponseStatus.OK, "ready" + Readiness.remarks(node)));
            case "/metrics" -> ok(PrometheusTextFormatWriter.CONTENT_TYPE, metrics::write);
            case "/status.json" -> ok(JSON, status::writeStatus);
            case "/topics.json" -> {
                String text = uri.parameters().getOrDefault("q", List.of("")).get(0);
                yield ok(JSON, output -> status.writeTopics(output, text));
            }
            case "/" -> resource("index.html", "text/html");
            case "/page.js" -> resource("page.js", "text/javascript");
            case "/page.css" -> resource("page.css", "text/css");
            default -> Page.text(HttpResponseStatus.NOT_FOUND, "Try /, /metrics, /health/live or /health/ready.");
        };
    }

    private static Page resource(String name, String type) {
        return ok(type + "; charset=utf-8", output -> {
            try (InputStream content = Objects.requireNonNull(Pages.class.getResourceAsStream(name))) {
                content.transferTo(output);
            }
        });
    }

    private static Page ok(String contentType, Body body) {
        return new Page(HttpResponseStatus.OK, contentType, body);
    }
}
