package dev.quorate.tools.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.tools.quorum.Health.Condition;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class HealthTest {
    private static final long COMMITTED = 100;
    private static final long BEFORE = 1_000;
    private static final long AFTER = 1_100;

    @Test
    void threeVotersInSyncCanLoseAnyOne() {
        Health health = healthOf(voter(2, COMMITTED, AFTER), voter(3, COMMITTED, AFTER));

        assertThat(health.isPerfect()).isTrue();
        assertThat(health.spareVoters()).isEqualTo(1);
        assertThat(List.of(1, 2, 3)).allMatch(health::canStop).allMatch(health::canRemove);
    }

    @Test
    void aVoterThatHasJustDiedIsDownThoughItHasEverything() {
        Health health = healthOf(voter(2, COMMITTED, AFTER), voter(3, COMMITTED, BEFORE));

        assertThat(health.problems()).containsExactly("3 is down");
        assertThat(health.spareVoters()).isZero();
        assertThat(List.of(1, 2)).noneMatch(health::canStop).noneMatch(health::canRemove);
        assertThat(health.canStop(3)).isTrue();
        assertThat(health.canRemove(3)).isTrue();
    }

    @Test
    void laggingAndRepairingVotersAreNotCountedOn() {
        Member repairing = new Member(3, Uuid.ZERO_UUID, COMMITTED, AFTER, AFTER, true, List.of());
        Health health = healthOf(voter(2, COMMITTED - 1, AFTER), repairing);

        assertThat(health.voters()).containsEntry(2, Condition.LAGGING).containsEntry(3, Condition.IN_REPAIR);
        assertThat(health.spareVoters()).isNegative();
    }

    @Test
    void oneOfTwoVotersCanBeRemovedButNotStopped() {
        Health health = healthOf(voter(2, COMMITTED, AFTER));

        assertThat(health.canRemove(2)).isTrue();
        assertThat(health.canStop(2)).isFalse();
    }

    @Test
    void aLoneVoterMustStay() {
        assertThat(healthOf().canRemove(1)).isFalse();
        assertThat(healthOf().canStop(1)).isFalse();
    }

    private static Health healthOf(Member... followers) {
        List<Member> after = new ArrayList<>(List.of(voter(1, COMMITTED, AFTER)));
        after.addAll(List.of(followers));
        List<Member> before =
                after.stream().map(each -> voter(each.id(), 0, BEFORE)).toList();
        return Health.between(view(before), view(after));
    }

    private static QuorumView view(List<Member> voters) {
        return new QuorumView(voters.get(0), 1, COMMITTED, voters, List.of(), true);
    }

    private static Member voter(int id, long logEndOffset, long lastFetchMs) {
        return new Member(id, Uuid.ZERO_UUID, logEndOffset, lastFetchMs, lastFetchMs, false, List.of());
    }
}
