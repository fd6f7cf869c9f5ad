package dev.quorate.image;

import dev.quorate.image.record.RegisterControllerRecord;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The registered controllers. They need not be voters. */
public final class Controllers {
    static final Controllers EMPTY = new Controllers(new NodeTable<RegisterControllerRecord>(HeapBytes::of));

    private final NodeTable<RegisterControllerRecord> table;

    private Controllers(NodeTable<RegisterControllerRecord> table) {
        this.table = table;
    }

    public @Nullable RegisterControllerRecord get(int controllerId) {
        return table.get(controllerId);
    }

    /** Sorted by id. */
    public List<RegisterControllerRecord> all() {
        return table.values();
    }

    Controllers with(RegisterControllerRecord controller) {
        return new Controllers(table.with(controller.controllerId(), controller));
    }

    Controllers without(int controllerId) {
        return new Controllers(table.without(controllerId));
    }

    long heapBytes() {
        return table.heapBytes();
    }

    void changesTo(Controllers newer, Consumer<Change<RegisterControllerRecord>> sink) {
        table.changesTo(newer.table, sink);
    }
}
