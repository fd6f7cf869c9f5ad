package dev.quorate.system.differential;

import java.util.List;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Requests about configs and client quotas. */
final class ConfigRequests {
    record Entry(String key, @Nullable String value) {}

    private record Resource(byte type, String name, List<String> samples) {
        /** Both controllers store broker configs unchecked, but Kafka's then acts on a flawed cluster default itself. */
        Entry entry(Draw draw) {
            return type == ConfigResource.Type.BROKER.id() && name.isEmpty()
                    ? soundEntry(draw, draw.oneOf(FOR_ELECTIONS, CLUSTER))
                    : anyEntry(draw, samples);
        }
    }

    // Each line is a key and some values that are sound, at least by themselves.
    private static final List<String> FOR_ELECTIONS =
            List.of("min.insync.replicas 1 2 2 3", "unclean.leader.election.enable true false false");
    private static final List<String> TOPIC = List.of(
            "cleanup.policy compact delete compact,delete",
            "compression.type zstd producer",
            "compression.gzip.level 1 9",
            "retention.ms -1 1000 86400000",
            "retention.bytes -1 5000",
            "local.retention.ms -2 500",
            "segment.bytes 1048576 20000000",
            "min.cleanable.dirty.ratio 0.1 1",
            "min.compaction.lag.ms 0 5000",
            "max.compaction.lag.ms 1000 9000",
            "message.timestamp.type LogAppendTime",
            "leader.replication.throttled.replicas * 0:101 0:101,1:102",
            "remote.storage.enable false true",
            "preallocate true FALSE");
    private static final List<String> CLUSTER = List.of(
            "log.retention.ms 1000 86400000",
            "log.cleanup.policy compact delete",
            "compression.type lz4",
            "log.cleaner.threads 1 2",
            "message.max.bytes 2000000",
            "log.segment.bytes 2000000");
    private static final List<String> BROKER = List.of(
            "log.retention.ms 1000",
            "log.cleanup.policy compact delete",
            "leader.replication.throttled.rate 1000",
            "ssl.keystore.password secret",
            "listener.name.plaintext.ssl.keystore.password secret",
            "log.dirs /elsewhere",
            "cordoned.log.dirs *");
    private static final List<String> GROUP = List.of(
            "consumer.session.timeout.ms 45000 50000 1000",
            "consumer.heartbeat.interval.ms 5000 6000",
            "share.auto.offset.reset earliest by_duration:PT1H",
            "share.isolation.level read_committed",
            "share.record.lock.duration.ms 30000 20000",
            "streams.num.standby.replicas 0 1 9");
    private static final List<String> CLIENT_METRICS = List.of(
            "interval.ms 100 60000 5",
            "metrics * org.apache.kafka.producer",
            "match client_id=a.* client_id=( other=1");

    private ConfigRequests() {}

    static Entry topicEntry(Draw draw) {
        return anyEntry(draw, draw.percent(55) ? FOR_ELECTIONS : TOPIC);
    }

    static ApiMessage replacement(Draw draw) {
        var request = new AlterConfigsRequestData().setValidateOnly(draw.percent(10));
        for (Resource resource : draw.few(() -> resource(draw))) {
            var asked = new AlterConfigsRequestData.AlterConfigsResource()
                    .setResourceType(resource.type())
                    .setResourceName(resource.name());
            for (Entry entry : draw.times(draw.between(0, 2), () -> resource.entry(draw))) {
                asked.configs()
                        .add(new AlterConfigsRequestData.AlterableConfig()
                                .setName(entry.key())
                                .setValue(entry.value()));
            }
            request.resources().add(asked);
        }
        return request;
    }

    static ApiMessage increment(Draw draw) {
        var request = new IncrementalAlterConfigsRequestData().setValidateOnly(draw.percent(10));
        for (Resource resource : draw.few(() -> resource(draw))) {
            var asked = new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                    .setResourceType(resource.type())
                    .setResourceName(resource.name());
            for (Entry entry : draw.few(() -> resource.entry(draw))) {
                int operation =
                        entry.key().endsWith("policy") ? draw.between(0, 3) : draw.mostly(draw.oneOf(0, 0, 1), 2, 3);
                asked.configs()
                        .add(new IncrementalAlterConfigsRequestData.AlterableConfig()
                                .setName(entry.key())
                                .setConfigOperation((byte) operation)
                                .setValue(entry.value()));
            }
            request.resources().add(asked);
        }
        return request;
    }

    static ApiMessage description(Draw draw) {
        return new DescribeConfigsRequestData()
                .setIncludeSynonyms(draw.percent(50))
                .setResources(draw.few(() -> {
                    Resource resource = resource(draw);
                    return new DescribeConfigsRequestData.DescribeConfigsResource()
                            .setResourceType(resource.type())
                            .setResourceName(resource.name())
                            .setConfigurationKeys(
                                    draw.percent(40)
                                            ? null
                                            : draw.few(
                                                    () -> resource.entry(draw).key()));
                }));
    }

    static ApiMessage quotas(Draw draw) {
        return new AlterClientQuotasRequestData()
                .setValidateOnly(draw.percent(10))
                .setEntries(draw.few(() -> {
                    List<String> types = draw.mostly(
                            draw.oneOf(
                                    List.of("user"), List.of("client-id"), List.of("user", "client-id"), List.of("ip")),
                            List.of(),
                            List.of("ip", "user"),
                            List.of("rack"),
                            List.of("user", "user"));
                    var entry = new AlterClientQuotasRequestData.EntryData();
                    for (String type : types) {
                        String name = type.equals("ip")
                                ? draw.oneOf("10.1.1.1", "::2", null)
                                : draw.oneOf("alice", "x y", null);
                        entry.entity()
                                .add(new AlterClientQuotasRequestData.EntityData()
                                        .setEntityType(type)
                                        .setEntityName(type.equals("ip") ? name : draw.mostly(name, "")));
                    }
                    return entry.setOps(draw.few(() -> quotaOperation(draw, types.contains("ip"))));
                }));
    }

    /** Every sound quota is far too high to hold up this test. */
    private static AlterClientQuotasRequestData.OpData quotaOperation(Draw draw, boolean forAddress) {
        String key = forAddress
                ? "connection_creation_rate"
                : draw.oneOf(
                        "producer_byte_rate", "consumer_byte_rate", "request_percentage", "controller_mutation_rate");
        return new AlterClientQuotasRequestData.OpData()
                .setKey(draw.mostly(key, "unknown_rate", "connection_creation_rate", "producer_byte_rate"))
                .setValue(draw.mostly(draw.oneOf(1e8, 2e8), 0.0, -1.0, 1e8 + 0.5, 1e10))
                .setRemove(draw.percent(45));
    }

    private static Resource resource(Draw draw) {
        List<String> forBroker = draw.percent(40) ? FOR_ELECTIONS : BROKER;
        Resource topic =
                new Resource(ConfigResource.Type.TOPIC.id(), draw.topic(), draw.percent(50) ? FOR_ELECTIONS : TOPIC);
        Resource sound = draw.percent(55)
                ? topic
                : draw.oneOf(
                        new Resource(ConfigResource.Type.BROKER.id(), "", forBroker),
                        new Resource(ConfigResource.Type.BROKER.id(), draw.oneOf("101", "102"), forBroker),
                        new Resource(ConfigResource.Type.GROUP.id(), draw.oneOf("g", "h"), GROUP),
                        new Resource(ConfigResource.Type.CLIENT_METRICS.id(), draw.oneOf("m", "n"), CLIENT_METRICS));
        return draw.mostly(
                sound,
                new Resource(sound.type(), draw.oneOf("", "no such"), sound.samples()),
                new Resource(ConfigResource.Type.BROKER_LOGGER.id(), "101", sound.samples()),
                new Resource((byte) 99, sound.name(), sound.samples()));
    }

    private static Entry soundEntry(Draw draw, List<String> samples) {
        List<String> words = List.of(draw.among(samples).split(" ", -1));
        return new Entry(words.get(0), draw.among(words.subList(1, words.size())));
    }

    private static Entry anyEntry(Draw draw, List<String> samples) {
        Entry sound = soundEntry(draw, samples);
        // Kafka accepts these two keys with spaces around the value, but its controller then cannot read them.
        String padded = samples.equals(FOR_ELECTIONS) ? "0" : " " + sound.value();
        return new Entry(
                draw.mostly(sound.key(), "no.such.key"),
                draw.mostly(sound.value(), "nonsense", "-7", "", padded, null));
    }
}
