package dev.quorate.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
    private static final Row TIME = Row.millis("time", 4);
    private static final Row RATE = new Row("rate", Row.Unit.PER_SECOND, 2);

    @TempDir
    Path directory;

    @Test
    void comparesTheMedianWithKafkaAtItsBest() throws IOException {
        var results = new Results(directory.resolve("figures.tsv"));
        List.of(1.0, 2.0, 90.0).forEach(figure -> results.add(TIME, Contender.QUORATE, figure));
        results.add(TIME, Contender.KAFKA_DEFAULTS, 28);
        results.add(TIME, Contender.KAFKA_LINGER_0, 6);
        results.add(RATE, Contender.QUORATE, 900);
        results.add(RATE, Contender.KAFKA_DEFAULTS, 300);
        results.add(RATE, Contender.KAFKA_LINGER_0, 100);

        var reopened = new Results(directory.resolve("figures.tsv"));

        assertThat(Report.tables(List.of(TIME, RATE), reopened))
                .contains("| time | 6.00 ms | 2.00 ms | 3.0x | 4.0x, missed | 1 |")
                .contains("| rate | 300/s | 900/s | 3.0x | 2.0x | 1 |");
    }

    @Test
    void holdsARowWithoutAPeerToItsLimit() throws IOException {
        var larger = new Row("larger", Row.Unit.MILLISECONDS, new Row.AtMostTimes(12, TIME));
        var heap = new Row("heap", Row.Unit.MEGABYTES, new Row.AtMost(1000));
        var results = new Results(directory.resolve("figures.tsv"));
        results.add(TIME, Contender.QUORATE, 2);
        results.add(larger, Contender.QUORATE, 25);
        results.add(heap, Contender.QUORATE, 400);

        assertThat(Report.tables(List.of(larger, heap), results))
                .contains("| larger | 25.0 ms | 24.0 ms, missed | 1 |")
                .contains("| heap | 400 MB | 1,000 MB | 1 |");
    }

    @Test
    void aRowNeedsBothSides() throws IOException {
        var results = new Results(directory.resolve("figures.tsv"));
        results.add(TIME, Contender.QUORATE, 1);

        assertThat(results.compare(TIME)).isEmpty();
    }
}
