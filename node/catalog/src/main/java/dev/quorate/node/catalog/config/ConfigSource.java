package dev.quorate.node.catalog.config;

/** Where a config's value comes from. */
public enum ConfigSource {
    TOPIC(1),
    THIS_NODE(2),
    CLUSTER_DEFAULT(3),
    SETTINGS_FILE(4),
    BUILT_IN(5),
    LOGGER(6),
    CLIENT_METRICS(7),
    GROUP(8);

    private final byte wireId;

    ConfigSource(int wireId) {
        this.wireId = (byte) wireId;
    }

    public byte wireId() {
        return wireId;
    }
}
