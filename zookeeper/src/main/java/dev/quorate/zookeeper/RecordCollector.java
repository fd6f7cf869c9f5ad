package dev.quorate.zookeeper;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.MetadataRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Collects the records that znodes decode into, and accounts for every item that yields none: with a note if the
 * operator only needs to know, and with an obstacle if an import must not go ahead without it.
 */
public final class RecordCollector {
    private final MetadataVersion version;
    private final Set<String> leftBehind;
    private final List<MetadataRecord> records = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();

    /** @param leftBehind the items that the operator agrees to lose, should they be unreadable */
    public RecordCollector(MetadataVersion version, Set<String> leftBehind) {
        this.version = version;
        this.leftBehind = leftBehind;
    }

    public MetadataVersion version() {
        return version;
    }

    /** Throws if the record does not fit the log's format. */
    void add(MetadataRecord record) {
        try {
            RecordCodec.toBytes(record, version);
        } catch (BadRecordException e) {
            throw new UnreadableException("is too large for a metadata record");
        }
        records.add(record);
    }

    /** Reads one znode, whole or not at all. */
    void decode(Znode znode, Consumer<Znode> reading) {
        decode(znode.path(), () -> reading.accept(znode));
    }

    /** Reads one key of a znode under /config. */
    void decode(Znode znode, String key, Runnable reading) {
        decode(znode.path() + "#" + key, reading);
    }

    private void decode(String item, Runnable reading) {
        int before = records.size();
        try {
            reading.run();
        } catch (UnreadableException | IllegalArgumentException e) {
            records.subList(before, records.size()).clear();
            // The JDK's parsers quote their input, which may be a secret.
            addObstacle(
                    item,
                    e instanceof UnreadableException ? String.valueOf(e.getMessage()) : "holds a malformed value");
        }
    }

    /** An item that the operator has agreed to leave behind gets only a note. */
    public void addObstacle(String item, String reason) {
        if (leftBehind.contains(item) || leftBehind.contains(item.substring(Math.max(0, item.lastIndexOf('#'))))) {
            addNote(item + " " + reason + ". It is left behind, as asked.");
        } else {
            obstacles.add(item + " " + reason + ".");
        }
    }

    public void addNote(String sentence) {
        notes.add(sentence);
    }

    public List<MetadataRecord> records() {
        return records;
    }

    public List<String> notes() {
        return notes;
    }

    public List<String> obstacles() {
        return obstacles;
    }
}
