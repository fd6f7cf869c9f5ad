package dev.quorate.monitor;

import dev.quorate.node.foundation.loop.LatencyHistogram;
import dev.quorate.node.role.Node;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** The metrics in Prometheus's text format. */
final class PrometheusText {
    private final Node node;
    private final List<Gauge> gauges;
    private final PeerView peers;

    PrometheusText(Node node, List<Gauge> gauges, PeerView peers) {
        this.node = node;
        this.gauges = gauges;
        this.peers = peers;
    }

    void write(OutputStream output) throws IOException {
        List<MetricSnapshot> metrics = new ArrayList<>();
        for (Gauge gauge : gauges) {
            metrics.add(snapshotOf(gauge));
        }
        String state = node.quorum().status().state().name().toLowerCase(Locale.ROOT);
        metrics.add(gauge(
                "kafka_server_raft_metrics_current_state",
                "This node's role",
                List.of(point(1, Labels.of("state", state)))));
        metrics.add(histogram(
                "quorate_commit_latency_seconds",
                "From a decision until it has committed",
                node.meters().commits()));
        metrics.add(histogram(
                "quorate_sync_latency_seconds",
                "One sync of the log",
                node.meters().syncs()));
        if (node.replica().isActive()) {
            List<PeerView.Peer> voters =
                    peers.current().stream().filter(PeerView.Peer::isVoter).toList();
            metrics.add(byVoter(
                    "quorate_voter_lag_records", "How far a voter is behind the leader", voters, PeerView.Peer::lag));
            metrics.add(byVoter(
                    "quorate_voter_silence_seconds",
                    "Since a voter last fetched; -1 if never",
                    voters,
                    voter -> voter.silenceMs() < 0 ? -1 : voter.silenceMs() / 1e3));
        }
        PrometheusTextFormatWriter.create().write(output, new MetricSnapshots(metrics));
    }

    private static MetricSnapshot snapshotOf(Gauge gauge) {
        double value = gauge.value().getAsDouble();
        return gauge.isCounter()
                ? CounterSnapshot.builder()
                        .name(gauge.prometheusName())
                        .help(gauge.help())
                        .dataPoint(
                                CounterDataPointSnapshot.builder().value(value).build())
                        .build()
                : gauge(gauge.prometheusName(), gauge.help(), List.of(point(value, Labels.EMPTY)));
    }

    private static MetricSnapshot byVoter(
            String name, String help, List<PeerView.Peer> voters, ToDoubleFunction<PeerView.Peer> value) {
        return gauge(
                name,
                help,
                voters.stream()
                        .map(voter ->
                                point(value.applyAsDouble(voter), Labels.of("voter", Integer.toString(voter.id()))))
                        .toList());
    }

    private static MetricSnapshot gauge(String name, String help, List<GaugeDataPointSnapshot> points) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        points.forEach(gauge::dataPoint);
        return gauge.build();
    }

    private static GaugeDataPointSnapshot point(double value, Labels labels) {
        return GaugeDataPointSnapshot.builder().value(value).labels(labels).build();
    }

    private static MetricSnapshot histogram(String name, String help, LatencyHistogram latencies) {
        var buckets = ClassicHistogramBuckets.builder();
        for (int bucket = 0; bucket < LatencyHistogram.BUCKETS; bucket++) {
            buckets.bucket(LatencyHistogram.boundSeconds(bucket), latencies.count(bucket));
        }
        return HistogramSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(buckets.build())
                        .sum(latencies.totalSeconds())
                        .build())
                .build();
    }
}
