package dev.quorate.controller;

import dev.quorate.controller.broker.EarlyFencing;
import dev.quorate.controller.decision.Operations;
import dev.quorate.controller.decision.Policies;
import dev.quorate.controller.decision.Voters;
import dev.quorate.controller.dispatch.Dispatcher;
import dev.quorate.controller.dispatch.EnvelopeHandler;
import dev.quorate.controller.liveness.BrokerMonitor;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.protocol.ApiVersionsHandler;
import dev.quorate.node.protocol.FairWorker;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.raft.RaftWire;
import dev.quorate.node.role.HeapReport;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Quorum;
import dev.quorate.node.role.Role;
import dev.quorate.raft.RaftError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The controller role: serves the controller listeners, and decides whenever this node leads. */
public final class Controller implements Role {
    private final Node node;
    private volatile @Nullable Policies policies;

    public Controller(Node node) {
        this.node = node;
    }

    @Override
    public void start() {
        node.replica().addListener(new ZkMigration());
        Router router = router();
        node.replica()
                .guardWith(new GrowthGate(
                        image -> HeapReport.of(node, image),
                        router,
                        node.platform().clock()));
        List<Listener> bound = new ArrayList<>();
        for (Listener listener : node.settings().listeners().forController()) {
            int port = node.platform().network().listen(listener.name(), router);
            HostPort advertised = listener.advertised();
            bound.add(new Listener(
                    listener.name(),
                    listener.protocol(),
                    listener.bind(),
                    advertised.port() == 0 ? new HostPort(advertised.host(), port) : advertised,
                    listener.isController()));
        }
        node.replica().addListener(new SelfRegistration(node, bound));
    }

    @Override
    public void release() {
        Policies loaded = policies;
        policies = null;
        if (loaded != null) {
            loaded.close();
        }
    }

    private Router router() {
        var worker = new FairWorker(node.platform().queries(), node.platform().clock());
        var router = new Router(node.authorization(), worker);
        ApiVersionsHandler.mount(router, node::features);
        node.quorum().mount(router);
        router.serveAnySize(
                Apis.ENVELOPE, new EnvelopeHandler(router, node.platform().network(), node.replica()));
        router.serve(Apis.DESCRIBE_CLUSTER, new DescribeControllers(node));
        mountSubjects(router, new Dispatcher(node, router, worker));
        return router;
    }

    private void mountSubjects(Router router, Operations operations) {
        policies = Policies.load(node.settings());
        var context = new ControllerContext(
                node.settings(),
                node.clusterId(),
                node.platform().random(),
                node.platform().clock(),
                node.bootstrapRecords(),
                new QuorumVoters(node.quorum()),
                policies,
                node.meters());
        // Settings come first: their activation work is the bootstrap.
        SettingsOperations.mount(operations, context);
        EarlyFencing earlyFencing = ClusterOperations.mount(operations, context);
        if (node.settings().controller().earlyFencing()) {
            BrokerMonitor.mount(node, router, operations, earlyFencing);
        }
        SecurityOperations.mount(operations, context);
        int idleMs = node.settings().log().maxIdleIntervalMs();
        if (idleMs > 0) {
            operations.every(idleMs, new NoOpWriter());
        }
    }

    private record QuorumVoters(Quorum quorum) implements Voters {
        @Override
        public Set<Integer> ids() {
            return new TreeSet<>(quorum.status().membership().voters().ids());
        }

        @Override
        public void upgradeKraftVersion(boolean validateOnly, BiConsumer<Errors, @Nullable String> whenDone) {
            quorum.upgradeKraftVersion(validateOnly, verdict -> {
                boolean deposed = verdict.error() == RaftError.NOT_LEADER_OR_FOLLOWER;
                whenDone.accept(deposed ? Errors.NOT_CONTROLLER : RaftWire.error(verdict.error()), verdict.message());
            });
        }
    }
}
