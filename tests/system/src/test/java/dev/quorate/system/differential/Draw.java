package dev.quorate.system.differential;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.TopicImage;
import org.apache.kafka.metadata.PartitionRegistration;
import org.jspecify.annotations.Nullable;

/**
 * The making of one request. Two draws with one seed, each on its own controller's image, give the same request up to
 * that controller's ids and epochs. So every choice among the image's contents is made in an order that ids do not affect.
 */
final class Draw {
    static final List<Integer> BROKERS = List.of(101, 102, 103, 104, 105, 106);
    static final List<String> TOPICS = List.of("a", "ab", "abc", "b", "c.d", "c_d", "e", "f");
    static final Uuid UNKNOWN_ID = new Uuid(404, 404);

    /** A partition, or a place where there is none. */
    record Target(
            String topic, Uuid topicId, int index, @Nullable PartitionRegistration partition) {}

    private final SplittableRandom random;
    private final MetadataImage image;
    private final double progress;
    private short version;

    Draw(long seed, MetadataImage image, double progress) {
        this.progress = progress;
        this.random = new SplittableRandom(seed);
        this.image = image;
    }

    MetadataImage image() {
        return image;
    }

    /** How much of the run is done, from 0 to 1. */
    double progress() {
        return progress;
    }

    short version() {
        return version;
    }

    void chooseVersion(ApiMessageType api) {
        short newest = api.highestSupportedVersion(false);
        version = percent(50) ? newest : (short) between(api.lowestSupportedVersion(), newest);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    long anyLong() {
        return random.nextLong();
    }

    <T> T among(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** The sound value, or now and then one of the flawed ones. */
    @SafeVarargs
    final <T> T mostly(T sound, T... flawed) {
        return percent(96) ? sound : flawed[random.nextInt(flawed.length)];
    }

    /** One to three, and mostly one. */
    <T> List<T> few(Supplier<T> maker) {
        return times(percent(65) ? 1 : between(2, 3), maker);
    }

    <T> List<T> times(int count, Supplier<T> maker) {
        return new ArrayList<>(Stream.generate(maker).limit(count).toList());
    }

    /** Up to this many of them, in random order. */
    <T> List<T> sample(Collection<T> from, int count) {
        List<T> rest = new ArrayList<>(from);
        return times(Math.min(count, rest.size()), () -> rest.remove(random.nextInt(rest.size())));
    }

    List<Integer> registeredBrokers() {
        return image.cluster().brokers().keySet().stream().sorted().toList();
    }

    int broker() {
        return registeredBrokers().isEmpty() || percent(4) ? among(BROKERS) : among(registeredBrokers());
    }

    /** The broker's epoch, or now and then a stale one. */
    long epochOf(int broker) {
        return Math.max(0, image.cluster().brokerEpoch(broker)) - mostly(0, 1);
    }

    List<Integer> replicas(int count) {
        List<Integer> replicas = sample(registeredBrokers(), count);
        if (percent(2)) {
            replicas.add(oneOf(999, among(BROKERS)));
        }
        return percent(1) ? List.of() : replicas;
    }

    String topic() {
        List<String> existing =
                image.topics().topicsByName().keySet().stream().sorted().toList();
        return existing.isEmpty() || percent(6) ? among(TOPICS) : among(existing);
    }

    Uuid idOf(String topic) {
        TopicImage found = image.topics().getTopic(topic);
        return found == null ? UNKNOWN_ID : found.id();
    }

    /** Up to three different partitions, mostly such as are of interest. */
    List<Target> partitions(Predicate<PartitionRegistration> interesting) {
        List<Target> all = new ArrayList<>();
        new TreeMap<>(image.topics().topicsByName())
                .forEach((name, topic) -> new TreeMap<>(topic.partitions())
                        .forEach((index, partition) -> all.add(new Target(name, topic.id(), index, partition))));
        List<Target> fitting = all.stream()
                .filter(target -> interesting.test(target.partition()))
                .toList();
        List<Target> chosen = sample(fitting.isEmpty() || percent(10) ? all : fitting, between(1, 3));
        if (chosen.isEmpty() || percent(4)) {
            String topic = among(TOPICS);
            chosen.add(new Target(topic, idOf(topic), oneOf(-1, 99), null));
        }
        return chosen;
    }
}
