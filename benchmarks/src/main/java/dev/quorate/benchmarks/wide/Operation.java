package dev.quorate.benchmarks.wide;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * One timed step: a request, or several in a row whose times add up. No reply may hold an error.
 *
 * @param records the least that the step must add to the log
 * @param check what else a reply must show
 */
record Operation(String name, int parts, int records, Parts requests, Predicate<ApiMessage> check) {
    /** Makes each of a step's requests, by its number. */
    @FunctionalInterface
    interface Parts {
        ApiMessage request(Client client, int part);
    }

    static Operation write(String name, int records, Function<Client, ApiMessage> request) {
        return writes(name, 1, records, (client, part) -> request.apply(client));
    }

    static Operation writes(String name, int parts, int recordsEach, Parts requests) {
        return new Operation(name, parts, parts * recordsEach, requests, reply -> true);
    }

    static <R extends ApiMessage> Operation read(
            String name, Function<Client, ApiMessage> request, Class<R> replyType, Predicate<R> check) {
        return new Operation(
                name, 1, 0, (client, part) -> request.apply(client), reply -> check.test(replyType.cast(reply)));
    }

    /** A write that only prepares for the others, or tidies up after them. */
    static Operation untimed(Function<Client, ApiMessage> request) {
        return write("", 1, request);
    }

    boolean isTimed() {
        return !name.isEmpty();
    }

    boolean isWrite() {
        return records > 0;
    }

    /** The name of a step on so many items. */
    static String counted(String action, int count, String item) {
        return String.format(Locale.ROOT, "%s, %,d %s%s", action, count, item, count == 1 ? "" : "s");
    }

    static <T> List<T> numbered(int count, IntFunction<T> item) {
        return IntStream.range(0, count).mapToObj(item).toList();
    }
}
