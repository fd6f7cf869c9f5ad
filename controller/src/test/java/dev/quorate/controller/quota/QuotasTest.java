package dev.quorate.controller.quota;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.controller.feature.FormattedCluster;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.node.catalog.config.Asking;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.api.SampleRequests;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.ThrottlingQuotaExceededException;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntityData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.EntryData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.OpData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotasTest {
    private static final int STRICT = 6;

    private final FormattedCluster cluster = new FormattedCluster(MetadataVersion.LATEST);
    private final MutationQuota quota = new MutationQuota(
            TestSettings.controller("controller.quota.window.num=2").controller());

    @ParameterizedTest
    @CsvSource(textBlock = """
            user,      ann,       producer_byte_rate,       10,   NONE
            client-id,    ,       request_percentage,       0.5,  NONE
            ip,        ::1,       connection_creation_rate, 3,    NONE
            user,      '',        producer_byte_rate,       10,   INVALID_REQUEST
            group,     g,         producer_byte_rate,       10,   INVALID_REQUEST
            user,      ann,       producer_byte_rate,       1.5,  INVALID_REQUEST
            user,      ann,       request_percentage,       0,    INVALID_REQUEST
            user,      ann,       request_percentage,       NaN,  INVALID_REQUEST
            user,      ann,       connection_creation_rate, 3,    INVALID_REQUEST
            ip,        127.0.0.1, connection_creation_rate, 3e9,  INVALID_REQUEST
            ip,        a.example, connection_creation_rate, 3,    INVALID_REQUEST
            """)
    void entitiesKeysAndValuesAreChecked(String type, String name, String key, double value, Errors error) {
        assertThat(alter(entry(type, name, new OpData().setKey(key).setValue(value))))
                .containsExactly(error);
        assertThat(cluster.image.quotas().of(QuotaEntity.of(type, name)))
                .isEqualTo(error == Errors.NONE ? Map.of(key, value) : Map.of());
    }

    @Test
    void onlyChangesAreWrittenAndRepeatsAreRefused() {
        alter(rate("user", "ann", 5));
        alter(
                rate("user", "ann", 5),
                entry("user", "bob", new OpData().setKey(MutationQuota.KEY).setRemove(true)));
        assertThat(cluster.lastWritten).isEmpty();
        assertThat(alter(rate("user", "ann", 6), rate("user", "ann", 7))).containsExactly(Errors.INVALID_REQUEST);
        assertThat(cluster.lastWritten).isEmpty();
        alter(entry("user", "ann", new OpData().setKey(MutationQuota.KEY).setRemove(true)));
        assertThat(cluster.image.quotas().isEmpty()).isTrue();
    }

    @Test
    void aClientInDebtIsRefusedUntilItHasWaited() {
        alter(rate("user", "ann", 10));
        meter("ann", "x", STRICT).charge(50);
        MutationMeter refused = meter("ann", "y", STRICT);
        assertThatThrownBy(() -> refused.charge(1)).isInstanceOf(ThrottlingQuotaExceededException.class);
        assertThat(refused.throttleTimeMs()).isEqualTo(3000);
        cluster.nowMs += 3000;
        MutationMeter admitted = meter("ann", "x", STRICT);
        admitted.charge(1);
        assertThat(admitted.throttleTimeMs()).isZero();
    }

    @Test
    void theMostSpecificQuotaAppliesAndADefaultGivesEachUserABucket() {
        alter(rate("user", null, 10), rate("user", "ann", 1), rate("client-id", "x", 1000));
        assertThat(waitAfter("ann", 30)).isEqualTo(28_000);
        assertThat(waitAfter("bob", 30)).isEqualTo(1000);
        assertThat(waitAfter("cy", 30)).isEqualTo(1000);
    }

    @Test
    void sweepingFullBucketsKeepsThoseInDebt() {
        alter(rate("user", null, 1));
        waitAfter("ann", 10);
        for (int i = 0; i < 3000; i++) {
            waitAfter("user" + i, 0);
        }
        assertThat(waitAfter("ann", 0)).isEqualTo(8000);
    }

    /** It takes a moment; a search of all the earlier names for each would take minutes. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void entitiesWithOneHashCodeAreToldApart() {
        var removal = new OpData().setKey(MutationQuota.KEY).setRemove(true);
        EntryData[] entries = IntStream.range(0, 1 << 17)
                .mapToObj(number -> entry("user", SampleRequests.collidingName(number), removal))
                .toArray(EntryData[]::new);

        assertThat(alter(entries)).hasSize(entries.length).containsOnly(Errors.NONE);
    }

    private int waitAfter(String user, int permits) {
        MutationMeter meter = meter(user, "x", STRICT - 1);
        meter.charge(permits);
        return meter.throttleTimeMs();
    }

    private MutationMeter meter(String user, String clientId, int version) {
        return quota.meter(
                cluster.head(),
                Asking.of(new CreateTopicsRequestData()).atVersion(version).by(user, clientId),
                STRICT);
    }

    private List<Errors> alter(EntryData... entries) {
        var request = Asking.of(new AlterClientQuotasRequestData().setEntries(List.of(entries)));
        return cluster.commit(new AlterClientQuotas().decide(cluster.head(), request)).entries().stream()
                .map(entry -> Errors.forCode(entry.errorCode()))
                .toList();
    }

    private static EntryData rate(String type, String name, double perSecond) {
        return entry(type, name, new OpData().setKey(MutationQuota.KEY).setValue(perSecond));
    }

    private static EntryData entry(String type, String name, OpData op) {
        return new EntryData()
                .setEntity(List.of(new EntityData().setEntityType(type).setEntityName(name)))
                .setOps(List.of(op));
    }
}
