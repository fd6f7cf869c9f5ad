package dev.quorate.simulation;

import dev.quorate.simulation.SimulatedListener.Firewall;
import java.util.List;

/** Does things to brokers and to the leader that judges them, and writes them into the brokers' histories. */
final class BrokerFaults {
    /** A controller that cannot connect tries again at least this often. */
    private static final long RETRY_MICROS = 11_000 * World.MS;

    /** Even with a heartbeat that is lost at the worst moment, this leaves the session alive. */
    private static final long LONGEST_HINDRANCE_MS = 3500;

    private final Cluster cluster;
    private final World world;
    private final FencingCheck check;
    private long overAtMicros;

    BrokerFaults(Cluster cluster, FencingCheck check) {
        this.cluster = cluster;
        this.check = check;
        world = cluster.world;
    }

    boolean areOver() {
        return world.micros() > overAtMicros;
    }

    void later(long delayMs, Runnable action) {
        overAtMicros = Math.max(overAtMicros, world.micros() + delayMs * World.MS);
        world.after(delayMs * World.MS, action);
    }

    /** The kernel closes the process's sockets, and refuses new connections. */
    void kill(Machine machine) {
        machine.kill();
        machine.listener.backlogIsFull = false;
        if (!machine.isController()) {
            check.of(machine).onDeath();
        }
    }

    /** Nothing more comes from the host, not even the end of its connections. */
    void vanish(Machine machine) {
        machine.tell("vanishes with its host");
        cluster.machines.forEach(other -> cut(machine, other, /* rejecting= */ false));
        kill(machine);
    }

    void bringBack(Machine machine) {
        cluster.machines.forEach(other -> mend(machine, other));
        machine.start();
    }

    /** One thing that a broker lives through. */
    void harass(Machine broker) {
        if (!broker.isUp()) {
            return;
        }
        Machine leader = cluster.leader();
        switch (world.random.nextInt(8)) {
            case 0, 1 -> pause(broker);
            case 2 -> reset(broker);
            case 3, 4 -> raiseFirewall(broker);
            case 5 -> cutOff(broker, leader == null ? List.of() : List.of(leader));
            case 6 ->
                cutOff(
                        broker,
                        cluster.controllers.stream()
                                .filter(unused -> world.chance(0.7))
                                .toList());
            default -> {
                if (leader != null) {
                    upset(leader);
                }
            }
        }
    }

    private void pause(Machine machine) {
        SimulatedProcess process = machine.process();
        machine.tell("pauses");
        process.pause();
        if (!machine.isController() && world.chance(0.7)) {
            machine.tell("has a full backlog");
            machine.listener.backlogIsFull = true;
            hinderWatch(machine);
        }
        later(anyHindranceMs(), () -> {
            machine.tell("resumes");
            machine.listener.backlogIsFull = false;
            process.resume();
        });
    }

    private void reset(Machine broker) {
        broker.tell("has its connections reset");
        broker.process().resetConnections();
        noteIfListenerIsLost(broker);
        // A fault that follows at once may still meet the new connections on their way.
        later(25, () -> noteIfListenerIsLost(broker));
    }

    private void noteIfListenerIsLost(Machine broker) {
        if (broker.listener.backlogIsFull || broker.listener.firewall != Firewall.NONE) {
            noteLoss(broker, cluster.controllers);
        }
    }

    private void raiseFirewall(Machine broker) {
        Firewall firewall =
                world.pick(List.of(Firewall.DROPS, Firewall.REJECTS, Firewall.DROPS_NEW, Firewall.REJECTS_NEW));
        broker.tell("gets a firewall before its listener that " + firewall);
        broker.listener.firewall = firewall;
        if (firewall.stopsOpenConnections()) {
            noteLoss(broker, cluster.controllers);
        }
        // Long enough for the keepalives to run into it.
        later(2000, () -> {});
    }

    void lowerFirewall(Machine broker) {
        if (broker.listener.firewall != Firewall.NONE) {
            broker.tell("has no firewall any more");
            broker.listener.firewall = Firewall.NONE;
            hinderWatch(broker);
        }
    }

    private void cutOff(Machine broker, List<Machine> controllers) {
        boolean rejecting = world.chance(0.5);
        broker.tell("is cut off from "
                + controllers.stream().map(each -> each.id).toList() + (rejecting ? " by rejection" : ""));
        controllers.forEach(controller -> cut(broker, controller, rejecting));
        noteLoss(broker, controllers);
        hinderWatch(broker);
        later(anyHindranceMs(), () -> {
            broker.tell("is connected again");
            controllers.forEach(controller -> mend(broker, controller));
        });
    }

    private void upset(Machine leader) {
        switch (world.random.nextInt(4)) {
            case 0 -> pause(leader);
            case 1 -> {
                leader.tell("is overloaded");
                leader.stallRate = 0.8;
                later(anyHindranceMs(), () -> leader.stallRate = 0);
            }
            default -> {
                if (world.chance(0.5)) {
                    kill(leader);
                } else {
                    vanish(leader);
                }
                later(anyHindranceMs(), () -> bringBack(leader));
            }
        }
    }

    private void noteLoss(Machine broker, List<Machine> controllers) {
        for (Machine controller : controllers) {
            if (controller.id <= cluster.shape.voters()) {
                check.of(broker).votersThatLostIt.add(controller.id);
            }
        }
    }

    private void hinderWatch(Machine broker) {
        check.of(broker).watchedFromMicros = world.micros() + LONGEST_HINDRANCE_MS * World.MS + RETRY_MICROS;
    }

    private long anyHindranceMs() {
        return 100 + world.random.nextLong(LONGEST_HINDRANCE_MS - 100);
    }

    private void cut(Machine one, Machine other, boolean rejecting) {
        cluster.network.cut(one.id, other.id, rejecting);
        cluster.network.cut(other.id, one.id, rejecting);
    }

    private void mend(Machine one, Machine other) {
        cluster.network.mend(one.id, other.id);
        cluster.network.mend(other.id, one.id);
    }
}
