package dev.quorate.zookeeper;

/** ZooKeeper cannot be read, or holds no Kafka cluster. The message names the cause and the remedy. */
public final class ZooKeeperException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ZooKeeperException(String message) {
        super(message);
    }

    ZooKeeperException(String message, Throwable cause) {
        super(message, cause);
    }
}
