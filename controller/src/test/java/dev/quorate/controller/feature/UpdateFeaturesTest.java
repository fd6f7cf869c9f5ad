package dev.quorate.controller.feature;

import static dev.quorate.image.MetadataVersion.LATEST;
import static dev.quorate.image.MetadataVersion.V3_9_IV0;
import static dev.quorate.image.MetadataVersion.V4_2_IV1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.FeatureRange;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.UnregisterBrokerRecord;
import dev.quorate.node.catalog.config.Asking;
import dev.quorate.node.foundation.settings.TestSettings;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.errors.ControllerIdNotRegisteredException;
import org.apache.kafka.common.errors.InvalidUpdateVersionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.ControllerRegistrationRequestData;
import org.apache.kafka.common.message.UnregisterControllerRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData.FeatureUpdateKey;
import org.junit.jupiter.api.Test;

class UpdateFeaturesTest {
    private static final String RELEASE = "metadata.version";
    private static final String ELR = "eligible.leader.replicas.version";

    private final ControllerRegistrations registrations = new ControllerRegistrations(1);
    private FormattedCluster cluster = new FormattedCluster(V3_9_IV0);

    @Test
    void aFeatureMayRestOnAReleaseRaisedInTheSameRequest() {
        cluster.write(new ConfigRecord(ConfigRecord.BROKER, "5", "min.insync.replicas", "3"));
        assertRefused("needs metadata.version 4.0-IV1", up(ELR, 1));
        update(up(ELR, 1), up(RELEASE, 23));
        assertThat(cluster.lastWritten)
                .containsExactly(
                        new FeatureLevelRecord(RELEASE, (short) 23),
                        new ConfigRecord(ConfigRecord.BROKER, "", "min.insync.replicas", "2"),
                        new ConfigRecord(ConfigRecord.BROKER, "5", "min.insync.replicas", null),
                        new FeatureLevelRecord(ELR, (short) 1));
    }

    @Test
    void aDowngradeMustBeAskedForAndLoseNothing() {
        cluster = new FormattedCluster(V4_2_IV1);
        assertRefused("is a downgrade", up(RELEASE, 25));
        assertRefused("is an upgrade", down(RELEASE, 30));
        assertRefused("The lowest that can is 4.0-IV1", down(RELEASE, 22).setUpgradeType((byte) 3));
        update(down(RELEASE, 23), down("group.version", 0));
        assertThat(cluster.image.features().levels())
                .containsEntry(RELEASE, (short) 23)
                .doesNotContainKey("group.version");
    }

    @Test
    void unknownFeaturesLevelsAndTypesAreRefused() {
        assertRefused("no feature", up("other.version", 0));
        assertRefused("no level 34", up(RELEASE, 34));
        assertRefused("no level -1", down("group.version", -1));
        assertRefused("no upgrade type", up(RELEASE, 22).setUpgradeType((byte) 0));
        cluster.kraftVersion = 1;
        assertRefused("stays dynamic", down("kraft.version", 0));
    }

    @Test
    void validatingWritesNothing() {
        var request = new UpdateFeaturesRequestData().setValidateOnly(true);
        request.featureUpdates().add(up(RELEASE, 22));
        var decision = new UpdateFeatures(TestSettings.controller(), cluster)
                .decide(cluster.head(), Asking.of(request).atVersion(1));
        assertThat(decision.records()).isEmpty();
        assertThat(decision.reply().results()).hasSize(1);
    }

    @Test
    void theErrorNamesTheNodeInTheWay() {
        cluster.write(new RegisterBrokerRecord(
                7,
                1,
                new UUID(1, 1),
                List.of(),
                List.of(new FeatureRange(RELEASE, (short) 1, (short) 21)),
                null,
                true,
                false,
                false,
                List.of(),
                null));
        assertRefused("cluster unregister --id 7", up(RELEASE, 22));
        cluster.write(new UnregisterBrokerRecord(7, 1));
        cluster.voters.add(2);
        assertRefused("Controller 2 is a voter but has not registered", up(RELEASE, 22));
        register(2, 21);
        assertRefused("Upgrade it first", up(RELEASE, 22));
        cluster.voters.remove(2);
        assertRefused("cluster unregister-controller --id 2", up(RELEASE, 22));
        register(2, 33);
        update(up(RELEASE, 22));
        assertThat(cluster.image.metadataVersion().level()).isEqualTo((short) 22);
    }

    @Test
    void aControllerIsUnregisteredOnceAndNeverByItself() {
        register(2, 33);
        assertThatThrownBy(() -> unregister(2)).isInstanceOf(UnsupportedVersionException.class);
        update(up(RELEASE, LATEST.level()));
        assertThatThrownBy(() -> unregister(1)).hasMessageContaining("is the active one");
        unregister(2);
        assertThatThrownBy(() -> unregister(2)).isInstanceOf(ControllerIdNotRegisteredException.class);
    }

    private void register(int id, int newestRelease) {
        var request = new ControllerRegistrationRequestData().setControllerId(id);
        request.features()
                .add(new ControllerRegistrationRequestData.Feature()
                        .setName(RELEASE)
                        .setMaxSupportedVersion((short) newestRelease));
        cluster.commit(registrations.register(cluster.head(), Asking.of(request)));
    }

    private void unregister(int id) {
        cluster.commit(registrations.unregister(
                cluster.head(), Asking.of(new UnregisterControllerRequestData().setControllerId(id))));
    }

    private void assertRefused(String message, FeatureUpdateKey update) {
        assertThatThrownBy(() -> update(update))
                .isInstanceOf(InvalidUpdateVersionException.class)
                .hasMessageContaining(message);
    }

    private void update(FeatureUpdateKey... updates) {
        var request = new UpdateFeaturesRequestData();
        request.featureUpdates().addAll(List.of(updates));
        var command = new UpdateFeatures(TestSettings.controller("min.insync.replicas=2"), cluster);
        cluster.commit(command.decide(cluster.head(), Asking.of(request)));
    }

    private static FeatureUpdateKey up(String feature, int level) {
        return new FeatureUpdateKey().setFeature(feature).setMaxVersionLevel((short) level);
    }

    private static FeatureUpdateKey down(String feature, int level) {
        return up(feature, level).setUpgradeType((byte) 2);
    }
}
