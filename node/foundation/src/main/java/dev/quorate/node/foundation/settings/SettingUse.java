package dev.quorate.node.foundation.settings;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Quorate does with each of Kafka's server settings. Any that is not named here is for brokers only. */
final class SettingUse {
    /** Besides these, all TLS and SASL settings. */
    static final List<String> HONOURED = RawSettings.split("""
            process.roles node.id broker.id metadata.log.dir log.dirs log.dir config.providers
            listeners advertised.listeners controller.listener.names listener.security.protocol.map
            controller.quorum.voters controller.quorum.bootstrap.servers controller.quorum.auto.join.enable
            controller.quorum.fetch.timeout.ms controller.quorum.election.timeout.ms
            controller.quorum.election.backoff.max.ms controller.quorum.request.timeout.ms
            controller.quorum.retry.backoff.ms controller.quorum.fetch.max.bytes
            quorate.scrub.interval.ms quorate.http.listener quorate.early.fencing.enable
            metadata.log.segment.bytes metadata.log.segment.ms metadata.max.retention.bytes metadata.max.retention.ms
            metadata.log.max.record.bytes.between.snapshots metadata.log.max.snapshot.interval.ms
            metadata.max.idle.interval.ms internal.metadata.log.segment.bytes internal.metadata.max.batch.size.in.bytes
            broker.session.timeout.ms num.partitions default.replication.factor min.insync.replicas
            auto.leader.rebalance.enable leader.imbalance.check.interval.seconds unclean.leader.election.enable
            unclean.leader.election.interval.ms delete.topic.enable remote.log.storage.system.enable
            create.topic.policy.class.name alter.config.policy.class.name
            controller.quota.window.num controller.quota.window.size.seconds
            delegation.token.secret.key delegation.token.max.lifetime.ms delegation.token.expiry.time.ms
            delegation.token.expiry.check.interval.ms
            broker.rack broker.heartbeat.interval.ms initial.broker.registration.timeout.ms controlled.shutdown.enable
            request.timeout.ms max.request.partition.size.limit auto.create.topics.enable
            socket.request.max.bytes queued.max.request.bytes max.connections max.connections.per.ip
            max.connections.per.ip.overrides max.connection.creation.rate connections.max.idle.ms
            socket.connection.setup.timeout.ms socket.listen.backlog.size socket.send.buffer.bytes
            socket.receive.buffer.bytes
            authorizer.class.name super.users allow.everyone.if.no.acl.found principal.builder.class security.providers
            connections.max.reauth.ms connection.failed.authentication.delay.ms
            """.replace('\n', ' '), " ");

    private SettingUse() {}

    /** For a key that Kafka has. */
    static boolean isHonoured(String key) {
        return HONOURED.contains(key)
                || (isTlsOrSasl(key)
                        && whyMeaningless(key) == null
                        && !key.equals("sasl.mechanism.inter.broker.protocol"));
    }

    static boolean isTlsOrSasl(String key) {
        return key.startsWith("ssl.") || key.startsWith("sasl.");
    }

    /** For a setting that a Kafka controller reads and Quorate does not. */
    static @Nullable String whyMeaningless(String key) {
        return switch (key) {
            case "controller.quorum.append.linger.ms" ->
                "Writes never linger: those that arrive during one disk sync share the next.";
            case "controller.quorum.fetch.snapshot.max.bytes" ->
                "Snapshots are fetched in pieces of controller.quorum.fetch.max.bytes, as the log is.";
            case "ssl.allow.dn.changes", "ssl.allow.san.changes" ->
                "A renewed certificate is always accepted, whatever its subject and names.";
            case "background.threads", "num.io.threads", "num.network.threads" ->
                "Quorate has a fixed set of threads, not pools to size.";
            case "queued.max.requests" -> "Waiting requests are bounded by their bytes: see queued.max.request.bytes.";
            case "controller.performance.always.log.threshold.ms", "controller.performance.sample.period.ms" ->
                "Commit and sync times are reported as metrics, not logged.";
            case "metric.reporters",
                    "metrics.num.samples",
                    "metrics.recording.level",
                    "metrics.sample.window.ms",
                    "kafka.metrics.polling.interval.secs",
                    "kafka.metrics.reporters" ->
                "Metrics are served by JMX and HTTP; Kafka's reporters are not loaded.";
            case "controller.socket.timeout.ms" -> "A request to the controller is bounded by request.timeout.ms.";
            case "socket.connection.setup.timeout.max.ms" ->
                "Every attempt to connect gets socket.connection.setup.timeout.ms, which does not grow.";
            case "early.start.listeners" ->
                "Controller listeners always open early, and admit only super users until the ACLs have loaded.";
            case "server.max.startup.time.ms" -> "A node waits for its quorum for as long as that takes.";
            case "internal.metadata.delete.delay.millis" -> "Old segments and snapshots are deleted with no delay.";
            case "quota.window.num", "quota.window.size.seconds" ->
                "Brokers enforce client quotas. Quorate stores them, and enforces only controller_mutation_rate.";
            case "client.quota.callback.class" ->
                "The controller_mutation_rate comes from the stored quotas alone: no callback sets it or groups the clients.";
            case "unstable.api.versions.enable", "unstable.feature.versions.enable" ->
                "Only the versions that Kafka 4.4 released are implemented.";
            default -> null;
        };
    }
}
