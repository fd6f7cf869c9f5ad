package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UuidsTest {
    @Test
    void aRandomIdStartsWithAnyDigitButADash() {
        var random = new SplittableRandom(1);

        assertThat(Stream.generate(() -> Uuids.text(Uuids.random(random)).charAt(0))
                        .limit(5000)
                        .distinct())
                .hasSize(63)
                .doesNotContain('-');
    }
}
