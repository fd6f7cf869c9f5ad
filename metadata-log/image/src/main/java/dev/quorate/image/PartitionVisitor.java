package dev.quorate.image;

/** Receives the partitions that a scan finds. */
@FunctionalInterface
public interface PartitionVisitor {
    void visit(Topic topic, int partition);
}
