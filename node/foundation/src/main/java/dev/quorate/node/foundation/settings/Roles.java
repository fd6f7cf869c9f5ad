package dev.quorate.node.foundation.settings;

import java.util.List;

/** What {@code process.roles} asks this process to be. */
public enum Roles {
    CONTROLLER,
    BROKER,
    /** Tails the log and serves its cache, as a broker does, without registering. */
    OBSERVER,
    BROKER_AND_CONTROLLER;

    public boolean isController() {
        return this == CONTROLLER || this == BROKER_AND_CONTROLLER;
    }

    public boolean isBroker() {
        return this == BROKER || this == BROKER_AND_CONTROLLER;
    }

    static Roles read(RawSettings raw) {
        List<String> names = raw.list("process.roles");
        if (names.isEmpty()) {
            throw new SettingsException(
                    raw.text("zookeeper.connect").isPresent()
                            ? "These are the settings of a ZooKeeper-mode broker. Give Quorate a file of its own,"
                                    + " with process.roles=controller."
                            : "process.roles is not set. Set it to controller, broker, observer or broker,controller.");
        }
        return switch (String.join(",", names)) {
            case "controller" -> CONTROLLER;
            case "broker" -> BROKER;
            case "observer" -> OBSERVER;
            case "broker,controller", "controller,broker" -> BROKER_AND_CONTROLLER;
            default -> throw raw.invalid("process.roles", "Use controller, broker, observer or broker,controller.");
        };
    }
}
