package dev.quorate.zookeeper;

/** Is told how far each batch of reads has come. One batch ends before the next begins. */
public interface ReadListener {
    default void onBegin(String label, int znodes) {}

    /** Called on the ZooKeeper client's thread. */
    default void onRead() {}

    default void onEnd() {}
}
