package dev.quorate.image.record;

import org.jspecify.annotations.Nullable;

/** The kinds of record, with their numbers on disk. */
public enum RecordType {
    REGISTER_BROKER(0),
    UNREGISTER_BROKER(1),
    TOPIC(2),
    PARTITION(3),
    CONFIG(4),
    PARTITION_CHANGE(5),
    FENCE_BROKER(7),
    UNFENCE_BROKER(8),
    REMOVE_TOPIC(9),
    DELEGATION_TOKEN(10),
    USER_SCRAM_CREDENTIAL(11),
    FEATURE_LEVEL(12),
    CLIENT_QUOTA(14),
    PRODUCER_IDS(15),
    BROKER_REGISTRATION_CHANGE(17),
    ACCESS_CONTROL_ENTRY(18),
    REMOVE_ACCESS_CONTROL_ENTRY(19),
    NO_OP(20),
    ZK_MIGRATION_STATE(21),
    REMOVE_USER_SCRAM_CREDENTIAL(22),
    BEGIN_TRANSACTION(23),
    END_TRANSACTION(24),
    ABORT_TRANSACTION(25),
    REMOVE_DELEGATION_TOKEN(26),
    REGISTER_CONTROLLER(27),
    CLEAR_ELR(28),
    UNREGISTER_CONTROLLER(29);

    private static final @Nullable RecordType[] BY_ID = new RecordType[UNREGISTER_CONTROLLER.id + 1];

    static {
        for (RecordType type : values()) {
            BY_ID[type.id] = type;
        }
    }

    private final int id;

    RecordType(int id) {
        this.id = id;
    }

    public int id() {
        return id;
    }

    public static @Nullable RecordType withId(int id) {
        return id >= 0 && id < BY_ID.length ? BY_ID[id] : null;
    }
}
