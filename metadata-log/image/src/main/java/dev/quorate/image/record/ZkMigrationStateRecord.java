package dev.quorate.image.record;

/** Marks how far a migration from ZooKeeper has come. */
public record ZkMigrationStateRecord(byte state) implements MetadataRecord {
    public static final byte NONE = 0;
    public static final byte MIGRATION = 1;
    public static final byte PRE_MIGRATION = 2;
    public static final byte POST_MIGRATION = 3;

    @Override
    public RecordType type() {
        return RecordType.ZK_MIGRATION_STATE;
    }
}
