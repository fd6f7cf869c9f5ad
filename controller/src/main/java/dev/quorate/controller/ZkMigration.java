package dev.quorate.controller;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ZkMigrationStateRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.NodeFailure;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Replica;
import java.util.List;

/** Stops a controller whose log shows an unfinished migration: Quorate would not copy its writes to ZooKeeper. */
public final class ZkMigration implements Replica.Listener {
    public static final String REFUSAL = "The cluster is in the middle of a migration from ZooKeeper, and Quorate"
            + " cannot take over until that has ended. Run Kafka 3.9 on this directory, finalize the migration with"
            + " it, and then swap again.";

    private boolean isUnderWay;

    ZkMigration() {}

    public static boolean isUnderWay(MetadataImage image) {
        return image.zkMigrationState() == ZkMigrationStateRecord.MIGRATION
                || image.zkMigrationState() == ZkMigrationStateRecord.PRE_MIGRATION;
    }

    @Override
    public void onCommitted(Committed committed, boolean skippedHistory) {
        isUnderWay = isUnderWay(committed.image());
        refuseIfUnderWay();
    }

    /** A node takes a moment to stop, and must decide nothing in it. */
    @Override
    public List<Proposal<?>> onActive(int epoch) {
        refuseIfUnderWay();
        return List.of();
    }

    private void refuseIfUnderWay() {
        if (isUnderWay) {
            throw new NodeFailure(REFUSAL);
        }
    }
}
