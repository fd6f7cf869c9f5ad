package dev.quorate.node.catalog.recovery;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.raft.LogPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a recovery took account of: which brokers may replace their copy of the metadata by the new quorum's.
 *
 * <p>It is stored in the metadata itself, as the configs of broker -1. Kafka keeps such configs, acts on none of them
 * and lets no client change them. So they reach every later voter, backup and broker's copy, and survive a time under
 * Kafka's own controllers.
 *
 * @param start the end of the snapshot that founded this history
 * @param kept the stretches of earlier logs whose effect on messages the recovery has kept, or named as lost
 * @param mustRestart brokers that hold partitions which this history takes from them. A running Kafka broker deletes
 *     those, and a starting one sets them aside. Also those that get partitions back, whose folders need their names first
 * @param sawEveryBroker whether the recovery could rule out that a registered broker has a newer copy
 */
public record RecoveryHistory(LogPosition start, List<LogSpan> kept, Set<Integer> mustRestart, boolean sawEveryBroker) {
    /** No recovery starts below this offset. */
    public static final long LOWEST_START = 1_000_000_000L;

    private static final String RESOURCE = "-1";
    private static final String START = "quorate.recovery.start";
    private static final String SAW_EVERY_BROKER = "quorate.recovery.saw.every.broker";
    private static final String KEPT_FROM = "quorate.recovery.kept.from.";
    private static final String KEPT_TO = "quorate.recovery.kept.to.";
    private static final String MUST_RESTART = "quorate.recovery.must.restart.";
    private static final Pattern MUST_RESTART_NAME = Pattern.compile(Pattern.quote(MUST_RESTART) + "(\\d{1,10})");

    /** Null unless a recovery founded the image's history. */
    public static @Nullable RecoveryHistory of(MetadataImage image) {
        Map<String, String> configs = image.configs().of(ConfigRecord.BROKER, RESOURCE);
        if (!configs.containsKey(START)) {
            return null;
        }
        List<LogSpan> kept = new ArrayList<>();
        while (configs.containsKey(KEPT_FROM + kept.size())) {
            kept.add(new LogSpan(position(configs, KEPT_FROM + kept.size()), position(configs, KEPT_TO + kept.size())));
        }
        Set<Integer> mustRestart = new TreeSet<>();
        for (String name : configs.keySet()) {
            Matcher broker = MUST_RESTART_NAME.matcher(name);
            if (broker.matches()) {
                mustRestart.add((int) Long.parseLong(broker.group(1)));
            }
        }
        return new RecoveryHistory(position(configs, START), kept, mustRestart, configs.containsKey(SAW_EVERY_BROKER));
    }

    /** {@link #start} alone, which is cheap enough for every request. It is zero if there was no recovery. */
    public static LogPosition startOf(MetadataImage image) {
        Map<String, String> configs = image.configs().of(ConfigRecord.BROKER, RESOURCE);
        return configs.containsKey(START) ? position(configs, START) : LogPosition.ZERO;
    }

    public static boolean isStoredIn(ConfigRecord record) {
        return record.resourceType() == ConfigRecord.BROKER
                && record.resourceName().equals(RESOURCE);
    }

    /** Whether a broker that reports this last offset must be kept fenced, since it will not get the new metadata. */
    public static boolean holdsBack(MetadataImage image, int brokerId, long lastOffset) {
        RecoveryHistory history = lastOffset < startOf(image).endOffset() - 1 ? of(image) : null;
        return history != null
                && (history.awaitsRestartOf(brokerId, image)
                        || (lastOffset >= 0
                                && history.kept.stream().noneMatch(span -> span.containsOffset(lastOffset + 1))));
    }

    public boolean keeps(LogPosition position) {
        return kept.stream().anyMatch(span -> span.contains(position));
    }

    /** A broker registers once for each process, and its epoch is the offset of that record. */
    public boolean awaitsRestartOf(int brokerId, MetadataImage image) {
        RegisterBrokerRecord broker = image.brokers().get(brokerId);
        return mustRestart.contains(brokerId) && (broker == null || broker.brokerEpoch() < start.endOffset());
    }

    public List<ConfigRecord> records() {
        List<ConfigRecord> records = new ArrayList<>(List.of(config(START, text(start))));
        for (int i = 0; i < kept.size(); i++) {
            records.add(config(KEPT_FROM + i, text(kept.get(i).first())));
            records.add(config(KEPT_TO + i, text(kept.get(i).last())));
        }
        mustRestart.forEach(id -> records.add(config(MUST_RESTART + id, "true")));
        if (sawEveryBroker) {
            records.add(config(SAW_EVERY_BROKER, "true"));
        }
        return records;
    }

    private static ConfigRecord config(String name, String value) {
        return new ConfigRecord(ConfigRecord.BROKER, RESOURCE, name, value);
    }

    private static String text(LogPosition position) {
        return position.endOffset() + "@" + position.epoch();
    }

    private static LogPosition position(Map<String, String> configs, String name) {
        String text = configs.getOrDefault(name, "");
        int at = text.indexOf('@');
        try {
            return new LogPosition(
                    Long.parseLong(text, 0, Math.max(at, 0), 10), Integer.parseInt(text, at + 1, text.length(), 10));
        } catch (NumberFormatException e) {
            throw new BadRecordException("The config " + name + " of broker " + RESOURCE + " is not OFFSET@EPOCH.");
        }
    }
}
