package dev.quorate.controller.credential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.SecurityFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.MetadataRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The sweep at its worst: very many tokens expire together, among others that live on. */
class TokenSweepTest {
    private final SecurityFixture state = new SecurityFixture(MetadataVersion.LATEST);

    @Test
    void aCrowdOfExpiredTokensGoesInBoundedTurnsAndTheLiveOnesAreLeft() {
        state.image = state.image.apply(IntStream.range(0, 30_000)
                .mapToObj(i -> token(i, i % 3 == 0 ? state.wallMs : state.wallMs - 1))
                .toList());

        List<Integer> turns = new ArrayList<>();
        List<MetadataRecord> swept = TokenCommands.sweep(state.head());
        while (!swept.isEmpty()) {
            turns.add(swept.size());
            state.image = state.image.apply(swept);
            swept = TokenCommands.sweep(state.head());
        }

        assertThat(turns).hasSize(20).containsOnly(1000);
        assertThat(state.image.tokens().all())
                .hasSize(10_000)
                .allMatch(token -> token.expirationTimestamp() == state.wallMs);
    }

    private static DelegationTokenRecord token(int number, long expiryMs) {
        return new DelegationTokenRecord("token-" + number, "User:a", "User:a", List.of(), 0, Long.MAX_VALUE, expiryMs);
    }
}
