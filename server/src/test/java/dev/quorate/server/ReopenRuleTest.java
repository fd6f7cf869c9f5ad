package dev.quorate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.role.NodeFailure;
import dev.quorate.storage.StorageException;
import dev.quorate.storage.StorageException.Kind;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReopenRuleTest {
    @Test
    void onlyDamageIsWorthReopening() {
        for (Kind kind : Kind.values()) {
            assertThat(new ReopenRule().reopensAfter(failure(kind), 0)).isEqualTo(kind == Kind.DAMAGED);
        }
        assertThat(new ReopenRule().reopensAfter(new NodeFailure("The leader lacks a commit."), 0))
                .isFalse();
    }

    @Test
    void damageThatReturnsWithinASecondEndsTheServer() {
        var rule = new ReopenRule();
        assertThat(rule.reopensAfter(failure(Kind.DAMAGED), -5000)).isTrue();
        assertThat(rule.reopensAfter(failure(Kind.DAMAGED), -4000)).isTrue();
        assertThat(rule.reopensAfter(failure(Kind.DAMAGED), -3001)).isFalse();
    }

    private static StorageException failure(Kind kind) {
        return new StorageException(kind, Path.of("segment"), "cause", "remedy");
    }
}
