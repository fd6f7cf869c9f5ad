package dev.quorate.system.security;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/**
 * One way of securing every listener of a cluster. Nodes are the user {@code node}; {@code admin} and {@code guest} can
 * log in too, and {@code stranger} has credentials that nobody accepts.
 */
interface Scheme extends AutoCloseable {
    /** Part of every password, so that a log can be searched for them all. */
    String SECRET = "s3cr3t";

    SecurityProtocol protocol();

    /** What a node needs beyond its protocol. Keys for one listener start with the given prefix. */
    Map<String, String> nodeSettings(String listenerPrefix, Path directory) throws Exception;

    Map<String, String> clientSettings(String user, Path directory) throws Exception;

    default List<String> formatArguments() {
        return List.of();
    }

    /** For every JVM that takes part. */
    default Map<String, String> systemProperties() {
        return Map.of();
    }

    @Override
    default void close() {}

    static String passwordOf(String user) {
        return user + "-" + SECRET;
    }
}
