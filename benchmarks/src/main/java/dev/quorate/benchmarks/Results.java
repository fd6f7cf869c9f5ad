package dev.quorate.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Every figure measured so far. They are kept in a file, so that scenarios can be run at different times. */
public final class Results {
    private record Figure(String row, Contender contender, double value) {}

    /** One row's medians: Quorate's, and that of whichever of Kafka's settings did better. */
    record Comparison(Row row, double quorate, double kafka, double target, int runs) {
        double ratio() {
            return row.ratio(quorate, kafka);
        }
    }

    /** The median of a row that has no peer in Kafka, and the most that it may be. */
    record Measurement(Row row, double quorate, OptionalDouble limit, int runs) {}

    private final Path file;
    private final List<Figure> figures = new ArrayList<>();

    Results(Path file) throws IOException {
        this.file = file;
        if (Files.exists(file)) {
            for (String line : Files.readAllLines(file)) {
                String[] fields = line.split("\t", -1);
                figures.add(new Figure(fields[0], Contender.labelled(fields[1]), Double.parseDouble(fields[2])));
            }
        }
    }

    void add(Row row, Contender contender, double value) {
        figures.add(new Figure(row.label(), contender, value));
        try {
            Files.writeString(
                    file,
                    row.label() + "\t" + contender + "\t" + value + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty for a row with no peer, and until both Quorate and Kafka have been measured. */
    Optional<Comparison> compare(Row row) {
        List<Double> ours = of(row, Contender.QUORATE);
        if (!(row.target() instanceof Row.BeatsKafka target) || ours.isEmpty()) {
            return Optional.empty();
        }
        return Stream.of(Contender.KAFKA_LINGER_0, Contender.KAFKA_DEFAULTS)
                .map(kafka -> of(row, kafka))
                .filter(theirs -> !theirs.isEmpty())
                .map(theirs -> new Comparison(
                        row, median(ours), median(theirs), target.ratio(), Math.min(ours.size(), theirs.size())))
                .min(Comparator.comparingDouble(Comparison::ratio));
    }

    /** Empty for a row with a peer, and until Quorate has been measured. */
    Optional<Measurement> measure(Row row) {
        List<Double> ours = of(row, Contender.QUORATE);
        return row.target() instanceof Row.BeatsKafka || ours.isEmpty()
                ? Optional.empty()
                : Optional.of(new Measurement(row, median(ours), limit(row.target()), ours.size()));
    }

    private OptionalDouble limit(Row.Target target) {
        if (target instanceof Row.AtMostTimes relative) {
            List<Double> other = of(relative.other(), Contender.QUORATE);
            return other.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(relative.factor() * median(other));
        }
        return target instanceof Row.AtMost fixed ? OptionalDouble.of(fixed.limit()) : OptionalDouble.empty();
    }

    private List<Double> of(Row row, Contender contender) {
        return figures.stream()
                .filter(figure -> figure.row().equals(row.label()) && figure.contender() == contender)
                .map(Figure::value)
                .toList();
    }

    public static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
