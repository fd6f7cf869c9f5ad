package dev.quorate.controller.feature;

import dev.quorate.controller.config.ElrRules;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.BeginTransactionRecord;
import dev.quorate.image.record.EndTransactionRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.feature.InitialFeatures;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes the records that the directory was formatted with, if the log has no metadata version yet. */
public final class Bootstrap {
    private final List<MetadataRecord> formatted;
    private final int minInsyncReplicas;

    public Bootstrap(List<MetadataRecord> formatted, int minInsyncReplicas) {
        this.formatted = formatted;
        this.minInsyncReplicas = minInsyncReplicas;
    }

    public List<MetadataRecord> run(Head head) {
        if (head.image().features().hasMetadataVersion()) {
            return List.of();
        }
        var records = new ArrayList<>(
                formatted.isEmpty() ? InitialFeatures.records(MetadataVersion.LATEST, Map.of()) : formatted);
        MetadataImage first = head.image().apply(records);
        if (ElrRules.isOn(first)) {
            records.addAll(ElrRules.preparation(first, minInsyncReplicas));
        }
        if (first.metadataVersion().hasTransactions()) {
            records.add(0, new BeginTransactionRecord("Bootstrap records"));
            records.add(new EndTransactionRecord());
        }
        return records;
    }
}
