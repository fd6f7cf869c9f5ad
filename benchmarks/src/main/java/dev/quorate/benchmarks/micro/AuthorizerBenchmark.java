package dev.quorate.benchmarks.micro;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Replay;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.node.catalog.acl.AclBindings;
import dev.quorate.node.catalog.acl.Authorizers;
import dev.quorate.node.catalog.acl.NodeAuthorizer;
import dev.quorate.node.catalog.acl.RequestContext;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.storage.Uuids;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.internals.PluginMetricsImpl;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.metadata.authorizer.StandardAcl;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * One check against 100,000 ACLs, by our authorizer and by Kafka's StandardAuthorizer. Each team has a prefix with
 * ACLs and ten topics with their own; half of the callers are strangers to the topic. Neither side logs.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
public class AuthorizerBenchmark {
    private static final int ACLS = 100_000;
    private static final int PATTERNS_A_TEAM = 11;
    private static final int CHECKS = 1 << 14;

    /** Few is the usual shape, and the better one for Kafka, which reads every ACL of a matching pattern. */
    @Param({"2", "100"})
    public int aclsPerPattern;

    private final Metrics metrics = new Metrics();
    private final StandardAuthorizer kafka = new StandardAuthorizer();
    private final NodeSettings settings = NodeSettings.of(Map.of(
            "process.roles",
            "controller",
            "node.id",
            "1",
            "listeners",
            "CONTROLLER://127.0.0.1:9093",
            "controller.listener.names",
            "CONTROLLER",
            "controller.quorum.voters",
            "1@127.0.0.1:9093",
            "metadata.log.dir",
            "unused",
            AuthorizerSettings.CLASS_NAME,
            AuthorizerSettings.STANDARD));
    private final NodeAuthorizer quorate = Authorizers.open(settings, "benchmark", Clock.SYSTEM, Runnable::run);
    private final Check[] checks = new Check[CHECKS];
    private int next;

    private record Check(Caller caller, String topic, RequestContext context, List<Action> actions) {}

    @Setup
    public void load() {
        Random random = new Random(1);
        loadAcls(random);
        int allowed = 0;
        for (int i = 0; i < CHECKS; i++) {
            int pattern = random.nextInt(ACLS / aclsPerPattern);
            String user = random.nextBoolean() ? user(pattern, random.nextInt(aclsPerPattern)) : "stranger";
            checks[i] = check(user, isPrefix(pattern) ? resource(pattern) + "other" : resource(pattern));
            if (quorate(checks[i]) != kafka(checks[i])) {
                throw new IllegalStateException("The authorizers disagree on " + checks[i]);
            }
            allowed += quorate(checks[i]) ? 1 : 0;
        }
        if (allowed < CHECKS / 4 || allowed > CHECKS * 3 / 4) {
            throw new IllegalStateException("About half of the checks should pass, but " + allowed + " did");
        }
    }

    @TearDown
    public void close() throws IOException {
        kafka.close();
        metrics.close();
    }

    @Benchmark
    public boolean quorate() {
        return quorate(checks[next++ & (CHECKS - 1)]);
    }

    private boolean quorate(Check check) {
        return quorate.permissionsOf(check.caller, Apis.METADATA, (short) 0)
                .allowsSilently(AclOperation.READ, ResourceType.TOPIC, check.topic);
    }

    @Benchmark
    public boolean kafka() {
        return kafka(checks[next++ & (CHECKS - 1)]);
    }

    private boolean kafka(Check check) {
        return kafka.authorize(check.context, check.actions).get(0) == AuthorizationResult.ALLOWED;
    }

    private void loadAcls(Random random) {
        Replay replay = new Replay(MetadataImage.EMPTY);
        Map<Uuid, StandardAcl> snapshot = new HashMap<>();
        for (int i = 0; i < ACLS; i++) {
            int pattern = i / aclsPerPattern;
            UUID id = Uuids.random(random);
            Acl acl = new Acl(
                    ResourceType.TOPIC.code(),
                    resource(pattern),
                    isPrefix(pattern) ? Acl.PREFIXED : Acl.LITERAL,
                    "User:" + user(pattern, i % aclsPerPattern),
                    Acl.WILDCARD,
                    AclOperation.READ.code(),
                    AclPermissionType.ALLOW.code());
            replay.apply(new AccessControlEntryRecord(id, acl));
            snapshot.put(Uuids.toKafka(id), StandardAcl.fromAclBinding(AclBindings.toKafka(acl)));
        }
        quorate.onImage(replay.visible());
        kafka.configure(settings.raw().asMap());
        kafka.withPluginMetrics(new PluginMetricsImpl(metrics, Map.of()));
        kafka.loadSnapshot(snapshot);
        kafka.completeInitialLoad();
    }

    private static boolean isPrefix(int pattern) {
        return pattern % PATTERNS_A_TEAM == 0;
    }

    private static String resource(int pattern) {
        String team = "team-" + pattern / PATTERNS_A_TEAM + ".";
        return isPrefix(pattern) ? team : team + "events-" + pattern % PATTERNS_A_TEAM;
    }

    private static String user(int pattern, int number) {
        return "service-" + pattern + "-" + number;
    }

    private static Check check(String user, String topic) {
        Caller caller = new Caller(
                new KafkaPrincipal("User", user),
                InetAddress.getLoopbackAddress(),
                "CLIENT",
                SecurityProtocol.SSL,
                "benchmark");
        RequestContext context = new RequestContext(caller, Apis.METADATA, (short) 0);
        return new Check(
                caller,
                topic,
                context,
                List.of(new Action(
                        AclOperation.READ,
                        new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
                        1,
                        false,
                        false)));
    }
}
