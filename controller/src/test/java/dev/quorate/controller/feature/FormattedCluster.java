package dev.quorate.controller.feature;

import dev.quorate.controller.decision.Voters;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.feature.InitialFeatures;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.common.protocol.Errors;

/** The state of a cluster after its bootstrap, with controller 1 active, for tests to decide on and add to. */
public final class FormattedCluster implements Voters {
    public final Set<Integer> voters = new HashSet<>(Set.of(1));
    public MetadataImage image = MetadataImage.EMPTY;
    public List<MetadataRecord> lastWritten = List.of();
    public int kraftVersion;
    public long nowMs;

    public FormattedCluster(MetadataVersion release) {
        image = image.apply(new Bootstrap(InitialFeatures.records(release, Map.of()), 1).run(head()));
    }

    public Head head() {
        return new Head(image, 0, kraftVersion, nowMs, nowMs);
    }

    public void write(MetadataRecord... records) {
        image = image.apply(List.of(records));
    }

    public <R> R commit(Decision<R> decision) {
        lastWritten = List.copyOf(decision.records());
        image = image.apply(lastWritten);
        return decision.reply();
    }

    @Override
    public Set<Integer> ids() {
        return voters;
    }

    @Override
    public void upgradeKraftVersion(boolean validateOnly, BiConsumer<Errors, String> whenDone) {
        if (!validateOnly) {
            kraftVersion = 1;
        }
        whenDone.accept(Errors.NONE, null);
    }
}
