package dev.quorate.examples;

import dev.quorate.observer.Change;
import dev.quorate.observer.ClusterObserver;
import dev.quorate.observer.Subscription;
import java.util.function.Consumer;

/** Prints a line for each topic that exists, and then for each one that is created or deleted. */
public final class TopicWatcher {
    private TopicWatcher() {}

    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            System.err.println("Usage: TopicWatcher CONTROLLER_HOST:PORT[,...]");
            System.exit(2);
        }
        try (ClusterObserver observer = ClusterObserver.open(arguments[0])) {
            watch(observer, System.out::println);
            observer.termination().toCompletableFuture().join();
        }
    }

    static Subscription watch(ClusterObserver observer, Consumer<String> out) {
        return observer.subscribe(update -> {
            for (Change change : update.changes()) {
                if (change instanceof Change.OfTopic topic) {
                    if (topic.before().isEmpty()) {
                        out.accept("+ " + topic.name());
                    } else if (topic.after().isEmpty()) {
                        out.accept("- " + topic.name());
                    }
                }
            }
        });
    }
}
