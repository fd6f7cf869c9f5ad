package dev.quorate.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ControllerInfoCodecTest {
    private static final List<Integer> VOTERS = List.of(1, 2, 3);
    private static final KnownVoters KNOWN = new KnownVoters(List.of(VOTERS), List.of(3));

    private final ControllerInfoCodec codec = new ControllerInfoCodec();

    @Test
    void nothingOfOneMessageCarriesOverToTheNext() {
        for (ControllerInfo controller : List.of(
                new ControllerInfo(1, 7, 4, true, new LogPosition(9, 4), false, VOTERS, KNOWN, List.of()),
                new ControllerInfo(2, 8, 5, false, null, true, VOTERS, KNOWN, List.of()),
                new ControllerInfo(2, 8, 5, false, null, true, List.of(1, 2, 4), KNOWN, List.of()),
                new ControllerInfo(2, 8, 5, false, null, true, VOTERS, KNOWN, List.of()),
                new ControllerInfo(2, 8, 5, false, null, true, VOTERS, KnownVoters.NONE, List.of()),
                new ControllerInfo(2, 8, 5, false, null, true, VOTERS, KnownVoters.NONE, List.of(7L)))) {
            assertThat(codec.read(codec.write(controller))).isEqualTo(controller);
        }
    }

    @Test
    void aFieldThatIsCutShortIsAbsentAndOneThatGoesOnIsRead() {
        var controller = new ControllerInfo(1, 7, 4, true, new LogPosition(9, 4), false, VOTERS, KNOWN, List.of(8L));
        byte[] field = codec.write(controller);

        assertThat(codec.read(Arrays.copyOf(field, field.length + 3))).isEqualTo(controller);
        for (int length = 0; length < field.length; length++) {
            assertThat(codec.read(Arrays.copyOf(field, length))).isNull();
        }
    }
}
