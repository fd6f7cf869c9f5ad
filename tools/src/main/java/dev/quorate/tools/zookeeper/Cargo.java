package dev.quorate.tools.zookeeper;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.MetadataRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Collects the records that an import carries, and accounts for everything that it does not. */
final class Cargo {
    private final MetadataVersion version;
    private final Set<String> leftBehind;
    private final List<MetadataRecord> records = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();

    /** @param leftBehind the items that the operator agrees to lose, should they be unreadable */
    Cargo(MetadataVersion version, Set<String> leftBehind) {
        this.version = version;
        this.leftBehind = leftBehind;
    }

    MetadataVersion version() {
        return version;
    }

    /** Throws if the record does not fit the log's format. */
    void add(MetadataRecord record) {
        try {
            RecordCodec.toBytes(record, version);
        } catch (BadRecordException e) {
            throw new Unreadable("is too large for a metadata record");
        }
        records.add(record);
    }

    /** Reads one znode, whole or not at all. */
    void carry(Znode znode, Consumer<Znode> reading) {
        carry(znode.path(), () -> reading.accept(znode));
    }

    /** Reads one key of a znode under /config. */
    void carry(Znode znode, String key, Runnable reading) {
        carry(znode.path() + "#" + key, reading);
    }

    private void carry(String item, Runnable reading) {
        int before = records.size();
        try {
            reading.run();
        } catch (Unreadable | IllegalArgumentException e) {
            records.subList(before, records.size()).clear();
            // The JDK's parsers quote their input, which may be a secret.
            refuse(item, e instanceof Unreadable ? String.valueOf(e.getMessage()) : "holds a malformed value");
        }
    }

    void refuse(String item, String reason) {
        if (leftBehind.contains(item) || leftBehind.contains(item.substring(Math.max(0, item.lastIndexOf('#'))))) {
            note(item + " " + reason + ". It is left behind, as asked.");
        } else {
            obstacles.add(item + " " + reason + ".");
        }
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    List<MetadataRecord> records() {
        return records;
    }

    List<String> notes() {
        return notes;
    }

    List<String> obstacles() {
        return obstacles;
    }
}
