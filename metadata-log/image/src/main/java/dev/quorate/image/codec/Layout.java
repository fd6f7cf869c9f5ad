package dev.quorate.image.codec;

/** The numbers of the format that the reader and the writer must agree on. */
final class Layout {
    static final int FRAME_VERSION = 1;
    static final int UUID_BYTES = 16;
    static final int MAX_STRING_BYTES = Short.MAX_VALUE;

    /** Ours, on any record. Far above the tags that Kafka assigns, and stock readers skip it. */
    static final int ORIGIN_TAG = 10_000;

    /** Ours, on a record that fences a broker. */
    static final int FENCE_CAUSE_TAG = 10_001;

    static final int TRANSACTION_TEXT_TAG = 0;

    static final int REGISTER_LOG_DIRS_TAG = 0;
    static final int REGISTER_CORDONED_TAG = 1;

    static final int BROKER_FENCED_TAG = 0;
    static final int BROKER_SHUTDOWN_TAG = 1;
    static final int BROKER_LOG_DIRS_TAG = 2;
    static final int BROKER_CORDONED_TAG = 3;

    static final int PARTITION_RECOVERY_TAG = 0;
    static final int PARTITION_ELR_TAG = 1;
    static final int PARTITION_LAST_ELR_TAG = 2;

    static final int CHANGE_ISR_TAG = 0;
    static final int CHANGE_LEADER_TAG = 1;
    static final int CHANGE_REPLICAS_TAG = 2;
    static final int CHANGE_REMOVING_TAG = 3;
    static final int CHANGE_ADDING_TAG = 4;
    static final int CHANGE_RECOVERY_TAG = 5;
    static final int CHANGE_ELR_TAG = 6;
    static final int CHANGE_LAST_ELR_TAG = 7;
    static final int CHANGE_DIRECTORIES_TAG = 8;

    private Layout() {}
}
