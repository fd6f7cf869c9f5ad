package dev.quorate.node.catalog.acl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.Acls;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.RemoveAccessControlEntryRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.storage.Uuids;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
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

/** Random ACL sets over few names, so that patterns overlap, put to our authorizer and to Kafka's. */
class AuthorizerAgainstKafkaTest {
    private static final List<ResourceType> TYPES = List.of(ResourceType.TOPIC, ResourceType.TOPIC, ResourceType.GROUP);
    private static final List<String> PRINCIPALS =
            List.of("User:alice", "User:alice", "User:*", "User:*", "User:bob", "User:root", "Group:alice", "Group:*");
    private static final List<String> CALLERS =
            List.of("User:alice", "User:alice", "User:bob", "User:root", "Group:alice");
    private static final List<String> HOSTS = List.of(
            "*",
            "*",
            "*",
            "10.0.0.1",
            "10.0.0.0/24",
            "10.0.0.255/32",
            "0.0.0.0/0",
            "2001:db8::/32",
            "0:0:0:0:0:0:0:1",
            "::1",
            "10.0.0.0/33");
    private static final List<String> ADDRESSES = List.of("10.0.0.1", "10.0.0.255", "10.0.1.1", "2001:db8::5", "::1");
    private static final List<AclOperation> OPERATIONS = List.of(
            AclOperation.ALL,
            AclOperation.READ,
            AclOperation.WRITE,
            AclOperation.DELETE,
            AclOperation.ALTER,
            AclOperation.CREATE,
            AclOperation.DESCRIBE,
            AclOperation.DESCRIBE_CONFIGS,
            AclOperation.ALTER_CONFIGS);

    private Random random;

    @Property(tries = 300, seed = "1")
    void decidesAsStandardAuthorizerDoes(@ForAll Random seeded, @ForAll boolean allowIfNoAcl) throws IOException {
        random = seeded;
        NodeSettings settings = TestSettings.controller(
                "authorizer.class.name=" + AuthorizerSettings.STANDARD,
                "super.users=User:root",
                "allow.everyone.if.no.acl.found=" + allowIfNoAcl);
        try (Metrics metrics = new Metrics();
                StandardAuthorizer kafka = new StandardAuthorizer();
                NodeAuthorizer ours = Authorizers.open(settings, "id", Clock.SYSTEM, Runnable::run)) {
            kafka.configure(settings.raw().asMap());
            kafka.withPluginMetrics(new PluginMetricsImpl(metrics, Map.of()));
            kafka.completeInitialLoad();
            MetadataImage image = randomAcls();
            ours.onImage(image);
            image.acls()
                    .all()
                    .forEach(entry -> kafka.addAcl(
                            Uuids.toKafka(entry.id()), StandardAcl.fromAclBinding(AclBindings.toKafka(entry.acl()))));

            int allowed = 0;
            for (int i = 0; i < 100; i++) {
                String[] principal = pick(CALLERS).split(":", -1);
                Caller caller = new Caller(
                        new KafkaPrincipal(principal[0], principal[1]),
                        InetAddress.getByName(pick(ADDRESSES)),
                        "L",
                        SecurityProtocol.SSL,
                        "test");
                Action action = new Action(
                        pick(OPERATIONS),
                        new ResourcePattern(pick(TYPES), resourceName(), PatternType.LITERAL),
                        1,
                        false,
                        false);
                var context = new RequestContext(caller, Apis.METADATA, (short) 0);

                boolean ourAnswer = ours.permissionsOf(caller, Apis.METADATA, (short) 0)
                        .allowsSilently(
                                action.operation(),
                                action.resourcePattern().resourceType(),
                                action.resourcePattern().name());

                assertThat(ourAnswer)
                        .as("%s, %s, under %s", caller, action, image.acls().all())
                        .isEqualTo(kafka.authorize(context, List.of(action)).get(0) == AuthorizationResult.ALLOWED);
                allowed += ourAnswer ? 1 : 0;
            }
            Statistics.collect(allowed > 25 && allowed < 75);
            Statistics.coverage(mixed -> mixed.check(true).percentage(share -> share > 30));
        }
    }

    @Property(tries = 200, seed = "2")
    void filtersMatchAsKafkasDo(@ForAll Random seeded) {
        random = seeded;
        Acls acls = randomAcls().acls();
        for (int i = 0; i < 40; i++) {
            AclFilter filter = new AclFilter(
                    mostly(ResourceType.ANY, pick(TYPES)),
                    random.nextInt(4) == 0 ? null : name(),
                    pick(List.of(PatternType.ANY, PatternType.MATCH, PatternType.LITERAL, PatternType.PREFIXED)),
                    mostly(null, pick(PRINCIPALS)),
                    mostly(null, pick(HOSTS)),
                    mostly(AclOperation.ANY, pick(OPERATIONS)),
                    mostly(AclPermissionType.ANY, AclPermissionType.DENY));
            List<AccessControlEntryRecord> found = new ArrayList<>();

            filter.forEachMatch(acls, found::add);

            assertThat(found)
                    .containsExactlyInAnyOrderElementsOf(acls.all().stream()
                            .filter(entry -> filter.toKafka().matches(AclBindings.toKafka(entry.acl())))
                            .toList());
        }
    }

    /** Some are removed again, so that the index has shrunk as well as grown. */
    private MetadataImage randomAcls() {
        MetadataImage image = MetadataImage.EMPTY;
        for (int i = random.nextInt(60); i > 0; i--) {
            Acl acl = new Acl(
                    pick(TYPES).code(),
                    name(),
                    random.nextBoolean() ? Acl.LITERAL : Acl.PREFIXED,
                    pick(PRINCIPALS),
                    pick(HOSTS),
                    pick(OPERATIONS).code(),
                    mostly(AclPermissionType.ALLOW, AclPermissionType.DENY).code());
            if (image.acls().find(acl) == null) {
                image = image.apply(new AccessControlEntryRecord(Uuids.random(random), acl));
            }
            if (random.nextInt(4) == 0) {
                image = image.apply(new RemoveAccessControlEntryRecord(
                        image.acls().all().iterator().next().id()));
            }
        }
        return image;
    }

    /** Kafka overlooks wildcard ACLs, denials too, for a longer name that begins with a star. We do not, on purpose. */
    private String resourceName() {
        String name = name();
        return name.startsWith("*") ? "*" : name;
    }

    private String name() {
        StringBuilder name = new StringBuilder();
        for (int i = random.nextInt(1, 4); i > 0; i--) {
            name.append(pick(List.of("a", "a", "a", "b", "*")));
        }
        return name.toString();
    }

    private <T> T mostly(T usual, T rare) {
        return random.nextInt(4) == 0 ? rare : usual;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
