package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import dev.quorate.node.protocol.codec.KeyedLists;
import dev.quorate.node.protocol.codec.MessageReader;
import dev.quorate.node.protocol.codec.MeteredReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection.Element;
import org.jspecify.annotations.Nullable;

/**
 * All that a node needs to know about one RPC, apart from how to answer it. Most APIs are a plain instance of this
 * class. One whose request names many things is a subclass, which says how to refuse, count and price them.
 *
 * <p>A description names its message classes only in signatures and method bodies, and holds no lambda in a field, so
 * that they load on first use. Loading all of them costs a cold JVM half a second.
 */
public class Api<Q extends ApiMessage, R extends ApiMessage> {
    /** Twice the records that Kafka writes for one request. */
    public static final int MAX_ITEMS = 20_000;

    /** Stands for an offset, a port or the like in a refusal. */
    static final int ABSENT = -1;

    /** A list of replicas counts once more for this many of them. */
    private static final int REPLICAS_PER_ITEM = 16;

    private final short key;
    private final String name;
    private final Versions versions;
    private final Access access;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final MessageReader<Q> requests;
    private final MessageReader<R> responses;

    /** One of Kafka's APIs. Its messages are the classes of kafka-clients that have this name. */
    public Api(int key, String name, Versions versions, Access access, Trait... traits) {
        this(key, name, name, versions, access, traits);
    }

    Api(int key, String name, String messagesName, Versions versions, Access access, Trait... traits) {
        this.key = (short) key;
        this.name = name;
        this.versions = versions;
        this.access = access;
        this.requests = new MessageReader<>(messagesName + "RequestData");
        this.responses = new MessageReader<>(messagesName + "ResponseData");
        Collections.addAll(this.traits, traits);
    }

    /** By default the error goes at the top of the response. One that has an error for each item needs more. */
    protected R refuse(Q request, Refusal refusal) {
        return refusal.atTopOf(responses.create());
    }

    /** How many things a write names, for {@link #checkItems}. */
    protected long countItems(Q request) {
        return 1;
    }

    protected int maxItems() {
        return MAX_ITEMS;
    }

    /**
     * Estimates the work that a short request sets off. Short is not cheap: 37 bytes can ask for 9,000 partitions. A
     * request that is known to be cheap is decided at once, and any other waits its turn in a queue.
     */
    public long cost(Request<Q> request, CostModel model) {
        return has(Trait.WORK_BOUNDED_BY_SIZE) ? CostModel.RESOURCE : CostModel.UNKNOWN;
    }

    public final short key() {
        return key;
    }

    public final String name() {
        return name;
    }

    public final short minVersion() {
        return (short) versions.oldest();
    }

    public final short maxVersion() {
        return (short) versions.latest();
    }

    public final boolean speaks(short version) {
        return version >= versions.oldest() && version <= versions.latest();
    }

    public final boolean isFlexible(short version) {
        return version >= versions.firstFlexible();
    }

    public final Access access() {
        return access;
    }

    public final boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether a broker may pass it to the controller in an Envelope. */
    public final boolean isForwardable() {
        return has(Trait.FORWARDED_WRITE) || has(Trait.FORWARDED_READ) || has(Trait.ALLOWED_IN_ENVELOPE);
    }

    public final Q readRequest(MeteredReader input, short version) {
        return requests.read(input, version);
    }

    public final R readResponse(MeteredReader input, short version) {
        return responses.read(input, version);
    }

    /** The response that fails the whole request, and each item in it, with this error. */
    public final R refusal(Q request, short version, Errors error, @Nullable String message) {
        return refuse(request, new Refusal(version, error, message));
    }

    public final R refusal(Request<Q> request, Errors error, @Nullable String message) {
        return refusal(request.data(), request.version(), error, message);
    }

    /**
     * Bounds how many things a client's write may name. A decision is one turn of the state loop, which brokers wait
     * for, and an item takes time there even if it changes nothing.
     */
    public final void checkItems(Q request) {
        long items = countItems(request);
        if (items > maxItems()) {
            throw new PolicyViolationException("The request names " + items + " items, and the limit is " + maxItems()
                    + ". Nothing was changed. Split the request.");
        }
    }

    @Override
    public final String toString() {
        return name;
    }

    final Versions versions() {
        return versions;
    }

    /** One result for each item of a request, whose list may be null. */
    protected static <T, U> List<U> each(@Nullable Collection<T> items, Function<T, U> result) {
        List<U> results = new ArrayList<>();
        if (items != null) {
            for (T item : items) {
                results.add(result.apply(item));
            }
        }
        return results;
    }

    /** For a keyed list of a response. To pass one straight to {@link KeyedLists} would make the verifier load it. */
    protected static <E extends Element> void fill(Collection<E> keyed, List<E> results) {
        KeyedLists.fill((ImplicitLinkedHashCollection<E>) keyed, results);
    }

    /** An entry counts as its parts, or as one if it has none. Each part took a byte of a frame, so an int holds them. */
    protected static <T> int count(@Nullable Collection<T> entries, ToIntFunction<T> parts) {
        int sum = 0;
        if (entries != null) {
            for (T entry : entries) {
                sum += Math.max(1, parts.applyAsInt(entry));
            }
        }
        return sum;
    }

    protected static int countReplicas(@Nullable Collection<Integer> replicas) {
        return 1 + (replicas == null ? 0 : replicas.size() / REPLICAS_PER_ITEM);
    }
}
