package dev.quorate.observer;

import dev.quorate.broker.forward.CommitPoint;
import dev.quorate.broker.lifecycle.BrokerMembership;
import dev.quorate.image.record.Endpoint;
import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Replica;
import dev.quorate.node.role.Role;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The role of a node that lives in an application: it feeds views and, if asked, is a registered broker. */
final class ObserverRole implements Role, Replica.Listener {
    private final Node node;
    private final ViewFeed feed;
    private final Waits waits;
    private final Freshness freshness;
    private final CommitPoint commitPoint;
    private final Optional<BrokerMembership> membership;
    private final long timeoutMs;

    ObserverRole(Node node, Optional<List<Endpoint>> brokerEndpoints) {
        this.node = node;
        Platform platform = node.platform();
        AuthorizerSettings authorizer = node.settings().authorizer();
        timeoutMs = node.settings().broker().requestTimeoutMs();
        feed = new ViewFeed(new AclRules(authorizer.superUsers(), authorizer.allowEveryoneIfNoAcl()));
        waits = new Waits(platform.raftLoop());
        freshness = new Freshness(platform.clock().monotonicMs());
        commitPoint = new CommitPoint(platform.raftLoop(), node.leaderChannel(), timeoutMs);
        // Before the life cycle's listener, so that the view shows a broker by the time that it is ready.
        node.replica().addListener(feed);
        membership = brokerEndpoints.map(endpoints -> new BrokerMembership(node, endpoints));
    }

    @Override
    public void start() {
        node.replica().addListener(this);
    }

    @Override
    public void onCommitted(Committed committed, boolean skippedHistory) {
        freshness.update(committed.endOffset(), node.quorum().status());
    }

    @Override
    public CompletableFuture<Void> stop() {
        return membership.map(BrokerMembership::end).orElse(CompletableFuture.completedFuture(null));
    }

    void onTermination(@Nullable Throwable failure) {
        feed.end();
        waits.onTermination(failure);
    }

    Node node() {
        return node;
    }

    ViewFeed feed() {
        return feed;
    }

    Waits waits() {
        return waits;
    }

    BrokerMembership membership() {
        return membership.orElseThrow();
    }

    CompletableFuture<?> ready() {
        return membership.isPresent() ? membership.get().lifecycle().ready() : reach(0);
    }

    Duration staleness() {
        long currentAtMs =
                freshness.update(feed.latest().endOffset(), node.quorum().status());
        return Duration.ofMillis(node.platform().clock().monotonicMs() - currentAtMs);
    }

    CompletableFuture<ClusterView> sync() {
        CompletableFuture<Long> endOffset = commitPoint.find().exceptionally(failure -> {
            throw new ObserverException(
                    "The view could not be brought up to date: " + failure.getMessage() + ".", failure);
        });
        return inTime(endOffset.thenCompose(this::reach));
    }

    <T> CompletableFuture<T> inTime(CompletableFuture<T> work) {
        return waits.limit(
                work,
                timeoutMs,
                () -> "No controller answered within request.timeout.ms. Check that the quorum has a leader.");
    }

    /** The replica tells its listeners after it has moved on, so the view is read once the state loop is through. */
    private CompletableFuture<ClusterView> reach(long endOffset) {
        return node.replica()
                .reach(endOffset)
                .thenApplyAsync(committed -> feed.latest(), node.platform().stateLoop());
    }
}
