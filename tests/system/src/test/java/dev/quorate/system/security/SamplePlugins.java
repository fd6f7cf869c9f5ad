package dev.quorate.system.security;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.security.auth.callback.Callback;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.AuthenticationContext;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.KafkaPrincipalBuilder;
import org.apache.kafka.common.security.auth.SaslAuthenticationContext;
import org.apache.kafka.common.security.plain.PlainAuthenticateCallback;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** One plug-in of each kind, written against Kafka's public interfaces alone. */
public final class SamplePlugins {
    private SamplePlugins() {}

    /** What every plug-in must have, and most here do not need. */
    public abstract static class Stateless {
        public void configure(Map<String, ?> settings) {}

        public void close() {}
    }

    /** Accepts anyone whose password ends in the setting {@code sample.passphrase}. */
    public static final class Passphrase extends Stateless implements AuthenticateCallbackHandler {
        private String passphrase;

        @Override
        public void configure(Map<String, ?> settings, String mechanism, List<AppConfigurationEntry> jaas) {
            passphrase = (String) settings.get("sample.passphrase");
        }

        @Override
        public void handle(Callback[] callbacks) {
            var check = (PlainAuthenticateCallback) callbacks[1];
            check.authenticated(new String(check.password()).endsWith(passphrase));
        }
    }

    /** Gives principals a type of its own, and a form in Envelopes that only it can read. */
    public static final class Teams implements KafkaPrincipalBuilder {
        @Override
        public KafkaPrincipal build(AuthenticationContext context) {
            return new KafkaPrincipal(
                    "Team", ((SaslAuthenticationContext) context).server().getAuthorizationID());
        }

        @Override
        public byte[] serialize(KafkaPrincipal principal) {
            return principal.getName().getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public KafkaPrincipal deserialize(byte[] bytes) {
            return new KafkaPrincipal("Team", new String(bytes, StandardCharsets.UTF_8));
        }
    }

    /** A team owns the topics that start with its name, and two teams run the cluster. */
    public static final class OwnTopics extends Stateless implements Authorizer {
        @Override
        public Map<Endpoint, ? extends CompletionStage<Void>> start(AuthorizerServerInfo server) {
            Map<Endpoint, CompletableFuture<Void>> ready = new HashMap<>();
            server.endpoints().forEach(endpoint -> ready.put(endpoint, CompletableFuture.completedFuture(null)));
            return ready;
        }

        @Override
        public List<AuthorizationResult> authorize(AuthorizableRequestContext request, List<Action> actions) {
            String who = request.principal().toString();
            return actions.stream()
                    .map(action -> Set.of("Team:node", "Team:admin").contains(who)
                            || ("Team:" + action.resourcePattern().name()).startsWith(who + "."))
                    .map(allowed -> allowed ? AuthorizationResult.ALLOWED : AuthorizationResult.DENIED)
                    .toList();
        }

        @Override
        public List<? extends CompletionStage<AclCreateResult>> createAcls(
                AuthorizableRequestContext request, List<AclBinding> acls) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<? extends CompletionStage<AclDeleteResult>> deleteAcls(
                AuthorizableRequestContext request, List<AclBindingFilter> filters) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Iterable<AclBinding> acls(AclBindingFilter filter) {
            return List.of();
        }
    }

    /** Allows as many partitions as the setting {@code sample.partitions}. */
    public static final class FewPartitions extends Stateless implements CreateTopicPolicy {
        private int max;

        @Override
        public void configure(Map<String, ?> settings) {
            max = Integer.parseInt((String) settings.get("sample.partitions"));
        }

        @Override
        public void validate(CreateTopicPolicy.RequestMetadata topic) {
            if (topic.numPartitions() > max) {
                throw new PolicyViolationException("At most " + max + " partitions");
            }
        }
    }

    /** Forbids one config. */
    public static final class FixedRetention extends Stateless implements AlterConfigPolicy {
        @Override
        public void validate(AlterConfigPolicy.RequestMetadata change) {
            if (change.configs().containsKey("retention.ms")) {
                throw new PolicyViolationException("Retention is fixed");
            }
        }
    }
}
